//! Writes only the rows of the instances that have changed, and of their cells.

use super::{INSTANCES_PER_THREAD, Instances, Placed, SLOTS_PER_QUAD};
use crate::Result;
use crate::glsl::{CELL_INSTANCES, INSTANCE_PRESSES_SNOW, InstanceRow, NONE};
use crate::gpu::Uploader;
use crate::render::world::changes::Changed;
use crate::render::world::instances::cell::{SLOTS_PER_CELL, with_room_to_move};
use crate::render::world::instances::change_list::Change;
use crate::render::world::instances::row::empty_row;
use crate::render::world::instances::slots::is_drawn;
use crate::render::world::meshes::{Extent, Meshes};
use crate::render::world::tables::{IndexQuad, Tables};
use crate::scene::Bounds;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// What some changed instances do to the tables.
#[derive(Default)]
struct Patch {
    rows: Vec<InstanceRow>,
    /// One for each row.
    slots: Vec<u32>,
    /// Around those that stop rays, with their slots.
    placed: Vec<(u32, Bounds)>,
    /// The instances that have left their cells' boxes, with their slots.
    escaped: Vec<(u32, Extent)>,
    bounds: Bounds,
    solid_bounds: Bounds,
    /// Around them, before and after.
    moved: Vec<Bounds>,
    /// Around those that have shrunk to nothing.
    vanished: Vec<Bounds>,
    /// Around those that press the snow, which the blanket does not see.
    pressing: Bounds,
}

impl Instances {
    /// `None`, with nothing written, if the changes do not fit the slots.
    pub(super) fn patch(
        &mut self,
        meshes: &Meshes,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<Option<Changed>> {
        let mut moved = Vec::new();
        let mut pressing = Bounds::EMPTY;
        let mut replaced = self.vacated_bounds.clone();
        // These have gained or lost an instance.
        let mut swapped_slots = BTreeSet::new();
        for &slot in &self.vacated_slots {
            self.cells[slot as usize / SLOTS_PER_CELL].remove_instance();
            swapped_slots.insert(slot);
        }
        let changes = self.changes.of_pieces(meshes);
        // In a loop of their own, the cache misses of these lookups overlap.
        let mut slots: Vec<_> = changes.iter().map(|change| self.slots.slot_of(change.member)).collect();
        for (change, slot) in changes.iter().zip(&mut slots) {
            if slot.is_none() && is_drawn(&change.instance) {
                let Some(new_slot) = self.slots.assign(change.member) else { return Ok(None) };
                self.cells[new_slot as usize / SLOTS_PER_CELL].instance_count += 1;
                swapped_slots.insert(new_slot);
                *slot = Some(new_slot);
            }
        }
        let shares = changes.par_chunks(INSTANCES_PER_THREAD).zip(slots.par_chunks(INSTANCES_PER_THREAD));
        let patches = shares.map(|(changes, slots)| self.patch_of(meshes, changes, slots));
        let Some(patches) = patches.collect::<Option<Vec<_>>>() else { return Ok(None) };

        let mut changed_cells: Vec<u32> = swapped_slots.iter().map(|slot| slot / CELL_INSTANCES).collect();
        for patch in patches {
            tables.write_scattered(uploader, &patch.slots, &patch.rows)?;
            for (slot, extent) in patch.escaped {
                let bounds = with_room_to_move(extent.bounds);
                self.cells[slot as usize / SLOTS_PER_CELL].grow_to_hold(&Extent { bounds, ..extent });
                changed_cells.push(slot / CELL_INSTANCES);
            }
            patch.placed.into_iter().for_each(|(slot, bounds)| self.trees.note_placed(slot, bounds));
            self.bounds = self.bounds.union(patch.bounds);
            self.solid_bounds = self.solid_bounds.union(patch.solid_bounds);
            self.ceiling.note_added(&patch.solid_bounds);
            moved.extend(patch.moved);
            replaced.extend(patch.vanished);
            pressing = pressing.union(patch.pressing);
        }
        changed_cells.sort_unstable();
        changed_cells.dedup();
        for cell in changed_cells {
            tables.write(uploader, cell, [self.cells[cell as usize].row()])?;
        }
        self.write_swapped_slots(&swapped_slots, tables, uploader)?;
        let changed = Changed::new(moved, replaced);
        Ok(Some(Changed { bounds: changed.bounds.union(pressing), ..changed }))
    }

    /// `None` if an instance's slot has too few ids for its triangles.
    fn patch_of(&self, meshes: &Meshes, changes: &[Change], slots: &[Option<u32>]) -> Option<Patch> {
        let mut patch = Patch::default();
        patch.rows.reserve(changes.len());
        patch.slots.reserve(changes.len());
        patch.moved.reserve(changes.len());
        // In a loop of their own, the cache misses of the cells overlap.
        let cells = slots.iter().flatten().map(|&slot| self.cells[slot as usize / SLOTS_PER_CELL].bounds);
        let around_cells = cells.fold(Bounds::EMPTY, Bounds::union);
        for (Change { member, instance, before }, &slot) in changes.iter().zip(slots) {
            let Some(slot) = slot else { continue };
            let cell = &self.cells[slot as usize / SLOTS_PER_CELL];
            patch.slots.push(slot);
            let Some((Placed { row, extent, solid_bounds }, piece)) = self.place(meshes, *member, instance)
            else {
                patch.rows.push(empty_row());
                patch.vanished.push(around_cells);
                continue;
            };
            if !self.slots.has_ids_for(slot, piece) {
                return None;
            }
            patch.rows.push(row);
            patch.placed.push((slot, solid_bounds));
            let way = piece.summary().bounds.transformed(before).union(extent.bounds);
            // One box serves for a short way. That of a jump would take in all the land between.
            match row.shape_and_decal_layer & INSTANCE_PRESSES_SNOW {
                0 if way.half_size().cmple(2.0 * extent.bounds.half_size()).all() => patch.moved.push(way),
                0 => patch.moved.extend([piece.summary().bounds.transformed(before), extent.bounds]),
                _ => patch.pressing = patch.pressing.union(way),
            }
            patch.solid_bounds = patch.solid_bounds.union(solid_bounds);
            patch.bounds = patch.bounds.union(extent.bounds);
            if !cell.holds(&extent) {
                patch.escaped.push((slot, extent));
            }
        }
        Some(patch)
    }

    /// Empties those that were left, and says whose the others are.
    fn write_swapped_slots(
        &self,
        slots: &BTreeSet<u32>,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let indices = &self.slots.index_in_slot;
        for &slot in slots.iter().filter(|&&slot| indices[slot as usize] == NONE) {
            tables.write(uploader, slot, [empty_row()])?;
        }
        let quads: BTreeSet<u32> = slots.iter().map(|slot| slot / SLOTS_PER_QUAD).collect();
        for quad in quads {
            tables.write(uploader, quad, [IndexQuad(indices.as_chunks().0[quad as usize])])?;
        }
        Ok(())
    }
}
