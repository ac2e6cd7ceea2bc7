//! Finds the faces of a mesh that lie over or under a given one.

use super::face::{Face, Overlap};
use super::prism::Prism;
use crate::geometry::box_tree::{BoxTree, SMALL_LEAF};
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
            trees: items.map(|mut items| BoxTree::new(&mut items, SMALL_LEAF, bounds_of)),
            has_double_sided: triangles
                .iter()
                .any(|triangle| triangle.flags.has(TriangleFlags::DOUBLE_SIDED)),
        }
    }

    /// The indices of all triangles, in an order in which one search takes nearly the same path as the last.
    pub fn neighbours_in_turn(&self) -> Vec<u32> {
        self.trees.each_ref().map(BoxTree::items).concat()
    }

    pub fn face(&self, index: u32, placement: Option<&Affine3>) -> Option<Face> {
        let triangle = &self.triangles[index as usize];
        Face::new(index, triangle.flags, triangle.positions(self.vertices), placement)
    }

    /// Visits the faces that overlap `face` and can be seen from the same side, until `visit` breaks.
    /// `placement` takes this mesh into the space of `face`. Without one, `face` is of this mesh.
    pub fn search(
        &self,
        face: &Face,
        placement: Option<&Affine3>,
        search: Search,
        mut visit: impl FnMut(Overlap) -> ControlFlow<()>,
    ) {
        // Faces that only share an edge do not overlap, even after rounding.
        let prism = Prism::new(face.corners, face.normal, search.max_gap, face.rounding().max_element());
        let prism = placement.map_or(prism, |placement| prism.before(placement));
        let mut tests_left = search.max_tests;
        let mut test = |index: u32| {
            if tests_left == 0 {
                return ControlFlow::Break(());
            }
            tests_left -= 1;
            let corners = self.triangles[index as usize].positions(self.vertices);
            let is_itself = placement.is_none() && index == face.index;
            if !is_itself
                && prism.may_meet_triangle(corners)
                && let Some(heights) = prism.heights_of(corners)
                && let Some(other) = self.face(index, placement)
                && are_seen_together(face, &other, search.min_cosine)
            {
                return visit(Overlap { other, heights });
            }
            ControlFlow::Continue(())
        };
        for tree in self.trees_facing_like(face, placement, search.min_cosine) {
            if tree.search(|bounds| prism.may_meet_box(bounds), &mut test).is_break() {
                return;
            }
        }
    }

    /// False if no search would find anything, for any face in the plane of this one.
    pub fn may_touch_plane(&self, face: &Face, placement: &Affine3, search: Search) -> bool {
        let slab = Prism::slab(face.corners[0], face.normal, search.max_gap).before(placement);
        let mut trees = self.trees_facing_like(face, Some(placement), search.min_cosine);
        trees.any(|tree| {
            tree.search(|bounds| slab.may_meet_box(bounds), |_| ControlFlow::Break(())).is_break()
        })
    }

    /// The trees that may hold a face within an angle of this one.
    fn trees_facing_like(
        &self,
        face: &Face,
        placement: Option<&Affine3>,
        min_cosine: f32,
    ) -> impl Iterator<Item = &BoxTree> {
        let in_mesh = |placement: &Affine3| (placement.matrix3.transpose() * face.normal).normalize_or_zero();
        let normal = placement.map_or(face.normal, in_mesh);
        // Within the angle, each coordinate of a normal changes by at most the chord.
        let chord = (2.0 - 2.0 * min_cosine).sqrt();
        let min_along = normal.abs().max_element() - 2.0 * chord;
        let is_either_way = self.has_double_sided || face.is_double_sided();
        self.trees.iter().zip(DIRECTIONS).filter_map(move |(tree, direction)| {
            let along = direction.dot(normal);
            (along >= min_along || (is_either_way && -along >= min_along)).then_some(tree)
        })
    }
}

/// Faces that stand back to back are never seen together, unless one is double-sided.
fn are_seen_together(a: &Face, b: &Face, min_cosine: f32) -> bool {
    let cosine = a.normal.dot(b.normal);
    cosine >= min_cosine || (-cosine >= min_cosine && (a.is_double_sided() || b.is_double_sided()))
}
