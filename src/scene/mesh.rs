//! Triangle meshes.

use super::batches::BATCH;
use super::bounds::Bounds;
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

/// Indexed triangles of one material. Each optional attribute is empty, or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Primitive {
    /// Vertex positions.
    pub positions: Vec<Vec3>,
    /// Unit normals. Without them the triangles are shaded flat.
    pub normals: Vec<Vec3>,
    /// Tangents, with the handedness in `w`. Without them, normal maps follow the texture coordinates.
    pub tangents: Vec<Vec4>,
    /// `TEXCOORD_0`.
    pub uv0: Vec<Vec2>,
    /// `TEXCOORD_1`.
    pub uv1: Vec<Vec2>,
    /// `COLOR_0`: linear RGBA from 0 to 1.
    pub colors: Vec<Vec4>,
    /// Three indices a triangle, counter-clockwise from the front.
    pub indices: Vec<u32>,
    /// An index into [`Scene::materials`](super::Scene::materials).
    pub material: u32,
}

impl Primitive {
    /// The one of `primitives` that has `material`. It is added if there is none.
    pub(crate) fn of_material(primitives: &mut Vec<Self>, material: u32) -> &mut Self {
        let index = primitives.iter().position(|known| known.material == material).unwrap_or_else(|| {
            primitives.push(Self { material, ..Self::default() });
            primitives.len() - 1
        });
        &mut primitives[index]
    }

    /// The position of each corner of each triangle.
    #[cfg(feature = "places")]
    pub(crate) fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.indices.iter().filter_map(|&index| self.positions.get(index as usize).copied())
    }

    /// A box around the vertices that triangles use.
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::around_each(&self.indices, |&index| self.positions.get(index as usize).copied())
    }
}

/// A shape that instances place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The name in its file.
    pub name: String,
    /// Its parts, one material each.
    pub primitives: Vec<Primitive>,
}

impl Mesh {
    /// The triangles of all primitives.
    pub fn triangle_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.indices.len() / 3).sum()
    }

    /// A box around the vertices that triangles use.
    pub fn bounds(&self) -> Bounds {
        self.union_over_primitives(Primitive::bounds)
    }

    /// A box around those that `bounds_of` gives for the primitives.
    pub(crate) fn union_over_primitives(&self, bounds_of: impl Fn(&Primitive) -> Bounds + Sync) -> Bounds {
        self.par_primitives().map(&bounds_of).reduce(|| Bounds::EMPTY, Bounds::union)
    }

    /// The primitives, shared out among the threads if the mesh is large enough for that to pay.
    pub(crate) fn par_primitives(&self) -> impl ParallelIterator<Item = &Primitive> {
        let per_job = if self.triangle_count() < BATCH { self.primitives.len() } else { 1 };
        self.primitives.par_iter().with_min_len(per_job)
    }
}
