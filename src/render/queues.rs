//! The work queues of `queues.glsl`: their sizes, and how they grow after an overflow.

use super::Counts;
use super::plan::{Plan, Round};
use super::rounds::Phase;
use super::uniforms::shader_struct;
use super::user_shaders::MOST_USER_SHADERS;
use crate::geometry::CLUSTER_TRIANGLES;
use crate::gpu::{Buffer, Gpu};
use crate::{Error, Result};
use bytemuck::Zeroable;
use std::sync::Arc;

pub(super) const CELLS: usize = 0;
pub(super) const FAR_CELLS: usize = 1;
pub(super) const CHUNKS: usize = 2;
pub(super) const IMPOSTORS: usize = 3;
/// These two are followed by one for each other kind of cluster.
pub(super) const CLUSTERS: usize = 4;
pub(super) const TILES: usize = 7;
/// The queues of a round. After them come the pixels of each of the users' shaders.
pub(super) const IN_ROUND: usize = 10;
pub(super) const ALL: usize = IN_ROUND + MOST_USER_SHADERS;

const ENTRY_BYTES: u64 = 8;
const MOST_BATCHES: u32 = 256;
/// Four rounds for each batch, and room for the two shading passes' queues.
const MOST_HEADS: usize = 4 * MOST_BATCHES as usize * IN_ROUND + 4 * ALL;

shader_struct! {
    struct QueueHead {
        groups_x: u32,
        groups_y: u32,
        groups_z: u32,
        vertex_count: u32,
        count: u32,
        first_vertex: u32,
        first_instance: u32,
        padding: [u32; 25],
        tally: u32,
        more_padding: [u32; 31],
    }
}

/// How many entries each queue holds, and in how many batches instances are drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Capacities {
    entries: [u64; ALL],
    pub batches: u32,
}

impl Capacities {
    pub fn for_scene(slots: usize) -> Self {
        let (slots, mut entries) = (slots as u64, [0; ALL]);
        entries[CELLS..CHUNKS].fill(slots / 16 + 64);
        entries[CHUNKS] = 1 << 17;
        entries[IMPOSTORS] = (slots * 128).min(1 << 22);
        entries[CLUSTERS..TILES].fill(1 << 18);
        entries[TILES..IN_ROUND].fill(1 << 21);
        Self { entries, batches: 1 }
    }

    #[cfg(test)]
    pub fn tiny(batches: u32) -> Self {
        Self { entries: [2; ALL], batches }
    }

    /// Each queue's first entry and capacity.
    pub fn ranges(&self) -> [[u32; 4]; ALL] {
        let mut end = 0;
        self.entries.map(|capacity| {
            end += capacity;
            [(end - capacity) as u32, capacity as u32, 0, 0]
        })
    }

    fn total(&self) -> u64 {
        self.entries.iter().sum()
    }

    /// Room for `demand`, with some to spare. What one buffer cannot hold is split into more batches.
    fn grown(mut self, demand: &[u64; ALL], most_total: u64) -> Result<Self> {
        for (capacity, &demand) in
            self.entries.iter_mut().zip(demand).filter(|(capacity, demand)| **demand > **capacity)
        {
            *capacity = (demand + demand / 2).next_multiple_of(64);
        }
        while self.total() > most_total {
            if self.batches == MOST_BATCHES {
                return Err(Error::Device("the view holds more geometry than this device can queue".into()));
            }
            self.batches *= 2;
            self.entries[CHUNKS..IN_ROUND]
                .iter_mut()
                .for_each(|capacity| *capacity = capacity.div_ceil(128) * 64);
        }
        Ok(self)
    }
}

pub(super) struct Queues {
    pub heads: Arc<Buffer>,
    /// Copied over the heads as a frame begins.
    pub empty_heads: Arc<Buffer>,
    pub entries: Arc<Buffer>,
    pub capacities: Capacities,
}

impl Queues {
    pub const MOST_HEAD_BYTES: u64 = (MOST_HEADS * size_of::<QueueHead>()) as u64;

    pub fn new(gpu: &Gpu, capacities: Capacities) -> Result<Self> {
        let vertex_count = 3 * CLUSTER_TRIANGLES as u32;
        let empty = QueueHead { groups_y: 1, groups_z: 1, vertex_count, ..QueueHead::zeroed() };
        Ok(Self {
            heads: Buffer::new(gpu, "queue heads", Self::MOST_HEAD_BYTES)?,
            empty_heads: Buffer::filled(gpu, "empty queue heads", MOST_HEADS, std::iter::repeat(empty))?,
            entries: Buffer::new(gpu, "queue entries", capacities.total() * ENTRY_BYTES)?,
            capacities,
        })
    }

    pub fn head_bytes(plan: &Plan) -> u64 {
        u64::from(plan.rounds) * (IN_ROUND * size_of::<QueueHead>()) as u64
    }

    pub fn dispatch_offset(round: Round, queue: usize) -> u64 {
        ((round.number as usize * IN_ROUND + queue) * size_of::<QueueHead>()) as u64
    }

    pub fn draw_offset(round: Round, queue: usize) -> u64 {
        Self::dispatch_offset(round, queue) + std::mem::offset_of!(QueueHead, vertex_count) as u64
    }

    /// Larger queues, that hold what a frame asked for.
    pub fn grown(&self, gpu: &Gpu, demand: &Demand) -> Result<Self> {
        let most_bytes = u64::from(gpu.limits().max_storage_buffer_range).min(1 << 30);
        Self::new(gpu, self.capacities.grown(&demand.entries, most_bytes / ENTRY_BYTES - 2)?)
    }
}

/// What a finished frame put in its queues, or tried to.
pub(super) struct Demand {
    entries: [u64; ALL],
    pub counts: Counts,
}

impl Demand {
    pub fn read(head_bytes: &[u8], plan: &Plan) -> Self {
        let heads: &[QueueHead] = bytemuck::cast_slice(&head_bytes[..Queues::head_bytes(plan) as usize]);
        let of_round = |number: u32| &heads[number as usize * IN_ROUND..];
        let mut entries = [0; ALL];
        let mut note = |heads: &[QueueHead]| {
            entries.iter_mut().zip(heads).for_each(|(most, it)| *most = u64::from(it.count).max(*most))
        };
        (0..plan.shading_rounds.first().copied().unwrap_or(plan.rounds))
            .for_each(|it| note(&of_round(it)[..IN_ROUND]));
        plan.shading_rounds.iter().for_each(|&number| note(&of_round(number)[..ALL]));

        let mut counts = Counts::default();
        for round in &plan.camera_rounds {
            let heads = of_round(round.number);
            let count = |queues: std::ops::Range<usize>| {
                heads[queues].iter().map(|it| u64::from(it.count)).sum::<u64>()
            };
            // The late phase walks the early one's cells again, and so does every batch.
            if round.phase != Phase::Early as u32 {
                counts.cells = count(CELLS..CHUNKS);
            }
            let impostors = u64::from(heads[IMPOSTORS].tally) + u64::from(heads[FAR_CELLS].tally);
            counts.impostors += impostors;
            counts.instances += impostors + u64::from(heads[CHUNKS].tally);
            counts.clusters += count(CLUSTERS..TILES);
            counts.triangles += u64::from(heads[CLUSTERS].tally);
        }
        Self { entries, counts }
    }

    pub fn fits(&self, capacities: &Capacities) -> bool {
        self.entries.iter().zip(capacities.entries).all(|(&demand, capacity)| demand <= capacity)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn demand_past_one_buffer_is_split_into_batches() {
        let mut demand = [0; ALL];
        demand[CLUSTERS] = 1_000_000;
        let grown = Capacities::tiny(1).grown(&demand, 200_000).unwrap();
        assert!(grown.total() <= 200_000);
        assert!(grown.entries[CLUSTERS] * u64::from(grown.batches) >= demand[CLUSTERS]);
        demand[CLUSTERS] = u32::MAX.into();
        assert!(Capacities::tiny(1).grown(&demand, 200_000).is_err());
    }
}
