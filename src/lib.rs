//! A GPU-driven Vulkan renderer that puts snow on whole cities.

#![deny(unsafe_code)]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

pub mod bench;
mod error;
pub mod output;
pub mod scene;
pub mod settings;

pub use error::{Error, Result};
pub use glam;
pub use scene::{Camera, Instance, Scene};
pub use settings::{Light, Settings, Snow, SnowModel};
