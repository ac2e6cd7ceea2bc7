//! Snow and light settings.
//!
//! Each is declared once, below. Scene files, `--set`, keyframes, range checks, the window's panel and
//! `docs/settings.md` all read the table [`SETTINGS`] that the declaration makes.

mod keyframes;
mod table;
mod value;

pub use keyframes::Keyframes;
pub(crate) use keyframes::Track;
pub use table::Setting;
use table::declare_settings;
pub use value::{Count, ImageFile, Kind, SnowModel, Value};

use crate::Result;
use glam::{Vec3, Vec4};

declare_settings! {
    /// The global snow parameters. One change reaches every material.
    snow: Snow {
        /// The rule that decides where snow lies.
        model: SnowModel = SnowModel::Natural, Kind::Model;
        /// Points to where the snow comes from, in world space. Tilt it for wind.
        direction: Vec3 = Vec3::Y, Kind::Direction;
        /// The snow's albedo.
        color: Vec3 = Vec3::ONE, Kind::Color;
        /// Metres of snow on open, level ground (`natural`).
        depth: f32 = 0.25, Kind::range(0.0, 2.0);
        /// Takes snow from sunlit and steep places first; at 1 none is left (`natural`).
        melt: f32 = 0.0, Kind::range(0.0, 1.0);
        /// How many flakes are in the air (`natural`).
        fall: f32 = 0.3, Kind::range(0.0, 1.0);
        /// How much snow lies; `"pulse"` swings it between 0 and 30 (`noise`).
        count: Count = Count::Fixed(10.0), Kind::Count;
        /// The tiling of the two noise samples and of the snow texture, then the threshold (`noise`).
        control: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.3), Kind::Control;
        /// The strength of a shadow baked into the base colour texture's alpha (`noise`).
        self_shadow: f32 = 0.5, Kind::range(0.0, 1.0);
        /// Noise in red and green, in place of the built-in noise (`noise`).
        noise_texture: Option<ImageFile> = None, Kind::Image;
        /// An sRGB texture that multiplies the snow's colour (`noise`).
        texture: Option<ImageFile> = None, Kind::Image;
        /// How far round from its direction the snow reaches; 1 covers everything (`slope`).
        level: f32 = 0.3, Kind::range(0.0, 1.0);
        /// Snowy vertices move by up to 2 × thickness × level, in metres (`slope`).
        thickness: f32 = 0.1, Kind::range(0.0, f32::INFINITY);
    }
    /// The sun and the sky.
    light: Light {
        /// Points toward the sun, in world space.
        sun: Vec3 = Vec3::new(0.5, 0.6, 0.4), Kind::Direction;
        /// The light on a surface that faces the sun (`lambert`).
        sun_color: Vec3 = Vec3::splat(0.8), Kind::Color;
        /// The light on every surface (`lambert`).
        ambient: Vec3 = Vec3::splat(0.2), Kind::Color;
        /// The colour where nothing is drawn (`unlit`, `lambert`).
        background: Vec3 = Vec3::new(0.25, 0.35, 0.5), Kind::Color;
        /// Brightens the picture, in stops (`full`).
        exposure: f32 = 0.0, Kind::range(-8.0, 8.0);
        /// Scales the haze; 0 is clear air (`full`).
        haze: f32 = 1.0, Kind::range(0.0, 10.0);
    }
}

/// Snow and light, and how they change with time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// The snow, before keyframes.
    pub snow: Snow,
    /// The light, before keyframes.
    pub light: Light,
    /// Values at later times.
    pub keyframes: Keyframes,
}

impl Settings {
    /// The snow and light at `time` seconds, with keyframes applied. Directions are not normalised.
    pub fn at(&self, time: f64) -> (Snow, Light) {
        let mut now = Self { snow: self.snow.clone(), light: self.light.clone(), ..Self::default() };
        self.keyframes.apply(&mut now, time);
        (now.snow, now.light)
    }

    /// Refuses a value out of range, by name.
    pub fn check(&self) -> Result<()> {
        SETTINGS.iter().try_for_each(|setting| setting.check(&setting.get(self)))
    }
}
