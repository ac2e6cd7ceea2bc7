//! Meshes on the GPU, with their impostors and their shapes. A shape is a mesh with the snow cap for one
//! orientation, and is what an instance places.

mod mesh;
mod rows;
mod store;

pub(super) use mesh::{Extent, GpuMesh};
pub(super) use store::Meshes;
