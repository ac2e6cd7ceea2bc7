//! Reads numbers of any component type from strided bytes, a window at a time and on all cores.

use super::bytes::Bytes;
use super::open_file::WINDOW_BYTES;
use super::schema::{self, Component};
use super::selection::Selection;
use crate::formats::report::Checked;
use crate::scene::batches::BATCH;
use bytemuck::{Pod, Zeroable, pod_read_unaligned};
use rayon::prelude::*;

/// `count` elements that all lie within `bytes`.
#[derive(Clone, Copy)]
pub struct Accessor<'a> {
    pub count: usize,
    width: usize,
    component: Component,
    normalized: bool,
    bytes: Bytes<'a>,
    /// Zero if all elements are the same one.
    stride: usize,
}

impl<'a> Accessor<'a> {
    pub fn new(accessor: &schema::Accessor, bytes: Bytes<'a>, stride: usize) -> Self {
        Self {
            count: accessor.count.get(),
            width: accessor.shape.components(),
            component: accessor.component_type,
            normalized: accessor.normalized,
            bytes,
            stride,
        }
    }

    /// Elements of `width` components with no gaps between them.
    #[cfg(feature = "draco")]
    pub fn packed(bytes: &'a [u8], component: Component, width: usize) -> Self {
        let stride = component.bytes() * width;
        let count = bytes.len() / stride;
        Self { count, width, component, normalized: false, bytes: Bytes::Memory(bytes), stride }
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

    /// The first `N` components of each selected element; 1 for those it lacks, which suits alpha.
    pub fn floats<T, const N: usize>(&self, selection: &Selection) -> Checked<Vec<T>>
    where
        T: From<[f32; N]> + Zeroable + Send,
    {
        if self.component == Component::F32 && self.width >= N {
            self.gather(selection, |bytes| first::<[f32; N]>(bytes).into())
        } else {
            self.gather(selection, |bytes| self.widen(bytes).into())
        }
    }

    /// All elements, which must be unsigned scalars.
    pub fn indices(&self) -> Checked<Vec<u32>> {
        let all = Selection::Run(0..self.count);
        match (self.component, self.width) {
            (Component::U8, 1) => self.gather(&all, |bytes| first::<u8>(bytes).into()),
            (Component::U16, 1) => self.gather(&all, |bytes| first::<u16>(bytes).into()),
            (Component::U32, 1) => self.gather(&all, first::<u32>),
            _ => Err("indices must be unsigned integer scalars".into()),
        }
    }

    /// All elements as they are stored, with no gaps between them.
    pub fn to_packed_bytes(self) -> Checked<Vec<u8>> {
        let size = self.element_bytes();
        let mut packed = Vec::with_capacity(self.count * size);
        for index in 0..self.count {
            self.bytes.slice(index * self.stride, size)?.with(|bytes| packed.extend_from_slice(bytes))?;
        }
        Ok(packed)
    }

    fn element_bytes(&self) -> usize {
        self.component.bytes() * self.width
    }

    /// `decode` gets bytes that begin with one element.
    fn gather<T: Zeroable + Send>(
        &self,
        selection: &Selection,
        decode: impl Fn(&[u8]) -> T + Sync,
    ) -> Checked<Vec<T>> {
        let mut values = bytemuck::zeroed_vec(selection.len());
        values.par_chunks_mut(BATCH).enumerate().try_for_each(|(number, batch)| {
            let mut done = 0;
            while done < batch.len() {
                done +=
                    self.fill_from_window(selection, number * BATCH + done, &mut batch[done..], &decode)?;
            }
            Checked::Ok(())
        })?;
        Ok(values)
    }

    /// Fills as many `values` as one window holds, with the selected elements from `position` on. Says how many.
    fn fill_from_window<T>(
        &self,
        selection: &Selection,
        position: usize,
        values: &mut [T],
        decode: impl Fn(&[u8]) -> T,
    ) -> Checked<usize> {
        let stride = self.stride;
        // A power of two divides a batch evenly.
        let elements_per_window = (WINDOW_BYTES / stride.next_power_of_two()).max(1);
        let first = selection.get(position);
        let count = values.len().min(selection.count_before(first + elements_per_window) - position);
        let last = selection.get(position + count - 1);
        let window = self.bytes.slice(first * stride, (last - first) * stride + self.element_bytes())?;
        let values = &mut values[..count];
        let is_dense =
            last - first + 1 == count && stride == size_of::<T>() && stride == self.element_bytes();
        window.with(|bytes| {
            if is_dense {
                // With a stride that the compiler knows, this is as fast as a plain copy.
                for (value, element) in values.iter_mut().zip(bytes.chunks_exact(size_of::<T>())) {
                    *value = decode(element);
                }
            } else {
                for (value, position) in values.iter_mut().zip(position..) {
                    *value = decode(&bytes[(selection.get(position) - first) * stride..]);
                }
            }
            count
        })
    }

    fn widen<const N: usize>(&self, bytes: &[u8]) -> [f32; N] {
        match self.component {
            Component::F32 => self.widen_from::<f32, N>(bytes, f32::from),
            Component::I8 => self.widen_from::<i8, N>(bytes, f32::from),
            Component::U8 => self.widen_from::<u8, N>(bytes, f32::from),
            Component::I16 => self.widen_from::<i16, N>(bytes, f32::from),
            Component::U16 => self.widen_from::<u16, N>(bytes, f32::from),
            Component::U32 => self.widen_from::<u32, N>(bytes, |number| number as f32),
        }
    }

    fn widen_from<T: Pod, const N: usize>(&self, bytes: &[u8], to_float: impl Fn(T) -> f32) -> [f32; N] {
        let mut element = [1.0; N];
        for (value, bytes) in element.iter_mut().zip(bytes.chunks_exact(size_of::<T>())).take(self.width) {
            *value = to_float(pod_read_unaligned(bytes));
            if self.normalized {
                *value = (*value / self.component.full_scale()).max(-1.0);
            }
        }
        element
    }
}

#[inline]
fn first<T: Pod>(bytes: &[u8]) -> T {
    pod_read_unaligned(&bytes[..size_of::<T>()])
}
