//! The heights of the land, from terrain files.

use super::map::Rectangle;
use glam::DVec2;

pub struct Elevation {}

impl Elevation {
    /// The y of the land at x and z. It is smooth and finite everywhere: beyond the data, its edge goes on.
    pub fn height_at(&self, _point: DVec2) -> f64 {
        0.0
    }

    /// The metres between the finest samples at `point`, or infinity beyond the data.
    pub fn spacing_at(&self, _point: DVec2) -> f64 {
        f64::INFINITY
    }

    /// A box on the map around each file's data, and the metres between its samples.
    pub fn extents(&self) -> Vec<(Rectangle, f64)> {
        Vec::new()
    }
}
