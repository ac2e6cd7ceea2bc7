//! Joins a mesh's primitives into one list of distinct vertices and one of triangles.

use super::indexed_mesh::IndexedMesh;
use super::pieces::SourceMesh;
use super::triangle::{Triangle, TriangleFlags};
use super::vertex::{Vertex, pack_color, pack_direction, pack_tangent, weld};
use crate::scene::Primitive;
use glam::Vec4;
use rustc_hash::FxHashMap;

/// Takes the triangles with these numbers, which are in order.
pub(super) fn flatten(mesh: &SourceMesh, mut numbers: &[u32]) -> IndexedMesh {
    let mut flat = IndexedMesh { vertices: Vec::new(), triangles: Vec::with_capacity(numbers.len()) };
    for source in &mesh.primitives {
        let (own, later) = numbers.split_at(numbers.partition_point(|&number| number < source.numbers.end));
        numbers = later;
        let primitive = source.primitive;
        if own.len() == source.numbers.len() {
            let all: Vec<_> =
                (0..primitive.positions.len()).map(|index| pack_vertex(primitive, index)).collect();
            append(&mut flat, &all, &primitive.indices, source.flags);
        } else if !own.is_empty() {
            let (used, indices) =
                used_vertices(primitive, own.iter().flat_map(|&number| source.indices(number)));
            append(&mut flat, &used, &indices, source.flags);
        }
    }
    weld(&mut flat.vertices);
    flat
}

/// The vertices that `indices` name, and indices into those.
fn used_vertices(primitive: &Primitive, indices: impl Iterator<Item = u32>) -> (Vec<Vertex>, Vec<u32>) {
    let mut used = Vec::new();
    let mut new_index_of = FxHashMap::default();
    let renumber = |index: u32| {
        *new_index_of.entry(index).or_insert_with(|| {
            used.push(pack_vertex(primitive, index as usize));
            used.len() as u32 - 1
        })
    };
    let indices = indices.map(renumber).collect();
    (used, indices)
}

fn append(mesh: &mut IndexedMesh, vertices: &[Vertex], indices: &[u32], flags: TriangleFlags) {
    let (distinct_count, remap) = meshopt::generate_vertex_remap(vertices, Some(indices));
    let first_vertex = mesh.vertices.len() as u32;
    mesh.vertices.extend(meshopt::remap_vertex_buffer(vertices, distinct_count, &remap));
    for corners in indices.as_chunks::<3>().0 {
        let corners = corners.map(|index| first_vertex + remap[index as usize]);
        mesh.triangles.push(Triangle { corners, flags });
    }
}

fn pack_vertex(primitive: &Primitive, index: usize) -> Vertex {
    let uv0 = primitive.uv0.get(index).copied().unwrap_or_default();
    Vertex {
        // Adding zero turns -0 into 0, so that equal positions have equal bits.
        position: primitive.positions[index] + 0.0,
        normal: primitive.normals.get(index).copied().map_or(0, pack_direction),
        uv0,
        color: pack_color(primitive.colors.get(index).copied().unwrap_or(Vec4::ONE)),
        uv1: primitive.uv1.get(index).copied().unwrap_or(uv0),
        tangent: primitive.tangents.get(index).copied().map_or(0, pack_tangent),
        weld: 0,
    }
}
