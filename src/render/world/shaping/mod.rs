//! Zones, tracks and pressed marks, as shaders read them.

mod store;

pub(crate) use store::Shaping;
pub use store::{TrackId, ZoneId};
