//! Settings that change with time.

use super::kind::Kind;
use super::table::Setting;
use super::track::{Ease, Track};
use super::value::{Count, Value};
use crate::{Error, Result};
use glam::{DVec4, Vec4};
use std::collections::BTreeMap;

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
    /// By the setting's key. None is empty.
    tracks: BTreeMap<&'static str, Track<DVec4>>,
}

impl Keyframes {
    /// Gives the setting `key` this value at `time` seconds, in place of any that it had then.
    ///
    /// A new keyframe is linear, and one that is replaced keeps its ease.
    pub fn add(&mut self, key: &str, time: f64, value: impl Into<Value>) -> Result<()> {
        let Some(setting) = Setting::named(key) else {
            return Err(Error::Input(format!("there is no setting {key:?}")));
        };
        let value = value.into();
        setting.check(&value)?;
        if !(time.is_finite() && time >= 0.0) {
            return Err(Error::Input(format!("a keyframe's time must be 0 or more, not {time}")));
        }
        let Some(numbers) = to_numbers(&value) else {
            return Err(Error::Input(format!(
                "{key} cannot be {value} in a keyframe: only numbers can change"
            )));
        };
        let ease = self.ease(key, time).unwrap_or_default();
        self.tracks.entry(setting.key).or_default().insert(time, numbers, ease);
        Ok(())
    }

    /// The ease of the keyframe that the setting `key` has at exactly `time`.
    pub fn ease(&self, key: &str, time: f64) -> Option<Ease> {
        Some(self.track(key)?.get(time)?.ease)
    }

    /// Changes the ease of that keyframe, and fails if there is none.
    pub fn set_ease(&mut self, key: &str, time: f64, ease: Ease) -> Result<()> {
        let missing = || Error::Input(format!("{key:?} has no keyframe at time {time}"));
        let track = self.tracks.get_mut(key).ok_or_else(missing)?;
        let value = track.get(time).ok_or_else(missing)?.value;
        track.insert(time, value, ease);
        Ok(())
    }

    /// Whether the setting `key` has keyframes, and all are smooth.
    #[cfg(feature = "window")]
    pub(crate) fn is_smooth(&self, key: &str) -> bool {
        self.track(key).is_some_and(|track| track.keys().iter().all(|key| key.ease == Ease::Smooth))
    }

    /// Removes every keyframe of the setting `key`, so that its own value holds.
    pub fn remove(&mut self, key: &str) {
        self.tracks.remove(key);
    }

    /// Whether the setting `key` has keyframes.
    pub fn animates(&self, key: &str) -> bool {
        self.tracks.contains_key(key)
    }

    /// The times of the keyframes of the setting `key`, in order.
    pub fn times_of(&self, key: &str) -> impl Iterator<Item = f64> {
        self.track(key).into_iter().flat_map(Track::keys).map(|key| key.time)
    }

    /// The time of the last keyframe; 0 if there is none.
    pub fn end(&self) -> f64 {
        self.tracks.values().map(Track::end).fold(0.0, f64::max)
    }

    fn track(&self, key: &str) -> Option<&Track<DVec4>> {
        self.tracks.get(key)
    }

    #[cfg(feature = "window")]
    pub(super) fn remove_one(&mut self, key: &str, time: f64) {
        if let Some(track) = self.tracks.get_mut(key) {
            track.remove(time);
        }
        self.tracks.retain(|_, track| !track.keys().is_empty());
    }

    /// The value of the keyframe that `setting` has at exactly `time`.
    pub(super) fn get(&self, setting: &Setting, time: f64) -> Option<Value> {
        let key = self.track(setting.key)?.get(time)?;
        Some(from_numbers(setting.kind, key.value))
    }

    /// The value of `setting` at `time`, on its way from its `own`; `None` if it has no keyframes.
    pub(super) fn value_at(&self, setting: &Setting, time: f64, own: &Value) -> Option<Value> {
        let track = self.track(setting.key)?;
        let start = match track.keys().first() {
            // There is nothing to start from, so the first keyframe holds until its time.
            Some(first) if setting.is_unset(own) => first.value,
            // Only a pulse has no numbers, and it starts from zero.
            _ => to_numbers(own).unwrap_or(DVec4::ZERO),
        };
        Some(from_numbers(setting.kind, track.at(time, start)))
    }
}

/// Every value that can be interpolated fits four numbers.
fn to_numbers(value: &Value) -> Option<DVec4> {
    let numbers = match value {
        Value::Number(number) | Value::Count(Count::Fixed(number)) => Vec4::splat(*number),
        Value::Vec3(vector) => vector.extend(0.0),
        Value::Vec4(vector) => *vector,
        Value::Count(Count::Pulse) | Value::Model(_) | Value::Image(_) | Value::Environment(_) => {
            return None;
        }
    };
    Some(numbers.as_dvec4())
}

fn from_numbers(kind: Kind, numbers: DVec4) -> Value {
    let numbers = numbers.as_vec4();
    match kind {
        Kind::Direction | Kind::Color => Value::Vec3(numbers.truncate()),
        Kind::Control => Value::Vec4(numbers),
        Kind::Count => Value::Count(Count::Fixed(numbers.x)),
        _ => Value::Number(numbers.x),
    }
}
