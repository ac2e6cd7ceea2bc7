//! How triangles hang together. But for islands, vertices at one position count as one.

use super::indexed_mesh::IndexedMesh;
use super::triangle::edge_opposite;
use super::union_find::UnionFind;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// An edge as one of its faces has it. Two faces that share an edge run along it in opposite directions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct HalfEdge<Key> {
    /// The lower first.
    pub ends: [Key; 2],
    pub is_rising: bool,
    pub face: u32,
    /// The corner of the face that it does not touch.
    pub opposite: u8,
}

impl<Key: PartialEq> HalfEdge<Key> {
    pub fn is_twin_of(&self, other: &Self) -> bool {
        self.ends == other.ends && self.is_rising != other.is_rising
    }
}

/// The edges of faces whose corners have these keys, sorted so that twins are neighbours.
pub(super) fn sorted_half_edges<Key: Copy + Ord + Send>(
    faces: impl ExactSizeIterator<Item = [Key; 3]>,
) -> Vec<HalfEdge<Key>> {
    let mut edges = Vec::with_capacity(3 * faces.len());
    for (keys, face) in faces.zip(0..) {
        for opposite in 0..3 {
            let [from, to] = edge_opposite(opposite).map(|corner| keys[corner]);
            let ends = [from.min(to), from.max(to)];
            edges.push(HalfEdge { ends, is_rising: from < to, face, opposite: opposite as u8 });
        }
    }
    edges.par_sort_unstable();
    edges
}

/// The connected parts of a mesh.
pub(super) struct Parts {
    /// For each triangle, a number that only those of its part have.
    pub part_of: Vec<u32>,
    /// The triangles' indices, part after part.
    sorted: Vec<u32>,
}

impl Parts {
    pub fn of(mesh: &IndexedMesh) -> Self {
        let mut sets = UnionFind::new(mesh.vertices.len());
        let mut first_at_weld = FxHashMap::with_capacity_and_hasher(mesh.vertices.len(), Default::default());
        for (vertex, index) in mesh.vertices.iter().zip(0..) {
            sets.join(*first_at_weld.entry(vertex.weld).or_insert(index), index);
        }
        for triangle in &mesh.triangles {
            sets.join_all(&triangle.corners);
        }
        let part_of: Vec<u32> =
            mesh.triangles.iter().map(|triangle| sets.find(triangle.corners[0])).collect();
        let mut keyed: Vec<u64> =
            part_of.iter().zip(0..).map(|(&part, index)| u64::from(part) << 32 | index).collect();
        keyed.par_sort_unstable();
        Self { part_of, sorted: keyed.into_iter().map(|key| key as u32).collect() }
    }

    /// The indices of each part's triangles.
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.sorted.chunk_by(|&a, &b| self.part_of[a as usize] == self.part_of[b as usize])
    }
}

/// For each vertex, the lowest of its island: the triangles that hang together without a seam.
pub(super) fn islands(mesh: &IndexedMesh) -> Vec<u32> {
    let mut sets = UnionFind::new(mesh.vertices.len());
    for triangle in &mesh.triangles {
        sets.join_all(&triangle.corners);
    }
    sets.lowest_members()
}

/// For each weld of a whole mesh, whether it is on an edge that has a face on one side only.
pub(super) fn border_welds(mesh: &IndexedMesh) -> Vec<bool> {
    // Around an inner vertex, each neighbour is once the next corner and once the previous one. Sums of
    // their hashes show that without a list of edges.
    let mut balances = vec![0u64; mesh.vertices.len()];
    for triangle in &mesh.triangles {
        let welds = triangle.welds(&mesh.vertices);
        for corner in 0..3 {
            let [next, previous] = edge_opposite(corner).map(|other| hash(welds[other]));
            let balance = &mut balances[welds[corner] as usize];
            *balance = balance.wrapping_add(next).wrapping_sub(previous);
        }
    }
    balances.into_iter().map(|balance| balance != 0).collect()
}

/// Not linear, or the evenly numbered vertices of a grid would cancel out.
fn hash(number: u32) -> u64 {
    const GOLDEN_RATIO_BITS: u64 = 0x9E37_79B9_7F4A_7C15;
    let spread = u64::from(number).wrapping_mul(GOLDEN_RATIO_BITS);
    (spread ^ (spread >> 32)).wrapping_mul(GOLDEN_RATIO_BITS)
}
