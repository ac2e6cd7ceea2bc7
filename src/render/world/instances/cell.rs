//! The box around a cell's instances.

use crate::glsl::{CELL_INSTANCES, CellRow};
use crate::render::world::meshes::Extent;
use crate::scene::Bounds;

pub(super) const SLOTS_PER_CELL: usize = CELL_INSTANCES as usize;

#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub bounds: Bounds,
    /// The longest side of any of its instances, or the largest float if one cannot be an impostor.
    max_instance_size: f32,
    /// It tells when the cell is empty, and goes into the frame's counts.
    pub instance_count: u32,
}

impl Cell {
    pub fn holds(&self, extent: &Extent) -> bool {
        let Bounds { min, max } = extent.bounds;
        let is_inside = (self.bounds.min.cmple(min) & self.bounds.max.cmpge(max)).all();
        extent.bounds.is_empty() || (is_inside && self.max_instance_size >= extent.impostor_size)
    }

    /// A cell does not shrink while it has instances, which keeps moving one quick.
    pub fn grow_to_hold(&mut self, extent: &Extent) {
        if !extent.bounds.is_empty() {
            self.bounds = self.bounds.union(extent.bounds);
            self.max_instance_size = self.max_instance_size.max(extent.impostor_size);
        }
    }

    pub fn remove_instance(&mut self) {
        self.instance_count = self.instance_count.saturating_sub(1);
        if self.instance_count == 0 {
            *self = Self::default();
        }
    }

    pub fn row(&self) -> CellRow {
        CellRow {
            low: self.bounds.min,
            high: self.bounds.max,
            max_instance_size: self.max_instance_size,
            instance_count: self.instance_count,
        }
    }
}

/// A larger box for an instance that has moved, since it will move again.
pub(super) fn with_room_to_move(bounds: Bounds) -> Bounds {
    bounds.grown(bounds.half_size().max_element() / 2.0)
}
