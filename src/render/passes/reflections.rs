//! Traces the rays that shading has asked for on smooth surfaces, and adds what they find.

use super::probes::RayBudget;
use crate::Result;
use crate::glsl::{BLOCK_WIDTH, ReflectionConstants};
use crate::gpu::{BufferSlice, Program};
use crate::render::frame_info::FrameInfo;
use crate::render::recording::{Bindings, Dispatch, Job, Queues, Recorder, thread_per_pixel};
use crate::render::shader::program;
use std::ffi::CStr;
use std::sync::Arc;

const LABEL: &CStr = c"reflections";
const MAX_RAYS_IN_SUBMISSION: u32 = 1_100_000;

/// It runs in the middle of shading, since glass is laid over the mirror images.
pub(crate) struct Reflections {
    find_senders: Arc<Program>,
    trace: Arc<Program>,
    /// Of the pixels that send a ray.
    queues: Queues,
}

impl Default for Reflections {
    fn default() -> Self {
        Self {
            find_senders: program!("passes/reflections/find_senders.comp"),
            trace: program!("passes/reflections/reflections.comp"),
            queues: Queues::default(),
        }
    }
}

impl Reflections {
    /// Where shading leaves its requests.
    pub fn mirrors(frame: &FrameInfo, recorder: &mut Recorder) -> Result<Option<BufferSlice>> {
        if !frame.has_reflections() {
            return Ok(None);
        }
        recorder.scratch.lists.get::<[u32; 2]>(frame.gpu(), "mirrors", frame.pixel_count()).map(Some)
    }

    /// `bindings` are those of shading. `other_rays` run beside these, since all rays keep few threads busy for long.
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        bindings: &Bindings,
        mut other_rays: Vec<Job>,
    ) -> Result<()> {
        let budget = RayBudget::of(frame);
        if !frame.has_reflections() || !budget.sends_any(frame) {
            recorder.run_side_by_side(c"rays", frame.overlaps_passes(), other_rays);
            return Ok(());
        }
        let [columns, rows] = frame.size().map(|side| side.div_ceil(budget.mirror_spacing));
        // Whole blocks of threads, which are no higher than wide.
        let band_rows = (MAX_RAYS_IN_SUBMISSION / columns).min(rows).next_multiple_of(BLOCK_WIDTH);
        // It has room for every square of a band, so it need not be watched.
        let capacity = u64::from(columns * band_rows);
        let mut queue = self.queues.begin_frame(frame.gpu(), &[capacity], rows.div_ceil(band_rows))?;
        let bindings = bindings.clone().and(&recorder.bind_queues(&queue)?);

        // Each of several bands has a submission to itself.
        let has_bands = band_rows < rows;
        if has_bands {
            recorder.end_submission();
        }
        for first_row in (0..rows).step_by(band_rows as usize) {
            let constants = ReflectionConstants {
                square_side: budget.mirror_spacing as i32,
                ray_steps: budget.ray_steps,
                first_row: first_row as i32,
                queue_head: queue.begin_round(),
            };
            let dispatch = |program| Dispatch::new(LABEL, program, bindings.clone()).push(&constants);
            recorder.run(dispatch(&self.find_senders), thread_per_pixel([columns, band_rows], 1));
            let mut rays = std::mem::take(&mut other_rays);
            rays.push((dispatch(&self.trace), queue.dispatch_for(constants.queue_head)?));
            recorder.run_side_by_side(c"rays", frame.overlaps_passes(), rays);
            if has_bands {
                recorder.end_submission();
            }
        }
        queue.empty(recorder.encoder).map(drop)
    }
}
