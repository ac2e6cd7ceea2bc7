//! Simplifies one group of clusters.

use super::foliage::Foliage;
use super::picture_error::picture_error;
use super::repaint::repaint;
use crate::geometry::cluster::CLUSTER_TRIANGLES;
use crate::geometry::indexed_mesh::IndexedMesh;
use crate::geometry::material_sampler::MaterialSampler;
use crate::geometry::renumber::renumber_used;
use crate::geometry::triangle::Triangle;
use crate::geometry::vertex::{Vertex, position_adapter, unpack_direction};
use meshopt::SimplifyOptions;

/// What a change of each attribute counts for, beside one of position.
const NORMAL_WEIGHT: f32 = 0.15;
const COLOR_WEIGHT: f32 = 0.5;
const UV_WEIGHT: f32 = 0.1;
const WEIGHTS: Attributes = [
    NORMAL_WEIGHT,
    NORMAL_WEIGHT,
    NORMAL_WEIGHT,
    COLOR_WEIGHT,
    COLOR_WEIGHT,
    COLOR_WEIGHT,
    UV_WEIGHT,
    UV_WEIGHT,
];
/// A level that keeps more of the triangles is not worth its memory.
const MAX_KEPT_PERCENT: usize = 85;
/// A group that loses more of its area has lost whole parts.
const MAX_LOST_AREA: f32 = 0.02;

/// Normal, colour and texture coordinates.
type Attributes = [f32; 8];

pub(super) struct Simplified {
    /// The group, with its own short list of vertices.
    pub piece: IndexedMesh,
    /// The mesh's index of each of the piece's first vertices. The rest are new.
    pub old_vertices: Vec<u32>,
    /// It looks like the group where a pixel is this large.
    pub error: f32,
}

impl Simplified {
    /// Appends the new vertices and all triangles to those of the whole mesh.
    pub fn append_to(self, vertices: &mut Vec<Vertex>, triangles: &mut Vec<Triangle>) {
        let mut index_in_mesh = self.old_vertices;
        for vertex in &self.piece.vertices[index_in_mesh.len()..] {
            index_in_mesh.push(vertices.len() as u32);
            vertices.push(*vertex);
        }
        for Triangle { corners, flags } in self.piece.triangles {
            triangles.push(Triangle { corners: corners.map(|index| index_in_mesh[index as usize]), flags });
        }
    }
}

/// `None` if the group will not get much smaller. `is_locked` is by weld. It aims at `shrinkage` times fewer triangles.
pub(super) fn simplify(
    vertices: &[Vertex],
    group: Vec<Triangle>,
    is_locked: &[bool],
    shrinkage: usize,
    sampler: &MaterialSampler,
) -> Option<Simplified> {
    if group.len() <= CLUSTER_TRIANGLES {
        return None;
    }
    let (before, old_vertices) = cut_out(vertices, group);
    let locks: Vec<bool> = before.vertices.iter().map(|vertex| is_locked[vertex.weld as usize]).collect();
    let is_worthwhile = |count: usize| count > 0 && count * 100 <= before.triangles.len() * MAX_KEPT_PERCENT;

    let (kept, mut error) = collapse_edges(&before, &locks, shrinkage, sampler)?;
    if !is_worthwhile(kept.len() / 3) {
        return None;
    }
    let mut piece = repaint(&before, kept.as_chunks().0);
    // Small separate parts each vanish with a small error, even if together they were a crown or a facade.
    let area = before.area();
    let lost_area = area - piece.area();
    if lost_area > MAX_LOST_AREA * area {
        error = match Foliage::find(&before, &locks, lost_area, shrinkage) {
            Some(foliage) => regrow(&foliage, &before, &mut piece, error, sampler),
            None => picture_error(&before, &piece, error, sampler),
        };
    }
    is_worthwhile(piece.triangles.len()).then_some(Simplified { piece, old_vertices, error })
}

/// Replaces what is left of the leaves in `piece`, and returns its error then.
fn regrow(
    foliage: &Foliage,
    before: &IndexedMesh,
    piece: &mut IndexedMesh,
    error: f32,
    sampler: &MaterialSampler,
) -> f32 {
    *piece = foliage.without_leaves(piece);
    if foliage.is_crown {
        // Pictures of two crowns differ in every pixel and yet look alike, so only the rest is judged by them.
        let error_of_rest = picture_error(&foliage.without_leaves(before), piece, error, sampler);
        error_of_rest.max(foliage.add_thinned(piece))
    } else {
        let leaf_width = foliage.add_thinned(piece);
        picture_error(before, piece, error.max(leaf_width), sampler)
    }
}

/// The indices of the triangles that are left, and meshoptimizer's estimate of their error.
fn collapse_edges(
    piece: &IndexedMesh,
    locks: &[bool],
    shrinkage: usize,
    sampler: &MaterialSampler,
) -> Option<(Vec<u32>, f32)> {
    let indices: Vec<u32> = piece.triangles.iter().flat_map(|triangle| triangle.corners).collect();
    let target_triangles = (piece.triangles.len() / shrinkage).next_multiple_of(CLUSTER_TRIANGLES);
    let attributes = attributes(piece, sampler);
    // The simplifier spends no time on an attribute without weight.
    let varies = |index: usize| attributes.iter().any(|vertex| vertex[index] != attributes[0][index]);
    let weights: Attributes = std::array::from_fn(|index| if varies(index) { WEIGHTS[index] } else { 0.0 });
    let mut error = 0.0;
    // Flat shading puts a seam on every edge, and only the permissive mode collapses across seams.
    let kept = meshopt::simplify_with_attributes_and_locks(
        &indices,
        &position_adapter(&piece.vertices)?,
        attributes.as_flattened(),
        &weights,
        size_of::<Attributes>(),
        locks,
        3 * target_triangles,
        f32::MAX,
        SimplifyOptions::Permissive | SimplifyOptions::ErrorAbsolute,
        Some(&mut error),
    );
    error.is_finite().then_some((kept, error))
}

/// The triangles with only the vertices that they use, and the index that each of those had.
fn cut_out(vertices: &[Vertex], mut triangles: Vec<Triangle>) -> (IndexedMesh, Vec<u32>) {
    let mut indices: Vec<u32> = triangles.iter().flat_map(|triangle| triangle.corners).collect();
    let used = renumber_used(&mut indices, vertices.len());
    for (triangle, &corners) in triangles.iter_mut().zip(indices.as_chunks().0) {
        triangle.corners = corners;
    }
    let vertices = used.iter().map(|&index| vertices[index as usize]).collect();
    (IndexedMesh { vertices, triangles }, used)
}

/// Of each vertex.
fn attributes(piece: &IndexedMesh, sampler: &MaterialSampler) -> Vec<Attributes> {
    let mut attributes = vec![None; piece.vertices.len()];
    for triangle in &piece.triangles {
        for index in triangle.corners.map(|index| index as usize) {
            attributes[index].get_or_insert_with(|| {
                let vertex = &piece.vertices[index];
                let normal = unpack_direction(vertex.normal);
                let color = sampler.color(triangle.flags, vertex);
                [normal.x, normal.y, normal.z, color.x, color.y, color.z, vertex.uv0.x, vertex.uv0.y]
            });
        }
    }
    attributes.into_iter().flatten().collect()
}
