//! Gives triangles a short list of just the vertices that they use.

use super::vertex::Vertex;
use rustc_hash::FxHashMap;

/// Numbers the vertices in the order in which `indices` first use them, and returns the index that each had.
pub(super) fn renumber_used(indices: &mut [u32], vertex_count: usize) -> Vec<u32> {
    /// Up to so many vertices for each triangle, a table of them all is quicker than a hash map.
    const MAX_TABLE_VERTICES: usize = 32;
    let triangle_count = indices.len() / 3;
    let mut used = Vec::new();
    let mut add = |index: u32| {
        used.push(index);
        used.len() as u32 - 1
    };
    if vertex_count <= MAX_TABLE_VERTICES * triangle_count {
        let mut new_index_of = vec![None; vertex_count];
        for index in indices {
            *index = *new_index_of[*index as usize].get_or_insert_with(|| add(*index));
        }
    } else {
        let mut new_index_of = FxHashMap::with_capacity_and_hasher(triangle_count, Default::default());
        for index in indices {
            *index = *new_index_of.entry(*index).or_insert_with(|| add(*index));
        }
    }
    used
}

/// Those that `indices` use, in the order in which they first do, and the new index of each old one.
pub(super) fn distinct_vertices(vertices: &[Vertex], indices: &[u32]) -> (Vec<Vertex>, Vec<u32>) {
    if indices.is_empty() {
        return Default::default();
    }
    let (count, new_index_of) = meshopt::generate_vertex_remap(vertices, Some(indices));
    (meshopt::remap_vertex_buffer(vertices, count, &new_index_of), new_index_of)
}
