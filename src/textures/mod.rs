//! The texture atlas: any number of textures of any sizes in a few array images. Nothing here uses Vulkan.
//!
//! A shader without descriptor indexing can name only a few images, and all layers of one have the same size.
//! So each mip level of a texture is cut into *tiles*. Tiles are packed into square *pages*, and pages are the
//! layers of a *bank*, which is one array image. A texture's *table* says where its tiles lie, and
//! `glsl/world/textures.glsl` follows it.

mod atlas;
mod bank;
mod bleed;
mod encoding;
mod mipmaps;
mod sampler;
#[cfg(test)]
mod tests;
mod texture;
mod tile;

pub(crate) use atlas::Atlas;
pub(crate) use bank::Bank;
pub(crate) use encoding::Encoding;
pub(crate) use sampler::sampler_bits;
pub(crate) use texture::{AtlasTexture, Tile};
