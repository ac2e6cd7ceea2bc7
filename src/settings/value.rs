//! The types that settings have.

use glam::{Vec3, Vec4};
use image::{Rgb32FImage, RgbaImage};
use std::{fmt, path::PathBuf, sync::Arc};

/// Whole numbers above this are beyond TOML's integers, so they are written with an exponent.
const MAX_PLAIN_NUMBER: f32 = 1e15;
const PULSE_PEAK: f64 = 30.0;
const PULSE_RADIANS_PER_SECOND: f64 = 0.15;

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

/// The light from every direction, as an equirectangular picture, and the file that it came from.
///
/// The picture's middle is -Z, three quarters across is +X, and its top is +Y.
#[derive(Clone, Debug)]
pub struct Environment {
    /// The file.
    pub path: PathBuf,
    /// Linear radiance, top row first.
    pub pixels: Arc<Rgb32FImage>,
}

impl PartialEq for Environment {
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
            Self::Pulse => (PULSE_PEAK * (PULSE_RADIANS_PER_SECOND * time).sin().abs()) as f32,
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
    /// For [`Kind::Number`](super::Kind::Number).
    Number(f32),
    /// For [`Kind::Direction`](super::Kind::Direction) and [`Kind::Color`](super::Kind::Color).
    Vec3(Vec3),
    /// For [`Kind::Control`](super::Kind::Control).
    Vec4(Vec4),
    /// For [`Kind::Model`](super::Kind::Model).
    Model(SnowModel),
    /// For [`Kind::Count`](super::Kind::Count).
    Count(Count),
    /// For [`Kind::Image`](super::Kind::Image); `None` is the built-in image.
    Image(Option<ImageFile>),
    /// For [`Kind::Environment`](super::Kind::Environment); `None` is the built-in sky.
    Environment(Option<Environment>),
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) | Self::Count(Count::Fixed(number)) => out.write_str(&toml_number(*number)),
            Self::Vec3(vector) => write!(out, "[{}]", vector.to_array().map(toml_number).join(", ")),
            Self::Vec4(vector) => write!(out, "[{}]", vector.to_array().map(toml_number).join(", ")),
            Self::Model(model) => write!(out, "{:?}", model.name()),
            Self::Count(Count::Pulse) => out.write_str("\"pulse\""),
            Self::Image(Some(image)) => write!(out, "{:?}", image.path),
            Self::Environment(Some(environment)) => write!(out, "{:?}", environment.path),
            Self::Image(None) | Self::Environment(None) => out.write_str("\"\""),
        }
    }
}

fn toml_number(number: f32) -> String {
    if number.abs() > MAX_PLAIN_NUMBER { format!("{number:e}") } else { number.to_string() }
}
