//! Collects the JSON and the bytes of a `.glb`. Vertex data is borrowed from the scene, not copied.

use crate::formats::gltf::codes::{
    self, BINARY_CHUNK, CHUNK_HEADER_BYTES, GLB_HEADER_BYTES, GLB_MAGIC, GLB_VERSION, JSON_CHUNK,
};
use crate::formats::gltf::limits;
use crate::output::Metadata;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

/// Chunks and buffer views begin at multiples of this.
const ALIGNMENT: usize = 4;

/// What a buffer view holds.
#[derive(Clone, Copy)]
pub enum Usage {
    Vertices,
    Indices,
    Other,
}

#[derive(Default)]
pub struct Glb<'a> {
    /// The top-level arrays, by name. As text, a million nodes take a tenth of the memory.
    lists: BTreeMap<&'static str, Vec<Box<RawValue>>>,
    /// The document's members that are not such arrays.
    root: Value,
    extensions: BTreeSet<&'static str>,
    required_extensions: BTreeSet<&'static str>,
    binary: Vec<Cow<'a, [u8]>>,
    binary_length: usize,
}

/// The members of both fields make one JSON object.
#[derive(Serialize)]
struct Document {
    #[serde(flatten)]
    root: Value,
    #[serde(flatten)]
    lists: BTreeMap<&'static str, Vec<Box<RawValue>>>,
}

impl<'a> Glb<'a> {
    /// Appends `item`, without its nulls, to a top-level array and returns its index.
    pub fn add(&mut self, list: &'static str, mut item: Value) -> usize {
        drop_nulls(&mut item);
        let list = self.lists.entry(list).or_default();
        // Only a map whose keys are not strings has no text, and a `Value` holds none.
        list.push(to_raw_value(&item).unwrap_or_default());
        list.len() - 1
    }

    /// Puts an extension's `value` on `owner`.
    pub fn extend(&mut self, owner: &mut Value, name: &'static str, value: Value) {
        self.extensions.insert(name);
        owner["extensions"][name] = value;
    }

    /// Puts an extension's `value`, without its nulls, on the document itself.
    pub fn extend_root(&mut self, name: &'static str, mut value: Value) {
        drop_nulls(&mut value);
        self.extensions.insert(name);
        self.root["extensions"][name] = value;
    }

    /// Says that the file is wrong without the extension `name`.
    pub fn require(&mut self, name: &'static str) {
        self.required_extensions.insert(name);
    }

    pub fn view(&mut self, bytes: Cow<'a, [u8]>, usage: Usage) -> usize {
        let offset = self.binary_length;
        let length = bytes.len();
        let padding = &[0; ALIGNMENT][..length.next_multiple_of(ALIGNMENT) - length];
        self.binary.extend([bytes, padding.into()]);
        self.binary_length += length + padding.len();
        let target = match usage {
            Usage::Vertices => Some(codes::ARRAY_BUFFER),
            Usage::Indices => Some(codes::ELEMENT_ARRAY_BUFFER),
            Usage::Other => None,
        };
        self.add(
            "bufferViews",
            json!({ "buffer": 0, "byteOffset": offset, "byteLength": length, "target": target }),
        )
    }

    /// Stores `u32` indices or vectors of `f32`, and returns their accessor for [`Glb::add`].
    pub fn accessor<T: bytemuck::Pod>(&mut self, items: Cow<'a, [T]>, usage: Usage) -> Value {
        let count = items.len();
        let bytes = match items {
            Cow::Borrowed(items) => Cow::from(bytemuck::cast_slice::<T, u8>(items)),
            Cow::Owned(items) => Cow::from(bytemuck::cast_slice(&items).to_vec()),
        };
        let (component, shape) = match usage {
            Usage::Indices => (codes::UNSIGNED_INT, "SCALAR".into()),
            _ => (codes::FLOAT, format!("VEC{}", size_of::<T>() / size_of::<f32>())),
        };
        let view = self.view(bytes, usage);
        json!({ "bufferView": view, "componentType": component, "type": shape, "count": count })
    }

    /// Adds an accessor for `items`, if there are any.
    pub fn store<T: bytemuck::Pod>(&mut self, items: Cow<'a, [T]>, usage: Usage) -> Option<usize> {
        (!items.is_empty()).then(|| {
            let accessor = self.accessor(items, usage);
            self.add("accessors", accessor)
        })
    }

    /// The file, in parts to write one after another.
    pub fn finish(mut self, metadata: &Metadata) -> Result<Vec<Cow<'a, [u8]>>, String> {
        let text = self.take_json(metadata)?;
        let binary_chunk = if self.binary_length > 0 { CHUNK_HEADER_BYTES + self.binary_length } else { 0 };
        let total = GLB_HEADER_BYTES + CHUNK_HEADER_BYTES + text.len() + binary_chunk;
        let total = u32::try_from(total).map_err(|_| "it is more than the 4 GiB that a .glb holds")?;

        let header = [GLB_MAGIC, GLB_VERSION.to_le_bytes(), total.to_le_bytes()].concat();
        let mut parts = vec![header.into(), chunk_header(text.len(), JSON_CHUNK).into(), text.into()];
        if self.binary_length > 0 {
            parts.push(chunk_header(self.binary_length, BINARY_CHUNK).into());
            parts.extend(self.binary);
        }
        Ok(parts)
    }

    /// The text of the JSON chunk, padded.
    fn take_json(&mut self, metadata: &Metadata) -> Result<Vec<u8>, String> {
        if self.binary_length > 0 {
            self.add("buffers", json!({ "byteLength": self.binary_length }));
        }
        let mut root = self.root.take();
        let generator = concat!("snowcity ", env!("CARGO_PKG_VERSION"));
        root["asset"] = json!({ "version": "2.0", "generator": generator });
        if let Some(copyright) = &metadata.copyright {
            root["asset"]["copyright"] = json!(copyright);
        }
        root["scene"] = json!(0);
        if !self.required_extensions.is_empty() {
            root["extensionsRequired"] = json!(self.required_extensions);
        }
        if !self.extensions.is_empty() {
            root["extensionsUsed"] = json!(self.extensions);
        }
        let document = Document { root, lists: std::mem::take(&mut self.lists) };
        let mut text = serde_json::to_vec(&document).map_err(|error| error.to_string())?;
        limits::check_objects(limits::count_objects(&text))?;
        text.resize(text.len().next_multiple_of(ALIGNMENT), b' ');
        Ok(text)
    }
}

fn chunk_header(length: usize, kind: [u8; 4]) -> Vec<u8> {
    [(length as u32).to_le_bytes(), kind].concat()
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(members) => members.retain(|_, member| {
            drop_nulls(member);
            !member.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
