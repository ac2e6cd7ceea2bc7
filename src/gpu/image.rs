//! Images. Each leaves its resting layout only during a copy, so no pass tracks layouts.

use super::device::Gpu;
use super::errors::{misuse, require};
use super::handle::Owned;
use super::memory::{Memory, Owner};
use crate::Result;
use ash::vk::{self, Format, FormatFeatureFlags as Feature, ImageUsageFlags as Usage};
use gpu_allocator::MemoryLocation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ImageUsage {
    /// Shaders write and sample it.
    Storage,
    /// The same, and a caller may draw into it.
    ColorAttachment,
    /// It is copied to, and a caller may test against it or sample it.
    DepthAttachment,
    /// It is copied to and sampled.
    Texture,
    /// The same, with mipmaps.
    MipmappedTexture,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ImageDescription {
    pub format: Format,
    pub size: [u32; 2],
    /// `Some` makes it an array, even of one layer.
    pub layers: Option<u32>,
    pub usage: ImageUsage,
}

impl ImageDescription {
    pub fn storage(format: Format, size: [u32; 2]) -> Self {
        Self { format, size, layers: None, usage: ImageUsage::Storage }
    }

    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers: Some(layers), ..self }
    }

    pub fn with_usage(self, usage: ImageUsage) -> Self {
        Self { usage, ..self }
    }

    pub fn layer_count(&self) -> u32 {
        self.layers.unwrap_or(1)
    }

    pub(super) fn resting_layout(&self) -> vk::ImageLayout {
        match self.usage {
            ImageUsage::Storage | ImageUsage::ColorAttachment => vk::ImageLayout::GENERAL,
            ImageUsage::DepthAttachment => vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            ImageUsage::Texture | ImageUsage::MipmappedTexture => vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        }
    }

    pub(super) fn is_storage(&self) -> bool {
        matches!(self.usage, ImageUsage::Storage | ImageUsage::ColorAttachment)
    }

    pub(super) fn is_integer(&self) -> bool {
        matches!(self.format, Format::R32_UINT | Format::R32G32_UINT | Format::R32G32B32A32_UINT)
    }

    /// Texels are stored in square blocks. Unless they are compressed, a block is one texel.
    pub(super) fn block_side(&self) -> u32 {
        if matches!(self.format, Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK) { 4 } else { 1 }
    }

    pub(super) fn block_bytes(&self) -> Result<u64> {
        match self.format {
            Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => Ok(4),
            Format::R32_UINT | Format::R32_SFLOAT | Format::D32_SFLOAT => Ok(4),
            Format::R16G16B16A16_SFLOAT | Format::R32G32_UINT => Ok(8),
            Format::R32G32B32A32_SFLOAT | Format::R32G32B32A32_UINT => Ok(16),
            Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK => Ok(16),
            other => Err(misuse(format!("an image of the unknown format {other:?}"))),
        }
    }

    /// Of a rectangle of this size.
    pub(super) fn bytes_of(&self, size: [u32; 2]) -> Result<u64> {
        let [columns, rows] = size.map(|side| u64::from(side.div_ceil(self.block_side())));
        Ok(columns * rows * self.block_bytes()?)
    }

    /// Of the first level.
    pub fn layer_bytes(&self) -> Result<usize> {
        self.bytes_of(self.size).map(|bytes| bytes as usize)
    }

    pub(super) fn mip_levels(&self) -> u32 {
        let longest_side = self.size[0].max(self.size[1]).max(1);
        if self.usage == ImageUsage::MipmappedTexture { longest_side.ilog2() + 1 } else { 1 }
    }

    pub(super) fn extent(&self, level: u32) -> vk::Extent3D {
        let [width, height] = self.size.map(|side| (side >> level).max(1));
        vk::Extent3D { width, height, depth: 1 }
    }

    fn aspect(&self) -> vk::ImageAspectFlags {
        if self.format == Format::D32_SFLOAT {
            vk::ImageAspectFlags::DEPTH
        } else {
            vk::ImageAspectFlags::COLOR
        }
    }

    pub(super) fn whole(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(self.aspect())
            .level_count(self.mip_levels())
            .layer_count(self.layer_count())
    }

    pub(super) fn subresource(&self, level: u32, layer: u32) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(self.aspect())
            .mip_level(level)
            .base_array_layer(layer)
            .layer_count(1)
    }

    /// The usage flags, and the features that the format needs for them.
    fn flags(&self) -> (Usage, Feature) {
        let (usage, features) = match self.usage {
            ImageUsage::Storage => (Usage::STORAGE, Feature::STORAGE_IMAGE),
            ImageUsage::ColorAttachment => {
                (Usage::STORAGE | Usage::COLOR_ATTACHMENT, Feature::STORAGE_IMAGE | Feature::COLOR_ATTACHMENT)
            }
            ImageUsage::DepthAttachment => {
                (Usage::DEPTH_STENCIL_ATTACHMENT, Feature::DEPTH_STENCIL_ATTACHMENT)
            }
            ImageUsage::Texture => (Usage::empty(), Feature::SAMPLED_IMAGE_FILTER_LINEAR),
            ImageUsage::MipmappedTexture => {
                (Usage::empty(), Feature::SAMPLED_IMAGE_FILTER_LINEAR | Feature::BLIT_SRC | Feature::BLIT_DST)
            }
        };
        (
            usage | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
            features | Feature::SAMPLED_IMAGE | Feature::TRANSFER_SRC | Feature::TRANSFER_DST,
        )
    }
}

/// One of snowcity's images, for your own commands. It lives until the command buffer that it was
/// recorded into has finished. It can be sampled, copied, and used as an attachment.
#[derive(Clone, Copy, Debug)]
pub struct RawImage {
    /// Its handle.
    pub image: vk::Image,
    /// A view of all of it.
    pub view: vk::ImageView,
    /// Its format.
    pub format: Format,
    /// Its size.
    pub extent: vk::Extent2D,
    /// The layout that it is in. If you change that, change it back.
    pub layout: vk::ImageLayout,
}

/// Made by [`Encoder::create_image`](super::Encoder::create_image).
pub(crate) struct Image {
    pub(super) view: Owned<vk::ImageView>,
    pub(super) handle: Owned<vk::Image>,
    _memory: Memory,
    description: ImageDescription,
    /// What the device can do with its format.
    pub(super) features: Feature,
}

impl Image {
    /// Its layout is still undefined.
    pub(super) fn new(gpu: &Gpu, name: &str, description: ImageDescription) -> Result<Self> {
        description.block_bytes()?;
        let limits = gpu.limits();
        let (usage, needed_features) = description.flags();
        let device = gpu.raw();
        // SAFETY: the physical device belongs to the instance.
        let properties = unsafe {
            gpu.0.instance.raw.get_physical_device_format_properties(gpu.0.adapter.raw, description.format)
        };
        let features = properties.optimal_tiling_features;
        let is_possible =
            description.size.iter().all(|side| (1..=limits.max_image_dimension2_d).contains(side))
                && (1..=limits.max_image_array_layers).contains(&description.layer_count())
                && features.contains(needed_features)
                && (description.block_side() == 1 || gpu.has_block_compression());
        require(is_possible, || format!("the {name}, which it cannot hold: {description:?}"))?;

        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(description.format)
            .extent(description.extent(0))
            .mip_levels(description.mip_levels())
            .array_layers(description.layer_count())
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        let is_array = description.layers.is_some();
        let view_info = vk::ImageViewCreateInfo::default()
            .view_type(if is_array { vk::ImageViewType::TYPE_2D_ARRAY } else { vk::ImageViewType::TYPE_2D })
            .format(description.format)
            .subresource_range(description.whole());
        // SAFETY: the device can hold it, and the memory is bound before the view is made.
        let image = unsafe {
            let handle = gpu.own(device.create_image(&info, None)?);
            let requirements = device.get_image_memory_requirements(handle.raw);
            let owner = Owner::Image(handle.raw);
            let memory = Memory::new(gpu, name, owner, requirements, MemoryLocation::GpuOnly)?;
            device.bind_image_memory(handle.raw, memory.allocation.memory(), memory.allocation.offset())?;
            let view = gpu.own(device.create_image_view(&view_info.image(handle.raw), None)?);
            Self { view, handle, _memory: memory, description, features }
        };
        gpu.name(image.handle.raw, name)?;
        Ok(image)
    }

    #[cfg(feature = "window")]
    pub fn gpu(&self) -> &Gpu {
        &self.handle.gpu
    }

    pub fn description(&self) -> &ImageDescription {
        &self.description
    }

    pub fn raw(&self) -> RawImage {
        let [width, height] = self.description.size;
        RawImage {
            image: self.handle.raw,
            view: self.view.raw,
            format: self.description.format,
            extent: vk::Extent2D { width, height },
            layout: self.description.resting_layout(),
        }
    }
}
