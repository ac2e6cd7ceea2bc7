//! Simplifies loose leaves by keeping every second one at twice its area (Cook et al. 2007).
//!
//! Collapsing edges only makes leaves vanish. No single one is missed, but in the end the tree is bare.

use crate::geometry::indexed_mesh::IndexedMesh;
use crate::geometry::spatial_sort::sort_into_runs;
use crate::geometry::topology::Parts;
use crate::geometry::triangle::{Triangle, area, centroid, unit_normal};
use crate::geometry::vertex::Vertex;
use crate::scene::Bounds;
use glam::Vec3;
use std::collections::{HashMap, HashSet};

/// Fewer loose parts than this are the details of something else.
const MIN_LEAVES: usize = 24;
/// A crown has this many leaves, or this share of the area. The stones in a wall have neither.
const MIN_CROWN_LEAVES: usize = 96;
const MIN_CROWN_SHARE: f32 = 0.25;
/// Parts with more than this many times the median area are trunks and walls.
const MAX_LEAF_AREA_RATIO: f32 = 4.0;
/// Windows and tiles face a few ways, but leaves have at least this many directions each.
const MIN_DIRECTIONS_PER_LEAF: f32 = 0.5;
/// Directions are told apart in this many steps along an axis.
const DIRECTION_STEPS: f32 = 200.0;
/// Parts that do face a few ways count as leaves if they have this share of the area, as pickets do.
const MIN_ALIGNED_SHARE: f32 = 0.6;
/// A leaf that the box cuts off is grown again, this often.
const GROWTH_ROUNDS: usize = 4;

/// A small part that is joined to nothing.
struct Leaf {
    triangles: Vec<u32>,
    center: Vec3,
    area: f32,
}

pub(super) struct Foliage<'a> {
    piece: &'a IndexedMesh,
    leaves: Vec<Leaf>,
}

impl<'a> Foliage<'a> {
    /// `None` unless the piece has many leaves. `locks` is by vertex.
    pub fn find(piece: &'a IndexedMesh, locks: &[bool]) -> Option<Self> {
        let corners = |&triangle: &u32| piece.triangles[triangle as usize].corners;
        let is_loose = |part: &&[u32]| !part.iter().flat_map(corners).any(|vertex| locks[vertex as usize]);
        let mut leaves: Vec<_> =
            Parts::of(piece).iter().filter(is_loose).map(|part| Leaf::new(piece, part)).collect();
        leaves.retain(|leaf| leaf.area > 0.0);
        leaves.sort_by(|a, b| a.area.total_cmp(&b.area));
        let median_area = leaves.get(leaves.len() / 2)?.area;
        leaves.retain(|leaf| leaf.area <= MAX_LEAF_AREA_RATIO * median_area);

        let foliage = Self { piece, leaves };
        foliage.is_worth_keeping().then_some(foliage)
    }

    fn is_worth_keeping(&self) -> bool {
        if self.leaves.len() < MIN_LEAVES {
            return false;
        }
        let share = self.leaves.iter().map(|leaf| leaf.area).sum::<f32>() / self.piece.area();
        let is_crown = self.leaves.len() >= MIN_CROWN_LEAVES || share >= MIN_CROWN_SHARE;
        share >= MIN_ALIGNED_SHARE || (is_crown && self.is_scattered())
    }

    fn is_scattered(&self) -> bool {
        let direction = |leaf: &Leaf| {
            // The faces of a box all give the same sorted sizes, so it matters not which comes first.
            let normal = unit_normal(self.piece.positions(leaf.triangles[0]));
            let mut steps = (normal.abs() * DIRECTION_STEPS).round().as_ivec3().to_array();
            steps.sort_unstable();
            steps
        };
        let directions: HashSet<_> = self.leaves.iter().map(direction).collect();
        directions.len() as f32 >= MIN_DIRECTIONS_PER_LEAF * self.leaves.len() as f32
    }

    /// Replaces what is left of the leaves in `simplified`, whose first vertices are the piece's. Returns the
    /// width of the largest new leaf.
    pub fn thin_into(&self, simplified: &mut IndexedMesh) -> f32 {
        let triangles = self.leaves.iter().flat_map(|leaf| &leaf.triangles);
        let welds: HashSet<u32> = triangles
            .map(|&triangle| self.triangle(triangle))
            .flat_map(|it| it.welds(&self.piece.vertices))
            .collect();
        simplified.triangles.retain(|triangle| !welds.contains(&triangle.welds(&simplified.vertices)[0]));

        let material = |(_, leaf): &(Vec3, &Leaf)| self.triangle(leaf.triangles[0]).flags.material();
        let mut placed: Vec<_> = self.leaves.iter().map(|leaf| (leaf.center, leaf)).collect();
        placed.sort_by_key(material);
        let bounds = self.piece.bounds();
        let mut max_area: f32 = 0.0;
        for of_material in placed.chunk_by_mut(|a, b| material(a) == material(b)) {
            sort_into_runs(of_material, 2);
            for (index, neighbours) in of_material.chunks(2).enumerate() {
                let area = neighbours.iter().map(|(_, leaf)| leaf.area).sum();
                // Taking turns keeps the crown from drifting to one side.
                let (_, survivor) = neighbours[index % neighbours.len()];
                self.add_grown(survivor, area, &bounds, simplified);
                max_area = max_area.max(area);
            }
        }
        max_area.sqrt()
    }

    fn triangle(&self, index: u32) -> &Triangle {
        &self.piece.triangles[index as usize]
    }

    /// Adds a copy of the leaf with this area. It stays inside `bounds`, which culling relies on.
    fn add_grown(&self, leaf: &Leaf, target_area: f32, bounds: &Bounds, mesh: &mut IndexedMesh) {
        let grown =
            |position: Vec3, scale: f32| leaf.center.lerp(position, scale).max(bounds.min).min(bounds.max);
        let mut scale = 1.0;
        for _ in 0..GROWTH_ROUNDS {
            let area_of =
                |&triangle: &u32| area(self.piece.positions(triangle).map(|corner| grown(corner, scale)));
            let grown_area: f32 = leaf.triangles.iter().map(area_of).sum();
            scale *= (target_area / grown_area.max(leaf.area)).sqrt();
        }

        let mut new_index_of = HashMap::new();
        for &Triangle { corners, flags } in leaf.triangles.iter().map(|&triangle| self.triangle(triangle)) {
            let corners = corners.map(|index| {
                *new_index_of.entry(index).or_insert_with(|| {
                    let vertex = self.piece.vertices[index as usize];
                    mesh.vertices.push(Vertex { position: grown(vertex.position, scale), ..vertex });
                    mesh.vertices.len() as u32 - 1
                })
            });
            mesh.triangles.push(Triangle { corners, flags });
        }
    }
}

impl Leaf {
    fn new(piece: &IndexedMesh, triangles: &[u32]) -> Self {
        let corners = || triangles.iter().map(|&triangle| piece.positions(triangle));
        Self {
            triangles: triangles.to_vec(),
            center: corners().map(centroid).sum::<Vec3>() / triangles.len() as f32,
            area: corners().map(area).sum(),
        }
    }
}
