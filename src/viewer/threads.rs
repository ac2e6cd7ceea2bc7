//! How the other threads end.

use std::thread::{self, JoinHandle};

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
