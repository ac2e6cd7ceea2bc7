//! Orders things so that neighbours in space are neighbours in the list.

use crate::scene::Bounds;
use glam::Vec3;

/// Fewer items than this are not worth a second thread.
const MIN_PARALLEL_ITEMS: usize = 8192;

/// Reorders `items` so that each run of `run` lies close together, by halving the longest side again and again.
pub(crate) fn sort_into_runs<T: Send>(items: &mut [(Vec3, T)], run: usize) {
    if items.len() <= run {
        return;
    }
    let is_parallel = items.len() >= MIN_PARALLEL_ITEMS;
    let axis = Bounds::around(items.iter().map(|(position, _)| *position)).half_size().max_position();
    let middle = first_half_length(items.len(), run);
    // Choosing the axis in each comparison would take as long as comparing.
    match axis {
        0 => items.select_nth_unstable_by(middle, |(a, _), (b, _)| a.x.total_cmp(&b.x)),
        1 => items.select_nth_unstable_by(middle, |(a, _), (b, _)| a.y.total_cmp(&b.y)),
        _ => items.select_nth_unstable_by(middle, |(a, _), (b, _)| a.z.total_cmp(&b.z)),
    };
    let (low, high) = items.split_at_mut(middle);
    if is_parallel {
        rayon::join(|| sort_into_runs(low, run), || sort_into_runs(high, run));
    } else {
        sort_into_runs(low, run);
        sort_into_runs(high, run);
    }
}

/// Where [`sort_into_runs`] splits `count` items: after half of the runs.
pub(super) fn first_half_length(count: usize, run: usize) -> usize {
    count.div_ceil(run).div_ceil(2) * run
}
