//! Tells a town from its strays: the few things that lie very far from all else.
//!
//! A row of zeros among map coordinates is one. Strays are drawn, but decide neither the origin nor the framing.
//! The functions here go over the boxes several times, so they take a closure that lists them.

use super::world_bounds::WorldBounds;
use glam::DVec3;
use rayon::prelude::*;

/// Nothing within this many metres of the middle is a stray.
const MIN_STRAY_DISTANCE: f64 = 10_000.0;
/// A stray is this many times as far from the middle as anything that is none.
const STRAY_RATIO: f64 = 20.0;
/// In a scene of up to this many metres, `f32` keeps a few millimetres wherever the origin lies within it.
const MAX_PRECISE_SIZE: f64 = 100_000.0;

/// A box around all `boxes`.
pub fn union(boxes: impl ParallelIterator<Item = WorldBounds>) -> WorldBounds {
    boxes.reduce(|| WorldBounds::EMPTY, WorldBounds::union)
}

/// The best origin for `boxes`, whose union is `all`. NaN if there are none.
pub fn middle<I: ParallelIterator<Item = WorldBounds>>(
    all: WorldBounds,
    boxes: impl Fn() -> I + Sync,
) -> DVec3 {
    let is_precise = all.size().max_element() <= MAX_PRECISE_SIZE;
    if is_precise { all.center() } else { bounds_without_strays(boxes).center() }
}

/// A box around those of `boxes` that are not strays.
pub fn bounds_without_strays<I: ParallelIterator<Item = WorldBounds>>(
    boxes: impl Fn() -> I + Sync,
) -> WorldBounds {
    let all = union(boxes());
    if all.size().length() <= MIN_STRAY_DISTANCE {
        return all;
    }
    // Grow a sphere around the median until a wide gap surrounds what it holds.
    let median = median_center(&boxes);
    let mut radius = MIN_STRAY_DISTANCE;
    loop {
        let inside = || boxes().filter(|bounds| bounds.distance_to(median) <= radius);
        let group = union(inside());
        if group == all || group == WorldBounds::EMPTY {
            return all;
        }
        let wider = STRAY_RATIO * group.reach_from(median);
        if wider > radius {
            radius = wider;
            continue;
        }
        let is_majority = 2 * inside().count() > boxes().count();
        return if is_majority { group } else { all };
    }
}

/// The median of the centres, axis by axis. There is at least one box.
fn median_center<I: ParallelIterator<Item = WorldBounds>>(boxes: impl Fn() -> I + Sync) -> DVec3 {
    let median = |axis: usize| {
        let mut values: Vec<f32> = boxes().map(|bounds| bounds.center()[axis] as f32).collect();
        let half = values.len() / 2;
        let (_, median, _) = values.select_nth_unstable_by(half, f32::total_cmp);
        f64::from(*median)
    };
    let medians: Vec<f64> = (0..3).into_par_iter().map(median).collect();
    DVec3::from_slice(&medians)
}
