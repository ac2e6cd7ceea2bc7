//! Cuts mip levels into tiles.
//!
//! A tile has a border of the texels around it, so that a filter near its edge never reads another texture.

use super::encoding::Texel;
use super::format::BLOCK_SIDE;
use crate::Image;
use crate::glsl::{TEXTURE_TILE_BORDER, TEXTURE_TILE_SIZE};
use glam::UVec2;

// A border then repeats whole blocks of the next tile. Those compress alike, so no seam shows.
const _: () =
    assert!(TEXTURE_TILE_BORDER.is_multiple_of(BLOCK_SIDE) && TEXTURE_TILE_SIZE.is_multiple_of(BLOCK_SIDE));

/// The part of a level that one tile holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Region {
    /// Its column and row among the level's tiles.
    pub cell: UVec2,
    /// In texels, with the border, and rounded up to whole blocks.
    pub size: UVec2,
}

impl Region {
    pub fn texel_count(&self) -> u64 {
        self.size.element_product().into()
    }

    /// Its texels, row by row. Past the edge of the level they repeat.
    pub fn cut_from(&self, level: &Image) -> Vec<Texel> {
        let texels: &[Texel] = level.as_chunks().0;
        let width = level.width() as usize;
        let corner = (self.cell * TEXTURE_TILE_SIZE).as_ivec2() - TEXTURE_TILE_BORDER as i32;
        let start = corner.rem_euclid(UVec2::from(level.dimensions()).as_ivec2()).as_uvec2();

        let mut tile = Vec::with_capacity(self.size.element_product() as usize);
        for y in start.y..start.y + self.size.y {
            let row = &texels[(y % level.height()) as usize * width..][..width];
            extend_repeating(&mut tile, row, start.x as usize, self.size.x as usize);
        }
        tile
    }
}

/// Appends `count` texels of `row` from `start`, going round as often as that takes.
fn extend_repeating(tile: &mut Vec<Texel>, row: &[Texel], mut start: usize, mut count: usize) {
    while count > 0 {
        let run = count.min(row.len() - start);
        tile.extend_from_slice(&row[start..start + run]);
        count -= run;
        start = 0;
    }
}

/// The columns and rows of tiles in a level of this size.
pub(super) fn grid_size(size: UVec2) -> UVec2 {
    size.map(|side| side.div_ceil(TEXTURE_TILE_SIZE))
}

/// The tiles of a level of this size, row by row.
pub(super) fn regions(level_size: UVec2) -> impl Iterator<Item = Region> {
    let grid = grid_size(level_size);
    let cells = (0..grid.y).flat_map(move |row| (0..grid.x).map(move |column| UVec2::new(column, row)));
    cells.map(move |cell| {
        let inside = (level_size - cell * TEXTURE_TILE_SIZE).min(UVec2::splat(TEXTURE_TILE_SIZE));
        let size = (inside + 2 * TEXTURE_TILE_BORDER).map(|side| side.next_multiple_of(BLOCK_SIDE));
        Region { cell, size }
    })
}
