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
        // Patches run in parallel, so none may be left from a frame that failed.
        let has_room = slots.grow_to(scene.instances.len())
            && self.changes.len() <= MOST_CHANGES
            && self.patches.is_empty();
        let mut effect = has_room.then(|| self.patch(scene, shapes, slots)).flatten();
        if effect.is_none() {
            shapes.add_missing(scene, self.changes.iter().map(|(number, _)| &scene.instances[*number]));
            effect = has_room.then(|| self.patch(scene, shapes, slots)).flatten();
        }
        // These lists keep their memory: fresh pages would cost more than all of the work.
        self.changes.drain(..).for_each(|(number, _)| self.is_changed[number] = false);
        let Some(Effect { touched, mut strays }) = effect else {
            self.patches.clear();
            return false;
        };

        self.touched = self.touched.union(touched);
        strays.sort_unstable_by_key(|(cell, _)| *cell);
        for of_cell in strays.chunk_by(|a, b| a.0 == b.0) {
            let (index, mut rows) = (of_cell[0].0, [0; 12]);
            of_cell.iter().for_each(|(_, stray)| slots.grow_cell(index, stray));
            rows[..8].copy_from_slice(&bytemuck::cast::<_, [u32; 8]>(*slots.cell(index)));
            self.patches.push(Edit { rows, index, is_cell: 1, ..Edit::zeroed() });
        }
        true
    }

    /// Writes a patch for each instance. `None` if one lacks a shape, or its slot has too few ids.
    fn patch(&mut self, scene: &Scene, shapes: &Shapes, slots: &Slots) -> Option<Effect> {
        let patch_run = |(patches, changes): (&mut [Edit], &[(usize, Instance)])| {
            let mut effect = Effect::default();
            // Short loops first, so that the processor overlaps their cache misses.
            let instances: Vec<Instance> =
                changes.iter().map(|(number, _)| scene.instances[*number]).collect();
            for ((patch, &(number, _)), instance) in patches.iter_mut().zip(changes).zip(&instances) {
                let index = slots.slot_for(number, shapes.triangle_bits(instance.mesh as usize))?;
                *patch = Edit { index, number: number as u32, ..Edit::zeroed() };
            }
            for ((patch, (_, before)), instance) in patches.iter_mut().zip(changes).zip(&instances) {
                patch.rows = instance_row(instance, shapes.find(instance)?);
                let (alone, cell) = (Cell::around(shapes, instance), patch.index / CELL_INSTANCES as u32);
                effect.touched = effect.touched.union(alone.bounds()).union(shapes.extent(before).0);
                effect.strays.extend((!slots.cell(cell).holds(&alone)).then_some((cell, alone)));
            }
            Some(effect)
        };
        self.patches.resize(self.changes.len(), Edit::zeroed());
        let runs =
            self.patches.par_chunks_mut(CHANGES_A_THREAD).zip(self.changes.par_chunks(CHANGES_A_THREAD));
        runs.map(patch_run).try_reduce(Effect::default, |all, some| {
            Some(Effect {
                touched: all.touched.union(some.touched),
                strays: [all.strays, some.strays].concat(),
            })
        })
    }
}

#[derive(Default)]
struct Effect {
    touched: Bounds,
    /// The instances that have left their cell's box, each with its cell's index.
    strays: Vec<(u32, Cell)>,
}
