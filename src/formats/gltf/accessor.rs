//! Reads numbers of any component type from strided bytes.

use super::schema::{self, Component};
use crate::formats::report::Checked;
use bytemuck::{Pod, pod_read_unaligned};

/// `count` elements that all lie within `bytes`.
#[derive(Clone, Copy)]
pub struct Accessor<'a> {
    pub count: usize,
    width: usize,
    component: Component,
    normalized: bool,
    bytes: &'a [u8],
    stride: usize,
}

impl<'a> Accessor<'a> {
    pub fn new(accessor: &schema::Accessor, bytes: &'a [u8], stride: usize) -> Self {
        Self {
            count: accessor.count.0,
            width: accessor.shape.components(),
            component: accessor.component_type,
            normalized: accessor.normalized,
            bytes,
            stride,
        }
    }

    /// Elements of `width` components with no gaps between them.
    pub fn packed(bytes: &'a [u8], component: Component, width: usize) -> Self {
        let stride = component.bytes() * width;
        Self { count: bytes.len() / stride, width, component, normalized: false, bytes, stride }
    }

    /// Checks that there are `count` elements, each with one of the numbers of components in `widths`.
    pub fn shaped(self, count: usize, widths: &[usize]) -> Checked<Self> {
        if !widths.contains(&self.width) {
            return Err(format!("it has {} components where {} are needed", self.width, widths[0]));
        }
        if self.count != count {
            return Err(format!("it has {} elements where {count} are needed", self.count));
        }
        Ok(self)
    }

    /// Reads integers as fractions, as glTF demands of colours and weights whatever the file says.
    pub fn normalized(self) -> Self {
        Self { normalized: true, ..self }
    }

    /// The first `N` components of an element; 1 for those it lacks, which suits alpha.
    #[inline]
    pub fn get<const N: usize>(&self, index: usize) -> [f32; N] {
        let bytes = &self.bytes[index * self.stride..];
        match self.component {
            Component::F32 if self.width >= N => {
                let words = &bytes.as_chunks().0[..N];
                std::array::from_fn(|i| f32::from_le_bytes(words[i]))
            }
            Component::F32 => self.widen::<f32, N>(bytes, f32::from),
            Component::I8 => self.widen::<i8, N>(bytes, f32::from),
            Component::U8 => self.widen::<u8, N>(bytes, f32::from),
            Component::I16 => self.widen::<i16, N>(bytes, f32::from),
            Component::U16 => self.widen::<u16, N>(bytes, f32::from),
            Component::U32 => self.widen::<u32, N>(bytes, |number| number as f32),
        }
    }

    fn widen<T: Pod, const N: usize>(&self, bytes: &[u8], to_float: impl Fn(T) -> f32) -> [f32; N] {
        let mut element = [1.0; N];
        for (value, bytes) in element.iter_mut().zip(bytes.chunks_exact(size_of::<T>())).take(self.width) {
            *value = to_float(pod_read_unaligned(bytes));
            if self.normalized {
                *value = (*value / self.component.full_scale()).max(-1.0);
            }
        }
        element
    }

    /// All elements, which must be unsigned scalars.
    pub fn indices(&self) -> Checked<Vec<u32>> {
        match (self.component, self.width) {
            (Component::U8, 1) => Ok(self.scalars::<u8>()),
            (Component::U16, 1) => Ok(self.scalars::<u16>()),
            (Component::U32, 1) => Ok(self.scalars::<u32>()),
            _ => Err("indices must be unsigned integer scalars".into()),
        }
    }

    fn scalars<T: Pod + Into<u32>>(&self) -> Vec<u32> {
        let read = |index| pod_read_unaligned::<T>(&self.bytes[index * self.stride..][..size_of::<T>()]);
        (0..self.count).map(|index| read(index).into()).collect()
    }

    /// All elements as they are stored, with no gaps between them.
    pub fn to_packed_bytes(self) -> Vec<u8> {
        let size = self.component.bytes() * self.width;
        let mut packed = Vec::with_capacity(self.count * size);
        for index in 0..self.count {
            packed.extend_from_slice(&self.bytes[index * self.stride..][..size]);
        }
        packed
    }
}
