//! Puts pictures on a window's screen.

mod overlay;
mod surface;
mod swapchain;

pub(crate) use overlay::Overlay;
pub use surface::Window;

use super::{Commands, Gpu, Image};
use crate::Result;
use ash::vk::{self, ImageLayout};
use overlay::Painter;
use std::sync::Arc;
use surface::Surface;
use swapchain::Swapchain;

const SOURCE: ImageLayout = ImageLayout::TRANSFER_SRC_OPTIMAL;
const TARGET: ImageLayout = ImageLayout::TRANSFER_DST_OPTIMAL;

/// A window's surface, and a swapchain that follows its size.
pub(crate) struct Screen {
    // Dropped in this order: waiting for the commands frees the painter and the swapchain.
    commands: Commands,
    painter: Option<Painter>,
    swapchain: Option<Swapchain>,
    surface: Surface,
    is_surface_lost: bool,
    pub vsync: bool,
}

impl Screen {
    pub fn new(gpu: &Gpu, window: Arc<dyn Window>) -> Result<Self> {
        let (surface, commands) = (Surface::new(gpu, window)?, Commands::new(gpu)?);
        Ok(Self { commands, painter: None, swapchain: None, surface, is_surface_lost: false, vsync: true })
    }

    pub fn is_on(&self, gpu: &Gpu) -> bool {
        Arc::ptr_eq(&gpu.0, &self.surface.gpu.0)
    }

    /// Stretches `picture` over a window of `size` pixels, then paints `overlay`.
    /// Returns false if the window cannot take a picture now.
    pub fn show(
        &mut self,
        size: [u32; 2],
        picture: Option<&Arc<Image>>,
        mut overlay: Option<&mut Overlay>,
    ) -> Result<bool> {
        if self.is_surface_lost {
            self.surface.renew()?;
            self.is_surface_lost = false;
        }
        // A swapchain can go out of date at any moment. A new one gets one more try.
        for _ in 0..2 {
            match self.try_to_show(size, picture, overlay.as_deref_mut())? {
                Ok(shown) => return Ok(shown),
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.swapchain = None,
                Err(vk::Result::ERROR_SURFACE_LOST_KHR) => {
                    // If the window itself is gone, the program hears of that before it calls again.
                    (self.swapchain, self.is_surface_lost) = (None, true);
                    break;
                }
                Err(other) => return Err(other.into()),
            }
        }
        Ok(false)
    }

    /// The inner error is the window system's, which may be mended.
    fn try_to_show(
        &mut self,
        size: [u32; 2],
        picture: Option<&Arc<Image>>,
        overlay: Option<&mut Overlay>,
    ) -> Result<ash::prelude::VkResult<bool>> {
        self.commands.wait()?;
        let (mut swapchain, index) = match self.acquire(size) {
            Ok(Some(acquired)) => acquired,
            other => return Ok(other.map(|_| false)),
        };
        let (commands, target) = (&mut self.commands, &swapchain.images[index]);
        commands.begin()?;
        commands.relayout_raw(target.raw, swapchain::WHOLE, ImageLayout::UNDEFINED, TARGET);
        match picture {
            Some(picture) => commands.stretch_raw(picture, target.raw, swapchain.size),
            None => commands.fill_raw(target.raw),
        }
        let mut layout = TARGET;
        if let Some(overlay) = overlay {
            layout = ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
            commands.relayout_raw(target.raw, swapchain::WHOLE, TARGET, layout);
            let painter = match &mut self.painter {
                Some(painter) => painter,
                none => none.insert(Painter::new(commands.gpu(), swapchain.format)?),
            };
            painter.paint(commands, &swapchain, index, overlay)?;
        }
        commands.relayout_raw(target.raw, swapchain::WHOLE, layout, ImageLayout::PRESENT_SRC_KHR);
        commands
            .submit_between(&[at_any_stage(swapchain.acquired.raw)], &[at_any_stage(target.drawn.raw)])?;
        let presented = swapchain.present(index);
        self.swapchain = Some(swapchain);
        Ok(presented.map(|()| true))
    }

    /// Takes the swapchain out with the index of a free image. If drawing fails, it is not put back.
    fn acquire(&mut self, size: [u32; 2]) -> ash::prelude::VkResult<Option<(Swapchain, usize)>> {
        if !self.swapchain.as_ref().is_some_and(|swapchain| swapchain.suits(size, self.vsync)) {
            self.swapchain = Swapchain::new(&self.surface, size, self.vsync, self.swapchain.take())?;
        }
        let index = self.swapchain.as_mut().map(Swapchain::acquire).transpose()?.flatten();
        Ok(index.and_then(|index| Some((self.swapchain.take()?, index))))
    }
}

fn at_any_stage(semaphore: vk::Semaphore) -> vk::SemaphoreSubmitInfo<'static> {
    vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
}

/// The `_raw` commands take a colour image of one level and layer, which must outlive them.
impl Commands {
    /// Copies all of `source` over all of `target`.
    pub fn stretch(&mut self, source: &Arc<Image>, target: &Arc<Image>) {
        self.relayout(target, None, ImageLayout::UNDEFINED, TARGET);
        self.stretch_raw(source, target.handle.raw, target.shape.size);
        self.relayout(target, None, TARGET, target.shape.resting_layout());
    }

    /// Unlike a copy, a blit swaps red and blue where the formats differ.
    fn stretch_raw(&mut self, source: &Arc<Image>, target: vk::Image, size: [u32; 2]) {
        let corners =
            |[x, y]: [u32; 2]| [Default::default(), vk::Offset3D { x: x as i32, y: y as i32, z: 1 }];
        let blit = vk::ImageBlit::default()
            .src_subresource(source.shape.level(0))
            .src_offsets(corners(source.shape.size))
            .dst_subresource(source.shape.level(0))
            .dst_offsets(corners(size));
        let filter = if source.shape.size == size { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        self.relayout(source, None, source.shape.resting_layout(), SOURCE);
        // SAFETY: we are recording, and `relayout` keeps the source; both regions are whole images.
        unsafe {
            self.device().cmd_blit_image(self.raw, source.handle.raw, SOURCE, target, TARGET, &[blit], filter)
        };
        self.relayout(source, None, SOURCE, source.shape.resting_layout());
    }

    fn fill_raw(&mut self, target: vk::Image) {
        let night = vk::ClearColorValue { float32: [0.06, 0.07, 0.09, 1.0] };
        // SAFETY: we are recording, and the image is ready for transfers.
        unsafe { self.device().cmd_clear_color_image(self.raw, target, TARGET, &night, &[swapchain::WHOLE]) };
    }
}
