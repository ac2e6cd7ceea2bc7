//! Where the parts of a packed mesh lie, and how wide their fields are.
//!
//! | Part | Is read in | Takes |
//! |---|---|---|
//! | Levels | Quads | 16 bytes each |
//! | Clusters | Quads | 64 bytes each |
//! | The distinct flags of triangles | Triples | 12 bytes each |
//! | Triangles | Triples | 6 bytes each, or 12 in a mesh with many vertices or materials |
//! | Vertices, which all levels share | Triples | 12 bytes each, and up to 36 more for attributes |

use crate::glsl::{self, ClusterRow, LevelRow};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

const BLOCK_WORDS: usize = 12;
const TRIPLE_BYTES: usize = size_of::<[u32; 3]>();

/// The unit of the geometry table: three quads, or four triples.
#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Block(pub [u32; BLOCK_WORDS]);

impl Block {
    pub const QUADS: u32 = 3;
    pub const TRIPLES: u32 = 4;
}

/// The last is filled up with zeros.
pub(in crate::geometry) fn to_blocks(mut words: Vec<u32>) -> Vec<Block> {
    words.resize(words.len().next_multiple_of(BLOCK_WORDS), 0);
    bytemuck::cast_slice(&words).to_vec()
}

/// It holds from 1 to 64 items.
pub(in crate::geometry) fn pack_run(run: Range<usize>) -> u32 {
    (run.start as u32) << glsl::RUN_COUNT_BITS | (run.len() as u32 - 1)
}

pub(super) fn unpack_run(word: u32) -> Range<usize> {
    let first = (word >> glsl::RUN_COUNT_BITS) as usize;
    let others = (word & ((1 << glsl::RUN_COUNT_BITS) - 1)) as usize;
    first..first + others + 1
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Layout {
    pub level_count: u32,
    pub cluster_count: u32,
    pub flags_count: u32,
    pub triangle_count: u32,
    /// The first so many triangles are the finest level.
    pub finest_triangle_count: u32,
    pub vertex_count: u32,
    pub triples_per_vertex: u32,
}

impl Layout {
    pub(super) fn index_bits(&self) -> u32 {
        self.vertex_count.next_power_of_two().ilog2()
    }

    /// Whether three corners of 16 bits hold a triangle's indices, and the number of its flags.
    pub(super) fn has_pairs(&self) -> bool {
        let Some(spare_bits) = u16::BITS.checked_sub(self.index_bits()) else { return false };
        self.flags_count <= 1 << (3 * spare_bits.min(glsl::MAX_FLAG_BITS_OF_CORNER))
    }

    /// How many bits of the number of its flags each corner of a triangle holds.
    pub(super) fn flag_bits(&self) -> u32 {
        let corner_bits = if self.has_pairs() { u16::BITS } else { u32::BITS };
        (corner_bits - self.index_bits()).min(glsl::MAX_FLAG_BITS_OF_CORNER)
    }

    /// Its part of a shape's flags.
    pub fn format(&self) -> u32 {
        let pairs = if self.has_pairs() { glsl::MESH_HAS_PAIRS } else { 0 };
        pairs
            | self.triples_per_vertex << glsl::MESH_VERTEX_TRIPLES_SHIFT
            | self.index_bits() << glsl::MESH_INDEX_BITS_SHIFT
    }

    /// In triples, as are the next two.
    pub fn first_flags(&self) -> u32 {
        let levels = self.level_count as usize * size_of::<LevelRow>();
        let clusters = self.cluster_count as usize * size_of::<ClusterRow>();
        (levels + clusters).div_ceil(TRIPLE_BYTES) as u32
    }

    pub fn first_triangle(&self) -> u32 {
        self.first_flags() + self.flags_count
    }

    pub fn first_vertex(&self) -> u32 {
        self.first_triangle()
            + if self.has_pairs() { self.triangle_count.div_ceil(2) } else { self.triangle_count }
    }

    pub fn block_count(&self) -> u32 {
        (self.first_vertex() + self.vertex_count * self.triples_per_vertex).div_ceil(Block::TRIPLES)
    }
}
