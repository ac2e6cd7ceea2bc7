//! The window of `snowcity view`: a camera to steer, a panel of settings, tools that shape the snow, and hot reload.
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
//! and one loads the next. A bake gets a fourth.

mod app;
mod baking;
mod clock;
mod commands;
mod controls;
mod document;
mod drawing;
mod editing;
mod files;
mod governor;
mod history;
mod loading;
mod options;
mod panel;
mod pick;
mod placed;
mod probe;
mod progress;
mod recovery;
mod requests;
mod rig;
mod saving;
mod session;
mod sketch;
mod state;
mod threads;
mod tools;
mod undo;
mod watch;
mod worker_events;

pub use options::{Start, ViewerOptions};
pub use progress::show_progress;

use crate::scene::Recipe;
use crate::{Gpu, Result, Scene};
use loading::Source;
use std::sync::Arc;

/// Opens a window, loads a scene as [`Scene::load`] does, and reloads it when its files change.
///
/// It returns when the window closes, or with the error if the first load fails. Call it once, on the
/// main thread, with a [`windowed`](crate::GpuOptions::windowed) device. If that is lost, the window opens
/// another with the same options.
pub fn open(gpu: &Gpu, recipe: Recipe, options: ViewerOptions) -> Result<()> {
    app::run(gpu, Source::Files(recipe), options)
}

/// As [`open`], for a scene that you have built or changed in code. Only its shaders are reloaded.
/// The window keeps a second copy of it, to start again from.
pub fn show(gpu: &Gpu, scene: Scene, options: ViewerOptions) -> Result<()> {
    app::run(gpu, Source::Built(Arc::new(scene)), options)
}
