//! How large the rasteriser's queues are, and how they grow.

use crate::glsl::{self, CHUNK_QUEUE, FIRST_CLUSTER_QUEUE, FIRST_TILE_QUEUE, IMPOSTOR_QUEUE, RASTER_QUEUES};
use crate::render::frame_info::FrameInfo;
use crate::render::recording::grown_capacities;
use crate::{Error, Result};

const MAX_BATCHES: u32 = 256;
/// A slow GPU draws so many clusters, or the tiles in so many entries, in about a second. More go into further batches,
/// so that each can be submitted by itself.
const MAX_QUICK_CLUSTERS: u64 = 1 << 21;
const MAX_QUICK_TILE_ENTRIES: u64 = 1 << 23;
/// Batches cannot divide one instance, so beyond this many they are added only for want of memory.
const MAX_BATCHES_FOR_TIME: u32 = 64;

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
            glsl::CLUSTER_SEE_THROUGH if frame.has_see_through_clusters() => of_meshes,
            glsl::CLUSTER_SHEETS | glsl::CLUSTER_PATCHES | glsl::CLUSTER_SNOW_CAP
                if frame.has_natural_snow() =>
            {
                of_snow
            }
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

    /// The longest that one dispatch can take, as a share of what is quick enough.
    fn load(&self) -> f64 {
        let (clusters, tiles) =
            self.entries[FIRST_CLUSTER_QUEUE as usize..].split_at(glsl::CLUSTER_KINDS as usize);
        let share = |entries: &[u64], quick: u64| {
            entries.iter().max().map_or(0.0, |&most| most as f64 / quick as f64)
        };
        share(clusters, MAX_QUICK_CLUSTERS).max(share(tiles, MAX_QUICK_TILE_ENTRIES))
    }

    /// Whether a round may take too long to share a submission with others.
    pub(super) fn is_heavy(&self) -> bool {
        const MAX_LIGHT_LOAD: f64 = 0.3;
        self.load() > MAX_LIGHT_LOAD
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
        while grown.entries.iter().sum::<u64>() > max_total
            || (grown.load() > 1.0 && grown.batches < MAX_BATCHES_FOR_TIME)
        {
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
    fn a_view_that_a_slow_gpu_would_take_seconds_over_is_split_into_batches() {
        const CLUSTERS: usize = FIRST_CLUSTER_QUEUE as usize;
        let usual = Capacities { entries: vec![CLUSTER_ENTRIES; RASTER_QUEUES as usize], batches: 1 };
        let mut demand = [0; RASTER_QUEUES as usize];
        demand[CLUSTERS] = 20_000_000;
        let grown = usual.grown(&demand, u64::MAX).unwrap();
        assert!(grown.entries[CLUSTERS] <= MAX_QUICK_CLUSTERS);
        assert!(grown.entries[CLUSTERS] * u64::from(grown.batches) >= demand[CLUSTERS]);
        assert!(grown.is_heavy() && !usual.is_heavy());
    }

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
