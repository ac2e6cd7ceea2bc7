//! Images and samplers. An image leaves its resting layout only during a copy, so no pass tracks layouts.

use super::commands::PASS_STAGES;
use super::handle::Owned;
use super::memory::Memory;
use super::{Commands, DeviceKind, Gpu};
use crate::Result;
use ash::vk::{self, AccessFlags2 as Access, ImageUsageFlags as Usage};
use gpu_allocator::MemoryLocation;
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ImageShape {
    pub format: vk::Format,
    pub size: [u32; 2],
    /// `Some` makes it an array texture, even of one layer.
    pub layers: Option<u32>,
    /// A texture is only sampled, and has mipmaps unless it is an array; shaders may write any other image.
    pub is_texture: bool,
}

impl ImageShape {
    pub fn target(format: vk::Format, size: [u32; 2]) -> Self {
        Self { format, size, layers: None, is_texture: false }
    }

    pub(super) fn resting_layout(&self) -> vk::ImageLayout {
        if self.is_texture { vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL } else { vk::ImageLayout::GENERAL }
    }

    pub(super) fn levels(&self) -> u32 {
        if self.is_texture && self.layers.is_none() { self.size[0].max(self.size[1]).ilog2() + 1 } else { 1 }
    }

    pub(super) fn extent(&self, level: u32) -> vk::Extent3D {
        let [width, height] = self.size.map(|side| (side >> level).max(1));
        vk::Extent3D { width, height, depth: 1 }
    }

    pub(super) fn whole(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .level_count(self.levels())
            .layer_count(self.layers.unwrap_or(1))
    }

    /// Every layer of one mip level.
    pub(super) fn level(&self, level: u32) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .mip_level(level)
            .layer_count(self.layers.unwrap_or(1))
    }
}

pub(crate) struct Image {
    pub(super) view: Owned<vk::ImageView>,
    pub(super) handle: Owned<vk::Image>,
    _memory: Memory,
    pub shape: ImageShape,
}

impl Image {
    /// Makes an image, and records its move to its resting layout. A texture gets there by its upload.
    pub fn new(commands: &mut Commands, name: &str, shape: ImageShape) -> Result<Arc<Self>> {
        let gpu = commands.gpu().clone();
        let limits = gpu.limits();
        if !shape.size.iter().all(|side| (1..=limits.max_image_dimension2_d).contains(side))
            || !(1..=limits.max_image_array_layers).contains(&shape.layers.unwrap_or(1))
        {
            return Err(crate::Error::Device(format!("this device cannot hold the {name}: {shape:?}")));
        }
        let writable = if shape.is_texture { Usage::empty() } else { Usage::STORAGE };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(shape.format)
            .extent(shape.extent(0))
            .mip_levels(shape.levels())
            .array_layers(shape.layers.unwrap_or(1))
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST | writable);
        let view = vk::ImageViewCreateInfo::default()
            .view_type(shape.layers.map_or(vk::ImageViewType::TYPE_2D, |_| vk::ImageViewType::TYPE_2D_ARRAY))
            .format(shape.format)
            .subresource_range(shape.whole());
        // SAFETY: the shape is within the limits, and the memory is bound before the view is made.
        let image = unsafe {
            let handle = gpu.own(gpu.raw().create_image(&info, None)?);
            let requirements = gpu.raw().get_image_memory_requirements(handle.raw);
            let memory = Memory::new(&gpu, name, requirements, MemoryLocation::GpuOnly, false)?;
            gpu.raw().bind_image_memory(
                handle.raw,
                memory.allocation.memory(),
                memory.allocation.offset(),
            )?;
            let view = gpu.own(gpu.raw().create_image_view(&view.image(handle.raw), None)?);
            Arc::new(Self { view, handle, _memory: memory, shape })
        };
        gpu.name(image.handle.raw, name)?;
        if !shape.is_texture || shape.layers.is_some() {
            commands.relayout(&image, None, vk::ImageLayout::UNDEFINED, shape.resting_layout());
        }
        Ok(image)
    }
}

impl Commands {
    /// A barrier that moves one level of an image, or all, to another layout.
    pub(super) fn relayout(
        &mut self,
        image: &Arc<Image>,
        level: Option<u32>,
        from: vk::ImageLayout,
        to: vk::ImageLayout,
    ) {
        let whole = image.shape.whole();
        self.keep(image);
        self.relayout_raw(
            image.handle.raw,
            level.map_or(whole, |level| whole.base_mip_level(level).level_count(1)),
            from,
            to,
        );
    }

    /// The image must outlive the commands.
    pub(super) fn relayout_raw(
        &mut self,
        image: vk::Image,
        range: vk::ImageSubresourceRange,
        from: vk::ImageLayout,
        to: vk::ImageLayout,
    ) {
        let access = |layout| match layout {
            // Presenting is ordered by a semaphore, not by accesses.
            vk::ImageLayout::UNDEFINED | vk::ImageLayout::PRESENT_SRC_KHR => Access::NONE,
            vk::ImageLayout::TRANSFER_SRC_OPTIMAL => Access::TRANSFER_READ,
            vk::ImageLayout::TRANSFER_DST_OPTIMAL => Access::TRANSFER_WRITE,
            vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL => {
                Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE
            }
            vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL => Access::SHADER_READ,
            _ => Access::SHADER_READ | Access::SHADER_WRITE,
        };
        let stages = PASS_STAGES | vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT;
        let barrier = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(stages)
            .src_access_mask(access(from))
            .dst_stage_mask(stages)
            .dst_access_mask(access(to))
            .old_layout(from)
            .new_layout(to)
            .image(image)
            .subresource_range(range)];
        let dependency = vk::DependencyInfo::default().image_memory_barriers(&barrier);
        // SAFETY: we are recording. `relayout` keeps its image, and a swapchain waits for the queue before it frees its own.
        unsafe { self.device().cmd_pipeline_barrier2(self.raw, &dependency) };
    }
}

pub(crate) struct Sampler(pub(super) Owned<vk::Sampler>);

impl Sampler {
    /// Trilinear and repeating. It is anisotropic too, except in software, where that is very slow.
    pub fn for_textures(gpu: &Gpu) -> Result<Arc<Self>> {
        let anisotropic = gpu.0.adapter.has_anisotropy && gpu.info().kind != DeviceKind::Software;
        let info = vk::SamplerCreateInfo::default().mipmap_mode(vk::SamplerMipmapMode::LINEAR);
        Self::new(gpu, info.anisotropy_enable(anisotropic).max_anisotropy(8.0), vk::Filter::LINEAR)
    }

    /// Clamped to the edge, for images that passes draw.
    pub fn clamped(gpu: &Gpu, filter: vk::Filter) -> Result<Arc<Self>> {
        let edge = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        Self::new(gpu, vk::SamplerCreateInfo::default().address_mode_u(edge).address_mode_v(edge), filter)
    }

    fn new(gpu: &Gpu, info: vk::SamplerCreateInfo, filter: vk::Filter) -> Result<Arc<Self>> {
        let info = info.min_filter(filter).mag_filter(filter).max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: anisotropy is asked for only where its feature is enabled.
        Ok(Arc::new(Self(gpu.own(unsafe { gpu.raw().create_sampler(&info, None)? }))))
    }
}
