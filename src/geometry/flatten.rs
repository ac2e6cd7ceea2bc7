//! Joins a mesh's primitives into one list of distinct vertices and one of triangles.

use super::indexed_mesh::IndexedMesh;
use super::pieces::SourceMesh;
use super::renumber::{distinct_vertices, renumber_used};
use super::triangle::Triangle;
use super::vertex::{Vertex, pack_color, pack_direction, pack_tangent, weld};
use crate::scene::Primitive;
use glam::Vec4;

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
        let primitive = source.primitive;
        let mut indices: Vec<u32> = own.iter().flat_map(|&number| source.indices(number)).collect();
        let used =
            renumber_used(&mut indices, primitive.positions.len()).into_iter().map(|index| index as usize);
        let vertices = match keep {
            Keep::AllAttributes => {
                merge_equal_vertices(used.map(|index| pack_vertex(primitive, index)).collect(), &mut indices)
            }
            Keep::Positions => used.map(|index| bare_vertex(primitive, index)).collect(),
        };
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

fn merge_equal_vertices(vertices: Vec<Vertex>, indices: &mut [u32]) -> Vec<Vertex> {
    let (distinct, new_index_of) = distinct_vertices(&vertices, indices);
    indices.iter_mut().for_each(|index| *index = new_index_of[*index as usize]);
    distinct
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
