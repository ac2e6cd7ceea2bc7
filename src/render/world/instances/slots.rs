//! Which instance is in which slot. An instance has one for each piece of its mesh.
//!
//! Packing sorts all instances into cells of near neighbours, and leaves spare slots at the end for those
//! that come later.

use super::cell::SLOTS_PER_CELL;
use super::id_layout::{InstanceCounts, choose_layout, triangle_bits_of_slot};
use crate::geometry::sort_into_runs;
use crate::glsl::{CELL_INSTANCES, IdLayout, NONE};
use crate::render::world::meshes::{GpuPiece, Meshes};
use crate::{Error, Instance, Result};
use glam::Mat3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// lavapipe's texel buffers end at 2^27 quads, and an instance takes three.
const MAX_SLOTS: usize = 1 << 25;
/// One spare slot for this many instances, and at least so many.
const INSTANCES_PER_SPARE_SLOT: usize = 8;
const MIN_SPARE_SLOTS: usize = 256;

/// What is in a slot: the index of an instance in the scene, and that of a piece of its mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Member {
    pub index: u32,
    pub piece: u32,
}

#[derive(Default)]
pub(super) struct Slots {
    pub layout: IdLayout,
    /// The index in the scene of each slot's instance, and the other way round; `NONE` where there is none.
    pub index_in_slot: Vec<u32>,
    slot_of_index: Vec<u32>,
    /// Nearly all meshes are one piece, so only the slots of the pieces after the first are listed here.
    later_piece_in_slot: FxHashMap<u32, u32>,
    slot_of_later_piece: FxHashMap<Member, u32>,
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
        let bits_of_mesh =
            |mesh: u32| meshes.pieces_of(mesh).iter().map(GpuPiece::triangle_bits).max().unwrap_or(0);
        let triangle_bits: Vec<u32> = (0..meshes.index_count()).into_par_iter().map(bits_of_mesh).collect();

        let mut counts: InstanceCounts = [0; _];
        for instance in instances.iter().filter(|instance| is_drawn(instance)) {
            counts[triangle_bits[instance.mesh as usize] as usize] +=
                meshes.pieces_of(instance.mesh).len() as u64;
        }
        let count = counts.iter().sum::<u64>() as usize;
        let spare = (count / INSTANCES_PER_SPARE_SLOT).max(MIN_SPARE_SLOTS);
        // The wide slots are rounded up to whole cells.
        let capacity = (count + spare + SLOTS_PER_CELL).next_multiple_of(SLOTS_PER_CELL).min(MAX_SLOTS);
        if count + SLOTS_PER_CELL > capacity {
            return Err(Error::Input(format!(
                "the scene's instances place more than {MAX_SLOTS} pieces of meshes"
            )));
        }
        let layout = choose_layout(&counts, (capacity - count) as u64)?;

        let mut slots = Self {
            layout,
            index_in_slot: vec![NONE; capacity],
            slot_of_index: vec![NONE; instances.len()],
            ..Self::default()
        };
        for (wide, first_slot) in [(true, 0), (false, layout.wide_slots)] {
            let is_wide = |instance: &Instance| triangle_bits[instance.mesh as usize] > layout.narrow_bits;
            let members = sorted_members(instances, meshes, |instance| is_wide(instance) == wide);
            slots.first_spare = (first_slot + members.len() as u32).next_multiple_of(CELL_INSTANCES);
            members.zip(first_slot..).for_each(|(member, slot)| slots.put(member, slot));
        }
        slots.first_unused = slots.first_spare;
        Ok(slots)
    }

    pub fn cell_count(&self) -> usize {
        self.index_in_slot.len() / SLOTS_PER_CELL
    }

    pub fn slot_of(&self, member: Member) -> Option<u32> {
        match member.piece {
            0 => self.slot_of_index.get(member.index as usize).copied().filter(|&slot| slot != NONE),
            _ => self.slot_of_later_piece.get(&member).copied(),
        }
    }

    pub fn member_in(&self, slot: u32) -> Option<Member> {
        let index = Some(self.index_in_slot[slot as usize]).filter(|&index| index != NONE)?;
        Some(Member { index, piece: self.later_piece_in_slot.get(&slot).copied().unwrap_or(0) })
    }

    /// `None` for a slot that draws nothing.
    pub fn placed_in<'a>(
        &self,
        slot: u32,
        instances: &'a [Instance],
        meshes: &'a Meshes,
    ) -> Option<(&'a Instance, &'a GpuPiece)> {
        let member = self.member_in(slot)?;
        let instance = instances.get(member.index as usize).filter(|instance| is_drawn(instance))?;
        Some((instance, meshes.pieces_of(instance.mesh).get(member.piece as usize)?))
    }

    pub fn has_ids_for(&self, slot: u32, piece: &GpuPiece) -> bool {
        piece.triangle_bits() <= triangle_bits_of_slot(&self.layout, slot)
    }

    fn put(&mut self, member: Member, slot: u32) {
        self.index_in_slot[slot as usize] = member.index;
        if member.piece > 0 {
            self.later_piece_in_slot.insert(slot, member.piece);
            self.slot_of_later_piece.insert(member, slot);
            return;
        }
        if self.slot_of_index.len() <= member.index as usize {
            self.slot_of_index.resize(member.index as usize + 1, NONE);
        }
        self.slot_of_index[member.index as usize] = slot;
    }

    /// Returns the slot that it had.
    pub fn release(&mut self, member: Member) -> Option<u32> {
        let slot = self.slot_of(member)?;
        self.index_in_slot[slot as usize] = NONE;
        if member.piece == 0 {
            self.slot_of_index[member.index as usize] = NONE;
        } else {
            self.later_piece_in_slot.remove(&slot);
            self.slot_of_later_piece.remove(&member);
        }
        let freed = if slot < self.first_spare { &mut self.freed_packed } else { &mut self.freed_spare };
        freed.insert(slot);
        Some(slot)
    }

    /// `None` if it is time to pack again.
    pub fn assign(&mut self, member: Member) -> Option<u32> {
        let slot =
            self.freed_spare.pop_first().or_else(|| self.take_unused()).or_else(|| self.take_packed())?;
        self.put(member, slot);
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

/// The pieces of the instances that are drawn and pass `is_taken`, in cells of near neighbours.
fn sorted_members(
    instances: &[Instance],
    meshes: &Meshes,
    is_taken: impl Fn(&Instance) -> bool + Sync,
) -> impl ExactSizeIterator<Item = Member> {
    let taken =
        instances.par_iter().enumerate().filter(|(_, instance)| is_drawn(instance) && is_taken(instance));
    let mut placed: Vec<_> = taken
        .flat_map_iter(|(index, instance)| {
            meshes.pieces_of(instance.mesh).iter().zip(0..).map(move |(part, piece)| {
                let center = instance.scene_from_mesh.transform_point3(part.summary().bounds.center());
                (center, Member { index: index as u32, piece })
            })
        })
        .collect();
    sort_into_runs(&mut placed, SLOTS_PER_CELL);
    placed.into_iter().map(|(_, member)| member)
}
