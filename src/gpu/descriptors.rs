//! Descriptor sets that never change after they are made, and hold what they point to.

use super::handle::Owned;
use super::{Buffer, Gpu, Image, Sampler};
use crate::{Error, Result};
use ash::vk::{self, DescriptorType as Type};
use std::sync::Arc;

/// What one binding of a set points to.
pub(crate) enum Binding {
    Uniform(Arc<Buffer>),
    Storage(Arc<Buffer>),
    /// The buffer as `RGBA32_UINT` texels.
    Texels(Arc<Buffer>),
    StorageImage(Arc<Image>),
    Sampled(Arc<Image>, Arc<Sampler>),
}

impl Binding {
    fn kind(&self) -> Type {
        match self {
            Self::Uniform(_) => Type::UNIFORM_BUFFER,
            Self::Storage(_) => Type::STORAGE_BUFFER,
            Self::Texels(_) => Type::UNIFORM_TEXEL_BUFFER,
            Self::StorageImage(_) => Type::STORAGE_IMAGE,
            Self::Sampled(..) => Type::COMBINED_IMAGE_SAMPLER,
        }
    }
}

/// Sets with the same kinds of bindings are interchangeable in a pipeline layout.
pub(crate) struct DescriptorSet {
    pub(super) raw: vk::DescriptorSet,
    pool: Owned<vk::DescriptorPool>,
    pub(super) layout: Arc<Owned<vk::DescriptorSetLayout>>,
    texel_views: Vec<Owned<vk::BufferView>>,
    _bindings: Vec<(u32, Binding)>,
}

impl DescriptorSet {
    /// Makes a set from bindings and their numbers.
    pub fn new(gpu: &Gpu, bindings: Vec<(u32, Binding)>) -> Result<Arc<Self>> {
        let slot = |(number, binding): &(u32, Binding)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(*number)
                .descriptor_type(binding.kind())
                .descriptor_count(1)
                .stage_flags(super::pipeline::STAGES)
        };
        let slots: Vec<_> = bindings.iter().map(slot).collect();
        let one = |slot: &vk::DescriptorSetLayoutBinding| {
            vk::DescriptorPoolSize::default().ty(slot.descriptor_type).descriptor_count(1)
        };
        let sizes: Vec<_> = slots.iter().map(one).collect();
        let device = gpu.raw();
        // SAFETY: the pool has room for exactly this one set.
        let mut set = unsafe {
            let layout = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
            let layout = Arc::new(gpu.own(device.create_descriptor_set_layout(&layout, None)?));
            let pool = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = gpu.own(device.create_descriptor_pool(&pool, None)?);
            let layouts = [layout.raw];
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.raw).set_layouts(&layouts);
            let raw = device.allocate_descriptor_sets(&info)?[0];
            Self { raw, pool, layout, texel_views: Vec::new(), _bindings: Vec::new() }
        };
        for (number, binding) in &bindings {
            set.write(*number, binding)?;
        }
        Ok(Arc::new(Self { _bindings: bindings, ..set }))
    }

    fn write(&mut self, number: u32, binding: &Binding) -> Result<()> {
        let gpu = &self.pool.gpu;
        let within = |buffer: &Buffer, most: u64| {
            let too_large = || {
                Error::Device(format!(
                    "the scene needs a buffer of {} bytes; this device binds {most}",
                    buffer.size
                ))
            };
            (buffer.size <= most).then_some(buffer.handle.raw).ok_or_else(too_large)
        };
        let at_rest = |image: &Image| {
            vk::DescriptorImageInfo::default()
                .image_view(image.view.raw)
                .image_layout(image.shape.resting_layout())
        };
        let (buffers, views, images);
        let write = vk::WriteDescriptorSet::default()
            .dst_set(self.raw)
            .dst_binding(number)
            .descriptor_type(binding.kind());
        let write = match binding {
            Binding::Uniform(buffer) | Binding::Storage(buffer) => {
                let buffer = within(buffer, gpu.limits().max_storage_buffer_range.into())?;
                buffers = [vk::DescriptorBufferInfo::default().buffer(buffer).range(vk::WHOLE_SIZE)];
                write.buffer_info(&buffers)
            }
            Binding::Texels(buffer) => {
                let info = vk::BufferViewCreateInfo::default()
                    .buffer(within(buffer, u64::from(gpu.limits().max_texel_buffer_elements) * 16)?)
                    .format(vk::Format::R32G32B32A32_UINT)
                    .range(vk::WHOLE_SIZE);
                // SAFETY: every device has this format, and the size is within its limit.
                views = [unsafe { gpu.raw().create_buffer_view(&info, None)? }];
                self.texel_views.push(gpu.own(views[0]));
                write.texel_buffer_view(&views)
            }
            Binding::StorageImage(image) => {
                images = [at_rest(image)];
                write.image_info(&images)
            }
            Binding::Sampled(image, sampler) => {
                images = [at_rest(image).sampler(sampler.0.raw)];
                write.image_info(&images)
            }
        };
        // SAFETY: the set is new, so no command uses it, and it will hold the binding's resources.
        unsafe { gpu.raw().update_descriptor_sets(&[write], &[]) };
        Ok(())
    }
}
