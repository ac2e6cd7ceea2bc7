//! Draws the cascades that are out of date.

use crate::gpu::{Image, Program};
use crate::render::frame_info::FrameInfo;
use crate::render::passes::blended::BlendedLayers;
use crate::render::passes::raster::{MapClearer, RasterFrame, Round, Target};
use crate::render::passes::visibility::Visibility;
use crate::render::recording::{Bindings, Dispatch, Recorder};
use crate::render::shader::program;
use crate::{Result, glsl};
use std::ffi::CStr;
use std::sync::Arc;

const SHELTER_LABEL: &CStr = c"shelter maps";
const SHADOW_LABEL: &CStr = c"shadow maps";

/// The cascades to draw anew into one image.
pub(crate) struct StaleCascades {
    pub(super) target: Target,
    pub(super) image: Arc<Image>,
    pub(super) views: Vec<glsl::View>,
    /// The image in which pixels mark their pages, if any of the cascades is partial.
    pub(super) page_marks: Option<Arc<Image>>,
}

/// What later passes read: `depth_maps`, `shelter_maps`, `sun_maps`, `marked_pages`, and all of the blanket.
pub(crate) struct DepthMaps {
    pub bindings: Bindings,
    pub blanket_tiles: u32,
    /// `sun_maps` is ready once [`ShadowPass`] has drawn these.
    pub(super) stale_shadows: Option<StaleCascades>,
}

impl StaleCascades {
    pub(super) fn draw(
        &self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        raster: &mut RasterFrame,
        clear: &MapClearer,
        maps: &DepthMaps,
    ) -> Result<()> {
        let mut view_block = glsl::CascadeViewBlock::default();
        view_block.cascade_views[..self.views.len()].copy_from_slice(&self.views);
        let bindings = maps
            .bindings
            .clone()
            .with("depth_map", &self.image)
            .with("cascade_views", recorder.uniform(&view_block)?);
        let label = if self.target == Target::SunMap { SHADOW_LABEL } else { SHELTER_LABEL };
        let [side, _] = self.image.description().size;
        let round = Round::of_maps(self.target, self.views.len() as u32, side, bindings).labelled(label);
        let round = Round { blanket_tiles: maps.blanket_tiles, ..round };
        clear.record(recorder, &round);
        raster.draw(frame, recorder, &round)
    }
}

/// Draws the sun's map. It follows the camera's rounds, whose pixels say which pages are needed.
pub(crate) struct ShadowPass {
    clear: MapClearer,
    mark_pages: Arc<Program>,
}

impl Default for ShadowPass {
    fn default() -> Self {
        Self { clear: MapClearer::default(), mark_pages: program!("passes/depth_maps/mark_pages.comp") }
    }
}

impl ShadowPass {
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        raster: &mut RasterFrame,
        maps: &DepthMaps,
        visibility: &Visibility,
        blended: &BlendedLayers,
    ) -> Result<()> {
        let Some(stale) = &maps.stale_shadows else { return Ok(()) };
        if let Some(marks) = &stale.page_marks {
            recorder.encoder.zero_image(marks)?;
            let bindings = maps
                .bindings
                .clone()
                .and(&visibility.bindings)
                .and(&blended.bindings)
                .with("made_marks", marks);
            recorder.run_filter(Dispatch::new(SHADOW_LABEL, &self.mark_pages, bindings), frame.size(), 1);
        }
        stale.draw(frame, recorder, raster, &self.clear, maps)
    }
}
