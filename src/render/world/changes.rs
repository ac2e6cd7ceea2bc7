//! Where a world has changed, so that each view can tell which of its depth maps are out of date.

use crate::scene::Bounds;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

/// To a view that has missed more changes than this, everything has changed.
const MAX_REMEMBERED: usize = 64;

/// One state of one world.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Revision {
    world: u64,
    number: u64,
}

impl Revision {
    /// Whether both are of the same world.
    pub fn is_of(self, other: Self) -> bool {
        self.world == other.world
    }
}

pub(super) struct ChangeLog {
    pub revision: Revision,
    /// The latest first.
    changes: VecDeque<Bounds>,
}

impl ChangeLog {
    pub fn new() -> Self {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        Self {
            revision: Revision { world: WORLDS.fetch_add(1, Ordering::Relaxed), number: 0 },
            changes: VecDeque::new(),
        }
    }

    pub fn add(&mut self, changed: Bounds) {
        if !changed.is_empty() {
            self.revision.number += 1;
            self.changes.truncate(MAX_REMEMBERED - 1);
            self.changes.push_front(changed);
        }
    }

    /// Around all that has changed since a revision of this world; `None` if that is forgotten.
    pub fn since(&self, revision: Revision) -> Option<Bounds> {
        let missed = (self.revision.number - revision.number) as usize;
        (missed <= self.changes.len())
            .then(|| self.changes.iter().take(missed).copied().fold(Bounds::EMPTY, Bounds::union))
    }
}
