//! Adds meshes, and stands them on the map.

use crate::scene::{Instance, Mesh};
use glam::{Affine3, Vec2, Vec3};

/// Appends `mesh` and returns its index.
pub fn add_mesh(meshes: &mut Vec<Mesh>, mesh: Mesh) -> u32 {
    meshes.push(mesh);
    meshes.len() as u32 - 1
}

/// An upright instance whose front, the mesh's +Z, looks along the unit vector `facing` on the map.
pub fn stand(mesh: u32, position: Vec3, facing: Vec2, scale: Vec3) -> Instance {
    let right = Vec3::new(facing.y, 0.0, -facing.x);
    let front = Vec3::new(facing.x, 0.0, facing.y);
    let scene_from_mesh = Affine3::from_cols(right * scale.x, Vec3::Y * scale.y, front * scale.z, position);
    Instance { scene_from_mesh, mesh }
}
