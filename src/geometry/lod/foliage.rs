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
use rustc_hash::{FxHashMap, FxHashSet};

/// Fewer loose parts than this are the details of something else.
const MIN_LEAVES: usize = 24;
/// A crown has this many leaves, or this share of the area. The stones in a wall have neither.
const MIN_CROWN_LEAVES: usize = 96;
const MIN_CROWN_SHARE: f32 = 0.25;
/// Parts with more than this many times the median area are trunks and walls.
const MAX_LEAF_AREA_RATIO: f32 = 4.0;
/// Windows and tiles face a few ways. Leaves face this many, or half as many as there are leaves.
const MIN_CROWN_DIRECTIONS: usize = 64;
/// Directions are told apart in this many steps along an axis.
const DIRECTION_STEPS: f32 = 200.0;
/// Parts that do face a few ways count as leaves if they have this share of the area, as pickets do,
const MIN_LATTICE_SHARE: f32 = 0.6;
/// and if they lose this share of theirs. The panels of a facade only lose their edges at first.
const MIN_LATTICE_LOSS: f32 = 0.2;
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
    /// Of all leaves.
    welds: FxHashSet<u32>,
    /// Its leaves face every way, so any of them will do for another. Otherwise they form a pattern.
    pub is_crown: bool,
    /// One leaf stands for this many.
    shrinkage: usize,
}

impl<'a> Foliage<'a> {
    /// `None` unless the piece has many leaves. `locks` is by vertex, and `lost_area` is what collapsing
    /// edges took away.
    pub fn find(piece: &'a IndexedMesh, locks: &[bool], lost_area: f32, shrinkage: usize) -> Option<Self> {
        let corners = |&triangle: &u32| piece.triangles[triangle as usize].corners;
        let is_loose = |part: &&[u32]| !part.iter().flat_map(corners).any(|vertex| locks[vertex as usize]);
        let mut leaves: Vec<_> =
            Parts::of_group(piece).iter().filter(is_loose).map(|part| Leaf::new(piece, part)).collect();
        leaves.retain(|leaf| leaf.area > 0.0);
        leaves.sort_by(|a, b| a.area.total_cmp(&b.area));
        let median_area = leaves.get(leaves.len() / 2)?.area;
        leaves.retain(|leaf| leaf.area <= MAX_LEAF_AREA_RATIO * median_area);

        if leaves.len() < MIN_LEAVES {
            return None;
        }

        let leaf_area: f32 = leaves.iter().map(|leaf| leaf.area).sum();
        let piece_area = piece.area();
        let is_many = leaves.len() >= MIN_CROWN_LEAVES || leaf_area >= MIN_CROWN_SHARE * piece_area;
        let is_crown = is_many && are_scattered(piece, &leaves);
        let is_lattice =
            leaf_area >= MIN_LATTICE_SHARE * piece_area && lost_area >= MIN_LATTICE_LOSS * leaf_area;
        if !is_crown && !is_lattice {
            return None;
        }
        let triangles = leaves.iter().flat_map(|leaf| &leaf.triangles);
        let welds =
            triangles.flat_map(|&index| piece.triangles[index as usize].welds(&piece.vertices)).collect();
        Some(Self { piece, leaves, welds, is_crown, shrinkage })
    }

    /// The piece, or a simplified form of it, without the leaves.
    pub fn without_leaves(&self, mesh: &IndexedMesh) -> IndexedMesh {
        let is_leaf = |triangle: &Triangle| self.welds.contains(&triangle.welds(&mesh.vertices)[0]);
        let triangles = mesh.triangles.iter().filter(|triangle| !is_leaf(triangle)).copied().collect();
        IndexedMesh { vertices: mesh.vertices.clone(), triangles }
    }

    /// Adds one leaf of each few to a mesh, with the area of them all. Returns the width of the largest.
    pub fn add_thinned(&self, simplified: &mut IndexedMesh) -> f32 {
        let material = |(_, leaf): &(Vec3, &Leaf)| self.triangle(leaf.triangles[0]).flags.material();
        let mut placed: Vec<_> = self.leaves.iter().map(|leaf| (leaf.center, leaf)).collect();
        placed.sort_by_key(material);
        let bounds = self.piece.bounds();
        let mut max_area: f32 = 0.0;
        for of_material in placed.chunk_by_mut(|a, b| material(a) == material(b)) {
            sort_into_runs(of_material, self.shrinkage);
            for (index, neighbours) in of_material.chunks(self.shrinkage).enumerate() {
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

        let mut new_index_of = FxHashMap::default();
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

fn are_scattered(piece: &IndexedMesh, leaves: &[Leaf]) -> bool {
    let direction = |leaf: &Leaf| {
        // The faces of an upright box all give the same sorted sizes, so it matters not which comes first.
        let normal = unit_normal(piece.positions(leaf.triangles[0]));
        let mut steps = (normal.abs() * DIRECTION_STEPS).round().as_ivec3().to_array();
        steps.sort_unstable();
        steps
    };
    let directions: FxHashSet<_> = leaves.iter().map(direction).collect();
    directions.len() >= (leaves.len() / 2).min(MIN_CROWN_DIRECTIONS)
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
