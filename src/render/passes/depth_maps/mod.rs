//! Draws the cascaded depth maps, and keeps them from frame to frame.
//!
//! One looks along the sun's direction, and casts shadows. The others shelter and shade the snow that lies beyond
//! the blanket's tiles: they look straight down, along the wind, and from the midday sun.

mod area;
mod cascade;
mod drawing;
mod map;
mod pass;
mod size;
mod slices;

pub(crate) use drawing::{DepthMaps, ShadowPass};
pub(crate) use pass::DepthMapPass;
