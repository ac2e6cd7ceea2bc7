//! Reads `.gltf` and `.glb` files. Start at `load`, which runs the other steps in order.

mod accessor;
mod bake;
mod bytes;
mod cameras;
mod chart;
pub(super) mod codes;
mod concat;
mod container;
mod data;
#[cfg_attr(not(feature = "draco"), path = "no_draco.rs")]
mod draco;
mod flat;
mod heap;
mod image_cache;
mod images;
mod instances;
mod json;
mod lights;
pub(super) mod limits;
mod load;
mod material;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod open_file;
mod pose;
mod primitive;
mod remarks;
mod repair;
mod schema;
mod selection;
mod texel_rules;
mod textures;
#[cfg(feature = "places")]
mod tile;
mod vertices;

pub(super) use image_cache::ImageCache;
pub(super) use images::{decode_image, image_size};
pub(super) use load::load_file;
#[cfg(feature = "places")]
pub(super) use {
    images::pixel_bytes,
    nodes::affine,
    repair::repair,
    tile::{TileDocument, TileModel},
};
