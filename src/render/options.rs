//! How to draw, as opposed to what.

use crate::{DeviceKind, Error, Result};
use serde::Serialize;

const MAX_SIDE: u32 = 16384;
const MAX_SAMPLES: u32 = 1024;

/// How surfaces are lit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Shading {
    /// Sun, shadows, sky, haze, flakes, anti-aliasing and tone mapping.
    #[default]
    Full,
    /// Albedo times ambient and sun light.
    Lambert,
    /// Albedo alone.
    Unlit,
}

/// What the picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Show {
    /// The shaded scene.
    #[default]
    Color,
    /// Snow cover times 255, as data.
    Snow,
    /// Surface colour with snow, before light.
    Albedo,
    /// The world shading normal, as data.
    Normal,
    /// Distance: near is bright.
    Depth,
    /// Levels of detail: blue is full, red is coarse, magenta is an impostor.
    Lod,
}

/// What turns triangles into pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Raster {
    /// Chosen by the kind of device.
    #[default]
    Auto,
    /// Compute shaders.
    Compute,
    /// The graphics pipeline, with instanced indirect draws.
    Hardware,
}

impl Raster {
    /// The one that is used on this kind of device: never `Auto`.
    pub(super) fn on(self, device: DeviceKind) -> Self {
        match (self, device) {
            (Self::Auto, DeviceKind::Discrete | DeviceKind::Software) => Self::Compute,
            (Self::Auto, DeviceKind::Integrated | DeviceKind::Other) => Self::Hardware,
            (chosen, _) => chosen,
        }
    }
}

/// Switches for seeing what each optimisation gains. All are on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Optimizations {
    /// Skips what is outside the view, or between pixels.
    pub frustum_culling: bool,
    /// Skips what is hidden. It changes no pixel.
    pub occlusion_culling: bool,
    /// Draws simpler meshes where they look the same.
    pub lod: bool,
    /// Draws small instances from baked views. It needs `lod`.
    pub impostors: bool,
    /// Keeps shadow and shelter maps from frame to frame while they still fit.
    pub map_cache: bool,
    /// Lets dispatches that do not depend on each other run at once. They then share a row of times.
    #[serde(skip_serializing_if = "is_on")]
    pub overlap: bool,
    /// Finds the nearest triangle with one 64-bit atomic, where the device has those, and not by drawing twice.
    #[serde(skip_serializing_if = "is_on")]
    pub atomics64: bool,
}

impl Optimizations {
    /// Full detail and no occlusion culling: the reference picture.
    pub const EXACT: Self = Self {
        frustum_culling: true,
        occlusion_culling: false,
        lod: false,
        impostors: false,
        map_cache: true,
        overlap: true,
        atomics64: true,
    };

    pub(super) fn uses_impostors(self) -> bool {
        self.lod && self.impostors
    }
}

impl Default for Optimizations {
    fn default() -> Self {
        Self {
            frustum_culling: true,
            occlusion_culling: true,
            lod: true,
            impostors: true,
            map_cache: true,
            overlap: true,
            atomics64: true,
        }
    }
}

fn is_on(switch: &bool) -> bool {
    *switch
}

/// Switches for the light of `full` shading. All are on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Effects {
    /// Rays find the light of the sky and of other surfaces. Without them, it is guessed.
    pub bounce: bool,
    /// The scene's lamps give light.
    pub lamps: bool,
    /// They cast shadows.
    pub lamp_shadows: bool,
    /// They light the haze.
    pub lamp_glow: bool,
    /// Smooth surfaces mirror the town, and not only the sky.
    pub reflections: bool,
    /// Bright things have a glow around them.
    pub bloom: bool,
}

impl Effects {
    pub(super) const ALL: Self = Self {
        bounce: true,
        lamps: true,
        lamp_shadows: true,
        lamp_glow: true,
        reflections: true,
        bloom: true,
    };

    /// Only sun, sky and haze.
    pub const NONE: Self = Self {
        bounce: false,
        lamps: false,
        lamp_shadows: false,
        lamp_glow: false,
        reflections: false,
        bloom: false,
    };

    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

impl Default for Effects {
    fn default() -> Self {
        Self::ALL
    }
}

/// How a [`Renderer`](crate::Renderer) draws.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RenderOptions {
    /// Width and height in pixels, each from 1 to 16,384.
    pub size: [u32; 2],
    /// How surfaces are lit.
    pub shading: Shading,
    /// What the picture shows.
    pub show: Show,
    /// What turns triangles into pixels.
    pub raster: Raster,
    /// Which optimisations run.
    pub optimizations: Optimizations,
    /// Which effects `full` shading has.
    #[serde(skip_serializing_if = "Effects::is_default")]
    pub effects: Effects,
    /// The samples of light and anti-aliasing in a `full` still, from 1 to 1,024.
    pub samples: u32,
    /// Leaves the sky or the background out, so that alpha says how much of each pixel the scene covers.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub transparent: bool,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            size: [1920, 1080],
            shading: Shading::default(),
            show: Show::default(),
            raster: Raster::default(),
            optimizations: Optimizations::default(),
            effects: Effects::default(),
            samples: 8,
            transparent: false,
        }
    }
}

impl RenderOptions {
    /// Refuses a size or a number of samples that is out of range.
    pub fn check(&self) -> Result<()> {
        let [width, height] = self.size;
        if !self.size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(Error::Input(format!(
                "the size {width}x{height}: each side must be from 1 to {MAX_SIDE}"
            )));
        }
        if !(1..=MAX_SAMPLES).contains(&self.samples) {
            return Err(Error::Input(format!(
                "{} samples: there must be from 1 to {MAX_SAMPLES}",
                self.samples
            )));
        }
        Ok(())
    }

    pub(super) fn sends_rays(&self) -> bool {
        let Effects { bounce, lamps, lamp_shadows, reflections, .. } = self.effects;
        self.is_full() && (bounce || reflections || (lamps && lamp_shadows))
    }

    /// Whether the picture has shadows, sky, flakes and anti-aliasing.
    pub(super) fn is_full(&self) -> bool {
        self.shading == Shading::Full && self.show == Show::Color
    }
}
