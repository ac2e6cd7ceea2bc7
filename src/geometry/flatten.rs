//! Joins a mesh's primitives into one list of distinct vertices and one of triangles.

use super::indexed_mesh::IndexedMesh;
use super::pieces::{SourceMesh, SourcePrimitive};
use super::triangle::Triangle;
use super::vertex::{Vertex, pack_color, pack_direction, pack_tangent, weld};
use crate::scene::Primitive;
use glam::Vec4;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    AllAttributes,
    /// For searches. Equal vertices are then welded, but not merged.
    Positions,
}

/// Takes the triangles with these numbers, which are in order.
pub(super) fn flatten(mesh: &SourceMesh, mut numbers: &[u32], keep: Keep) -> IndexedMesh {
    let mut flat = IndexedMesh { vertices: Vec::new(), triangles: Vec::with_capacity(numbers.len()) };
    for source in &mesh.primitives {
        let (own, later) = numbers.split_at(numbers.partition_point(|&number| number < source.numbers.end));
        numbers = later;
        let (used, mut indices) = used_vertices(source, own);
        let mut vertices: Vec<Vertex> = match keep {
            Keep::AllAttributes => {
                used.into_iter().map(|index| pack_vertex(source.primitive, index)).collect()
            }
            Keep::Positions => used.into_iter().map(|index| bare_vertex(source.primitive, index)).collect(),
        };
        if keep == Keep::AllAttributes {
            merge_equal_vertices(&mut vertices, &mut indices);
        }
        let first_vertex = flat.vertices.len() as u32;
        flat.vertices.extend(vertices);
        for corners in indices.as_chunks::<3>().0 {
            let corners = corners.map(|index| first_vertex + index);
            flat.triangles.push(Triangle { corners, flags: source.flags });
        }
    }
    weld(&mut flat.vertices);
    flat
}

/// The vertices that these triangles use, in the order in which they first do, and their corners as indices into those.
fn used_vertices(source: &SourcePrimitive, numbers: &[u32]) -> (Vec<usize>, Vec<u32>) {
    /// Up to so many vertices for each triangle, a table of them all is quicker than a hash map.
    const MAX_TABLE_VERTICES: usize = 32;
    let vertex_count = source.primitive.positions.len();
    let corners = numbers.iter().flat_map(|&number| source.indices(number));
    let mut used = Vec::new();
    let mut add = |index: u32| {
        used.push(index as usize);
        used.len() as u32 - 1
    };
    let indices = if vertex_count <= MAX_TABLE_VERTICES * numbers.len() {
        let mut new_index_of = vec![None; vertex_count];
        corners.map(|index| *new_index_of[index as usize].get_or_insert_with(|| add(index))).collect()
    } else {
        let mut new_index_of = FxHashMap::with_capacity_and_hasher(numbers.len(), Default::default());
        corners.map(|index| *new_index_of.entry(index).or_insert_with(|| add(index))).collect()
    };
    (used, indices)
}

fn merge_equal_vertices(vertices: &mut Vec<Vertex>, indices: &mut [u32]) {
    if indices.is_empty() {
        return;
    }
    let (distinct_count, remap) = meshopt::generate_vertex_remap(vertices, Some(indices));
    *vertices = meshopt::remap_vertex_buffer(vertices, distinct_count, &remap);
    indices.iter_mut().for_each(|index| *index = remap[*index as usize]);
}

fn bare_vertex(primitive: &Primitive, index: usize) -> Vertex {
    // Adding zero turns -0 into 0, so that equal positions have equal bits.
    Vertex { position: primitive.positions[index] + 0.0, ..Vertex::default() }
}

fn pack_vertex(primitive: &Primitive, index: usize) -> Vertex {
    let uv0 = primitive.uv0.get(index).copied().unwrap_or_default();
    Vertex {
        normal: primitive.normals.get(index).copied().map_or(0, pack_direction),
        uv0,
        color: pack_color(primitive.colors.get(index).copied().unwrap_or(Vec4::ONE)),
        uv1: primitive.uv1.get(index).copied().unwrap_or(uv0),
        tangent: primitive.tangents.get(index).copied().map_or(0, pack_tangent),
        ..bare_vertex(primitive, index)
    }
}
