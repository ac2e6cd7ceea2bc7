//! The distinct normals at each position. The `slope` model moves all vertices there together.

use super::mesh_geometry::MeshGeometry;
use super::triangle::{TriangleFlags, area_normal};
use super::vertex::{Vertex, pack_direction, position_key};
use rayon::prelude::*;

/// A shader loops over a list, so the apex of a very fine cone keeps only an even sample of its normals.
const MAX_NORMALS: usize = 256;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NormalAt {
    position: [u32; 3],
    normal: u32,
}

/// For each of `vertices`, where among these words its list starts. Then the lists, each a count and that many normals.
/// They are those of `mesh` at full detail, so that all its pieces and levels agree.
pub(super) fn normal_lists(mesh: &MeshGeometry, vertices: &[Vertex]) -> Vec<u32> {
    // The first list is empty, for positions that no whole triangle has.
    let empty_list = vertices.len() as u32;
    let mut words = vec![empty_list; vertices.len()];
    words.push(0);

    let mut starts = rustc_hash::FxHashMap::default();
    for at_position in distinct_normals(mesh).chunk_by(|a, b| a.position == b.position) {
        starts.insert(at_position[0].position, words.len() as u32);
        let sample = at_position.iter().step_by(at_position.len().div_ceil(MAX_NORMALS));
        words.push(sample.len() as u32);
        words.extend(sample.map(|pair| pair.normal));
    }
    for (word, vertex) in words.iter_mut().zip(vertices) {
        *word = starts.get(&position_key(vertex.position)).copied().unwrap_or(empty_list);
    }
    words
}

/// Sorted by position.
fn distinct_normals(mesh: &MeshGeometry) -> Vec<NormalAt> {
    let mut pairs = Vec::new();
    for triangle in mesh.finest_triangles().iter().chain(&mesh.halo) {
        let is_flat = triangle.flags.has(TriangleFlags::FLAT);
        let face_normal = area_normal(triangle.positions(&mesh.vertices));
        if is_flat && face_normal.length_squared() == 0.0 {
            continue;
        }
        for vertex in triangle.vertices(&mesh.vertices) {
            let normal = if is_flat { pack_direction(face_normal) } else { vertex.normal };
            pairs.push(NormalAt { position: position_key(vertex.position), normal });
        }
    }
    pairs.par_sort_unstable();
    pairs.dedup();
    pairs
}
