//! Makes a depth attachment for a caller who draws with its own projection.

use super::visibility::Visibility;
use crate::gpu::{Image, ImageDescription, ImageRegion, ImageUsage, Program};
use crate::render::frame_info::FrameInfo;
use crate::render::recording::{CachedBuffer, CachedImage, Dispatch, Recorder};
use crate::render::shader::program;
use crate::{Result, glsl};
use ash::vk::Format;
use std::sync::Arc;

pub(crate) struct ExportDepthPass {
    program: Arc<Program>,
    /// A compute shader cannot write a depth image, so it writes this, which is copied there.
    depths: CachedBuffer<f32>,
    image: CachedImage,
}

impl Default for ExportDepthPass {
    fn default() -> Self {
        Self {
            program: program!("passes/export_depth/export_depth.comp"),
            depths: CachedBuffer::default(),
            image: CachedImage::default(),
        }
    }
}

impl ExportDepthPass {
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        visibility: &Visibility,
    ) -> Result<Option<Arc<Image>>> {
        let Some(projection) = frame.caller_projection else { return Ok(None) };
        let depths = self.depths.get(frame.gpu(), "depths", frame.pixel_count())?;
        let description = ImageDescription {
            format: Format::D32_SFLOAT,
            size: frame.size(),
            layers: None,
            usage: ImageUsage::DepthAttachment,
        };
        let image = self.image.get(recorder.encoder, "depth", description)?;

        let constants = glsl::ExportDepthConstants {
            z_row: projection.clip_from_relative.row(2).as_vec4().into(),
            w_row: projection.clip_from_relative.row(3).as_vec4().into(),
            far_depth: projection.far_depth,
            flips_rows: projection.flips_rows.into(),
            ..Default::default()
        };
        let bindings = visibility.bindings.clone().with("depths", depths.whole());
        let dispatch = Dispatch::new(c"export depth", &self.program, bindings).push(&constants);
        recorder.run_filter(dispatch, frame.size(), 1);
        let target = image.clone();
        recorder.copy(c"export depth", move |encoder| {
            encoder.write_image(&depths.whole(), &target, &[ImageRegion::first_layer(&target)])
        });
        Ok(Some(image))
    }
}
