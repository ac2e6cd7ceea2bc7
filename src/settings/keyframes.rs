//! Values that change with time.

use super::{Count, SETTINGS, Settings, Value};
use crate::{Error, Result};
use glam::{DVec4, Vec4};
use std::collections::BTreeMap;
use std::ops::{Add, Mul};

/// One value's keyframes, joined by straight lines.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Track<T> {
    /// Sorted by time, and none before 0.
    keys: Vec<(f64, T)>,
}

impl<T: Copy + Add<Output = T> + Mul<f64, Output = T>> Track<T> {
    /// Adds a keyframe. Returns whether it replaced one at the same time.
    pub fn insert(&mut self, time: f64, value: T) -> bool {
        let index = self.keys.partition_point(|key| key.0 < time);
        let taken = self.has(time);
        self.keys.splice(index..index + usize::from(taken), [(time, value)]);
        taken
    }

    pub fn has(&self, time: f64) -> bool {
        self.keys.get(self.keys.partition_point(|key| key.0 < time)).is_some_and(|key| key.0 == time)
    }

    pub fn keys(&self) -> &[(f64, T)] {
        &self.keys
    }

    /// The value at `time`. `own` is the keyframe at time 0, unless there is one.
    pub fn at(&self, time: f64, own: T) -> T {
        let time = time.max(0.0);
        let (past, future) = self.keys.split_at(self.keys.partition_point(|key| key.0 <= time));
        let (start, from) = past.last().copied().unwrap_or((0.0, own));
        future.first().map_or(from, |&(end, to)| {
            let share = (time - start) / (end - start);
            from * (1.0 - share) + to * share
        })
    }
}

/// The values that numeric settings take at given times. The last keyframe of each holds.
///
/// ```
/// let mut settings = snowcity::Settings::default();
/// settings.snow.depth = 0.0;
/// settings.keyframes.add("snow.depth", 20.0, 0.5)?;
/// assert_eq!(settings.at(10.0).0.depth, 0.25);
/// # Ok::<(), snowcity::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keyframes {
    /// By index into [`SETTINGS`].
    tracks: BTreeMap<usize, Track<DVec4>>,
}

impl Keyframes {
    /// Gives the setting `key` this value at `time` seconds, in place of any that it had then.
    pub fn add(&mut self, key: &str, time: f64, value: impl Into<Value>) -> Result<()> {
        let index = index_of(key).ok_or_else(|| Error::Input(format!("there is no setting {key:?}")))?;
        let value = value.into();
        SETTINGS[index].check(&value)?;
        if !(time.is_finite() && time >= 0.0) {
            return Err(Error::Input(format!("a keyframe's time must be 0 or more, not {time}")));
        }
        let numbers = numbers_of(&value).filter(|_| value != Value::Count(Count::Pulse));
        let refusal =
            || Error::Input(format!("{key} cannot be {value} in a keyframe: only numbers can change"));
        let numbers = numbers.ok_or_else(refusal)?;
        self.tracks.entry(index).or_default().insert(time, numbers);
        Ok(())
    }

    /// Removes every keyframe of the setting `key`, so that its own value holds.
    pub fn remove(&mut self, key: &str) {
        self.tracks.retain(|&index, _| SETTINGS[index].key != key);
    }

    /// Whether the setting `key` has keyframes.
    pub fn animates(&self, key: &str) -> bool {
        self.times_of(key).next().is_some()
    }

    /// The times of the keyframes of the setting `key`, in order.
    pub fn times_of(&self, key: &str) -> impl Iterator<Item = f64> {
        self.track(key).into_iter().flat_map(Track::keys).map(|key| key.0)
    }

    /// The time of the last keyframe; 0 if there is none.
    pub fn end(&self) -> f64 {
        self.tracks.values().filter_map(|track| Some(track.keys.last()?.0)).fold(0.0, f64::max)
    }

    pub(crate) fn track(&self, key: &str) -> Option<&Track<DVec4>> {
        self.tracks.get(&index_of(key)?)
    }

    /// Replaces the own values in `settings` with those at `time`.
    pub(super) fn apply(&self, settings: &mut Settings, time: f64) {
        for (&index, track) in &self.tracks {
            let own = SETTINGS[index].get(settings);
            let now = track.at(time, numbers_of(&own).unwrap_or_default()).as_vec4();
            let value = match own {
                Value::Vec3(_) => Value::Vec3(now.truncate()),
                Value::Vec4(_) => Value::Vec4(now),
                Value::Count(_) => Value::Count(Count::Fixed(now.x)),
                _ => Value::Number(now.x),
            };
            (SETTINGS[index].write)(settings, value);
        }
    }
}

fn index_of(key: &str) -> Option<usize> {
    SETTINGS.iter().position(|setting| setting.key == key)
}

fn numbers_of(value: &Value) -> Option<DVec4> {
    let numbers = match value {
        Value::Number(number) => Vec4::splat(*number),
        Value::Count(count) => Vec4::splat(count.at(0.0)),
        Value::Vec3(vector) => vector.extend(0.0),
        Value::Vec4(vector) => *vector,
        Value::Model(_) | Value::Image(_) => return None,
    };
    Some(numbers.as_dvec4())
}
