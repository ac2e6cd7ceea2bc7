//! The ways to store textures, from the best to the smallest, and the atlas that each has.

use crate::gpu::{Gpu, MEBIBYTE};
use crate::textures::{Atlas, BytesByColorSpace, Level, Source, TexelFormat};

/// Past this, a quarter of the memory is worth the time that compressing takes.
const MAX_EXACT_BYTES: u64 = 512 * MEBIBYTE;
/// Tails get this many times their size, for the gaps between them.
const TAIL_SLACK: f64 = 1.5;
/// A few tails leave larger gaps. This holds any one.
const MIN_BANK_BYTES: u64 = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Storage {
    /// Every texel as it is.
    Exact,
    /// Every level, block-compressed.
    Compressed,
    /// The levels that are needed most, block-compressed if the device can read that.
    Streamed,
}

impl Storage {
    /// What to try if this has no room.
    pub fn next(self, gpu: &Gpu) -> Self {
        if self == Self::Exact && gpu.has_block_compression() { Self::Compressed } else { Self::Streamed }
    }

    pub fn format(self, gpu: &Gpu) -> TexelFormat {
        if self != Self::Exact && gpu.has_block_compression() { TexelFormat::Bc7 } else { TexelFormat::Rgba8 }
    }

    /// An empty one for these textures, which never takes more than `budget`.
    pub fn atlas(self, gpu: &Gpu, sources: &[&Source], budget: u64) -> Atlas {
        let format = self.format(gpu);
        match self {
            Self::Exact if gpu.has_block_compression() => Atlas::growing(format, budget.min(MAX_EXACT_BYTES)),
            Self::Exact | Self::Compressed => Atlas::growing(format, budget),
            Self::Streamed => Atlas::fixed(format, share_out(budget, sources, format)),
        }
    }

    /// Those of a texture that are uploaded when it comes.
    pub fn first_levels(self, source: &Source) -> impl ExactSizeIterator<Item = Level> + use<> {
        let count = if self == Self::Streamed { source.tail_len() } else { usize::MAX };
        source.levels().take(count)
    }
}

/// What these textures take with all their levels, where the budget is no object.
pub(super) fn full_bytes(gpu: &Gpu, sources: &[&Source]) -> u64 {
    let levels: Vec<Level> = sources.iter().flat_map(|source| source.levels()).collect();
    let packed_bytes = |storage: Storage| {
        let mut atlas = storage.atlas(gpu, sources, u64::MAX);
        atlas.insert(&levels).map(|_| atlas.bytes().total())
    };
    let unpacked_bytes =
        || BytesByColorSpace::of_levels(levels.iter().copied(), Storage::Streamed.format(gpu)).total();
    packed_bytes(Storage::Exact).or_else(|| packed_bytes(Storage::Compressed)).unwrap_or_else(unpacked_bytes)
}

pub(super) fn tail_bytes(sources: &[&Source], format: TexelFormat) -> BytesByColorSpace {
    BytesByColorSpace::of_levels(
        sources.iter().flat_map(|source| Storage::Streamed.first_levels(source)),
        format,
    )
}

/// Colours and data each get room for their tails, and a share of the rest by their full size.
pub(super) fn share_out(budget: u64, sources: &[&Source], format: TexelFormat) -> BytesByColorSpace {
    let mut tails = tail_bytes(sources, format).scaled(TAIL_SLACK);
    for bytes in [&mut tails.srgb, &mut tails.linear] {
        *bytes = if *bytes == 0 { 0 } else { MIN_BANK_BYTES.max(*bytes) };
    }
    let Some(rest) = budget.checked_sub(tails.total()) else {
        return tails.scaled(budget as f64 / tails.total() as f64);
    };
    let full = BytesByColorSpace::of_levels(sources.iter().flat_map(|source| source.levels()), format);
    let shares = full.scaled(rest as f64 / full.total().max(1) as f64);
    BytesByColorSpace { srgb: tails.srgb + shares.srgb, linear: tails.linear + shares.linear }
}
