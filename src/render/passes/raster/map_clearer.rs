//! Empties the layers of a depth map that a round is about to draw.

use super::round::Round;
use crate::glsl::{CASCADE_CLEAR_HEIGHT, CASCADE_CLEAR_WIDTH};
use crate::gpu::{Program, Work};
use crate::render::recording::{Dispatch, Recorder};
use crate::render::shader::program;
use std::sync::Arc;

pub(crate) struct MapClearer(Arc<Program>);

impl Default for MapClearer {
    fn default() -> Self {
        Self(program!("passes/depth_maps/clear_cascades.comp"))
    }
}

impl MapClearer {
    pub fn record(&self, recorder: &mut Recorder, round: &Round) {
        let [width, height] = round.size;
        let groups = [width / CASCADE_CLEAR_WIDTH, height / CASCADE_CLEAR_HEIGHT, round.view_count];
        let label = round.labels().raster;
        recorder.run(Dispatch::new(label, &self.0, round.bindings.clone()), Work::Groups(groups));
    }
}
