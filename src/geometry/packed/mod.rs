//! Geometry as the GPU reads it and the cache keeps it.

mod body;
mod details;
mod layout;
mod piece;

pub(crate) use body::Body;
pub(crate) use details::Detail;
pub(crate) use layout::{Block, Layout};
pub(super) use layout::{pack_run, to_blocks};
pub(super) use piece::RECORDS;
pub(crate) use piece::{PackedPiece, Summary};
