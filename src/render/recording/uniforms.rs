//! The uniform blocks of a frame lie together in a few buffers, each of which one command writes.

use super::cached::CachedBuffer;
use crate::Result;
use crate::gpu::{BufferSlice, Encoder, Gpu};
use bytemuck::Pod;

/// The most that one command can write.
const PAGE_BYTES: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Uniforms {
    buffers: Vec<CachedBuffer<u8>>,
    /// As they would lie if the buffers were one.
    bytes: Vec<u8>,
}

impl Uniforms {
    pub(super) fn clear(&mut self) {
        self.bytes.clear();
    }

    /// Returns where the block will be.
    pub(super) fn add(&mut self, gpu: &Gpu, block: &impl Pod) -> Result<BufferSlice> {
        let block = bytemuck::bytes_of(block);
        let alignment = gpu.limits().min_uniform_buffer_offset_alignment as usize;
        let mut start = self.bytes.len().next_multiple_of(alignment);
        if start % PAGE_BYTES + block.len() > PAGE_BYTES {
            start = start.next_multiple_of(PAGE_BYTES);
        }
        self.bytes.resize(start, 0);
        self.bytes.extend_from_slice(block);

        let page = start / PAGE_BYTES;
        let offset = start % PAGE_BYTES;
        self.buffers.resize_with(self.buffers.len().max(page + 1), CachedBuffer::default);
        self.buffers[page].get(gpu, "uniforms", PAGE_BYTES)?.slice(offset..offset + block.len())
    }

    pub(super) fn upload(&mut self, encoder: &mut Encoder) -> Result<()> {
        for (buffer, bytes) in self.buffers.iter_mut().zip(self.bytes.chunks(PAGE_BYTES)) {
            let buffer = buffer.get(encoder.gpu(), "uniforms", PAGE_BYTES)?;
            encoder.update_buffer(&buffer.whole(), bytes)?;
        }
        Ok(())
    }
}
