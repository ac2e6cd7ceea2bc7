//! Reads from a finished frame's queues what survived culling.

use super::round::Phase;
use crate::glsl::{self, QueueHead};
use crate::render::recording::QueueUsage;
use crate::render::report::Counts;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct RasterUsage {
    pub queues: Arc<QueueUsage>,
    /// The first head and the phase of each round that draws the visibility buffer.
    pub(super) camera_rounds: Vec<(u32, Phase)>,
}

impl RasterUsage {
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        self.queues.read(|heads| {
            for &(first_head, phase) in &self.camera_rounds {
                add_round(&mut counts, &heads[first_head as usize..], phase);
            }
        });
        counts
    }
}

fn add_round(counts: &mut Counts, heads: &[QueueHead], phase: Phase) {
    let entries =
        |queues: Range<u32>| queues.map(|queue| u64::from(heads[queue as usize].count)).sum::<u64>();
    let tally = |queue: u32| u64::from(heads[queue as usize].tally);
    // The late phase walks the early one's cells again, and so does every batch.
    if phase != Phase::Early {
        counts.cells = entries(glsl::CELL_QUEUE..glsl::CHUNK_QUEUE);
    }
    let impostors = tally(glsl::IMPOSTOR_QUEUE) + tally(glsl::FAR_CELL_QUEUE);
    counts.impostors += impostors;
    counts.instances += impostors + tally(glsl::CHUNK_QUEUE);
    counts.clusters += entries(glsl::FIRST_CLUSTER_QUEUE..glsl::FIRST_TILE_QUEUE);
    counts.triangles += tally(glsl::FIRST_CLUSTER_QUEUE);
}
