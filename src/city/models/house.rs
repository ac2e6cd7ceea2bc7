//! The short description of a house.

use super::paint::Paint;
use crate::city::plan::District;
use glam::Vec2;

/// Heights.
pub const GROUND_FLOOR: f32 = 3.6;
pub const STOREY: f32 = 2.9;

/// Where a house can stand.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    /// Between two others, so its sides are blank.
    Row,
    /// At a corner or alone, with windows all round.
    Free,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Roof {
    /// A plain gable toward the street.
    Gable,
    Stepped,
    Bell,
    /// The ridge runs along the street.
    Eaves,
    /// Like `Eaves`, with a gable over the middle of the front.
    CrossGable,
    Hip,
    Mansard,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    Shop,
    Arcade,
    Shutters,
    Timbers,
    Pediments,
    /// Stone bands between the storeys.
    Bands,
    Balconies,
    /// A bay window on the upper floors.
    Oriel,
    Dormers,
    Turret,
}

pub struct House {
    pub name: &'static str,
    pub size: Vec2,
    /// Above the ground floor.
    pub storeys: usize,
    /// Windows across the front.
    pub bays: usize,
    pub roof: Roof,
    pub tiles: u32,
    pub features: &'static [Feature],
    /// Each colour makes one mesh.
    pub walls: &'static [u32],
    pub site: Site,
    pub districts: &'static [District],
}

pub(super) struct Paints {
    pub wall: Paint,
    pub trim: Paint,
    pub roof: Paint,
    /// Doors, shutters and shop fronts.
    pub accent: Paint,
}

impl House {
    pub(super) fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// The height of a storey's floor. Storey 0 is the one above the ground floor.
    pub(super) fn floor(&self, storey: usize) -> f32 {
        GROUND_FLOOR + storey as f32 * STOREY
    }

    pub(super) fn height(&self) -> f32 {
        self.floor(self.storeys)
    }

    /// How far the ground floor's front is set back under the storeys.
    pub(super) fn recess(&self) -> f32 {
        match (self.has(Feature::Arcade), self.has(Feature::Timbers)) {
            (true, _) => 2.4,
            (false, true) => 0.5,
            (false, false) => 0.0,
        }
    }
}
