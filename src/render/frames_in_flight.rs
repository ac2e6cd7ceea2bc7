//! Two command buffers, so that the CPU records one frame while the GPU draws the last.

use super::FrameReport;
use super::plan::Plan;
use super::queues::{Capacities, Demand, Queues};
use crate::Result;
use crate::gpu::{Buffer, Commands, Gpu};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Reports that nobody takes are dropped, oldest first, past this many.
const MOST_REPORTS: usize = 1024;

pub(super) struct Slot {
    pub commands: Commands,
    /// The frame copies its queue heads here.
    pub heads: Arc<Buffer>,
    /// The host's side of the frame's instance edits.
    pub edits: Option<Arc<Buffer>>,
    pub submitted: Option<Submitted>,
}

pub(super) struct Submitted {
    pub plan: Plan,
    pub capacities: Capacities,
    pub started: Instant,
    pub cpu: Duration,
}

pub(super) struct FramesInFlight {
    /// The older first.
    pub slots: [Slot; 2],
    pub reports: VecDeque<FrameReport>,
    /// What an overflowing frame asked for, until the queues have grown.
    pub overflow: Option<Demand>,
}

impl FramesInFlight {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let slot = || -> Result<Slot> {
            let heads = Buffer::on_host(gpu, "queue heads read back", Queues::MOST_HEAD_BYTES)?;
            Ok(Slot { commands: Commands::new(gpu)?, heads, edits: None, submitted: None })
        };
        Ok(Self { slots: [slot()?, slot()?], reports: VecDeque::new(), overflow: None })
    }

    /// Waits for the frame in a slot, and reports on it.
    pub fn retire(&mut self, index: usize) -> Result<()> {
        let slot = &mut self.slots[index];
        let Some(Submitted { plan, capacities, started, cpu }) = slot.submitted.take() else { return Ok(()) };
        slot.commands.wait()?;
        let finished = Instant::now();
        let demand = slot.heads.with_bytes(|bytes| Demand::read(bytes, &plan));
        let complete = demand.fits(&capacities);
        if self.reports.len() == MOST_REPORTS {
            self.reports.pop_front();
        }
        self.reports.push_back(FrameReport {
            started,
            cpu,
            finished,
            gpu: slot.commands.times(),
            counts: demand.counts,
            complete,
        });
        if !complete {
            self.overflow = Some(demand);
        }
        Ok(())
    }

    pub fn retire_all(&mut self) -> Result<()> {
        (0..self.slots.len()).try_for_each(|index| self.retire(index))
    }

    /// Retires the frames that have finished already. A failure shows again when the next is drawn.
    pub fn poll(&mut self) {
        for index in 0..self.slots.len() {
            if !self.slots[index].commands.is_finished().unwrap_or(false) || self.retire(index).is_err() {
                return;
            }
        }
    }
}
