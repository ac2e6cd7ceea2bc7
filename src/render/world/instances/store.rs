//! Writes the rows of instances and cells: all of them after packing, and else only those that changed.

use super::ceiling::Ceiling;
use super::cell::Cell;
use super::change_list::{Change, ChangeList};
use super::row::{empty_row, instance_row};
use super::slots::{Member, Slots, is_drawn};
use super::trees::Trees;
use crate::geometry::bvh::Leaf;
use crate::geometry::caps::Orientation;
use crate::glsl::{CELL_INSTANCES, CellRow, INSTANCE_PRESSES_SNOW, IdLayout, InstanceRow};
use crate::gpu::{UPLOAD_PIECE_BYTES, Uploader};
use crate::render::world::changes::Changed;
use crate::render::world::meshes::{Extent, GpuPiece, Meshes};
use crate::render::world::tables::{IndexQuad, Tables};
use crate::scene::Bounds;
use crate::{Instance, Result};
use glam::Affine3;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

const CELL: usize = CELL_INSTANCES as usize;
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
            let cell = &self.cells[slot as usize / CELL];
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

    /// Every instance's shape must be there. Returns a box around all that has changed.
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
        let touched = match patched {
            Some(touched) => touched,
            None => Changed::all_of(self.pack(instances, meshes, tables, uploader)?),
        };
        self.changes.clear();
        self.vacated_slots.clear();
        self.vacated_bounds.clear();
        self.needs_packing = false;
        self.may_lack_shapes = false;
        Ok(touched)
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
        Some((
            Placed { row: instance_row(instance, shape | flags, decal_layer), extent, solid_bounds },
            piece,
        ))
    }

    fn pack(
        &mut self,
        instances: &[Instance],
        meshes: &Meshes,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<Bounds> {
        const CELLS_PER_PIECE: usize = UPLOAD_PIECE_BYTES / size_of::<[InstanceRow; CELL]>();
        let slots = Slots::pack(instances, meshes)?;
        let indices = &slots.index_in_slot;
        tables.all_or_nothing(|tables| {
            tables.require_rows::<CellRow>(slots.cell_count())?;
            tables.require_rows::<InstanceRow>(indices.len())?;
            tables.require_rows::<IndexQuad>(indices.len() / SLOTS_PER_QUAD as usize)?;
            tables.grow(uploader)
        })?;

        let mut cells = Vec::with_capacity(slots.cell_count());
        let mut solid_bounds = Bounds::EMPTY;
        for first in (0..slots.cell_count()).step_by(CELLS_PER_PIECE) {
            let some_cells = (first..slots.cell_count().min(first + CELLS_PER_PIECE)).into_par_iter();
            let filled: Vec<_> =
                some_cells.map(|cell| self.fill_cell(instances, meshes, &slots, cell)).collect();
            for (cell, rows, solid_in_cell) in filled {
                tables.write(uploader, (cells.len() * CELL) as u32, rows)?;
                solid_bounds = solid_bounds.union(solid_in_cell);
                cells.push(cell);
            }
        }
        tables.write(uploader, 0, cells.iter().map(Cell::row))?;
        tables.write(uploader, 0, indices.as_chunks().0.iter().copied().map(IndexQuad))?;

        let touched = self.solid_bounds.union(solid_bounds);
        self.bounds = cells.iter().map(|cell| cell.bounds).fold(Bounds::EMPTY, Bounds::union);
        self.solid_bounds = solid_bounds;
        self.cells = cells;
        self.slots = slots;
        self.trees.forget();
        if self.ceiling.reset(solid_bounds) {
            self.fill_ceiling(instances, meshes)?;
        }
        Ok(touched)
    }

    fn fill_ceiling(&mut self, instances: &[Instance], meshes: &Meshes) -> Result<()> {
        const CELLS_AT_ONCE: usize = 256;
        for first in (0..self.cells.len()).step_by(CELLS_AT_ONCE) {
            let cells = (first..self.cells.len().min(first + CELLS_AT_ONCE)).into_par_iter();
            let boxes =
                cells.map(|cell| self.boxes_in(cell, instances, meshes)).collect::<Result<Vec<_>>>()?;
            boxes
                .iter()
                .flatten()
                .filter(|bounds| !bounds.is_empty())
                .for_each(|bounds| self.ceiling.hold(bounds));
        }
        Ok(())
    }

    /// That of the cell, or where that is too coarse for the ceiling those of its pieces, or else of their parts.
    fn boxes_in(&self, cell: usize, instances: &[Instance], meshes: &Meshes) -> Result<Vec<Bounds>> {
        if !self.ceiling.is_coarse(&self.cells[cell].bounds) {
            return Ok(vec![self.cells[cell].bounds]);
        }
        let mut boxes = Vec::new();
        for (instance, piece) in
            slots_of(cell).filter_map(|slot| self.slots.placed_in(slot, instances, meshes))
        {
            let placed = |bounds: Bounds| bounds.transformed(&instance.scene_from_mesh);
            let whole = placed(piece.summary().solid_bounds);
            if self.ceiling.is_coarse(&whole) {
                boxes.extend(piece.packed.read_boxes()?.into_iter().map(placed));
            } else {
                boxes.push(whole);
            }
        }
        Ok(boxes)
    }

    /// A cell, its rows, and the box around its solid parts.
    fn fill_cell(
        &self,
        instances: &[Instance],
        meshes: &Meshes,
        slots: &Slots,
        index: usize,
    ) -> (Cell, [InstanceRow; CELL], Bounds) {
        let mut cell = Cell::default();
        let mut rows = [empty_row(); CELL];
        let mut solid_bounds = Bounds::EMPTY;
        let place = |member: Member| self.place(meshes, member, &instances[member.index as usize]);
        for (row, slot) in rows.iter_mut().zip(slots_of(index)) {
            let Some((placed, _)) = slots.member_in(slot).and_then(place) else { continue };
            *row = placed.row;
            cell.grow_to_hold(&placed.extent);
            cell.instance_count += 1;
            solid_bounds = solid_bounds.union(placed.solid_bounds);
        }
        (cell, rows, solid_bounds)
    }

    /// `None`, with nothing written, if the changes do not fit the slots.
    fn patch(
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
            self.cells[slot as usize / CELL].remove_instance();
            swapped_slots.insert(slot);
        }
        let changes = self.changes.of_pieces(meshes);
        // In a loop of their own, the cache misses of these lookups overlap.
        let mut slots: Vec<_> = changes.iter().map(|change| self.slots.slot_of(change.member)).collect();
        for (change, slot) in changes.iter().zip(&mut slots) {
            if slot.is_none() && is_drawn(&change.instance) {
                let Some(new_slot) = self.slots.assign(change.member) else { return Ok(None) };
                self.cells[new_slot as usize / CELL].instance_count += 1;
                swapped_slots.insert(new_slot);
                *slot = Some(new_slot);
            }
        }
        let pieces = changes.par_chunks(INSTANCES_PER_THREAD).zip(slots.par_chunks(INSTANCES_PER_THREAD));
        let patches = pieces.map(|(changes, slots)| self.patch_of(meshes, changes, slots));
        let Some(patches) = patches.collect::<Option<Vec<_>>>() else { return Ok(None) };

        let mut changed_cells: Vec<u32> = swapped_slots.iter().map(|slot| slot / CELL_INSTANCES).collect();
        for patch in patches {
            tables.write_scattered(uploader, &patch.slots, &patch.rows)?;
            for (slot, extent) in patch.escaped {
                // With room to spare, since what has moved will move again.
                let bounds = extent.bounds.grown(extent.bounds.half_size().max_element() / 2.0);
                self.cells[slot as usize / CELL].grow_to_hold(&Extent { bounds, ..extent });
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
        let cells = slots.iter().flatten().map(|&slot| self.cells[slot as usize / CELL].bounds);
        let around_cells = cells.fold(Bounds::EMPTY, Bounds::union);
        for (Change { member, instance, before }, &slot) in changes.iter().zip(slots) {
            let Some(slot) = slot else { continue };
            let cell = &self.cells[slot as usize / CELL];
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
        for &slot in slots.iter().filter(|&&slot| indices[slot as usize] == crate::glsl::NONE) {
            tables.write(uploader, slot, [empty_row()])?;
        }
        let quads: BTreeSet<u32> = slots.iter().map(|slot| slot / SLOTS_PER_QUAD).collect();
        for quad in quads {
            tables.write(uploader, quad, [IndexQuad(indices.as_chunks().0[quad as usize])])?;
        }
        Ok(())
    }
}

fn slots_of(cell: usize) -> std::ops::Range<u32> {
    let first = (cell * CELL) as u32;
    first..first + CELL_INSTANCES
}
