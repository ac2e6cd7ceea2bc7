//! A small safe layer over Vulkan 1.3. All of the crate's `unsafe` code is here.
//!
//! - Every type owns its handles and frees them on drop.
//! - Whatever an [`Encoder`] records is kept alive until the GPU has finished with it, so nothing dangles.
//! - Sizes, offsets, formats and bindings are checked in every build, and a wrong one is an error.
//! - Mapped memory is never lent out while the GPU may use it.

#![allow(unsafe_code)]

mod adapter;
mod budget;
mod buffer;
mod command_buffer;
mod completion;
mod dead_branches;
mod descriptor_pools;
mod descriptor_set;
mod device;
mod dispatch;
mod draw;
mod encoder;
mod errors;
mod frozen_constants;
mod handle;
mod hoisted_uniforms;
mod image;
mod instance;
mod limits;
mod made_once;
mod memory;
mod old_lavapipe;
mod pipeline;
mod pipeline_cache;
mod program;
mod program_store;
mod readback;
mod reflection;
mod requirements;
mod resource;
mod sampler;
mod software_shaders;
mod spirv_module;
mod staging;
mod submissions;
#[cfg(test)]
mod tests;
mod timestamps;
mod transfer;
mod uploader;
mod validation;
#[cfg(feature = "window")]
mod window;

pub use adapter::{DeviceInfo, DeviceKind, devices};
pub use device::{BorrowedDevice, Gpu, GpuOptions};
pub use encoder::{Encoder, InFlight};
pub use image::RawImage;
pub use requirements::DeviceRequirements;
pub use timestamps::{GpuTimes, PassTime};
pub use validation::Validation;
#[cfg(feature = "window")]
pub use window::Window;

pub(crate) use budget::MEBIBYTE;
pub(crate) use buffer::{Buffer, BufferSlice};
pub(crate) use command_buffer::CommandBuffer;
pub(crate) use completion::Completion;
pub(crate) use descriptor_set::{DescriptorSet, SetLayout};
pub(crate) use dispatch::{Arguments, Work};
pub(crate) use draw::Attachments;
pub(crate) use image::{Image, ImageDescription, ImageUsage};
pub(crate) use pipeline::Pipeline;
pub(crate) use program::{Program, WORKGROUP_SIZE};
pub(crate) use readback::Readback;
#[cfg(feature = "compiler")]
pub(crate) use reflection::Interface;
pub(crate) use resource::{Resource, SlotKind};
pub(crate) use sampler::Sampler;
pub(crate) use timestamps::PassTimer;
pub(crate) use transfer::{BufferRegion, ImageRegion};
pub(crate) use uploader::{UPLOAD_PIECE_BYTES, Uploader};
#[cfg(feature = "window")]
pub(crate) use window::{Overlay, Screen};
