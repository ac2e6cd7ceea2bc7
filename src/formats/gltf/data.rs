//! Buffers, buffer views and accessors. Each is read and checked once, when first needed.

use super::accessor::Accessor;
use super::remarks::Remarks;
use super::schema::{self, Document, Int};
use super::{limits, meshopt};
use crate::formats::report::{Checked, Within, warn_once};
use crate::formats::uri::Location;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Every element of an accessor without a buffer view. The largest is a 4x4 matrix of floats.
const ZERO_ELEMENT: [u8; 64] = [0; 64];

/// Bytes that the first thread to want them makes.
type Lazy = OnceLock<Checked<Vec<u8>>>;

fn once(cell: &Lazy, make: impl FnOnce() -> Checked<Vec<u8>>) -> Checked<&[u8]> {
    cell.get_or_init(make).as_deref().map_err(String::clone)
}

fn slice(bytes: &[u8], offset: usize, length: usize) -> Checked<&[u8]> {
    let range = bytes.get(offset..).and_then(|rest| rest.get(..length));
    range.ok_or_else(|| format!("it needs {length} bytes from byte {offset} on, of only {}", bytes.len()))
}

/// A document and the bytes that it names.
pub struct Data<'a> {
    pub document: &'a Document,
    /// The `.gltf` or `.glb` file; `None` for a model in memory.
    pub path: Option<&'a Path>,
    /// Set for one model of many. It then gives no warnings of its own, and survives a lost image.
    pub remarks: Option<&'a Remarks>,
    binary: Option<&'a [u8]>,
    buffers: Vec<Lazy>,
    unpacked_views: Vec<Lazy>,
    unpacked_accessors: Vec<Lazy>,
}

impl<'a> Data<'a> {
    pub fn new(document: &'a Document, binary: Option<&'a [u8]>, path: Option<&'a Path>) -> Checked<Self> {
        check_sizes(document)?;
        let cells = |count| vec![Lazy::new(); count];
        Ok(Self {
            document,
            path,
            remarks: None,
            binary,
            buffers: cells(document.buffers.len()),
            unpacked_views: cells(document.buffer_views.len()),
            unpacked_accessors: cells(document.accessors.len()),
        })
    }

    /// Gives one warning for any number of `cases` of one kind.
    pub fn warn(&self, cases: impl IntoIterator<Item = String>) {
        match self.remarks {
            Some(remarks) => remarks.notes().warnings.extend(cases),
            None => warn_once(self.path, cases),
        }
    }

    /// Goes on without an image that cannot be read, if this model may.
    pub fn excuse_image<T>(&self, image: Checked<T>) -> Checked<Option<T>> {
        match (image, self.remarks) {
            (Err(cause), Some(remarks)) => {
                remarks.notes().lost_images.push(cause);
                Ok(None)
            }
            (image, _) => image.map(Some),
        }
    }

    fn buffer(&self, index: Int) -> Checked<&[u8]> {
        let buffer = index.pick(&self.document.buffers, "buffer")?;
        let Some(uri) = &buffer.uri else {
            let binary = self.binary.filter(|_| index.0 == 0);
            return binary.ok_or_else(|| format!("buffer {} has no URI and no GLB chunk", index.0));
        };
        let read = || {
            let location = Location::of(uri, self.path)?;
            let length = buffer.byte_length.0;
            let bytes = location.read(Some(length as u64))?;
            if bytes.len() >= length {
                return Ok(bytes);
            }
            let name = if matches!(location, Location::File(_)) { uri } else { "its data URI" };
            Err(format!("{name} is truncated: it has {} of {length} bytes", bytes.len()))
        };
        once(&self.buffers[index.0], read).within(|| format!("buffer {}", index.0))
    }

    /// The files that buffers have been read from so far.
    pub fn buffer_files(&self) -> impl Iterator<Item = PathBuf> {
        let read = self.document.buffers.iter().zip(&self.buffers).filter(|(_, cell)| cell.get().is_some());
        read.filter_map(|(buffer, _)| Location::of(buffer.uri.as_ref()?, self.path).ok()?.into_path())
    }

    /// The bytes of a buffer view, decompressed.
    pub fn view(&self, index: Int) -> Checked<&[u8]> {
        let view = index.pick(&self.document.buffer_views, "buffer view")?;
        let range = |buffer, offset: Int, length: Int| slice(self.buffer(buffer)?, offset.0, length.0);
        match &view.extensions.meshopt {
            None => range(view.buffer, view.byte_offset, view.byte_length),
            Some(packed) => once(&self.unpacked_views[index.0], || {
                meshopt::decode(packed, range(packed.buffer, packed.byte_offset, packed.byte_length)?)
            }),
        }
        .within(|| format!("buffer view {}", index.0))
    }

    /// An accessor whose every element is known to be there.
    pub fn accessor(&self, index: Int) -> Checked<Accessor<'_>> {
        let accessor = index.pick(&self.document.accessors, "accessor")?;
        match &accessor.sparse {
            None => self.dense(accessor),
            Some(sparse) => once(&self.unpacked_accessors[index.0], || self.substitute(accessor, sparse))
                .map(|bytes| Accessor::new(accessor, bytes, accessor.element_bytes())),
        }
        .within(|| format!("accessor {}", index.0))
    }

    fn dense(&self, accessor: &schema::Accessor) -> Checked<Accessor<'_>> {
        let count = accessor.count.0;
        let size = accessor.element_bytes();
        let Some(view) = accessor.buffer_view else {
            limits::check_count(
                count as u64,
                limits::MAX_IMPLICIT_ELEMENTS,
                "elements without a buffer view",
            )?;
            return Ok(Accessor::new(accessor, &ZERO_ELEMENT, 0));
        };
        let bytes = self.view(view)?;
        let stride = match self.document.buffer_views[view.0].byte_stride.0 {
            0 => size,
            stride if stride < size => return Err(format!("a stride of {stride} is less than an element")),
            stride => stride,
        };
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        Ok(Accessor::new(accessor, slice(bytes, accessor.byte_offset.0, length)?, stride))
    }

    /// Packs an accessor's elements tightly, with its sparse values in place.
    fn substitute(&self, accessor: &schema::Accessor, sparse: &schema::Sparse) -> Checked<Vec<u8>> {
        let part = |part: &schema::SparsePart, size: usize| {
            slice(self.view(part.buffer_view)?, part.byte_offset.0, sparse.count.0.saturating_mul(size))
        };
        limits::check_count(sparse.count.0 as u64, accessor.count.0 as u64, "sparse values")?;
        let size = accessor.element_bytes();
        let component = sparse.indices.component_type.ok_or("its sparse indices have no component type")?;
        let indices = part(&sparse.indices, component.bytes()).within(|| "sparse indices")?;
        let indices = Accessor::packed(indices, component, 1).indices()?;
        let values = part(&sparse.values, size).within(|| "sparse values")?;

        let mut bytes = self.dense(accessor)?.to_packed_bytes();
        for (index, value) in indices.into_iter().zip(values.chunks_exact(size)) {
            let element = bytes.chunks_exact_mut(size).nth(index as usize);
            element.ok_or_else(|| format!("sparse index {index} is out of range"))?.copy_from_slice(value);
        }
        Ok(bytes)
    }
}

fn check_sizes(document: &Document) -> Checked<()> {
    let external = document.buffers.iter().filter(|buffer| buffer.uri.is_some());
    let buffer_bytes = limits::total(external.map(|buffer| buffer.byte_length.0 as u64));
    limits::check_bytes(buffer_bytes, limits::MAX_FILE_BYTES, "the buffers")?;

    let packed = document.buffer_views.iter().filter_map(|view| view.extensions.meshopt.as_ref());
    let packed_bytes = packed.map(|view| view.count.0 as u64 * view.byte_stride.0 as u64);
    let sparse = document.accessors.iter().filter(|accessor| accessor.sparse.is_some());
    let sparse_bytes = sparse.map(|accessor| accessor.count.0 as u64 * accessor.element_bytes() as u64);
    let what = "the compressed buffer views and sparse accessors";
    limits::check_bytes(limits::total(packed_bytes.chain(sparse_bytes)), limits::MAX_UNPACKED_BYTES, what)
}
