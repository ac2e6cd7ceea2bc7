//! Finds the placed pieces whose boxes touch.

use super::face::{Face, ROUNDING};
use super::face_index::FaceIndex;
use super::prism::Prism;
use crate::geometry::box_tree::{BoxTree, SMALL_LEAF, boxes_meet};
use crate::geometry::in_turn::map_in_turn;
use crate::geometry::pieces::{Piece, Placement, ScenePieces, SourceMesh};
use crate::scene::Bounds;
use glam::{Affine3, Mat3, Vec3};
use rayon::prelude::*;
use std::ops::ControlFlow;

/// An instance in a heap is paired with this many others.
const MAX_PAIRS_OF_INSTANCE: usize = 32;
/// Fewer are not worth a second thread.
const MIN_PARALLEL_PAIRS: usize = 16;

/// What part the placements of a piece take in a search. A pair needs at least one that is sought.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::geometry) enum Role {
    Ignored,
    Partner,
    Sought,
}

pub(in crate::geometry) struct TouchingInstances<'a> {
    pub pieces: &'a ScenePieces<'a>,
    /// For each piece.
    pub roles: Vec<Role>,
    /// For each piece, how far off its faces another may be, in its own units.
    pub gaps: Vec<f32>,
}

/// The numbers of two placements of different instances, by the size of their boxes.
#[derive(Clone, Copy)]
pub(in crate::geometry) struct Pair {
    pub larger: u32,
    pub smaller: u32,
}

/// One of a pair. Its faces have the numbers that their triangles have in their mesh.
pub(in crate::geometry) struct Placed<'a> {
    pub instance: u32,
    pub piece: usize,
    pub placement: &'a Affine3,
    pub bounds: Bounds,
    /// Its piece's gap, in the scene's units, and its rounding.
    pub gap: f32,
    pub source: &'a SourceMesh<'a>,
    cut: &'a Piece,
}

/// The faces of the smaller of a pair, to search among.
pub(in crate::geometry) struct Indexed<'a> {
    pub index: FaceIndex<'a>,
    /// For each of the index's faces, its number in its mesh.
    pub numbers: &'a [u32],
}

impl Placed<'_> {
    pub fn face(&self, number: u32) -> Option<Face> {
        Face::new(number, self.source.flags(number), self.source.positions(number), Some(self.placement))
    }

    /// Its faces that may come within `gap` of the other.
    pub fn faces_near(&self, other: &Self, gap: f32) -> Vec<Face> {
        let region = Prism::of_box(&other.bounds.grown(gap)).before(self.placement);
        let mut faces = Vec::new();
        let _ = self.cut.tree(self.source).search(
            |bounds| region.may_meet_box(bounds),
            |number| {
                if region.may_meet_triangle(self.source.positions(number)) {
                    faces.extend(self.face(number));
                }
                ControlFlow::Continue(())
            },
        );
        faces
    }
}

impl TouchingInstances<'_> {
    /// What `examine` finds in each pair, which it gets as the larger, the smaller and the smaller's faces.
    pub fn examine<T: Send>(
        &self,
        mut pairs: Vec<Pair>,
        examine: impl Fn(&Placed, &Placed, &Indexed) -> Option<T> + Sync,
    ) -> Vec<T> {
        let smaller_piece = |pair: &Pair| self.pieces.placement(pair.smaller).piece;
        pairs.par_sort_by_key(smaller_piece);
        let groups: Vec<&[Pair]> = pairs.chunk_by(|a, b| smaller_piece(a) == smaller_piece(b)).collect();
        let found = map_in_turn(groups.len(), |group| {
            let (mesh, numbers) = self.pieces.flatten_positions(smaller_piece(&groups[group][0]));
            let faces = Indexed { index: FaceIndex::new(&mesh.vertices, &mesh.triangles), numbers: &numbers };
            let pairs = groups[group].par_iter().with_min_len(MIN_PARALLEL_PAIRS);
            let found = pairs
                .filter_map(|pair| examine(&self.placed(pair.larger), &self.placed(pair.smaller), &faces));
            found.collect::<Vec<T>>()
        });
        found.into_iter().flatten().collect()
    }

    fn placed(&self, number: u32) -> Placed<'_> {
        let Placement { instance, piece, scene_from_mesh: placement } = self.pieces.placement(number);
        let Extent { bounds, gap, .. } = self.extent(number);
        let source = self.pieces.source_of(piece);
        Placed { instance, piece, placement, bounds, gap, source, cut: &self.pieces.list[piece] }
    }

    /// Only sought instances go into a tree, so a million houses on one ground cost a test each.
    pub fn pairs(&self) -> Vec<Pair> {
        if !self.roles.contains(&Role::Sought) {
            return Vec::new();
        }
        let numbers = || {
            (0..self.pieces.placement_count())
                .into_par_iter()
                .filter(|&number| self.role(number) != Role::Ignored)
        };
        let sought = numbers().filter(|&number| self.role(number) == Role::Sought);
        let sought: Vec<Extent> = sought.map(|number| self.extent(number)).collect();
        let mut centers: Vec<_> = sought.iter().map(|extent| extent.bounds.center()).zip(0..).collect();
        let tree = BoxTree::new(&mut centers, SMALL_LEAF, |index| sought[index as usize].reach());
        let add_pairs = |mut pairs, number| {
            self.add_pairs_of(number, &sought, &tree, &mut pairs);
            pairs
        };
        numbers().fold(Vec::new, add_pairs).collect::<Vec<_>>().concat()
    }

    fn add_pairs_of(&self, number: u32, sought: &[Extent], tree: &BoxTree, pairs: &mut Vec<Pair>) {
        let own = self.extent(number);
        let reach = own.reach();
        let is_sought = self.role(number) == Role::Sought;
        let max_length = pairs.len() + MAX_PAIRS_OF_INSTANCE;
        let _ = tree.search(
            |node| boxes_meet(node, &reach),
            |index| {
                let other = &sought[index as usize];
                let touches = boxes_meet(&reach, &other.reach()) && share_an_area(&own.bounds, &other.bounds);
                if !touches || other.instance == own.instance {
                    return ControlFlow::Continue(());
                }
                if other.is_larger_than(&own) {
                    pairs.push(Pair { larger: other.number, smaller: number });
                } else if !is_sought {
                    // Otherwise the smaller one finds this one too, and reports the pair.
                    pairs.push(Pair { larger: number, smaller: other.number });
                }
                if pairs.len() < max_length { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
    }

    fn role(&self, number: u32) -> Role {
        let piece = self.pieces.placement(number).piece;
        if self.pieces.list[piece].triangle_count == 0 { Role::Ignored } else { self.roles[piece] }
    }

    fn extent(&self, number: u32) -> Extent {
        let Placement { instance, piece, scene_from_mesh } = self.pieces.placement(number);
        let Mat3 { x_axis, y_axis, z_axis } = scene_from_mesh.matrix3;
        let squared_scale = x_axis.length_squared().max(y_axis.length_squared()).max(z_axis.length_squared());
        let bounds = self.pieces.list[piece].bounds.transformed(scene_from_mesh);
        let gap = self.gaps[piece] * squared_scale.sqrt() + rounding(&bounds);
        Extent { number, instance, bounds, gap }
    }
}

/// Where a placement is.
struct Extent {
    number: u32,
    instance: u32,
    bounds: Bounds,
    gap: f32,
}

impl Extent {
    fn reach(&self) -> Bounds {
        self.bounds.grown(self.gap)
    }

    fn is_larger_than(&self, other: &Self) -> bool {
        let size = |extent: &Self| (extent.bounds.max - extent.bounds.min).length_squared();
        (size(self), self.number) > (size(other), other.number)
    }
}

fn rounding(bounds: &Bounds) -> f32 {
    bounds.min.abs().max(bounds.max.abs()).max_element() * ROUNDING
}

/// False for flat tiles that lie side by side: their boxes share only a line.
fn share_an_area(a: &Bounds, b: &Bounds) -> bool {
    let shared = a.max.min(b.max) - a.min.max(b.min);
    let is_long = shared.cmpgt(Vec3::splat(rounding(a).min(rounding(b))));
    is_long.bitmask().count_ones() >= 2
}
