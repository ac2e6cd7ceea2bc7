//! What a logical device must be created with. Our own device and a caller's follow the same list.

use super::adapter::{Adapter, QUEUE_FLAGS};
use super::instance::offers;
use crate::Result;
use ash::{ext, khr, vk};
use std::ffi::{CStr, c_char};

/// What snowcity needs of a device that you create for [`Gpu::borrow`](crate::Gpu::borrow).
///
/// Add your own features and extensions to these, then call [`apply_to`](Self::apply_to).
#[derive(Debug)]
pub struct DeviceRequirements {
    /// The features of Vulkan 1.0.
    pub features: vk::PhysicalDeviceFeatures,
    /// Those of Vulkan 1.2.
    pub features12: vk::PhysicalDeviceVulkan12Features<'static>,
    /// Those of Vulkan 1.3.
    pub features13: vk::PhysicalDeviceVulkan13Features<'static>,
    /// The feature of `VK_EXT_pipeline_robustness`, where that is among the extensions.
    pub pipeline_robustness: Option<vk::PhysicalDevicePipelineRobustnessFeaturesEXT<'static>>,
    /// The device extensions.
    pub extensions: Vec<&'static CStr>,
    /// The first queue family that has [`QUEUE_FLAGS`](Self::QUEUE_FLAGS).
    pub queue_family: u32,
    extension_names: Vec<*const c_char>,
}

impl DeviceRequirements {
    /// The instance must be created for this version of Vulkan, or a later one.
    pub const API_VERSION: u32 = vk::API_VERSION_1_3;
    /// What the queue must be able to do.
    pub const QUEUE_FLAGS: vk::QueueFlags = QUEUE_FLAGS;

    /// The requirements on one physical device, or an error that names what it lacks.
    ///
    /// # Safety
    /// `instance` is alive, and was created for [`API_VERSION`](Self::API_VERSION).
    pub unsafe fn of(instance: &ash::Instance, physical_device: vk::PhysicalDevice) -> Result<Self> {
        Adapter::find(instance, physical_device).map(|adapter| Self::of_adapter(&adapter))
    }

    pub(super) fn of_adapter(adapter: &Adapter) -> Self {
        let capabilities = adapter.capabilities;
        let mut extensions = Vec::new();
        if offers(&adapter.extensions, khr::portability_subset::NAME) {
            extensions.push(khr::portability_subset::NAME);
        }
        let mut pipeline_robustness = None;
        if capabilities.pipeline_robustness {
            extensions.push(ext::pipeline_robustness::NAME);
            pipeline_robustness =
                Some(vk::PhysicalDevicePipelineRobustnessFeaturesEXT::default().pipeline_robustness(true));
        }
        Self {
            features: vk::PhysicalDeviceFeatures::default()
                .shader_int64(capabilities.atomics64)
                .fragment_stores_and_atomics(true)
                .vertex_pipeline_stores_and_atomics(true)
                .sampler_anisotropy(capabilities.anisotropy)
                .texture_compression_bc(capabilities.block_compression)
                .shader_float64(capabilities.float64)
                .shader_uniform_buffer_array_dynamic_indexing(capabilities.is_old_lavapipe)
                // Users' shaders need bounds checks. Without the extension, all shaders get them.
                .robust_buffer_access(!capabilities.pipeline_robustness),
            features12: vk::PhysicalDeviceVulkan12Features::default()
                .shader_buffer_int64_atomics(capabilities.atomics64),
            features13: vk::PhysicalDeviceVulkan13Features::default()
                .synchronization2(true)
                .dynamic_rendering(true)
                .maintenance4(true),
            pipeline_robustness,
            extensions,
            queue_family: adapter.queue_family(),
            extension_names: Vec::new(),
        }
    }

    /// Sets the features and extensions of `info`, which must have none yet.
    pub fn apply_to<'a>(&'a mut self, info: vk::DeviceCreateInfo<'a>) -> vk::DeviceCreateInfo<'a> {
        self.extension_names = self.extensions.iter().map(|name| name.as_ptr()).collect();
        // An earlier call has left them chained.
        self.features12.p_next = std::ptr::null_mut();
        self.features13.p_next = std::ptr::null_mut();
        let mut info = info
            .enabled_extension_names(&self.extension_names)
            .enabled_features(&self.features)
            .push_next(&mut self.features12)
            .push_next(&mut self.features13);
        if let Some(robustness) = &mut self.pipeline_robustness {
            robustness.p_next = std::ptr::null_mut();
            info = info.push_next(robustness);
        }
        info
    }
}
