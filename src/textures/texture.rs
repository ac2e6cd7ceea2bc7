//! A texture that has room in the atlas: what to upload, and what to tell the shader.

use super::bank::Place;
use super::encoding::Encoding;
use super::mipmaps::{level_count, mip_levels};
use super::tile::{Region, grid_size};
use crate::Image;
use glam::UVec2;
use rayon::prelude::*;
use std::borrow::Cow;

/// A rectangle of texels to copy into a bank.
pub(crate) struct Tile {
    pub bank: u32,
    pub page: u32,
    pub origin: [u32; 2],
    pub size: [u32; 2],
    /// RGBA, row by row.
    pub pixels: Vec<u8>,
}

/// Its room stays taken until it is given to `Atlas::remove`.
#[derive(Debug)]
pub(crate) struct AtlasTexture {
    size: UVec2,
    encoding: Encoding,
    pub(super) placed: Vec<(Region, Place)>,
    table: Vec<u32>,
}

impl AtlasTexture {
    pub(super) fn new(size: UVec2, encoding: Encoding, placed: Vec<(Region, Place)>) -> Self {
        // Every level has a grid of words as large as the first level's, as the shader's `find_tile` expects.
        let grid = grid_size(size);
        let mut table = vec![0; (level_count(size) * grid.y * grid.x) as usize];
        for (region, place) in &placed {
            let index = (region.level * grid.y + region.cell.y) * grid.x + region.cell.x;
            table[index as usize] = place.word();
        }
        Self { size, encoding, placed, table }
    }

    /// The words that the shader reads from `Texture::first_word` on.
    pub fn table(&self) -> &[u32] {
        &self.table
    }

    /// Makes the mip levels of the image that was inserted, and cuts them up.
    pub fn tiles(&self, image: &Image) -> Vec<Tile> {
        assert_eq!(UVec2::from(image.dimensions()), self.size, "this is not the image that was inserted");
        let levels = mip_levels(Cow::Borrowed(image), self.encoding);
        let tiles = self.placed.par_iter().map(|(region, place)| Tile {
            bank: place.bank,
            page: place.page,
            origin: place.origin.into(),
            size: region.size.into(),
            pixels: region.cut_from(&levels[region.level as usize]),
        });
        tiles.collect()
    }
}
