//! An indirect draw, with attachments or without.

use super::buffer::BufferSlice;
use super::encoder::Encoder;
use super::errors::require;
use super::image::{Image, ImageDescription, ImageUsage};
use crate::Result;
use ash::vk::{self, Format};
use std::sync::Arc;

/// A draw clears both to zero, and leaves the nearest fragment's output in `ids`.
#[derive(Clone)]
pub(crate) struct Attachments {
    pub ids: Arc<Image>,
    pub depth: Arc<Image>,
}

impl Attachments {
    pub(super) const ID_FORMAT: Format = Format::R32G32_UINT;
    pub(super) const DEPTH_FORMAT: Format = Format::D32_SFLOAT;

    /// Of the ids and the depth.
    pub fn descriptions(size: [u32; 2]) -> [ImageDescription; 2] {
        [
            ImageDescription::storage(Self::ID_FORMAT, size).with_usage(ImageUsage::ColorAttachment),
            ImageDescription::storage(Self::DEPTH_FORMAT, size).with_usage(ImageUsage::DepthAttachment),
        ]
    }
}

impl Encoder<'_> {
    /// A graphics pipeline that suits `attachments` is bound, with all that it reads.
    pub(super) fn draw_indirect(
        &mut self,
        arguments: &BufferSlice,
        size: [u32; 2],
        attachments: Option<&Attachments>,
    ) -> Result<()> {
        self.keep_indirect::<vk::DrawIndirectCommand>(arguments)?;
        let [width, height] = size;
        let limits = self.gpu().limits();
        let fits = (1..=limits.max_framebuffer_width).contains(&width)
            && (1..=limits.max_framebuffer_height).contains(&height);
        require(fits, || format!("an area of {width}x{height} pixels to draw"))?;
        let area = vk::Rect2D::from(vk::Extent2D { width, height });
        let viewport = vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);

        let targets =
            attachments.map(|attachments| self.prepare_attachments(attachments, size)).transpose()?;
        let mut rendering = vk::RenderingInfo::default().render_area(area).layer_count(1);
        if let Some([ids, depth]) = &targets {
            rendering = rendering.color_attachments(std::slice::from_ref(ids)).depth_attachment(depth);
        }
        let device = self.device();
        // SAFETY: the buffer is recording, and keeps the attachments and the arguments, which lie inside their buffer.
        unsafe {
            device.cmd_begin_rendering(self.raw, &rendering);
            device.cmd_set_viewport(self.raw, 0, &[viewport]);
            device.cmd_set_scissor(self.raw, 0, &[area]);
            device.cmd_draw_indirect(self.raw, arguments.raw(), arguments.offset, 1, 0);
            device.cmd_end_rendering(self.raw);
        }
        if targets.is_some() {
            self.barrier_of_all_stages();
        }
        Ok(())
    }

    fn prepare_attachments(
        &mut self,
        Attachments { ids, depth }: &Attachments,
        size: [u32; 2],
    ) -> Result<[vk::RenderingAttachmentInfo<'static>; 2]> {
        let suit = [*ids.description(), *depth.description()] == Attachments::descriptions(size);
        require(suit, || "attachments of another size or format".into())?;
        self.keep_image(ids)?;
        self.keep_image(depth)?;
        // The barrier between passes leaves out the stages of attachments.
        self.barrier_of_all_stages();
        let cleared = |image: &Image| {
            vk::RenderingAttachmentInfo::default()
                .image_view(image.view.raw)
                .image_layout(image.description().resting_layout())
                .load_op(vk::AttachmentLoadOp::CLEAR)
        };
        Ok([
            cleared(ids).store_op(vk::AttachmentStoreOp::STORE),
            cleared(depth).store_op(vk::AttachmentStoreOp::DONT_CARE),
        ])
    }
}
