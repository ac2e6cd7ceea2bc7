//! A triangle in the space in which it is compared with others.

use crate::geometry::triangle::{TriangleFlags, area_normal};
use glam::{Affine3, Vec3};
use std::ops::RangeInclusive;

/// Positions in files are wrong by up to this share of their size: some roundings of a 32-bit float.
pub(super) const ROUNDING: f32 = 2e-6;
/// Through a rotation, this share of the rounding of one axis gets into the others.
const CROSS_AXIS_SHARE: f32 = 0.1;

#[derive(Clone, Copy)]
pub(in crate::geometry) struct Face {
    /// Of the triangle in its mesh.
    pub index: u32,
    pub flags: TriangleFlags,
    /// Counter-clockwise from the front, also in a mirrored instance.
    pub corners: [Vec3; 3],
    pub normal: Vec3,
    pub area: f32,
}

impl Face {
    /// `None` if it has no area.
    #[inline]
    pub fn new(
        index: u32,
        flags: TriangleFlags,
        mut corners: [Vec3; 3],
        placement: Option<&Affine3>,
    ) -> Option<Self> {
        if let Some(placement) = placement {
            corners = corners.map(|corner| placement.transform_point3(corner));
            if placement.matrix3.determinant() < 0.0 {
                corners.swap(1, 2);
            }
        }
        let area_normal = area_normal(corners);
        let normal = area_normal.try_normalize()?;
        Some(Self { index, flags, corners, normal, area: area_normal.dot(normal) / 2.0 })
    }

    pub fn is_double_sided(&self) -> bool {
        self.flags.has(TriangleFlags::DOUBLE_SIDED)
    }

    /// How far rounding may have moved it along each axis.
    pub(super) fn rounding(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        a.abs().max(b.abs()).max(c.abs()) * ROUNDING
    }

    /// How far rounding may have moved its plane. Level ground is exact, however wide it is.
    pub fn plane_rounding(&self) -> f32 {
        let rounding = self.rounding();
        rounding.dot(self.normal.abs()) + rounding.max_element() * CROSS_AXIS_SHARE
    }
}

/// A face that was found over or under the one that was searched with.
pub(in crate::geometry) struct Overlap {
    pub other: Face,
    /// How far the other is in front, where they overlap.
    pub heights: RangeInclusive<f32>,
}
