//! Changes to instances between frames, as patches for `edit_tables.comp`.

use super::shapes::Shapes;
use super::slots::{CELL_INSTANCES, Cell, Slots, instance_row};
use crate::render::uniforms::shader_struct;
use crate::scene::Bounds;
use crate::{Instance, Scene};
use bytemuck::Zeroable;
use rayon::prelude::*;

/// More changes than this in one frame are cheaper to upload afresh.
const MOST_CHANGES: usize = 1 << 19;
/// Fewer are not worth waking a thread for.
const PATCHES_A_THREAD: usize = 1536;

shader_struct! {
    /// `Edit` in `edit_tables.comp`.
    struct Edit {
        rows: [u32; 12],
        index: u32,
        number: u32,
        is_cell: u32,
        change: u32,
    }
}

/// What some patches do to the cells.
#[derive(Default)]
struct Effects {
    touched: Bounds,
    /// Cells that an instance has left, each with a cell around that instance alone.
    escaped: Vec<(u32, Cell)>,
}

#[derive(Default)]
pub(crate) struct Edits {
    /// Instances and their numbers, in the order in which they changed.
    changes: Vec<(u32, Instance)>,
    /// There were too many to list.
    has_lost_count: bool,
    /// A bit for each instance, while the changes are read.
    is_patched: Vec<u64>,
    /// What the next frame must write.
    pub patches: Vec<Edit>,
    /// Around what those move, before and after.
    pub touched: Bounds,
}

impl Edits {
    /// Notes that an instance has changed or is new. The work is left for the next frame.
    pub fn note(&mut self, number: usize, instance: Instance) {
        self.has_lost_count |= self.changes.len() == MOST_CHANGES;
        if !self.has_lost_count {
            self.changes.push((number as u32, instance));
        }
    }

    /// Turns the changes into patches. False if they do not fit, and the slots must be assigned afresh.
    pub fn apply(&mut self, scene: &Scene, shapes: &mut Shapes, slots: &mut Slots) -> bool {
        if self.changes.is_empty() {
            return true;
        }
        // Patches run in parallel, so none may be left from a frame that failed.
        let has_room =
            slots.grow_to(scene.instances.len()) && !self.has_lost_count && self.patches.is_empty();
        let is_patched = has_room && self.patch(scene, shapes, slots).is_some();
        if !is_patched {
            shapes.add_missing(scene, scene.instances.iter());
            self.patches.clear();
        }
        self.changes.clear();
        self.has_lost_count = false;
        is_patched
    }

    /// `None` if an instance's slot has too few ids for its triangles.
    fn patch(&mut self, scene: &Scene, shapes: &mut Shapes, slots: &mut Slots) -> Option<()> {
        // Only an instance's last change counts.
        self.is_patched.clear();
        self.is_patched.resize(scene.instances.len().div_ceil(64), 0);
        // In a loop of their own, the cache misses of these lookups overlap.
        for (change, &(number, _)) in self.changes.iter().enumerate().rev() {
            let (word, bit) = (&mut self.is_patched[number as usize / 64], 1 << (number % 64));
            if std::mem::replace(word, *word | bit) & bit == 0 {
                self.patches.push(Edit {
                    index: slots.slot_of(number),
                    number,
                    change: change as u32,
                    ..Edit::zeroed()
                });
            }
        }

        let pieces = self.fill_rows(shapes, slots).or_else(|| {
            shapes.add_missing(scene, self.changes.iter().map(|(_, instance)| instance));
            self.fill_rows(shapes, slots)
        })?;
        let mut grown_cells = Vec::new();
        for piece in pieces {
            self.touched = self.touched.union(piece.touched);
            for (cell, alone) in piece.escaped {
                slots.grow_cell(cell, &alone);
                grown_cells.push(cell);
            }
        }
        grown_cells.sort_unstable();
        grown_cells.dedup();
        for index in grown_cells {
            let mut rows = [0; 12];
            rows[..8].copy_from_slice(&bytemuck::cast::<_, [u32; 8]>(*slots.cell(index)));
            self.patches.push(Edit { rows, index, is_cell: 1, ..Edit::zeroed() });
        }
        Some(())
    }

    /// `None` also if an instance stands in a way that has no shape yet.
    fn fill_rows(&mut self, shapes: &Shapes, slots: &Slots) -> Option<Vec<Effects>> {
        let fill = |patches: &mut [Edit]| {
            let mut effects = Effects::default();
            for patch in patches {
                let (_, instance) = &self.changes[patch.change as usize];
                slots.has_ids_for(patch.index, shapes.triangle_bits(instance.mesh as usize)).then_some(())?;
                patch.rows = instance_row(instance, shapes.find_with_layer(patch.number, instance)?);
                let (alone, cell) = (Cell::around(shapes, instance), patch.index / CELL_INSTANCES as u32);
                effects.touched = effects.touched.union(slots.cell(cell).bounds());
                if !slots.cell(cell).holds(&alone) {
                    effects.touched = effects.touched.union(alone.bounds());
                    effects.escaped.push((cell, alone));
                }
            }
            Some(effects)
        };
        self.patches.par_chunks_mut(PATCHES_A_THREAD).map(fill).collect()
    }
}
