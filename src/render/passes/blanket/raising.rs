//! The weather that a tile can follow without being made again. Raising only scales its settled snow.

use crate::render::frame_info::FrameInfo;
use glam::Vec3;

/// What the snow's height on a settled tile depends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Raising {
    depth: f32,
    melt: f32,
    direction: Vec3,
    line: f32,
    line_width: f32,
}

impl Raising {
    pub fn of(frame: &FrameInfo) -> Self {
        Self {
            depth: frame.snow.depth,
            melt: frame.snow.melt,
            direction: frame.snow_block.direction,
            line: frame.snow.line,
            line_width: frame.snow.line_width,
        }
    }

    /// Roughly how many metres apart the two put the snow's top.
    pub fn distance_to(self, other: Self) -> f32 {
        /// A place in the sun loses all its snow in this much melt.
        const FASTEST_MELT: f32 = 0.4;
        const DUNE_HEIGHT: f32 = 0.3;
        const STEEPEST_LINE: f32 = 5.0;
        let line_shift = (self.line - other.line).abs() + (self.line_width - other.line_width).abs();
        let of_line = (STEEPEST_LINE * line_shift / other.line_width.max(f32::EPSILON)).min(1.0);
        let of_melt = (self.melt - other.melt).abs() / FASTEST_MELT;
        let of_wind = DUNE_HEIGHT * self.direction.distance(other.direction);
        let share = of_line + of_melt + of_wind;
        (self.depth - other.depth).abs() + share * other.depth
    }
}
