//! A GPU-driven Vulkan renderer that puts snow on whole cities.
//!
//! ```
//! use snowcity::{Gpu, RenderOptions, Renderer, Scene};
//!
//! let scene = Scene::city(4, 1)?; // or Scene::open("town.glb")
//! let camera = scene.camera(Some("street"))?;
//! let options = RenderOptions { size: [160, 90], samples: 1, ..Default::default() };
//! let mut renderer = Renderer::new(&Gpu::new(&Default::default())?, scene, options)?;
//! renderer.settings_mut().snow.depth = 0.4;
//! let image = renderer.render(&camera, 0.0)?;
//! assert_eq!(image.dimensions(), (160, 90));
//! # Ok::<(), snowcity::Error>(())
//! ```
//!
//! Build or load a [`Scene`], open a [`Gpu`], and hand both to a [`Renderer`].

#![deny(unsafe_code)]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

pub mod bench;
mod city;
mod error;
mod formats;
mod geometry;
mod gpu;
mod headers;
mod messages;
pub mod output;
mod render;
pub mod scene;
pub mod settings;
#[allow(dead_code, reason = "the renderer does not remove textures yet")]
mod textures;
#[cfg(feature = "window")]
pub mod viewer;

pub use error::{Error, Result};
pub use geometry::build_levels_of_detail;
pub use glam;
pub use gpu::{DeviceInfo, DeviceKind, Gpu, GpuOptions, GpuTimes, PassTime, Validation, devices};
pub use headers::write_headers;
pub use output::{LinearImage, LinearPixel};
pub use render::{
    Counts, FrameReport, InstanceId, Optimizations, Raster, RenderOptions, Renderer, Shading, Show,
};
pub use scene::{Camera, Image, Instance, Scene};
pub use settings::{Light, Settings, Snow, SnowModel};
#[cfg(feature = "window")]
pub use {gpu::Window, render::Presenter};

/// Runs the manual's Rust snippets as tests.
#[cfg(all(doctest, feature = "window"))]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;
