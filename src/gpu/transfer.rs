//! Copies between the host, buffers and images.

use super::{Buffer, Commands, Gpu, Image};
use crate::Result;
use crate::textures::Tile;
use ash::vk::{self, ImageLayout};
use std::sync::Arc;

const SOURCE: ImageLayout = ImageLayout::TRANSFER_SRC_OPTIMAL;
const TARGET: ImageLayout = ImageLayout::TRANSFER_DST_OPTIMAL;

/// Uploads pass through host memory in pieces of this size, so that they add little to the peak.
const STAGING_BYTES: u64 = 8 << 20;

impl Commands {
    /// Writes up to 64 KiB that travel inside the command buffer.
    pub fn write<T: bytemuck::Pod>(&mut self, buffer: &Arc<Buffer>, value: &T) {
        const { assert!(size_of::<T>() <= 1 << 16 && size_of::<T>().is_multiple_of(4)) };
        debug_assert!(size_of::<T>() as u64 <= buffer.size);
        self.keep(buffer);
        // SAFETY: we are recording and keep the buffer; the size is checked above.
        unsafe { self.device().cmd_update_buffer(self.raw, buffer.handle.raw, 0, bytemuck::bytes_of(value)) };
    }

    /// Copies `size` bytes from the start of `source` to `offset`, or as many as fit.
    pub fn copy(&mut self, source: &Arc<Buffer>, target: &Arc<Buffer>, offset: u64, size: u64) {
        let size = size.min(source.size).min(target.size.saturating_sub(offset));
        if size > 0 {
            self.keep(source);
            self.keep(target);
            let region = vk::BufferCopy { src_offset: 0, dst_offset: offset, size };
            // SAFETY: we are recording and keep both buffers; the region lies within both.
            unsafe {
                self.device().cmd_copy_buffer(self.raw, source.handle.raw, target.handle.raw, &[region])
            };
        }
    }

    pub fn zero(&mut self, image: &Arc<Image>) {
        let (zero, whole) = (vk::ClearColorValue::default(), [image.shape.whole()]);
        self.relayout(image, None, ImageLayout::UNDEFINED, TARGET);
        // SAFETY: we are recording, and `relayout` keeps the image.
        unsafe { self.device().cmd_clear_color_image(self.raw, image.handle.raw, TARGET, &zero, &whole) };
        self.relayout(image, None, TARGET, image.shape.resting_layout());
    }

    /// Fills the smaller levels of a texture from its first, which was just copied to. It averages in linear light.
    fn make_mipmaps(&mut self, image: &Arc<Image>) {
        let corners = |level| {
            let vk::Extent3D { width, height, .. } = image.shape.extent(level);
            [vk::Offset3D::default(), vk::Offset3D { x: width as i32, y: height as i32, z: 1 }]
        };
        self.relayout(image, Some(0), TARGET, SOURCE);
        for level in 1..image.shape.levels() {
            let blit = vk::ImageBlit::default()
                .src_subresource(image.shape.level(level - 1))
                .src_offsets(corners(level - 1))
                .dst_subresource(image.shape.level(level))
                .dst_offsets(corners(level));
            let raw = image.handle.raw;
            // SAFETY: we are recording, and `relayout` keeps the image; both regions are whole levels of it.
            unsafe {
                self.device().cmd_blit_image(self.raw, raw, SOURCE, raw, TARGET, &[blit], vk::Filter::LINEAR)
            };
            self.relayout(image, Some(level), TARGET, SOURCE);
        }
        self.relayout(image, None, SOURCE, image.shape.resting_layout());
    }
}

impl Buffer {
    /// Fills the buffer from its start with `count` values. `fill` gets them a piece at a time,
    /// with the index of the piece's first.
    pub fn upload<T: bytemuck::Pod>(
        self: &Arc<Self>,
        count: usize,
        mut fill: impl FnMut(usize, &mut [T]),
    ) -> Result<()> {
        let gpu = &self.handle.gpu;
        let piece = (STAGING_BYTES as usize / size_of::<T>()).clamp(1, count.max(1));
        let staging = Buffer::on_host(gpu, "staging", (piece * size_of::<T>()) as u64)?;
        for first in (0..count).step_by(piece) {
            let size = piece.min(count - first) * size_of::<T>();
            staging.with_bytes(|bytes| fill(first, bytemuck::cast_slice_mut(&mut bytes[..size])));
            Commands::run(gpu, |commands| {
                commands.copy(&staging, self, (first * size_of::<T>()) as u64, size as u64);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// A device buffer that holds the first `count` of `values`.
    pub fn filled<T: bytemuck::Pod>(
        gpu: &Gpu,
        name: &str,
        count: usize,
        mut values: impl Iterator<Item = T>,
    ) -> Result<Arc<Self>> {
        let buffer = Self::new(gpu, name, (count * size_of::<T>()) as u64)?;
        buffer
            .upload(count, |_, piece| piece.iter_mut().zip(&mut values).for_each(|(to, from)| *to = from))?;
        Ok(buffer)
    }
}

impl Image {
    /// Copies tiles into the banks of the atlas that made them.
    pub fn upload_tiles(gpu: &Gpu, banks: &[Arc<Self>], tiles: &[Tile]) -> Result<()> {
        let staging = Buffer::on_host(gpu, "staging", STAGING_BYTES)?;
        let mut waiting = tiles.iter().peekable();
        while waiting.peek().is_some() {
            Commands::run(gpu, |commands| {
                banks
                    .iter()
                    .for_each(|bank| commands.relayout(bank, None, bank.shape.resting_layout(), TARGET));
                let mut offset = 0;
                while let Some(tile) =
                    waiting.next_if(|tile| offset + tile.pixels.len() <= STAGING_BYTES as usize)
                {
                    staging.with_bytes(|bytes| {
                        bytes[offset..][..tile.pixels.len()].copy_from_slice(&tile.pixels)
                    });
                    let bank = &banks[tile.bank as usize];
                    let region = vk::BufferImageCopy::default()
                        .buffer_offset(offset as u64)
                        .image_subresource(bank.shape.level(0).base_array_layer(tile.page).layer_count(1))
                        .image_offset(vk::Offset3D {
                            x: tile.origin[0] as i32,
                            y: tile.origin[1] as i32,
                            z: 0,
                        })
                        .image_extent(vk::Extent3D { width: tile.size[0], height: tile.size[1], depth: 1 });
                    let (from, to) = (staging.handle.raw, bank.handle.raw);
                    // SAFETY: `run` waits, so both outlive the copy; the atlas keeps a tile inside its bank.
                    unsafe { gpu.raw().cmd_copy_buffer_to_image(commands.raw, from, to, TARGET, &[region]) };
                    offset += tile.pixels.len();
                }
                banks
                    .iter()
                    .for_each(|bank| commands.relayout(bank, None, TARGET, bank.shape.resting_layout()));
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Fills a texture of four bytes a pixel, one layer from each of `layers`, and makes its mipmaps.
    pub fn upload(self: &Arc<Self>, layers: &[&[u8]]) -> Result<()> {
        let (gpu, layer_bytes) = (&self.handle.gpu, self.layer_bytes());
        let layers = &layers[..layers.len().min(self.shape.layers.unwrap_or(1) as usize)];
        let at_once = (STAGING_BYTES as usize / layer_bytes).clamp(1, layers.len().max(1));
        let staging = Buffer::on_host(gpu, "staging", (at_once * layer_bytes) as u64)?;
        for (batch, first) in layers.chunks(at_once).zip((0..).step_by(at_once)) {
            staging.with_bytes(|bytes| {
                bytes.chunks_exact_mut(layer_bytes).zip(batch).for_each(|(to, from)| to.copy_from_slice(from))
            });
            let region = vk::BufferImageCopy::default()
                .image_subresource(
                    self.shape.level(0).base_array_layer(first).layer_count(batch.len() as u32),
                )
                .image_extent(self.shape.extent(0));
            Commands::run(gpu, |commands| {
                if first == 0 {
                    commands.relayout(self, None, ImageLayout::UNDEFINED, TARGET);
                }
                let (from, to) = (staging.handle.raw, self.handle.raw);
                // SAFETY: `run` waits, so both outlive the copy; the staging buffer holds these layers.
                unsafe { gpu.raw().cmd_copy_buffer_to_image(commands.raw, from, to, TARGET, &[region]) };
                Ok(())
            })?;
        }
        Commands::run(gpu, |commands| {
            commands.make_mipmaps(self);
            Ok(())
        })
    }

    /// Waits for all work, and copies an image of four bytes a pixel into the host buffer `target`.
    pub fn download(self: &Arc<Self>, target: &Arc<Buffer>) -> Result<()> {
        if target.size < self.layer_bytes() as u64 {
            return Err(vk::Result::ERROR_OUT_OF_HOST_MEMORY.into());
        }
        let region = vk::BufferImageCopy::default()
            .image_subresource(self.shape.level(0).layer_count(1))
            .image_extent(self.shape.extent(0));
        Commands::run(&self.handle.gpu, |commands| {
            let (from, to) = (self.handle.raw, target.handle.raw);
            commands.relayout(self, None, self.shape.resting_layout(), SOURCE);
            // SAFETY: `run` waits, so both outlive the copy; the size is checked above.
            unsafe { commands.device().cmd_copy_image_to_buffer(commands.raw, from, SOURCE, to, &[region]) };
            commands.relayout(self, None, SOURCE, self.shape.resting_layout());
            Ok(())
        })
    }

    fn layer_bytes(&self) -> usize {
        self.shape.size[0] as usize * self.shape.size[1] as usize * 4
    }
}
