//! Which table holds which rows.

use crate::geometry::packed::Block;
use crate::glsl;
use bytemuck::{Pod, Zeroable};

pub(crate) trait Row: Pod {
    const TABLE: u32;
}

/// Four words of the table that holds impostors, welds and textures' tiles.
#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct WordQuad(pub [u32; 4]);

impl WordQuad {
    pub const WORDS: usize = 4;

    /// The last is filled up with zeros.
    pub fn all_of(words: &[u32]) -> impl ExactSizeIterator<Item = Self> {
        words
            .chunks(Self::WORDS)
            .map(|chunk| Self(std::array::from_fn(|index| chunk.get(index).copied().unwrap_or(0))))
    }
}

/// The indices in the scene of the instances in four slots.
#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct IndexQuad(pub [u32; 4]);

/// What there is to know of a table before it has any rows.
pub(super) struct TableKind {
    pub number: u32,
    pub name: &'static str,
    pub row_bytes: usize,
}

macro_rules! tables {
    ($($table:ident $name:literal holds $row:ty,)*) => {
        $(impl Row for $row {
            const TABLE: u32 = glsl::$table;
        })*

        pub(super) const TABLE_KINDS: [TableKind; glsl::TABLE_COUNT as usize] =
            [$(TableKind { number: glsl::$table, name: $name, row_bytes: size_of::<$row>() },)*];
    };
}

tables! {
    CELL_TABLE "cells" holds glsl::CellRow,
    INSTANCE_TABLE "instances" holds glsl::InstanceRow,
    INSTANCE_INDEX_TABLE "instance indices" holds IndexQuad,
    SHAPE_TABLE "shapes" holds glsl::ShapeRow,
    GEOMETRY_TABLE "meshes" holds Block,
    WORD_TABLE "impostors and welds" holds WordQuad,
    MATERIAL_TABLE "materials" holds glsl::MaterialRow,
    TEXTURE_MAP_TABLE "texture maps" holds glsl::TextureMapRow,
    NODE_TABLE "trees for rays" holds glsl::NodeRow,
}
