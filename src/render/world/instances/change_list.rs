//! The instances that are new or have moved since the last frame.

use crate::Instance;
use glam::Affine3;

const WORD_BITS: usize = u64::BITS as usize;

/// It has its own copy, which is quicker to go through than places all over the scene's list.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub index: u32,
    pub instance: Instance,
    /// Its transform in the last frame, or when it was added.
    pub before: Affine3,
}

#[derive(Default)]
pub(super) struct ChangeList {
    changes: Vec<Change>,
    /// A bit for each index, so that each is listed once.
    is_listed: Vec<u64>,
    /// Some instance has changed again since it was copied.
    has_stale_copies: bool,
}

impl ChangeList {
    #[inline]
    pub fn add(&mut self, index: usize, instance: Instance, before: Affine3) {
        let word = index / WORD_BITS;
        let bit = 1 << (index % WORD_BITS);
        if self.is_listed.len() <= word {
            self.is_listed.resize(word + 1, 0);
        }
        if self.is_listed[word] & bit == 0 {
            self.is_listed[word] |= bit;
            self.changes.push(Change { index: index as u32, instance, before });
        } else {
            self.has_stale_copies = true;
        }
    }

    /// Returns whether it had changed too.
    pub fn note_removed(&mut self, index: usize) -> bool {
        let word = self.is_listed.get(index / WORD_BITS);
        let is_listed = word.is_some_and(|word| word >> (index % WORD_BITS) & 1 != 0);
        self.has_stale_copies |= is_listed;
        is_listed
    }

    /// Brings the copies up to date with the scene's `instances`.
    pub fn refresh(&mut self, instances: &[Instance]) {
        if std::mem::take(&mut self.has_stale_copies) {
            for change in &mut self.changes {
                change.instance = instances[change.index as usize];
            }
        }
    }

    pub fn as_slice(&self) -> &[Change] {
        &self.changes
    }

    pub fn clear(&mut self) {
        for change in self.changes.drain(..) {
            self.is_listed[change.index as usize / WORD_BITS] = 0;
        }
    }
}
