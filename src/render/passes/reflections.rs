//! Traces the rays that shading has asked for on smooth surfaces, and adds what they find.

use super::probes::RayBudget;
use crate::Result;
use crate::glsl::ReflectionConstants;
use crate::gpu::{BufferSlice, Program};
use crate::render::frame_info::FrameInfo;
use crate::render::recording::{Bindings, Dispatch, Job, Recorder, thread_per_pixel_in_bands};
use crate::render::shader::program;
use std::sync::Arc;

const MAX_RAYS_IN_SUBMISSION: u32 = 1_100_000;

/// It runs in the middle of shading, since glass is laid over the mirror images.
pub(crate) struct Reflections {
    program: Arc<Program>,
}

impl Default for Reflections {
    fn default() -> Self {
        Self { program: program!("passes/reflections/reflections.comp") }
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

    /// `bindings` are those of shading.
    pub fn rays(&self, frame: &FrameInfo, bindings: &Bindings) -> Option<Job> {
        let budget = RayBudget::of(frame);
        let square_side = budget.mirror_spacing as i32;
        let constants =
            ReflectionConstants { square_side, ray_steps: budget.ray_steps, ..Default::default() };
        let squares = frame.size().map(|side| side.div_ceil(budget.mirror_spacing));
        let dispatch = || Dispatch::new(c"reflections", &self.program, bindings.clone()).push(&constants);
        frame
            .has_reflections()
            .then(|| (dispatch(), thread_per_pixel_in_bands(frame.gpu(), squares, MAX_RAYS_IN_SUBMISSION)))
    }
}
