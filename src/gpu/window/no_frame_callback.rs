//! Takes the place of `frame_callback.rs` on systems without Wayland.

use super::surface::Window;
use std::sync::Arc;
use std::time::Duration;

/// It has no values, so none of its methods can be called.
pub(super) enum FrameCallback {}

impl FrameCallback {
    pub fn of(_: &Arc<dyn Window>) -> Option<Self> {
        None
    }

    pub fn request(&mut self) {
        match *self {}
    }

    pub fn forget(&mut self) {
        match *self {}
    }

    pub fn delay(&self) -> Duration {
        match *self {}
    }

    pub fn wait(&mut self, _: Duration) -> bool {
        match *self {}
    }
}
