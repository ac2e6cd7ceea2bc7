//! The commands that copy between the host, buffers and images.

use super::buffer::BufferSlice;
use super::encoder::Encoder;
use super::errors::require;
use super::image::{Image, ImageUsage};
use super::readback::Readback;
use crate::Result;
use ash::vk::{self, ImageLayout};
use std::sync::Arc;

pub(super) const SOURCE: ImageLayout = ImageLayout::TRANSFER_SRC_OPTIMAL;
pub(super) const TARGET: ImageLayout = ImageLayout::TRANSFER_DST_OPTIMAL;
const WORD_BYTES: u64 = 4;

/// One part of a copy between buffers. Offsets count from the start of each slice.
#[derive(Clone, Copy)]
pub(crate) struct BufferRegion {
    pub source_offset: u64,
    pub target_offset: u64,
    pub bytes: u64,
}

/// A rectangle in the first level of one layer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ImageRegion {
    pub layer: u32,
    pub origin: [u32; 2],
    pub size: [u32; 2],
}

impl ImageRegion {
    pub fn first_layer(image: &Image) -> Self {
        Self { layer: 0, origin: [0, 0], size: image.description().size }
    }
}

impl Encoder<'_> {
    /// Writes bytes that travel inside the command buffer.
    pub(crate) fn update_buffer(&mut self, target: &BufferSlice, bytes: &[u8]) -> Result<()> {
        const MAX_BYTES: usize = 1 << 16;
        let target = target.narrow(0..bytes.len() as u64)?;
        require(bytes.len() <= MAX_BYTES, || format!("an update of {} bytes", bytes.len()))?;
        self.keep_words(&target)?;
        // SAFETY: the buffer is recording and keeps the target, whose words these bytes fill.
        unsafe { self.device().cmd_update_buffer(self.raw, target.raw(), target.offset, bytes) };
        Ok(())
    }

    pub(crate) fn zero_buffer(&mut self, target: &BufferSlice) -> Result<()> {
        self.keep_words(target)?;
        // SAFETY: the buffer is recording and keeps the target, which is whole words.
        unsafe { self.device().cmd_fill_buffer(self.raw, target.raw(), target.offset, target.bytes, 0) };
        Ok(())
    }

    fn keep_words(&mut self, slice: &BufferSlice) -> Result<()> {
        let is_words = slice.bytes > 0 && (slice.offset | slice.bytes).is_multiple_of(WORD_BYTES);
        require(is_words, || format!("{} bytes at offset {} as whole words", slice.bytes, slice.offset))?;
        self.keep_buffer(slice)
    }

    /// Copies all of `source` to the start of `target`.
    pub(crate) fn copy_buffer(&mut self, source: &BufferSlice, target: &BufferSlice) -> Result<()> {
        self.copy_regions(
            source,
            target,
            &[BufferRegion { source_offset: 0, target_offset: 0, bytes: source.bytes }],
        )
    }

    pub(crate) fn copy_regions(
        &mut self,
        source: &BufferSlice,
        target: &BufferSlice,
        regions: &[BufferRegion],
    ) -> Result<()> {
        require(source.raw() != target.raw(), || "a copy within one buffer".into())?;
        let mut copies = Vec::with_capacity(regions.len());
        for region in regions.iter().filter(|region| region.bytes > 0) {
            let from =
                source.narrow(region.source_offset..region.source_offset.saturating_add(region.bytes))?;
            let to =
                target.narrow(region.target_offset..region.target_offset.saturating_add(region.bytes))?;
            copies.push(vk::BufferCopy {
                src_offset: from.offset,
                dst_offset: to.offset,
                size: region.bytes,
            });
        }
        if !copies.is_empty() {
            self.keep_buffer(source)?;
            self.keep_buffer(target)?;
            // SAFETY: the buffer is recording and keeps both, and each region lies within both.
            unsafe { self.device().cmd_copy_buffer(self.raw, source.raw(), target.raw(), &copies) };
        }
        Ok(())
    }

    pub(crate) fn read_buffer(&mut self, source: &BufferSlice, readback: &Readback) -> Result<()> {
        let target = readback.claim(source.bytes, self.completion())?;
        self.copy_buffer(source, &target)?;
        self.barrier_to_host();
        Ok(())
    }

    /// Reads its first layer.
    pub(crate) fn read_image(&mut self, image: &Arc<Image>, readback: &Readback) -> Result<()> {
        let region = ImageRegion::first_layer(image);
        let target = readback.claim(region_bytes(image, region)?, self.completion())?;
        let copies = image_copies(image, &target, &[region])?;
        self.keep_buffer(&target)?;
        self.in_layout(image, SOURCE, |device, commands| {
            // SAFETY: the buffer is recording and keeps both, and the region lies within both.
            unsafe {
                device.cmd_copy_image_to_buffer(commands, image.handle.raw, SOURCE, target.raw(), &copies)
            };
        })?;
        self.barrier_to_host();
        Ok(())
    }

    /// `source` holds the texels of the regions one after another. Mipmaps are made anew from the result.
    pub(crate) fn write_image(
        &mut self,
        source: &BufferSlice,
        image: &Arc<Image>,
        regions: &[ImageRegion],
    ) -> Result<()> {
        require(!regions.is_empty(), || "a copy of no region".into())?;
        let copies = image_copies(image, source, regions)?;
        self.keep_buffer(source)?;
        self.in_layout(image, TARGET, |device, commands| {
            // SAFETY: the buffer is recording and keeps both, and each region lies within both.
            unsafe {
                device.cmd_copy_buffer_to_image(commands, source.raw(), image.handle.raw, TARGET, &copies)
            };
        })?;
        (1..image.description().mip_levels()).try_for_each(|level| self.make_mip_level(image, level))
    }

    pub(crate) fn zero_image(&mut self, image: &Arc<Image>) -> Result<()> {
        require(image.description().usage != ImageUsage::DepthAttachment, || {
            "a colour for a depth image".into()
        })?;
        require(image.description().block_side() == 1, || "a colour for a compressed image".into())?;
        let whole = [image.description().whole()];
        self.in_layout(image, TARGET, |device, commands| {
            // SAFETY: the buffer is recording and keeps the image, which has a colour format.
            unsafe {
                device.cmd_clear_color_image(commands, image.handle.raw, TARGET, &Default::default(), &whole)
            };
        })
    }

    /// Shrinks the level before into this one. A blit averages sRGB colours in linear light.
    fn make_mip_level(&mut self, image: &Arc<Image>, level: u32) -> Result<()> {
        let description = image.description();
        let only = |level| description.whole().base_mip_level(level).level_count(1);
        let blit = vk::ImageBlit::default()
            .src_subresource(description.subresource(level - 1, 0))
            .src_offsets(corners(description.extent(level - 1)))
            .dst_subresource(description.subresource(level, 0))
            .dst_offsets(corners(description.extent(level)));
        let (raw, at_rest) = (image.handle.raw, description.resting_layout());
        self.transition(image, only(level - 1), at_rest, SOURCE)?;
        self.transition(image, only(level), at_rest, TARGET)?;
        // SAFETY: the buffer is recording and keeps the image. Both regions are whole levels of it.
        unsafe {
            self.device().cmd_blit_image(self.raw, raw, SOURCE, raw, TARGET, &[blit], vk::Filter::LINEAR)
        };
        self.transition(image, only(level - 1), SOURCE, at_rest)?;
        self.transition(image, only(level), TARGET, at_rest)
    }

    /// Keeps the image, and has it in `layout` for what `record` records.
    pub(super) fn in_layout(
        &mut self,
        image: &Arc<Image>,
        layout: ImageLayout,
        record: impl FnOnce(&ash::Device, vk::CommandBuffer),
    ) -> Result<()> {
        let description = image.description();
        self.transition(image, description.whole(), description.resting_layout(), layout)?;
        record(self.device(), self.raw);
        self.transition(image, description.whole(), layout, description.resting_layout())
    }
}

/// The two that a blit takes for all of an image.
pub(super) fn corners(extent: vk::Extent3D) -> [vk::Offset3D; 2] {
    [vk::Offset3D::default(), vk::Offset3D { x: extent.width as i32, y: extent.height as i32, z: 1 }]
}

/// Fails if the region is empty, or not whole blocks inside the image.
fn region_bytes(image: &Image, region: ImageRegion) -> Result<u64> {
    let description = image.description();
    let is_inside_along = |axis: usize| {
        region.size[axis] > 0
            && region.origin[axis].saturating_add(region.size[axis]) <= description.size[axis]
    };
    let is_inside = region.layer < description.layer_count() && is_inside_along(0) && is_inside_along(1);
    require(is_inside, || format!("{region:?} of {description:?}"))?;
    let mut edges = region.origin.into_iter().chain(region.size);
    let is_whole_blocks = edges.all(|edge| edge.is_multiple_of(description.block_side()));
    require(is_whole_blocks, || format!("{region:?}, which cuts blocks of {description:?}"))?;
    description.bytes_of(region.size)
}

/// Fails unless `buffer` has room for the regions one after another.
fn image_copies(
    image: &Image,
    buffer: &BufferSlice,
    regions: &[ImageRegion],
) -> Result<Vec<vk::BufferImageCopy>> {
    let description = image.description();
    require(buffer.offset.is_multiple_of(description.block_bytes()?), || "texels at an odd offset".into())?;
    let mut start = 0;
    let mut copies = Vec::with_capacity(regions.len());
    for &region in regions {
        let texels = buffer.narrow(start..start + region_bytes(image, region)?)?;
        start += texels.bytes;
        copies.push(
            vk::BufferImageCopy::default()
                .buffer_offset(texels.offset)
                .image_subresource(description.subresource(0, region.layer))
                .image_offset(vk::Offset3D { x: region.origin[0] as i32, y: region.origin[1] as i32, z: 0 })
                .image_extent(vk::Extent3D { width: region.size[0], height: region.size[1], depth: 1 }),
        );
    }
    Ok(copies)
}
