//! The result of baking.

use crate::output::Metadata;
use crate::scene::Primitive;
use glam::{DVec3, Vec3};

/// The snow of a scene, as closed meshes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BakedSnow {
    /// One for each square of the scene that has snow, row by row.
    pub meshes: Vec<SnowMesh>,
    /// The scene's [`origin`](crate::Scene::origin).
    pub origin: DVec3,
    /// The snow's linear albedo.
    pub color: Vec3,
    /// The scene's, since the snow has the shape of its data.
    pub metadata: Metadata,
}

/// The snow of one square of the scene. It has no open edge.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SnowMesh {
    /// What its positions are relative to, itself relative to [`BakedSnow::origin`].
    pub translation: DVec3,
    /// Positions, normals and indices. `uv0` is x and z in metres from [`BakedSnow::origin`].
    pub primitive: Primitive,
}

impl BakedSnow {
    /// The triangles of all meshes.
    pub fn triangle_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.primitive.indices.len() / 3).sum()
    }
}

impl SnowMesh {
    /// What it takes in a file.
    pub(super) fn bytes(&self) -> usize {
        let Primitive { positions, normals, uv0, indices, .. } = &self.primitive;
        size_of_val(&positions[..])
            + size_of_val(&normals[..])
            + size_of_val(&uv0[..])
            + size_of_val(&indices[..])
    }
}
