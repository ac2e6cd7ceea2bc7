//! Tells the user which meshes are taken for sky domes.

use crate::Scene;

/// The indices of those meshes. It warns of each that is only guessed to be one.
pub(super) fn backdrops_of(scene: &Scene) -> Vec<u32> {
    let backdrops = scene.backdrops();
    for mesh in backdrops.iter().map(|&index| &scene.meshes[index as usize]) {
        let mut materials =
            mesh.primitives.iter().map(|primitive| &scene.materials[primitive.material as usize]);
        if materials.any(|material| material.backdrop.is_none()) {
            tracing::warn!(
                "the mesh {:?} encloses the scene, so it is taken for a sky dome, which blocks no sun or snow; \
                 `backdrop = false` on its material makes it solid",
                mesh.name
            );
        }
    }
    backdrops
}
