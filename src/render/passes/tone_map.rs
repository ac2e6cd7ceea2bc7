//! Finishes the picture. It is the one place where linear light becomes a colour on a screen.

use super::flakes::Flakes;
use super::shade::{Color, picture_description};
use crate::Result;
use crate::gpu::{Image, ImageDescription, Program, Resource};
use crate::render::frame_info::{FrameInfo, Output};
use crate::render::light::sky::Sky;
use crate::render::recording::{CachedImage, Dispatch, Recorder};
use crate::render::shader::program;
use ash::vk::Format;
use std::sync::Arc;

pub(crate) struct ToneMapPass {
    program: Arc<Program>,
    picture: CachedImage,
}

impl Default for ToneMapPass {
    fn default() -> Self {
        Self { program: program!("passes/tone_map/tone_map.comp"), picture: CachedImage::default() }
    }
}

impl ToneMapPass {
    /// Returns the picture, or `None` while a still has samples to come.
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        color: &Color,
        flakes: &Flakes,
        bloom: Option<Resource>,
        sky: &Sky,
    ) -> Result<Option<Arc<Image>>> {
        let radiance = match color {
            Color::Picture(finished) => return Ok(Some(finished.clone())),
            Color::Radiance(_) if !frame.is_last_sample() => return Ok(None),
            Color::Radiance(radiance) => radiance,
        };
        let stays_linear = frame.output != Output::Srgb;
        let mut description = picture_description(frame);
        if stays_linear {
            description = ImageDescription { format: Format::R16G16B16A16_SFLOAT, ..description };
        }
        let picture = self.picture.get(recorder.encoder, "picture", description)?;

        let bindings = sky
            .bindings
            .clone()
            .with("radiance_image", radiance)
            .with_optional("flake_cover", flakes.cover.as_ref())
            .with_optional("bloom_image", bloom.clone())
            .with_optional("picture", (!stays_linear).then_some(&picture))
            .with_optional("linear_picture", stays_linear.then_some(&picture));
        let dispatch = Dispatch::new(c"tone map", &self.program, bindings)
            .specialize("HAS_FLAKES", flakes.cover.is_some())
            .specialize("HAS_BLOOM", bloom.is_some())
            .specialize("STAYS_LINEAR", stays_linear)
            .specialize("FLIPS_ROWS", frame.flips_rows());
        recorder.run_filter(dispatch, frame.size(), 1);
        Ok(Some(picture))
    }
}
