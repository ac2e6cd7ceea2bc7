//! Host memory on its way from the GPU. It can be read only once the copy into it has finished.

use super::buffer::{BufferSlice, RawBuffer};
use super::completion::Completion;
use super::device::Gpu;
use super::errors::require;
use crate::Result;
use crate::locks::lock;
use bytemuck::Pod;
use std::sync::{Arc, Mutex};

pub(crate) struct Readback {
    buffer: Arc<RawBuffer>,
    bytes: u64,
    /// Of the last copy into it. It stays locked during a read, so no new copy starts meanwhile.
    last_copy: Mutex<Option<Completion>>,
}

impl Readback {
    pub fn new(gpu: &Gpu, name: &str, bytes: usize) -> Result<Arc<Self>> {
        let bytes = bytes as u64;
        Ok(Arc::new(Self {
            buffer: RawBuffer::on_host(gpu, name, bytes)?,
            bytes,
            last_copy: Mutex::new(None),
        }))
    }

    pub fn bytes(&self) -> usize {
        self.bytes as usize
    }

    /// `None` until a copy has finished, and if the bytes are not a whole number of `T`.
    pub fn read<T: Pod, R>(&self, visit: impl FnOnce(&[T]) -> R) -> Option<R> {
        let last_copy = lock(&self.last_copy);
        last_copy.as_ref()?.time()?;
        let memory = lock(&self.buffer.memory);
        let bytes = memory.allocation.mapped_slice()?.get(..self.bytes as usize)?;
        bytemuck::try_cast_slice(bytes).ok().map(visit)
    }

    /// Gives it to a copy of all its bytes, until `completion`.
    pub(super) fn claim(&self, bytes: u64, completion: &Completion) -> Result<BufferSlice> {
        let mut last_copy = lock(&self.last_copy);
        let is_free = last_copy.as_ref().is_none_or(|copy| copy.time().is_some());
        require(is_free, || "host memory that an earlier copy still writes".into())?;
        require(bytes == self.bytes, || {
            format!("a copy of {bytes} bytes into host memory of {}", self.bytes)
        })?;
        *last_copy = Some(completion.clone());
        BufferSlice::whole(&self.buffer).narrow(0..bytes)
    }
}
