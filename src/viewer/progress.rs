//! The last word of how far a load has come. A process has one window, so one message will do.

use crate::locks::lock;
use std::sync::{Mutex, MutexGuard};

static MESSAGE: Mutex<String> = Mutex::new(String::new());

/// Shows `message` in the window until the stage of loading that is under way ends. Any thread may call it.
///
/// The loaders report as `tracing` events with the target `snowcity::progress`. Pass their text on from
/// your subscriber, as the `snowcity` command does.
pub fn show_progress(message: &str) {
    *latest() = message.into();
}

pub(super) fn latest() -> MutexGuard<'static, String> {
    lock(&MESSAGE)
}
