//! Averages jittered samples in linear light: all of a still's, or the last few frames in motion.

use super::shade::{Color, Shaded};
use super::visibility::Visibility;
use crate::gpu::{Image, ImageDescription, Program, Resource, Sampler};
use crate::render::frame_info::{FrameInfo, Sample};
use crate::render::light::sky::Sky;
use crate::render::recording::{Bindings, CachedImage, Dispatch, Recorder};
use crate::render::shader::program;
use crate::{Result, glsl};
use ash::vk::Format;
use std::sync::Arc;

/// How much of a frame in motion comes from the ones before.
const MAX_HISTORY_WEIGHT: f32 = 0.9;

pub(crate) struct AntiAliasPass {
    accumulate: Arc<Program>,
    temporal: Arc<Program>,
    mean: CachedImage,
    /// The last frame's, and the one that it read. They swap in each frame.
    history: CachedImage,
    older_history: CachedImage,
    frames_in_history: u32,
}

impl Default for AntiAliasPass {
    fn default() -> Self {
        Self {
            accumulate: program!("passes/anti_alias/accumulate.comp"),
            temporal: program!("passes/anti_alias/temporal.comp"),
            mean: CachedImage::default(),
            history: CachedImage::default(),
            older_history: CachedImage::default(),
            frames_in_history: 0,
        }
    }
}

impl AntiAliasPass {
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        shaded: &Shaded,
        visibility: &Visibility,
        sky: &Sky,
    ) -> Result<Color> {
        match (&shaded.color, frame.sample) {
            (Color::Radiance(image), Sample::OfStill { .. }) if frame.options.is_full() => {
                self.accumulate(frame, recorder, image)
            }
            (Color::Radiance(image), Sample::InMotion) if frame.options.is_full() => {
                self.blend_with_history(frame, recorder, image, visibility, sky)
            }
            (plain, _) => Ok(plain.clone()),
        }
    }

    fn accumulate(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        shaded: &Arc<Image>,
    ) -> Result<Color> {
        self.frames_in_history = 0;
        self.history.release();
        self.older_history.release();
        let description = ImageDescription { format: Format::R32G32B32A32_SFLOAT, ..*shaded.description() };
        let mean = self.mean.get(recorder.encoder, "mean of samples", description)?;
        let bindings = Bindings::default().with("shaded", shaded).with("mean", &mean);
        let dispatch = Dispatch::new(c"resolve", &self.accumulate, bindings);
        recorder.run_filter(dispatch, frame.size(), description.layer_count());
        Ok(Color::Radiance(mean))
    }

    fn blend_with_history(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        shaded: &Arc<Image>,
        visibility: &Visibility,
        sky: &Sky,
    ) -> Result<Color> {
        self.mean.release();
        let description = *shaded.description();
        if frame.previous.is_none() || !self.history.fits(description) {
            self.frames_in_history = 0;
        }
        std::mem::swap(&mut self.history, &mut self.older_history);
        let history = self.older_history.get(recorder.encoder, "history", description)?;
        let new_history = self.history.get(recorder.encoder, "history", description)?;

        // While the history is short, all its frames count alike.
        let frames = self.frames_in_history as f32;
        self.frames_in_history = self.frames_in_history.saturating_add(1);
        let constants = glsl::TemporalConstants {
            jitter_change: (frame.previous.map_or(frame.jitter, |previous| previous.jitter) - frame.jitter)
                .as_vec2(),
            history_weight: (frames / (frames + 1.0)).min(MAX_HISTORY_WEIGHT),
            exposure: sky.exposure,
        };
        let bindings = Bindings::default()
            .with("shaded", shaded)
            .with("history", Resource::Image(history, Sampler::Linear))
            .with("new_history", &new_history)
            .and(&visibility.bindings);
        let dispatch = Dispatch::new(c"resolve", &self.temporal, bindings).push(&constants);
        recorder.run_filter(dispatch, frame.size(), description.layer_count());
        Ok(Color::Radiance(new_history))
    }
}
