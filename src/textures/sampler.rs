//! How a texture is wrapped and filtered, as the bits that the shader reads.

use crate::glsl::{
    SAMPLER_CLAMP_U, SAMPLER_CLAMP_V, SAMPLER_MAG_NEAREST, SAMPLER_MIN_NEAREST, SAMPLER_MIPMAP_NEAREST,
    SAMPLER_MIRROR_U, SAMPLER_MIRROR_V, SAMPLER_NO_MIPMAPS,
};
use crate::scene::{MinFilter, Texture, Wrap};

/// The shader's `Texture::sampler_bits`. They fit in a byte.
pub(crate) fn sampler_bits(texture: &Texture) -> u32 {
    let wrap_u = wrap_bit(texture.wrap[0], SAMPLER_CLAMP_U, SAMPLER_MIRROR_U);
    let wrap_v = wrap_bit(texture.wrap[1], SAMPLER_CLAMP_V, SAMPLER_MIRROR_V);
    let magnification = if texture.nearest { SAMPLER_MAG_NEAREST } else { 0 };
    let minification = match texture.min_filter {
        MinFilter::Nearest => SAMPLER_MIN_NEAREST | SAMPLER_NO_MIPMAPS,
        MinFilter::Linear => SAMPLER_NO_MIPMAPS,
        MinFilter::NearestMipmapNearest => SAMPLER_MIN_NEAREST | SAMPLER_MIPMAP_NEAREST,
        MinFilter::LinearMipmapNearest => SAMPLER_MIPMAP_NEAREST,
        MinFilter::NearestMipmapLinear => SAMPLER_MIN_NEAREST,
        MinFilter::LinearMipmapLinear => 0,
    };
    wrap_u | wrap_v | magnification | minification
}

fn wrap_bit(wrap: Wrap, clamp_bit: u32, mirror_bit: u32) -> u32 {
    match wrap {
        Wrap::Repeat => 0,
        Wrap::Clamp => clamp_bit,
        Wrap::Mirror => mirror_bit,
    }
}
