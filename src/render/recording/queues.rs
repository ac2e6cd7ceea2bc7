//! The work queues of `glsl/common/queues.glsl`: their buffers, and how full each frame made them.

use super::cached::CachedBuffer;
use super::dispatch::Bindings;
use crate::Result;
use crate::glsl::{QueueBlock, QueueHead, QueueRange};
use crate::gpu::{Attachments, Buffer, BufferSlice, Completion, Encoder, Gpu, Readback, Work};
use std::collections::VecDeque;
use std::mem::offset_of;
use std::sync::Arc;

type Entry = [u32; 2];

/// Capacities are multiples of this.
const CAPACITY_STEP: u64 = 64;

/// A group of queues that share their buffers.
#[derive(Default)]
pub(crate) struct Queues {
    heads: CachedBuffer<QueueHead>,
    entries: CachedBuffer<Entry>,
    /// Of the frames that have not been seen to finish, the oldest first.
    usages: VecDeque<Arc<QueueUsage>>,
}

impl Queues {
    pub const ENTRY_BYTES: u64 = size_of::<Entry>() as u64;

    /// The most entries that any newly finished frame asked of each queue. Frames that had other
    /// capacities have been answered already.
    pub fn take_demand(&mut self, capacities: &[u64]) -> Vec<u64> {
        let mut most = vec![0; capacities.len()];
        while let Some(demand) = self.usages.front().and_then(|usage| usage.demand()) {
            if self.usages.pop_front().is_some_and(|usage| usage.capacities == capacities) {
                most.iter_mut().zip(demand).for_each(|(most, asked)| *most = asked.max(*most));
            }
        }
        most
    }

    /// For a frame of up to `max_rounds`.
    pub fn begin_frame(&mut self, gpu: &Gpu, capacities: &[u64], max_rounds: u32) -> Result<QueuesInFrame> {
        let entries = self.entries.get(gpu, "queue entries", capacities.iter().sum::<u64>() as usize)?;
        self.begin_frame_in(gpu, entries.whole(), capacities, max_rounds)
    }

    /// The same, with the entries in a buffer of the caller's.
    pub fn begin_frame_in(
        &mut self,
        gpu: &Gpu,
        entries: BufferSlice,
        capacities: &[u64],
        max_rounds: u32,
    ) -> Result<QueuesInFrame> {
        let heads = self.heads.get(gpu, "queue heads", max_rounds as usize * capacities.len())?;
        Ok(QueuesInFrame { heads, entries, capacities: capacities.to_vec(), rounds_begun: 0 })
    }

    /// [Empties](QueuesInFrame::empty) them, and has [`take_demand`](Self::take_demand) count this frame.
    pub fn end_frame(&mut self, encoder: &mut Encoder, queues: QueuesInFrame) -> Result<Arc<QueueUsage>> {
        let head_count = queues.used_heads();
        let heads = queues.empty(encoder)?;
        let usage = Arc::new(QueueUsage {
            readback: Readback::new(
                encoder.gpu(),
                "queue heads read back",
                head_count * size_of::<QueueHead>(),
            )?,
            heads,
            capacities: queues.capacities,
            completion: encoder.completion().clone(),
        });
        self.usages.push_back(usage.clone());
        Ok(usage)
    }
}

/// Capacities with half as much again as was asked, for each queue that was nearly full. Growing before
/// it overflows spares the frames that would have had holes.
pub(crate) fn grown_capacities(capacities: &[u64], demand: &[u64]) -> Vec<u64> {
    let grow = |(&capacity, &asked): (&u64, &u64)| {
        let is_nearly_full = asked > capacity - capacity / 8;
        if is_nearly_full { (asked + asked / 2).next_multiple_of(CAPACITY_STEP) } else { capacity }
    };
    capacities.iter().zip(demand).map(grow).collect()
}

/// One frame's use of a group of queues.
pub(crate) struct QueuesInFrame {
    heads: Buffer<QueueHead>,
    entries: BufferSlice,
    capacities: Vec<u64>,
    rounds_begun: u32,
}

impl QueuesInFrame {
    /// Empties the heads of the rounds that were begun, and returns those. `encoder` must come before their steps.
    pub fn empty(&self, encoder: &mut Encoder) -> Result<BufferSlice> {
        let heads = self.heads.slice(0..self.used_heads())?;
        encoder.zero_buffer(&heads)?;
        Ok(heads)
    }

    fn used_heads(&self) -> usize {
        self.rounds_begun.max(1) as usize * self.capacities.len()
    }

    /// Where each queue's entries lie. A draw takes `vertices_per_entry` for each.
    pub fn block(&self, vertices_per_entry: u32) -> QueueBlock {
        let mut block = QueueBlock { vertices_per_entry, ..Default::default() };
        let mut first_entry = 0;
        for (range, &capacity) in block.ranges.iter_mut().zip(&self.capacities) {
            *range = QueueRange { first_entry, capacity: capacity as u32, ..Default::default() };
            first_entry += range.capacity;
        }
        block
    }

    /// `block` is where [`block`](Self::block) was sent.
    pub fn bindings(&self, block: BufferSlice) -> Bindings {
        Bindings::default()
            .with("queue_layout", block)
            .with("queue_heads", self.heads.whole())
            .with("queue_entries", self.entries.clone())
    }

    /// Returns the index of the round's first head.
    pub fn begin_round(&mut self) -> u32 {
        self.rounds_begun += 1;
        (self.rounds_begun - 1) * self.capacities.len() as u32
    }

    /// As many workgroups as the queue with this head asks for.
    pub fn dispatch_for(&self, head: u32) -> Result<Work> {
        Ok(Work::Indirect(self.head_from(head, offset_of!(QueueHead, groups_x))?))
    }

    /// An instance for each of its entries, over an area of this size.
    pub fn draw_for(&self, head: u32, size: [u32; 2], attachments: Option<Attachments>) -> Result<Work> {
        let arguments = self.head_from(head, offset_of!(QueueHead, vertices_per_entry))?;
        Ok(Work::Draw { arguments, size, attachments })
    }

    fn head_from(&self, head: u32, offset: usize) -> Result<BufferSlice> {
        let head = head as usize;
        self.heads.slice(head..head + 1)?.narrow(offset as u64..size_of::<QueueHead>() as u64)
    }
}

/// What a frame put in its queues, or tried to. It is known once the frame has finished.
pub(crate) struct QueueUsage {
    heads: BufferSlice,
    readback: Arc<Readback>,
    capacities: Vec<u64>,
    completion: Completion,
}

impl QueueUsage {
    pub(super) fn record_readback(&self, encoder: &mut Encoder) -> Result<()> {
        encoder.read_buffer(&self.heads, &self.readback)
    }

    /// The heads of all rounds, one round after another.
    pub fn read<T>(&self, visit: impl FnOnce(&[QueueHead]) -> T) -> Option<T> {
        self.readback.read(visit)
    }

    /// The most that any round asked of each queue; nothing, if the frame failed before it was read back.
    fn demand(&self) -> Option<Vec<u64>> {
        self.completion.time()?;
        let queue_count = self.capacities.len();
        let most_asked = |heads: &[QueueHead]| {
            let of_queue =
                |queue| heads.iter().skip(queue).step_by(queue_count).map(|head| u64::from(head.count)).max();
            (0..queue_count).filter_map(of_queue).collect()
        };
        Some(self.read(most_asked).unwrap_or_default())
    }

    pub fn has_finished(&self) -> bool {
        self.completion.time().is_some()
    }

    pub fn has_overflowed(&self) -> bool {
        self.demand().is_some_and(|demand| {
            demand.iter().zip(&self.capacities).any(|(asked, capacity)| asked > capacity)
        })
    }
}
