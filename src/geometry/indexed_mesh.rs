//! The plain form in which meshes, and pieces of them, are worked on.

use super::triangle::{Triangle, area};
use super::vertex::Vertex;
use crate::scene::Bounds;
use glam::Vec3;

#[derive(Default)]
pub(super) struct IndexedMesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<Triangle>,
}

impl IndexedMesh {
    /// The corners of the triangle with this index.
    pub fn positions(&self, triangle: u32) -> [Vec3; 3] {
        self.triangles[triangle as usize].positions(&self.vertices)
    }

    pub fn area(&self) -> f32 {
        self.triangles.iter().map(|triangle| area(triangle.positions(&self.vertices))).sum()
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.vertices.iter().map(|vertex| vertex.position))
    }

    /// A box around the triangles with these indices.
    pub fn bounds_of(&self, triangles: &[u32]) -> Bounds {
        Bounds::around(triangles.iter().flat_map(|&triangle| self.positions(triangle)))
    }
}
