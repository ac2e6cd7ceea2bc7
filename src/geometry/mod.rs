//! Turns meshes into what the GPU draws: clusters at several levels of detail, impostors and snow caps.
//! Nothing here knows Vulkan. Start reading at [`PreparedMeshes::of`].

mod box_tree;
pub(crate) mod bvh;
mod canvas;
pub(crate) mod caps;
mod check;
mod cluster;
mod decals;
mod flatten;
pub(crate) mod impostor;
mod in_turn;
mod indexed_mesh;
mod lod;
mod material_sampler;
mod mesh_geometry;
mod overlap;
pub(crate) mod packed;
mod pieces;
mod renumber;
mod scene_geometry;
mod spatial_sort;
mod store;
mod terrain;
#[cfg(test)]
mod tests;
mod topology;
mod triangle;
mod union_find;
mod vertex;
mod welds;

pub use check::check_scene;
pub(crate) use check::{MAX_MATERIALS, check_instance, check_material, check_mesh};
pub(crate) use material_sampler::MaterialSampler;
#[cfg(test)]
use mesh_geometry::MeshGeometry;
pub(crate) use pieces::MIN_COMMON_INSTANCES;
pub use scene_geometry::build_levels_of_detail;
pub(crate) use scene_geometry::{PreparedMeshes, Source};
pub(crate) use spatial_sort::sort_into_runs;
pub(crate) use store::Cache;
pub(crate) use triangle::TriangleFlags;
pub(crate) use union_find::UnionFind;
#[cfg(test)]
pub(crate) use vertex::pack_direction;
pub(crate) use vertex::unpack_direction;
