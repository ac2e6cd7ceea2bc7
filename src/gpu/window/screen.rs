//! Copies pictures to a swapchain that follows its window, and presents them.

use super::frame_callback::FrameCallback;
use super::overlay::{Overlay, Painter};
use super::surface::{Surface, Window};
use super::swapchain::{DISPLAY_TIMEOUT, PRESENTS_IN_FLIGHT, Pacing, Swapchain, WHOLE};
use crate::Result;
use crate::gpu::command_buffer::{CommandBuffer, Semaphores};
use crate::gpu::device::Gpu;
use crate::gpu::encoder::Encoder;
use crate::gpu::errors::require;
use crate::gpu::image::Image;
use crate::gpu::transfer::{SOURCE, TARGET, corners};
use ash::prelude::VkResult;
use ash::vk::{self, ImageLayout};
use std::sync::Arc;
use std::time::Duration;

/// What a window shows until there is a picture.
const EMPTY_COLOR: [f32; 4] = [0.06, 0.07, 0.09, 1.0];

pub(crate) struct Screen {
    // Dropped in this order: waiting for the commands frees the painter and the swapchain.
    commands: Vec<CommandBuffer>,
    painter: Option<Painter>,
    swapchain: Option<Swapchain>,
    surface: Surface,
    /// Only on Wayland.
    callback: Option<FrameCallback>,
    is_surface_lost: bool,
    /// Which of the command buffers is next.
    turn: usize,
    pub vsync: bool,
}

impl Screen {
    pub fn new(gpu: &Gpu, window: Arc<dyn Window>) -> Result<Self> {
        Ok(Self {
            callback: FrameCallback::of(&window),
            surface: Surface::new(gpu, window)?,
            commands: (0..PRESENTS_IN_FLIGHT).map(|_| CommandBuffer::new(gpu)).collect::<Result<_>>()?,
            painter: None,
            swapchain: None,
            is_surface_lost: false,
            turn: 0,
            vsync: true,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.surface.gpu
    }

    /// On Wayland, waits until the display wants a picture. Returns false if it does not in time, as for a hidden window.
    pub fn wait_until_ready(&mut self) -> bool {
        let Some(callback) = &mut self.callback else { return true };
        // Without vsync, only a callback that is long overdue holds anything up.
        let may_run_ahead = !self.vsync && callback.delay() < DISPLAY_TIMEOUT;
        callback.wait(if may_run_ahead { Duration::ZERO } else { DISPLAY_TIMEOUT }) || may_run_ahead
    }

    fn pacing(&self) -> Pacing {
        match (self.vsync, &self.callback) {
            (true, None) => Pacing::ByDriver,
            (true, Some(_)) => Pacing::ByCallback,
            (false, _) => Pacing::None,
        }
    }

    /// Stretches `picture` over a window of `size` pixels, then paints `overlay`. That is queued behind
    /// whatever draws the picture, so nothing waits for it.
    ///
    /// Returns false if the window cannot take a picture now.
    pub fn show(
        &mut self,
        size: [u32; 2],
        picture: Option<&Arc<Image>>,
        mut overlay: Option<&mut Overlay>,
    ) -> Result<bool> {
        // A swapchain can go out of date at any moment. A new one gets one more try.
        const TRIES: usize = 2;
        if self.is_surface_lost {
            self.surface.renew()?;
            self.is_surface_lost = false;
        }
        // It is presented either way: a window that its program has hidden needs a picture to come back.
        let is_seen = self.wait_until_ready();
        for _ in 0..TRIES {
            match self.try_to_show(size, picture, overlay.as_deref_mut())? {
                Ok(is_shown) => return Ok(is_shown && is_seen),
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.swapchain = None,
                Err(vk::Result::ERROR_SURFACE_LOST_KHR) => {
                    // If the window itself is gone, the program hears of that before it calls again.
                    self.swapchain = None;
                    self.is_surface_lost = true;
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
    ) -> Result<VkResult<bool>> {
        self.commands[self.turn].wait()?;
        // A new font atlas replaces the one that earlier paintings read.
        if overlay.as_ref().is_some_and(|overlay| overlay.font_atlas.is_some()) {
            self.commands.iter_mut().try_for_each(CommandBuffer::wait)?;
        }
        let (mut swapchain, index) = match self.acquire(size) {
            Ok(Some(acquired)) => acquired,
            other => return Ok(other.map(|_| false)),
        };
        // Those that have finished let go of their pictures, which may be of an earlier size.
        self.commands.iter_mut().for_each(CommandBuffer::poll);
        let semaphores =
            Semaphores { wait: swapchain.acquired[self.turn].raw, signal: swapchain.images[index].drawn.raw };
        let painter = &mut self.painter;
        self.commands[self.turn].submit_between(Some(semaphores), |encoder| {
            // SAFETY: we have waited as the painter requires; a new format comes with a new swapchain,
            // and dropping the old one waits for the queue.
            unsafe { draw(encoder, &swapchain, index, picture, overlay.map(|overlay| (painter, overlay))) }
        })?;
        self.turn = (self.turn + 1) % PRESENTS_IN_FLIGHT;
        self.callback.iter_mut().for_each(FrameCallback::request);
        let presented = swapchain.present(index);
        if presented.is_err() {
            self.callback.iter_mut().for_each(FrameCallback::forget);
        }
        self.swapchain = Some(swapchain);
        Ok(presented.map(|()| true))
    }

    /// Takes the swapchain out with the index of a free image. If drawing fails, it is not put back.
    fn acquire(&mut self, size: [u32; 2]) -> VkResult<Option<(Swapchain, usize)>> {
        let pacing = self.pacing();
        if !self.swapchain.as_ref().is_some_and(|swapchain| swapchain.suits(size, pacing)) {
            self.swapchain = Swapchain::new(&self.surface, size, pacing, self.swapchain.take())?;
        }
        let Some(swapchain) = &mut self.swapchain else { return Ok(None) };
        // SAFETY: `try_to_show` has waited for this turn's command buffer.
        let index = unsafe { swapchain.acquire(self.turn)? };
        Ok(index.and_then(|index| Some((self.swapchain.take()?, index))))
    }
}

/// Fills one acquired image, and leaves it ready to present.
///
/// # Safety
/// As for [`Painter::paint`].
unsafe fn draw(
    encoder: &mut Encoder,
    swapchain: &Swapchain,
    index: usize,
    picture: Option<&Arc<Image>>,
    overlay: Option<(&mut Option<Painter>, &mut Overlay)>,
) -> Result<()> {
    let target = swapchain.images[index].raw;
    let mut layout = TARGET;
    // SAFETY: a swapchain waits for the queue before it frees its images, and each command finds the
    // image in the layout that it needs.
    unsafe {
        encoder.transition_raw(target, WHOLE, ImageLayout::UNDEFINED, layout);
        match picture {
            Some(picture) => stretch(encoder, picture, target, swapchain.size)?,
            None => {
                let color = vk::ClearColorValue { float32: EMPTY_COLOR };
                encoder.device().cmd_clear_color_image(encoder.raw, target, layout, &color, &[WHOLE]);
            }
        }
        if let Some((painter, overlay)) = overlay {
            layout = ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
            encoder.transition_raw(target, WHOLE, TARGET, layout);
            let painter = match painter {
                Some(painter) => painter,
                none => none.insert(Painter::new(encoder.gpu(), swapchain.format)?),
            };
            painter.paint(encoder, swapchain, index, overlay)?;
        }
        encoder.transition_raw(target, WHOLE, layout, ImageLayout::PRESENT_SRC_KHR);
    }
    Ok(())
}

/// Unlike a copy, a blit swaps red and blue where the formats differ.
///
/// # Safety
/// `target` is a swapchain image of this size that is ready for transfers.
unsafe fn stretch(
    encoder: &mut Encoder,
    picture: &Arc<Image>,
    target: vk::Image,
    size: [u32; 2],
) -> Result<()> {
    let description = picture.description();
    require(description.format == vk::Format::R8G8B8A8_UNORM, || format!("{description:?} to present"))?;
    let blit = vk::ImageBlit::default()
        .src_subresource(description.subresource(0, 0))
        .src_offsets(corners(description.extent(0)))
        .dst_subresource(description.subresource(0, 0))
        .dst_offsets(corners(vk::Extent3D { width: size[0], height: size[1], depth: 1 }));
    let filter = if description.size == size { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
    encoder.in_layout(picture, SOURCE, |device, commands| {
        // SAFETY: the buffer is recording and keeps the picture. Both regions are whole images.
        unsafe {
            device.cmd_blit_image(commands, picture.handle.raw, SOURCE, target, TARGET, &[blit], filter)
        };
    })
}
