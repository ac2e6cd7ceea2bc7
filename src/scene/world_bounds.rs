//! Axis-aligned boxes in 64 bits, for map coordinates.

use super::bounds::Bounds;
use glam::{DAffine3, DVec3};

/// A [`Bounds`] that keeps its precision far from zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorldBounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl WorldBounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn point(point: DVec3) -> Self {
        Self { min: point, max: point }
    }

    /// The smallest box around `bounds`, which is not empty, after `transform`.
    #[inline]
    pub fn placed(bounds: &Bounds, transform: &DAffine3) -> Self {
        let center = transform.transform_point3(bounds.center().as_dvec3());
        let half_size = transform.matrix3.abs() * bounds.half_size().as_dvec3();
        Self { min: center - half_size, max: center + half_size }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// NaN if the box is empty.
    pub fn center(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// Zero if the box is empty.
    pub fn size(&self) -> DVec3 {
        (self.max - self.min).max(DVec3::ZERO)
    }

    /// From `point` to the nearest point of the box; zero inside it.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        point.max(self.min).min(self.max).distance(point)
    }

    /// From `point` to the farthest corner.
    pub fn reach_from(&self, point: DVec3) -> f64 {
        (self.max - point).max(point - self.min).length()
    }
}

impl From<Bounds> for WorldBounds {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.as_dvec3(), max: bounds.max.as_dvec3() }
    }
}

impl From<WorldBounds> for Bounds {
    fn from(bounds: WorldBounds) -> Self {
        Self { min: bounds.min.as_vec3(), max: bounds.max.as_vec3() }
    }
}
