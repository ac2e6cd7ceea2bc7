//! Vertices, and the packing of their attributes.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};
use std::ops::{Add, Mul};

const MAX_UNORM16: f32 = u16::MAX as f32;
const MAX_SNORM16: f32 = i16::MAX as f32;

/// It has no padding, since meshoptimizer compares vertices by their bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct Vertex {
    pub position: Vec3,
    /// See [`pack_direction`].
    pub normal: u32,
    pub uv0: Vec2,
    pub color: [u16; 4],
    pub uv1: Vec2,
    /// The lowest bit is set for a negative handedness.
    pub tangent: u32,
    /// The same for all vertices at one position.
    pub weld: u32,
}

impl Vertex {
    /// Other than white.
    pub fn has_color(&self) -> bool {
        self.color != [u16::MAX; 4]
    }

    pub fn rgba(&self) -> Vec4 {
        Vec4::from(self.color.map(f32::from)) / MAX_UNORM16
    }

    /// A vertex at this position with the attributes of `corners`, mixed by `weights`.
    pub fn with_attributes_of(self, corners: [&Self; 3], weights: Vec3) -> Self {
        Self {
            normal: pack_direction(interpolate(corners.map(|it| unpack_direction(it.normal)), weights)),
            uv0: interpolate(corners.map(|it| it.uv0), weights),
            uv1: interpolate(corners.map(|it| it.uv1), weights),
            color: pack_color(interpolate(corners.map(Self::rgba), weights)),
            tangent: corners[weights.max_position()].tangent,
            ..self
        }
    }
}

pub(super) fn interpolate<T: Mul<f32, Output = T> + Add<Output = T>>([a, b, c]: [T; 3], weights: Vec3) -> T {
    a * weights.x + b * weights.y + c * weights.z
}

/// meshoptimizer's view of the positions; `None` without vertices.
pub(super) fn position_adapter(vertices: &[Vertex]) -> Option<meshopt::VertexDataAdapter<'_>> {
    if vertices.is_empty() {
        return None;
    }
    meshopt::VertexDataAdapter::new(bytemuck::cast_slice(vertices), size_of::<Vertex>(), 0).ok()
}

/// The same for equal positions, and only for those.
pub(super) fn position_key(position: Vec3) -> [u32; 3] {
    // Adding zero turns -0 into 0.
    bytemuck::cast(position + 0.0)
}

/// Sets each vertex's weld to the index of the first at its position.
pub(super) fn weld(vertices: &mut [Vertex]) {
    let welds = position_adapter(vertices).map(|positions| meshopt::generate_position_remap(&positions));
    for (vertex, weld) in vertices.iter_mut().zip(welds.unwrap_or_default()) {
        vertex.weld = weld;
    }
}

pub(super) fn pack_color(color: Vec4) -> [u16; 4] {
    (color * MAX_UNORM16 + 0.5).to_array().map(|channel| channel as u16)
}

pub(super) fn pack_tangent(tangent: Vec4) -> u32 {
    let is_left_handed = tangent.w < 0.0;
    (pack_direction(tangent.truncate()) & !1) | u32::from(is_left_handed)
}

pub(crate) fn pack_direction(direction: Vec3) -> u32 {
    pack_direction_in(direction, u16::BITS)
}

/// Octahedral encoding in two signed numbers of so many bits each (Cigolle et al. 2014).
pub(super) fn pack_direction_in(direction: Vec3, bits: u32) -> u32 {
    let mask = (1 << bits) - 1;
    let steps = (mask / 2) as f32;
    let on_octahedron = direction / direction.abs().element_sum();
    let flat = on_octahedron.xy();
    let folded = if on_octahedron.z < 0.0 { (1.0 - flat.yx().abs()) * flat.signum() } else { flat };
    let [x, y] = (folded * steps).round().to_array().map(|side| side as i32 as u32 & mask);
    x | (y << bits)
}

pub(crate) fn unpack_direction(bits: u32) -> Vec3 {
    let folded = Vec2::new(f32::from(bits as i16), f32::from((bits >> 16) as i16)) / MAX_SNORM16;
    let z = 1.0 - folded.abs().element_sum();
    let flat = folded - folded.signum() * (-z).max(0.0);
    flat.extend(z).normalize()
}
