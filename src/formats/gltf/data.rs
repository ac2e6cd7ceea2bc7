//! Buffers, buffer views and accessors. They are checked when first needed, and their bytes stay where they are.

use super::accessor::Accessor;
use super::bytes::Bytes;
use super::open_file::OpenFile;
use super::remarks::Remarks;
use super::schema::{self, Component, Document, Int};
use super::{limits, meshopt};
use crate::formats::report::{Checked, Within, warn_once};
use crate::formats::uri::Location;
use crate::scene::batches::BATCH;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Every element of an accessor without a buffer view. The largest is a 4x4 matrix of floats.
const ZERO_ELEMENT: [u8; 64] = [0; 64];

/// A model keeps the files of this many buffers open. A process may have as few as 256 in all.
const MAX_OPEN_BUFFERS: usize = 8;

/// A value that the first thread to want it makes. Others wait for it, so making it must not wait for them.
type Lazy<T> = OnceLock<Checked<T>>;

fn once<T>(cell: &Lazy<T>, make: impl FnOnce() -> Checked<T>) -> Checked<&T> {
    cell.get_or_init(make).as_ref().map_err(String::clone)
}

/// The bytes of the few items of a list that have to be unpacked, by their indices.
type Unpacked = FxHashMap<usize, Lazy<Vec<u8>>>;

fn cells_for<T: Sync>(list: &[T], is_packed: impl Fn(&T) -> bool + Sync) -> Unpacked {
    let packed = list.par_iter().with_min_len(BATCH).positions(&is_packed);
    packed.map(|index| (index, Lazy::new())).collect()
}

/// A buffer that has a URI.
enum Buffer {
    Inline(Vec<u8>),
    File(OpenFile),
}

impl Buffer {
    fn bytes(&self) -> Bytes<'_> {
        match self {
            Self::Inline(bytes) => Bytes::Memory(bytes),
            Self::File(file) => Bytes::of_file(file),
        }
    }
}

/// A document and the bytes that it names.
pub struct Data<'a> {
    pub document: &'a Document,
    /// The `.gltf` or `.glb` file; `None` for a model in memory.
    pub path: Option<&'a Path>,
    /// Set for one model of many. It then gives no warnings of its own, and survives a lost image.
    pub remarks: Option<&'a Remarks>,
    binary: Option<Bytes<'a>>,
    buffers: Vec<Lazy<Buffer>>,
    unpacked_views: Unpacked,
    unpacked_accessors: Unpacked,
}

impl<'a> Data<'a> {
    pub fn new(document: &'a Document, binary: Option<Bytes<'a>>, path: Option<&'a Path>) -> Checked<Self> {
        let data = Self {
            document,
            path,
            remarks: None,
            binary,
            buffers: document.buffers.iter().map(|_| Lazy::new()).collect(),
            unpacked_views: cells_for(&document.buffer_views, |view| view.extensions.meshopt.is_some()),
            unpacked_accessors: cells_for(&document.accessors, |accessor| accessor.sparse.is_some()),
        };
        data.check_sizes()?;
        Ok(data)
    }

    fn check_sizes(&self) -> Checked<()> {
        let document = self.document;
        let external = document.buffers.iter().filter(|buffer| buffer.uri.is_some());
        let buffer_bytes = limits::total(external.map(|buffer| buffer.byte_length.0.into()));
        limits::check_size(buffer_bytes, limits::MAX_FILE_BYTES, "the buffers")?;

        let views = self.unpacked_views.keys().map(|&index| &document.buffer_views[index]);
        let packed = views.filter_map(|view| view.extensions.meshopt.as_ref());
        let packed_bytes = packed.map(|view| u64::from(view.count.0) * u64::from(view.byte_stride.0));
        let sparse = self.unpacked_accessors.keys().map(|&index| &document.accessors[index]);
        let sparse_bytes =
            sparse.map(|accessor| u64::from(accessor.count.0) * accessor.element_bytes() as u64);
        let what = "the compressed buffer views and sparse accessors";
        limits::check_bytes(limits::total(packed_bytes.chain(sparse_bytes)), limits::MAX_UNPACKED_BYTES, what)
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

    fn buffer(&self, index: Int) -> Checked<Bytes<'_>> {
        let buffer = index.pick(&self.document.buffers, "buffer")?;
        let Some(uri) = &buffer.uri else {
            let binary = self.binary.filter(|_| index.0 == 0);
            return binary.ok_or_else(|| format!("buffer {} has no URI and no GLB chunk", index.0));
        };
        let open = || self.open_buffer(index, uri, buffer.byte_length.get());
        once(&self.buffers[index.get()], open).map(Buffer::bytes).within(|| format!("buffer {}", index.0))
    }

    fn open_buffer(&self, index: Int, uri: &str, length: usize) -> Checked<Buffer> {
        let (buffer, name) = match Location::of(uri, self.path)? {
            Location::File(path) => {
                let mut file = OpenFile::new(&path, length as u64).within(|| path.display())?;
                if index.get() >= MAX_OPEN_BUFFERS {
                    file.close_between_reads();
                }
                (Buffer::File(file), uri)
            }
            inline => (Buffer::Inline(inline.read()?), "its data URI"),
        };
        match buffer.bytes().len() {
            found if found < length => Err(format!("{name} is truncated: it has {found} of {length} bytes")),
            _ => Ok(buffer),
        }
    }

    /// The files that buffers have been read from so far.
    pub fn buffer_files(&self) -> impl Iterator<Item = PathBuf> {
        let read = self.document.buffers.iter().zip(&self.buffers).filter(|(_, cell)| cell.get().is_some());
        read.filter_map(|(buffer, _)| Location::of(buffer.uri.as_ref()?, self.path).ok()?.into_path())
    }

    /// The bytes of a buffer view, decompressed.
    pub fn view(&self, index: Int) -> Checked<Bytes<'_>> {
        let view = index.pick(&self.document.buffer_views, "buffer view")?;
        let range = |buffer, offset: Int, length: Int| self.buffer(buffer)?.slice(offset.get(), length.get());
        match &view.extensions.meshopt {
            None => range(view.buffer, view.byte_offset, view.byte_length),
            Some(packed) => once(&self.unpacked_views[&index.get()], || {
                let encoded = range(packed.buffer, packed.byte_offset, packed.byte_length)?;
                encoded.with(|bytes| meshopt::decode(packed, bytes))?
            })
            .map(|bytes| Bytes::Memory(bytes)),
        }
        .within(|| format!("buffer view {}", index.0))
    }

    /// An accessor whose every element is known to be there.
    pub fn accessor(&self, index: Int) -> Checked<Accessor<'_>> {
        let accessor = index.pick(&self.document.accessors, "accessor")?;
        match &accessor.sparse {
            None => self.dense(accessor),
            Some(sparse) => {
                once(&self.unpacked_accessors[&index.get()], || self.substitute(accessor, sparse))
                    .map(|bytes| Accessor::new(accessor, Bytes::Memory(bytes), accessor.element_bytes()))
            }
        }
        .within(|| format!("accessor {}", index.0))
    }

    fn dense(&self, accessor: &schema::Accessor) -> Checked<Accessor<'_>> {
        let count = accessor.count.get();
        let size = accessor.element_bytes();
        let Some(view) = accessor.buffer_view else {
            limits::check_count(
                count as u64,
                limits::MAX_IMPLICIT_ELEMENTS,
                "elements without a buffer view",
            )?;
            return Ok(Accessor::new(accessor, Bytes::Memory(&ZERO_ELEMENT), 0));
        };
        let bytes = self.view(view)?;
        let stride = match self.document.buffer_views[view.get()].byte_stride.get() {
            0 => size,
            stride if stride < size => return Err(format!("a stride of {stride} is less than an element")),
            stride => stride,
        };
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        Ok(Accessor::new(accessor, bytes.slice(accessor.byte_offset.get(), length)?, stride))
    }

    /// Packs an accessor's elements tightly, with its sparse values in place.
    fn substitute(&self, accessor: &schema::Accessor, sparse: &schema::Sparse) -> Checked<Vec<u8>> {
        let part = |part: &schema::SparsePart, size: usize| {
            let length = sparse.count.get().saturating_mul(size);
            self.view(part.buffer_view)?.slice(part.byte_offset.get(), length)?.read()
        };
        limits::check_count(sparse.count.0.into(), accessor.count.0.into(), "sparse values")?;
        let size = accessor.element_bytes();
        let component = sparse.indices.component_type.ok_or("its sparse indices have no component type")?;
        let indices = part(&sparse.indices, component.bytes()).within(|| "sparse indices")?;
        let indices = sparse_indices(&indices, component)?;
        let values = part(&sparse.values, size).within(|| "sparse values")?;

        let mut bytes = self.dense(accessor)?.to_packed_bytes()?;
        for (index, value) in indices.zip(values.chunks_exact(size)) {
            let element = bytes.chunks_exact_mut(size).nth(index);
            element.ok_or_else(|| format!("sparse index {index} is out of range"))?.copy_from_slice(value);
        }
        Ok(bytes)
    }
}

/// [`Accessor::indices`] would use other threads, which may be waiting for this accessor.
fn sparse_indices(bytes: &[u8], component: Component) -> Checked<impl Iterator<Item = usize>> {
    if !matches!(component, Component::U8 | Component::U16 | Component::U32) {
        return Err("sparse indices must be unsigned integers".into());
    }
    let little_endian = |bytes: &[u8]| bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte));
    Ok(bytes.chunks_exact(component.bytes()).map(little_endian))
}
