//! Device memory from `gpu-allocator`.

use super::device::Gpu;
use super::errors::lock;
use crate::{Error, Result};
use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

/// An allocation that returns to the allocator on drop.
pub(super) struct Memory {
    pub allocation: Allocation,
    gpu: Gpu,
}

impl Memory {
    /// Buffers are `linear`, and images are not; some devices keep the two apart.
    pub fn new(
        gpu: &Gpu,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let wanted = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let allocation = lock(&gpu.0.allocator).as_mut().ok_or(Error::DeviceLost)?.allocate(&wanted)?;
        Ok(Self { allocation, gpu: gpu.clone() })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some(allocator) = lock(&self.gpu.0.allocator).as_mut()
            && let Err(error) = allocator.free(std::mem::take(&mut self.allocation))
        {
            tracing::warn!("cannot free GPU memory: {error}");
        }
    }
}
