//! Joins pieces of lines end to end.

use rustc_hash::FxHashMap;
use std::hash::Hash;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Kept,
    /// A piece may be reversed to fit.
    Free,
}

/// Joins `pieces` whose ends have the same `key`. A closed chain ends with its first point.
pub fn join<T, K: Hash + Eq>(
    pieces: Vec<Vec<T>>,
    direction: Direction,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut pool = Pool { pieces, tips: FxHashMap::default(), direction, key };
    for (index, piece) in pool.pieces.iter().enumerate().rev() {
        for (tip, point) in [(Tip::Start, piece.first()), (Tip::End, piece.last())] {
            if let Some(point) = point {
                pool.tips.entry((tip, (pool.key)(point))).or_default().push(index);
            }
        }
    }
    let mut chains = Vec::new();
    for index in 0..pool.pieces.len() {
        let mut chain = std::mem::take(&mut pool.pieces[index]);
        if !chain.is_empty() {
            pool.extend(&mut chain, [Tip::Start, Tip::End]);
            chain.reverse();
            pool.extend(&mut chain, [Tip::End, Tip::Start]);
            chain.reverse();
            chains.push(chain);
        }
    }
    chains
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tip {
    Start,
    End,
}

struct Pool<T, K, F> {
    /// One that has been used is empty.
    pieces: Vec<Vec<T>>,
    /// The pieces that start or end at each point.
    tips: FxHashMap<(Tip, K), Vec<usize>>,
    direction: Direction,
    key: F,
}

impl<T, K: Hash + Eq, F: Fn(&T) -> K> Pool<T, K, F> {
    /// Adds pieces by their `fitting` tip, or else by the `other`, until `chain` closes or none fits.
    fn extend(&mut self, chain: &mut Vec<T>, [fitting, other]: [Tip; 2]) {
        while let [first, .., last] = &chain[..]
            && (self.key)(first) != (self.key)(last)
        {
            let mut piece = self.take(fitting, last);
            if piece.is_none() && self.direction == Direction::Free {
                piece = self.take(other, last);
            }
            let Some(piece) = piece else { return };
            chain.extend(piece.into_iter().skip(1));
        }
    }

    /// An unused piece whose `tip` is at `point`, turned to start there.
    fn take(&mut self, tip: Tip, point: &T) -> Option<Vec<T>> {
        let candidates = self.tips.get_mut(&(tip, (self.key)(point)))?;
        let index = std::iter::from_fn(|| candidates.pop()).find(|&index| !self.pieces[index].is_empty())?;
        let mut piece = std::mem::take(&mut self.pieces[index]);
        if tip == Tip::End {
            piece.reverse();
        }
        Some(piece)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_are_reversed_only_if_they_may_be() {
        let pieces = vec![vec![2, 3], vec![5, 4], vec![1, 2], vec![3, 4], vec![7, 8, 7], vec![]];
        assert_eq!(join(pieces.clone(), Direction::Free, |&id| id), [vec![1, 2, 3, 4, 5], vec![7, 8, 7]]);
        assert_eq!(join(pieces, Direction::Kept, |&id| id), [vec![1, 2, 3, 4], vec![5, 4], vec![7, 8, 7]]);
    }
}
