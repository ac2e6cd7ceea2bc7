//! The table by which shaders find tiles: a list, and after it a hash table of the same rows.

use super::grid::Tile;
use crate::glsl::{BlanketTileRow, NO_TILE, TILE_HASH_LEVEL, TILE_HASH_X, TILE_HASH_Z};

pub(super) fn row(tile: Tile, slot: u32) -> BlanketTileRow {
    BlanketTileRow { index: tile.index, level: tile.level, slot }
}

/// The hash table is at most half full.
pub(super) fn hash_bits(tile_count: usize) -> u32 {
    (2 * tile_count.max(1)).next_power_of_two().ilog2()
}

/// It probes as `find_tile` does in `glsl/snow/blanket/tiles.glsl`.
pub(super) fn hash_table(list: &[BlanketTileRow]) -> Vec<BlanketTileRow> {
    let bits = hash_bits(list.len());
    let mut table = vec![BlanketTileRow { level: NO_TILE, ..Default::default() }; 1 << bits];
    for row in list {
        let [x, z] = row.index.as_uvec2().to_array();
        let hash = x
            .wrapping_mul(TILE_HASH_X)
            .wrapping_add(z.wrapping_mul(TILE_HASH_Z))
            .wrapping_add(row.level.wrapping_mul(TILE_HASH_LEVEL));
        let mut place = (hash >> (u32::BITS - bits)) as usize;
        while table[place].level != NO_TILE {
            place = (place + 1) % table.len();
        }
        table[place] = *row;
    }
    table
}
