//! Spreads the light that is too bright to show into a glow around it.

use super::shade::Color;
use crate::Result;
use crate::glsl::{BLOOM_SHRINKING, BloomConstants};
use crate::gpu::{Image, ImageDescription, Program, Resource, Sampler};
use crate::render::frame_info::{FrameInfo, Output};
use crate::render::light::sky::Sky;
use crate::render::recording::{CachedImage, Dispatch, Recorder};
use crate::render::shader::program;
use ash::vk::Format;
use std::sync::Arc;

/// In a picture this high, the blurs' taps are a texel apart. Further than the second, they would show one by one.
const TYPICAL_HEIGHT: f32 = 900.0;
const MAX_REACH: f32 = 1.5;

pub(crate) struct BloomPass {
    shrink: Arc<Program>,
    spread: Arc<Program>,
    fine: CachedImage,
    coarse: CachedImage,
    bloom: CachedImage,
}

impl Default for BloomPass {
    fn default() -> Self {
        Self {
            shrink: program!("passes/bloom/shrink.comp"),
            spread: program!("passes/bloom/spread.comp"),
            fine: CachedImage::default(),
            coarse: CachedImage::default(),
            bloom: CachedImage::default(),
        }
    }
}

impl BloomPass {
    /// Returns the glow, if the frame has one.
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        color: &Color,
        sky: &Sky,
    ) -> Result<Option<Resource>> {
        let is_wanted = frame.options.is_full() && frame.options.effects.bloom && frame.light.bloom > 0.0;
        let Color::Radiance(radiance) = color else { return Ok(None) };
        if !is_wanted || frame.output != Output::Srgb || !frame.is_last_sample() {
            return Ok(None);
        }
        let mut shrink = |larger: &Arc<Image>, smaller: &mut CachedImage, takes_excess: bool| -> Result<_> {
            let size = larger.description().size.map(|side| side.div_ceil(BLOOM_SHRINKING as u32));
            let description = ImageDescription::storage(Format::R16G16B16A16_SFLOAT, size).with_layers(1);
            let smaller = smaller.get(recorder.encoder, "excess light", description)?;
            let bindings = sky
                .bindings
                .clone()
                .with("larger", Resource::Image(larger.clone(), Sampler::Linear))
                .with("smaller", &smaller);
            let dispatch =
                Dispatch::new(c"bloom", &self.shrink, bindings).specialize("TAKES_EXCESS", takes_excess);
            recorder.run_filter(dispatch, size, 1);
            Ok(smaller)
        };
        let fine = shrink(radiance, &mut self.fine, true)?;
        let coarse = shrink(&fine, &mut self.coarse, false)?;

        let description = ImageDescription { layers: None, ..*fine.description() };
        let bloom = self.bloom.get(recorder.encoder, "bloom", description)?;
        let bindings = sky
            .bindings
            .clone()
            .with("fine", Resource::Image(fine, Sampler::Linear))
            .with("coarse", Resource::Image(coarse, Sampler::Linear))
            .with("made_bloom", &bloom);
        let reach = (frame.camera.size.y as f32 / TYPICAL_HEIGHT).min(MAX_REACH);
        let constants = BloomConstants { reach, strength: frame.light.bloom, ..Default::default() };
        recorder.run_filter(
            Dispatch::new(c"bloom", &self.spread, bindings).push(&constants),
            description.size,
            1,
        );
        Ok(Some(Resource::Image(bloom, Sampler::Linear)))
    }
}
