//! Shares a view's memory among the things that can do with less: queues, tiles of snow and depth maps.
//!
//! It goes by what the frame draws, and not by what is allocated, so a still does not depend on earlier frames.

use super::probes::RayBudget;
use crate::glsl::{EXACT_LAYERS, TAIL_WORDS};
use crate::gpu::MEBIBYTE;
use crate::render::frame_info::{FrameInfo, Output, Sample};
use crate::render::snow::is_melting;

/// What a pixel takes, in bytes: its visibility, its colour, the copy that is read back, and the depth pyramid.
const PLAIN_PIXEL_BYTES: u64 = 18;
/// The snow's layer of visibility, and its queue.
const SNOW_PIXEL_BYTES: u64 = 16;
/// Ids and depth.
const ATTACHMENT_PIXEL_BYTES: u64 = 12;
/// Linear light, with its history or the mean of its samples. Unlit materials need them all twice.
const LIGHT_PIXEL_BYTES: u64 = 24;
/// Flakes and bloom.
const EFFECT_PIXEL_BYTES: u64 = 5;
const BLENDED_PIXEL_BYTES: u64 = 8 * (EXACT_LAYERS + TAIL_WORDS) as u64;
/// Normals, depth and snow, and the copy of one that is read back.
const GEOMETRY_PIXEL_BYTES: u64 = 48;
const PROBE_BYTES: u64 = 104;
/// The blanket's work space, and its maps of the skyline.
const BUILDER_BYTES: u64 = 64 * MEBIBYTE;
const SKYLINE_BYTES: u64 = 16 * MEBIBYTE;
/// Staging, and the gaps in shared blocks.
const SUNDRY_BYTES: u64 = 32 * MEBIBYTE;

/// What is left goes to those of the three that the frame uses, in these proportions.
const QUEUE_PARTS: u64 = 5;
const TILE_PARTS: u64 = 9;
const MAP_PARTS: u64 = 6;

/// A pass has a minimum too, which it takes even where that is more than its allowance.
pub(super) struct Allowance {
    pub queue_bytes: u64,
    pub tile_bytes: u64,
    pub map_bytes: u64,
}

impl Allowance {
    pub fn of(frame: &FrameInfo) -> Self {
        let budget = frame.gpu().view_budget(frame.world.memory_bytes());
        let left = budget.saturating_sub(fixed_bytes(frame));
        let has_maps = frame.has_natural_snow() || frame.options.is_full();
        let tile_parts = if frame.has_natural_snow() { TILE_PARTS } else { 0 };
        let map_parts = if has_maps { MAP_PARTS } else { 0 };
        let part = left / (QUEUE_PARTS + tile_parts + map_parts);
        Self { queue_bytes: part * QUEUE_PARTS, tile_bytes: part * tile_parts, map_bytes: part * map_parts }
    }
}

/// Roughly what the view takes whatever its budget.
fn fixed_bytes(frame: &FrameInfo) -> u64 {
    let features = frame.world.features();
    let is_full = frame.options.is_full();
    let pixels = frame.pixel_count() as u64;
    let probes = pixels / u64::from(RayBudget::of(frame).probe_spacing.pow(2));
    let is_still = frame.sample != Sample::InMotion;
    let parts = [
        (true, SUNDRY_BYTES + pixels * PLAIN_PIXEL_BYTES),
        (frame.has_natural_snow(), BUILDER_BYTES + pixels * SNOW_PIXEL_BYTES),
        (frame.draws_into_attachments(), pixels * ATTACHMENT_PIXEL_BYTES),
        (is_melting(&frame.snow), SKYLINE_BYTES),
        (is_full, pixels * (LIGHT_PIXEL_BYTES + EFFECT_PIXEL_BYTES) + probes * PROBE_BYTES),
        (is_full && features.unlit_materials, pixels * LIGHT_PIXEL_BYTES),
        (features.blending, pixels * BLENDED_PIXEL_BYTES),
        (is_still && frame.output == Output::LinearWithGeometry, pixels * GEOMETRY_PIXEL_BYTES),
    ];
    parts.into_iter().filter(|&(is_used, _)| is_used).map(|(_, bytes)| bytes).sum()
}
