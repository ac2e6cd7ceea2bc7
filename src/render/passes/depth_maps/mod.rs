//! Draws the three cascaded depth maps, and keeps them from frame to frame.
//!
//! Shelter looks along the snow's direction, and the other two along the sun's. One of those casts
//! shadows. The other says where snow melts, so it must not hold the snow.

mod area;
mod cascade;
mod map;
mod pass;
mod slices;

pub(crate) use pass::{DepthMapPass, DepthMaps};
