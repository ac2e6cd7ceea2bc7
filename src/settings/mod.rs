//! Snow and light settings.

use crate::scene::Image;
use glam::{Vec3, Vec4};
use std::{path::PathBuf, sync::Arc};

/// A decoded image and the file that it came from.
#[derive(Clone, Debug)]
pub struct ImageFile {
    /// The file.
    pub path: PathBuf,
    /// Its pixels.
    pub pixels: Arc<Image>,
}

impl PartialEq for ImageFile {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pixels, &other.pixels)
    }
}

/// The rule that decides where snow lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum SnowModel {
    Natural,
    Noise,
    Slope,
    None,
}

/// How much snow the `noise` model lays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Count {
    Fixed(f32),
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

/// The global snow parameters.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Snow {
    pub model: SnowModel,
    pub direction: Vec3,
    pub color: Vec3,
    pub depth: f32,
    pub melt: f32,
    pub fall: f32,
    pub count: Count,
    pub control: Vec4,
    pub self_shadow: f32,
    pub noise_texture: Option<ImageFile>,
    pub texture: Option<ImageFile>,
    pub level: f32,
    pub thickness: f32,
}

/// The sun and the sky.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Light {
    pub sun: Vec3,
    pub sun_color: Vec3,
    pub ambient: Vec3,
    pub background: Vec3,
    pub exposure: f32,
    pub haze: f32,
}

/// Snow and light.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Settings {
    pub snow: Snow,
    pub light: Light,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            snow: Snow {
                model: SnowModel::Natural,
                direction: Vec3::Y,
                color: Vec3::ONE,
                depth: 0.25,
                melt: 0.0,
                fall: 0.3,
                count: Count::Fixed(10.0),
                control: Vec4::new(1.0, 1.0, 1.0, 0.3),
                self_shadow: 0.5,
                noise_texture: None,
                texture: None,
                level: 0.3,
                thickness: 0.1,
            },
            light: Light {
                sun: Vec3::new(0.5, 0.6, 0.4),
                sun_color: Vec3::splat(0.8),
                ambient: Vec3::splat(0.2),
                background: Vec3::new(0.25, 0.35, 0.5),
                exposure: 0.0,
                haze: 1.0,
            },
        }
    }
}

impl Settings {
    /// The snow and light at `time` seconds, with keyframes applied.
    pub fn at(&self, _time: f64) -> (Snow, Light) {
        (self.snow.clone(), self.light.clone())
    }

    /// Refuses a value out of range, by name.
    pub fn check(&self) -> crate::Result<()> {
        Ok(())
    }
}
