//! The space just above and below a triangle, and other spaces between four pairs of parallel planes.

use crate::scene::Bounds;
use glam::{Affine3, Vec3, Vec4};
use std::ops::RangeInclusive;

/// Cutting a triangle along three lines leaves at most this many corners.
const MAX_CLIPPED_CORNERS: usize = 6;

/// A point's coordinates in a prism are how far inside each of the three edges it is, and in `w` its height.
#[derive(Clone, Copy)]
pub(super) struct Prism {
    /// The coordinates' change along x, y and z.
    gradients: [Vec4; 3],
    at_origin: Vec4,
    /// The range of the coordinates inside the prism.
    min: Vec4,
    max: Vec4,
}

impl Prism {
    /// It reaches `half_height` along the unit `normal` both ways, and its sides are `inset` inside the edges.
    pub fn new([a, b, c]: [Vec3; 3], normal: Vec3, half_height: f32, inset: f32) -> Self {
        let inward = |from: Vec3, to: Vec3| normal.cross(to - from).normalize_or_zero();
        let [from_bc, from_ca, from_ab] = [inward(b, c), inward(c, a), inward(a, b)];
        let gradient = |axis: usize| Vec4::new(from_bc[axis], from_ca[axis], from_ab[axis], normal[axis]);
        Self {
            gradients: [gradient(0), gradient(1), gradient(2)],
            at_origin: -Vec4::new(
                from_bc.dot(b) + inset,
                from_ca.dot(c) + inset,
                from_ab.dot(a) + inset,
                normal.dot(a),
            ),
            min: Vec4::new(0.0, 0.0, 0.0, -half_height),
            max: Vec4::new(from_bc.dot(a - b), from_ca.dot(b - c), from_ab.dot(c - a), half_height),
        }
    }

    /// A prism without sides: all that is within `half_height` of a plane.
    pub fn slab(point: Vec3, normal: Vec3, half_height: f32) -> Self {
        Self {
            gradients: [Vec4::W * normal.x, Vec4::W * normal.y, Vec4::W * normal.z],
            at_origin: -Vec4::W * normal.dot(point),
            min: -Vec4::W * half_height,
            max: Vec4::W * half_height,
        }
    }

    /// A box. Its coordinates are x, y and z.
    pub fn of_box(bounds: &Bounds) -> Self {
        Self {
            gradients: [Vec4::X, Vec4::Y, Vec4::Z],
            at_origin: Vec4::ZERO,
            min: bounds.min.extend(0.0),
            max: bounds.max.extend(0.0),
        }
    }

    /// The same prism, for points that are given before `transform`. This needs no inverse.
    pub fn before(&self, transform: &Affine3) -> Self {
        let matrix = transform.matrix3;
        Self {
            gradients: [self.change(matrix.x_axis), self.change(matrix.y_axis), self.change(matrix.z_axis)],
            at_origin: self.coordinates(transform.translation),
            ..*self
        }
    }

    #[inline]
    fn change(&self, step: Vec3) -> Vec4 {
        let [x, y, z] = self.gradients;
        x * step.x + y * step.y + z * step.z
    }

    #[inline]
    fn coordinates(&self, point: Vec3) -> Vec4 {
        self.change(point) + self.at_origin
    }

    #[inline]
    fn meets_range(&self, min: Vec4, max: Vec4) -> bool {
        (min.cmple(self.max) & max.cmpge(self.min)).all()
    }

    #[inline]
    pub fn may_meet_box(&self, bounds: &Bounds) -> bool {
        let [x, y, z] = self.gradients;
        let half_size = (bounds.max - bounds.min) * 0.5;
        let center = self.coordinates(bounds.min + half_size);
        let reach = x.abs() * half_size.x + y.abs() * half_size.y + z.abs() * half_size.z;
        self.meets_range(center - reach, center + reach)
    }

    #[inline]
    pub fn may_meet_triangle(&self, [a, b, c]: [Vec3; 3]) -> bool {
        let [a, b, c] = [self.coordinates(a), self.coordinates(b), self.coordinates(c)];
        self.meets_range(a.min(b).min(c), a.max(b).max(c))
    }

    /// The heights of the part of a triangle that is straight above or below this one, if any is in the prism.
    pub fn heights_of(&self, corners: [Vec3; 3]) -> Option<RangeInclusive<f32>> {
        let mut polygon = Polygon::default();
        for corner in corners {
            polygon.push(self.coordinates(corner));
        }
        for edge in 0..3 {
            polygon = polygon.clipped(edge);
        }
        let heights = polygon.corners().iter().map(|corner| corner.w);
        let lowest = heights.clone().fold(f32::INFINITY, f32::min);
        let highest = heights.fold(f32::NEG_INFINITY, f32::max);
        (lowest <= self.max.w && highest >= self.min.w).then_some(lowest..=highest)
    }
}

#[derive(Default)]
struct Polygon {
    corners: [Vec4; MAX_CLIPPED_CORNERS],
    count: usize,
}

impl Polygon {
    fn corners(&self) -> &[Vec4] {
        &self.corners[..self.count]
    }

    /// Rounding can bend a sliver so that it crosses a line more than twice. Its further corners are dropped.
    fn push(&mut self, corner: Vec4) {
        if let Some(slot) = self.corners.get_mut(self.count) {
            *slot = corner;
            self.count += 1;
        }
    }

    /// The part where this coordinate is positive (Sutherland and Hodgman 1974).
    fn clipped(&self, coordinate: usize) -> Self {
        let mut clipped = Self::default();
        for (index, &from) in self.corners().iter().enumerate() {
            let to = self.corners[(index + 1) % self.count];
            if from[coordinate] > 0.0 {
                clipped.push(from);
            }
            if (from[coordinate] > 0.0) != (to[coordinate] > 0.0) {
                clipped.push(from.lerp(to, from[coordinate] / (from[coordinate] - to[coordinate])));
            }
        }
        clipped
    }
}
