//! Turns files into scenes, and scenes into files.

mod export;
mod gltf;
mod scene_file;
