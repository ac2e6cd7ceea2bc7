//! Instances on the GPU. Each has a slot, and each run of 64 slots is a cell of near neighbours.

use super::ids::IdLayout;
use super::shapes::Shapes;
use crate::geometry::sort_into_runs;
use crate::gpu::{Buffer, Gpu};
use crate::scene::Bounds;
use crate::{Instance, Result, Scene};
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec3};
use rayon::prelude::*;
use std::sync::Arc;

const CELL_INSTANCES: usize = 64;
const NOTHING: u32 = u32::MAX;
/// A queue entry has 26 bits for a slot, and lavapipe's texel buffers end at 2^27 rows of three an instance.
const MOST_SLOTS: usize = 1 << 25;
/// More edits than this in one frame are cheaper to upload afresh.
const MOST_EDITS: usize = 1 << 20;

/// 48 bytes: the position, the shape, and the nine numbers of the basis in eight words.
type InstanceRow = [u32; 12];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Cell {
    min: Vec3,
    largest_instance: f32,
    max: Vec3,
    padding: f32,
}

impl Cell {
    const EMPTY: Self = Self { min: Vec3::MAX, largest_instance: 0.0, max: Vec3::MIN, padding: 0.0 };

    fn with(self, (bounds, size): (Bounds, f32)) -> Self {
        // Shaders place vertices with other roundings than this box had.
        let bounds = if bounds.is_empty() {
            bounds
        } else {
            bounds.grown(bounds.min.abs().max(bounds.max.abs()).max_element() * 4e-6)
        };
        Self {
            min: self.min.min(bounds.min),
            max: self.max.max(bounds.max),
            largest_instance: self.largest_instance.max(size),
            ..self
        }
    }
}

/// `Edit` in `edit_tables.comp`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Edit {
    rows: [u32; 12],
    index: u32,
    number: u32,
    is_cell: u32,
    padding: u32,
}

pub(crate) struct Slots {
    /// Cells, instances, and the instances' numbers in the scene.
    pub buffers: [Arc<Buffer>; 3],
    pub ids: IdLayout,
    /// Around all that the scene has held since the slots were assigned.
    pub bounds: Bounds,
    /// Around the edits that the last call of `take_edits` has not returned, before and after.
    changed: Bounds,
    /// An edit found no room, so the slots must be assigned afresh.
    pub is_outgrown: bool,
    cells: Vec<Cell>,
    slot_of: Vec<u32>,
    next_free: usize,
    edits: Vec<Edit>,
    /// For each cell, a bit for each slot that has an edit waiting.
    edited: Vec<u64>,
    edited_cells: Vec<u32>,
}

impl Slots {
    pub fn new(gpu: &Gpu, scene: &Scene, shapes: &Shapes) -> Result<Self> {
        let count = scene.instances.len();
        let bits: Vec<u32> = (0..scene.meshes.len()).map(|mesh| shapes.triangle_bits(mesh)).collect();
        let mut counts = [0; 33];
        scene.instances.iter().for_each(|instance| counts[bits[instance.mesh as usize] as usize] += 1);
        let capacity =
            (count + (count / 8).max(256) + CELL_INSTANCES).next_multiple_of(CELL_INSTANCES).min(MOST_SLOTS);
        let ids = IdLayout::new(&counts, (capacity - count) as u64)?;

        let centers: Vec<Vec3> = (0..scene.meshes.len()).map(|mesh| shapes.center(mesh)).collect();
        let mut numbers = Vec::with_capacity(capacity);
        for is_wide in [true, false] {
            numbers.resize(if is_wide { 0 } else { ids.wide_slots as usize }, NOTHING);
            let of_class = scene
                .instances
                .par_iter()
                .enumerate()
                .filter(|(_, it)| (bits[it.mesh as usize] > ids.narrow_bits) == is_wide);
            let mut placed: Vec<_> = of_class
                .map(|(number, it)| {
                    (it.scene_from_mesh.transform_point3(centers[it.mesh as usize]), number as u32)
                })
                .collect();
            sort_into_runs(&mut placed, CELL_INSTANCES);
            numbers.extend(placed.iter().map(|(_, number)| number));
        }
        let next_free = numbers.len();
        numbers.resize(capacity, NOTHING);

        let mut cells = vec![Cell::EMPTY; capacity / CELL_INSTANCES];
        let instances = Buffer::new(gpu, "instances", (capacity * size_of::<InstanceRow>()) as u64)?;
        instances.upload(cells.len(), |first, piece: &mut [[InstanceRow; CELL_INSTANCES]]| {
            let members = numbers[first * CELL_INSTANCES..].par_chunks(CELL_INSTANCES);
            (piece, &mut cells[first..], members).into_par_iter().for_each(|(rows, cell, members)| {
                for (row, &number) in rows.iter_mut().zip(members) {
                    let instance = scene.instances.get(number as usize).filter(|it| is_drawn(it));
                    *row = instance
                        .map_or([NOTHING; 12], |it| instance_row(it, shapes.find(it).unwrap_or(NOTHING)));
                    *cell = instance.map_or(*cell, |it| cell.with(shapes.extent(it)));
                }
            });
        })?;

        let mut slot_of = vec![NOTHING; count];
        numbers
            .iter()
            .zip(0..)
            .filter(|(number, _)| **number != NOTHING)
            .for_each(|(&number, slot)| slot_of[number as usize] = slot);
        let filled = cells.iter().filter(|cell| cell.min.x <= cell.max.x);
        Ok(Self {
            buffers: [
                Buffer::filled(gpu, "cells", cells.len(), cells.iter().copied())?,
                instances,
                Buffer::filled(gpu, "instance numbers", capacity, numbers.into_iter())?,
            ],
            ids,
            bounds: Bounds::around(filled.flat_map(|cell| [cell.min, cell.max])),
            changed: Bounds::EMPTY,
            is_outgrown: false,
            edited: vec![0; cells.len()],
            cells,
            slot_of,
            next_free,
            edits: Vec::new(),
            edited_cells: Vec::new(),
        })
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub fn capacity(&self) -> usize {
        self.cells.len() * CELL_INSTANCES
    }

    /// Notes where an instance is about to leave.
    pub fn vacate(&mut self, shapes: &Shapes, instance: &Instance) {
        self.changed = self.changed.union(shapes.extent(instance).0);
    }

    /// Follows a change to an instance, or a new one at the end. Cells only grow, which keeps this quick.
    pub fn edit(&mut self, scene: &Scene, shapes: &Shapes, number: usize, shape: u32) {
        if number == self.slot_of.len() {
            self.slot_of.push(self.next_free as u32);
            self.next_free += 1;
        }
        let (instance, slot) = (&scene.instances[number], self.slot_of[number]);
        let room = if slot < self.ids.wide_slots { self.ids.wide_bits } else { self.ids.narrow_bits };
        self.is_outgrown |= slot as usize >= self.capacity()
            || shapes.triangle_bits(instance.mesh as usize) > room
            || self.edits.len() >= MOST_EDITS;
        if self.is_outgrown {
            return;
        }
        let (cell, bit) = (slot as usize / CELL_INSTANCES, 1 << (slot as usize % CELL_INSTANCES));
        if is_drawn(instance) {
            let extent = shapes.extent(instance);
            self.cells[cell] = self.cells[cell].with(extent);
            (self.changed, self.bounds) = (self.changed.union(extent.0), self.bounds.union(extent.0));
        }
        let rows = instance_row(instance, if is_drawn(instance) { shape } else { NOTHING });
        let edit = Edit { rows, index: slot, number: number as u32, is_cell: 0, padding: 0 };
        // Edits run in parallel, so a slot must have only one.
        let earlier = if self.edited[cell] & bit == 0 {
            None
        } else {
            self.edits.iter_mut().rfind(|it| it.index == slot)
        };
        match earlier {
            Some(earlier) => *earlier = edit,
            None => self.edits.push(edit),
        }
        self.edited_cells.extend((self.edited[cell] == 0).then_some(cell as u32));
        self.edited[cell] |= bit;
    }

    pub fn edit_count(&self) -> usize {
        self.edits.len() + self.edited_cells.len()
    }

    /// The edits since the last call, and a box around them.
    pub fn take_edits(&mut self) -> (Vec<Edit>, Bounds) {
        for index in self.edited_cells.drain(..) {
            let mut rows = [0; 12];
            rows[..8].copy_from_slice(bytemuck::cast_slice(&self.cells[index as usize..][..1]));
            self.edits.push(Edit { rows, index, number: 0, is_cell: 1, padding: 0 });
            self.edited[index as usize] = 0;
        }
        (std::mem::take(&mut self.edits), std::mem::take(&mut self.changed))
    }
}

/// A removed instance is scaled to nothing.
fn is_drawn(instance: &Instance) -> bool {
    instance.scene_from_mesh.matrix3 != Mat3::ZERO
}

fn instance_row(instance: &Instance, shape: u32) -> InstanceRow {
    let basis = instance.scene_from_mesh.matrix3.to_cols_array().map(f32::to_bits);
    let mut row = [shape; 12];
    row[..3].copy_from_slice(&instance.scene_from_mesh.translation.to_array().map(f32::to_bits));
    // Eight numbers each give up their lowest four bits, a millionth of their size, to hold the ninth.
    for index in 0..8 {
        row[4 + index] = (basis[index] + 8) & !15 | basis[8] >> (4 * index) & 15;
    }
    row
}
