//! Completes a coast that the edge of a map has cut, so that it parts the whole ground into land and sea.

use crate::place::map::Rectangle;
use glam::DVec2;
use std::f64::consts::PI;

/// In metres. No longer gap is closed.
const MAX_GAP: f64 = 500.0;
/// Nor is one that is more than this share of the map's width.
const MAX_GAP_SHARE: f64 = 0.5;
/// More pieces than this are not searched for gaps.
const MAX_JOINED_PIECES: usize = 2000;
const BAY_STEPS: u32 = 10;

/// Closes the gaps between `pieces`, and leads each loose end straight away from the middle of `core`, for
/// `reach` metres. Such rays cross no other.
pub fn completed(pieces: &[Vec<DVec2>], core: Rectangle, reach: f64) -> Vec<Vec<DVec2>> {
    let (mut lines, mut open): (Vec<_>, Vec<_>) =
        pieces.iter().cloned().partition(|line| line.first() == line.last());
    let Links { mut next, has_previous } = Links::across_gaps(&open, core);

    // Once the chains with a start are taken, only loops are left.
    let mut firsts: Vec<usize> = (0..open.len()).collect();
    firsts.sort_by_key(|&piece| has_previous[piece]);
    for first in firsts {
        let mut line = std::mem::take(&mut open[first]);
        let mut piece = first;
        while let (Some(after), Some(&end)) = (next[piece].take(), line.last()) {
            let onward = if after == first { vec![line[0]] } else { std::mem::take(&mut open[after]) };
            line.extend(onward.first().into_iter().flat_map(|&start| way_across([end, start], core)));
            line.extend(onward);
            piece = after;
        }
        if !has_previous[first] {
            let far = |point: DVec2| core.center() + (point - core.center()).normalize_or(DVec2::X) * reach;
            line.insert(0, far(line[0]));
            line.push(far(line[line.len() - 1]));
        }
        line.dedup();
        lines.extend((line.len() >= 2).then_some(line));
    }
    lines
}

/// Which piece of the coast follows which.
struct Links {
    next: Vec<Option<usize>>,
    has_previous: Vec<bool>,
}

impl Links {
    /// Links the end of each piece to the start of one, the shortest gaps first.
    fn across_gaps(pieces: &[Vec<DVec2>], core: Rectangle) -> Self {
        let max_gap = if pieces.len() <= MAX_JOINED_PIECES {
            MAX_GAP.min(MAX_GAP_SHARE * core.size().max_element())
        } else {
            0.0
        };
        let mut gaps = Vec::new();
        for (before, piece) in pieces.iter().enumerate().take(MAX_JOINED_PIECES) {
            let end = piece[piece.len() - 1];
            for (after, other) in pieces.iter().enumerate() {
                let length = end.distance(other[0]);
                if length <= max_gap {
                    gaps.push(Gap { length, before, after });
                }
            }
        }
        gaps.sort_by(|a, b| a.length.total_cmp(&b.length));

        let mut next = vec![None; pieces.len()];
        let mut has_previous = vec![false; pieces.len()];
        for Gap { before, after, .. } in gaps {
            if next[before].is_none() && !has_previous[after] {
                next[before] = Some(after);
                has_previous[after] = true;
            }
        }
        Self { next, has_previous }
    }
}

/// From the end of the piece `before` to the start of the piece `after`.
struct Gap {
    length: f64,
    before: usize,
    after: usize,
}

/// The points between the ends of a gap. Where the coast has left the map, they round off a bay beyond it.
fn way_across([from, to]: [DVec2; 2], core: Rectangle) -> impl Iterator<Item = DVec2> {
    let middle = from.midpoint(to);
    let to_edge = (middle - core.min).min(core.max - middle).min_element();
    let steps = if to_edge < from.distance(to) { BAY_STEPS } else { 0 };
    let turn = PI * (from - middle).perp_dot(middle - core.center()).signum();
    (1..steps).map(move |step| {
        middle + DVec2::from_angle(turn * f64::from(step) / f64::from(steps)).rotate(from - middle)
    })
}
