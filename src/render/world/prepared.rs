//! The work on geometry that needs a whole scene, and not just one mesh.

use crate::Scene;
use crate::geometry::{MaterialSampler, MeshGeometry, build_meshes, decal_layers};

/// The meshes of a whole scene, which are built knowing how it places them on each other.
pub(super) struct PreparedMeshes {
    pub geometries: Vec<MeshGeometry>,
    /// Indices of instances, with their layers.
    pub decal_layers: Vec<(u32, u8)>,
}

impl PreparedMeshes {
    /// The primitives of `scene` name the materials of `materials_from`.
    pub fn of(scene: &Scene, backdrops: &[u32], materials_from: &Scene) -> Self {
        let geometries = build_meshes(scene, backdrops, &MaterialSampler::new(materials_from));
        Self { decal_layers: decal_layers(scene, |mesh| &geometries[mesh as usize]), geometries }
    }
}

/// With a note on each that the scene has not declared one.
pub(super) fn backdrops_of(scene: &Scene) -> Vec<u32> {
    let backdrops = scene.backdrops();
    for mesh in backdrops.iter().map(|&index| &scene.meshes[index as usize]) {
        if mesh
            .primitives
            .iter()
            .any(|primitive| scene.materials[primitive.material as usize].backdrop.is_none())
        {
            tracing::warn!(
                "the mesh {:?} encloses the scene, so it is taken for a sky dome, which blocks no sun or snow; \
                 `backdrop = false` on its material makes it solid",
                mesh.name
            );
        }
    }
    backdrops
}
