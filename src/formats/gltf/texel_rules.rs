//! Turns specular-glossiness and transmission into metallic-roughness and alpha, one texel at a time.

use crate::formats::srgb::{Texel, to_byte, to_fraction, to_linear, to_texel};
use crate::scene::{Material, Texture};
use glam::{Vec3, Vec4};

/// The share of light that clear glass lets through. The rest keeps it visible, as reflections would.
const CLEAR_GLASS: f32 = 0.75;
/// What every non-metal reflects head-on.
const DIELECTRIC_SPECULAR: f32 = 0.04;
/// A surface that reflects less than this on top of that is no metal at all,
const MIN_SHINE: f32 = 1e-6;
/// and from this on it can be all metal.
const METAL_SHINE: f32 = 0.2;
/// A metal reflects at least this many times what it scatters.
const METAL_CONTRAST: f32 = 4.0;

/// The most textures that a rule reads.
pub const MAX_INPUTS: usize = 3;

/// The factor on alpha that stands for `transmission`. Light passes only through what is not metal.
pub fn glass_alpha(transmission: f32, metallic: f32) -> f32 {
    1.0 - CLEAR_GLASS * transmission * (1.0 - metallic)
}

/// What is left of `alpha` by a `cutoff`: all or nothing. Without one, it stays.
pub fn cut_out(alpha: f32, cutoff: Option<f32>) -> f32 {
    cutoff.map_or(alpha, |cutoff| if alpha >= cutoff { 1.0 } else { 0.0 })
}

/// A surface as `KHR_materials_pbrSpecularGlossiness` describes it, in linear colours.
#[derive(Clone, Copy, Debug)]
pub struct Glossy {
    pub diffuse: Vec4,
    pub specular: Vec3,
    pub glossiness: f32,
}

impl Glossy {
    /// Only a surface that reflects strongly and scatters little is a metal, as many exporters leave a white
    /// specular colour on plaster.
    pub fn metallic(&self) -> f32 {
        let shine = self.specular.max_element() - DIELECTRIC_SPECULAR;
        if shine <= MIN_SHINE {
            return 0.0;
        }
        let scatter = self.diffuse.truncate().max_element();
        let darkness = (1.0 - METAL_CONTRAST * scatter / shine).max(0.0);
        darkness * (shine / METAL_SHINE).min(1.0)
    }

    pub fn base_color(&self) -> Vec4 {
        self.diffuse.truncate().lerp(self.specular, self.metallic()).extend(self.diffuse.w)
    }

    pub fn roughness(&self) -> f32 {
        1.0 - self.glossiness
    }

    fn textured(self, diffuse: Texel, specular_glossiness: Texel) -> Self {
        let specular_glossiness = to_linear(specular_glossiness);
        Self {
            diffuse: self.diffuse * to_linear(diffuse),
            specular: self.specular * specular_glossiness.truncate(),
            glossiness: self.glossiness * specular_glossiness.w,
        }
    }
}

/// How to make one of our texels from the file's.
#[derive(Clone, Copy, Debug)]
pub enum Rule {
    /// Base colour, from these factors and the diffuse and specular-glossiness textures.
    BaseColor(Glossy),
    /// Metalness and roughness, from the same.
    MetallicRoughness(Glossy),
    /// Base colour with alpha, from these factors and the base colour, transmission and metalness textures.
    Glass { transmission: f32, metallic: f32, cutoff: Option<f32> },
}

impl Rule {
    /// `inputs` has white for each texture that the material lacks.
    pub fn texel(self, inputs: [Texel; MAX_INPUTS]) -> Texel {
        let [color, second, third] = inputs;
        match self {
            Self::BaseColor(factors) => to_texel(factors.textured(color, second).base_color()),
            Self::MetallicRoughness(factors) => {
                let surface = factors.textured(color, second);
                [1.0, surface.roughness(), surface.metallic(), 1.0].map(to_byte)
            }
            Self::Glass { transmission, metallic, cutoff } => {
                let [red, green, blue, alpha] = color;
                let [transmission_texel, ..] = second;
                let [_, _, metallic_texel, _] = third;
                let coverage = cut_out(to_fraction(alpha), cutoff);
                let opacity = glass_alpha(
                    transmission * to_fraction(transmission_texel),
                    metallic * to_fraction(metallic_texel),
                );
                [red, green, blue, to_byte(opacity * coverage)]
            }
        }
    }

    /// Where a material keeps the texture that this rule makes.
    pub fn slot(self, material: &mut Material) -> &mut Option<Texture> {
        match self {
            Self::BaseColor(_) | Self::Glass { .. } => &mut material.base_color_texture,
            Self::MetallicRoughness(_) => &mut material.metallic_roughness_texture,
        }
    }
}
