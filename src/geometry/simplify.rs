//! Halves one group of clusters.

use super::picture_error::picture_error;
use super::repaint::repaint;
use super::vertex::{positions, unpack_direction};
use super::{CLUSTER_TRIANGLES, MaterialSampler, Triangle, Vertex, area_normal, corners};
use meshopt::SimplifyOptions as Options;

/// What a change of normal, colour and texture coordinates counts for, beside one of position.
const WEIGHTS: [f32; 8] = [0.15, 0.15, 0.15, 0.5, 0.5, 0.5, 0.1, 0.1];

/// A group with its own short list of vertices.
pub(super) struct Piece {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<Triangle>,
}

impl Piece {
    fn area(&self) -> f32 {
        self.triangles.iter().map(|triangle| area_normal(corners(&self.vertices, triangle)).length()).sum()
    }
}

pub(super) struct Simplified {
    pub piece: Piece,
    /// The mesh's index of each of the piece's first vertices. The rest are new.
    old_vertices: Vec<u32>,
    /// It looks like the group where a pixel is this large.
    pub error: f32,
}

impl Simplified {
    /// Appends the new vertices to the mesh's, and returns triangles that index those.
    pub fn move_vertices_to(self, vertices: &mut Vec<Vertex>) -> Vec<Triangle> {
        let (old_count, first_new) = (self.old_vertices.len() as u32, vertices.len() as u32);
        vertices.extend(&self.piece.vertices[old_count as usize..]);
        let in_mesh =
            |i: u32| self.old_vertices.get(i as usize).copied().unwrap_or_else(|| first_new + i - old_count);
        self.piece.triangles.iter().map(|it| Triangle { corners: it.corners.map(in_mesh), ..*it }).collect()
    }
}

/// `None` if the group will not get much smaller.
pub(super) fn simplify(
    vertices: &[Vertex],
    group: &[Triangle],
    is_locked: &[bool],
    sampler: &MaterialSampler,
) -> Option<Simplified> {
    if group.len() <= CLUSTER_TRIANGLES {
        return None;
    }
    let (before, old_vertices) = cut_out(vertices, group);
    let locks: Vec<bool> = before.vertices.iter().map(|vertex| is_locked[vertex.weld as usize]).collect();
    let indices: Vec<u32> = before.triangles.iter().flat_map(|triangle| triangle.corners).collect();
    let mut error = 0.0;
    // Flat shading puts a seam on every edge, and only the permissive mode collapses across seams.
    let kept = meshopt::simplify_with_attributes_and_locks(
        &indices,
        &positions(&before.vertices)?,
        attributes(&before, sampler).as_flattened(),
        &WEIGHTS,
        size_of_val(&WEIGHTS),
        &locks,
        (group.len() / 2).next_multiple_of(CLUSTER_TRIANGLES) * 3,
        f32::MAX,
        Options::Permissive | Options::ErrorAbsolute,
        Some(&mut error),
    );
    if kept.is_empty() || kept.len() * 100 > indices.len() * 85 || !error.is_finite() {
        return None;
    }
    let piece = repaint(&before, kept.as_chunks().0);
    // Small separate parts each vanish with a small error, even if together they were a whole facade.
    if piece.area() < before.area() * 0.98 {
        error = picture_error(&before, &piece, error, sampler);
    }
    Some(Simplified { piece, old_vertices, error })
}

fn cut_out(vertices: &[Vertex], group: &[Triangle]) -> (Piece, Vec<u32>) {
    let mut uses: Vec<(u32, u32)> = group.iter().flat_map(|triangle| triangle.corners).zip(0..).collect();
    uses.sort_unstable();
    let (mut triangles, mut used) = (group.to_vec(), Vec::new());
    for of_vertex in uses.chunk_by(|a, b| a.0 == b.0) {
        for &(_, corner) in of_vertex {
            triangles[corner as usize / 3].corners[corner as usize % 3] = used.len() as u32;
        }
        used.push(of_vertex[0].0);
    }
    (Piece { vertices: used.iter().map(|&index| vertices[index as usize]).collect(), triangles }, used)
}

fn attributes(piece: &Piece, sampler: &MaterialSampler) -> Vec<[f32; 8]> {
    let mut attributes = vec![None; piece.vertices.len()];
    for triangle in &piece.triangles {
        for index in triangle.corners.map(|index| index as usize) {
            attributes[index].get_or_insert_with(|| {
                let vertex = &piece.vertices[index];
                let (normal, color) =
                    (unpack_direction(vertex.normal), sampler.color(triangle.flags, vertex));
                [normal.x, normal.y, normal.z, color.x, color.y, color.z, vertex.uv0.x, vertex.uv0.y]
            });
        }
    }
    attributes.into_iter().flatten().collect()
}
