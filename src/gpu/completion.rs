//! Tells whether the GPU has finished a command buffer, without asking the GPU.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// Whoever waits for the command buffer's fence signals this. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct Completion(Arc<OnceLock<Instant>>);

impl Completion {
    /// When the CPU saw that the commands had finished, if it has.
    pub fn time(&self) -> Option<Instant> {
        self.0.get().copied()
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn signal(&self) {
        self.0.get_or_init(Instant::now);
    }
}
