//! Cuts large meshes into pieces, which are prepared, culled and streamed each on its own.
//!
//! A piece holds only the numbers of its triangles, so all of a scene's can be at hand while just a few are worked on.

mod halo;
mod piece;
mod scene_pieces;
mod source;

pub(crate) use piece::MIN_COMMON_INSTANCES;
pub(super) use piece::Piece;
pub(super) use scene_pieces::{Placement, ScenePieces};
pub(super) use source::SourceMesh;
