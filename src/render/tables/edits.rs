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
/// Fewer than this are not worth waking another thread for.
const CHANGES_A_THREAD: usize = 1024;

shader_struct! {
    /// `Edit` in `edit_tables.comp`.
    struct Edit {
        rows: [u32; 12],
        index: u32,
        number: u32,
        is_cell: u32,
        padding: u32,
    }
}

#[derive(Default)]
pub(crate) struct Edits {
    /// The instances that have changed, each once, as the GPU still has them.
    changes: Vec<(usize, Instance)>,
    is_changed: Vec<bool>,
    /// What the next frame must write.
    pub patches: Vec<Edit>,
    /// Around what those move, before and after.
    pub touched: Bounds,
}

impl Edits {
    /// Notes that an instance is about to change or be added. The work is left for the next frame.
    pub fn note(&mut self, number: usize, before: Instance) {
        self.is_changed.resize(self.is_changed.len().max(number + 1), false);
        if !std::mem::replace(&mut self.is_changed[number], true) {
            self.changes.push((number, before));
        }
    }

    /// Turns the changes into patches. False if they do not fit, and the slots must be assigned afresh.
    pub fn apply(&mut self, scene: &Scene, shapes: &mut Shapes, slots: &mut Slots) -> bool {
        if self.changes.is_empty() {
            return true;
        }
        let changes = std::mem::take(&mut self.changes);
        changes.iter().for_each(|(number, _)| self.is_changed[*number] = false);
        let each = || changes.par_iter().with_min_len(CHANGES_A_THREAD);
        let has_room = slots.grow_to(scene.instances.len()) && changes.len() <= MOST_CHANGES;
        let describe = |shapes: &Shapes, &(number, before): &(usize, Instance)| {
            let instance = &scene.instances[number];
            let slot = slots.slot_for(number, shapes.triangle_bits(instance.mesh as usize))?;
            let patch = Edit {
                rows: instance_row(instance, shapes.find(instance)?),
                index: slot,
                number: number as u32,
                ..Edit::zeroed()
            };
            let cell = Cell::around(shapes, instance);
            Some((
                patch,
                (!slots.cell(slot).holds(&cell)).then_some(cell),
                cell.bounds().union(shapes.extent(&before).0),
            ))
        };
        let mut described: Option<Vec<_>> = each().map(|change| describe(shapes, change)).collect();
        if described.is_none() {
            shapes.add_missing(scene, changes.iter().map(|(number, _)| &scene.instances[*number]));
            described = each().map(|change| describe(shapes, change)).collect();
        }
        // Patches run in parallel, so two for one place must not meet in a frame.
        let Some(described) = described.filter(|_| has_room && self.patches.is_empty()) else {
            self.patches.clear();
            return false;
        };

        let mut grown_cells = Vec::new();
        for (patch, outside_cell, touched) in described {
            self.patches.push(patch);
            self.touched = self.touched.union(touched);
            if let Some(cell) = outside_cell {
                slots.grow_cell(patch.index, &cell);
                grown_cells.push(patch.index / CELL_INSTANCES as u32);
            }
        }
        grown_cells.sort_unstable();
        grown_cells.dedup();
        for index in grown_cells {
            let mut rows = [0; 12];
            rows[..8]
                .copy_from_slice(&bytemuck::cast::<_, [u32; 8]>(*slots.cell(index * CELL_INSTANCES as u32)));
            self.patches.push(Edit { rows, index, is_cell: 1, ..Edit::zeroed() });
        }
        true
    }
}
