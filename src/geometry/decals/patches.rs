//! Patches: what a modeller would call one face, such as a wall, a road or a poster.

use crate::geometry::topology::{HalfEdge, sorted_half_edges};
use crate::geometry::triangle::{Triangle, area, edge_opposite, unit_normal};
use crate::geometry::union_find::UnionFind;
use crate::geometry::vertex::Vertex;

/// The cosine of the sharpest bend within a patch: 40 degrees.
const MIN_BEND_COSINE: f32 = 0.766;

#[derive(Clone, Copy, Default)]
pub(super) struct PatchSize {
    pub area: f32,
    pub perimeter: f32,
}

/// The smoothly connected triangles of each material.
pub(super) struct Patches {
    /// For each triangle, the index of the first of its patch.
    pub patch_of: Vec<u32>,
    sizes: Vec<PatchSize>,
}

impl Patches {
    pub fn of(vertices: &[Vertex], triangles: &[Triangle]) -> Self {
        let positions = |edge: &HalfEdge<u32>| triangles[edge.face as usize].positions(vertices);
        let material = |edge: &HalfEdge<u32>| triangles[edge.face as usize].flags.material();
        let mut edges = sorted_half_edges(triangles.iter().map(|triangle| triangle.welds(vertices)));
        for same_ends in edges.chunk_by_mut(|a, b| a.ends == b.ends) {
            same_ends.sort_unstable_by_key(material);
        }

        let mut sets = UnionFind::new(triangles.len());
        let mut border_lengths = vec![0.0; triangles.len()];
        for same_edge in edges.chunk_by(|a, b| a.ends == b.ends && material(a) == material(b)) {
            if let [a, b] = same_edge
                && a.is_twin_of(b)
                && unit_normal(positions(a)).dot(unit_normal(positions(b))) >= MIN_BEND_COSINE
            {
                sets.join(a.face, b.face);
                continue;
            }
            for edge in same_edge {
                let [from, to] = edge_opposite(edge.opposite.into()).map(|corner| positions(edge)[corner]);
                border_lengths[edge.face as usize] += from.distance(to);
            }
        }

        let patch_of = sets.lowest_members();
        let mut sizes = vec![PatchSize::default(); triangles.len()];
        for ((triangle, &patch), border_length) in triangles.iter().zip(&patch_of).zip(border_lengths) {
            sizes[patch as usize].area += area(triangle.positions(vertices));
            sizes[patch as usize].perimeter += border_length;
        }
        Self { patch_of, sizes }
    }

    /// The size of the patch that a triangle is part of.
    pub fn size_at(&self, triangle: u32) -> PatchSize {
        self.sizes[self.patch_of[triangle as usize] as usize]
    }
}
