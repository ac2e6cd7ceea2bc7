//! Buffers that passes use in turn, since none needs its contents for long.

use crate::Result;
use crate::gpu::{Buffer, BufferSlice, Gpu};

#[derive(Default)]
pub(crate) struct Scratch {
    /// The surfaces that the blanket captures, and then the visibility buffer.
    pub words: ScratchBuffer,
    /// The blanket's crossings, then the pixels that `snow body` queues, then the rays of reflections.
    pub lists: ScratchBuffer,
    pixel_count: usize,
}

impl Scratch {
    /// Another size of picture starts with new buffers, or they would never shrink.
    pub fn begin_frame(&mut self, pixel_count: usize) {
        if pixel_count != self.pixel_count {
            *self = Self { pixel_count, ..Self::default() };
        }
    }
}

#[derive(Default)]
pub(crate) struct ScratchBuffer(Option<Buffer<u8>>);

impl ScratchBuffer {
    /// All of a buffer with room for at least `len` values. Its contents are undefined.
    pub fn get<T>(&mut self, gpu: &Gpu, name: &str, len: usize) -> Result<BufferSlice> {
        let bytes = len.saturating_mul(size_of::<T>());
        let buffer = match self.0.take().filter(|buffer| buffer.len() >= bytes) {
            Some(buffer) => buffer,
            None => Buffer::new(gpu, name, bytes)?,
        };
        Ok(self.0.insert(buffer).whole())
    }
}
