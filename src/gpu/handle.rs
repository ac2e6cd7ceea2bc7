//! Ownership of a single Vulkan handle.

use super::device::Gpu;
use ash::vk;

/// A kind of handle that a device destroys with one call.
pub(super) trait Destroy: vk::Handle + Copy {
    /// # Safety
    /// The handle belongs to `device` and is no longer in use.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! destroyed_by {
    ($($kind:ident => $function:ident,)*) => {$(
        impl Destroy for vk::$kind {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's promise.
                unsafe { device.$function(self, None) }
            }
        }
    )*};
}

destroyed_by! {
    Buffer => destroy_buffer,
    BufferView => destroy_buffer_view,
    CommandPool => destroy_command_pool,
    DescriptorPool => destroy_descriptor_pool,
    DescriptorSetLayout => destroy_descriptor_set_layout,
    Fence => destroy_fence,
    Image => destroy_image,
    ImageView => destroy_image_view,
    Pipeline => destroy_pipeline,
    PipelineLayout => destroy_pipeline_layout,
    QueryPool => destroy_query_pool,
    Semaphore => destroy_semaphore,
    ShaderModule => destroy_shader_module,
}

/// Destroys its handle on drop, and keeps the device open until then.
pub(super) struct Owned<H: Destroy> {
    pub raw: H,
    pub gpu: Gpu,
}

impl Gpu {
    /// Takes over a handle that was just made on this device.
    pub(super) fn own<H: Destroy>(&self, raw: H) -> Owned<H> {
        Owned { raw, gpu: self.clone() }
    }
}

impl<H: Destroy> Drop for Owned<H> {
    fn drop(&mut self) {
        // SAFETY: `InFlight` holds whatever is recorded until its fence, so the GPU is done with it.
        unsafe { self.raw.destroy(self.gpu.raw()) }
    }
}
