//! Cuts mip levels into tiles.
//!
//! A tile has a border of the texels around it, so that a filter near its edge never reads another texture.

use super::encoding::Texel;
use super::mipmaps::{level_count, level_size};
use crate::Image;
use crate::glsl::{TEXTURE_TILE_BORDER, TEXTURE_TILE_SIZE};
use glam::UVec2;

/// The part of a texture that one tile holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Region {
    pub level: u32,
    /// Its column and row among the level's tiles.
    pub cell: UVec2,
    /// In texels, with the border.
    pub size: UVec2,
}

impl Region {
    /// Its texels, row by row. Past the edge of the level they repeat.
    pub fn cut_from(&self, level: &Image) -> Vec<u8> {
        let texels: &[Texel] = level.as_chunks().0;
        let width = level.width() as usize;
        let corner = (self.cell * TEXTURE_TILE_SIZE).as_ivec2() - TEXTURE_TILE_BORDER as i32;
        let start = corner.rem_euclid(UVec2::from(level.dimensions()).as_ivec2()).as_uvec2();

        let mut tile = Vec::with_capacity(self.size.element_product() as usize);
        for y in start.y..start.y + self.size.y {
            let row = &texels[(y % level.height()) as usize * width..][..width];
            extend_repeating(&mut tile, row, start.x as usize, self.size.x as usize);
        }
        tile.into_flattened()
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

/// The tiles of every level of a texture of this size.
pub(super) fn regions(texture_size: UVec2) -> Vec<Region> {
    let mut regions = Vec::new();
    for level in 0..level_count(texture_size) {
        let size = level_size(texture_size, level);
        let grid = grid_size(size);
        for row in 0..grid.y {
            for column in 0..grid.x {
                let cell = UVec2::new(column, row);
                let inside = (size - cell * TEXTURE_TILE_SIZE).min(UVec2::splat(TEXTURE_TILE_SIZE));
                regions.push(Region { level, cell, size: inside + 2 * TEXTURE_TILE_BORDER });
            }
        }
    }
    regions
}
