//! The images that a window shows in turn.

use super::surface::{Surface, USAGE};
use crate::gpu::device::Gpu;
use crate::gpu::handle::Owned;
use crate::locks::lock;
use ash::prelude::VkResult;
use ash::{khr, vk};
use std::time::Duration;

/// A hidden window may never be ready for a picture, so each wait for the display ends after this long.
pub(super) const DISPLAY_TIMEOUT: Duration = Duration::from_millis(100);

/// Presenting waits only for the picture this many before, which by then has long been drawn.
pub(super) const PRESENTS_IN_FLIGHT: usize = 3;

pub(super) const WHOLE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

/// What keeps pictures in step with the display.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pacing {
    /// Presenting waits for it.
    ByDriver,
    /// We have waited already, so presenting must not.
    ByCallback,
    /// Nothing does, and pictures may tear.
    None,
}

pub(super) struct SwapchainImage {
    pub raw: vk::Image,
    pub view: Owned<vk::ImageView>,
    /// Presenting waits for this. Only getting the same image back proves that the wait is over,
    /// so each image has its own.
    pub drawn: Owned<vk::Semaphore>,
}

pub(super) struct Swapchain {
    raw: vk::SwapchainKHR,
    functions: khr::swapchain::Device,
    pub images: Vec<SwapchainImage>,
    /// Drawing waits for one of these. Each present in flight has its own.
    pub acquired: Vec<Owned<vk::Semaphore>>,
    gpu: Gpu,
    pub format: vk::Format,
    pub size: [u32; 2],
    /// The window's size and the pacing that it was made for; `None` once the driver finds it suboptimal.
    made_for: Option<([u32; 2], Pacing)>,
}

impl Swapchain {
    /// `None` while the window has no area.
    pub fn new(
        surface: &Surface,
        window: [u32; 2],
        pacing: Pacing,
        old: Option<Self>,
    ) -> VkResult<Option<Self>> {
        let (gpu, capabilities) = (&surface.gpu, surface.capabilities()?);
        let Some(extent) = extent(&capabilities, window) else { return Ok(None) };
        let composite = capabilities.supported_composite_alpha.as_raw();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(image_count(&capabilities))
            .image_format(surface.format.format)
            .image_color_space(surface.format.color_space)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(USAGE)
            .pre_transform(capabilities.current_transform)
            // The lowest bit is OPAQUE, where that is supported.
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(composite & composite.wrapping_neg()))
            .present_mode(present_mode(&surface.present_modes()?, pacing))
            .clipped(true)
            .old_swapchain(old.as_ref().map(|old| old.raw).unwrap_or_default());
        let functions = khr::swapchain::Device::new(&gpu.0.instance.raw, gpu.raw());
        let acquired = (0..PRESENTS_IN_FLIGHT).map(|_| semaphore(gpu)).collect::<VkResult<_>>()?;
        let mut swapchain = Self {
            // SAFETY: every choice comes from what the surface supports.
            raw: unsafe { functions.create_swapchain(&info, None)? },
            functions,
            images: Vec::new(),
            acquired,
            gpu: gpu.clone(),
            format: surface.format.format,
            size: [extent.width, extent.height],
            made_for: Some((window, pacing)),
        };
        // SAFETY: the swapchain is alive.
        for raw in unsafe { swapchain.functions.get_swapchain_images(swapchain.raw)? } {
            let view = vk::ImageViewCreateInfo::default()
                .image(raw)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(swapchain.format)
                .subresource_range(WHOLE);
            // SAFETY: the view has the image's format, and `drop` destroys it before the image.
            let view = gpu.own(unsafe { gpu.raw().create_image_view(&view, None)? });
            swapchain.images.push(SwapchainImage { raw, view, drawn: semaphore(gpu)? });
        }
        Ok(Some(swapchain))
    }

    pub fn suits(&self, window: [u32; 2], pacing: Pacing) -> bool {
        self.made_for == Some((window, pacing))
    }

    /// The index of an image to draw to once `acquired[turn]` is signalled, or `None` if none is free.
    ///
    /// # Safety
    /// The last submission that waited for that semaphore has finished.
    pub unsafe fn acquire(&mut self, turn: usize) -> VkResult<Option<usize>> {
        let semaphore = self.acquired[turn].raw;
        let timeout = DISPLAY_TIMEOUT.as_nanos() as u64;
        let no_fence = vk::Fence::null();
        // SAFETY: the caller's promise.
        match unsafe { self.functions.acquire_next_image(self.raw, timeout, semaphore, no_fence) } {
            Ok((index, _)) => Ok(Some(index as usize)),
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Shows an acquired image once its `drawn` is signalled.
    pub fn present(&mut self, index: usize) -> VkResult<()> {
        let (drawn, swapchains, indices) = ([self.images[index].drawn.raw], [self.raw], [index as u32]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&drawn)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // SAFETY: a submission will signal the semaphore, and the lock gives us the queue alone.
        if unsafe { self.functions.queue_present(*lock(&self.gpu.0.queue), &info)? } {
            self.made_for = None;
        }
        Ok(())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        let gpu = &self.gpu;
        // SAFETY: once the queue is idle nothing uses the images or the semaphores. Waiting fails only
        // on a lost device, which uses nothing any more.
        unsafe {
            gpu.raw().queue_wait_idle(*lock(&gpu.0.queue)).ok();
            self.images.clear();
            self.functions.destroy_swapchain(self.raw, None);
        }
    }
}

fn semaphore(gpu: &Gpu) -> VkResult<Owned<vk::Semaphore>> {
    // SAFETY: this has no preconditions.
    Ok(gpu.own(unsafe { gpu.raw().create_semaphore(&Default::default(), None)? }))
}

/// The surface's own size. On Wayland it has none, and takes the window's, within its limits.
fn extent(surface: &vk::SurfaceCapabilitiesKHR, window: [u32; 2]) -> Option<vk::Extent2D> {
    let (min, max) = (surface.min_image_extent, surface.max_image_extent);
    let extent = match surface.current_extent {
        vk::Extent2D { width: u32::MAX, .. } => vk::Extent2D {
            width: window[0].max(min.width).min(max.width),
            height: window[1].max(min.height).min(max.height),
        },
        own => own,
    };
    (![window[0], window[1], extent.width, extent.height].contains(&0)).then_some(extent)
}

/// One more than the minimum, so that drawing does not wait for the display. A maximum of 0 is no limit.
fn image_count(surface: &vk::SurfaceCapabilitiesKHR) -> u32 {
    let max = if surface.max_image_count == 0 { u32::MAX } else { surface.max_image_count };
    (surface.min_image_count + 1).min(max)
}

/// Every surface has FIFO, which waits for the display. Every Wayland surface also has MAILBOX, which does not.
fn present_mode(offered: &[vk::PresentModeKHR], pacing: Pacing) -> vk::PresentModeKHR {
    use vk::PresentModeKHR as Mode;
    let preferred: &[Mode] = match pacing {
        Pacing::ByDriver => &[],
        Pacing::ByCallback => &[Mode::MAILBOX, Mode::IMMEDIATE],
        Pacing::None => &[Mode::IMMEDIATE, Mode::MAILBOX],
    };
    preferred.iter().copied().find(|mode| offered.contains(mode)).unwrap_or(Mode::FIFO)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size_for(current: [u32; 2], window: [u32; 2]) -> Option<[u32; 2]> {
        let of = |[width, height]: [u32; 2]| vk::Extent2D { width, height };
        let surface = vk::SurfaceCapabilitiesKHR::default()
            .current_extent(of(current))
            .min_image_extent(of([2, 2]))
            .max_image_extent(of([4096, 4096]));
        extent(&surface, window).map(|extent| [extent.width, extent.height])
    }

    #[test]
    fn a_surface_without_a_size_takes_the_windows_within_its_limits() {
        assert_eq!(size_for([u32::MAX; 2], [800, 600]), Some([800, 600]));
        assert_eq!(size_for([u32::MAX; 2], [9000, 1]), Some([4096, 2]));
        assert_eq!(size_for([640, 480], [800, 600]), Some([640, 480]));
    }

    #[test]
    fn a_window_without_area_gets_no_swapchain() {
        for empty in [[0, 0], [120, 0], [0, 120]] {
            assert_eq!(size_for(empty, [800, 600]), None);
            assert_eq!(size_for([u32::MAX; 2], empty), None);
        }
    }

    #[test]
    fn the_image_count_and_the_mode_are_ones_on_offer() {
        use vk::PresentModeKHR as Mode;
        let three_to = |max| vk::SurfaceCapabilitiesKHR::default().min_image_count(3).max_image_count(max);
        assert_eq!([0, 3, 8].map(|max| image_count(&three_to(max))), [4, 3, 4]);
        let modes = |offered| {
            [Pacing::ByDriver, Pacing::ByCallback, Pacing::None].map(|pacing| present_mode(offered, pacing))
        };
        let all = [Mode::FIFO, Mode::MAILBOX, Mode::IMMEDIATE];
        assert_eq!(modes(&all), all);
        assert_eq!(modes(&all[..2]), [Mode::FIFO, Mode::MAILBOX, Mode::MAILBOX]);
        assert_eq!(modes(&all[..1]), [Mode::FIFO; 3]);
    }
}
