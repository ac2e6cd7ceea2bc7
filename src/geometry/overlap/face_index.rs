//! Finds the faces of a mesh that lie over or under a given one.

use super::box_tree::{BoxTree, boxes_meet};
use super::face::{Face, Overlap};
use super::prism::Prism;
use crate::geometry::triangle::{Triangle, TriangleFlags, area_normal, centroid};
use crate::geometry::vertex::Vertex;
use crate::scene::Bounds;
use glam::{Affine3, Vec3};
use std::ops::ControlFlow;

const DIRECTIONS: [Vec3; 6] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];

/// What counts as lying on a face.
#[derive(Clone, Copy)]
pub(in crate::geometry) struct Search {
    pub max_gap: f32,
    /// Of the angle between the two.
    pub min_cosine: f32,
    /// A search gives up after this many triangles, so that a heap of slivers cannot take quadratic time.
    pub max_tests: usize,
}

pub(in crate::geometry) struct FaceIndex<'a> {
    vertices: &'a [Vertex],
    triangles: &'a [Triangle],
    /// A tree for the faces nearest to each of [`DIRECTIONS`]. So the ground is soon done with a house, whose
    /// faces that look up are all far above it.
    trees: [BoxTree; 6],
    has_double_sided: bool,
}

impl<'a> FaceIndex<'a> {
    pub fn new(vertices: &'a [Vertex], triangles: &'a [Triangle]) -> Self {
        let mut items: [Vec<_>; 6] = Default::default();
        for (triangle, index) in triangles.iter().zip(0..) {
            let corners = triangle.positions(vertices);
            let normal = area_normal(corners);
            let axis = normal.abs().max_position();
            let direction = if normal[axis] < 0.0 { axis + 3 } else { axis };
            items[direction].push((centroid(corners), index));
        }
        let bounds_of = |index: u32| Bounds::around(triangles[index as usize].positions(vertices));
        Self {
            vertices,
            triangles,
            trees: items.map(|items| BoxTree::new(items, bounds_of)),
            has_double_sided: triangles
                .iter()
                .any(|triangle| triangle.flags.has(TriangleFlags::DOUBLE_SIDED)),
        }
    }

    pub fn face(&self, index: u32, placement: Option<&Affine3>) -> Option<Face> {
        Face::new(index, &self.triangles[index as usize], self.vertices, placement)
    }

    /// Visits the faces that overlap `face` and can be seen from the same side, until `visit` breaks.
    /// `placement` takes this mesh into the space of `face`.
    pub fn search(
        &self,
        face: &Face,
        placement: Option<&Affine3>,
        search: Search,
        mut visit: impl FnMut(Overlap) -> ControlFlow<()>,
    ) {
        // Faces that only share an edge do not overlap, even after rounding.
        let mut prism = Prism::new(face.corners, face.normal, search.max_gap, face.rounding().max_element());
        let mut normal_in_mesh = face.normal;
        if let Some(placement) = placement {
            prism = prism.before(placement);
            normal_in_mesh = (placement.matrix3.transpose() * face.normal).normalize_or_zero();
        }
        let mut tests_left = search.max_tests;
        let mut test = |index: u32| {
            if tests_left == 0 {
                return ControlFlow::Break(());
            }
            tests_left -= 1;
            let corners = self.triangles[index as usize].positions(self.vertices);
            if let Some(heights) = prism.heights_of(corners)
                && let Some(other) = self.face(index, placement)
                && are_seen_together(face, &other, search.min_cosine)
            {
                return visit(Overlap { other, heights });
            }
            ControlFlow::Continue(())
        };
        let is_either_way = self.has_double_sided || face.is_double_sided();
        for (tree, direction) in self.trees.iter().zip(DIRECTIONS) {
            let is_wanted = may_be_nearest(direction, normal_in_mesh, search.min_cosine, is_either_way);
            if is_wanted && tree.search(|bounds| prism.may_meet_box(bounds), &mut test).is_break() {
                return;
            }
        }
    }

    /// Visits the faces that may reach into `region` once they are placed.
    pub(super) fn faces_in(&self, region: &Bounds, placement: &Affine3, mut visit: impl FnMut(Face)) {
        let is_wanted = |bounds: &Bounds| boxes_meet(&bounds.transformed(placement), region);
        for tree in &self.trees {
            let _ = tree.search(is_wanted, |index| {
                let face = self.face(index, Some(placement));
                if let Some(face) = face.filter(|face| boxes_meet(&Bounds::around(face.corners), region)) {
                    visit(face);
                }
                ControlFlow::Continue(())
            });
        }
    }
}

/// Whether `direction` can be the nearest of [`DIRECTIONS`] for a normal within an angle of `normal`.
fn may_be_nearest(direction: Vec3, normal: Vec3, min_cosine: f32, is_either_way: bool) -> bool {
    let max_change = (2.0 - 2.0 * min_cosine).sqrt();
    let along = if is_either_way { direction.dot(normal).abs() } else { direction.dot(normal) };
    along >= normal.abs().max_element() - 2.0 * max_change
}

/// Faces that stand back to back are never seen together, unless one is double-sided.
fn are_seen_together(a: &Face, b: &Face, min_cosine: f32) -> bool {
    let cosine = a.normal.dot(b.normal);
    cosine >= min_cosine || (-cosine >= min_cosine && (a.is_double_sided() || b.is_double_sided()))
}
