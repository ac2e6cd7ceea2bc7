//! One value's keyframes, and the value between them.

use super::spline::{Animated, bezier, lerp};

/// Keyframes that are closer in time count as this many seconds apart, which keeps velocities finite.
const MIN_SECONDS_APART: f64 = 1e-9;

/// How a value passes through a keyframe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ease {
    /// Its speed changes at once. Between two such keyframes it moves in a straight line.
    #[default]
    Linear,
    /// Its speed has no jump. At the first and the last keyframe it is at rest.
    Smooth,
}

impl Ease {
    /// Every ease.
    pub const ALL: [Self; 2] = [Self::Linear, Self::Smooth];

    /// The name in scene files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Linear => "linear",
            Self::Smooth => "smooth",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Key<T> {
    pub time: f64,
    pub value: T,
    pub ease: Ease,
}

impl<T: Animated> Key<T> {
    fn mean_velocity_to(&self, next: &Self) -> T {
        let seconds = (next.time - self.time).max(MIN_SECONDS_APART);
        (next.value - self.value) * seconds.recip()
    }

    /// The velocity at this keyframe if it is smooth. Without a neighbour on each side, it is at rest.
    fn smooth_velocity(&self, previous: Option<Self>, next: Option<Self>) -> Option<T> {
        if self.ease == Ease::Linear {
            return None;
        }
        let (Some(previous), Some(next)) = (previous, next) else { return Some(T::ZERO) };
        let before = previous.mean_velocity_to(self);
        let after = self.mean_velocity_to(&next);
        // The slope of the parabola through all three, to which the nearer neighbour matters more.
        let share = (self.time - previous.time) / (next.time - previous.time);
        Some(lerp(before, after, share).limited(before, after))
    }
}

/// One value's keyframes, joined by straight lines or cubic curves.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Track<T> {
    /// Sorted by time, and none before 0.
    keys: Vec<Key<T>>,
}

impl<T: Animated> Track<T> {
    /// Adds a keyframe. Returns whether it replaced one at the same time.
    pub fn insert(&mut self, time: f64, value: T, ease: Ease) -> bool {
        let key = Key { time, value, ease };
        let index = self.count_before(time);
        let is_taken = self.get(time).is_some();
        if is_taken {
            self.keys[index] = key;
        } else {
            self.keys.insert(index, key);
        }
        is_taken
    }

    /// The keyframe at exactly `time`.
    pub fn get(&self, time: f64) -> Option<Key<T>> {
        self.keys.get(self.count_before(time)).copied().filter(|key| key.time == time)
    }

    pub fn keys(&self) -> &[Key<T>] {
        &self.keys
    }

    /// The time of the last keyframe; 0 if there is none.
    pub fn end(&self) -> f64 {
        self.keys.last().map_or(0.0, |key| key.time)
    }

    /// The value at `time`. `own` is the keyframe at time 0, unless there is one, and eases like the first.
    pub fn at(&self, time: f64, own: T) -> T {
        let Some(first) = self.keys.first() else { return own };
        let own_key = (first.time > 0.0).then_some(Key { time: 0.0, value: own, ease: first.ease });
        let time = time.max(0.0);
        let (past, future) = self.keys.split_at(self.keys.partition_point(|key| key.time <= time));
        let mut backward = past.iter().rev().copied().chain(own_key);
        let mut forward = future.iter().copied();
        let Some(from) = backward.next() else { return own };
        let Some(to) = forward.next() else { return from.value };

        let seconds = to.time - from.time;
        let share = (time - from.time) / seconds;
        if from.ease == Ease::Linear && to.ease == Ease::Linear {
            return lerp(from.value, to.value, share);
        }
        let straight = from.mean_velocity_to(&to);
        let leaving = from.smooth_velocity(backward.next(), Some(to)).unwrap_or(straight);
        let arriving = to.smooth_velocity(Some(from), forward.next()).unwrap_or(straight);
        // A cubic's inner control points lie a third of its time along its tangents.
        let third = seconds / 3.0;
        bezier([from.value, from.value + leaving * third, to.value - arriving * third, to.value], share)
    }

    #[cfg(feature = "window")]
    pub fn remove(&mut self, time: f64) {
        self.keys.retain(|key| key.time != time);
    }

    fn count_before(&self, time: f64) -> usize {
        self.keys.partition_point(|key| key.time < time)
    }
}
