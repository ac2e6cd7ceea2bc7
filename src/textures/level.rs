//! One mip level of a texture: its shape, its texels, and where they lie in the atlas.

use super::bank::Place;
use super::format::TexelFormat;
use super::tile::{Region, grid_size, regions};
use glam::UVec2;

/// All that the atlas needs to know to find it room.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level {
    pub size: UVec2,
    pub is_srgb: bool,
}

impl Level {
    /// With the borders of its tiles.
    pub fn bytes(self, format: TexelFormat) -> u64 {
        regions(self.size).map(|region| region.texel_count()).sum::<u64>() * format.bytes_per_texel()
    }
}

/// The bytes of each tile of a level, as a bank stores them.
pub(crate) type LevelTexels = Vec<Vec<u8>>;

/// A rectangle of texels to copy into a bank.
pub(crate) struct Tile<'a> {
    pub bank: u32,
    pub page: u32,
    pub origin: [u32; 2],
    pub size: [u32; 2],
    pub bytes: &'a [u8],
}

/// Its room stays taken until it is given to `Atlas::remove`.
#[derive(Debug)]
pub(crate) struct PlacedLevel {
    pub size: UVec2,
    /// Row by row.
    pub(super) places: Vec<(Region, Place)>,
}

impl PlacedLevel {
    pub fn tiles<'a>(&'a self, texels: &'a LevelTexels) -> impl Iterator<Item = Tile<'a>> {
        self.places.iter().zip(texels).map(|((region, place), bytes)| Tile {
            bank: place.bank,
            page: place.page,
            origin: place.origin.into(),
            size: region.size.into(),
            bytes,
        })
    }

    pub fn lies_as(&self, other: &Self) -> bool {
        let words = |level: &Self| level.places.iter().map(|(_, place)| place.word()).collect::<Vec<_>>();
        words(self) == words(other)
    }
}

/// How many words the table of so many levels has, the finest of which has this size.
pub(crate) fn table_len(size: UVec2, level_count: usize) -> usize {
    grid_size(size).element_product() as usize * level_count
}

/// The words that the shader reads from `Texture::first_word` on.
pub(crate) fn table_of(levels: &[PlacedLevel]) -> Vec<u32> {
    let Some(finest) = levels.last() else { return Vec::new() };
    // The shader's `find_tile` starts at the finest level, and expects a grid as large as that one's for each.
    let grid = grid_size(finest.size);
    let mut table = vec![0; table_len(finest.size, levels.len())];
    for (level, number) in levels.iter().rev().zip(0..) {
        for (region, place) in &level.places {
            let index = (number * grid.y + region.cell.y) * grid.x + region.cell.x;
            table[index as usize] = place.word();
        }
    }
    table
}
