//! All uniform blocks of a frame lie in one buffer, which one command writes.

use super::cached::CachedBuffer;
use crate::Result;
use crate::gpu::{BufferSlice, Encoder, Gpu};
use bytemuck::Pod;

/// The most that one command can write.
const CAPACITY: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Uniforms {
    buffer: CachedBuffer<u8>,
    bytes: Vec<u8>,
}

impl Uniforms {
    pub(super) fn clear(&mut self) {
        self.bytes.clear();
    }

    /// Returns where the block will be.
    pub(super) fn add(&mut self, gpu: &Gpu, block: &impl Pod) -> Result<BufferSlice> {
        let alignment = gpu.limits().min_uniform_buffer_offset_alignment as usize;
        let start = self.bytes.len().next_multiple_of(alignment);
        self.bytes.resize(start, 0);
        self.bytes.extend_from_slice(bytemuck::bytes_of(block));
        self.buffer.get(gpu, "uniforms", CAPACITY)?.slice(start..self.bytes.len())
    }

    pub(super) fn upload(&mut self, encoder: &mut Encoder) -> Result<()> {
        let buffer = self.buffer.get(encoder.gpu(), "uniforms", CAPACITY)?;
        encoder.update_buffer(&buffer.whole(), &self.bytes)
    }
}
