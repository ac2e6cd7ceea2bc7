//! Device memory from `gpu-allocator`.

use super::{Gpu, lock};
use crate::{Error, Result};
use ash::vk;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};
use gpu_allocator::{AllocationError, MemoryLocation};

/// An allocation that returns to the allocator on drop.
pub(super) struct Memory {
    pub allocation: Allocation,
    gpu: Gpu,
}

impl Memory {
    pub fn new(
        gpu: &Gpu,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let wanted = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let allocation =
            lock(&gpu.0.allocator).as_mut().ok_or(vk::Result::ERROR_DEVICE_LOST)?.allocate(&wanted)?;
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

impl From<AllocationError> for Error {
    fn from(error: AllocationError) -> Self {
        match error {
            AllocationError::OutOfMemory => vk::Result::ERROR_OUT_OF_DEVICE_MEMORY.into(),
            other => Self::Device(format!("cannot allocate GPU memory: {other}")),
        }
    }
}
