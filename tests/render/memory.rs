//! What is drawn under a limit of memory.

use crate::device::with_new_gpu;
use crate::scenes::*;
use crate::shapes::rectangle;
use crate::support::*;
use snowcity::glam::{Affine2, Vec2, Vec3};
use snowcity::scene::{AlphaMode, Material, Texture};
use snowcity::{Camera, Error, Image, RenderOptions, Renderer, Scene, Shading, SnowModel};

const MEBIBYTE: u64 = 1 << 20;

fn still_within(limit: Option<u64>, scene: &Scene, options: &RenderOptions, camera: &Camera) -> (Image, u64) {
    with_new_gpu(limit, |gpu| {
        let mut renderer = Renderer::new(gpu, scene.clone(), options.clone()).unwrap();
        (still(&mut renderer, camera), gpu.memory_bytes())
    })
}

fn mean_difference(a: &Image, b: &Image) -> f64 {
    mean(pixels(a).map(|(x, y)| (rgb(a, x, y) - rgb(b, x, y)).abs().max_element()))
}

#[test]
fn a_view_gives_up_detail_rather_than_pass_the_limit() {
    let scene = town(SnowModel::Natural, 10);
    let options = RenderOptions { size: [320, 180], ..shaded(Shading::Full) };
    let (full, full_bytes) = still_within(None, &scene, &options, &street_camera());
    let (ample, _) = still_within(Some(1024 * MEBIBYTE), &scene, &options, &street_camera());
    assert_same(&ample, &full, "a limit that is not reached");

    let limit = 176 * MEBIBYTE;
    let (lesser, bytes) = still_within(Some(limit), &scene, &options, &street_camera());
    assert!(bytes <= limit && full_bytes > limit, "{bytes} and {full_bytes}");
    assert!(mean_difference(&lesser, &full) < 4.0, "{}", keep(&[&lesser, &full]));
}

#[test]
fn pictures_that_fit_one_at_a_time_can_follow_each_other_and_a_larger_one_is_refused() {
    // A pixel takes 12 bytes, so each of the first three takes over half of this.
    with_new_gpu(Some(96 * MEBIBYTE), |gpu| {
        let mut renderer = Renderer::new(gpu, town(SnowModel::None, 2), shaded(Shading::Unlit)).unwrap();
        let mut draw = |size| {
            change_options(&mut renderer, |options| options.size = size);
            renderer.draw(&street_camera(), 0.0)
        };
        for size in [[2100, 2048], [2048, 2100], [2100, 2040]] {
            draw(size).unwrap();
        }
        let error = draw([3500, 3500]).unwrap_err();
        assert!(matches!(&error, Error::MemoryLimit(text) if text.contains("--gpu-memory 96")), "{error}");
        draw([160, 120]).unwrap();
    });
}

/// The driver's decoder is the reference here. Each panel shows texels around a corner where four tiles meet.
#[test]
fn compressed_textures_keep_colours_and_cut_outs_across_tiles() {
    const SIDE: u32 = 2048;
    const SHOWN_TEXELS: f32 = 64.0;
    let wave = |texel: u32, period: f32| {
        (128.0 + 100.0 * (texel as f32 * std::f32::consts::TAU / period).sin()) as u8
    };
    let image = Image::from_fn(SIDE, SIDE, |x, y| {
        let is_shown = [x, y].iter().all(|texel| (texel + 40) % 512 < 80);
        let alpha = if (x + y) % 32 < 21 { 255 } else { 0 };
        if is_shown { [wave(x, 128.0), wave(x + y, 256.0), wave(y, 256.0), alpha] } else { [255; 4] }.into()
    });
    let mut scene = empty(SnowModel::None);
    let texture = scene.add_texture(image).unwrap();
    for (place, corner) in [(-0.5, 512.0), (0.5, 0.0)] {
        let scale = Vec2::splat(SHOWN_TEXELS / SIDE as f32);
        let transform = Affine2::from_scale_angle_translation(
            scale,
            0.0,
            Vec2::splat(corner / SIDE as f32) - scale / 2.0,
        );
        let material = Material {
            base_color_texture: Some(Texture { transform, ..texture }),
            alpha: AlphaMode::Mask(0.5),
            ..Default::default()
        };
        scene.add(rectangle(Vec3::ZERO, Vec3::X / 2.0, Vec3::Y / 2.0), material, at(place, 0.0, 0.0));
    }
    let camera = orthographic(Camera::look_at([0.0, 0.0, 5.0], [0.0; 3]), 0.5);
    let options = exact(RenderOptions { size: [128, 64], ..shaded(Shading::Unlit) });

    // The world gets 19 MiB of the limit, and the texture takes over 21 as it is.
    let (exact, _) = still_within(None, &scene, &options, &camera);
    let (compressed, _) = still_within(Some(48 * MEBIBYTE), &scene, &options, &camera);
    assert_close(&compressed, &exact, 10.0, 0, "compressed");
    assert!((0.01..2.5).contains(&mean_difference(&compressed, &exact)), "{}", keep(&[&compressed, &exact]));
}
