//! Turns specular-glossiness and transmission into metallic-roughness and alpha.

use crate::scene::Image;
use glam::{Vec3, Vec4};
use rayon::prelude::*;
use std::sync::LazyLock;

/// The share of light that clear glass lets through. The rest keeps it visible, as reflections would.
const CLEAR_GLASS: f32 = 0.75;

/// The factor on alpha that stands for `transmission`.
pub fn glass_alpha(transmission: f32) -> f32 {
    1.0 - CLEAR_GLASS * transmission
}

/// Base colour and metalness. Only a surface that reflects strongly and scatters little is a metal, as
/// many exporters leave a white specular colour on plaster.
pub fn to_metallic(diffuse: Vec4, specular: Vec3) -> (Vec4, f32) {
    let shine = (specular.max_element() - 0.04).max(1e-6);
    let metallic = (1.0 - 4.0 * diffuse.truncate().max_element() / shine).max(0.0) * (shine / 0.2).min(1.0);
    let metallic = if shine > 1e-6 { metallic } else { 0.0 };
    (diffuse.truncate().lerp(specular, metallic).extend(diffuse.w), metallic)
}

/// How to make a texel from a colour texture and a second one.
#[derive(Clone, Copy, Debug)]
pub enum Rule {
    /// Base colour, from these factors and the diffuse and specular-glossiness textures.
    BaseColor { diffuse: Vec4, specular_glossiness: Vec4 },
    /// Metalness and roughness, from the same.
    MetallicRoughness { diffuse: Vec4, specular_glossiness: Vec4 },
    /// Base colour with alpha, from this factor and the transmission texture.
    Glass { transmission: f32 },
}

impl Rule {
    fn texel(self, color: [u8; 4], second: [u8; 4]) -> [u8; 4] {
        let convert = |diffuse: Vec4, specular_glossiness: Vec4| {
            let specular = specular_glossiness * to_linear(second);
            (to_metallic(diffuse * to_linear(color), specular.truncate()), 1.0 - specular.w)
        };
        match self {
            Self::BaseColor { diffuse, specular_glossiness } => {
                let ((base, _), _) = convert(diffuse, specular_glossiness);
                to_texel(base)
            }
            Self::MetallicRoughness { diffuse, specular_glossiness } => {
                let ((_, metallic), roughness) = convert(diffuse, specular_glossiness);
                [1.0, roughness, metallic, 1.0].map(to_byte)
            }
            Self::Glass { transmission } => {
                let alpha = glass_alpha(transmission * f32::from(second[0]) / 255.0);
                [color[0], color[1], color[2], to_byte(alpha * to_linear(color).w)]
            }
        }
    }

    /// An image of `size`. Unless `second` is `aligned` with `color`, its mean stands in for it.
    pub fn bake(self, size: [u32; 2], color: Option<&Image>, second: &Image, aligned: bool) -> Image {
        let mean = (!aligned).then(|| image::imageops::thumbnail(second, 1, 1));
        let second = mean.as_ref().unwrap_or(second);
        let [width, height] = size;
        let mut baked = Image::new(width, height);
        baked.par_chunks_exact_mut(width as usize * 4).enumerate().for_each(|(y, row)| {
            for (x, texel) in (0..).zip(row.as_chunks_mut().0) {
                let read =
                    |from: &Image| from[(x * from.width() / width, y as u32 * from.height() / height)].0;
                *texel = self.texel(color.map_or([255; 4], read), read(second));
            }
        });
        baked
    }
}

fn to_linear([r, g, b, a]: [u8; 4]) -> Vec4 {
    static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| match byte as f32 / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            value => ((value + 0.055) / 1.055).powf(2.4),
        })
    });
    Vec3::from([r, g, b].map(|byte| LINEAR[usize::from(byte)])).extend(f32::from(a) / 255.0)
}

/// A linear colour as sRGB bytes, with linear alpha.
pub fn to_texel(color: Vec4) -> [u8; 4] {
    [to_srgb(color.x), to_srgb(color.y), to_srgb(color.z), color.w].map(to_byte)
}

fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

fn to_byte(value: f32) -> u8 {
    (value * 255.0).round() as u8
}
