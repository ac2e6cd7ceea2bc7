//! Parallel work on items that each take much memory while they are worked on.

use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

/// `work` for each index up to `count`, with no more begun at a time than there are threads.
///
/// In a plain parallel loop, a thread that waits for a part of its item begins another item.
pub(super) fn map_in_turn<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count);
    let threads = (0..rayon::current_num_threads().min(count)).into_par_iter().with_max_len(1);
    let mut results: Vec<(usize, T)> =
        threads.flat_map_iter(|_| std::iter::from_fn(take).map(|index| (index, work(index)))).collect();
    results.par_sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
