//! The range of each type of setting.

use super::value::{Count, SnowModel, Value};
use std::fmt;

/// An albedo times the sum of two lights, each this bright, still fits a 16-bit float.
const MAX_COLOR: f32 = 100.0;
/// At this tiling, a 32-bit UV near 1 still tells a thousand texels of one tile apart.
const MAX_TILING: f32 = 10_000.0;
const MAX_COUNT: f32 = 1_000_000.0;

/// The type and range of a setting. It displays as the end of "the value must be ...".
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A finite number in a range.
    Number {
        /// The lowest value.
        min: f32,
        /// The highest value.
        max: f32,
    },
    /// A vector of any length but zero.
    Direction,
    /// Linear RGB, each from 0 to 100.
    Color,
    /// Three tilings within ±10,000, and a threshold below 1.
    Control,
    /// A [`SnowModel`].
    Model,
    /// A [`Count`], from 0 to a million.
    Count,
    /// An optional [`ImageFile`](super::ImageFile).
    Image,
    /// An optional [`Environment`](super::Environment).
    Environment,
}

impl Kind {
    /// A number from `min` to `max`, both included.
    pub const fn range(min: f32, max: f32) -> Self {
        Self::Number { min, max }
    }

    /// Whether `value` has this type and is in range.
    pub fn allows(self, value: &Value) -> bool {
        match (self, value) {
            (Self::Number { min, max }, Value::Number(number)) => {
                number.is_finite() && (min..=max).contains(number)
            }
            (Self::Direction, Value::Vec3(direction)) => direction.try_normalize().is_some(),
            (Self::Color, Value::Vec3(color)) => {
                color.to_array().iter().all(|channel| (0.0..=MAX_COLOR).contains(channel))
            }
            (Self::Control, Value::Vec4(control)) => {
                let [tilings @ .., threshold] = control.to_array();
                tilings.iter().all(|tiling| tiling.abs() <= MAX_TILING) && (0.0..1.0).contains(&threshold)
            }
            (Self::Count, Value::Count(Count::Fixed(count))) => (0.0..=MAX_COUNT).contains(count),
            (Self::Image, Value::Image(Some(image))) => !image.pixels.is_empty(),
            (Self::Environment, Value::Environment(Some(map))) => !map.pixels.is_empty(),
            (Self::Count, Value::Count(_)) | (Self::Model, Value::Model(_)) => true,
            (Self::Image, Value::Image(None)) | (Self::Environment, Value::Environment(None)) => true,
            _ => false,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number { min, max } => write!(out, "a number from {min} to {max}"),
            Self::Direction => out.write_str("a direction [x, y, z] that is not zero"),
            Self::Color => write!(out, "a colour [r, g, b], each from 0 to {MAX_COLOR}"),
            Self::Control => write!(out, "[x, y, z, w] with x, y and z within ±{MAX_TILING}, and 0 <= w < 1"),
            Self::Model => write!(out, "one of {}", SnowModel::ALL.map(SnowModel::name).join(", ")),
            Self::Count => write!(out, "a number from 0 to {MAX_COUNT}, or \"pulse\""),
            Self::Image => out.write_str("the path of an image"),
            Self::Environment => out.write_str("the path of an .hdr or .exr image"),
        }
    }
}
