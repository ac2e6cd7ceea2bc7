//! Heights in rows and columns, and the smooth surface through them.

use glam::{DVec2, USizeVec2};

/// A pixel is a column and a row. The samples are at whole numbers.
pub struct HeightGrid {
    /// Neither is zero.
    pub size: USizeVec2,
    /// In metres, row by row. A void is NaN.
    pub heights: Vec<f32>,
}

impl HeightGrid {
    pub fn get(&self, column: usize, row: usize) -> f32 {
        self.heights[row * self.size.x + column]
    }

    pub fn last_pixel(&self) -> DVec2 {
        (self.size - 1).as_dvec2()
    }

    /// Beyond the grid, its edge goes on.
    pub fn height_at(&self, pixel: DVec2) -> f64 {
        let along_row = |row| interpolate(pixel.x, self.size.x, |column| self.get(column, row).into());
        interpolate(pixel.y, self.size.y, along_row)
    }
}

/// A Catmull-Rom spline through `count` samples, which never overshoots them.
fn interpolate(position: f64, count: usize, sample: impl Fn(usize) -> f64) -> f64 {
    let position = position.clamp(0.0, (count - 1) as f64);
    let index = position as usize;
    let start = sample(index);
    if index + 1 == count {
        return start;
    }
    let end = sample(index + 1);
    let rise = end - start;
    let start_slope = if index > 0 { slope_between(start - sample(index - 1), rise) } else { rise };
    let end_slope = if index + 2 < count { slope_between(rise, sample(index + 2) - end) } else { rise };

    // The cubic of Hermite.
    let t = position - index as f64;
    let quadratic = 3.0 * rise - 2.0 * start_slope - end_slope;
    let cubic = start_slope + end_slope - 2.0 * rise;
    start + t * (start_slope + t * (quadratic + t * cubic))
}

/// The mean of two rises, within the limit of Fritsch and Carlson, so that a sea stays level beside a cliff.
fn slope_between(before: f64, after: f64) -> f64 {
    let limit = if before * after > 0.0 { 3.0 * before.abs().min(after.abs()) } else { 0.0 };
    before.midpoint(after).clamp(-limit, limit)
}
