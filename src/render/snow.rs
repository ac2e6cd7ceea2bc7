//! Descriptor set 0: the global snow block and its two textures.

use super::tables::textures::upload_texture;
use super::uniforms::SnowBlock;
use crate::gpu::{Binding, Buffer, DescriptorSet, Gpu, Sampler};
use crate::scene::Image;
use crate::settings::ImageFile;
use crate::{Result, Snow, SnowModel};
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::sync::Arc;

pub(super) struct SnowSet {
    pub block: Arc<Buffer>,
    pub set: Arc<DescriptorSet>,
    textures: [Option<ImageFile>; 2],
}

impl SnowSet {
    pub fn new(gpu: &Gpu, snow: &Snow) -> Result<Self> {
        let (block, sampler) =
            (Buffer::new(gpu, "snow block", size_of::<SnowBlock>() as u64)?, Sampler::for_textures(gpu)?);
        let pixels = |file: &Option<ImageFile>| file.as_ref().map(|file| file.pixels.clone());
        let noise = pixels(&snow.noise_texture).unwrap_or_else(|| Arc::new(default_noise()));
        let color =
            pixels(&snow.texture).unwrap_or_else(|| Arc::new(Image::from_pixel(1, 1, [255; 4].into())));
        let texture = |image: &Image, is_srgb| upload_texture(gpu, image, is_srgb);
        let bindings = vec![
            (0, Binding::Uniform(block.clone())),
            (1, Binding::Sampled(texture(&noise, false)?, sampler.clone())),
            (2, Binding::Sampled(texture(&color, true)?, sampler)),
        ];
        Ok(Self {
            block,
            set: DescriptorSet::new(gpu, bindings)?,
            textures: [snow.noise_texture.clone(), snow.texture.clone()],
        })
    }

    pub fn has_textures_of(&self, snow: &Snow) -> bool {
        self.textures[0] == snow.noise_texture && self.textures[1] == snow.texture
    }
}

fn direction(snow: &Snow) -> Vec3 {
    snow.direction.as_dvec3().normalize_or(glam::DVec3::Y).as_vec3()
}

/// The sine of the direction's tilt.
pub(super) fn wind(snow: &Snow) -> f32 {
    direction(snow).xz().length()
}

/// `most_amount` is the largest amount of snow on any material.
pub(super) fn block(snow: &Snow, time: f64, most_amount: f32) -> SnowBlock {
    let (direction, wind) = (direction(snow), wind(snow));
    let drift = 0.15 + 0.9 * wind.min(0.7);
    let reach = match snow.model {
        // A rim bulges by up to 0.42 of the depth, and follows a slope up or down as it does.
        SnowModel::Natural => Vec3::new((1.0 + drift).max(1.5), 0.7, 0.42) * snow.depth,
        SnowModel::Slope => Vec3::splat(2.0 * snow.thickness * snow.level),
        SnowModel::Noise | SnowModel::None => Vec3::ZERO,
    };
    SnowBlock {
        direction,
        depth: snow.depth,
        color: snow.color,
        melt: snow.melt,
        control: snow.control.to_array(),
        reach: reach * most_amount,
        fall: snow.fall,
        count: snow.count.at(time),
        self_shadow: snow.self_shadow,
        level: snow.level,
        thickness: snow.thickness,
        wind,
        drift,
        padding: Vec2::ZERO,
    }
}

/// Two unrelated cloudy patterns that tile, in red and green.
fn default_noise() -> Image {
    const SIDE: u32 = 128;
    let corner = |x: u32, y: u32, seed: u32| {
        let bits =
            (x.wrapping_mul(0x9E37_79B1) ^ y.wrapping_mul(0x85EB_CA77) ^ seed.wrapping_mul(0xC2B2_AE3D))
                .wrapping_mul(0x2C1B_3C6D);
        ((bits ^ bits >> 15).wrapping_mul(0x297A_2D39) >> 8) as f32 / 16_777_216.0
    };
    let octave = |x: u32, y: u32, cells: u32, seed: u32| {
        let place = Vec2::new(x as f32, y as f32) * cells as f32 / SIDE as f32;
        let (cell, share) = (place.as_uvec2(), place.fract());
        let ease = share * share * (3.0 - 2.0 * share);
        let at = |right, down| corner((cell.x + right) % cells, (cell.y + down) % cells, seed + cells);
        let rows = Vec2::new(at(0, 0), at(0, 1)).lerp(Vec2::new(at(1, 0), at(1, 1)), ease.x);
        rows.x + (rows.y - rows.x) * ease.y
    };
    Image::from_fn(SIDE, SIDE, |x, y| {
        let channel = |seed| {
            let sum: f32 = [(5, 0.45), (11, 0.3), (23, 0.15), (47, 0.1)]
                .iter()
                .map(|&(cells, share)| octave(x, y, cells, seed) * share)
                .sum();
            ((sum * 1.6 - 0.35) * 255.0) as u8
        };
        [channel(0), channel(100), 0, 255].into()
    })
}
