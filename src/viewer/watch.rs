//! Notices when the scene's files change.
//!
//! It watches their folders, because many editors save by renaming a new file over the old one.

use super::worker_events::{EventSender, WorkerEvent};
use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A save is several events; it is over once there has been none for this long.
const QUIET_TIME: Duration = Duration::from_millis(80);
/// After an error, the missing piece may be a file that no load has read yet.
const INPUT_EXTENSIONS: [&str; 13] =
    ["toml", "csv", "gltf", "glb", "bin", "png", "jpg", "jpeg", "webp", "ktx2", "glsl", "h", "inc"];

pub(super) enum Change {
    Shaders,
    Scene,
}

pub(super) struct Watch {
    watcher: Option<RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    files: HashSet<PathBuf>,
    shaders: HashSet<PathBuf>,
    changed: HashSet<PathBuf>,
    last_event: Instant,
}

impl Watch {
    pub fn new(sender: EventSender) -> Self {
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if let Some(event) = event.ok().filter(|event| is_write(event.kind)) {
                sender.send(WorkerEvent::FilesChanged(event.paths));
            }
        });
        let watcher = watcher.inspect_err(|error| tracing::warn!("files will not be reloaded: {error}")).ok();
        Self {
            watcher,
            folders: HashSet::new(),
            files: HashSet::new(),
            shaders: HashSet::new(),
            changed: HashSet::new(),
            last_event: Instant::now(),
        }
    }

    pub fn add(&mut self, files: &[PathBuf]) {
        for file in files.iter().flat_map(|file| names_of(file)) {
            if let Some(folder) = file.parent() {
                self.watch_folder(folder);
            }
            self.files.insert(file);
        }
    }

    fn watch_folder(&mut self, folder: &Path) {
        let Some(watcher) = &mut self.watcher else { return };
        let is_new = self.folders.insert(folder.into());
        if is_new && let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive) {
            tracing::warn!("files in {} will not be reloaded: {error}", folder.display());
        }
    }

    pub fn set_shaders(&mut self, shaders: &[PathBuf]) {
        self.add(shaders);
        self.shaders = shaders.iter().flat_map(|file| names_of(file)).collect();
    }

    /// Watches these files and no others.
    pub fn restart(&mut self, sources: &[PathBuf], shaders: &[PathBuf]) {
        // Folders are watched anew, in case one has been replaced.
        let old = std::mem::take(&mut self.folders);
        self.files.clear();
        self.add(sources);
        self.set_shaders(shaders);
        if let Some(watcher) = &mut self.watcher {
            for folder in old.difference(&self.folders) {
                // A folder that is gone has no watch left to remove.
                watcher.unwatch(folder).ok();
            }
        }
    }

    pub fn note(&mut self, paths: Vec<PathBuf>) {
        for path in paths {
            let is_ours = self.files.contains(&path);
            // A stream of other files, such as rendered frames, must not put off a reload.
            if is_ours || (is_input(&path) && self.changed.is_empty()) {
                self.changed.insert(path);
                self.last_event = Instant::now();
            }
        }
    }

    /// How long until a change can be taken.
    pub fn quiet_in(&self) -> Duration {
        if self.changed.is_empty() {
            Duration::MAX
        } else {
            QUIET_TIME.saturating_sub(self.last_event.elapsed())
        }
    }

    /// What must be loaded again. While something `is_broken`, any input beside the scene's files counts.
    pub fn take_change(&mut self, is_broken: bool) -> Option<Change> {
        if !self.quiet_in().is_zero() {
            return None;
        }
        let changed = std::mem::take(&mut self.changed);
        if changed.iter().any(|path| self.files.contains(path) && !self.shaders.contains(path)) {
            return Some(Change::Scene);
        }
        (is_broken || !changed.is_disjoint(&self.shaders)).then_some(Change::Shaders)
    }
}

/// Loading opens the files, which must not count as a change.
fn is_write(kind: EventKind) -> bool {
    !kind.is_access() || kind == EventKind::Access(AccessKind::Close(AccessMode::Write))
}

fn is_input(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    INPUT_EXTENSIONS.iter().any(|input| extension.eq_ignore_ascii_case(input))
}

/// The paths by which events name a file: its own, and its target's if it is a link.
fn names_of(file: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    in_resolved_folder(file).into_iter().chain(file.canonicalize())
}

fn in_resolved_folder(file: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(file).ok()?;
    let folder = absolute.parent()?.canonicalize().ok()?;
    Some(folder.join(file.file_name()?))
}
