//! Joins a mesh's primitives into one list of distinct vertices and one of triangles.

use super::indexed_mesh::IndexedMesh;
use super::material_sampler::MaterialSampler;
use super::triangle::{Triangle, TriangleFlags};
use super::vertex::{Vertex, pack_color, pack_direction, pack_tangent, position_adapter};
use crate::scene::{Mesh, Primitive};
use glam::Vec4;

/// Primitives of hidden materials are left out.
pub(super) fn flatten(mesh: &Mesh, is_backdrop: bool, sampler: &MaterialSampler) -> IndexedMesh {
    let mut flat = IndexedMesh { vertices: Vec::new(), triangles: Vec::with_capacity(mesh.triangle_count()) };
    for primitive in &mesh.primitives {
        if !primitive.indices.is_empty() && !sampler.material_of(primitive).hidden {
            append(&mut flat, primitive, flags_of(primitive, is_backdrop, sampler));
        }
    }
    if let Some(positions) = position_adapter(&flat.vertices) {
        let welds = meshopt::generate_position_remap(&positions);
        for (vertex, weld) in flat.vertices.iter_mut().zip(welds) {
            vertex.weld = weld;
        }
    }
    flat
}

fn append(mesh: &mut IndexedMesh, primitive: &Primitive, flags: TriangleFlags) {
    let packed: Vec<_> = (0..primitive.positions.len()).map(|index| pack_vertex(primitive, index)).collect();
    let (distinct_count, remap) = meshopt::generate_vertex_remap(&packed, Some(&primitive.indices));
    let first_vertex = mesh.vertices.len() as u32;
    mesh.vertices.extend(meshopt::remap_vertex_buffer(&packed, distinct_count, &remap));
    for corners in primitive.indices.as_chunks::<3>().0 {
        let corners = corners.map(|index| first_vertex + remap[index as usize]);
        mesh.triangles.push(Triangle { corners, flags });
    }
}

fn flags_of(primitive: &Primitive, is_backdrop: bool, sampler: &MaterialSampler) -> TriangleFlags {
    let material = sampler.material_of(primitive);
    let has_normals = !primitive.normals.is_empty();
    let flag_if = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
    TriangleFlags(
        primitive.material
            | flag_if(!has_normals, TriangleFlags::FLAT)
            | flag_if(material.double_sided, TriangleFlags::DOUBLE_SIDED)
            | flag_if(!primitive.uv1.is_empty(), TriangleFlags::HAS_UV1)
            | flag_if(has_normals && !primitive.tangents.is_empty(), TriangleFlags::HAS_TANGENTS)
            | flag_if(sampler.is_see_through(primitive), TriangleFlags::SEE_THROUGH)
            | flag_if(material.backdrop.unwrap_or(is_backdrop), TriangleFlags::BACKDROP),
    )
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
