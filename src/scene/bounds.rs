//! Axis-aligned boxes.

use super::batches::BATCH;
use glam::{Affine3, BVec3, Vec3, Vec3A};
use rayon::prelude::*;

/// An axis-aligned box.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    /// The box around nothing.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box around `points`.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        // A `Vec3A` takes one instruction where a `Vec3` takes three.
        let grow = |(min, max): (Vec3A, Vec3A), point: Vec3A| (min.min(point), max.max(point));
        let (min, max) =
            points.into_iter().map(Vec3A::from).fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), grow);
        Self { min: min.into(), max: max.into() }
    }

    /// The smallest box around the points that `point_of` gives for `items`, on all cores if there are many.
    pub(crate) fn around_each<T: Sync>(items: &[T], point_of: impl Fn(&T) -> Option<Vec3> + Sync) -> Self {
        let of_batch = |batch: &[T]| Self::around(batch.iter().filter_map(&point_of));
        items.par_chunks(BATCH).map(of_batch).reduce(|| Self::EMPTY, Self::union)
    }

    /// The smallest box around both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the box holds no point.
    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The middle of the box; zero if it is empty.
    pub fn center(&self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.min * 0.5 + self.max * 0.5 }
    }

    /// Half of each side; zero if the box is empty.
    pub fn half_size(&self) -> Vec3 {
        (self.max * 0.5 - self.min * 0.5).max(Vec3::ZERO)
    }

    /// The box moved outward by `margin` on every side.
    pub fn grown(&self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The eight corners. Bits 0, 1 and 2 of the index choose the high side in x, y and z.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            Vec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min)
        })
    }

    /// The smallest box around this one after `transform`.
    pub fn transformed(&self, transform: &Affine3) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let center = transform.transform_point3(self.center());
        let half_size = transform.matrix3.abs() * self.half_size();
        Self { min: center - half_size, max: center + half_size }
    }
}
