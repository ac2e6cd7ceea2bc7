//! Culls and rasterises the world. It draws the camera's view, and every cascade of every depth map.

mod capacities;
mod rasterizer;
mod round;
mod usage;

#[cfg(test)]
pub(crate) use capacities::Capacities;
pub(crate) use rasterizer::{RasterFrame, Rasterizer};
pub(crate) use round::{Phase, Round, Target};
pub(crate) use usage::RasterUsage;
