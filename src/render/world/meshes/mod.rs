//! Meshes on the GPU, piece by piece, with their impostors and their shapes. A shape is a piece with the snow cap for
//! one orientation, and is what an instance places.

mod budget;
mod order;
mod piece;
mod plan;
mod room;
mod store;
mod streamer;

pub(crate) use order::Extras;
pub(super) use piece::{Extent, GpuPiece};
pub(crate) use plan::Lookout;
pub(super) use store::{Meshes, NODES_PER_INSTANCE};
pub(super) use streamer::{Stage, Streamer};
