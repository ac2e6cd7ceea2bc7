//! Converts between linear colours and sRGB texels. Alpha is linear in both.

use glam::Vec4;
use std::sync::LazyLock;

/// Red, green, blue and alpha.
pub type Texel = [u8; 4];

pub fn to_linear([red, green, blue, alpha]: Texel) -> Vec4 {
    static TABLE: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| decode(to_fraction(byte as u8))));
    let linear = |byte: u8| TABLE[usize::from(byte)];
    Vec4::new(linear(red), linear(green), linear(blue), to_fraction(alpha))
}

pub fn to_texel(color: Vec4) -> Texel {
    [encode(color.x), encode(color.y), encode(color.z), color.w].map(to_byte)
}

pub fn to_fraction(byte: u8) -> f32 {
    f32::from(byte) / 255.0
}

pub fn to_byte(fraction: f32) -> u8 {
    (fraction * 255.0).round() as u8
}

/// The transfer function of IEC 61966-2-1.
fn decode(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

/// Its inverse.
fn encode(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
