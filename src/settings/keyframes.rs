//! Settings that change with time.

use super::kind::Kind;
use super::table::Setting;
use super::track::Track;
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
        self.tracks.entry(setting.key).or_default().insert(time, numbers);
        Ok(())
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
        self.track(key).into_iter().flat_map(Track::keys).map(|&(time, _)| time)
    }

    /// The time of the last keyframe; 0 if there is none.
    pub fn end(&self) -> f64 {
        let last_keys = self.tracks.values().filter_map(|track| track.keys().last());
        last_keys.map(|&(time, _)| time).fold(0.0, f64::max)
    }

    pub(crate) fn track(&self, key: &str) -> Option<&Track<DVec4>> {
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
        let track = self.track(setting.key).filter(|track| track.has(time))?;
        Some(from_numbers(setting.kind, track.at(time, DVec4::ZERO)))
    }

    /// The value of `setting` at `time`, on its way from its `own`; `None` if it has no keyframes.
    pub(super) fn value_at(&self, setting: &Setting, time: f64, own: &Value) -> Option<Value> {
        let track = self.track(setting.key)?;
        let start = match track.keys().first() {
            // There is nothing to start from, so the first keyframe holds until its time.
            Some(&(_, first)) if setting.is_unset(own) => first,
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
        Value::Count(Count::Pulse) | Value::Model(_) | Value::Image(_) => return None,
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
