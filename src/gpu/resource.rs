//! What a shader expects at a binding, what can be bound there, and whether the two agree.

use super::buffer::BufferSlice;
use super::device::Gpu;
use super::image::{Image, ImageUsage};
use super::sampler::Sampler;
use ash::vk::{self, DescriptorType};
use std::sync::Arc;

/// What a shader declares at one binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SlotKind {
    Uniform {
        bytes: u64,
    },
    /// `bytes` leaves out an array of unknown length at the end.
    Storage {
        bytes: u64,
    },
    /// A buffer as `RGBA32_UINT` texels.
    Texels,
    /// The same as `RGB32_UINT`, which not every device can read.
    Triples,
    StorageImage {
        format: vk::Format,
        is_array: bool,
    },
    Sampled {
        is_integer: bool,
        is_array: bool,
        /// Without one, its texels can only be fetched.
        has_sampler: bool,
    },
}

impl SlotKind {
    pub(super) fn descriptor_type(self) -> DescriptorType {
        match self {
            Self::Uniform { .. } => DescriptorType::UNIFORM_BUFFER,
            Self::Storage { .. } => DescriptorType::STORAGE_BUFFER,
            Self::Texels | Self::Triples => DescriptorType::UNIFORM_TEXEL_BUFFER,
            Self::StorageImage { .. } => DescriptorType::STORAGE_IMAGE,
            Self::Sampled { has_sampler: true, .. } => DescriptorType::COMBINED_IMAGE_SAMPLER,
            Self::Sampled { has_sampler: false, .. } => DescriptorType::SAMPLED_IMAGE,
        }
    }

    /// Whether all that suits this slot suits a shader that declares `declared`.
    pub(super) fn provides(self, declared: Self) -> bool {
        match (self, declared) {
            (Self::Uniform { bytes }, Self::Uniform { bytes: read }) => read <= bytes,
            (Self::Storage { bytes }, Self::Storage { bytes: read }) => read <= bytes,
            // A shader does not say how many words its texels have.
            (Self::Triples, Self::Texels) => true,
            _ => self == declared,
        }
    }
}

#[derive(Clone)]
pub(crate) enum Resource {
    Buffer(BufferSlice),
    /// A slot without a sampler ignores this one.
    Image(Arc<Image>, Sampler),
}

impl From<BufferSlice> for Resource {
    fn from(slice: BufferSlice) -> Self {
        Self::Buffer(slice)
    }
}

impl From<&Arc<Image>> for Resource {
    fn from(image: &Arc<Image>) -> Self {
        Self::Image(image.clone(), Sampler::Nearest)
    }
}

impl Resource {
    /// Says what is wrong if it may not be bound to such a slot on this device.
    pub(super) fn fault(&self, gpu: &Gpu, kind: SlotKind) -> Option<String> {
        match self {
            Self::Buffer(slice) if !slice.gpu().is_same_as(gpu) => Some("a buffer of another device".into()),
            Self::Image(image, _) if !image.handle.gpu.is_same_as(gpu) => {
                Some("an image of another device".into())
            }
            Self::Buffer(slice) => buffer_fault(slice, gpu.limits(), kind),
            Self::Image(image, sampler) => {
                (!image_suits(image, *sampler, kind)).then(|| format!("{:?}", image.description()))
            }
        }
    }
}

fn buffer_fault(slice: &BufferSlice, limits: &vk::PhysicalDeviceLimits, kind: SlotKind) -> Option<String> {
    let (min_bytes, max_bytes, alignment) = match kind {
        SlotKind::Uniform { bytes } => {
            (bytes, limits.max_uniform_buffer_range, limits.min_uniform_buffer_offset_alignment)
        }
        SlotKind::Storage { bytes } => {
            (bytes, limits.max_storage_buffer_range, limits.min_storage_buffer_offset_alignment)
        }
        // A texel view covers its whole buffer, and checks its own size.
        SlotKind::Texels | SlotKind::Triples if slice.bytes == slice.buffer.bytes => return None,
        _ => return Some("a range of a buffer".into()),
    };
    let suits = (min_bytes.max(1)..=max_bytes.into()).contains(&slice.bytes)
        && slice.offset.is_multiple_of(alignment);
    let (bytes, offset) = (slice.bytes, slice.offset);
    (!suits).then(|| format!("{bytes} bytes at offset {offset} (it binds {max_bytes} at most)"))
}

fn image_suits(image: &Image, sampler: Sampler, kind: SlotKind) -> bool {
    let description = image.description();
    let has_layers = description.layers.is_some();
    match kind {
        SlotKind::StorageImage { format, is_array } => {
            description.is_storage() && description.format == format && has_layers == is_array
        }
        SlotKind::Sampled { is_integer, is_array, .. } => {
            let can_filter = image.features.contains(vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR);
            description.is_integer() == is_integer
                && has_layers == is_array
                && (sampler == Sampler::Nearest || can_filter)
                && description.usage != ImageUsage::DepthAttachment
        }
        _ => false,
    }
}
