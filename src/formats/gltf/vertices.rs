//! Reads attributes for the vertices that a primitive's triangles use.
//!
//! Exporters often give hundreds of primitives one shared accessor, so the other vertices must not be copied.

use super::accessor::Accessor;
use super::data::Data;
use super::draco::Decoded;
use super::schema::{self, Int};
use crate::formats::report::{Checked, Within};

/// With more vertices than this for each index, a table of them all would cost more than the primitive itself.
const MAX_TABLE_ENTRIES_PER_INDEX: usize = 8;

pub struct Vertices<'a> {
    data: &'a Data<'a>,
    pub source: &'a schema::Primitive,
    draco: Option<&'a Decoded<'a>>,
    /// The elements of each accessor.
    pub count: usize,
    /// Those of them that triangles use, in order.
    pub used: Vec<u32>,
}

impl<'a> Vertices<'a> {
    /// None is used until [`keep_used`](Self::keep_used) is called.
    pub fn new(data: &'a Data, source: &'a schema::Primitive, draco: Option<&'a Decoded>) -> Checked<Self> {
        let mut vertices = Self { data, source, draco, count: 0, used: Vec::new() };
        let positions = vertices.find("POSITION").within(|| "POSITION")?;
        vertices.count = positions.map_or(0, |accessor| accessor.count);
        Ok(vertices)
    }

    /// Notes the vertices that `indices` name, and renumbers `indices` to leave out the others.
    pub fn keep_used(&mut self, indices: &mut [u32]) -> Checked<()> {
        if let Some(last) = indices.iter().max().filter(|&&last| last as usize >= self.count) {
            return Err(format!("index {last} is out of range; there are {} vertices", self.count));
        }
        self.used = if self.count > MAX_TABLE_ENTRIES_PER_INDEX * indices.len() {
            compact_by_sorting(indices)
        } else {
            compact_by_table(indices, self.count)
        };
        Ok(())
    }

    /// The attribute `name`, if the primitive has it, with one of the numbers of components in `widths`.
    pub fn attribute(&self, name: &str, widths: &[usize]) -> Checked<Option<Accessor<'a>>> {
        let accessor = self.find(name).within(|| name)?;
        accessor.map(|accessor| accessor.shaped(self.count, widths)).transpose().within(|| name)
    }

    /// A morph target's offsets.
    pub fn offsets(&self, index: Int) -> Checked<Accessor<'a>> {
        self.data.accessor(index)?.shaped(self.count, &[3])
    }

    /// The elements of the used vertices; none without an accessor.
    pub fn gather<T: From<[f32; N]>, const N: usize>(&self, accessor: Option<Accessor>) -> Vec<T> {
        let Some(accessor) = accessor else { return Vec::new() };
        self.used.iter().map(|&index| accessor.get(index as usize).into()).collect()
    }

    pub fn read<T: From<[f32; N]>, const N: usize>(&self, name: &str) -> Checked<Vec<T>> {
        Ok(self.gather(self.attribute(name, &[N])?))
    }

    fn find(&self, name: &str) -> Checked<Option<Accessor<'a>>> {
        match self.draco.and_then(|decoded| decoded.attribute(name)) {
            Some(accessor) => Ok(Some(accessor)),
            None => self.source.attributes.get(name).map(|&index| self.data.accessor(index)).transpose(),
        }
    }
}

/// Renumbers `indices`, and returns the old number of each vertex that is left.
fn compact_by_sorting(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    for index in indices {
        *index = used.partition_point(|other| other < index) as u32;
    }
    used
}

/// The same, in linear time.
fn compact_by_table(indices: &mut [u32], vertex_count: usize) -> Vec<u32> {
    let mut is_used = vec![false; vertex_count];
    for &index in indices.iter() {
        is_used[index as usize] = true;
    }
    let used: Vec<u32> = (0..vertex_count as u32).filter(|&index| is_used[index as usize]).collect();
    if used.len() < vertex_count {
        let mut new_from_old = vec![0; vertex_count];
        for (new, &old) in (0..).zip(&used) {
            new_from_old[old as usize] = new;
        }
        for index in indices {
            *index = new_from_old[*index as usize];
        }
    }
    used
}
