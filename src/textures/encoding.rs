//! What a texture's bytes mean, and so how its texels are averaged.

use crate::scene::AlphaMode;
use fast_srgb8::{f32x4_to_srgb8, srgb8_to_f32};
use glam::Vec4;

/// Red, green, blue and alpha.
pub(super) type Texel = [u8; 4];
pub(super) const ALPHA: usize = 3;
const MAX_BYTE: f32 = u8::MAX as f32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Encoding {
    /// Four linear numbers, such as a normal or a roughness.
    Data,
    /// A colour, and an alpha that has nothing to do with it.
    Srgb,
    /// A colour, and how much of the texel it covers.
    SrgbCoverage,
    /// The same, but texels with less alpha than this are never drawn.
    SrgbCutOut { min_alpha: u8 },
}

impl Encoding {
    /// For the base colour texture of a material with this alpha mode.
    pub fn of_base_color(alpha: AlphaMode) -> Self {
        match alpha {
            AlphaMode::Blend => Self::SrgbCoverage,
            AlphaMode::Mask(cutoff) if cutoff > 0.0 => {
                // Rounded down to a power of two, so that materials with similar cutoffs share one texture.
                let min_alpha = (cutoff * MAX_BYTE).ceil() as u8;
                Self::SrgbCutOut { min_alpha: 1 << min_alpha.ilog2() }
            }
            AlphaMode::Mask(_) | AlphaMode::Opaque => Self::Srgb,
        }
    }

    pub(super) fn is_srgb(self) -> bool {
        self != Self::Data
    }

    pub fn is_coverage(self) -> bool {
        matches!(self, Self::SrgbCoverage | Self::SrgbCutOut { .. })
    }

    /// That of the smaller levels. Their alpha is a mean, to which no cutoff applies.
    pub(super) fn of_mipmaps(self) -> Self {
        if self.is_coverage() { Self::SrgbCoverage } else { self }
    }

    /// The texel's alpha, or zero if it is cut out.
    #[inline]
    pub(super) fn alpha(self, texel: Texel) -> u8 {
        match self {
            Self::SrgbCutOut { min_alpha } if texel[ALPHA] < min_alpha => 0,
            _ => texel[ALPHA],
        }
    }

    /// The texel in the form that can be averaged: in linear light, with its colour weighted by coverage.
    #[inline]
    pub(super) fn decode(self, texel: Texel) -> Vec4 {
        let [red, green, blue, _] = texel;
        let alpha = f32::from(self.alpha(texel));
        if !self.is_srgb() {
            return Vec4::new(red.into(), green.into(), blue.into(), alpha) / MAX_BYTE;
        }
        let color = Vec4::new(srgb8_to_f32(red), srgb8_to_f32(green), srgb8_to_f32(blue), 1.0);
        if self.is_coverage() { color * (alpha / MAX_BYTE) } else { color.with_w(alpha / MAX_BYTE) }
    }

    /// The inverse of `decode`.
    #[inline]
    pub(super) fn encode(self, value: Vec4) -> Texel {
        if !self.is_srgb() {
            return [to_byte(value.x), to_byte(value.y), to_byte(value.z), to_byte(value.w)];
        }
        let mut color = value;
        let mut alpha = to_byte(value.w);
        if self.is_coverage() && value.w > 0.0 {
            color /= value.w;
            // Were it rounded to zero, the next level would lose the colour of a thin wire.
            alpha = alpha.max(1);
        }
        let [red, green, blue, _] = f32x4_to_srgb8(color.to_array());
        [red, green, blue, alpha]
    }
}

#[inline]
fn to_byte(value: f32) -> u8 {
    (value * MAX_BYTE + 0.5) as u8
}
