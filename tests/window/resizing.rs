//! What a change of size costs a renderer.

use snowcity::{
    Camera, Effects, Gpu, GpuOptions, Image, Quality, RenderOptions, Renderer, Scene, Shading, SnowModel,
};

/// The passes that make what outlasts a frame.
const KEPT_PASSES: [&str; 3] = ["snow blanket", "shelter maps", "shadow maps"];

fn with_city(snow: SnowModel, options: RenderOptions, test: impl FnOnce(&mut Renderer, &Camera)) {
    let gpu = Gpu::new(&GpuOptions { validation: Some(Default::default()), ..Default::default() }).unwrap();
    let mut scene = Scene::city(12, 1).unwrap();
    scene.settings.snow.model = snow;
    let camera = scene.camera(Some("street")).unwrap();
    test(&mut Renderer::new(&gpu, scene, options).unwrap(), &camera);
    gpu.close().unwrap();
}

/// Draws a frame, and returns those of [`KEPT_PASSES`] that it ran.
fn draw(renderer: &mut Renderer, camera: &Camera, options: &RenderOptions) -> Vec<&'static str> {
    renderer.set_options(options.clone()).unwrap();
    renderer.draw(camera, 0.0).unwrap();
    renderer.finish().unwrap();
    let times = renderer.take_reports().pop().unwrap().gpu.unwrap();
    let has_run = |name: &&str| times.passes.iter().any(|pass| pass.name == *name);
    KEPT_PASSES.into_iter().filter(has_run).collect()
}

/// The picture once anti-aliasing has settled.
fn settled(renderer: &mut Renderer, camera: &Camera) -> Image {
    (0..16).for_each(|_| renderer.draw(camera, 0.0).unwrap());
    renderer.read_image().unwrap()
}

#[test]
fn shadows_shelter_and_snow_outlast_a_change_of_size_or_effects() {
    // The maps of this size have more texels than those of the others would.
    let effects = Effects { bloom: true, ..Effects::NONE };
    let large = RenderOptions { size: [768, 192], effects, ..Default::default() };
    let small = RenderOptions { size: [384, 96], ..large.clone() };
    with_city(SnowModel::Natural, large.clone(), |renderer, camera| {
        assert_eq!(draw(renderer, camera, &large), KEPT_PASSES);
        for options in [large.at_quality(Quality::Low), large.clone(), large.at_quality(Quality::Medium)] {
            assert_eq!(draw(renderer, camera, &options), [""; 0], "{options:?}");
        }
        assert_eq!(draw(renderer, camera, &small), [""; 0]);
        let kept = settled(renderer, camera);

        // Any other change starts afresh, which must look the same.
        assert_eq!(draw(renderer, camera, &RenderOptions { samples: 1, ..small }), KEPT_PASSES);
        let fresh = settled(renderer, camera);
        let differences = kept.iter().zip(fresh.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)));
        let mean_difference = differences.sum::<f64>() / kept.len() as f64;
        assert!(mean_difference < 3.0, "{mean_difference}");
    });
}

#[test]
fn a_resize_never_holds_two_sets_of_images() {
    let options = RenderOptions { size: [1600, 1200], shading: Shading::Unlit, ..Default::default() };
    // A pixel's visibility and its colour.
    let set_bytes = 1600 * 1200 * 12;
    with_city(SnowModel::None, options.clone(), |renderer, camera| {
        // Nothing here waits for a frame, so each is in flight while the next is recorded.
        renderer.draw(camera, 0.0).unwrap();
        let at_first = renderer.world().gpu().memory_bytes();
        for width in [1590, 1610, 1600] {
            renderer.set_options(RenderOptions { size: [width, 1200], ..options.clone() }).unwrap();
            renderer.draw(camera, 0.0).unwrap();
            let bytes = renderer.world().gpu().memory_bytes();
            assert!(bytes < at_first + set_bytes / 2, "{bytes} after {at_first}");
        }
    });
}
