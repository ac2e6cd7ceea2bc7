//! The distinct normals at each position. The `slope` model moves all vertices there together.

use super::vertex::pack_direction;
use super::{Triangle, TriangleFlags, Vertex, area_normal, corners};
use rayon::prelude::*;

/// A shader loops over a list, so the apex of a very fine cone keeps only an even sample of its normals.
const MAX_NORMALS: usize = 256;

/// The lists, each a count and then packed normals, and where the list of each weld starts.
pub(super) fn normal_lists(vertices: &[Vertex], triangles: &[Triangle]) -> (Vec<u32>, Vec<u32>) {
    let mut pairs = Vec::with_capacity(vertices.len());
    let mut is_listed = vec![false; vertices.len()];
    for triangle in triangles {
        let face = triangle.flags.has(TriangleFlags::FLAT).then(|| area_normal(corners(vertices, triangle)));
        for index in triangle.corners.map(|index| index as usize) {
            let Vertex { weld, normal, .. } = vertices[index];
            match face {
                Some(face) if face.length_squared() > 0.0 => pairs.push((weld, pack_direction(face))),
                None if !std::mem::replace(&mut is_listed[index], true) => pairs.push((weld, normal)),
                _ => {}
            }
        }
    }
    pairs.par_sort_unstable();
    pairs.dedup();

    // The list at zero is empty, for positions that only degenerate triangles use.
    let (mut lists, mut starts) = (vec![0], vec![0; vertices.len()]);
    for at_position in pairs.chunk_by(|a, b| a.0 == b.0) {
        starts[at_position[0].0 as usize] = lists.len() as u32;
        let normals = at_position.iter().step_by(at_position.len().div_ceil(MAX_NORMALS));
        lists.push(normals.len() as u32);
        lists.extend(normals.map(|&(_, normal)| normal));
    }
    (lists, starts)
}
