//! Shadows, highlights and sequences in `full` shading.

use crate::scenes::*;
use crate::shapes::{blob, cuboid, ground};
use crate::site::region;
use crate::support::*;
use snowcity::glam::{DVec3, dvec3, vec3};
use snowcity::{
    Camera, Effects, Gpu, GpuOptions, Image, InstanceId, RenderOptions, Renderer, Scene, Shading, SnowModel,
};

/// A dark ground in clear air, with no snow lying or falling.
fn clear_day() -> Scene {
    let mut scene = empty(SnowModel::Natural);
    scene.add(ground(100.0), matte([0.2; 3]), at(0.0, 0.0, 0.0));
    (scene.settings.snow.depth, scene.settings.snow.fall, scene.settings.light.haze) = (0.0, 0.0, 0.0);
    scene
}

fn brightness(camera: &Camera, image: &Image, points: impl Iterator<Item = DVec3>) -> [f64; 2] {
    let values = points.map(|point| rgb_at(camera, image, point).y);
    values.fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it), high.max(it)])
}

#[test]
fn shadows_fall_where_they_should_and_lit_surfaces_have_no_acne() {
    let mut scene = clear_day();
    scene.add(cuboid([-1.0, 0.0, -3.0], [0.0, 4.0, 3.0]), matte([0.2; 3]), scaled(1.0, 1.0, -1.0));
    let camera = Camera::look_at([1.0, 16.0, 9.0], [1.0, 0.0, 0.0]);
    with_renderer(scene, shaded(Shading::Full), |renderer| {
        for slope in [1.0, 0.5, 0.2] {
            renderer.settings_mut().light.sun = vec3(-1.0, slope, 0.0);
            let image = still(renderer, &camera);
            let [low, high] = brightness(&camera, &image, region([-9.0, 0.0, -6.0], [-4.0, 0.0, 4.0]));
            let [_, shadow] = brightness(&camera, &image, region([1.0, 0.0, -2.0], [3.3, 0.0, 2.0]));
            let [beside, _] = brightness(&camera, &image, region([1.0, 0.0, 4.0], [3.3, 0.0, 5.0]));
            let what = format!("slope {slope}: lit {low} to {high}, beside {beside}, shadow {shadow}");
            assert!(high - low <= 5.0 && shadow < 0.9 * low.min(beside), "{what}; {}", keep(&[&image]));
        }
    });
}

#[test]
fn sunlit_snow_is_bright_and_keeps_its_detail() {
    let mut scene = clear_day();
    scene.settings.snow.depth = 0.25;
    let camera = Camera::look_at([0.0, 3.0, 3.0], [0.0; 3]);
    with_renderer(scene, shaded(Shading::Full), |renderer| {
        for sun in [vec3(0.5, 0.6, 0.4), vec3(0.1, 1.0, -0.3)] {
            renderer.settings_mut().light.sun = sun;
            let image = still(renderer, &camera);
            let mut greens: Vec<u8> = image.pixels().map(|pixel| pixel[1]).collect();
            greens.sort_unstable();
            let [low, high] = [2, 98].map(|percent| greens[greens.len() * percent / 100]);
            assert!(
                low > 170 && high < 254 && high - low >= 3,
                "sun {sun}: {low} to {high}; {}",
                keep(&[&image])
            );
        }
    });
}

#[test]
fn a_frame_rendered_alone_equals_the_same_frame_of_a_sequence() {
    let mut scene = yard(SnowModel::Natural);
    scene.settings.keyframes.add("snow.depth", 1.0, 0.6).unwrap();
    scene.settings.keyframes.add("light.sun", 1.0, vec3(-0.5, 0.3, 0.4)).unwrap();
    let frame = |renderer: &mut Renderer, number: u32| {
        let time = f64::from(number) / 30.0;
        renderer.render(&Camera::look_at([3.0 + 9.0 * time, 6.0, 14.0], [0.0; 3]), time).unwrap()
    };
    let options = RenderOptions { samples: 2, ..shaded(Shading::Full) };
    let alone = with_renderer(scene.clone(), options.clone(), |renderer| frame(renderer, 3));
    let sequence =
        with_renderer(scene, options, |renderer| [0, 1, 2, 3].map(|number| frame(renderer, number)));
    assert_same(&alone, &sequence[3], "frame 3");
    assert_ne!(sequence[2], sequence[3]);
}

#[test]
fn a_shadow_follows_its_instance_within_a_few_frames() {
    let mut scene = clear_day();
    scene.settings.light.sun = vec3(0.0, 1.0, 1.0);
    scene.add(cuboid([-2.0, 0.0, 0.0], [2.0, 5.0, 1.0]), matte(BRICK), at(-5.0, 0.0, 0.0));
    let camera = Camera::look_at([0.0, 14.0, -6.0], [0.0; 3]);
    with_renderer(scene, shaded(Shading::Full), |renderer| {
        let left_over_right = |renderer: &mut Renderer| {
            let image = (0..10).map(|_| next_frame(renderer, &camera)).last().unwrap();
            rgb_at(&camera, &image, dvec3(-5.0, 0.0, -3.0)).y
                / rgb_at(&camera, &image, dvec3(5.0, 0.0, -3.0)).y
        };
        assert!(left_over_right(renderer) < 0.8);
        renderer.move_instance(InstanceId::from(1), at(5.0, 0.0, 0.0)).unwrap();
        assert!(left_over_right(renderer) > 1.25);
        renderer.remove_instance(InstanceId::from(1)).unwrap();
        assert!((left_over_right(renderer) - 1.0).abs() < 0.03);
    });
}

#[test]
fn curved_and_snowy_surfaces_have_no_acne() {
    let mut scene = clear_day();
    scene.add(blob(8, |_| 1.0), matte([0.2; 3]), at(0.0, 4.0, 0.0) * scaled(4.0, 4.0, 4.0));
    scene.settings.light.sun = vec3(0.3, 0.6, 1.0);
    // The ball fills the picture, and faces the sun all over it.
    let camera = with_lens(Camera::look_at([2.0, 10.0, 9.0], [0.0, 4.3, 0.0]), 20.0);
    let from_afar = Camera::look_at([0.0, 25.0, 60.0], [0.0, 0.0, 45.0]);
    with_renderer(scene, shaded(Shading::Full), |renderer| {
        for (camera, depth) in [(&camera, 0.0), (&from_afar, 0.25), (&from_afar, 0.6)] {
            renderer.settings_mut().snow.depth = depth;
            let image = still(renderer, camera);
            let is_speck = |&(x, y): &(u32, u32)| {
                let around = [(x - 2, y), (x + 2, y), (x, y - 2), (x, y + 2)];
                rgb(&image, x, y).y < mean(around.map(|(x, y)| rgb(&image, x, y).y)) - 12.0
            };
            let inner = pixels(&image).filter(|(x, y)| (2..158).contains(x) && (20..118).contains(y));
            assert_eq!(
                inner.filter(is_speck).count(),
                0,
                "dark specks at depth {depth}; {}",
                keep(&[&image])
            );
        }
    });
}

#[test]
fn both_rasterisers_cast_the_same_shadows() {
    with_renderer(yard(SnowModel::Natural), shaded(Shading::Full), |renderer| {
        let [compute, hardware] = RASTERISERS.map(|raster| {
            change_options(renderer, |options| options.raster = raster);
            still(renderer, &yard_camera())
        });
        assert_close(&compute, &hardware, 8.0, 60, "the yard");
    });
}

#[test]
fn a_distant_view_loses_nothing_with_the_code_for_near_detail() {
    let mut scene = town(SnowModel::Natural, 8);
    // So thin a snow has a grain.
    (scene.settings.snow.depth, scene.settings.snow.fall) = (0.02, 0.0);
    let camera = Camera::look_at([0.0, 250.0, 100.0], [0.0; 3]);
    let options = RenderOptions { effects: Effects::NONE, ..shaded(Shading::Full) };
    // Only the paths for lavapipe leave that code out.
    let [pruned, whole] = [false, true].map(|gpu_shader_paths| {
        let gpu = Gpu::new(&GpuOptions { gpu_shader_paths, no_cache: true, ..Default::default() }).unwrap();
        next_frame(&mut Renderer::new(&gpu, scene.clone(), options.clone()).unwrap(), &camera)
    });
    assert_close(&pruned, &whole, 1.0, 0, "the town");
}
