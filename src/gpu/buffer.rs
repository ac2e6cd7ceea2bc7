//! Buffers, on the device or shared with the host.

use super::handle::Owned;
use super::memory::Memory;
use super::{Gpu, lock};
use crate::Result;
use ash::vk::{self, BufferUsageFlags as Usage};
use gpu_allocator::MemoryLocation;
use std::sync::{Arc, Mutex};

pub(crate) struct Buffer {
    pub(super) handle: Owned<vk::Buffer>,
    memory: Mutex<Memory>,
    pub size: u64,
}

impl Buffer {
    /// Device memory that shaders may use in any way.
    pub fn new(gpu: &Gpu, name: &str, size: u64) -> Result<Arc<Self>> {
        let usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::INDIRECT_BUFFER;
        Self::allocate(gpu, name, size, usage, MemoryLocation::GpuOnly)
    }

    /// Host memory, to copy to or from.
    pub fn on_host(gpu: &Gpu, name: &str, size: u64) -> Result<Arc<Self>> {
        Self::allocate(gpu, name, size, Usage::empty(), MemoryLocation::GpuToCpu)
    }

    fn allocate(
        gpu: &Gpu,
        name: &str,
        size: u64,
        usage: Usage,
        location: MemoryLocation,
    ) -> Result<Arc<Self>> {
        // Vulkan has no empty buffers, and a texel view needs whole texels.
        let size = size.max(1).next_multiple_of(16);
        let info = vk::BufferCreateInfo::default()
            .size(size)
            .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        // SAFETY: the size is not zero, and the memory is allocated to the buffer's requirements.
        let (handle, memory) = unsafe {
            let handle = gpu.own(gpu.raw().create_buffer(&info, None)?);
            let memory =
                Memory::new(gpu, name, gpu.raw().get_buffer_memory_requirements(handle.raw), location, true)?;
            gpu.raw().bind_buffer_memory(
                handle.raw,
                memory.allocation.memory(),
                memory.allocation.offset(),
            )?;
            (handle, memory)
        };
        gpu.name(handle.raw, name)?;
        Ok(Arc::new(Self { handle, memory: Mutex::new(memory), size }))
    }

    /// Lends the bytes of a host buffer. They are settled once the commands that use it have finished.
    pub fn with_bytes<T>(&self, visit: impl FnOnce(&mut [u8]) -> T) -> T {
        visit(lock(&self.memory).allocation.mapped_slice_mut().unwrap_or_default())
    }
}
