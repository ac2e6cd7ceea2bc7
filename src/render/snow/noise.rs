//! The built-in texture of the `noise` model: two unrelated cloudy patterns that tile, in red and green.

use crate::scene::Image;
use glam::{UVec2, Vec2};

const SIDE: u32 = 128;
/// The cells along a side of each octave, and its share of the sum.
const OCTAVES: [(u32, f32); 4] = [(5, 0.45), (11, 0.3), (23, 0.15), (47, 0.1)];
/// A sum of octaves stays near a half, so it is spread out again.
const CONTRAST: f32 = 1.6;
const BLACK_LEVEL: f32 = 0.35;
const RED_SEED: u32 = 0;
const GREEN_SEED: u32 = 100;

pub(super) fn default_noise() -> Image {
    Image::from_fn(SIDE, SIDE, |x, y| {
        let texel = UVec2::new(x, y);
        [fractal_noise(texel, RED_SEED), fractal_noise(texel, GREEN_SEED), 0, u8::MAX].into()
    })
}

fn fractal_noise(texel: UVec2, seed: u32) -> u8 {
    let sum: f32 =
        OCTAVES.iter().map(|&(cells, share)| value_noise(texel, cells, seed + cells) * share).sum();
    ((sum * CONTRAST - BLACK_LEVEL) * f32::from(u8::MAX)) as u8
}

/// From 0 to 1. It repeats after `cells`.
fn value_noise(texel: UVec2, cells: u32, seed: u32) -> f32 {
    let position = texel.as_vec2() * cells as f32 / SIDE as f32;
    let fraction = position.fract();
    let ease = fraction * fraction * (3.0 - 2.0 * fraction);
    let corner = |right, down| hash((position.as_uvec2() + UVec2::new(right, down)) % cells, seed);
    let left = Vec2::new(corner(0, 0), corner(0, 1));
    let right = Vec2::new(corner(1, 0), corner(1, 1));
    let rows = left.lerp(right, ease.x);
    rows.x + (rows.y - rows.x) * ease.y
}

/// From 0 to 1. Large odd factors and shifts mix the bits.
fn hash(corner: UVec2, seed: u32) -> f32 {
    const FRACTION_BITS: u32 = 24;
    let mut bits = corner.x.wrapping_mul(0x9E37_79B1)
        ^ corner.y.wrapping_mul(0x85EB_CA77)
        ^ seed.wrapping_mul(0xC2B2_AE3D);
    bits = bits.wrapping_mul(0x2C1B_3C6D);
    bits = (bits ^ bits >> 15).wrapping_mul(0x297A_2D39);
    (bits >> (u32::BITS - FRACTION_BITS)) as f32 / (1 << FRACTION_BITS) as f32
}
