//! Puts the body of natural snow into the visibility buffer.

use super::depth_maps::DepthMaps;
use super::visibility::Visibility;
use crate::Result;
use crate::gpu::Program;
use crate::render::frame_info::FrameInfo;
use crate::render::recording::{Dispatch, Queues, Recorder, thread_per_pixel};
use crate::render::shader::program;
use std::sync::Arc;

pub(crate) struct SnowBodyPass {
    program: Arc<Program>,
    /// Of the pixels that show more than a plain sheet.
    queues: Queues,
}

impl Default for SnowBodyPass {
    fn default() -> Self {
        Self { program: program!("passes/snow_body/snow_body.comp"), queues: Queues::default() }
    }
}

impl SnowBodyPass {
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        visibility: &Visibility,
        maps: &DepthMaps,
    ) -> Result<()> {
        if !frame.shows_snow_body() {
            return Ok(());
        }
        // It has room for every pixel, so it need not be watched.
        let entries =
            recorder.scratch.lists.get::<[u32; 2]>(frame.gpu(), "snow pixels", frame.pixel_count())?;
        let mut queue = self.queues.begin_frame_in(frame.gpu(), entries, &[frame.pixel_count() as u64], 1)?;
        let head = queue.begin_round();
        let bindings = recorder.bind_queues(&queue)?.and(&visibility.bindings).and(&maps.bindings);
        let dispatch = Dispatch::new(c"snow body", &self.program, bindings);
        recorder.run(dispatch.clone().specialize("TAKES_QUEUE", false), thread_per_pixel(frame.size(), 1));
        recorder.run(dispatch.specialize("TAKES_QUEUE", true), queue.dispatch_for(head)?);
        queue.empty(recorder.encoder).map(drop)
    }
}
