//! Device memory from `gpu-allocator`, within the user's limit.

use super::budget::MEBIBYTE;
use super::device::Gpu;
use crate::locks::lock;
use crate::{Error, Result};
use ash::vk;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};
use gpu_allocator::{AllocationError, MemoryLocation};

/// Drivers allow only a few thousand allocations, so small things share blocks of this size.
pub(super) const BLOCK_BYTES: u64 = 8 * MEBIBYTE;
/// Anything larger gets an allocation of its own, which leaves no gap and goes back to the driver with it.
const MAX_SHARED_BYTES: u64 = 2 * MEBIBYTE;

/// What memory is for.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    Buffer(vk::Buffer),
    Image(vk::Image),
}

/// An allocation that returns to the allocator on drop.
pub(super) struct Memory {
    pub allocation: Allocation,
    gpu: Gpu,
}

impl Memory {
    pub fn new(
        gpu: &Gpu,
        name: &str,
        owner: Owner,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
    ) -> Result<Self> {
        let mut allocator = lock(&gpu.0.allocator);
        let allocator = allocator.as_mut().ok_or(Error::DeviceLost)?;
        let has_room_for = |bytes: u64| gpu.0.budget.allows(allocator.capacity().saturating_add(bytes));
        if !has_room_for(requirements.size) {
            return Err(gpu.does_not_fit(&format!("the {name}"), requirements.size));
        }
        // Sharing may take a whole new block.
        let shares_block = requirements.size <= MAX_SHARED_BYTES && has_room_for(BLOCK_BYTES);
        let allocation_scheme = match owner {
            _ if shares_block => AllocationScheme::GpuAllocatorManaged,
            Owner::Buffer(buffer) => AllocationScheme::DedicatedBuffer(buffer),
            Owner::Image(image) => AllocationScheme::DedicatedImage(image),
        };
        // Some devices keep buffers and images apart.
        let linear = matches!(owner, Owner::Buffer(_));
        let wanted = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let allocation = allocator.allocate(&wanted);
        if let Err(AllocationError::OutOfMemory) = allocation {
            gpu.0.budget.note_refusal(allocator.capacity().saturating_add(requirements.size));
        }
        Ok(Self { allocation: allocation?, gpu: gpu.clone() })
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
