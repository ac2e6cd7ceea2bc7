//! Splits edges where they cross, since a constrained triangulation cannot have both.

use glam::DVec2;
use rayon::prelude::*;
use rstar::primitives::Line;
use rstar::{RTree, RTreeObject};

/// Ends are rounded to this many steps a metre, so that crossings at one spot become one point.
const STEPS_PER_METRE: f64 = 1024.0;
/// Rounding bends an edge a little, so that it may cross another. A few rounds settle nearly all of that.
const MAX_ROUNDS: usize = 4;

pub fn uncrossed(edges: impl Iterator<Item = [DVec2; 2]>) -> Vec<[DVec2; 2]> {
    let mut edges: Vec<[DVec2; 2]> = edges.map(|edge| edge.map(rounded)).collect();
    for _ in 0..MAX_ROUNDS {
        let line_of = |[from, to]: &[DVec2; 2]| Line::new(from.to_array(), to.to_array());
        let lines = RTree::bulk_load(edges.iter().map(line_of).collect());
        let split = |edge: &[DVec2; 2]| {
            let nearby = lines.locate_in_envelope_intersecting(line_of(edge).envelope());
            let mut points: Vec<DVec2> =
                nearby.filter_map(|other| crossing(*edge, [other.from.into(), other.to.into()])).collect();
            points.extend(edge);
            points.sort_by(|a, b| a.distance_squared(edge[0]).total_cmp(&b.distance_squared(edge[0])));
            points.dedup();
            points.array_windows().copied().collect::<Vec<_>>()
        };
        let pieces: Vec<[DVec2; 2]> = edges.par_iter().flat_map_iter(split).collect();
        if pieces == edges {
            break;
        }
        edges = pieces;
    }
    edges
}

fn rounded(point: DVec2) -> DVec2 {
    (point * STEPS_PER_METRE).round() / STEPS_PER_METRE
}

/// Where each passes from one side of the other to the other side. Their order does not matter.
fn crossing(first: [DVec2; 2], second: [DVec2; 2]) -> Option<DVec2> {
    let sides = |[from, to]: [DVec2; 2], ends: [DVec2; 2]| ends.map(|end| (to - from).perp_dot(end - from));
    let point_on = |edge: [DVec2; 2], [start, end]: [f64; 2]| {
        (start * end < 0.0).then(|| edge[0].lerp(edge[1], start / (start - end)))
    };
    let on_first = point_on(first, sides(second, first))?;
    let on_second = point_on(second, sides(first, second))?;
    Some(rounded(on_first.midpoint(on_second)))
}
