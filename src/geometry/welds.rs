//! The distinct normals at each position. The `slope` model moves all vertices there together.

use super::indexed_mesh::IndexedMesh;
use super::triangle::{TriangleFlags, area_normal};
use super::vertex::pack_direction;
use rayon::prelude::*;

/// A shader loops over a list, so the apex of a very fine cone keeps only an even sample of its normals.
const MAX_NORMALS: usize = 256;

pub(super) struct NormalLists {
    /// List after list, each a count and then that many packed normals.
    pub words: Vec<u32>,
    pub start_of_weld: Vec<u32>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WeldNormal {
    weld: u32,
    normal: u32,
}

impl NormalLists {
    pub fn new(mesh: &IndexedMesh) -> Self {
        // The list at zero is empty, for positions that only degenerate triangles use.
        let mut lists = Self { words: vec![0], start_of_weld: vec![0; mesh.vertices.len()] };
        for at_weld in distinct_normals(mesh).chunk_by(|a, b| a.weld == b.weld) {
            lists.start_of_weld[at_weld[0].weld as usize] = lists.words.len() as u32;
            let sample = at_weld.iter().step_by(at_weld.len().div_ceil(MAX_NORMALS));
            lists.words.push(sample.len() as u32);
            lists.words.extend(sample.map(|pair| pair.normal));
        }
        lists
    }
}

/// Sorted by weld.
fn distinct_normals(mesh: &IndexedMesh) -> Vec<WeldNormal> {
    let mut pairs = Vec::with_capacity(mesh.vertices.len());
    let mut is_listed = vec![false; mesh.vertices.len()];
    for triangle in &mesh.triangles {
        if triangle.flags.has(TriangleFlags::FLAT) {
            let face_normal = area_normal(triangle.positions(&mesh.vertices));
            if face_normal.length_squared() > 0.0 {
                let normal = pack_direction(face_normal);
                pairs.extend(triangle.welds(&mesh.vertices).map(|weld| WeldNormal { weld, normal }));
            }
            continue;
        }
        for index in triangle.corners.map(|index| index as usize) {
            if !is_listed[index] {
                is_listed[index] = true;
                let vertex = &mesh.vertices[index];
                pairs.push(WeldNormal { weld: vertex.weld, normal: vertex.normal });
            }
        }
    }
    pairs.par_sort_unstable();
    pairs.dedup();
    pairs
}
