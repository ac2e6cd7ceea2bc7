//! Paints egui's triangles over a swapchain image.

use super::swapchain::{PRESENTS_IN_FLIGHT, Swapchain};
use crate::gpu::device::Gpu;
use crate::gpu::encoder::Encoder;
use crate::gpu::handle::Owned;
use crate::locks::lock;
use crate::{Error, Result};
use ash::vk;
use egui::epaint::ImageDelta;
use egui_ash_renderer::allocator::DefaultAllocator;
use egui_ash_renderer::{DynamicRendering, Options, RenderMode, Renderer, RendererError};

/// One frame of a user interface whose only texture is the font's.
#[derive(Default)]
pub(crate) struct Overlay {
    pub primitives: Vec<egui::ClippedPrimitive>,
    pub pixels_per_point: f32,
    /// The whole atlas, if it has changed; painting takes it. The painter's partial updates start from
    /// an undefined layout, which lets a driver discard the other glyphs.
    pub font_atlas: Option<egui::ColorImage>,
}

pub(super) struct Painter {
    // It must go before the pool, which keeps the device open.
    renderer: Renderer<DefaultAllocator>,
    upload_pool: Owned<vk::CommandPool>,
    format: vk::Format,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: vk::Format) -> Result<Self> {
        let (instance, adapter) = (&gpu.0.instance.raw, &gpu.0.adapter);
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.0.queue_family);
        // SAFETY: the family is the queue's.
        let upload_pool = gpu.own(unsafe { gpu.raw().create_command_pool(&pool, None)? });
        let device = gpu.raw().clone();
        let options = Options { in_flight_frames: PRESENTS_IN_FLIGHT, ..Default::default() };
        let renderer = Renderer::with_default_allocator(instance, adapter.raw, device, mode(format), options);
        Ok(Self { renderer: renderer.map_err(failure)?, upload_pool, format })
    }

    /// Records the painting.
    ///
    /// # Safety
    /// The image is a colour attachment. Fewer than `PRESENTS_IN_FLIGHT` earlier paintings are unfinished,
    /// and none if the format or the font atlas has changed. The painter outlives the commands.
    pub unsafe fn paint(
        &mut self,
        encoder: &mut Encoder,
        swapchain: &Swapchain,
        index: usize,
        overlay: &mut Overlay,
    ) -> Result<()> {
        if std::mem::replace(&mut self.format, swapchain.format) != swapchain.format {
            self.renderer.set_render_mode(mode(self.format)).map_err(failure)?;
        }
        if let Some(atlas) = overlay.font_atlas.take() {
            let (queue, atlas) = (lock(&encoder.gpu().0.queue), ImageDelta::full(atlas, Default::default()));
            self.renderer
                .set_texture(*queue, self.upload_pool.raw, Default::default(), &atlas)
                .map_err(failure)?;
        }
        let extent = vk::Extent2D { width: swapchain.size[0], height: swapchain.size[1] };
        let attachments = [vk::RenderingAttachmentInfo::default()
            .image_view(swapchain.images[index].view.raw)
            .image_layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)
            .load_op(vk::AttachmentLoadOp::LOAD)
            .store_op(vk::AttachmentStoreOp::STORE)];
        let info = vk::RenderingInfo::default()
            .render_area(extent.into())
            .layer_count(1)
            .color_attachments(&attachments);
        // SAFETY: the buffer is recording, and the caller vouches for the rest.
        unsafe {
            encoder.device().cmd_begin_rendering(encoder.raw, &info);
            let drawn =
                self.renderer.cmd_draw(encoder.raw, extent, overlay.pixels_per_point, &overlay.primitives);
            encoder.device().cmd_end_rendering(encoder.raw);
            drawn.map_err(failure)
        }
    }
}

fn mode(color_attachment_format: vk::Format) -> RenderMode {
    RenderMode::DynamicRendering(DynamicRendering {
        color_attachment_format,
        depth_attachment_format: None,
        stencil_attachment_format: None,
    })
}

fn failure(error: RendererError) -> Error {
    match error {
        RendererError::Vulkan(result) => result.into(),
        other => Error::Device(format!("cannot paint the panel: {other}")),
    }
}
