//! Turns contests into layers: a colouring of their graph, from the losers up.

use super::contest::Contest;
use rayon::prelude::*;

/// Gives `count` contestants layers up to `max_layer`. Each also takes up `extra_layers` above its own.
pub(super) fn assign_layers(
    count: usize,
    mut contests: Vec<Contest>,
    max_layer: u8,
    extra_layers: impl Fn(u32) -> u8,
) -> Vec<u8> {
    contests.par_sort_unstable();
    let wins = Wins::new(count, &contests);
    let mut layers: Vec<Option<u8>> = vec![None; count];
    for winner in wins.losers_first() {
        let mut taken = 0u32;
        let mut floor = 0;
        for contest in wins.of(winner) {
            // In a circle of wins, one loser has no layer yet. It will get one above.
            let Some(bottom) = layers[contest.loser as usize] else { continue };
            let top = bottom + extra_layers(contest.loser);
            (bottom..=top).for_each(|layer| taken |= 1 << layer);
            if contest.is_clear {
                floor = floor.max(top + 1);
            }
        }
        layers[winner as usize] = Some(free_layer(taken, floor, max_layer));
    }
    layers.into_iter().map(|layer| layer.unwrap_or(0)).collect()
}

/// The lowest layer from `floor` up that is not a bit of `taken`, or else the highest below. So equal pieces of
/// road that overlap at their ends take turns in two layers.
fn free_layer(taken: u32, floor: u8, max_layer: u8) -> u8 {
    let is_free = |&layer: &u8| taken & (1 << layer) == 0;
    (floor..=max_layer).find(is_free).or_else(|| (0..=max_layer).rfind(is_free)).unwrap_or(max_layer)
}

/// The contests that each contestant has won.
struct Wins<'a> {
    sorted: &'a [Contest],
    /// Where those of each contestant start, and then where the last end.
    starts: Vec<u32>,
}

impl<'a> Wins<'a> {
    fn new(count: usize, sorted: &'a [Contest]) -> Self {
        let mut starts = vec![0; count + 1];
        for contest in sorted {
            starts[contest.winner as usize + 1] += 1;
        }
        for index in 0..count {
            starts[index + 1] += starts[index];
        }
        Self { sorted, starts }
    }

    fn of(&self, winner: u32) -> &'a [Contest] {
        let winner = winner as usize;
        &self.sorted[self.starts[winner] as usize..self.starts[winner + 1] as usize]
    }

    /// All contestants, each after those that it beat: the post-order of a depth-first search.
    fn losers_first(&self) -> Vec<u32> {
        let mut order = Vec::new();
        let mut is_seen = vec![false; self.starts.len()];
        let mut see = |contestant: u32| !std::mem::replace(&mut is_seen[contestant as usize], true);
        let mut path = Vec::new();
        for &Contest { winner, .. } in self.sorted {
            if see(winner) {
                path.push((winner, self.of(winner).iter()));
            }
            while let Some((contestant, contests)) = path.last_mut() {
                if let Some(contest) = contests.find(|contest| see(contest.loser)) {
                    path.push((contest.loser, self.of(contest.loser).iter()));
                } else {
                    order.push(*contestant);
                    path.pop();
                }
            }
        }
        order
    }
}
