//! Reads attributes for the vertices that a primitive's triangles use.

use super::accessor::Accessor;
use super::data::Data;
use super::draco::Decoded;
use super::schema::{self, Int, Semantic};
use super::selection::Selection;
use crate::formats::report::{Checked, Within};
use bytemuck::Zeroable;

pub struct Vertices<'a> {
    data: &'a Data<'a>,
    pub source: &'a schema::Primitive,
    draco: Option<&'a Decoded>,
    /// The elements of each accessor.
    pub count: usize,
    /// Those of them that triangles use.
    pub used: Selection,
}

impl<'a> Vertices<'a> {
    /// None is used yet.
    pub fn new(data: &'a Data, source: &'a schema::Primitive, draco: Option<&'a Decoded>) -> Checked<Self> {
        let mut vertices = Self { data, source, draco, count: 0, used: Selection::Run(0..0) };
        let positions = vertices.find(Semantic::Position).within(|| Semantic::Position)?;
        vertices.count = positions.map_or(0, |accessor| accessor.count);
        Ok(vertices)
    }

    /// The vertices that `indices` name. Renumbers `indices` to leave out the others.
    pub fn used_by(&self, indices: &mut [u32]) -> Checked<Self> {
        Ok(Self { used: Selection::of_used(indices, self.count)?, ..*self })
    }

    /// The attribute `name`, if the primitive has it, with one of the numbers of components in `widths`.
    pub fn attribute(&self, name: Semantic, widths: &[usize]) -> Checked<Option<Accessor<'a>>> {
        let accessor = self.find(name).within(|| name)?;
        accessor.map(|accessor| accessor.shaped(self.count, widths)).transpose().within(|| name)
    }

    /// A morph target's offsets.
    pub fn offsets(&self, index: Int) -> Checked<Accessor<'a>> {
        self.data.accessor(index)?.shaped(self.count, &[3])
    }

    /// The elements of the used vertices; none without an accessor.
    pub fn gather<T, const N: usize>(&self, accessor: Option<Accessor>) -> Checked<Vec<T>>
    where
        T: From<[f32; N]> + Zeroable + Send,
    {
        accessor.map_or(Ok(Vec::new()), |accessor| accessor.floats(&self.used))
    }

    pub fn read<T, const N: usize>(&self, name: Semantic) -> Checked<Vec<T>>
    where
        T: From<[f32; N]> + Zeroable + Send,
    {
        self.gather(self.attribute(name, &[N])?)
    }

    fn find(&self, name: Semantic) -> Checked<Option<Accessor<'a>>> {
        match self.draco.and_then(|decoded| decoded.attribute(name)) {
            Some(accessor) => Ok(Some(accessor)),
            None => self.source.attributes.get(name).map(|index| self.data.accessor(index)).transpose(),
        }
    }
}
