//! The constants that `glsl/world/textures.glsl` declares too.

pub const MAX_BANKS: u32 = 8;
pub const TEXTURE_TILE_SIZE: u32 = 512;
pub const TEXTURE_TILE_BORDER: u32 = 4;
pub const TEXTURE_TILE_ALIGNMENT: u32 = 2;
pub const TILE_WORD_ORIGIN_BITS: u32 = 11;
pub const TILE_WORD_PAGE_BITS: u32 = 6;
pub const SAMPLER_CLAMP_U: u32 = 1;
pub const SAMPLER_CLAMP_V: u32 = 2;
pub const SAMPLER_MIRROR_U: u32 = 4;
pub const SAMPLER_MIRROR_V: u32 = 8;
pub const SAMPLER_MAG_NEAREST: u32 = 16;
pub const SAMPLER_MIN_NEAREST: u32 = 32;
pub const SAMPLER_MIPMAP_NEAREST: u32 = 64;
pub const SAMPLER_NO_MIPMAPS: u32 = 128;
