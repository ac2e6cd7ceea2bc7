//! Makes long lists on all cores. Collecting pieces of unknown length would copy them on one.

use crate::scene::batches::BATCH;
use rayon::prelude::*;

/// A list to be filled in.
pub fn defaults<T: Default + Send>(count: usize) -> Vec<T> {
    (0..count).into_par_iter().with_min_len(BATCH).map(|_| T::default()).collect()
}

/// Cuts `list` into slices with these `lengths`, which add up to its own.
pub fn split_mut<T>(mut list: &mut [T], lengths: impl Iterator<Item = usize>) -> Vec<&mut [T]> {
    lengths.filter_map(|length| list.split_off_mut(..length)).collect()
}

/// The items of all `pieces`, in order.
pub fn concat<T: Default + Send>(mut pieces: Vec<Vec<T>>) -> Vec<T> {
    pieces.retain(|piece| !piece.is_empty());
    if pieces.len() <= 1 {
        return pieces.pop().unwrap_or_default();
    }
    let mut all = defaults(pieces.iter().map(Vec::len).sum());
    let places = split_mut(&mut all, pieces.iter().map(Vec::len));
    places.into_par_iter().zip(pieces).for_each(|(place, mut piece)| place.swap_with_slice(&mut piece));
    all
}
