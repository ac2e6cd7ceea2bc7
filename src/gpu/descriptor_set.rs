//! Descriptor sets and their layouts. A set never changes after it is written.

use super::descriptor_pools::DescriptorPools;
use super::device::Gpu;
use super::errors::{misuse, require};
use super::handle::Owned;
use super::resource::{Resource, SlotKind};
use crate::Result;
use ash::vk::{self, ShaderStageFlags as Stage};
use std::sync::Arc;

pub(super) const ALL_STAGES: Stage =
    Stage::from_raw(Stage::COMPUTE.as_raw() | Stage::VERTEX.as_raw() | Stage::FRAGMENT.as_raw());

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    pub binding: u32,
    pub kind: SlotKind,
    pub stages: Stage,
}

pub(crate) struct SetLayout {
    pub(super) handle: Owned<vk::DescriptorSetLayout>,
    pub(super) slots: Vec<Slot>,
}

/// What one descriptor points to, as Vulkan wants it.
enum DescriptorInfo {
    Buffer([vk::DescriptorBufferInfo; 1]),
    Texels([vk::BufferView; 1]),
    Image([vk::DescriptorImageInfo; 1]),
}

impl SetLayout {
    /// For a set that shaders of any stage share. `slots` are binding numbers with their kinds.
    pub fn shared(gpu: &Gpu, slots: impl IntoIterator<Item = (u32, SlotKind)>) -> Result<Arc<Self>> {
        let slots: Vec<_> =
            slots.into_iter().map(|(binding, kind)| Slot { binding, kind, stages: ALL_STAGES }).collect();
        gpu.store().shared_layout(&slots, || Self::new(&gpu.without_store(), slots.clone()))
    }

    pub(super) fn new(gpu: &Gpu, slots: Vec<Slot>) -> Result<Arc<Self>> {
        let mut bindings: Vec<vk::DescriptorSetLayoutBinding> = Vec::new();
        for slot in &slots {
            let is_new = bindings.iter().all(|earlier| earlier.binding != slot.binding);
            require(is_new, || format!("a set with two bindings numbered {}", slot.binding))?;
            bindings.push(
                vk::DescriptorSetLayoutBinding::default()
                    .binding(slot.binding)
                    .descriptor_type(slot.kind.descriptor_type())
                    .descriptor_count(1)
                    .stage_flags(slot.stages),
            );
        }
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: each binding has its own number.
        let handle = gpu.own(unsafe { gpu.raw().create_descriptor_set_layout(&info, None)? });
        Ok(Arc::new(Self { handle, slots }))
    }

    /// A set from `pools` with a resource in each slot. The caller keeps them alive while it is in use.
    pub(super) fn write_set(
        &self,
        pools: &mut DescriptorPools,
        resources: &[Resource],
    ) -> Result<vk::DescriptorSet> {
        let gpu = &self.handle.gpu;
        require(resources.len() == self.slots.len(), || "a set with slots left empty".into())?;
        let described =
            self.slots.iter().zip(resources).map(|(slot, resource)| describe(gpu, slot, resource));
        let infos = described.collect::<Result<Vec<_>>>()?;

        let set = pools.allocate(gpu, self.handle.raw, self.slots.len() as u32)?;
        let mut writes = Vec::with_capacity(infos.len());
        for (slot, info) in self.slots.iter().zip(&infos) {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(slot.binding)
                .descriptor_type(slot.kind.descriptor_type());
            writes.push(match info {
                DescriptorInfo::Buffer(buffer) => write.buffer_info(buffer),
                DescriptorInfo::Texels(view) => write.texel_buffer_view(view),
                DescriptorInfo::Image(image) => write.image_info(image),
            });
        }
        // SAFETY: the set is new, so no command uses it, and each resource suits its slot.
        unsafe { gpu.raw().update_descriptor_sets(&writes, &[]) };
        Ok(set)
    }
}

fn describe(gpu: &Gpu, slot: &Slot, resource: &Resource) -> Result<DescriptorInfo> {
    if let Some(fault) = resource.fault(gpu, slot.kind) {
        return Err(misuse(format!("{fault} where a shader expects {:?}", slot.kind)));
    }
    Ok(match resource {
        Resource::Buffer(slice) if slot.kind == SlotKind::Texels => {
            DescriptorInfo::Texels([slice.buffer.texel_view()?])
        }
        Resource::Buffer(slice) if slot.kind == SlotKind::Triples => {
            DescriptorInfo::Texels([slice.buffer.triple_view()?])
        }
        Resource::Buffer(slice) => DescriptorInfo::Buffer([vk::DescriptorBufferInfo {
            buffer: slice.raw(),
            offset: slice.offset,
            range: slice.bytes,
        }]),
        Resource::Image(image, sampler) => DescriptorInfo::Image([vk::DescriptorImageInfo {
            sampler: gpu.0.samplers[*sampler as usize],
            image_view: image.view.raw,
            image_layout: image.description().resting_layout(),
        }]),
    })
}

/// A set that lasts for many frames, and holds what it points to.
pub(crate) struct DescriptorSet {
    pub(super) raw: vk::DescriptorSet,
    _pools: DescriptorPools,
    pub(super) layout: Arc<SetLayout>,
    _resources: Vec<Resource>,
}

impl DescriptorSet {
    /// `resources` are in the order of the layout's slots.
    pub fn new(layout: &Arc<SetLayout>, resources: Vec<Resource>) -> Result<Arc<Self>> {
        let mut pools = DescriptorPools::default();
        let raw = layout.write_set(&mut pools, &resources)?;
        Ok(Arc::new(Self { raw, _pools: pools, layout: layout.clone(), _resources: resources }))
    }
}
