//! The hierarchies through which rays find instances.
//!
//! A leaf names a slot, and a ray tests whatever is in that slot now. So a leaf that is out of date does no harm, and no
//! tree is ever edited. Instances that come or move get a new leaf in a small tree, which is cheap to build again.

use super::cell::with_room_to_move;
use crate::Result;
use crate::geometry::bvh::{self, Leaf};
use crate::glsl::{NONE, NodeRow};
use crate::gpu::Uploader;
use crate::render::world::tables::{Allocation, Tables};
use crate::scene::Bounds;
use rustc_hash::FxHashMap;

/// The recent leaves join the older ones when there are this many times the root of their number.
const RECENT_PER_ROOT: usize = 16;
/// All is built anew once this many leaves, and this share of the first ones, have been added.
const MAX_ADDED: usize = 16_384;
const FIRST_LEAVES_PER_ADDED: usize = 4;

#[derive(Default)]
struct Tree(Option<Allocation>);

impl Tree {
    fn build(&mut self, leaves: &mut [Leaf], tables: &mut Tables, uploader: &mut Uploader) -> Result<()> {
        tables.free(self.0.take());
        let nodes = bvh::build(leaves);
        if !nodes.is_empty() {
            self.0 = Some(tables.add::<NodeRow>(uploader, nodes)?);
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Trees {
    /// How many leaves the first tree has; `None` while it is not built, or out of date.
    first_count: Option<usize>,
    first: Tree,
    older: Tree,
    recent: Tree,
    /// The newest box of each slot that has changed since the first tree, and whether that is recent.
    added: FxHashMap<u32, (Bounds, bool)>,
    recent_slots: Vec<u32>,
    has_new_leaves: bool,
}

impl Trees {
    pub fn forget(&mut self) {
        self.first_count = None;
    }

    pub fn note_placed(&mut self, slot: u32, bounds: Bounds) {
        let Some(first_count) = self.first_count.filter(|_| !bounds.is_empty()) else { return };
        let before = self.added.get(&slot).copied();
        if before.is_some_and(|(held, _)| held.union(bounds) == held) {
            return;
        }
        if !before.is_some_and(|(_, is_recent)| is_recent) {
            self.recent_slots.push(slot);
        }
        self.added.insert(slot, (with_room_to_move(bounds), true));
        self.has_new_leaves = true;
        if self.added.len() > MAX_ADDED + first_count / FIRST_LEAVES_PER_ADDED {
            self.forget();
        }
    }

    /// `all_leaves` has one for each instance.
    pub fn update(
        &mut self,
        all_leaves: impl FnOnce() -> Vec<Leaf>,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<()> {
        // After a failure, all is built anew.
        let Some(first_count) = self.first_count.take() else {
            let Self { first, older, recent, .. } = std::mem::take(self);
            tables.free([first.0, older.0, recent.0].into_iter().flatten());
            // That lets the new tree have their rows.
            tables.flush(uploader)?;
            let mut leaves = all_leaves();
            self.first.build(&mut leaves, tables, uploader)?;
            self.first_count = Some(leaves.len());
            return Ok(());
        };
        if std::mem::take(&mut self.has_new_leaves) {
            let older_count = self.added.len() - self.recent_slots.len();
            if self.recent_slots.len() > RECENT_PER_ROOT * older_count.isqrt() {
                self.recent_slots.clear();
                self.added.values_mut().for_each(|(_, is_recent)| *is_recent = false);
                self.older.build(&mut self.leaves_of(self.added.keys()), tables, uploader)?;
            }
            self.recent.build(&mut self.leaves_of(self.recent_slots.iter()), tables, uploader)?;
        }
        self.first_count = Some(first_count);
        Ok(())
    }

    fn leaves_of<'a>(&self, slots: impl Iterator<Item = &'a u32>) -> Vec<Leaf> {
        slots.filter_map(|&word| Some(Leaf { bounds: self.added.get(&word)?.0, word })).collect()
    }

    pub fn roots(&self) -> [u32; 3] {
        [&self.first, &self.older, &self.recent].map(|tree| tree.0.as_ref().map_or(NONE, Allocation::first))
    }
}
