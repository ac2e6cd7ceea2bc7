//! Triangles, their flags, and the formulas of a single one.

use super::vertex::Vertex;
use crate::glsl;
use glam::Vec3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    /// Indices of vertices, counter-clockwise from the front.
    pub corners: [u32; 3],
    pub flags: TriangleFlags,
}

impl Triangle {
    #[inline]
    pub fn vertices<'a>(&self, vertices: &'a [Vertex]) -> [&'a Vertex; 3] {
        let [a, b, c] = self.corners;
        [&vertices[a as usize], &vertices[b as usize], &vertices[c as usize]]
    }

    #[inline]
    pub fn positions(&self, vertices: &[Vertex]) -> [Vec3; 3] {
        let [a, b, c] = self.vertices(vertices);
        [a.position, b.position, c.position]
    }

    #[inline]
    pub fn welds(&self, vertices: &[Vertex]) -> [u32; 3] {
        let [a, b, c] = self.vertices(vertices);
        [a.weld, b.weld, c.weld]
    }
}

/// A material's index, and flags above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TriangleFlags(pub u32);

impl TriangleFlags {
    pub const MATERIAL_MASK: u32 = glsl::TRIANGLE_MATERIAL_MASK;
    /// Its vertices have no normals.
    pub const FLAT: u32 = glsl::TRIANGLE_FLAT;
    pub const DOUBLE_SIDED: u32 = glsl::TRIANGLE_DOUBLE_SIDED;
    pub const HAS_UV1: u32 = glsl::TRIANGLE_HAS_UV1;
    pub const HAS_TANGENTS: u32 = glsl::TRIANGLE_HAS_TANGENTS;
    /// Alpha hides some of it.
    pub const SEE_THROUGH: u32 = glsl::TRIANGLE_SEE_THROUGH;
    /// It is drawn, but blocks no sun or snow.
    pub const BACKDROP: u32 = glsl::TRIANGLE_BACKDROP;
    /// The top two bits hold its decal layer. Of faces in one plane, the one in the highest layer is seen.
    pub const DECAL_SHIFT: u32 = glsl::TRIANGLE_DECAL_SHIFT;
    pub const MAX_DECAL_LAYER: u8 = (u32::MAX >> Self::DECAL_SHIFT) as u8;

    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    pub fn material(self) -> u32 {
        self.0 & Self::MATERIAL_MASK
    }

    pub fn decal_layer(self) -> u8 {
        (self.0 >> Self::DECAL_SHIFT) as u8
    }

    pub fn with_decal_layer(self, layer: u8) -> Self {
        let others = self.0 & !(u32::MAX << Self::DECAL_SHIFT);
        Self(others | (u32::from(layer) << Self::DECAL_SHIFT))
    }
}

pub(super) fn flag_if(is_set: bool, flag: u32) -> u32 {
    if is_set { flag } else { 0 }
}

/// Perpendicular to the triangle, and as long as twice its area.
#[inline]
pub(super) fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// Zero for a triangle without area.
pub(super) fn unit_normal(corners: [Vec3; 3]) -> Vec3 {
    area_normal(corners).normalize_or_zero()
}

pub(super) fn area(corners: [Vec3; 3]) -> f32 {
    area_normal(corners).length() / 2.0
}

pub(super) fn perimeter([a, b, c]: [Vec3; 3]) -> f32 {
    a.distance(b) + b.distance(c) + c.distance(a)
}

pub(super) fn centroid([a, b, c]: [Vec3; 3]) -> Vec3 {
    (a + b + c) / 3.0
}

/// The corners at the ends of the edge opposite a corner, in the triangle's own order.
pub(super) fn edge_opposite(corner: usize) -> [usize; 2] {
    [(corner + 1) % 3, (corner + 2) % 3]
}

/// The weights of the corners that give the point of their plane nearest to `point`.
pub(super) fn barycentrics([a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let normal = area_normal([a, b, c]);
    let weight = |from: Vec3, to: Vec3| area_normal([from, to, point]).dot(normal) / normal.length_squared();
    let weights = Vec3::new(weight(b, c), weight(c, a), weight(a, b));
    if weights.is_finite() { weights } else { Vec3::X }
}

/// The weights of a point inside the triangle, near the one given.
pub(super) fn clamp_barycentrics(weights: Vec3) -> Vec3 {
    let weights = weights.max(Vec3::ZERO);
    weights / weights.element_sum().max(f32::MIN_POSITIVE)
}
