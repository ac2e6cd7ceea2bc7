//! What a finished frame tells about itself.

use super::recording::QueueUsage;
use crate::gpu::{Completion, Encoder, PassTimer};
use crate::{GpuTimes, Result};
use serde::Serialize;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Reports that nobody takes are dropped, oldest first, past this many.
const MAX_REPORTS: usize = 1024;

/// What survived each stage of culling in the camera's view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Cells of 64 instances.
    pub cells: u64,
    /// Instances, as meshes or as impostors.
    pub instances: u64,
    /// Those that were drawn as impostors.
    pub impostors: u64,
    /// Clusters of up to 64 triangles.
    pub clusters: u64,
    /// The triangles of those clusters.
    pub triangles: u64,
}

/// The times and counts of one frame.
#[derive(Clone, Debug)]
pub struct FrameReport {
    /// When the CPU began it.
    pub started: Instant,
    /// How long the CPU took to record it, and a [`Renderer`](crate::Renderer) to submit it.
    pub cpu: Duration,
    /// When the CPU saw that it had finished.
    pub finished: Instant,
    /// `None` on a queue without timestamps, or if the driver lost one.
    pub gpu: Option<GpuTimes>,
    /// What survived culling.
    pub counts: Counts,
    /// False if a queue overflowed and geometry was left out. The queue has grown since.
    pub complete: bool,
}

/// A frame that the GPU may still be drawing.
pub(super) struct RecordedFrame {
    pub started: Instant,
    pub cpu: Duration,
    pub completion: Completion,
    pub timer: PassTimer,
    pub queue_usages: Vec<Arc<QueueUsage>>,
    /// To be called once it has finished.
    pub counts: Box<dyn FnOnce() -> Counts + Send + Sync>,
}

/// Turns a view's frames into reports as they finish.
#[derive(Default)]
pub(super) struct Reports {
    /// The oldest first.
    in_flight: VecDeque<RecordedFrame>,
    finished: VecDeque<FrameReport>,
    spare_timers: Vec<PassTimer>,
    /// Since the view last asked.
    has_overflowed: bool,
    incomplete_frames: u64,
}

impl Reports {
    pub fn start_timer(&mut self, encoder: &mut Encoder) -> Result<PassTimer> {
        self.collect();
        let mut timer = self.spare_timers.pop().map_or_else(|| PassTimer::new(encoder.gpu()), Ok)?;
        timer.start(encoder)?;
        Ok(timer)
    }

    pub fn add(&mut self, frame: RecordedFrame) {
        self.in_flight.push_back(frame);
    }

    /// Counts all time until now toward the last frame's CPU time.
    pub fn note_submission(&mut self) {
        if let Some(frame) = self.in_flight.back_mut() {
            frame.cpu = frame.started.elapsed();
        }
    }

    pub fn take(&mut self) -> Vec<FrameReport> {
        self.collect();
        self.finished.drain(..).collect()
    }

    /// Whether a frame has overflowed a queue since the last was recorded.
    pub fn has_overflowed(&mut self) -> bool {
        self.collect();
        self.has_overflowed
    }

    /// The same, but only once.
    pub fn take_overflow(&mut self) -> bool {
        self.collect();
        std::mem::take(&mut self.has_overflowed)
    }

    /// How many frames have overflowed a queue, of all that have finished.
    pub fn incomplete_frames(&mut self) -> u64 {
        self.collect();
        self.incomplete_frames
    }

    fn collect(&mut self) {
        while let Some(finished) = self.in_flight.front().and_then(|frame| frame.completion.time())
            && let Some(mut frame) = self.in_flight.pop_front()
        {
            let complete = !frame.queue_usages.iter().any(|usage| usage.has_overflowed());
            self.has_overflowed |= !complete;
            self.incomplete_frames += u64::from(!complete);
            if self.finished.len() == MAX_REPORTS {
                self.finished.pop_front();
            }
            self.finished.push_back(FrameReport {
                started: frame.started,
                cpu: frame.cpu,
                finished,
                gpu: frame.timer.read(),
                counts: (frame.counts)(),
                complete,
            });
            self.spare_timers.push(frame.timer);
        }
    }
}
