//! The types that settings have, and their ranges.

use glam::{Vec3, Vec4};
use image::RgbaImage;
use std::{fmt, path::PathBuf, sync::Arc};

/// A decoded image and the file that it came from.
#[derive(Clone, Debug)]
pub struct ImageFile {
    /// The file.
    pub path: PathBuf,
    /// Its pixels.
    pub pixels: Arc<RgbaImage>,
}

impl PartialEq for ImageFile {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pixels, &other.pixels)
    }
}

/// The rule that decides where snow lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SnowModel {
    /// Snow with a body, that leaves sheltered and steep places bare.
    Natural,
    /// Paint on up-facing surfaces, broken up by noise.
    Noise,
    /// Paint by slope alone, with displaced vertices.
    Slope,
    /// No snow.
    None,
}

impl SnowModel {
    /// Every model.
    pub const ALL: [Self; 4] = [Self::Natural, Self::Noise, Self::Slope, Self::None];

    /// The name in scene files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Natural => "natural",
            Self::Noise => "noise",
            Self::Slope => "slope",
            Self::None => "none",
        }
    }
}

/// How much snow the `noise` model lays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    /// This much.
    Fixed(f32),
    /// 30 × |sin(0.15 × time)|.
    Pulse,
}

impl Count {
    /// The count at `time` seconds.
    pub fn at(self, time: f64) -> f32 {
        match self {
            Self::Fixed(count) => count,
            Self::Pulse => (30.0 * (0.15 * time).sin().abs()) as f32,
        }
    }
}

macro_rules! declare_value {
    ($(#[$doc:meta] $Variant:ident($type:ty),)*) => {
        /// The value of any setting. It displays as TOML.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Value {
            $(#[$doc] $Variant($type),)*
        }

        $(
            impl From<$type> for Value {
                fn from(value: $type) -> Self {
                    Self::$Variant(value)
                }
            }

            impl TryFrom<Value> for $type {
                type Error = Value;

                fn try_from(value: Value) -> Result<Self, Value> {
                    if let Value::$Variant(value) = value { Ok(value) } else { Err(value) }
                }
            }
        )*
    };
}

declare_value! {
    /// For [`Kind::Number`].
    Number(f32),
    /// For [`Kind::Direction`] and [`Kind::Color`].
    Vec3(Vec3),
    /// For [`Kind::Control`].
    Vec4(Vec4),
    /// For [`Kind::Model`].
    Model(SnowModel),
    /// For [`Kind::Count`].
    Count(Count),
    /// For [`Kind::Image`]; `None` is the built-in image.
    Image(Option<ImageFile>),
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            // Whole numbers this large are beyond TOML's integers.
            Self::Number(number) if number.abs() > 1e15 => write!(out, "{number:e}"),
            Self::Number(number) => write!(out, "{number}"),
            Self::Count(Count::Fixed(count)) => Self::Number(*count).fmt(out),
            Self::Vec3(v) => {
                write!(out, "[{}]", v.to_array().map(|c| Self::Number(c).to_string()).join(", "))
            }
            Self::Vec4(v) => {
                write!(out, "[{}]", v.to_array().map(|c| Self::Number(c).to_string()).join(", "))
            }
            Self::Model(model) => write!(out, "{:?}", model.name()),
            Self::Count(Count::Pulse) => out.write_str("\"pulse\""),
            Self::Image(image) => {
                write!(out, "{:?}", image.as_ref().map_or("".as_ref(), |i| i.path.as_path()))
            }
        }
    }
}

/// The type and range of a setting. It displays as the end of "the value must be ...".
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A finite number in a range.
    Number {
        /// The lowest value.
        min: f32,
        /// The highest value, or infinity.
        max: f32,
    },
    /// A vector of any length but zero.
    Direction,
    /// Linear RGB, not negative.
    Color,
    /// Three tilings and a threshold below 1.
    Control,
    /// A [`SnowModel`].
    Model,
    /// A [`Count`], not negative.
    Count,
    /// An optional [`ImageFile`].
    Image,
}

impl Kind {
    /// A number from `min` to `max`, both included.
    pub const fn range(min: f32, max: f32) -> Self {
        Self::Number { min, max }
    }

    /// Whether `value` has this type and is in range.
    pub fn allows(self, value: &Value) -> bool {
        match (self, value) {
            (Self::Number { min, max }, Value::Number(n)) => n.is_finite() && (min..=max).contains(n),
            (Self::Direction, Value::Vec3(direction)) => direction.try_normalize().is_some(),
            (Self::Color, Value::Vec3(color)) => color.is_finite() && color.min_element() >= 0.0,
            (Self::Control, Value::Vec4(control)) => control.is_finite() && (0.0..1.0).contains(&control.w),
            (Self::Count, Value::Count(Count::Fixed(count))) => count.is_finite() && *count >= 0.0,
            (Self::Image, Value::Image(Some(image))) => !image.pixels.is_empty(),
            (Self::Count, Value::Count(_)) | (Self::Model, Value::Model(_)) => true,
            (Self::Image, Value::Image(None)) => true,
            _ => false,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number { min, max } if max.is_finite() => write!(out, "a number from {min} to {max}"),
            Self::Number { min, .. } => write!(out, "a number, {min} or more"),
            Self::Direction => out.write_str("a direction [x, y, z] that is not zero"),
            Self::Color => out.write_str("a colour [r, g, b], each 0 or more"),
            Self::Control => out.write_str("[x, y, z, w] with 0 <= w < 1"),
            Self::Model => write!(out, "one of {}", SnowModel::ALL.map(SnowModel::name).join(", ")),
            Self::Count => out.write_str("a number, 0 or more, or \"pulse\""),
            Self::Image => out.write_str("the path of an image"),
        }
    }
}
