//! One value's keyframes, and the value between them.

use std::ops::{Add, Mul};

/// One value's keyframes, joined by straight lines.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Track<T> {
    /// Times and values, sorted by time, and none before 0.
    keys: Vec<(f64, T)>,
}

impl<T: Copy + Add<Output = T> + Mul<f64, Output = T>> Track<T> {
    /// Adds a keyframe. Returns whether it replaced one at the same time.
    pub fn insert(&mut self, time: f64, value: T) -> bool {
        let index = self.count_before(time);
        let is_taken = self.has(time);
        if is_taken {
            self.keys[index] = (time, value);
        } else {
            self.keys.insert(index, (time, value));
        }
        is_taken
    }

    pub fn has(&self, time: f64) -> bool {
        let next = self.keys.get(self.count_before(time));
        next.is_some_and(|&(key_time, _)| key_time == time)
    }

    pub fn keys(&self) -> &[(f64, T)] {
        &self.keys
    }

    /// The value at `time`. `own` is the keyframe at time 0, unless there is one.
    pub fn at(&self, time: f64, own: T) -> T {
        let time = time.max(0.0);
        let past_count = self.keys.partition_point(|&(key_time, _)| key_time <= time);
        let (past, future) = self.keys.split_at(past_count);
        let (start, from) = past.last().copied().unwrap_or((0.0, own));
        let Some(&(end, to)) = future.first() else { return from };
        let share = (time - start) / (end - start);
        from * (1.0 - share) + to * share
    }

    #[cfg(feature = "window")]
    pub fn remove(&mut self, time: f64) {
        self.keys.retain(|&(key_time, _)| key_time != time);
    }

    fn count_before(&self, time: f64) -> usize {
        self.keys.partition_point(|&(key_time, _)| key_time < time)
    }
}
