//! Changes to instances between frames, as patches for `edit_tables.comp`.

use super::shapes::Shapes;
use super::slots::{CELL_INSTANCES, Cell, Slots, instance_row};
use crate::render::uniforms::shader_struct;
use crate::scene::Bounds;
use crate::{Instance, Scene};
use bytemuck::Zeroable;

/// More changes than this in one frame are cheaper to upload afresh.
const MOST_CHANGES: usize = 1 << 19;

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

        let mut grown_cells = Vec::new();
        for patch in &mut self.patches {
            let (_, instance) = &self.changes[patch.change as usize];
            let shape = shapes.find(instance).or_else(|| {
                shapes.add_missing(scene, self.changes.iter().map(|(_, instance)| instance));
                shapes.find(instance)
            })?;
            slots.has_ids_for(patch.index, shapes.triangle_bits(instance.mesh as usize)).then_some(())?;
            patch.rows = instance_row(instance, shape);
            let (alone, cell) = (Cell::around(shapes, instance), patch.index / CELL_INSTANCES as u32);
            if !slots.cell(cell).holds(&alone) {
                slots.grow_cell(cell, &alone);
                grown_cells.push(cell);
            }
            self.touched = self.touched.union(slots.cell(cell).bounds());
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
}
