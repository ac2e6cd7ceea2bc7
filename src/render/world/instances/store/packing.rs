//! Sorts all instances into cells anew, and writes all their rows.

use super::{Instances, SLOTS_PER_QUAD};
use crate::glsl::{CELL_INSTANCES, CellRow, InstanceRow};
use crate::gpu::{UPLOAD_PIECE_BYTES, Uploader};
use crate::render::world::instances::cell::{Cell, SLOTS_PER_CELL};
use crate::render::world::instances::row::empty_row;
use crate::render::world::instances::slots::{Member, Slots};
use crate::render::world::meshes::Meshes;
use crate::render::world::tables::{IndexQuad, Tables};
use crate::scene::Bounds;
use crate::{Instance, Result};
use rayon::prelude::*;

impl Instances {
    /// Returns a box around the solid parts of the world, as it was and as it is.
    pub(super) fn pack(
        &mut self,
        instances: &[Instance],
        meshes: &Meshes,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<Bounds> {
        const CELLS_PER_UPLOAD: usize = UPLOAD_PIECE_BYTES / size_of::<[InstanceRow; SLOTS_PER_CELL]>();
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
        for first in (0..slots.cell_count()).step_by(CELLS_PER_UPLOAD) {
            let some_cells = (first..slots.cell_count().min(first + CELLS_PER_UPLOAD)).into_par_iter();
            let filled: Vec<_> =
                some_cells.map(|cell| self.fill_cell(instances, meshes, &slots, cell)).collect();
            for (cell, rows, solid_in_cell) in filled {
                tables.write(uploader, (cells.len() * SLOTS_PER_CELL) as u32, rows)?;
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
    ) -> (Cell, [InstanceRow; SLOTS_PER_CELL], Bounds) {
        let mut cell = Cell::default();
        let mut rows = [empty_row(); SLOTS_PER_CELL];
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
}

fn slots_of(cell: usize) -> std::ops::Range<u32> {
    let first = (cell * SLOTS_PER_CELL) as u32;
    first..first + CELL_INSTANCES
}
