//! Sorts the blended surfaces in front of the opaque picture into layers, pixel by pixel.

use super::raster::{Phase, RasterFrame, Round, Target};
use super::visibility::{Visibility, WordClearer};
use crate::render::frame_info::FrameInfo;
use crate::render::recording::{Bindings, CachedBuffer, Recorder};
use crate::{Result, glsl};

/// What later passes read: `blended_layers` and `blended_tail`.
pub(crate) struct BlendedLayers {
    pub bindings: Bindings,
    /// With the tail. It is 0 in a world without blended surfaces.
    pub count: u32,
}

#[derive(Default)]
pub(crate) struct BlendedPass {
    clear: WordClearer,
    layers: CachedBuffer<u64>,
    tail: CachedBuffer<u64>,
}

impl BlendedPass {
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        raster: &mut RasterFrame,
        visibility: &Visibility,
    ) -> Result<BlendedLayers> {
        if !frame.world.features().blending {
            return Ok(BlendedLayers {
                bindings: Bindings::default().without(&["blended_layers", "blended_tail"]),
                count: 0,
            });
        }
        let layers = self.layers.get(
            frame.gpu(),
            "blended layers",
            frame.pixel_count() * glsl::EXACT_LAYERS as usize,
        )?;
        let tail =
            self.tail.get(frame.gpu(), "blended tail", frame.pixel_count() * glsl::TAIL_WORDS as usize)?;
        self.clear.record(recorder, layers.whole(), layers.len());
        self.clear.record(recorder, tail.whole(), tail.len());

        let bindings =
            Bindings::default().with("blended_layers", layers.whole()).with("blended_tail", tail.whole());
        let phase = if frame.options.optimizations.occlusion_culling { Phase::Late } else { Phase::Only };
        let all_bindings = bindings.clone().and(&visibility.bindings);
        let round =
            Round::of_camera(Target::BlendedLayers, phase, frame.size(), all_bindings).labelled(c"blended");
        raster.draw(frame, recorder, &round)?;
        Ok(BlendedLayers { bindings, count: glsl::EXACT_LAYERS + 1 })
    }
}
