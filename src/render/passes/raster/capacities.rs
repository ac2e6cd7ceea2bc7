//! How large the rasteriser's queues are, and how they grow.

use crate::glsl::{CHUNK_QUEUE, FIRST_CLUSTER_QUEUE, FIRST_TILE_QUEUE, IMPOSTOR_QUEUE, RASTER_QUEUES};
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

#[derive(Clone, PartialEq)]
pub(crate) struct Capacities {
    /// For each queue.
    pub entries: Vec<u64>,
    /// A view too large for one buffer of queues draws its instances in this many turns.
    pub batches: u32,
}

impl Capacities {
    pub(super) fn for_cells(cell_count: u32) -> Self {
        let cells = u64::from(cell_count);
        let capacity = |queue| match queue {
            ..CHUNK_QUEUE => cells * CELL_ENTRIES_PER_CELL + SPARE_CELL_ENTRIES,
            CHUNK_QUEUE => CHUNK_ENTRIES,
            IMPOSTOR_QUEUE => (cells * IMPOSTOR_ENTRIES_PER_CELL).min(MAX_IMPOSTOR_ENTRIES),
            FIRST_CLUSTER_QUEUE..FIRST_TILE_QUEUE => CLUSTER_ENTRIES,
            FIRST_TILE_QUEUE.. => TILE_ENTRIES,
        };
        Self { entries: (0..RASTER_QUEUES).map(capacity).collect(), batches: 1 }
    }

    /// Room for `demand`. What `max_total` entries cannot hold is split into more batches.
    pub(super) fn grown(&self, demand: &[u64], max_total: u64) -> Result<Self> {
        let mut grown = Self { entries: grown_capacities(&self.entries, demand), ..*self };
        while grown.entries.iter().sum::<u64>() > max_total {
            if grown.batches == MAX_BATCHES {
                return Err(Error::Device("the view holds more geometry than this device can queue".into()));
            }
            grown.batches *= 2;
            // Every batch takes all the cells. A tile's two entries stay together.
            for capacity in &mut grown.entries[CHUNK_QUEUE as usize..] {
                *capacity = capacity.div_ceil(2).next_multiple_of(2);
            }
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
