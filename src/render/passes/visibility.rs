//! Draws the visibility buffer: the nearest opaque triangle in each pixel.

use super::depth_maps::DepthMaps;
use super::raster::{Phase, RasterFrame, Round, Target};
use crate::gpu::{Attachments, BufferSlice, ImageDescription, Program, Work};
use crate::render::frame_info::FrameInfo;
use crate::render::recording::{Bindings, CachedImage, Dispatch, Recorder, groups_in_rows};
use crate::render::shader::program;
use crate::{Result, glsl};
use ash::vk::Format;
use std::sync::Arc;

/// What later passes read: `visibility`, its texels, and `pyramid`.
pub(crate) struct Visibility {
    pub bindings: Bindings,
}

pub(crate) struct VisibilityPass {
    clear: WordClearer,
    build_pyramid: Arc<Program>,
    pyramid: CachedImage,
    attached_ids: CachedImage,
    attached_depth: CachedImage,
}

impl Default for VisibilityPass {
    fn default() -> Self {
        Self {
            clear: WordClearer::default(),
            build_pyramid: program!("passes/visibility/depth_pyramid.comp"),
            pyramid: CachedImage::default(),
            attached_ids: CachedImage::default(),
            attached_depth: CachedImage::default(),
        }
    }
}

impl VisibilityPass {
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        raster: &mut RasterFrame,
        maps: &DepthMaps,
    ) -> Result<Visibility> {
        let last_layer = if frame.has_natural_snow() { glsl::SNOW_LAYER } else { glsl::OPAQUE_LAYER };
        let word_count = frame.pixel_count() * (last_layer as usize + 1);
        let words = recorder.scratch.words.get::<u64>(frame.gpu(), "visibility buffer", word_count)?;
        let coarsest_squares = frame.size().map(|side| side.div_ceil(1 << glsl::PYRAMID_COARSEST));
        let pyramid =
            self.pyramid.get(recorder.encoder, "depth pyramid", pyramid_description(coarsest_squares))?;
        let bindings = Bindings::default()
            .with("visibility", words.clone())
            .with_optional("visibility_texels", frame.gpu().takes_software_paths().then(|| words.clone()))
            .with("pyramid", &pyramid);
        let attachments =
            frame.draws_into_attachments().then(|| self.attachments(frame, recorder)).transpose()?;
        let round = |phase| Round {
            attachments: attachments.clone(),
            has_previous_pyramid: frame.previous.is_some(),
            blanket_tiles: maps.blanket_tiles,
            ..Round::of_camera(Target::Visibility, phase, frame.size(), bindings.clone().and(&maps.bindings))
        };

        self.clear.record(recorder, words, word_count);
        if frame.options.optimizations.occlusion_culling {
            raster.draw(frame, recorder, &round(Phase::Early))?;
            let [columns, rows] = coarsest_squares;
            let build_pyramid = Dispatch::new(c"depth pyramid", &self.build_pyramid, bindings.clone());
            recorder.run(build_pyramid, Work::Groups([columns, rows, 1]));
            raster.draw(frame, recorder, &round(Phase::Late))?;
        } else {
            raster.draw(frame, recorder, &round(Phase::Only))?;
        }
        Ok(Visibility { bindings })
    }

    fn attachments(&mut self, frame: &FrameInfo, recorder: &mut Recorder) -> Result<Attachments> {
        let [ids, depth] = Attachments::descriptions(frame.size());
        Ok(Attachments {
            ids: self.attached_ids.get(recorder.encoder, "id attachment", ids)?,
            depth: self.attached_depth.get(recorder.encoder, "depth attachment", depth)?,
        })
    }
}

/// The levels stand side by side, each half as wide as the last. This frame and the last have a layer each.
fn pyramid_description([columns, rows]: [u32; 2]) -> ImageDescription {
    let finest = glsl::PYRAMID_SQUARES as u32;
    ImageDescription::storage(Format::R32_SFLOAT, [columns * (2 * finest - 1), rows * finest]).with_layers(2)
}

/// Empties buffers of visibility words.
pub(crate) struct WordClearer(Arc<Program>);

impl Default for WordClearer {
    fn default() -> Self {
        Self(program!("passes/visibility/clear_words.comp"))
    }
}

impl WordClearer {
    pub fn record(&self, recorder: &mut Recorder, words: BufferSlice, word_count: usize) {
        let word_count = word_count as u32;
        let dispatch = Dispatch::new(c"clear", &self.0, Bindings::default().with("words", words));
        let groups = word_count.div_ceil(glsl::CLEAR_THREADS * glsl::CLEAR_WORDS_PER_THREAD);
        recorder.run(
            dispatch.push(&glsl::ClearConstants { word_count, ..Default::default() }),
            groups_in_rows(groups),
        );
    }
}
