//! Both rasterisers draw what the ray caster sees, and agree where it has no formula.

use crate::formulas::assert_follows_formulas;
use crate::scenes::*;
use crate::shapes::{ground, wall};
use crate::support::*;
use snowcity::glam::{Vec3, vec4};
use snowcity::scene::{AlphaMode, Material};
use snowcity::settings::Count;
use snowcity::{Camera, Scene, Shading, Show, SnowModel};

/// The last two stand on the ground, which then passes through the near plane.
fn cameras() -> [Camera; 4] {
    [
        yard_camera(),
        orthographic(Camera::look_at([9.3, 12.1, 20.2], [0.0, 1.0, 0.0]), 9.0),
        Camera::look_at([2.9, 1.7, 9.1], [0.1, 1.5, 0.0]),
        with_lens(Camera::look_at([-3.1, 0.6, -0.4], [5.0, 0.1, 1.3]), 130.0),
    ]
}

fn assert_both_follow_formulas(scene: Scene, cameras: &[Camera]) {
    with_renderer(scene, exact(shaded(Shading::Lambert)), |renderer| {
        for raster in RASTERISERS {
            change_options(renderer, |options| options.raster = raster);
            assert_eq!(renderer.raster(), raster);
            for (index, camera) in cameras.iter().enumerate() {
                assert_follows_formulas(renderer, camera, 0.0, &format!("{raster:?}, camera {index}"));
            }
        }
    });
}

#[test]
fn both_draw_slope_snow_and_a_ground_through_the_near_plane() {
    let mut scene = yard(SnowModel::Slope);
    scene.add(ground(5000.0), matte(SLATE), at(0.0, -0.5, 0.0));
    assert_both_follow_formulas(scene, &cameras());
}

#[test]
fn both_draw_noise_snow() {
    let mut scene = yard(SnowModel::Noise);
    scene.settings.snow.noise_texture = image_file(speckles(4));
    scene.settings.snow.count = Count::Fixed(2.0);
    assert_both_follow_formulas(scene, &cameras()[..2]);
}

#[test]
fn both_draw_masked_blended_mirrored_and_double_sided_sheets() {
    let mut scene = empty(SnowModel::None);
    let base_color_texture = scene.add_texture(speckles(8));
    let masked = Material { alpha: AlphaMode::Mask(0.6), base_color_texture, ..Default::default() };
    let glass =
        Material { alpha: AlphaMode::Blend, base_color: vec4(0.2, 0.6, 0.9, 0.4), ..Default::default() };
    scene.add(wall(14.0, 7.0), matte(GRASS), at(0.0, 1.0, -1.5));
    for (row, material) in [matte(BRICK), masked, glass].into_iter().enumerate() {
        let y = 3.0 * row as f32;
        let one_side = scene.add_mesh(wall(2.0, 2.6), material.clone());
        let both_sides = scene.add_mesh(wall(2.0, 2.6), Material { double_sided: true, ..material });
        let (away, mirrored) = (turned(Vec3::Y, 170.0), scaled(-1.0, 1.0, 1.0));
        scene.place(one_side, at(-5.0, y, 0.0));
        scene.place(one_side, at(-2.5, y, 0.0) * mirrored);
        scene.place(one_side, at(0.0, y, 0.0) * away);
        scene.place(both_sides, at(2.5, y, 0.0) * away);
        scene.place(both_sides, at(5.0, y, 0.0) * away * mirrored);
    }
    scene.add(wall(13.0, 0.5), matte(SLATE), at(0.0, 7.0, 0.6));
    let camera = Camera::look_at([0.7, 4.9, 10.0], [0.0, 4.3, 0.0]);
    assert_both_follow_formulas(scene, &[camera.clone(), orthographic(camera, 5.0)]);
}

#[test]
fn both_agree_on_natural_snow_but_for_edge_pixels() {
    with_renderer(yard(SnowModel::Natural), showing(Show::Snow), |renderer| {
        for (index, camera) in cameras().iter().enumerate() {
            let [compute, hardware] = RASTERISERS.map(|raster| {
                change_options(renderer, |options| options.raster = raster);
                still(renderer, camera)
            });
            assert!(compute.pixels().filter(|pixel| pixel[0] == 255).count() > 2000);
            assert_close(&compute, &hardware, 8.0, 40, &format!("camera {index}"));
        }
    });
}
