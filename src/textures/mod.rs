//! The texture atlas: any number of textures of any sizes in a few array images. Nothing here uses Vulkan.
//!
//! A shader without descriptor indexing can name only a few images, and all layers of one have the same size.
//! So each mip level of a texture is cut into *tiles*. Tiles are packed into square *pages*, and pages are the
//! layers of a *bank*, which is one array image. A texture's *table* says where its tiles lie, and
//! `glsl/world/textures.glsl` follows it.
//!
//! Lists of a texture's levels start with the single texel. Cutting such a list short leaves a smaller texture.

mod atlas;
mod bank;
mod bleed;
mod detail;
mod encoding;
mod format;
mod level;
mod mipmaps;
mod sampler;
mod source;
#[cfg(test)]
mod tests;
mod tile;

pub(crate) use atlas::{Atlas, BytesByColorSpace};
pub(crate) use bank::Bank;
pub(crate) use detail::{Demand, choose_level_counts};
pub(crate) use encoding::Encoding;
pub(crate) use format::TexelFormat;
pub(crate) use level::{Level, LevelTexels, PlacedLevel, Tile, table_len, table_of};
pub(crate) use sampler::sampler_bits;
pub(crate) use source::Source;
