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
//! Build or load a [`Scene`], open a [`Gpu`], and hand both to a [`Renderer`]. That is the easy front
//! for a [`World`], which is what is drawn, and a [`View`] of it. To draw inside another engine, use those
//! two on a [borrowed](Gpu::borrow) device.

#![deny(unsafe_code)]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod bake;
pub mod bench;
mod city;
mod error;
mod formats;
mod geometry;
mod glsl;
mod gpu;
mod headers;
mod locks;
mod messages;
pub mod output;
#[cfg(feature = "places")]
mod place;
mod render;
pub mod scene;
pub mod settings;
mod textures;
#[cfg(feature = "window")]
pub mod viewer;

pub use bake::{BakeOptions, BakedSnow, SnowMesh};
pub use error::{Error, Result};
pub use geometry::{build_levels_of_detail, check_scene};
pub use gpu::{
    BorrowedDevice, DeviceInfo, DeviceKind, DeviceRequirements, Encoder, Gpu, GpuOptions, GpuTimes, InFlight,
    PassTime, RawImage, Validation, devices,
};
pub use headers::write_headers;
pub use output::{LinearImage, LinearPixel};
pub use render::{
    ColorEncoding, Counts, Effects, FrameReport, Id, InstanceId, MaterialId, MeshId, Model, Optimizations,
    PendingPick, PendingSnow, Pick, Quality, Raster, RenderOptions, Renderer, Shading, Show, SnowSample,
    Targets, TextureId, TrackId, View, ViewCamera, World, ZoneId,
};
pub use scene::{Camera, Image, Instance, Scene};
pub use settings::{Light, Settings, Snow, SnowModel};
pub use {ash, glam};
#[cfg(feature = "window")]
pub use {gpu::Window, render::Presenter};

/// Runs the manual's Rust snippets as tests.
#[cfg(all(doctest, feature = "window", feature = "exr"))]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;
