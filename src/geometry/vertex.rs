//! Vertices and triangles as the GPU reads them (see `tables.glsl`).

use super::{ClusterKind, MaterialSampler};
use crate::scene::{Mesh, Primitive};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct Vertex {
    pub position: Vec3,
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
    pub fn rgba(&self) -> Vec4 {
        Vec4::from(self.color.map(f32::from)) / 65535.0
    }

    /// The vertex with the attributes of `corners`, mixed by `weights`.
    pub fn painted(self, corners: [&Self; 3], weights: Vec3) -> Self {
        let [a, b, c] = corners;
        let mix = |of: fn(&Self) -> Vec4| of(a) * weights.x + of(b) * weights.y + of(c) * weights.z;
        let uvs = mix(|it| Vec4::from((it.uv0, it.uv1))).to_array();
        Self {
            normal: pack_direction(mix(|it| unpack_direction(it.normal).extend(0.0)).truncate()),
            uv0: Vec2::new(uvs[0], uvs[1]),
            uv1: Vec2::new(uvs[2], uvs[3]),
            color: pack_color(mix(Self::rgba)),
            tangent: corners[weights.max_position()].tangent,
            ..self
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Triangle {
    pub corners: [u32; 3],
    pub flags: TriangleFlags,
}

/// A material's index, and flags above it.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub(crate) struct TriangleFlags(pub u32);

impl TriangleFlags {
    pub const MATERIAL_MASK: u32 = (1 << 24) - 1;
    pub const FLAT: u32 = 1 << 24;
    pub const DOUBLE_SIDED: u32 = 1 << 25;
    pub const HAS_UV1: u32 = 1 << 26;
    pub const HAS_TANGENTS: u32 = 1 << 27;
    pub const SEE_THROUGH: u32 = 1 << 28;
    pub const BACKDROP: u32 = 1 << 29;

    fn of(primitive: &Primitive, is_backdrop: bool, sampler: &MaterialSampler) -> Self {
        let flags = [
            (Self::FLAT, primitive.normals.is_empty()),
            (Self::DOUBLE_SIDED, sampler.material(Self(primitive.material)).double_sided),
            (Self::HAS_UV1, !primitive.uv1.is_empty()),
            (Self::HAS_TANGENTS, !primitive.tangents.is_empty() && !primitive.normals.is_empty()),
            (Self::BACKDROP, sampler.material(Self(primitive.material)).backdrop.unwrap_or(is_backdrop)),
            (Self::SEE_THROUGH, sampler.is_see_through(primitive)),
        ];
        Self(flags.iter().filter(|(_, set)| *set).fold(primitive.material, |bits, (flag, _)| bits | flag))
    }

    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    pub fn kind(self) -> ClusterKind {
        if self.has(Self::SEE_THROUGH) { ClusterKind::SeeThrough } else { ClusterKind::Solid }
    }
}

/// Joins a mesh's primitives into one list of distinct vertices and one of triangles.
pub(super) fn flatten(
    mesh: &Mesh,
    is_backdrop: bool,
    sampler: &MaterialSampler,
) -> (Vec<Vertex>, Vec<Triangle>) {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::with_capacity(mesh.triangle_count()));
    for primitive in mesh.primitives.iter().filter(|primitive| {
        !primitive.indices.is_empty() && !sampler.material(TriangleFlags(primitive.material)).hidden
    }) {
        let packed: Vec<_> = (0..primitive.positions.len()).map(|index| pack(primitive, index)).collect();
        let (count, remap) = meshopt::generate_vertex_remap(&packed, Some(&primitive.indices));
        let (first, flags) = (vertices.len() as u32, TriangleFlags::of(primitive, is_backdrop, sampler));
        vertices.extend(meshopt::remap_vertex_buffer(&packed, count, &remap));
        let triangle =
            |corners: &[u32; 3]| Triangle { corners: corners.map(|i| first + remap[i as usize]), flags };
        triangles.extend(primitive.indices.as_chunks().0.iter().map(triangle));
    }
    if let Some(welds) = positions(&vertices).map(|positions| meshopt::generate_position_remap(&positions)) {
        vertices.iter_mut().zip(welds).for_each(|(vertex, weld)| vertex.weld = weld);
    }
    (vertices, triangles)
}

fn pack(primitive: &Primitive, index: usize) -> Vertex {
    let uv0 = primitive.uv0.get(index).copied().unwrap_or_default();
    let tangent = |it: &Vec4| pack_direction(it.truncate()) & !1 | u32::from(it.w < 0.0);
    Vertex {
        // Adding zero turns -0 into 0, so that equal positions have equal bits.
        position: primitive.positions[index] + 0.0,
        normal: primitive.normals.get(index).copied().map_or(0, pack_direction),
        uv0,
        color: pack_color(primitive.colors.get(index).copied().unwrap_or(Vec4::ONE)),
        uv1: primitive.uv1.get(index).copied().unwrap_or(uv0),
        tangent: primitive.tangents.get(index).map_or(0, tangent),
        weld: 0,
    }
}

/// meshoptimizer's view of the positions; `None` without vertices.
pub(super) fn positions(vertices: &[Vertex]) -> Option<meshopt::VertexDataAdapter<'_>> {
    let bytes = Some(bytemuck::cast_slice(vertices)).filter(|bytes| !bytes.is_empty())?;
    meshopt::VertexDataAdapter::new(bytes, size_of::<Vertex>(), 0).ok()
}

fn pack_color(color: Vec4) -> [u16; 4] {
    (color * 65535.0 + 0.5).to_array().map(|channel| channel as u16)
}

/// Octahedral encoding in two signed 16-bit numbers (Cigolle et al. 2014).
pub(super) fn pack_direction(direction: Vec3) -> u32 {
    let on_octahedron = direction / direction.abs().element_sum();
    let flat = on_octahedron.xy();
    let folded = if on_octahedron.z < 0.0 { (1.0 - flat.yx().abs()) * flat.signum() } else { flat };
    let [x, y] = (folded * 32767.0).round().to_array().map(|side| u32::from(side as i16 as u16));
    x | y << 16
}

pub(super) fn unpack_direction(bits: u32) -> Vec3 {
    let folded = Vec2::new(f32::from(bits as i16), f32::from((bits >> 16) as i16)) / 32767.0;
    let z = 1.0 - folded.abs().element_sum();
    (folded - folded.signum() * (-z).max(0.0)).extend(z).normalize()
}
