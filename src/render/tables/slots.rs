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

pub(super) const CELL_INSTANCES: usize = 64;
const NOTHING: u32 = u32::MAX;
/// A queue entry has 26 bits for a slot, and lavapipe's texel buffers end at 2^27 rows of three an instance.
const MOST_SLOTS: usize = 1 << 25;

/// 48 bytes: the position, the shape, and the nine numbers of the basis in eight words.
type InstanceRow = [u32; 12];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Cell {
    min: Vec3,
    largest_instance: f32,
    max: Vec3,
    /// For statistics, as of the last full upload.
    count: f32,
}

impl Cell {
    const EMPTY: Self = Self { min: Vec3::MAX, largest_instance: 0.0, max: Vec3::MIN, count: 0.0 };

    /// The cell that would hold this instance alone.
    pub fn around(shapes: &Shapes, instance: &Instance) -> Self {
        let (bounds, largest_instance) = shapes.extent(instance);
        if bounds.is_empty() || !is_drawn(instance) {
            return Self::EMPTY;
        }
        Self { min: bounds.min, max: bounds.max, largest_instance, ..Self::EMPTY }
    }

    fn union(&self, other: &Self) -> Self {
        let largest_instance = self.largest_instance.max(other.largest_instance);
        Self { min: self.min.min(other.min), max: self.max.max(other.max), largest_instance, ..*self }
    }

    pub fn holds(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & self.max.cmpge(other.max)).all()
            && self.largest_instance >= other.largest_instance
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.min, max: self.max }
    }
}

pub(crate) struct Slots {
    /// Cells, instances, and the instances' numbers in the scene.
    pub buffers: [Arc<Buffer>; 3],
    pub ids: IdLayout,
    /// Around all that the scene has held since the slots were assigned.
    pub bounds: Bounds,
    cells: Vec<Cell>,
    slot_of: Vec<u32>,
    next_free: usize,
    /// lavapipe reads a very large table as texels, but cannot write it.
    is_writable: bool,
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
                    let instance = scene.instances.get(number as usize);
                    *row = instance.map_or([NOTHING; 12], |it| {
                        instance_row(it, shapes.find_with_layer(number, it).unwrap_or(NOTHING))
                    });
                    *cell = instance.map_or(*cell, |it| Cell {
                        count: cell.count + 1.0,
                        ..cell.union(&Cell::around(shapes, it))
                    });
                }
            });
        })?;

        let mut slot_of = vec![NOTHING; count];
        numbers
            .iter()
            .zip(0..)
            .filter(|(number, _)| **number != NOTHING)
            .for_each(|(&number, slot)| slot_of[number as usize] = slot);
        let is_writable = instances.size <= gpu.limits().max_storage_buffer_range.into();
        Ok(Self {
            buffers: [
                Buffer::filled(gpu, "cells", cells.len(), cells.iter().copied())?,
                instances,
                Buffer::filled(gpu, "instance numbers", capacity, numbers.into_iter())?,
            ],
            ids,
            bounds: cells.iter().map(Cell::bounds).fold(Bounds::EMPTY, Bounds::union),
            cells,
            slot_of,
            next_free,
            is_writable,
        })
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub fn capacity(&self) -> usize {
        self.cells.len() * CELL_INSTANCES
    }

    /// Gives the next free slots to new instances, so that there are `count`. False if they run out.
    pub(super) fn grow_to(&mut self, count: usize) -> bool {
        let first = self.next_free;
        self.next_free += count - self.slot_of.len();
        self.slot_of.extend(first as u32..self.next_free as u32);
        self.next_free <= self.capacity() && self.is_writable
    }

    pub(super) fn slot_of(&self, number: u32) -> u32 {
        self.slot_of[number as usize]
    }

    pub(super) fn has_ids_for(&self, slot: u32, triangle_bits: u32) -> bool {
        triangle_bits <= if slot < self.ids.wide_slots { self.ids.wide_bits } else { self.ids.narrow_bits }
    }

    pub(super) fn cell(&self, index: u32) -> &Cell {
        &self.cells[index as usize]
    }

    /// Cells never shrink, which keeps moving an instance quick.
    pub(super) fn grow_cell(&mut self, index: u32, to_hold: &Cell) {
        // With room to spare, since what has moved will move again.
        let Bounds { min, max } = to_hold.bounds().grown(to_hold.bounds().half_size().max_element() / 2.0);
        self.cells[index as usize] = self.cell(index).union(&Cell { min, max, ..*to_hold });
        self.bounds = self.bounds.union(to_hold.bounds());
    }
}

/// A removed instance is scaled to nothing.
fn is_drawn(instance: &Instance) -> bool {
    instance.scene_from_mesh.matrix3 != Mat3::ZERO
}

pub(super) fn instance_row(instance: &Instance, shape: u32) -> InstanceRow {
    let basis: [u32; 9] = bytemuck::cast(instance.scene_from_mesh.matrix3);
    let mut row = [if is_drawn(instance) { shape } else { NOTHING }; 12];
    row[..3].copy_from_slice(&bytemuck::cast::<_, [u32; 3]>(instance.scene_from_mesh.translation));
    // Eight numbers each give up their lowest four bits, a millionth of their size, to hold the ninth.
    for index in 0..8 {
        row[4 + index] = (basis[index] + 8) & !15 | basis[8] >> (4 * index) & 15;
    }
    row
}
