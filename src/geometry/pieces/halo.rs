//! A piece's halo: the triangles of its mesh that are not its own, but touch it or lie among its own.
//!
//! They are not drawn with it. They tell where it was cut, so that its levels of detail open no crack there and its snow
//! gets no rim, and which of its faces lie on others.

use super::piece::Piece;
use super::source::SourceMesh;
use crate::geometry::box_tree::boxes_meet;
use crate::geometry::triangle::centroid;
use crate::geometry::vertex::position_key;
use crate::scene::Bounds;
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::ops::ControlFlow;

/// Of a piece's size. What is this near may be a decal on it, or draped on it.
const MARGIN: f32 = 0.005;
/// A heap of slivers would all be in every halo. So many triangles are taken for each position that they share with
/// the piece, and as many others as it has itself.
const MAX_AT_POSITION: u8 = 32;

/// The numbers of its triangles. `siblings` are all the pieces of the mesh.
pub(super) fn halo_of(piece: &Piece, siblings: &[Piece], source: &SourceMesh) -> Vec<u32> {
    if siblings.len() == 1 {
        return Vec::new();
    }
    let own_triangles = || piece.tree(source).items().iter().map(|&number| source.positions(number));
    // One huge triangle widens the piece's box, but not this.
    let core = Bounds::around(own_triangles().map(centroid));
    let core = core.grown(2.0 * MARGIN * core.half_size().max_element());
    let reach = piece.bounds.union(core);
    let is_neighbour =
        |sibling: &&Piece| !std::ptr::eq(*sibling, piece) && boxes_meet(&sibling.bounds, &reach);
    let neighbours: Vec<&Piece> = siblings.iter().filter(is_neighbour).collect();
    let may_be_shared = |corners: &[Vec3; 3]| {
        let bounds = Bounds::around(*corners);
        neighbours.iter().any(|neighbour| boxes_meet(&neighbour.bounds, &bounds))
    };
    let shared_positions = own_triangles().filter(may_be_shared).flatten();
    let mut takers_at: FxHashMap<_, u8> =
        shared_positions.map(|position| (position_key(position), 0)).collect();

    let mut halo = Vec::new();
    let mut others_left = piece.triangle_count;
    let mut consider = |number: u32| {
        let corners = source.positions(number);
        let mut is_taken = false;
        for corner in corners {
            if let Some(takers) =
                takers_at.get_mut(&position_key(corner)).filter(|takers| **takers < MAX_AT_POSITION)
            {
                *takers += 1;
                is_taken = true;
            }
        }
        if !is_taken && others_left > 0 && boxes_meet(&Bounds::around(corners), &core) {
            others_left -= 1;
            is_taken = true;
        }
        halo.extend(is_taken.then_some(number));
        ControlFlow::Continue(())
    };
    for neighbour in neighbours {
        let _ = neighbour.tree(source).search(|bounds| boxes_meet(bounds, &reach), &mut consider);
    }
    halo
}
