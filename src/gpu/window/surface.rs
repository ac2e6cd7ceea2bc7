//! A window as Vulkan sees it.

use crate::gpu::device::Gpu;
use crate::gpu::instance::offers;
use crate::{Error, Result};
use ash::prelude::VkResult;
use ash::{khr, vk};
use raw_window_handle::{HandleError, HasDisplayHandle, HasWindowHandle};
use std::ffi::CStr;
use std::sync::Arc;

/// Pictures are already sRGB-encoded, so these formats, which encode nothing, show their bytes as they are.
const PLAIN_FORMATS: [vk::Format; 4] = [
    vk::Format::B8G8R8A8_UNORM,
    vk::Format::R8G8B8A8_UNORM,
    vk::Format::A2B10G10R10_UNORM_PACK32,
    vk::Format::A2R10G10B10_UNORM_PACK32,
];
pub(super) const USAGE: vk::ImageUsageFlags = vk::ImageUsageFlags::from_raw(
    vk::ImageUsageFlags::TRANSFER_DST.as_raw() | vk::ImageUsageFlags::COLOR_ATTACHMENT.as_raw(),
);

/// A window of any library that supports `raw-window-handle` 0.6, such as winit.
pub trait Window: HasWindowHandle + HasDisplayHandle {}

impl<T: HasWindowHandle + HasDisplayHandle> Window for T {}

pub(super) struct Surface {
    pub raw: vk::SurfaceKHR,
    pub format: vk::SurfaceFormatKHR,
    pub gpu: Gpu,
    entry: ash::Entry,
    functions: khr::surface::Instance,
    /// Keeps the window open for as long as the surface exists.
    window: Arc<dyn Window>,
}

impl Surface {
    pub fn new(gpu: &Gpu, window: Arc<dyn Window>) -> Result<Self> {
        let instance = &gpu.0.instance;
        // SAFETY: the device is alive. It has no address for a function of an extension that is off.
        let function = unsafe {
            instance.raw.get_device_proc_addr(gpu.raw().handle(), c"vkCreateSwapchainKHR".as_ptr())
        };
        let (Some(_), Some(entry)) = (function, instance.entry.clone()) else {
            return Err(Error::Input("to present, open the Gpu with `Gpu::new` and `windowed: true`".into()));
        };
        let functions = khr::surface::Instance::new(&entry, &instance.raw);
        let mut surface = Self {
            raw: Default::default(),
            format: Default::default(),
            gpu: gpu.clone(),
            entry,
            functions,
            window,
        };
        surface.renew()?;
        Ok(surface)
    }

    /// Makes the surface anew. No swapchain may be left.
    pub fn renew(&mut self) -> Result<()> {
        self.destroy();
        let (instance, adapter) = (&self.gpu.0.instance, &self.gpu.0.adapter);
        let no_handle = |error: HandleError| Error::Device(format!("cannot draw to this window: {error}"));
        let refusal = |cause: &str| Error::Device(format!("the device {} {cause}", adapter.info.name));
        let display = self.window.display_handle().map_err(no_handle)?.as_raw();
        let window = self.window.window_handle().map_err(no_handle)?.as_raw();
        // SAFETY: the names are ash's constants. The instance has every surface extension on offer,
        // and the handles are valid for as long as we hold the window.
        let (can_present, formats) = unsafe {
            let offered = self.entry.enumerate_instance_extension_properties(None)?;
            let needed = ash_window::enumerate_required_extensions(display)?;
            if !needed.iter().all(|&name| offers(&offered, CStr::from_ptr(name))) {
                return Err(refusal("has no driver for this window system"));
            }
            self.raw = ash_window::create_surface(&self.entry, &instance.raw, display, window, None)?;
            let (functions, family) = (&self.functions, self.gpu.0.queue_family);
            match functions.get_physical_device_surface_support(adapter.raw, family, self.raw)? {
                true => (true, functions.get_physical_device_surface_formats(adapter.raw, self.raw)?),
                false => (false, Vec::new()),
            }
        };
        if !can_present || !self.capabilities()?.supported_usage_flags.contains(USAGE) {
            return Err(refusal("cannot present to this display; choose another device"));
        }
        let in_srgb =
            |format| vk::SurfaceFormatKHR { format, color_space: vk::ColorSpaceKHR::SRGB_NONLINEAR };
        let format = PLAIN_FORMATS.map(in_srgb).into_iter().find(|format| formats.contains(format));
        self.format = format.ok_or_else(|| refusal("offers no 8-bit or 10-bit format for this window"))?;
        Ok(())
    }

    pub fn capabilities(&self) -> VkResult<vk::SurfaceCapabilitiesKHR> {
        // SAFETY: the surface and the device come from one instance.
        unsafe { self.functions.get_physical_device_surface_capabilities(self.gpu.0.adapter.raw, self.raw) }
    }

    pub fn present_modes(&self) -> VkResult<Vec<vk::PresentModeKHR>> {
        // SAFETY: the surface and the device come from one instance.
        unsafe { self.functions.get_physical_device_surface_present_modes(self.gpu.0.adapter.raw, self.raw) }
    }

    fn destroy(&mut self) {
        let raw = std::mem::take(&mut self.raw);
        if raw != vk::SurfaceKHR::null() {
            // SAFETY: `Screen` drops its swapchain first.
            unsafe { self.functions.destroy_surface(raw, None) };
        }
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        self.destroy();
    }
}
