//! How Vulkan's failures, and misuse of this layer, become the crate's errors.

use crate::{Error, Result};
use ash::vk;
use gpu_allocator::AllocationError;

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                Self::OutOfMemory
            }
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost,
            other => Self::Device(format!("Vulkan failed with {other:?}")),
        }
    }
}

impl From<AllocationError> for Error {
    fn from(error: AllocationError) -> Self {
        match error {
            AllocationError::OutOfMemory => Self::OutOfMemory,
            other => Self::Device(format!("cannot allocate GPU memory: {other}")),
        }
    }
}

/// Checks one of Vulkan's rules of valid usage. Breaking one is undefined behaviour, so no build skips this.
pub(super) fn require(is_valid: bool, fault: impl FnOnce() -> String) -> Result<()> {
    if is_valid { Ok(()) } else { Err(misuse(fault())) }
}

pub(super) fn misuse(fault: String) -> Error {
    Error::Device(format!("refused to give the GPU {fault}"))
}
