//! The crate's one error type.

/// Why something failed. Each message is written for the user and names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file, setting, id or argument is wrong, or past a limit.
    #[error("{0}")]
    Input(String),
    /// A bake would pass the 4 GiB of a `.glb`, or take too long.
    #[error("{cause}; bake a smaller area{}", if .detail.is_some() { ", or with a coarser detail" } else { "" })]
    BakeTooLarge {
        /// Which limit it would pass.
        cause: String,
        /// A [`BakeOptions::area`](crate::BakeOptions::area) that would do.
        area: [glam::DVec2; 2],
        /// A [`BakeOptions::detail`](crate::BakeOptions::detail) that would do instead, if there is one.
        detail: Option<f32>,
    },
    /// There is no usable device, or it failed.
    #[error("{0}")]
    Device(String),
    /// The driver crashed or reset the device. Open a new [`Gpu`](crate::Gpu), and make all on it again.
    #[error("the GPU was lost: its driver crashed or reset it")]
    DeviceLost,
    /// The device or its driver has no memory left. A smaller scene or picture may still fit, or the same with less
    /// detail after [`Gpu::lower_memory_budget`](crate::Gpu::lower_memory_budget).
    #[error("out of GPU memory; try a smaller scene or picture")]
    OutOfMemory,
    /// Something does not fit in [`GpuOptions::memory_limit`](crate::GpuOptions::memory_limit), even with
    /// the least detail.
    #[error("{0}")]
    MemoryLimit(String),
    /// A result could not be written.
    #[error("{0}")]
    Output(String),
    /// The validation layer reported these errors or warnings.
    #[error("the validation layer reported:\n{}", .0.join("\n"))]
    Validation(Vec<String>),
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;
