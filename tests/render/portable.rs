//! The path without 64-bit integers gives the pictures of the usual one.

use crate::scenes::*;
use crate::shapes::{boulder, ground, join, transformed, wall};
use crate::support::*;
use snowcity::glam::vec4;
use snowcity::scene::{AlphaMode, Material};
use snowcity::{Camera, Image, Raster, RenderOptions, Scene, Shading, Show, SnowModel};

/// Impostors, natural snow, cut-outs, decals of both kinds, and more panes of glass than there are exact layers.
fn everything() -> Scene {
    let mut scene = town(SnowModel::Natural, 8);
    let rock = scene.add_mesh(boulder(4), matte(SLATE));
    (0..40).for_each(|index| scene.place(rock, at(index as f32, 14.0 + 3.0 * (index % 5) as f32, -40.0)));
    let base_color_texture = scene.add_texture(speckles(8));
    let leaves = Material { alpha: AlphaMode::Mask(0.6), base_color_texture, ..Default::default() };
    scene.add(ground(1.0), leaves, at(2.0, 3.0, 22.0));

    scene.add(wall(3.0, 3.0), matte(GRASS), at(-1.0, 0.0, 21.0));
    scene.add(wall(0.5, 2.0), matte(BRICK), at(-1.5, 0.5, 21.0));
    let mut with_poster = scene.meshes[scene.meshes.len() - 2].clone();
    with_poster.primitives.extend(scene.meshes[scene.meshes.len() - 1].primitives.clone());
    scene.meshes.push(with_poster);
    scene.place(scene.meshes.len() as u32 - 1, at(-1.0, 3.2, 21.0));

    for pane in 0..7 {
        let base_color = random(pane).with_w(0.3);
        let glass = Material { alpha: AlphaMode::Blend, base_color, ..Default::default() };
        scene.add(wall(2.0, 2.0), glass, at(2.0 + 0.1 * pane as f32, 0.5, 24.0 + 0.1 * pane as f32));
    }
    let stack = join((0..6).map(|pane| transformed(wall(1.0, 1.0), at(0.0, 0.0, 0.05 * pane as f32))));
    let glass =
        Material { alpha: AlphaMode::Blend, base_color: vec4(0.9, 0.1, 0.1, 0.2), ..Default::default() };
    scene.add(stack, glass, at(4.0, 2.0, 25.0));
    scene
}

/// Frames of a walk and a cut, so that the late phase draws over the early one.
fn frames(options: &RenderOptions, atomics64: bool) -> Vec<Image> {
    let mut options = options.clone();
    options.optimizations.atomics64 = atomics64;
    let walk = (0..3).map(|step| Camera::look_at([0.2 + 1.5 * f64::from(step), 1.7, 30.0], [2.0, 3.0, 0.0]));
    let cameras = walk.chain([Camera::look_at([30.0, 25.0, 60.0], [0.0; 3])]);
    with_renderer(everything(), options, |renderer| {
        cameras.map(|camera| next_frame(renderer, &camera)).collect()
    })
}

fn assert_paths_agree(options: RenderOptions, most_pixels: usize) {
    let [usual, portable] = [true, false].map(|atomics64| frames(&options, atomics64));
    for (index, (usual, portable)) in usual.iter().zip(&portable).enumerate() {
        assert_close(usual, portable, 0.0, most_pixels, &format!("frame {index}"));
    }
}

#[test]
fn drawing_twice_changes_no_pixel() {
    assert_paths_agree(RenderOptions { raster: Raster::Compute, ..shaded(Shading::Lambert) }, 0);
}

#[test]
fn drawing_twice_gives_the_snow_the_same_shape() {
    assert_paths_agree(RenderOptions { raster: Raster::Compute, ..showing(Show::Normal) }, 0);
}

/// Where two triangles have the very same depth, a depth test keeps the first, and an atomic the higher id.
#[test]
fn attachments_change_only_pixels_that_tie() {
    assert_paths_agree(RenderOptions { raster: Raster::Hardware, ..shaded(Shading::Lambert) }, 5);
}
