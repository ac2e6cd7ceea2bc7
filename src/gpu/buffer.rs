//! Buffers, and ranges of them that are known to lie inside.

use super::device::Gpu;
use super::errors::require;
use super::handle::Owned;
use super::memory::{Memory, Owner};
use crate::Result;
use crate::locks::lock;
use ash::vk::{self, BufferUsageFlags as Usage};
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::{Arc, Mutex};

/// A texel of a buffer is four words.
pub(super) const TEXEL_BYTES: u64 = 16;
const TRIPLE_BYTES: u64 = 12;

type LazyView = Mutex<Option<Owned<vk::BufferView>>>;

/// A `VkBuffer` with its memory. Shaders and commands may use it in any way.
pub(super) struct RawBuffer {
    texel_view: LazyView,
    triple_view: LazyView,
    pub handle: Owned<vk::Buffer>,
    /// Only `Staging` and `Readback` touch mapped memory, and only while the GPU does not.
    pub memory: Mutex<Memory>,
    pub bytes: u64,
}

impl RawBuffer {
    pub fn new(gpu: &Gpu, name: &str, bytes: u64, location: MemoryLocation) -> Result<Arc<Self>> {
        // Vulkan has no empty buffers, and a texel view needs whole texels.
        let bytes = bytes.max(1).checked_next_multiple_of(TEXEL_BYTES).ok_or(crate::Error::OutOfMemory)?;
        let in_shaders = Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::UNIFORM_TEXEL_BUFFER;
        let in_commands = Usage::INDIRECT_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(bytes).usage(in_shaders | in_commands);
        let device = gpu.raw();
        // SAFETY: the size is not zero, and the memory is allocated to the buffer's requirements.
        let (handle, memory) = unsafe {
            let handle = gpu.own(device.create_buffer(&info, None)?);
            let requirements = device.get_buffer_memory_requirements(handle.raw);
            let memory = Memory::new(gpu, name, Owner::Buffer(handle.raw), requirements, location)?;
            device.bind_buffer_memory(handle.raw, memory.allocation.memory(), memory.allocation.offset())?;
            (handle, memory)
        };
        gpu.name(handle.raw, name)?;
        let [texel_view, triple_view] = Default::default();
        Ok(Arc::new(Self { texel_view, triple_view, handle, memory: Mutex::new(memory), bytes }))
    }

    /// In memory that the host has mapped and caches.
    pub fn on_host(gpu: &Gpu, name: &str, bytes: u64) -> Result<Arc<Self>> {
        Self::new(gpu, name, bytes, MemoryLocation::GpuToCpu)
    }

    /// All of it as `RGBA32_UINT` texels.
    pub fn texel_view(&self) -> Result<vk::BufferView> {
        self.view(&self.texel_view, vk::Format::R32G32B32A32_UINT, TEXEL_BYTES)
    }

    /// All of it as `RGB32_UINT` texels.
    pub fn triple_view(&self) -> Result<vk::BufferView> {
        self.view(&self.triple_view, vk::Format::R32G32B32_UINT, TRIPLE_BYTES)
    }

    fn view(&self, kept: &LazyView, format: vk::Format, texel_bytes: u64) -> Result<vk::BufferView> {
        let mut view = lock(kept);
        if let Some(view) = &*view {
            return Ok(view.raw);
        }
        let gpu = &self.handle.gpu;
        let max_bytes = u64::from(gpu.limits().max_texel_buffer_elements) * texel_bytes;
        require(self.bytes <= max_bytes, || format!("{} bytes of texels; it reads {max_bytes}", self.bytes))?;
        // SAFETY: the physical device belongs to the instance.
        let properties =
            unsafe { gpu.0.instance.raw.get_physical_device_format_properties(gpu.0.adapter.raw, format) };
        let has_format = properties.buffer_features.contains(vk::FormatFeatureFlags::UNIFORM_TEXEL_BUFFER);
        require(has_format, || format!("a buffer of {format:?} texels"))?;
        let info =
            vk::BufferViewCreateInfo::default().buffer(self.handle.raw).format(format).range(vk::WHOLE_SIZE);
        // SAFETY: the device has this format, and the size is within its limit.
        let raw = unsafe { gpu.raw().create_buffer_view(&info, None)? };
        *view = Some(gpu.own(raw));
        Ok(raw)
    }
}

/// Values of one type in device memory. Clones share them.
#[derive(Clone)]
pub(crate) struct Buffer<T> {
    raw: Arc<RawBuffer>,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    pub fn new(gpu: &Gpu, name: &str, len: usize) -> Result<Self> {
        let bytes = (len as u64).saturating_mul(size_of::<T>() as u64);
        Ok(Self {
            raw: RawBuffer::new(gpu, name, bytes, MemoryLocation::GpuOnly)?,
            len,
            element: PhantomData,
        })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// With the padding at its end, so it is never empty.
    pub fn whole(&self) -> BufferSlice {
        BufferSlice::whole(&self.raw)
    }

    pub fn slice(&self, elements: Range<usize>) -> Result<BufferSlice> {
        let in_bytes = |index: usize| (index as u64).saturating_mul(size_of::<T>() as u64);
        require(elements.end <= self.len, || format!("elements {elements:?} of a buffer of {}", self.len))?;
        self.whole().narrow(in_bytes(elements.start)..in_bytes(elements.end))
    }
}

/// A range of bytes that lies inside its buffer, and keeps that alive.
#[derive(Clone)]
pub(crate) struct BufferSlice {
    pub(super) buffer: Arc<RawBuffer>,
    pub(super) offset: u64,
    pub(super) bytes: u64,
}

impl BufferSlice {
    pub(super) fn whole(buffer: &Arc<RawBuffer>) -> Self {
        Self { buffer: buffer.clone(), offset: 0, bytes: buffer.bytes }
    }

    /// The part with these bytes, counted from its own start.
    pub fn narrow(&self, bytes: Range<u64>) -> Result<Self> {
        let is_inside = bytes.start <= bytes.end && bytes.end <= self.bytes;
        require(is_inside, || format!("bytes {bytes:?} of a buffer of {}", self.bytes))?;
        Ok(Self {
            buffer: self.buffer.clone(),
            offset: self.offset + bytes.start,
            bytes: bytes.end - bytes.start,
        })
    }

    pub(super) fn raw(&self) -> vk::Buffer {
        self.buffer.handle.raw
    }

    pub(super) fn gpu(&self) -> &Gpu {
        &self.buffer.handle.gpu
    }
}
