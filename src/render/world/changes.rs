//! Where a world has changed, so that each view can tell which of its depth maps and snow tiles are out of date.

use crate::scene::Bounds;
use std::collections::VecDeque;
use std::sync::Arc;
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

/// Boxes around what has changed, both where it was and where it is.
#[derive(Default)]
pub(crate) struct Changed {
    /// Instances that are new or have moved.
    pub moved: Vec<Bounds>,
    /// Those whose triangles' ids no longer hold, since they are gone or in other slots.
    pub replaced: Vec<Bounds>,
    /// Around all of those.
    pub bounds: Bounds,
}

impl Changed {
    pub(super) fn new(moved: Vec<Bounds>, replaced: Vec<Bounds>) -> Self {
        let bounds = moved.iter().chain(&replaced).copied().fold(Bounds::EMPTY, Bounds::union);
        Self { moved, replaced, bounds }
    }

    pub(super) fn all_of(bounds: Bounds) -> Self {
        Self::new(Vec::new(), vec![bounds])
    }
}

pub(super) struct ChangeLog {
    pub revision: Revision,
    /// The latest first.
    changes: VecDeque<Bounds>,
    latest: Arc<Changed>,
}

impl ChangeLog {
    pub fn new() -> Self {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        Self {
            revision: Revision { world: WORLDS.fetch_add(1, Ordering::Relaxed), number: 0 },
            changes: VecDeque::new(),
            latest: Arc::default(),
        }
    }

    pub fn add(&mut self, changed: Changed) {
        if !changed.bounds.is_empty() {
            self.revision.number += 1;
            self.changes.truncate(MAX_REMEMBERED - 1);
            self.changes.push_front(changed.bounds);
            self.latest = Arc::new(changed);
        }
    }

    /// What has changed since a revision of this world; `None` if that is forgotten.
    pub fn since(&self, revision: Revision) -> Option<Arc<Changed>> {
        let missed = (self.revision.number - revision.number) as usize;
        if missed == 1 {
            return Some(self.latest.clone());
        }
        let bounds = self.changes.iter().take(missed).copied().fold(Bounds::EMPTY, Bounds::union);
        (missed <= self.changes.len()).then(|| Arc::new(Changed::all_of(bounds)))
    }
}
