//! Scenes and pictures from the smallest to the largest.

use crate::formulas::assert_follows_formulas;
use crate::scenes::*;
use crate::shapes::ground;
use crate::support::*;
use snowcity::glam::{DVec3, dvec3};
use snowcity::{Camera, RenderOptions, Shading, Show, SnowModel};

#[test]
fn scenes_from_millimetres_to_hundreds_of_kilometres_are_drawn_alike() {
    for scale in [1e-4, 2e4] {
        let mut scene = yard(SnowModel::Slope);
        scene.settings.snow.thickness *= scale;
        for instance in &mut scene.instances {
            instance.scene_from_mesh = scaled(scale, scale, scale) * instance.scene_from_mesh;
        }
        let camera = Camera { eye: yard_camera().eye * f64::from(scale), ..yard_camera() };
        with_renderer(scene, exact(shaded(Shading::Lambert)), |renderer| {
            for raster in RASTERISERS {
                change_options(renderer, |options| options.raster = raster);
                assert_follows_formulas(renderer, &camera, 0.0, &format!("{raster:?} at scale {scale}"));
            }
        });
    }
}

#[test]
fn a_patch_just_above_a_vast_ground_wins_20_000_km_from_zero() {
    let mut scene = yard(SnowModel::Slope);
    scene.origin = dvec3(1.2e7, 300.0, -1.6e7);
    scene.settings.snow.level = 0.0;
    scene.add(ground(200_000.0), matte(SLATE), at(0.0, -0.5, 0.0));
    scene.add(ground(3.0), matte(BRICK), at(0.0, 0.026, 8.0));
    let near = Camera::look_at(scene.origin + dvec3(2.9, 1.7, 14.1), scene.origin);
    let far = with_lens(Camera::look_at(scene.origin + dvec3(100.0, 300.0, 400.0), scene.origin), 3.0);
    with_renderer(scene, exact(shaded(Shading::Lambert)), |renderer| {
        assert_follows_formulas(renderer, &near, 0.0, "from close by");
        assert_follows_formulas(renderer, &far, 0.0, "from 500 m");
    });
}

#[test]
fn pictures_of_any_size_match_the_reference() {
    with_renderer(yard(SnowModel::Slope), exact(shaded(Shading::Lambert)), |renderer| {
        let low = Camera::look_at([0.3, 3.0, 16.0], [0.0, 2.5, 0.0]);
        // The last two are drawn in tiles.
        for (size, fov) in [([1, 1], 60.0), ([67, 3], 4.0), ([5001, 4], 0.05), ([3, 4700], 30.0)] {
            for raster in RASTERISERS {
                change_options(renderer, |options| (options.size, options.raster) = (size, raster));
                let what = format!("{raster:?} at {size:?}");
                assert_follows_formulas(renderer, &with_lens(low.clone(), fov), 0.0, &what);
            }
        }
    });
}

#[test]
fn one_pixel_is_enough_for_every_optimisation() {
    let options = RenderOptions { size: [1, 1], ..showing(Show::Snow) };
    let camera = with_lens(Camera::look_at([0.0, 9.0, 9.0], [0.0, 0.0, 9.0]), 1.0);
    with_renderer(yard(SnowModel::Natural), options, |renderer| {
        for image in [still(renderer, &camera), next_frame(renderer, &camera)] {
            assert!(rgb(&image, 0, 0).x > 0.95 * 255.0);
        }
    });
}

#[test]
fn an_empty_scene_shows_the_background() {
    with_renderer(empty(SnowModel::Slope), shaded(Shading::Lambert), |renderer| {
        assert_follows_formulas(renderer, &yard_camera(), 0.0, "nothing");
        renderer.settings_mut().snow.model = SnowModel::Natural;
        renderer.set_options(showing(Show::Snow)).unwrap();
        let image = next_frame(renderer, &yard_camera());
        assert!(pixels(&image).all(|(x, y)| rgb(&image, x, y) == DVec3::ZERO));
    });
}
