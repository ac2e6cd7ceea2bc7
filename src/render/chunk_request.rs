//! A frame's order for one chunk of the snow, in place of a picture.

use crate::Result;
use crate::glsl::{BLANKET_CELLS, BLANKET_LAYERS, ExportedNode, ExportedVertex};
use crate::gpu::{Gpu, Readback};
use glam::IVec2;
use std::sync::Arc;

/// The count is one word, but a buffer is padded to this, and is read back whole.
const COUNT_BYTES: usize = 16;

#[derive(Clone)]
pub(super) struct ChunkRequest {
    /// Of the tile with the least x and z.
    pub first_index: IVec2,
    /// Of all its tiles.
    pub level: u32,
    /// Along x and z.
    pub tile_counts: IVec2,
    /// In metres.
    pub detail: f32,
    pub readbacks: ChunkReadbacks,
}

#[derive(Clone)]
pub(super) struct ChunkReadbacks {
    pub nodes: Arc<Readback>,
    /// Of the triangles, which may be more than there was room for.
    pub count: Arc<Readback>,
    pub triangles: Arc<Readback>,
}

pub(super) fn node_counts(tile_counts: IVec2) -> IVec2 {
    tile_counts * BLANKET_CELLS + 1
}

/// In all layers.
pub(super) fn total_nodes(tile_counts: IVec2) -> usize {
    node_counts(tile_counts).element_product() as usize * BLANKET_LAYERS as usize
}

impl ChunkReadbacks {
    /// With room for `capacity` triangles. It uses what fits of a `spare` set.
    pub fn new(gpu: &Gpu, tile_counts: IVec2, capacity: usize, spare: Option<Self>) -> Result<Self> {
        let readback = |bytes: usize, part: fn(&Self) -> &Arc<Readback>| {
            let fitting = spare.as_ref().map(part).filter(|readback| readback.bytes() == bytes);
            fitting.cloned().map_or_else(|| Readback::new(gpu, "snow read back", bytes), Ok)
        };
        Ok(Self {
            nodes: readback(total_nodes(tile_counts) * size_of::<ExportedNode>(), |set| &set.nodes)?,
            count: readback(COUNT_BYTES, |set| &set.count)?,
            triangles: readback(capacity * size_of::<[ExportedVertex; 3]>(), |set| &set.triangles)?,
        })
    }

    pub fn capacity(&self) -> usize {
        self.triangles.bytes() / size_of::<[ExportedVertex; 3]>()
    }
}
