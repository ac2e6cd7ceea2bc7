//! What happens before and after drawing: checks of the outputs, and the device's lifetime.

use crate::terminal;
use snowcity::{DeviceKind, Error, Gpu, GpuOptions, Result, Scene};
use std::fs::canonicalize;
use std::path::{Path, PathBuf};
use std::thread::{self, ScopedJoinHandle};

/// Runs `load` while the device opens, then `work`, then closes the device.
///
/// Bad input is reported ahead of a missing device. `work` must drop its renderers, so that the
/// validation layer also judges their teardown.
pub fn with_gpu<Loaded>(
    options: &GpuOptions,
    load: impl FnOnce() -> Result<Loaded>,
    work: impl FnOnce(&Gpu, Loaded) -> Result<()>,
) -> Result<()> {
    let (loaded, gpu) = thread::scope(|scope| {
        let opening = scope.spawn(|| Gpu::new(options));
        (load(), join(opening))
    });
    let (loaded, gpu) = (loaded?, gpu?);
    if gpu.info().kind == DeviceKind::Software && options.device.is_none() {
        let name = &gpu.info().name;
        terminal::say("note", &format!("no usable GPU was found; drawing with the software driver {name}"));
    }
    let worked = work(&gpu, loaded);
    match (worked, gpu.close()) {
        (Err(first), Err(second)) => {
            terminal::say("error", &first.to_string());
            Err(second)
        }
        (worked, closed) => worked.and(closed),
    }
}

pub fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Refuses an output whose name promises another format.
pub fn require_extension(path: &Path, wanted: &str) -> Result<()> {
    if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case(wanted)) {
        return Err(Error::Input(format!("--output {}: only .{wanted} files are written", path.display())));
    }
    Ok(())
}

/// Refuses to overwrite a file that the scene was read from.
pub fn protect_sources(scene: &Scene, outputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let mut sources: Option<Vec<PathBuf>> = None;
    for existing in outputs.into_iter().filter_map(|path| canonicalize(path).ok()) {
        let sources = sources.get_or_insert_with(|| scene.sources.iter().flat_map(canonicalize).collect());
        if sources.contains(&existing) {
            return Err(Error::Input(format!(
                "{} is part of the scene; choose another output",
                existing.display()
            )));
        }
    }
    Ok(())
}
