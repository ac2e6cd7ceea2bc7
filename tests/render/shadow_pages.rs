//! A shadow map that serves one frame is drawn only where that frame's pixels need it. That must not show.

use crate::scenes::*;
use crate::shapes::cuboid;
use crate::support::*;
use snowcity::glam::{Quat, vec3};
use snowcity::scene::AlphaMode;
use snowcity::{Camera, Effects, Image, RenderOptions, Renderer, Scene, Shading, SnowModel};

/// Rays would fall back on other guesses where the map is not drawn.
fn without_rays() -> RenderOptions {
    RenderOptions { effects: Effects::NONE, ..shaded(Shading::Full) }
}

fn sunny_town() -> Scene {
    let mut scene = town(SnowModel::Natural, 8);
    scene.settings.light.sun = vec3(0.6, 0.35, 0.4);
    scene.settings.snow.fall = 0.0;
    scene
}

/// With the cache, a first frame draws its maps whole.
fn first_frame(scene: &Scene, camera: &Camera, map_cache: bool) -> Image {
    let mut options = without_rays();
    options.optimizations.map_cache = map_cache;
    with_renderer(scene.clone(), options, |renderer| next_frame(renderer, camera))
}

#[test]
fn partial_maps_give_the_picture_of_whole_ones() {
    let from_above = Camera::look_at([30.0, 40.0, 50.0], [0.0; 3]);
    let scene = sunny_town();
    for camera in [street_camera(), from_above] {
        let [partial, whole] = [false, true].map(|map_cache| first_frame(&scene, &camera, map_cache));
        assert_same(&partial, &whole, "the town");
    }
}

#[test]
fn glass_far_from_any_other_surface_keeps_its_shadow() {
    let mut scene = empty(SnowModel::Slope);
    (scene.settings.light.sun, scene.settings.snow.level) = (vec3(0.0, 0.2, 1.0), 0.0);
    let mut glass = matte([0.9; 3]);
    (glass.alpha, glass.base_color.w) = (AlphaMode::Blend, 0.5);
    scene.add(cuboid([-3.0, -3.0, -0.1], [3.0, 3.0, 0.0]), glass, at(0.0, 0.0, 0.0));
    // It stands behind the camera, and shades the left half of the pane.
    scene.add(cuboid([-4.0, -4.0, 9.0], [0.0, 8.0, 9.5]), matte([0.5; 3]), at(0.0, 0.0, 0.0));
    let camera = Camera::look_at([0.0, 0.0, 5.0], [0.0; 3]);
    let [partial, whole] = [false, true].map(|map_cache| first_frame(&scene, &camera, map_cache));
    let [shaded, sunlit] = [-1.5, 1.5].map(|x| rgb_at(&camera, &partial, [x, 0.0, 0.0].into()).x);
    assert!(shaded < sunlit - 10.0, "{shaded} and {sunlit}; {}", keep(&[&partial]));
    assert_same(&partial, &whole, "the pane");
}

#[test]
fn a_map_that_was_partial_while_the_sun_turned_is_not_kept_after_it_stops() {
    let scene = sunny_town();
    let last_sun = scene.settings.light.sun;
    let camera = Camera::look_at([30.0, 40.0, 50.0], [0.0; 3]);
    // Whether each of the two frames after the turn draws shadows.
    let after_turning = |renderer: &mut Renderer, degrees: f32| {
        for steps_left in [2.0, 1.0, 0.0] {
            renderer.settings_mut().light.sun =
                Quat::from_rotation_y((steps_left * degrees).to_radians()) * last_sun;
            next_frame(renderer, &camera);
        }
        renderer.take_reports();
        next_frame(renderer, &camera);
        next_frame(renderer, &camera);
        let reports = renderer.take_reports();
        reports
            .iter()
            .map(|report| report.gpu.as_ref().unwrap().pass_ms("shadow maps") > 0.0)
            .collect::<Vec<_>>()
    };
    with_renderer(scene, without_rays(), |renderer| {
        assert_eq!(after_turning(renderer, 0.0), [false, false]);
        assert_eq!(after_turning(renderer, 10.0), [true, false]);
    });
}

#[test]
fn walls_keep_the_sunlight_that_bounces_from_where_no_pixel_lies() {
    const FRAMES: u32 = 8;
    let scene = Scene::city(300, 1).unwrap();
    let camera = scene.camera(Some("street")).unwrap();
    let [partial, whole] = [false, true].map(|map_cache| {
        let mut options = RenderOptions { size: [320, 180], ..shaded(Shading::Full) };
        options.optimizations.map_cache = map_cache;
        let last_frame = |renderer: &mut Renderer| (0..FRAMES).map(|_| next_frame(renderer, &camera)).last();
        with_renderer(scene.clone(), options, last_frame).unwrap()
    });
    let brightness = |image: &Image| mean(pixels(image).map(|(x, y)| rgb(image, x, y).y));
    let darkening = brightness(&whole) - brightness(&partial);
    assert!(darkening.abs() < 0.15, "darker by {darkening} of 255; {}", keep(&[&partial, &whole]));
}
