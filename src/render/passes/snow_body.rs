//! Puts the body of natural snow into the visibility buffer.

use super::depth_maps::DepthMaps;
use super::visibility::Visibility;
use crate::gpu::Program;
use crate::render::frame_info::FrameInfo;
use crate::render::recording::{Dispatch, Recorder, thread_per_pixel};
use crate::render::shader::program;
use std::sync::Arc;

pub(crate) struct SnowBodyPass {
    program: Arc<Program>,
}

impl Default for SnowBodyPass {
    fn default() -> Self {
        Self { program: program!("passes/snow_body/snow_body.comp") }
    }
}

impl SnowBodyPass {
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        visibility: &Visibility,
        maps: &DepthMaps,
    ) {
        if frame.shows_snow_body() {
            let bindings = visibility.bindings.clone().and(&maps.bindings);
            let dispatch = Dispatch::new(c"snow body", &self.program, bindings);
            recorder.run(dispatch, thread_per_pixel(frame.gpu(), frame.size(), 1));
        }
    }
}
