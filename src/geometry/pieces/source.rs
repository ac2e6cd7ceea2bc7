//! A scene's mesh as one numbered list of triangles.

use crate::geometry::material_sampler::MaterialSampler;
use crate::geometry::triangle::{TriangleFlags, flag_if};
use crate::scene::{Bounds, Mesh, Primitive};
use glam::Vec3;
use std::ops::Range;

/// Primitives of hidden materials are left out.
pub(in crate::geometry) struct SourceMesh<'a> {
    pub primitives: Vec<SourcePrimitive<'a>>,
}

pub(in crate::geometry) struct SourcePrimitive<'a> {
    pub primitive: &'a Primitive,
    pub flags: TriangleFlags,
    /// Of its triangles.
    pub numbers: Range<u32>,
}

impl SourcePrimitive<'_> {
    #[inline]
    pub fn indices(&self, number: u32) -> [u32; 3] {
        self.primitive.indices.as_chunks().0[(number - self.numbers.start) as usize]
    }
}

impl<'a> SourceMesh<'a> {
    pub fn new(mesh: &'a Mesh, is_backdrop: bool, sampler: &MaterialSampler) -> Self {
        let mut primitives = Vec::with_capacity(mesh.primitives.len());
        let mut first = 0;
        for primitive in &mesh.primitives {
            if primitive.indices.is_empty() || sampler.material_of(primitive).hidden {
                continue;
            }
            let numbers = first..first + (primitive.indices.len() / 3) as u32;
            first = numbers.end;
            primitives.push(SourcePrimitive {
                primitive,
                flags: flags_of(primitive, is_backdrop, sampler),
                numbers,
            });
        }
        Self { primitives }
    }

    pub fn triangle_count(&self) -> usize {
        self.primitives.last().map_or(0, |last| last.numbers.end as usize)
    }

    pub fn vertex_count(&self) -> usize {
        self.primitives.iter().map(|source| source.primitive.positions.len()).sum()
    }

    #[inline]
    fn primitive_of(&self, number: u32) -> &SourcePrimitive<'a> {
        &self.primitives[self.primitives.partition_point(|source| source.numbers.end <= number)]
    }

    pub fn flags(&self, number: u32) -> TriangleFlags {
        self.primitive_of(number).flags
    }

    #[inline]
    pub fn positions(&self, number: u32) -> [Vec3; 3] {
        let source = self.primitive_of(number);
        let [a, b, c] = source.indices(number);
        let positions = &source.primitive.positions;
        [positions[a as usize], positions[b as usize], positions[c as usize]]
    }

    pub fn bounds(&self) -> Bounds {
        self.primitives.iter().map(|source| source.primitive.bounds()).fold(Bounds::EMPTY, Bounds::union)
    }
}

fn flags_of(primitive: &Primitive, is_backdrop: bool, sampler: &MaterialSampler) -> TriangleFlags {
    let material = sampler.material_of(primitive);
    let has_normals = !primitive.normals.is_empty();
    TriangleFlags(
        primitive.material
            | flag_if(!has_normals, TriangleFlags::FLAT)
            | flag_if(material.double_sided, TriangleFlags::DOUBLE_SIDED)
            | flag_if(!primitive.uv1.is_empty(), TriangleFlags::HAS_UV1)
            | flag_if(has_normals && !primitive.tangents.is_empty(), TriangleFlags::HAS_TANGENTS)
            | flag_if(sampler.is_see_through(primitive), TriangleFlags::SEE_THROUGH)
            | flag_if(material.backdrop.unwrap_or(is_backdrop), TriangleFlags::BACKDROP),
    )
}
