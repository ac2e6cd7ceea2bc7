//! The logical device, with its queue and allocator: our own, or a caller's.

use super::adapter::{self, Adapter, DeviceInfo};
use super::budget::Budget;
use super::instance::{Instance, InstanceOptions};
use super::memory::BLOCK_BYTES;
use super::pipeline_cache;
use super::program_store::ProgramStore;
use super::requirements::DeviceRequirements;
use super::sampler::{MAX_ANISOTROPY, Sampler};
use super::validation::{self, Validation};
use crate::locks::lock;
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
    /// Makes lavapipe take the shader paths of a GPU, to test them. It is slower that way.
    pub gpu_shader_paths: bool,
    /// Opens the device as if it had no 64-bit integers, to test the path of those that have none.
    pub without_atomics64: bool,
    /// The most bytes that are ever allocated on the device. A scene that needs more loses detail.
    /// The default follows what the driver says is free.
    pub memory_limit: Option<u64>,
    /// Neither reads nor writes the cache of prepared geometry.
    pub no_cache: bool,
}

/// A caller's own Vulkan objects, for [`Gpu::borrow`].
#[derive(Clone)]
pub struct BorrowedDevice {
    /// Created for [`DeviceRequirements::API_VERSION`].
    pub instance: ash::Instance,
    /// The one that `device` was created on.
    pub physical_device: vk::PhysicalDevice,
    /// Created with the [`DeviceRequirements`] of that physical device.
    pub device: ash::Device,
    /// The family of `queue`.
    pub queue_family: u32,
    /// The queue to which you submit what snowcity records.
    pub queue: vk::Queue,
}

/// An open Vulkan device. Clones share it, and the pipelines that have been built on it.
#[derive(Clone)]
pub struct Gpu(pub(super) Arc<Device>, Option<Arc<ProgramStore>>);

pub(super) struct Device {
    pub raw: ash::Device,
    pub adapter: Adapter,
    pub queue_family: u32,
    pub queue: Mutex<vk::Queue>,
    /// `None` only while dropping: it must go before the device.
    pub allocator: Mutex<Option<Allocator>>,
    pub budget: Budget,
    pub pipeline_cache: vk::PipelineCache,
    /// One for each of [`Sampler::ALL`].
    pub samplers: Vec<vk::Sampler>,
    pub debug_utils: Option<ext::debug_utils::Device>,
    pub calibration: Option<ext::calibrated_timestamps::Device>,
    takes_software_paths: bool,
    caches_geometry: bool,
    #[cfg(feature = "window")]
    options: GpuOptions,
    pub instance: Instance,
}

impl Gpu {
    /// Opens a device.
    pub fn new(options: &GpuOptions) -> Result<Self> {
        let (instance, mut adapter) = open_instance(options)?;
        adapter.capabilities.atomics64 &= !options.without_atomics64;
        let mut requirements = DeviceRequirements::of_adapter(&adapter);
        let calibrates = adapter.has_calibrated_timestamps(&instance);
        requirements.extensions.extend(calibrates.then_some(ext::calibrated_timestamps::NAME));
        requirements.extensions.extend(options.windowed.then_some(khr::swapchain::NAME));

        let family = requirements.queue_family;
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let info = requirements.apply_to(vk::DeviceCreateInfo::default().queue_create_infos(&queues));
        // SAFETY: the adapter has every feature, extension and queue asked for.
        let raw = unsafe { instance.raw.create_device(adapter.raw, &info, None)? };
        // SAFETY: the device was created with this queue.
        let queue = unsafe { raw.get_device_queue(family, 0) };

        let mut device = Device::new(instance, adapter, raw, family, queue, options)?;
        let (instance, raw) = (&device.instance, &device.raw);
        device.debug_utils =
            instance.has_debug_utils.then(|| ext::debug_utils::Device::new(&instance.raw, raw));
        device.calibration = calibrates.then(|| ext::calibrated_timestamps::Device::new(&instance.raw, raw));
        Ok(Self(Arc::new(device), Some(Arc::default())))
    }

    /// Works on your own device, which snowcity never destroys. `examples/own_device.rs` is a whole program.
    ///
    /// # Safety
    /// - The objects are as [`BorrowedDevice`] describes them.
    /// - They outlive this `Gpu`, its clones, and all that is made with it.
    /// - No other thread uses the queue during a call that submits to it: [`World::new`](crate::World::new),
    ///   and those of a [`Renderer`](crate::Renderer).
    pub unsafe fn borrow(objects: BorrowedDevice) -> Result<Self> {
        let BorrowedDevice { instance, physical_device, device, queue_family, queue } = objects;
        let adapter = Adapter::find(&instance, physical_device)?;
        if !adapter.queue_families.get(queue_family as usize).is_some_and(adapter::suits) {
            return Err(Error::Input(format!(
                "queue family {queue_family} cannot do both graphics and compute"
            )));
        }
        let instance = Instance::borrowed(instance);
        let device = Device::new(instance, adapter, device, queue_family, queue, &GpuOptions::default())?;
        Ok(Self(Arc::new(device), Some(Arc::default())))
    }

    /// Opens a new device with the options of this one, which has been lost.
    #[cfg(feature = "window")]
    pub(crate) fn reopen(&self) -> Result<Self> {
        Self::new(&self.0.options)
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

    /// Fails if the validation layer has reported anything since the last check.
    pub fn check_validation(&self) -> Result<()> {
        validation::take_messages(self.0.instance.messages.as_deref())
    }

    /// Closes the device, and fails if the validation layer reported anything.
    ///
    /// Drop every renderer and clone first, so that the teardown is checked too.
    pub fn close(self) -> Result<()> {
        let messages = self.0.instance.messages.clone();
        drop(self);
        validation::take_messages(messages.as_deref())
    }

    /// Whether shaders take the paths that suit lavapipe.
    pub(crate) fn takes_software_paths(&self) -> bool {
        self.0.takes_software_paths
    }

    /// Whether prepared geometry is kept in the user's cache folder.
    pub(crate) fn caches_geometry(&self) -> bool {
        self.0.caches_geometry
    }

    /// Of the samplers that filter anisotropically; 1 if they cannot.
    pub(crate) fn max_anisotropy(&self) -> u32 {
        if self.0.adapter.capabilities.anisotropy { MAX_ANISOTROPY } else { 1 }
    }

    pub(crate) fn has_atomics64(&self) -> bool {
        self.0.adapter.capabilities.atomics64
    }

    pub(crate) fn has_block_compression(&self) -> bool {
        self.0.adapter.capabilities.block_compression
    }

    #[cfg(feature = "compiler")]
    pub(crate) fn has_float64(&self) -> bool {
        self.0.adapter.capabilities.float64
    }

    pub(crate) fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.0.adapter.properties.limits
    }

    /// Objects of two devices must never meet.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Without a store, this is an empty one that keeps nothing past its use.
    pub(super) fn store(&self) -> Arc<ProgramStore> {
        self.1.clone().unwrap_or_default()
    }

    /// The same device, for what the store itself holds.
    pub(super) fn without_store(&self) -> Self {
        Self(self.0.clone(), None)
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

fn open_instance(options: &GpuOptions) -> Result<(Instance, Adapter)> {
    let open = |checks_descriptors| -> Result<(Instance, Adapter)> {
        let (validation, windowed) = (options.validation, options.windowed);
        let instance = Instance::new(InstanceOptions { validation, checks_descriptors, windowed })?;
        let adapter = Adapter::choose(&instance.raw, options.device.as_deref(), windowed)?;
        Ok((instance, adapter))
    };
    let (instance, adapter) = open(true)?;
    // lavapipe crashes in the code that layer 1.4.341 adds to check descriptors.
    if instance.is_gpu_assisted && adapter.capabilities.is_lavapipe {
        return open(false);
    }
    Ok((instance, adapter))
}

impl Device {
    fn new(
        instance: Instance,
        adapter: Adapter,
        raw: ash::Device,
        queue_family: u32,
        queue: vk::Queue,
        options: &GpuOptions,
    ) -> Result<Self> {
        // From here on, `drop` cleans up after a failure.
        let mut device = Self {
            raw,
            queue_family,
            queue: Mutex::new(queue),
            allocator: Mutex::new(None),
            budget: Budget::new(&instance.raw, &adapter, options.memory_limit),
            pipeline_cache: vk::PipelineCache::null(),
            samplers: Vec::new(),
            debug_utils: None,
            calibration: None,
            takes_software_paths: adapter.capabilities.is_lavapipe && !options.gpu_shader_paths,
            caches_geometry: !options.no_cache,
            #[cfg(feature = "window")]
            options: options.clone(),
            adapter,
            instance,
        };
        device.allocator = Mutex::new(Some(Allocator::new(&AllocatorCreateDesc {
            instance: device.instance.raw.clone(),
            device: device.raw.clone(),
            physical_device: device.adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(BLOCK_BYTES, BLOCK_BYTES),
        })?));
        device.pipeline_cache = pipeline_cache::load(&device.raw, &device.adapter.properties)?;
        for sampler in Sampler::ALL {
            let info = sampler.create_info(device.adapter.capabilities.anisotropy);
            // SAFETY: anisotropy is asked for only where its feature is enabled.
            device.samplers.push(unsafe { device.raw.create_sampler(&info, None)? });
        }
        Ok(device)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        lock(&self.allocator).take();
        if self.pipeline_cache != vk::PipelineCache::null() {
            pipeline_cache::save(&self.raw, &self.adapter.properties, self.pipeline_cache);
        }
        // SAFETY: every other object holds a `Gpu`, so none is left, and none is in use.
        unsafe {
            self.samplers.iter().for_each(|&sampler| self.raw.destroy_sampler(sampler, None));
            self.raw.destroy_pipeline_cache(self.pipeline_cache, None);
            if !self.instance.is_borrowed() {
                self.raw.destroy_device(None);
            }
        }
    }
}
