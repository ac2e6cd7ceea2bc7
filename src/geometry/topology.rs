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
    /// Of a whole mesh, in which a weld is the index of one of its vertices.
    pub fn of(mesh: &IndexedMesh) -> Self {
        Self::joined_at(mesh, mesh.vertices.iter().map(|vertex| vertex.weld))
    }

    /// Of triangles that were cut out of a larger mesh, and keep its welds.
    pub fn of_group(group: &IndexedMesh) -> Self {
        let mut first_at_weld = FxHashMap::with_capacity_and_hasher(group.vertices.len(), Default::default());
        let vertices = group.vertices.iter().zip(0..);
        Self::joined_at(
            group,
            vertices.map(|(vertex, index)| *first_at_weld.entry(vertex.weld).or_insert(index)),
        )
    }

    /// `twins` names, for each vertex, the first at its position.
    fn joined_at(mesh: &IndexedMesh, twins: impl Iterator<Item = u32>) -> Self {
        let mut sets = UnionFind::new(mesh.vertices.len());
        twins.zip(0..).for_each(|(twin, index)| sets.join(index, twin));
        for triangle in &mesh.triangles {
            sets.join_all(&triangle.corners);
        }
        let part_of: Vec<u32> =
            mesh.triangles.iter().map(|triangle| sets.find(triangle.corners[0])).collect();
        Self { sorted: counting_sort(&part_of, mesh.vertices.len()), part_of }
    }

    /// The indices of each part's triangles.
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.sorted.chunk_by(|&a, &b| self.part_of[a as usize] == self.part_of[b as usize])
    }
}

/// The indices of `keys`, in the order of those. All are less than `key_count`.
fn counting_sort(keys: &[u32], key_count: usize) -> Vec<u32> {
    let mut next_places = vec![0; key_count];
    keys.iter().for_each(|&key| next_places[key as usize] += 1);
    let mut total = 0;
    for place in &mut next_places {
        total += std::mem::replace(place, total);
    }
    let mut sorted = vec![0; keys.len()];
    for (&key, index) in keys.iter().zip(0..) {
        let place: &mut u32 = &mut next_places[key as usize];
        sorted[*place as usize] = index;
        *place += 1;
    }
    sorted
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
