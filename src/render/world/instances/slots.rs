//! Which instance is in which slot.
//!
//! Packing sorts all instances into cells of near neighbours, and leaves spare slots at the end for those
//! that come later.

use super::id_layout::{InstanceCounts, choose_layout, triangle_bits_of_slot};
use crate::geometry::sort_into_runs;
use crate::glsl::{CELL_INSTANCES, IdLayout, NONE};
use crate::render::world::meshes::{GpuMesh, Meshes};
use crate::{Instance, Result};
use glam::{Mat3, Vec3};
use rayon::prelude::*;
use std::collections::BTreeSet;

const CELL: usize = CELL_INSTANCES as usize;
/// lavapipe's texel buffers end at 2^27 quads, and an instance takes three.
const MAX_SLOTS: usize = 1 << 25;
/// One spare slot for this many instances, and at least so many.
const INSTANCES_PER_SPARE_SLOT: usize = 8;
const MIN_SPARE_SLOTS: usize = 256;

#[derive(Default)]
pub(super) struct Slots {
    pub layout: IdLayout,
    /// The index in the scene of each slot's instance, and the other way round; `NONE` where there is none.
    pub index_in_slot: Vec<u32>,
    slot_of_index: Vec<u32>,
    first_spare: u32,
    /// No slot from here on has been used.
    first_unused: u32,
    /// Spare slots that are free again, and packed ones.
    freed_spare: BTreeSet<u32>,
    freed_packed: BTreeSet<u32>,
    /// How often a packed slot has been given to an instance from anywhere, which spoils its cell.
    misplaced: usize,
}

/// A removed instance is scaled to nothing.
pub(super) fn is_drawn(instance: &Instance) -> bool {
    instance.scene_from_mesh.matrix3 != Mat3::ZERO
}

impl Slots {
    pub fn pack(instances: &[Instance], meshes: &Meshes) -> Result<Self> {
        let of_meshes = (0..meshes.index_count()).map(|index| meshes.get(index));
        let triangle_bits: Vec<u32> =
            of_meshes.clone().map(|mesh| mesh.map_or(0, GpuMesh::triangle_bits)).collect();
        let centers: Vec<Vec3> =
            of_meshes.map(|mesh| mesh.map_or(Vec3::ZERO, |mesh| mesh.geometry.bounds.center())).collect();

        let mut counts: InstanceCounts = [0; _];
        for instance in instances.iter().filter(|instance| is_drawn(instance)) {
            counts[triangle_bits[instance.mesh as usize] as usize] += 1;
        }
        let count = counts.iter().sum::<u64>() as usize;
        let spare = (count / INSTANCES_PER_SPARE_SLOT).max(MIN_SPARE_SLOTS);
        // The wide slots are rounded up to whole cells.
        let capacity = (count + spare + CELL).next_multiple_of(CELL).min(MAX_SLOTS);
        let layout = choose_layout(&counts, (capacity - count) as u64)?;

        let sorted_indices = |wide: bool| {
            let is_wide = |instance: &Instance| triangle_bits[instance.mesh as usize] > layout.narrow_bits;
            let of_class =
                instances.par_iter().enumerate().filter(|(_, it)| is_drawn(it) && is_wide(it) == wide);
            let center = |instance: &Instance| {
                instance.scene_from_mesh.transform_point3(centers[instance.mesh as usize])
            };
            let mut placed: Vec<_> =
                of_class.map(|(index, instance)| (center(instance), index as u32)).collect();
            sort_into_runs(&mut placed, CELL);
            placed.into_iter().map(|(_, index)| index)
        };
        let mut index_in_slot = Vec::with_capacity(capacity);
        index_in_slot.extend(sorted_indices(true));
        index_in_slot.resize(layout.wide_slots as usize, NONE);
        index_in_slot.extend(sorted_indices(false));
        let first_spare = index_in_slot.len().next_multiple_of(CELL) as u32;
        index_in_slot.resize(capacity, NONE);

        let mut slot_of_index = vec![NONE; instances.len()];
        for (&index, slot) in index_in_slot.iter().zip(0..).filter(|(index, _)| **index != NONE) {
            slot_of_index[index as usize] = slot;
        }
        Ok(Self {
            layout,
            index_in_slot,
            slot_of_index,
            first_spare,
            first_unused: first_spare,
            ..Self::default()
        })
    }

    pub fn cell_count(&self) -> usize {
        self.index_in_slot.len() / CELL
    }

    pub fn slot_of(&self, index: u32) -> Option<u32> {
        self.slot_of_index.get(index as usize).copied().filter(|&slot| slot != NONE)
    }

    pub fn has_ids_for(&self, slot: u32, mesh: &GpuMesh) -> bool {
        mesh.triangle_bits() <= triangle_bits_of_slot(&self.layout, slot)
    }

    /// Returns the slot that the instance had.
    pub fn release(&mut self, index: u32) -> Option<u32> {
        let slot = self.slot_of(index)?;
        self.slot_of_index[index as usize] = NONE;
        self.index_in_slot[slot as usize] = NONE;
        if slot < self.first_spare {
            self.freed_packed.insert(slot)
        } else {
            self.freed_spare.insert(slot)
        };
        Some(slot)
    }

    /// `None` if it is time to pack again.
    pub fn assign(&mut self, index: u32) -> Option<u32> {
        let slot =
            self.freed_spare.pop_first().or_else(|| self.take_unused()).or_else(|| self.take_packed())?;
        if self.slot_of_index.len() <= index as usize {
            self.slot_of_index.resize(index as usize + 1, NONE);
        }
        self.slot_of_index[index as usize] = slot;
        self.index_in_slot[slot as usize] = index;
        Some(slot)
    }

    fn take_unused(&mut self) -> Option<u32> {
        let slot = Some(self.first_unused).filter(|&slot| (slot as usize) < self.index_in_slot.len())?;
        self.first_unused += 1;
        Some(slot)
    }

    /// A few spoilt cells cost less than packing, so that waits until half of the slots have changed hands.
    fn take_packed(&mut self) -> Option<u32> {
        self.misplaced += 1;
        self.freed_packed.pop_last().filter(|_| self.misplaced < self.index_in_slot.len() / 2)
    }
}
