//! How much a tileset may ask for. docs/3d-tiles.md lists these. Each of its models has glTF's limits too.

use super::failure::{Failure, Outcome};
use crate::formats::gltf::limits::check_count;

const MIB: u64 = 1 << 20;

/// Tiles that are looked at; one counts once for each path to it.
pub const MAX_TILES: u64 = 2_000_000;
/// Contents that those name.
pub const MAX_CONTENTS: u64 = 250_000;
/// Levels of tiles, through all external tilesets.
pub const MAX_DEPTH: usize = 200;
/// Levels of an implicit tree.
pub const MAX_IMPLICIT_LEVELS: u32 = 40;
/// Levels of one subtree. With more, the index of an octree's tile would not fit 64 bits.
pub const MAX_SUBTREE_LEVELS: u32 = 20;
/// Contents of one implicit tile.
pub const MAX_IMPLICIT_CONTENTS: u64 = 64;
/// Reads of tilesets, subtrees and their buffers.
pub const MAX_INDEX_READS: u64 = 100_000;
/// Reads of any one of those. A few tilesets that each name the next twice would have billions.
pub const MAX_REPEATS: u64 = 1000;
/// The bytes of all those reads.
pub const MAX_INDEX_BYTES: u64 = 1024 * MIB;
/// Composite tiles within each other.
pub const MAX_NESTING: usize = 16;
pub const MAX_URI_BYTES: u64 = 2048;
/// Decoded vertices, indices and images of all models.
pub const MAX_MODEL_BYTES: u64 = 12 * 1024 * MIB;

/// How large a gzipped file of `packed` bytes may become. Real tiles shrink to between a half and a fiftieth.
pub fn max_unpacked_bytes(packed: usize) -> u64 {
    const MAX_RATIO: u64 = 200;
    (MAX_RATIO * packed as u64).clamp(8 * MIB, 1024 * MIB)
}

/// Refuses more than `limit` of `things`, and says how to ask for fewer.
pub fn check_amount(count: u64, limit: u64, things: &str) -> Outcome<()> {
    let with_advice =
        |cause| Failure::Refused(format!("{cause}; set place.origin and place.radius to load a part"));
    check_count(count, limit, things).map_err(with_advice)
}
