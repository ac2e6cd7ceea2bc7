//! The height of the land, before roads and water shape it.

use super::feet::Feet;
use crate::place::elevation::Elevation;
use crate::place::map::Rectangle;
use crate::scene::Scene;
use glam::DVec2;
use std::f64::consts::TAU;

/// In metres. The ground has a point at each foot anyway, and needs few between them.
const USUAL_FOOT_SPACING: f64 = 45.0;

pub enum Relief {
    Level(f64),
    Terrain(Box<Terrain>),
    /// Through the feet of a model's buildings.
    Feet(Box<Feet>),
}

pub struct Terrain {
    elevation: Elevation,
    extents: Vec<Rectangle>,
}

impl From<Elevation> for Box<Terrain> {
    fn from(elevation: Elevation) -> Self {
        let extents = elevation.extents().into_iter().map(|(extent, _)| extent).collect();
        Self::new(Terrain { elevation, extents })
    }
}

impl Relief {
    /// What the models of `scene` stand on. It is `None` if they have ground of their own, unless `is_needed`.
    pub fn under(scene: &Scene, core: Rectangle, is_needed: bool) -> Option<Self> {
        if !is_needed && Feet::are_needless(scene, core) {
            return None;
        }
        let Some(feet) = Feet::find(scene, core) else { return Some(Self::Level(0.0)) };
        (is_needed || !feet.has_own_ground).then(|| Self::Feet(feet.into()))
    }

    pub fn height_at(&self, point: DVec2) -> f64 {
        match self {
            Self::Level(y) => *y,
            Self::Terrain(terrain) => terrain.height_at(point),
            Self::Feet(feet) => feet.height_at(point),
        }
    }

    /// The metres between the samples that it is known from, or infinity where it is only made up.
    pub fn spacing_at(&self, point: DVec2) -> f64 {
        match self {
            Self::Terrain(terrain) => terrain.elevation.spacing_at(point),
            Self::Feet(_) => USUAL_FOOT_SPACING,
            Self::Level(_) => f64::INFINITY,
        }
    }

    /// The points that the ground must pass through exactly.
    pub fn fixed_points(&self) -> Vec<DVec2> {
        match self {
            Self::Feet(feet) => feet.points().collect(),
            Self::Level(_) | Self::Terrain(_) => Vec::new(),
        }
    }
}

impl Terrain {
    /// The edge of the data would go on in long stripes, so it is blurred by its distance.
    fn height_at(&self, point: DVec2) -> f64 {
        const TAPS: u32 = 7;
        let beyond = self.extents.iter().map(|extent| extent.distance_to(point)).fold(f64::MAX, f64::min);
        if beyond == 0.0 {
            return self.elevation.height_at(point);
        }
        let tap = |index| point + DVec2::from_angle(TAU * f64::from(index) / f64::from(TAPS)) * beyond;
        (0..TAPS).map(|index| self.elevation.height_at(tap(index))).sum::<f64>() / f64::from(TAPS)
    }
}
