//! A small safe layer over Vulkan 1.3. All of the crate's `unsafe` code is here.
//!
//! Every type owns its handles and frees them on drop. Whatever a [`Commands`] records is kept
//! alive until the GPU has finished with it, so nothing here can dangle.

#![allow(unsafe_code)]

mod adapter;
mod buffer;
mod commands;
mod descriptors;
mod device;
mod handle;
mod image;
mod instance;
mod memory;
mod pipeline;
mod pipeline_cache;
mod timestamps;
mod transfer;
#[cfg(feature = "window")]
mod window;

pub use adapter::{DeviceInfo, DeviceKind, devices};
pub(crate) use buffer::Buffer;
pub(crate) use commands::Commands;
pub(crate) use descriptors::{Binding, DescriptorSet};
pub use device::{Gpu, GpuOptions};
pub(crate) use image::{Image, ImageShape, Sampler};
pub use instance::Validation;
pub(crate) use pipeline::{Pipeline, PipelineLayout};
pub use timestamps::{GpuTimes, PassTime};
#[cfg(feature = "window")]
pub use window::Window;
#[cfg(feature = "window")]
pub(crate) use window::{Overlay, Screen};

use crate::Error;
use ash::vk;

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        Self::Device(match result {
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => {
                "out of GPU memory; try a smaller scene or picture".into()
            }
            vk::Result::ERROR_OUT_OF_HOST_MEMORY => "the Vulkan driver ran out of memory".into(),
            vk::Result::ERROR_DEVICE_LOST => "the GPU was lost: its driver crashed or reset it".into(),
            other => format!("Vulkan failed with {other:?}"),
        })
    }
}

/// A poisoned lock only means that another thread panicked; its handles still need freeing.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
