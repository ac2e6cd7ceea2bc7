//! Makes skies and lamp-lit scenes, and reads linear light.

use crate::scenes::*;
use crate::support::*;
use image::Rgb32FImage;
use snowcity::glam::{DVec3, Vec3, vec3};
use snowcity::scene::Material;
use snowcity::settings::Environment;
use snowcity::{Camera, Image, LinearImage, RenderOptions, Renderer, Scene, Shading, SnowModel};
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

pub const SKY_SIZE: [u32; 2] = [128, 64];
pub const WHITE: [f32; 3] = [1.0; 3];

/// `radiance` is asked for each texel's direction.
pub fn environment(radiance: impl Fn(Vec3) -> Vec3) -> Option<Environment> {
    let [width, height] = SKY_SIZE;
    let pixels = Rgb32FImage::from_fn(width, height, |x, y| {
        let (east, north) = (TAU * ((x as f32 + 0.5) / width as f32 - 0.5)).sin_cos();
        let (level, up) = (PI * (y as f32 + 0.5) / height as f32).sin_cos();
        radiance(vec3(level * east, up, -level * north)).to_array().into()
    });
    Some(Environment { path: "made.exr".into(), pixels: Arc::new(pixels) })
}

/// Without snow or haze.
pub fn under_even_sky(radiance: f32) -> Scene {
    let mut scene = empty(SnowModel::None);
    scene.settings.light.environment = environment(|_| Vec3::splat(radiance));
    scene.settings.light.haze = 0.0;
    scene
}

pub fn chalk(color: [f32; 3]) -> Material {
    Material { roughness: 1.0, double_sided: true, ..matte(color) }
}

pub fn sampled(samples: u32) -> RenderOptions {
    RenderOptions { size: [64, 48], samples, ..shaded(Shading::Full) }
}

pub fn linear_still(renderer: &mut Renderer, camera: &Camera) -> LinearImage {
    renderer.render_linear(camera, 0.0).unwrap()
}

/// The last of so many real-time frames.
pub fn after_frames(renderer: &mut Renderer, camera: &Camera, frames: u32) -> LinearImage {
    (1..frames).for_each(|_| renderer.draw(camera, 0.0).unwrap());
    renderer.draw_linear(camera, 0.0).unwrap()
}

pub fn colors(image: &LinearImage) -> impl Iterator<Item = DVec3> {
    image.pixels.iter().map(|pixel| Vec3::from_slice(&pixel.color).as_dvec3())
}

pub fn mean_light(image: &LinearImage) -> DVec3 {
    colors(image).sum::<DVec3>() / image.pixels.len() as f64
}

pub fn brightest(image: &LinearImage) -> f64 {
    colors(image).map(DVec3::max_element).fold(0.0, f64::max)
}

/// The mean of the four pixels around an absolute position.
pub fn light_at(camera: &Camera, image: &LinearImage, point: impl Into<DVec3>) -> DVec3 {
    let [width, height] = image.size;
    let corner = (project(camera, &Image::new(width, height), point.into()) - 0.5).as_uvec2();
    let colors: Vec<_> = colors(image).collect();
    [0, 1, width, width + 1]
        .map(|offset| colors[(corner.y * width + corner.x + offset) as usize])
        .iter()
        .sum::<DVec3>()
        / 4.0
}

#[track_caller]
pub fn assert_within(found: f64, expected: f64, share: f64, what: &str) {
    assert!((found - expected).abs() <= share * expected, "{what}: {found:.4}, not {expected:.4}");
}
