//! Chooses how many levels each texture gets, when there is no room for all.
//!
//! Levels are handed out in the order of how many pixels one of their texels would cover, until the room is full.
//! So all textures end up about equally sharp on the screen, as with a common bias of the level of detail.

use super::atlas::BytesByColorSpace;
use super::format::TexelFormat;
use super::source::Source;

/// In pixels. What is out of sight still shows in mirrors, and once the camera turns.
const MIN_APPARENT_SIZE: f32 = 1.0;
/// Blurring a cut-out changes its outline, and its shadow too. It counts as seen so many times as large.
const CUT_OUT_EMPHASIS: f32 = 4.0;
/// Likewise for a level that is there already, so that two textures do not keep taking turns.
const KEPT_EMPHASIS: f32 = 1.4;

/// What is known of a texture.
pub(crate) struct Demand<'a> {
    pub source: &'a Source,
    /// The largest diameter in pixels of anything that shows it.
    pub apparent_size: f32,
    /// How many of its levels are there already.
    pub kept_levels: usize,
}

/// One more level for one texture.
struct Step {
    texture: usize,
    /// With it, the texture has this many.
    level_count: usize,
    bytes: u64,
    is_srgb: bool,
    pixels_per_texel: f32,
}

/// The number of levels for each texture. All get their tails, even if those take more than `room`.
pub(crate) fn choose_level_counts(
    demands: &[Demand],
    format: TexelFormat,
    mut room: BytesByColorSpace,
) -> Vec<usize> {
    let mut counts: Vec<usize> = demands.iter().map(|demand| demand.source.tail_len()).collect();
    let mut steps = Vec::new();
    for (texture, demand) in demands.iter().enumerate() {
        for (level, level_count) in demand.source.levels().zip(1..) {
            let bytes = level.bytes(format);
            if level_count <= counts[texture] {
                let left = room.of_mut(level.is_srgb);
                *left = left.saturating_sub(bytes);
            } else {
                let pixels_per_texel = demand.weight(level_count) / level.size.max_element() as f32;
                steps.push(Step { texture, level_count, bytes, is_srgb: level.is_srgb, pixels_per_texel });
            }
        }
    }

    // The sort is stable, so a texture's levels stay in order even if it is seen infinitely large.
    steps.sort_by(|a, b| b.pixels_per_texel.total_cmp(&a.pixels_per_texel));
    for step in steps {
        let left = room.of_mut(step.is_srgb);
        if step.level_count == counts[step.texture] + 1 && step.bytes <= *left {
            *left -= step.bytes;
            counts[step.texture] = step.level_count;
        }
    }
    counts
}

impl Demand<'_> {
    /// The size in pixels that it counts as, for the last of so many levels.
    fn weight(&self, level_count: usize) -> f32 {
        let cut_out = if self.source.encoding.is_coverage() { CUT_OUT_EMPHASIS } else { 1.0 };
        let kept = if level_count <= self.kept_levels { KEPT_EMPHASIS } else { 1.0 };
        // `max` also replaces NaN.
        self.apparent_size.max(MIN_APPARENT_SIZE) * cut_out * kept
    }
}
