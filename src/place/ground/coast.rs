//! Completes a coast that the edge of a map has cut, so that it parts the whole ground into land and sea.

use crate::place::map::Rectangle;
use glam::DVec2;

/// In metres. No longer gap is closed.
const MAX_GAP: f64 = 500.0;
/// More pieces than this are not searched for gaps.
const MAX_JOINED_PIECES: usize = 2000;

/// Closes the gaps between `pieces`, and leads each loose end straight away from the middle of `core`, for
/// `reach` metres. Such rays cross no other.
pub fn completed(pieces: &[Vec<DVec2>], core: Rectangle, reach: f64) -> Vec<Vec<DVec2>> {
    let (mut lines, mut open): (Vec<_>, Vec<_>) = pieces.iter().cloned().partition(|line| line.first() == line.last());
    let may_join = open.len() <= MAX_JOINED_PIECES;
    while let Some(mut line) = open.pop() {
        // A gap that is longer than the way out of the map is where the coast leaves it.
        let gap = |from: DVec2, to: DVec2| {
            let way_out = |point: DVec2| (point - core.min).min(core.max - point).min_element();
            Some(from.distance(to)).filter(|&gap| may_join && gap <= MAX_GAP.min(way_out(from) + way_out(to)))
        };
        let [start, end] = [line[0], line[line.len() - 1]];
        let after = open.iter().enumerate().filter_map(|(index, other)| Some((gap(end, other[0])?, index, true)));
        let before = open.iter().enumerate().filter_map(|(index, other)| Some((gap(*other.last()?, start)?, index, false)));
        match after.chain(before).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, index, is_after)) => {
                let other = open.swap_remove(index);
                open.push(if is_after { [line, other].concat() } else { [other, line].concat() });
            }
            None => {
                let far = |point: DVec2| core.center() + (point - core.center()).normalize_or(DVec2::X) * reach;
                line.insert(0, far(start));
                line.push(far(end));
                line.dedup();
                lines.push(line);
            }
        }
    }
    lines
}
