//! Where the blanket's tiles lie.

use crate::glsl::{BLANKET_CELLS, BLANKET_MARGIN};
use crate::render::world::World;
use glam::{DVec2, IVec2, Vec2};

/// Between the nodes of level 0, in metres.
const FINEST_SPACING: f64 = 0.0625;
/// A model smaller than this, in metres, has all the blanket's lengths scaled down.
const MIN_UNSCALED_SIZE: f32 = 8.0;
const MIN_SCALE: f32 = 1.0 / 1024.0;
/// As shares of the finest spacing. They are unlike, so that no diagonal wall runs through a row of nodes either.
const OFFSET: DVec2 = DVec2::new(0.3719, 0.2863);
/// A tile of this level is wider than any scene.
pub(super) const MAX_LEVEL: u32 = 24;
/// Of a square of four tiles.
pub(crate) const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tile {
    pub index: IVec2,
    pub level: u32,
}

impl Tile {
    pub(super) fn children(self) -> [Self; 4] {
        CORNERS.map(|corner| Self {
            index: self.index.saturating_mul(IVec2::splat(2)) | corner,
            level: self.level - 1,
        })
    }

    /// The coarser tiles that hold it, from its parent up.
    pub(super) fn ancestors(self) -> impl Iterator<Item = Self> {
        (self.level + 1..=MAX_LEVEL)
            .map(move |level| Self { index: self.index >> (level - self.level), level })
    }
}

/// Positions are x and z, relative to the scene's origin.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Grid {
    /// A power of two, so that the positions of nodes are exact.
    pub scale: f32,
}

impl Grid {
    pub fn of(world: &World) -> Self {
        Self { scale: (world.size() / MIN_UNSCALED_SIZE).log2().floor().exp2().clamp(MIN_SCALE, 1.0) }
    }

    pub fn spacing(self, level: u32) -> f64 {
        FINEST_SPACING * f64::from(self.scale) * f64::from(level).exp2()
    }

    /// The coarsest level whose spacing is at most `spacing`, or else the finest.
    pub fn level_within(self, spacing: f64) -> u32 {
        ((spacing / self.spacing(0)).log2() as u32).min(MAX_LEVEL)
    }

    pub fn offset(self) -> Vec2 {
        (OFFSET * self.spacing(0)).as_vec2()
    }

    pub fn tile_side(self, level: u32) -> f64 {
        self.spacing(level) * f64::from(BLANKET_CELLS)
    }

    /// Of the tile's first cell.
    pub fn corner(self, tile: Tile) -> DVec2 {
        tile.index.as_dvec2() * self.tile_side(tile.level) + self.offset().as_dvec2()
    }

    /// Of the first column that the tile keeps.
    pub(super) fn first_column(self, tile: Tile) -> DVec2 {
        self.corner(tile) - self.spacing(tile.level) * f64::from(BLANKET_MARGIN)
    }

    pub fn tile_at(self, position: DVec2, level: u32) -> Tile {
        let index = ((position - self.offset().as_dvec2()) / self.tile_side(level)).floor();
        Tile { index: index.as_ivec2(), level }
    }
}
