//! How a bank stores its texels.

use super::encoding::Texel;
use basisu::fastenc::bc7f;
use rayon::prelude::*;

/// BC7 compresses squares of this many texels a side, each on its own.
pub(super) const BLOCK_SIDE: u32 = 4;
const SIDE: usize = BLOCK_SIDE as usize;
type Block = [u8; 16];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TexelFormat {
    /// The texels as they are.
    Rgba8,
    /// A quarter of that size. Unlike BC1 it keeps alpha, and is fine enough for normals.
    Bc7,
}

impl TexelFormat {
    pub(super) const fn bytes_per_texel(self) -> u64 {
        match self {
            Self::Rgba8 => size_of::<Texel>() as u64,
            Self::Bc7 => (size_of::<Block>() / (SIDE * SIDE)) as u64,
        }
    }

    /// The bytes of a rectangle of whole blocks, whose `texels` are given row by row.
    pub(super) fn store(self, texels: Vec<Texel>, width: usize) -> Vec<u8> {
        match self {
            Self::Rgba8 => texels.into_flattened(),
            Self::Bc7 => compress(&texels, width).into_flattened(),
        }
    }
}

fn compress(texels: &[Texel], width: usize) -> Vec<Block> {
    let mut blocks = vec![Block::default(); texels.len() / (SIDE * SIDE)];
    let strips = texels.par_chunks(SIDE * width);
    blocks.par_chunks_mut(width / SIDE).zip(strips).for_each(|(row, strip)| {
        for (column, block) in row.iter_mut().enumerate() {
            let square =
                std::array::from_fn(|index| strip[index / SIDE * width + column * SIDE + index % SIDE]);
            // Basis Universal's real-time encoder. It weighs all channels alike, as normals need.
            bc7f::fast_pack_bc7_auto_rgba(block, &square, bc7f::flags::DEFAULT);
        }
    });
    blocks
}
