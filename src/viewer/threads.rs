//! How the other threads report to the main one, and how they end.

use super::loading::Loaded;
use crate::gpu::Image;
use crate::{FrameReport, Result};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

/// What the other threads report.
pub(super) enum News {
    /// The stage that loading has reached, and the files that it has met.
    Progress(&'static str, Vec<PathBuf>),
    Loaded(Result<Box<Loaded>>),
    Drawn(Result<(Arc<Image>, Vec<FrameReport>)>),
    /// The shaders' files.
    Recompiled(Result<Vec<PathBuf>>),
    /// What a ray hit, and whether to turn to it.
    Picked(glam::DVec3, bool),
    /// What was saved.
    Saved(Result<PathBuf>),
    Changed(Vec<PathBuf>),
}

/// Sends news to the main thread, and wakes it.
#[derive(Clone)]
pub(super) struct Mailbox {
    sender: Sender<News>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Mailbox {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> (Self, Receiver<News>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender, wake: Arc::new(wake) }, receiver)
    }

    /// Returns false once the window has closed.
    pub fn post(&self, news: News) -> bool {
        self.sender.send(news).map(|()| (self.wake)()).is_ok()
    }
}

/// Waits for a thread when dropped, so that it has let go of the device before that closes.
pub(super) struct Joined(Option<JoinHandle<()>>);

impl Joined {
    pub fn spawn(work: impl FnOnce() + Send + 'static) -> Self {
        Self(Some(thread::spawn(work)))
    }
}

impl Drop for Joined {
    fn drop(&mut self) {
        if let Some(Err(panic)) = self.0.take().map(JoinHandle::join)
            && !thread::panicking()
        {
            std::panic::resume_unwind(panic);
        }
    }
}
