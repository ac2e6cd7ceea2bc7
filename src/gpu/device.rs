//! The logical device, with its queue and allocator.

use super::adapter::{Adapter, DeviceInfo, DeviceKind};
use super::instance::{Instance, Validation, offers};
use super::{lock, pipeline_cache};
use crate::{Error, Result};
use ash::{ext, khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use std::ffi::CString;
use std::sync::{Arc, Mutex};

/// How to open a [`Gpu`].
#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    /// An index of [`devices`](crate::devices), or part of a name. The default is the best device.
    pub device: Option<String>,
    /// Runs under the validation layer; [`Gpu::close`] returns what it reports.
    pub validation: Option<Validation>,
    /// Prepares the device for presenting to a window.
    pub windowed: bool,
}

/// An open Vulkan device. Clones share it.
#[derive(Clone)]
pub struct Gpu(pub(super) Arc<Device>);

pub(super) struct Device {
    pub raw: ash::Device,
    pub adapter: Adapter,
    pub queue: Mutex<vk::Queue>,
    /// `None` only while dropping: it must go before the device.
    pub allocator: Mutex<Option<Allocator>>,
    pub pipeline_cache: vk::PipelineCache,
    pub debug_utils: Option<ext::debug_utils::Device>,
    pub calibration: Option<ext::calibrated_timestamps::Device>,
    pub instance: Instance,
}

impl Gpu {
    /// Opens a device.
    pub fn new(options: &GpuOptions) -> Result<Self> {
        let open = |checks_descriptors| -> Result<_> {
            let instance = Instance::new(options.validation, checks_descriptors, options.windowed)?;
            Ok((Adapter::choose(&instance, options.device.as_deref(), options.windowed)?, instance))
        };
        let (mut adapter, mut instance) = open(true)?;
        // lavapipe crashes in the code that layer 1.4.341 adds to check descriptors.
        if instance.is_gpu_assisted && adapter.info.kind == DeviceKind::Software {
            (adapter, instance) = open(false)?;
        }

        let mut extensions = vec![khr::portability_subset::NAME, ext::calibrated_timestamps::NAME];
        extensions.extend(options.windowed.then_some(khr::swapchain::NAME));
        extensions.retain(|name| offers(&adapter.extensions, name));
        let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let features = vk::PhysicalDeviceFeatures::default()
            .shader_int64(true)
            .fragment_stores_and_atomics(true)
            .vertex_pipeline_stores_and_atomics(true)
            .sampler_anisotropy(adapter.has_anisotropy);
        let mut features12 = vk::PhysicalDeviceVulkan12Features::default().shader_buffer_int64_atomics(true);
        let mut features13 = vk::PhysicalDeviceVulkan13Features::default()
            .synchronization2(true)
            .dynamic_rendering(true)
            .maintenance4(true);
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(adapter.queue_family)
            .queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .enabled_features(&features)
            .push_next(&mut features12)
            .push_next(&mut features13);
        // SAFETY: the adapter has every feature, extension and queue asked for.
        let (raw, queue) = unsafe {
            let raw = instance.raw.create_device(adapter.raw, &info, None)?;
            let queue = raw.get_device_queue(adapter.queue_family, 0);
            (raw, queue)
        };

        let calibrates = extensions.contains(&ext::calibrated_timestamps::NAME);
        let mut device = Device {
            debug_utils: instance.has_debug_utils.then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            calibration: calibrates.then(|| ext::calibrated_timestamps::Device::new(&instance.raw, &raw)),
            queue: Mutex::new(queue),
            allocator: Mutex::new(None),
            pipeline_cache: vk::PipelineCache::null(),
            raw,
            adapter,
            instance,
        };
        device.allocator = Mutex::new(Some(Allocator::new(&AllocatorCreateDesc {
            instance: device.instance.raw.clone(),
            device: device.raw.clone(),
            physical_device: device.adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(32 << 20, 16 << 20),
        })?));
        device.pipeline_cache = pipeline_cache::load(&device)?;
        Ok(Self(Arc::new(device)))
    }

    /// Which device this is.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.adapter.info
    }

    /// The device memory that is allocated now.
    pub fn memory_bytes(&self) -> u64 {
        lock(&self.0.allocator).as_ref().map_or(0, Allocator::capacity)
    }

    /// Whether the validation layer is running.
    pub fn validates(&self) -> bool {
        self.0.instance.messages.is_some()
    }

    /// Closes the device, and fails if the validation layer reported anything.
    ///
    /// Drop every renderer and clone first, so that the teardown is checked too.
    pub fn close(self) -> Result<()> {
        let messages = self.0.instance.messages.clone();
        drop(self);
        let messages = messages.map(|messages| lock(&messages).clone()).unwrap_or_default();
        if messages.is_empty() { Ok(()) } else { Err(Error::Validation(messages)) }
    }

    pub(crate) fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.0.adapter.properties.limits
    }

    pub(super) fn raw(&self) -> &ash::Device {
        &self.0.raw
    }

    /// Names an object for RenderDoc, Nsight and the validation layer.
    pub(super) fn name(&self, handle: impl vk::Handle, name: &str) -> Result<()> {
        if let (Some(debug_utils), Ok(name)) = (&self.0.debug_utils, CString::new(name)) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
            // SAFETY: callers pass a handle that they have just made on this device.
            unsafe { debug_utils.set_debug_utils_object_name(&info)? };
        }
        Ok(())
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        lock(&self.allocator).take();
        if self.pipeline_cache != vk::PipelineCache::null() {
            pipeline_cache::save(self);
        }
        // SAFETY: every other object holds a `Gpu`, so none is left, and none is in use.
        unsafe {
            self.raw.destroy_pipeline_cache(self.pipeline_cache, None);
            self.raw.destroy_device(None);
        }
    }
}
