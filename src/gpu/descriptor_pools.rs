//! Hands out descriptor sets that are all freed together.

use super::device::Gpu;
use super::errors::require;
use super::handle::Owned;
use crate::Result;
use ash::vk::{self, DescriptorType};

/// A pool has this many descriptors of each type, and room for as many sets.
const POOL_CAPACITY: u32 = 256;
const TYPES: [DescriptorType; 6] = [
    DescriptorType::UNIFORM_BUFFER,
    DescriptorType::STORAGE_BUFFER,
    DescriptorType::UNIFORM_TEXEL_BUFFER,
    DescriptorType::STORAGE_IMAGE,
    DescriptorType::SAMPLED_IMAGE,
    DescriptorType::COMBINED_IMAGE_SAMPLER,
];

#[derive(Default)]
pub(super) struct DescriptorPools {
    pools: Vec<Owned<vk::DescriptorPool>>,
    current: usize,
    /// The descriptors of all types that the current pool has given.
    used: u32,
}

impl DescriptorPools {
    /// `layout` belongs to `gpu`, and has this many descriptors.
    pub fn allocate(
        &mut self,
        gpu: &Gpu,
        layout: vk::DescriptorSetLayout,
        descriptors: u32,
    ) -> Result<vk::DescriptorSet> {
        require(descriptors <= POOL_CAPACITY, || format!("a set of {descriptors} descriptors"))?;
        let descriptors = descriptors.max(1);
        if self.used + descriptors > POOL_CAPACITY {
            self.current += 1;
            self.used = 0;
        }
        if self.current == self.pools.len() {
            self.pools.push(new_pool(gpu)?);
        }
        self.used += descriptors;
        let layouts = [layout];
        let pool = self.pools[self.current].raw;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        // SAFETY: the pool has room, and `&mut self` gives us it alone.
        Ok(unsafe { gpu.raw().allocate_descriptor_sets(&info)? }[0])
    }

    /// Frees all sets.
    ///
    /// # Safety
    /// The GPU has finished with them.
    pub unsafe fn reset(&mut self) {
        for pool in &self.pools {
            // SAFETY: the caller's promise. The call has no way to fail.
            unsafe { pool.gpu.raw().reset_descriptor_pool(pool.raw, Default::default()).ok() };
        }
        self.current = 0;
        self.used = 0;
    }
}

fn new_pool(gpu: &Gpu) -> Result<Owned<vk::DescriptorPool>> {
    let sizes = TYPES.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: POOL_CAPACITY });
    let info = vk::DescriptorPoolCreateInfo::default().max_sets(POOL_CAPACITY).pool_sizes(&sizes);
    // SAFETY: no count is zero.
    Ok(gpu.own(unsafe { gpu.raw().create_descriptor_pool(&info, None)? }))
}
