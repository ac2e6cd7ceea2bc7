//! Checks of the values that a scene file, or a program, gives to zones, tracks and lamps.

use std::ops::RangeInclusive;

/// The largest coordinate, in metres. An `f64` still resolves a micrometre there.
pub(crate) const MAX_COORDINATE: f64 = 1e10;

/// Why a zone, track or lamp is refused.
pub(crate) struct Fault {
    /// Of a scene file.
    pub key: &'static str,
    /// The end of a sentence that starts with the key.
    pub problem: String,
}

pub(super) fn require(holds: bool, key: &'static str, problem: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault { key, problem: problem.into() }) }
}

pub(super) fn check_range(key: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<(), Fault> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Fault { key, problem: format!("must be from {} to {}, not {value}", range.start(), range.end()) })
}
