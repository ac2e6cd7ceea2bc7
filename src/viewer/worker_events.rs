//! How the other threads report to the main one.

use super::document::Document;
use super::probe::Spot;
use crate::gpu::Image;
use crate::{Camera, FrameReport, Renderer, Result};
use glam::DVec3;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

pub(super) enum WorkerEvent {
    /// The stage that loading has reached, and the files that it has met.
    Progress {
        stage: &'static str,
        files: Vec<PathBuf>,
    },
    Loaded(Result<Box<Loaded>>),
    Drawn(Result<Drawn>),
    /// The last frame again, now that the GPU has finished it and it is known to be complete.
    Settled(Result<Drawn>),
    /// The shaders' files.
    Recompiled(Result<Vec<PathBuf>>),
    /// What a ray hit, and whether to turn to it.
    Picked {
        point: DVec3,
        turns: bool,
    },
    /// Where a tool has touched the scene.
    Touched(Vec<Spot>),
    /// Where it would.
    Hovered(Option<Spot>),
    /// Where a screenshot went.
    Saved(Result<PathBuf>),
    /// The share of a bake that is done.
    Baking(f64),
    /// Where the snow went.
    Baked(Result<PathBuf>),
    FilesChanged(Vec<PathBuf>),
}

pub(super) struct Loaded {
    pub renderer: Renderer,
    pub document: Document,
    /// The camera to start from; `None` keeps the view.
    pub camera: Option<Camera>,
}

pub(super) struct Drawn {
    pub picture: Arc<Image>,
    pub reports: Vec<FrameReport>,
    /// Meshes are still being prepared.
    pub is_arriving: bool,
    /// The same request would give a picture with more in it.
    pub expects_more: bool,
}

/// Sends events to the main thread, and wakes it.
#[derive(Clone)]
pub(super) struct EventSender {
    channel: Sender<WorkerEvent>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl EventSender {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> (Self, Receiver<WorkerEvent>) {
        let (channel, receiver) = mpsc::channel();
        (Self { channel, wake: Arc::new(wake) }, receiver)
    }

    /// Returns false once the window has closed.
    pub fn send(&self, event: WorkerEvent) -> bool {
        let is_open = self.channel.send(event).is_ok();
        if is_open {
            (self.wake)();
        }
        is_open
    }
}
