//! Opens and closes the device around a command's work.

use crate::{spinner, terminal};
use snowcity::{DeviceKind, Error, Gpu, GpuOptions, RenderOptions, Renderer, Result, Scene};
use std::thread::{self, ScopedJoinHandle};

/// As [`with_gpu_once`], but if the driver runs out of memory, `load` and `work` run again with less detail.
pub fn with_gpu<Loaded>(
    options: &GpuOptions,
    load: impl Fn() -> Result<Loaded>,
    work: impl Fn(&Gpu, Loaded) -> Result<()>,
) -> Result<()> {
    with_gpu_once(options, &load, |gpu, loaded| {
        let mut worked = work(gpu, loaded);
        while matches!(worked, Err(Error::OutOfMemory)) && gpu.lower_memory_budget() {
            // The scene has gone with its renderer.
            worked = work(gpu, load()?);
        }
        worked
    })
}

/// Runs `load` while the device opens, then `work`, then closes the device.
///
/// Bad input is reported ahead of a missing device. `work` must drop its renderers, so that the
/// validation layer also judges their teardown.
pub fn with_gpu_once<Loaded>(
    options: &GpuOptions,
    load: impl FnOnce() -> Result<Loaded>,
    work: impl FnOnce(&Gpu, Loaded) -> Result<()>,
) -> Result<()> {
    let (loaded, opened) = thread::scope(|scope| {
        let opening = scope.spawn(|| Gpu::new(options));
        (load(), join(opening))
    });
    let loaded = loaded?;
    let gpu = opened.map_err(|error| terminal::blame("--device", error))?;
    if gpu.info().kind == DeviceKind::Software && options.device.is_none() {
        let name = &gpu.info().name;
        terminal::say("note", &format!("no usable GPU was found; drawing with the software driver {name}"));
    }
    let worked = work(&gpu, loaded);
    let closed = gpu.close();
    last_failure(worked, closed)
}

/// [`Renderer::new`], which takes long for a large scene.
pub fn new_renderer(gpu: &Gpu, scene: Scene, options: RenderOptions) -> Result<Renderer> {
    spinner::during("Building levels of detail and snow", || Renderer::new(gpu, scene, options))
}

/// If both failed, the first is printed, and the second decides the exit status.
fn last_failure(first: Result<()>, second: Result<()>) -> Result<()> {
    if let (Err(error), Err(_)) = (&first, &second) {
        terminal::say("error", &error.to_string());
    }
    second.and(first)
}

pub fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
