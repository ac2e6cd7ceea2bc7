//! Zones, tracks and pressed marks, as `glsl/snow/shaping` reads them.

mod mask;
mod pages;
mod presses;
mod shaper;
mod store;
mod tree;

pub(crate) use presses::Presses;
pub(crate) use store::Shaping;
pub use store::{TrackId, ZoneId};
