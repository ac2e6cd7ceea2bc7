//! The images that hold a pool's tiles, with a layer for each slot, and how many slots there can be.

use crate::Result;
use crate::glsl::{self, BLANKET_LAYER_BLOCKS, BLANKET_LAYERS, BLANKET_NODES};
use crate::gpu::ImageDescription;
use crate::render::frame_info::FrameInfo;
use crate::render::passes::allowance::Allowance;
use crate::render::recording::{Bindings, CachedImage, Recorder};
use ash::vk::Format;

/// A frame can want this many. Their table then fits the 64 KiB that one command can write.
const MAX_TILES: usize = 640;
/// However short memory is, it gets this many.
const MIN_TILES: usize = 32;
const TEXELS_PER_SUMMARY: u32 = 2;
/// Of a slot in all five images: three with a texel for each node, one for each column, and the summaries.
const TILE_BYTES: u64 = {
    const TEXEL_BYTES: u64 = 16;
    let columns = BLANKET_NODES.pow(2) as u32;
    let summaries = TEXELS_PER_SUMMARY * BLANKET_LAYER_BLOCKS * BLANKET_LAYERS;
    (3 * BLANKET_LAYERS * columns + columns + summaries) as u64 * TEXEL_BYTES
};

/// The most that a pool can hold on this device.
pub(super) fn possible_tiles(frame: &FrameInfo) -> usize {
    MAX_TILES.min(frame.gpu().limits().max_image_array_layers as usize)
}

/// The most that the view has memory for.
pub(super) fn affordable_tiles(frame: &FrameInfo) -> usize {
    let tiles = (Allowance::of(frame).tile_bytes / TILE_BYTES) as usize;
    tiles.clamp(MIN_TILES, MAX_TILES)
}

#[derive(Default)]
pub(super) struct TileImages {
    settled: CachedImage,
    details: CachedImage,
    thicknesses: CachedImage,
    surface: CachedImage,
    summaries: CachedImage,
}

impl TileImages {
    /// What shaders that read them call them.
    pub const NAMES: [&str; 5] =
        ["settled_nodes", "node_details", "thicknesses", "surface_nodes", "block_summaries"];

    /// Each under two names, to be read and to be written. Another `slot_count` loses what they hold.
    pub fn bindings(&mut self, recorder: &mut Recorder, slot_count: u32) -> Result<Bindings> {
        let side = BLANKET_NODES as u32;
        let nodes = ImageDescription::storage(Format::R32G32B32A32_UINT, [side, side * BLANKET_LAYERS]);
        let columns = ImageDescription::storage(Format::R32G32B32A32_SFLOAT, [side; 2]);
        let summary_size =
            [TEXELS_PER_SUMMARY * glsl::BLANKET_BLOCK_COLUMNS, glsl::BLANKET_BLOCK_ROWS * BLANKET_LAYERS];
        let blocks = ImageDescription { size: summary_size, ..nodes };
        let mut bindings = Bindings::default();
        for (image, description, read_as, written_as) in [
            (&mut self.settled, nodes, "settled_nodes", "made_settled_nodes"),
            (&mut self.details, nodes, "node_details", "made_node_details"),
            (&mut self.thicknesses, columns, "thicknesses", "made_thicknesses"),
            (&mut self.surface, nodes, "surface_nodes", "made_surface_nodes"),
            (&mut self.summaries, blocks, "block_summaries", "made_summaries"),
        ] {
            let image = image.get(recorder.encoder, "tiles of snow", description.with_layers(slot_count))?;
            bindings = bindings.with(read_as, &image).with(written_as, &image);
        }
        Ok(bindings)
    }
}
