//! Host memory on its way to the GPU. Each part is written once, before any command can read it.

use super::buffer::{BufferSlice, RawBuffer};
use super::device::Gpu;
use super::errors::misuse;
use crate::Result;
use crate::locks::lock;
use std::sync::Arc;

const MIN_CHUNK_BYTES: u64 = 1 << 20;
/// A larger chunk served one large upload, and is not kept for the next.
const MAX_KEPT_BYTES: u64 = 16 << 20;
/// The most that any device asks of a binding's offset.
const ALIGNMENT: u64 = 256;

#[derive(Default)]
pub(super) struct Staging {
    /// Commands that use earlier chunks keep those alive.
    chunk: Option<Arc<RawBuffer>>,
    used: u64,
}

impl Staging {
    /// Copies `pieces` one after another.
    pub fn write(&mut self, gpu: &Gpu, pieces: &[&[u8]]) -> Result<BufferSlice> {
        let bytes: u64 = pieces.iter().map(|piece| piece.len() as u64).sum();
        let chunk = self.chunk_with_room(gpu, bytes)?;
        let slice = BufferSlice::whole(&chunk).narrow(self.used..self.used + bytes)?;
        self.used = (self.used + bytes).next_multiple_of(ALIGNMENT);

        let mut memory = lock(&chunk.memory);
        let mapped =
            memory.allocation.mapped_slice_mut().ok_or_else(|| misuse("memory that is not mapped".into()))?;
        let mut start = slice.offset as usize;
        for piece in pieces {
            mapped[start..start + piece.len()].copy_from_slice(piece);
            start += piece.len();
        }
        Ok(slice)
    }

    fn chunk_with_room(&mut self, gpu: &Gpu, bytes: u64) -> Result<Arc<RawBuffer>> {
        if let Some(chunk) = self.chunk.as_ref().filter(|chunk| self.used + bytes <= chunk.bytes) {
            return Ok(chunk.clone());
        }
        // Doubling soon gives one chunk that holds a whole frame's uploads.
        let doubled =
            self.chunk.take().map_or(0, |full| 2 * full.bytes).clamp(MIN_CHUNK_BYTES, MAX_KEPT_BYTES);
        self.used = 0;
        Ok(self.chunk.insert(RawBuffer::on_host(gpu, "staging", bytes.max(doubled))?).clone())
    }

    /// Starts over.
    ///
    /// # Safety
    /// The GPU has finished reading all that was written.
    pub unsafe fn reset(&mut self) {
        self.chunk.take_if(|chunk| chunk.bytes > MAX_KEPT_BYTES);
        self.used = 0;
    }
}
