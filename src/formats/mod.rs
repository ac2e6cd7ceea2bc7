//! Turns files into scenes, and scenes into files.

mod environment;
pub(crate) mod export;
mod gltf;
mod outside;
mod scene_file;
mod srgb;
