//! The instances that are new or have moved since the last frame.

use super::slots::Member;
use crate::Instance;
use crate::render::world::meshes::Meshes;
use glam::Affine3;
use std::borrow::Cow;

const WORD_BITS: usize = u64::BITS as usize;

/// It has its own copy, which is quicker to go through than places all over the scene's list.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub member: Member,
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
            self.changes.push(Change { member: Member { index: index as u32, piece: 0 }, instance, before });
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
                change.instance = instances[change.member.index as usize];
            }
        }
    }

    pub fn as_slice(&self) -> &[Change] {
        &self.changes
    }

    /// One for each piece of each.
    pub fn of_pieces(&self, meshes: &Meshes) -> Cow<'_, [Change]> {
        let later_pieces = |change: &Change| {
            let change = *change;
            let count = meshes.pieces_of(change.instance.mesh).len() as u32;
            (1..count).map(move |piece| Change { member: Member { piece, ..change.member }, ..change })
        };
        let later: Vec<Change> = self.changes.iter().flat_map(later_pieces).collect();
        if later.is_empty() {
            Cow::Borrowed(&self.changes)
        } else {
            [self.as_slice(), &later].concat().into()
        }
    }

    pub fn clear(&mut self) {
        for change in self.changes.drain(..) {
            self.is_listed[change.member.index as usize / WORD_BITS] = 0;
        }
    }
}
