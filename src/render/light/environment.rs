//! Takes the sun out of `light.environment`, so that it can cast sharp shadows, and sums up the rest.

use super::luminance;
use crate::Result;
use crate::gpu::{Encoder, ImageDescription, ImageRegion, ImageUsage, Resource, Sampler};
use crate::settings::Environment;
use ash::vk::Format;
use glam::{Mat3, UVec2, Vec3, vec3};
use half::f16;
use image::Rgb32FImage;
use rayon::prelude::*;
use std::f32::consts::{PI, TAU};

/// Rays read a copy of at most this size, in which small bright things are spread out and make less noise.
const SMALL_SIZE: UVec2 = UVec2::new(128, 64);
/// The sun is what is this many times brighter than most of the sky, within so many degrees of the brightest texel.
const MIN_SUN_CONTRAST: f32 = 8.0;
const MAX_SUN_DEGREES: f32 = 8.0;
/// It counts if it gives this share of the light of all the rest.
const MIN_SUN_SHARE: f32 = 0.03;
/// Directions within this sine of level give the haze its colour.
const HORIZON_BAND: f32 = 0.2;

/// In the picture's own axes, and in units in which a white surface shows the light that it gets.
pub(crate) struct EnvironmentLight {
    pub sun_direction: Vec3,
    pub sun_light: Vec3,
    /// A surface gets about `mean + gradient * normal` from the rest.
    pub mean: Vec3,
    pub gradient: Mat3,
    pub horizon: Vec3,
}

pub(crate) struct EnvironmentMap {
    pub source: Environment,
    pub light: EnvironmentLight,
    pub picture: Resource,
    pub without_sun: Resource,
}

#[derive(Clone, Copy)]
struct Texel {
    place: UVec2,
    direction: Vec3,
    solid_angle: f32,
    color: Vec3,
}

impl EnvironmentMap {
    pub fn new(encoder: &mut Encoder, source: &Environment) -> Result<Self> {
        let (light, small) = analyze(&source.pixels);
        Ok(Self {
            source: source.clone(),
            light,
            picture: upload(encoder, &source.pixels)?,
            without_sun: upload(encoder, &small)?,
        })
    }
}

fn texels(image: &Rgb32FImage) -> impl Iterator<Item = Texel> + Clone {
    let size = UVec2::from(image.dimensions()).as_vec2();
    let headings: Vec<_> =
        (0..image.width()).map(|x| (TAU * ((x as f32 + 0.5) / size.x - 0.5)).sin_cos()).collect();
    (0..image.height()).flat_map(move |y| {
        let (level, up) = (PI * (y as f32 + 0.5) / size.y).sin_cos();
        let solid_angle = TAU / size.x * 2.0 * level * (PI / 2.0 / size.y).sin();
        headings.clone().into_iter().zip(0..).map(move |((east, north), x)| Texel {
            place: UVec2::new(x, y),
            direction: vec3(level * east, up, -level * north),
            solid_angle,
            color: Vec3::from(image[(x, y)].0),
        })
    })
}

/// What is brighter than `ceiling` around `peak`.
#[derive(Clone, Copy)]
struct Sun {
    peak: Vec3,
    min_cosine: f32,
    ceiling: f32,
}

impl Sun {
    fn find(image: &Rgb32FImage) -> Option<Self> {
        let in_sky = texels(image).filter(|texel| texel.direction.y > 0.0);
        let peak = in_sky.clone().max_by(|a, b| luminance(a.color).total_cmp(&luminance(b.color)))?.direction;
        // In a coarse picture the sun's own texels are wide.
        const MIN_SUN_TEXELS: f32 = 1.5;
        let min_angle = MIN_SUN_TEXELS * PI / image.height() as f32;
        let min_cosine = MAX_SUN_DEGREES.to_radians().max(min_angle).cos();
        let elsewhere = in_sky.filter(|texel| texel.direction.dot(peak) < min_cosine);
        let sum: f64 = elsewhere.map(|texel| f64::from(luminance(texel.color) * texel.solid_angle)).sum();
        // The mean over the upper hemisphere.
        let sky = sum as f32 / TAU;
        let sun = Self { peak, min_cosine, ceiling: MIN_SUN_CONTRAST * sky };
        let light: f32 =
            texels(image).map(|texel| luminance(sun.part_of(texel)) * texel.solid_angle / PI).sum();
        (light > MIN_SUN_SHARE * sky).then_some(sun)
    }

    fn part_of(self, texel: Texel) -> Vec3 {
        let brightness = luminance(texel.color);
        let is_sun = brightness > self.ceiling && texel.direction.dot(self.peak) >= self.min_cosine;
        // The sky behind it stays.
        if is_sun { texel.color * (1.0 - self.ceiling / MIN_SUN_CONTRAST / brightness) } else { Vec3::ZERO }
    }
}

/// Also returns the small copy without the sun.
fn analyze(image: &Rgb32FImage) -> (EnvironmentLight, Rgb32FImage) {
    let sun = Sun::find(image);
    let size = UVec2::from(image.dimensions());
    let small_size = size.min(SMALL_SIZE);
    let mut sums = vec![glam::Vec4::ZERO; small_size.element_product() as usize];
    let mut sun_light = Vec3::ZERO;
    let mut toward_sun = Vec3::ZERO;
    for texel in texels(image) {
        let of_sun = sun.map_or(Vec3::ZERO, |sun| sun.part_of(texel));
        sun_light += of_sun * texel.solid_angle / PI;
        toward_sun += texel.direction * luminance(of_sun) * texel.solid_angle;
        let place = texel.place * small_size / size;
        sums[(place.y * small_size.x + place.x) as usize] +=
            (texel.color - of_sun).extend(1.0) * texel.solid_angle;
    }
    let small = Rgb32FImage::from_fn(small_size.x, small_size.y, |x, y| {
        let sum = sums[(y * small_size.x + x) as usize];
        (sum.truncate() / sum.w).to_array().into()
    });

    let sun_direction = toward_sun.normalize_or(Vec3::Y);
    let mut light = EnvironmentLight {
        sun_direction,
        sun_light,
        mean: Vec3::ZERO,
        gradient: Mat3::ZERO,
        horizon: Vec3::ZERO,
    };
    // The first two bands of spherical harmonics (Ramamoorthi and Hanrahan 2001).
    for Texel { direction, solid_angle, color, .. } in texels(&small) {
        let share = color * solid_angle / (2.0 * TAU);
        light.mean += share;
        light.gradient +=
            Mat3::from_cols(share * direction.x, share * direction.y, share * direction.z) * 2.0;
    }
    let level = texels(&small).filter(|texel| texel.direction.y.abs() < HORIZON_BAND);
    let horizon: glam::Vec4 = level.map(|texel| texel.color.extend(1.0)).sum();
    light.horizon = if horizon.w > 0.0 { horizon.truncate() / horizon.w } else { light.mean };
    (light, small)
}

fn upload(encoder: &mut Encoder, image: &Rgb32FImage) -> Result<Resource> {
    let to_halves = |&[red, green, blue]: &[f32; 3]| {
        [red, green, blue, 1.0].map(|value| f16::from_f32(value.max(0.0)).min(f16::MAX))
    };
    let halves: Vec<[f16; 4]> = image.as_raw().as_chunks().0.par_iter().map(to_halves).collect();
    let description = ImageDescription::storage(Format::R16G16B16A16_SFLOAT, image.dimensions().into());
    let texture = encoder.create_image("environment", description.with_usage(ImageUsage::Texture))?;
    let staged = encoder.stage(&[bytemuck::cast_slice(&halves)])?;
    encoder.write_image(&staged, &texture, &[ImageRegion::first_layer(&texture)])?;
    Ok(Resource::Image(texture, Sampler::Repeating))
}
