//! Chooses the points of the open land: the corners of a quadtree that is finest where it would err most.

use super::relief::Relief;
use crate::place::map::Rectangle;
use glam::DVec2;
use std::collections::BinaryHeap;

/// These are metres. The ground reaches at least this far beyond the core, which is past the haze.
const REACH: f64 = 40_000.0;
/// The error that the core may have, and how much more for each metre away from it.
const CORE_TOLERANCE: f64 = 0.25;
const TOLERANCE_GROWTH: f64 = 0.003;
const MIN_CELL_SIZE: f64 = 2.0;
/// A cell of the core is at most this large. Farther out it may be as large as its distance.
const MAX_CORE_CELL_SIZE: f64 = 128.0;
/// A cell is no smaller than this share of the spacing of the terrain's samples.
const MIN_SHARE_OF_SPACING: f64 = 0.35;

#[derive(Clone, Copy)]
struct Cell {
    center: DVec2,
    size: f64,
}

/// About `max_count` points at most. They reach far beyond `core`, the part that is seen from near.
pub fn points(relief: &Relief, core: Rectangle, max_count: usize) -> Vec<DVec2> {
    let mut cells = vec![Cell { center: core.center().round(), size: size_around(core) }];
    let mut points = Vec::new();
    let mut worst_first = BinaryHeap::from([(u64::MAX, 0)]);
    while let Some((_, index)) = worst_first.pop().filter(|_| cells.len() < max_count) {
        let Cell { center, size } = cells[index];
        points.extend(offsets().map(|offset| center + offset * size));
        for corner in unit_corners() {
            let child = Cell { center: center + corner * size / 2.0, size: size / 2.0 };
            let excess = child.excess(relief, core);
            if excess > 1.0 {
                // Positive floats have the order of their bits.
                worst_first.push((excess.to_bits(), cells.len()));
            }
            cells.push(child);
        }
    }
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    points
}

/// The length of the ground's sides. A power of two gives cells that share their corners exactly.
pub fn size_around(core: Rectangle) -> f64 {
    (core.size().max_element() + 2.0 * REACH).log2().ceil().exp2()
}

/// The corners, the middles of the sides and the middle of a cell of size 1.
fn offsets() -> impl Iterator<Item = DVec2> {
    const STEPS: [f64; 3] = [-0.5, 0.0, 0.5];
    STEPS.into_iter().flat_map(|y| STEPS.map(|x| DVec2::new(x, y)))
}

fn unit_corners() -> [DVec2; 4] {
    Rectangle::around([DVec2::ZERO]).grown(0.5).corners()
}

impl Cell {
    /// How many times too large or too coarse it is.
    fn excess(&self, relief: &Relief, core: Rectangle) -> f64 {
        let distance = core.grown(self.size / 2.0).distance_to(self.center);
        let oversize = self.size / distance.max(MAX_CORE_CELL_SIZE);
        let spacing = relief.spacing_at(self.center);
        let min_size = if spacing.is_finite() { spacing * MIN_SHARE_OF_SPACING } else { 0.0 };
        if self.size / 2.0 < min_size.max(MIN_CELL_SIZE) {
            return if spacing > MAX_CORE_CELL_SIZE { 0.0 } else { oversize };
        }
        oversize.max(self.error(relief) / (CORE_TOLERANCE + TOLERANCE_GROWTH * distance))
    }

    /// The most that the land departs from a bilinear patch through the corners.
    fn error(&self, relief: &Relief) -> f64 {
        let height = |offset: DVec2| relief.height_at(self.center + offset * self.size);
        let corners = unit_corners().map(|corner| (corner, height(corner)));
        let on_patch = |offset: DVec2| {
            corners
                .iter()
                .map(|(corner, y)| (1.0 - (offset - corner).abs()).element_product() * y)
                .sum::<f64>()
        };
        let between_corners = offsets().filter(|offset| offset.x == 0.0 || offset.y == 0.0);
        between_corners.map(|offset| (height(offset) - on_patch(offset)).abs()).fold(0.0, f64::max)
    }
}
