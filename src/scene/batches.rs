//! Goes over long lists on all cores. A short one stays on its thread, so a million small meshes cost no more.

use glam::Vec3;
use rayon::prelude::*;

/// Vertices, indices or instances that are worth handing to another thread.
pub const BATCH: usize = 1 << 14;

pub fn for_each_mut<T: Send>(list: &mut [T], change: impl Fn(&mut T) + Sync) {
    list.par_chunks_mut(BATCH).for_each(|batch| batch.iter_mut().for_each(&change));
}

/// Whether `holds` is true of every item.
pub fn all<T: Sync>(list: &[T], holds: impl Fn(&T) -> bool + Sync) -> bool {
    // Without an early exit, the compiler tests several items at once.
    let of_batch = |batch: &[T]| batch.iter().fold(true, |so_far, item| so_far & holds(item));
    list.par_chunks(BATCH).all(of_batch)
}

/// The first of `points` that has a coordinate that is NaN, or larger than `limit`.
pub fn first_out_of_range(points: &[Vec3], limit: f32) -> Option<usize> {
    let is_in_range = |coordinate: &f32| coordinate.abs() <= limit;
    if all(bytemuck::cast_slice(points), is_in_range) {
        return None;
    }
    points.iter().position(|point| !point.as_ref().iter().all(is_in_range))
}
