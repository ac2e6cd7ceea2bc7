//! The window of `snowcity view`: a camera to steer, a panel of settings, and hot reload.
//!
//! ```no_run
//! use snowcity::{Gpu, GpuOptions, Scene, viewer};
//!
//! let gpu = Gpu::new(&GpuOptions { windowed: true, ..Default::default() })?;
//! viewer::show(&gpu, Scene::city(1000, 1)?, Default::default())?;
//! # Ok::<(), snowcity::Error>(())
//! ```
//!
//! Three threads keep it responsive. The main one handles input and presents, one draws the scene,
//! and one loads the next.

mod app;
mod controls;
mod document;
mod drawing;
mod files;
mod loading;
mod panel;
mod pick;
mod rig;
mod session;
mod state;
mod threads;
mod watch;

use crate::scene::Recipe;
use crate::{Camera, Gpu, RenderOptions, Result, Scene};
use loading::Source;

/// Where the view starts.
#[derive(Clone, Debug)]
pub enum Start {
    /// A camera of the scene. With no name: its first, or else one that frames the scene.
    Named(Option<String>),
    /// Any other.
    Free(Camera),
}

/// How the window starts.
#[derive(Clone, Debug)]
pub struct ViewerOptions {
    /// How it draws. The size is the window's, in logical pixels.
    pub render: RenderOptions,
    /// The first point of view.
    pub camera: Start,
    /// The first moment, in seconds. From 0 the timeline plays; at any other it starts paused.
    pub time: f64,
    /// Whether frames wait for the display.
    pub vsync: bool,
    /// Whether the panel is open.
    pub panel: bool,
}

impl Default for ViewerOptions {
    fn default() -> Self {
        let render = RenderOptions { size: [1280, 720], ..Default::default() };
        Self { render, camera: Start::Named(None), time: 0.0, vsync: true, panel: true }
    }
}

/// Opens a window, loads a scene as [`Scene::load`] does, and reloads it when its files change.
///
/// It returns when the window closes, or with the error if the first load fails. Call it once, on the
/// main thread, with a [`windowed`](crate::GpuOptions::windowed) device.
pub fn open(gpu: &Gpu, recipe: Recipe, options: ViewerOptions) -> Result<()> {
    app::run(gpu, Source::Files(recipe), options)
}

/// As [`open`], for a scene that you have built or changed in code. Only its shaders are reloaded.
pub fn show(gpu: &Gpu, scene: Scene, options: ViewerOptions) -> Result<()> {
    app::run(gpu, Source::Built(Box::new(scene)), options)
}
