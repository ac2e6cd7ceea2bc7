//! How large the rasteriser's queues are, and how they grow.

use crate::glsl::{self, CHUNK_QUEUE, FIRST_CLUSTER_QUEUE, FIRST_TILE_QUEUE, IMPOSTOR_QUEUE, RASTER_QUEUES};
use crate::render::frame_info::FrameInfo;
use crate::render::recording::grown_capacities;
use crate::{Error, Result};

const MAX_BATCHES: u32 = 256;

/// What the queues start with, in entries. Most views never need more.
const CELL_ENTRIES_PER_CELL: u64 = 4;
const SPARE_CELL_ENTRIES: u64 = 1 << 13;
const CHUNK_ENTRIES: u64 = 1 << 17;
const IMPOSTOR_ENTRIES_PER_CELL: u64 = 1 << 13;
const MAX_IMPOSTOR_ENTRIES: u64 = 1 << 22;
const CLUSTER_ENTRIES: u64 = 1 << 18;
const TILE_ENTRIES: u64 = 1 << 21;
/// Few of the snow's triangles are large.
const SNOW_TILE_ENTRIES: u64 = 1 << 19;
/// For a kind of thing that the frame does not draw.
const UNUSED_ENTRIES: u64 = 64;

#[derive(Clone, PartialEq)]
pub(crate) struct Capacities {
    /// For each queue.
    pub entries: Vec<u64>,
    /// A view too large for one buffer of queues draws its instances in this many turns.
    pub batches: u32,
}

impl Capacities {
    /// What the queues start with for such a frame. That leaves a part of `max_total` entries to grow into.
    pub(super) fn at_start(frame: &FrameInfo, max_total: u64) -> Self {
        let cells = u64::from(frame.world.cell_count());
        let features = frame.world.features();
        let of_kind = |kind, of_meshes, of_snow| match kind {
            glsl::CLUSTER_SOLID => of_meshes,
            glsl::CLUSTER_SEE_THROUGH if features.see_through => of_meshes,
            glsl::CLUSTER_BLANKET | glsl::CLUSTER_SNOW_CAP if frame.has_natural_snow() => of_snow,
            _ => UNUSED_ENTRIES,
        };
        let capacity = |queue| match queue {
            ..CHUNK_QUEUE => cells * CELL_ENTRIES_PER_CELL + SPARE_CELL_ENTRIES,
            CHUNK_QUEUE => CHUNK_ENTRIES,
            IMPOSTOR_QUEUE if features.impostors => {
                (cells * IMPOSTOR_ENTRIES_PER_CELL).min(MAX_IMPOSTOR_ENTRIES)
            }
            IMPOSTOR_QUEUE => UNUSED_ENTRIES,
            FIRST_CLUSTER_QUEUE..FIRST_TILE_QUEUE => {
                of_kind(queue - FIRST_CLUSTER_QUEUE, CLUSTER_ENTRIES, CLUSTER_ENTRIES)
            }
            FIRST_TILE_QUEUE.. => of_kind(queue - FIRST_TILE_QUEUE, TILE_ENTRIES, SNOW_TILE_ENTRIES),
        };
        let mut start = Self { entries: (0..RASTER_QUEUES).map(capacity).collect(), batches: 1 };
        while start.entries[CHUNK_QUEUE as usize..].iter().sum::<u64>() > max_total - max_total / 4 {
            start.halve();
        }
        start
    }

    /// Gives their start to the queues that were unused in frames that started as `before`.
    pub(super) fn start_new_queues(&mut self, before: &Self, now: &Self) {
        for (queue, capacity) in self.entries.iter_mut().enumerate() {
            if before.entries[queue] <= UNUSED_ENTRIES && now.entries[queue] > UNUSED_ENTRIES {
                *capacity = now.entries[queue].max(*capacity);
            }
        }
    }

    /// Every batch takes all the cells. A tile's two entries stay together.
    fn halve(&mut self) {
        for capacity in &mut self.entries[CHUNK_QUEUE as usize..] {
            *capacity = capacity.div_ceil(2).next_multiple_of(2);
        }
    }

    /// Room for `demand`. What `max_total` entries cannot hold is split into more batches.
    pub(super) fn grown(&self, demand: &[u64], max_total: u64) -> Result<Self> {
        let mut grown = Self { entries: grown_capacities(&self.entries, demand), ..*self };
        while grown.entries.iter().sum::<u64>() > max_total {
            if grown.batches == MAX_BATCHES {
                return Err(Error::Device("the view holds more geometry than this device can queue".into()));
            }
            grown.batches *= 2;
            grown.halve();
        }
        Ok(grown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn demand_past_one_buffer_is_split_into_batches() {
        const CLUSTERS: usize = FIRST_CLUSTER_QUEUE as usize;
        let tiny = Capacities { entries: vec![2; RASTER_QUEUES as usize], batches: 1 };
        let mut demand = [0; RASTER_QUEUES as usize];
        demand[CLUSTERS] = 1_000_000;
        let grown = tiny.grown(&demand, 200_000).unwrap();
        assert!(grown.entries.iter().sum::<u64>() <= 200_000);
        assert!(grown.entries[CLUSTERS] * u64::from(grown.batches) >= demand[CLUSTERS]);
        demand[CLUSTERS] = u32::MAX.into();
        assert!(tiny.grown(&demand, 200_000).is_err());
    }
}
