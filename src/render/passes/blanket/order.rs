//! What a frame asks of a pool of tiles.

use super::grid::Tile;

/// How soon tiles must follow a change of the weather, or of where things stand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Haste {
    /// All are brought up to date in this frame.
    Exact,
    /// The weather does not change, and tiles catch up a batch at a time.
    Settling,
    /// It goes on changing. Tiles follow once they are off by enough to show.
    Following { may_make_batch: bool },
}

pub(crate) struct Order<'a> {
    /// Shaders get them in this order.
    pub tiles: &'a [Tile],
    /// One of the `THIN_SNOW_` constants.
    pub thin_snow: u32,
    pub(super) haste: Haste,
    /// These three go into the shaders' `BlanketBlock`.
    pub min_level: u32,
    pub pixels_per_cell: f32,
    pub max_pixel_size: f32,
}

impl<'a> Order<'a> {
    /// For tiles of one level, as the weather is now.
    pub fn exact(tiles: &'a [Tile], thin_snow: u32, level: u32) -> Self {
        Self {
            tiles,
            thin_snow,
            haste: Haste::Exact,
            min_level: level,
            pixels_per_cell: 0.0,
            max_pixel_size: f32::MAX,
        }
    }
}
