//! Cuts lines and areas to a disc around the origin.

use crate::place::polygon::Ring;
use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use std::f64::consts::TAU;

const CORNERS_OF_DISC: u32 = 64;

/// The stretches of `path` within `radius`. Its points there stay exactly as they are, so roads still meet.
pub fn runs_within(path: &[DVec2], radius: f64) -> Vec<Vec<DVec2>> {
    let mut runs: Vec<Vec<DVec2>> = Vec::new();
    for [from, to] in path.array_windows().filter_map(|&segment| segment_within(segment, radius)) {
        match runs.last_mut() {
            Some(run) if run.last() == Some(&from) => run.push(to),
            _ => runs.push(vec![from, to]),
        }
    }
    runs
}

/// It has a length.
fn segment_within([from, to]: [DVec2; 2], radius: f64) -> Option<[DVec2; 2]> {
    let direction = (to - from).try_normalize()?;
    let to_closest = -from.dot(direction);
    let half_chord_squared = radius * radius - from.perp_dot(direction).powi(2);
    let half_chord = half_chord_squared.max(0.0).sqrt();
    let (entry, exit) = (to_closest - half_chord, to_closest + half_chord);
    let start = if entry > 0.0 { from + direction * entry } else { from };
    let end = if exit < from.distance(to) { from + direction * exit } else { to };
    ((end - start).dot(direction) > 0.0).then_some([start, end])
}

pub fn disc(radius: f64) -> Ring {
    let corner = |index| radius * DVec2::from_angle(TAU * f64::from(index) / f64::from(CORNERS_OF_DISC));
    (0..CORNERS_OF_DISC).map(corner).collect()
}

/// The rings of what lies within both, by the even-odd rule.
pub fn intersection(rings: &[Ring], others: &[Ring]) -> Vec<Ring> {
    let [subject, clip] = [rings, others].map(|rings| -> Vec<Vec<[f64; 2]>> {
        rings.iter().map(|ring| ring.iter().map(DVec2::to_array).collect()).collect()
    });
    let shapes = subject.overlay(&clip, OverlayRule::Intersect, FillRule::EvenOdd);
    shapes.into_iter().flatten().map(|ring| ring.into_iter().map(DVec2::from).collect()).collect()
}
