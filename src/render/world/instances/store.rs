//! Notes which instances have changed. The next frame patches their rows, or else packs all instances again.

mod packing;
mod patching;

use super::ceiling::Ceiling;
use super::cell::{Cell, SLOTS_PER_CELL};
use super::change_list::ChangeList;
use super::row::instance_row;
use super::slots::{Member, Slots, is_drawn};
use super::trees::Trees;
use crate::geometry::bvh::Leaf;
use crate::geometry::caps::Orientation;
use crate::glsl::{INSTANCE_PRESSES_SNOW, IdLayout, InstanceRow};
use crate::gpu::Uploader;
use crate::render::world::changes::Changed;
use crate::render::world::meshes::{Extent, GpuPiece, Meshes};
use crate::render::world::tables::Tables;
use crate::scene::Bounds;
use crate::{Instance, Result};
use glam::Affine3;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

const SLOTS_PER_QUAD: u32 = 4;
/// Fewer are not worth waking a thread for.
const INSTANCES_PER_THREAD: usize = 1536;

pub(crate) struct Instances {
    slots: Slots,
    cells: Vec<Cell>,
    trees: Trees,
    /// Around all that the slots have held since they were packed, and the same without backdrops.
    pub bounds: Bounds,
    pub solid_bounds: Bounds,
    pub ceiling: Ceiling,
    /// By index in the scene. It ends after the last that is not 0.
    decal_layers: Vec<u8>,
    /// The indices of those that press the snow.
    pressing: BTreeSet<u32>,
    changes: ChangeList,
    /// Those that removed instances have left since the last update.
    vacated_slots: Vec<u32>,
    vacated_bounds: Vec<Bounds>,
    needs_packing: bool,
    /// Some changed instance is new or has turned.
    may_lack_shapes: bool,
}

/// What one instance puts in the tables.
struct Placed {
    row: InstanceRow,
    extent: Extent,
    solid_bounds: Bounds,
}

impl Instances {
    pub fn new() -> Self {
        Self {
            slots: Slots::default(),
            cells: Vec::new(),
            trees: Trees::default(),
            bounds: Bounds::EMPTY,
            solid_bounds: Bounds::EMPTY,
            ceiling: Ceiling::default(),
            decal_layers: Vec::new(),
            pressing: BTreeSet::new(),
            changes: ChangeList::default(),
            vacated_slots: Vec::new(),
            vacated_bounds: Vec::new(),
            needs_packing: true,
            may_lack_shapes: false,
        }
    }

    pub fn id_layout(&self) -> IdLayout {
        self.slots.layout
    }

    pub fn cell_count(&self) -> u32 {
        self.cells.len() as u32
    }

    pub fn has_decals(&self) -> bool {
        !self.decal_layers.is_empty()
    }

    pub fn set_decal_layer(&mut self, index: usize, layer: u8) {
        if self.decal_layers.len() <= index {
            self.decal_layers.resize(index + 1, 0);
        }
        self.decal_layers[index] = layer;
    }

    /// For when meshes have come that instances named before.
    #[cfg(feature = "window")]
    pub fn pack_again(&mut self) {
        self.needs_packing = true;
    }

    pub fn set_presses_snow(&mut self, index: usize, instance: Instance, presses: bool, meshes: &Meshes) {
        let has_changed =
            if presses { self.pressing.insert(index as u32) } else { self.pressing.remove(&(index as u32)) };
        if has_changed {
            self.vacated_bounds
                .extend(meshes.pieces_of(instance.mesh).iter().map(|piece| piece.extent(&instance).bounds));
            self.note_changed(index, instance, instance.scene_from_mesh, false);
        }
    }

    /// Notes that an instance is new or has moved.
    #[inline]
    pub fn note_changed(&mut self, index: usize, instance: Instance, before: Affine3, has_new_basis: bool) {
        self.may_lack_shapes |= has_new_basis;
        self.changes.add(index, instance, before);
    }

    pub fn note_removed(&mut self, index: usize, instance: Instance, meshes: &Meshes) {
        let has_moved = self.changes.note_removed(index);
        self.pressing.remove(&(index as u32));
        for (part, piece) in meshes.pieces_of(instance.mesh).iter().zip(0..) {
            let Some(slot) = self.slots.release(Member { index: index as u32, piece }) else { continue };
            // Wherever the last frame drew it, that was in its cell.
            let cell = &self.cells[slot as usize / SLOTS_PER_CELL];
            self.vacated_bounds.push(if has_moved { cell.bounds } else { part.extent(&instance).bounds });
            self.vacated_slots.push(slot);
        }
        if let Some(layer) = self.decal_layers.get_mut(index) {
            *layer = 0;
        }
    }

    /// The meshes and orientations that changed instances have, but no shape yet.
    pub fn missing_shapes(&mut self, instances: &[Instance], meshes: &Meshes) -> Vec<(u32, Orientation)> {
        let add_if_missing = |mut missing: FxHashSet<_>, instance: &Instance| {
            let orientation = Orientation::of(&instance.scene_from_mesh.matrix3);
            let lacks_it = |piece: &GpuPiece| piece.shape_for(orientation).is_none();
            if is_drawn(instance) && meshes.pieces_of(instance.mesh).iter().any(lacks_it) {
                missing.insert((instance.mesh, orientation));
            }
            missing
        };
        let mut missing: Vec<_> = if self.needs_packing {
            let all = instances.par_iter().with_min_len(INSTANCES_PER_THREAD);
            all.fold(FxHashSet::default, add_if_missing).flatten_iter().collect()
        } else if self.may_lack_shapes {
            self.changes.refresh(instances);
            let changed = self.changes.as_slice().par_iter().with_min_len(INSTANCES_PER_THREAD);
            changed
                .map(|change| &change.instance)
                .fold(FxHashSet::default, add_if_missing)
                .flatten_iter()
                .collect()
        } else {
            Vec::new()
        };
        missing.par_sort_unstable();
        missing.dedup();
        missing
    }

    /// Every instance's shape must be there. Returns where the world has changed.
    pub fn update(
        &mut self,
        instances: &[Instance],
        meshes: &Meshes,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<Changed> {
        if !self.needs_packing && self.changes.as_slice().is_empty() && self.vacated_slots.is_empty() {
            return Ok(Changed::default());
        }
        self.changes.refresh(instances);
        // After a failure from here on, the slots no longer match the tables.
        let can_patch = !std::mem::replace(&mut self.needs_packing, true);
        let patched = if can_patch { self.patch(meshes, tables, uploader)? } else { None };
        let changed = match patched {
            Some(changed) => changed,
            None => Changed::all_of(self.pack(instances, meshes, tables, uploader)?),
        };
        self.changes.clear();
        self.vacated_slots.clear();
        self.vacated_bounds.clear();
        self.needs_packing = false;
        self.may_lack_shapes = false;
        Ok(changed)
    }

    /// Brings the trees for rays up to the last update.
    pub fn update_trees(
        &mut self,
        instances: &[Instance],
        meshes: &Meshes,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let leaf_of = |slot: u32| {
            let (instance, piece) = self.slots.placed_in(slot, instances, meshes)?;
            let bounds = piece.extent(instance).bounds;
            (!bounds.is_empty()).then_some(Leaf { bounds, word: slot })
        };
        let slot_count = self.slots.index_in_slot.len() as u32;
        let all_leaves = || (0..slot_count).into_par_iter().filter_map(leaf_of).collect();
        self.trees.update(all_leaves, tables, uploader)
    }

    pub fn tree_roots(&self) -> [u32; 3] {
        self.trees.roots()
    }

    /// `None` for one that is not drawn.
    fn place<'a>(
        &self,
        meshes: &'a Meshes,
        member: Member,
        instance: &Instance,
    ) -> Option<(Placed, &'a GpuPiece)> {
        let piece =
            meshes.pieces_of(instance.mesh).get(member.piece as usize).filter(|_| is_drawn(instance))?;
        let shape = piece.shape_for(Orientation::of(&instance.scene_from_mesh.matrix3))?;
        let decal_layer = self.decal_layers.get(member.index as usize).copied().unwrap_or(0);
        let extent = piece.extent(instance);
        let solid_bounds = match &piece.summary().solid_bounds {
            all_solid if *all_solid == piece.summary().bounds => extent.bounds,
            solid_part => solid_part.transformed(&instance.scene_from_mesh),
        };
        let flags = if self.pressing.contains(&member.index) { INSTANCE_PRESSES_SNOW } else { 0 };
        let row = instance_row(instance, shape | flags, decal_layer);
        Some((Placed { row, extent, solid_bounds }, piece))
    }
}
