//! The weather that a tile is made for, and how far its effects reach.

use super::grid::{Grid, MAX_LEVEL};
use crate::Snow;
use crate::glsl::{BLANKET_MARGIN, DIFFUSION_CYCLES};
use crate::render::snow::{is_melting, is_windy, unit};
use glam::Vec3;

/// A road up to 0.3 m over the ground counts as the same surface.
const SLAB: f32 = 0.32;
/// These two are shares of the depth. A gap of half the depth is this wide along the grid, if it lies diagonally.
const MAX_GAP: f32 = 1.0;
/// With diffusion, the taper under a roof then ends within 1.5 depths, and is under 50 degrees.
const SHELTER_RADIUS: f32 = 1.15;
/// These three are metres.
const MIN_SHELTER_RADIUS: f32 = 0.55;
const DRIFT_LENGTH: f32 = 3.0;
pub(super) const MAX_SHADOW_LENGTH: f32 = 20.0;
/// Shapes finer than this many cells would show the grid.
const MIN_RADIUS_CELLS: f32 = 2.0;
/// In columns. A level that would need a wider apron is too fine for the depth.
const MAX_APRON: i32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Recipe {
    pub(super) depth: f32,
    /// `None` in calm air.
    wind: Option<Vec3>,
    /// `None` without melt.
    pub(super) noon: Option<Vec3>,
}

/// In metres. `glsl/passes/blanket/region.glsl` says what each is.
pub(super) struct Lengths {
    pub spacing: f32,
    pub slab: f32,
    pub max_gap: f32,
    pub smoothing_radius: f32,
    pub shelter_radius: f32,
    pub drift_length: f32,
}

impl Recipe {
    pub fn of(snow: &Snow) -> Self {
        Self {
            depth: snow.depth,
            wind: is_windy(snow).then(|| unit(snow.direction)),
            noon: is_melting(snow).then(|| unit(snow.noon)),
        }
    }

    /// Whether a tile made for this is just what `wanted` would make.
    pub(super) fn serves(self, wanted: Self) -> bool {
        Self { noon: self.noon.filter(|_| wanted.noon.is_some()), ..self } == wanted
    }

    /// Roughly how many metres the snow of such a tile is off, once it is raised to the depth that is wanted.
    pub(super) fn error(self, wanted: Self) -> f32 {
        /// Most of a change of depth only scales the snow. This share of it changes its shape.
        const SHAPE_SHARE: f32 = 0.4;
        let turn_of_wind = self.wind.unwrap_or(Vec3::Y).distance(wanted.wind.unwrap_or(Vec3::Y));
        let turn_of_noon =
            wanted.noon.map_or(0.0, |noon| self.noon.map_or(f32::INFINITY, |own| own.distance(noon)));
        SHAPE_SHARE * (self.depth - wanted.depth).abs()
            + (turn_of_wind + turn_of_noon) * wanted.depth.max(f32::EPSILON)
    }

    pub(super) fn lengths(self, grid: Grid, level: u32) -> Lengths {
        let spacing = grid.spacing(level) as f32;
        let min_radius = MIN_RADIUS_CELLS * spacing;
        Lengths {
            spacing,
            slab: (SLAB * grid.scale).max(min_radius),
            max_gap: MAX_GAP * self.depth,
            smoothing_radius: self.depth.max(min_radius),
            shelter_radius: (SHELTER_RADIUS * self.depth)
                .max(MIN_SHELTER_RADIUS * grid.scale)
                .max(min_radius),
            drift_length: if self.wind.is_some() { DRIFT_LENGTH * grid.scale } else { 0.0 },
        }
    }

    /// The finest level that can be made.
    pub fn min_level(self, grid: Grid) -> u32 {
        (0..MAX_LEVEL).find(|&level| self.lengths(grid, level).apron() <= MAX_APRON).unwrap_or(MAX_LEVEL)
    }
}

impl Lengths {
    /// How many columns around a tile can affect it.
    pub fn apron(&self) -> i32 {
        let of_weather = self.shelter_radius + self.drift_length.max(self.max_gap / 2.0);
        // The tails of the two blurs are too faint to add up.
        let reach = (of_weather + self.smoothing_radius / 2.0).max(2.0 * self.smoothing_radius);
        // The outer ring of a tile's margin is only the hem of its skirt.
        (reach / self.spacing).ceil() as i32 + 1 - BLANKET_MARGIN / 2
    }

    /// The steps in a cycle of diffusion, and the rate at which they spread snow over the smoothing radius.
    pub fn diffusion(&self) -> (u32, f32) {
        /// As a share of that radius.
        const STANDARD_DEVIATION: f32 = 0.4;
        /// A quarter would be unstable.
        const MAX_RATE: f32 = 0.24;
        let deviation = STANDARD_DEVIATION * self.smoothing_radius / self.spacing;
        let cycle_time = deviation * deviation / 2.0 / DIFFUSION_CYCLES as f32;
        let rate_with = |steps: u32| 3.0 * cycle_time / (steps * (steps + 1)) as f32;
        let steps =
            (1..MAX_APRON as u32).find(|&steps| rate_with(steps) <= MAX_RATE).unwrap_or(MAX_APRON as u32);
        (steps, rate_with(steps).min(MAX_RATE))
    }
}
