//! Culls and rasterises the world. It draws the camera's view, every cascade of every depth map, and the
//! views from above that the blanket is made from.

mod batch;
mod capacities;
mod map_clearer;
mod programs;
mod rasterizer;
mod round;
mod usage;

#[cfg(test)]
pub(crate) use capacities::Capacities;
pub(crate) use map_clearer::MapClearer;
pub(crate) use rasterizer::{RasterFrame, Rasterizer};
pub(crate) use round::{Phase, Round, Target};
pub(crate) use usage::RasterUsage;
