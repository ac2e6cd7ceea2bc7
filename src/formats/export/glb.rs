//! Collects the JSON and the bytes of a `.glb`. Vertex data is borrowed from the scene, not copied.

use crate::formats::gltf::limits;
use serde_json::{Value, json};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

/// What a buffer view holds.
#[derive(Clone, Copy)]
pub enum Usage {
    Vertices,
    Indices,
    Other,
}

#[derive(Default)]
pub struct Glb<'a> {
    /// The top-level arrays, by name.
    lists: BTreeMap<&'static str, Vec<Value>>,
    extensions: BTreeSet<&'static str>,
    binary: Vec<Cow<'a, [u8]>>,
    binary_length: usize,
}

impl<'a> Glb<'a> {
    /// Appends `item`, without its nulls, to a top-level array and returns its index.
    pub fn add(&mut self, list: &'static str, mut item: Value) -> usize {
        drop_nulls(&mut item);
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    /// Puts an extension's `value` on `owner`.
    pub fn extend(&mut self, owner: &mut Value, name: &'static str, value: Value) {
        self.extensions.insert(name);
        owner["extensions"][name] = value;
    }

    pub fn view(&mut self, bytes: Cow<'a, [u8]>, usage: Usage) -> usize {
        let (offset, length) = (self.binary_length, bytes.len());
        let padding = &[0; 3][..length.next_multiple_of(4) - length];
        self.binary.extend([bytes, padding.into()]);
        self.binary_length += length + padding.len();
        let target = match usage {
            Usage::Vertices => Some(34962),
            Usage::Indices => Some(34963),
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
            Usage::Indices => (5125, "SCALAR".into()),
            _ => (5126, format!("VEC{}", size_of::<T>() / 4)),
        };
        json!({ "bufferView": self.view(bytes, usage), "componentType": component, "type": shape, "count": count })
    }

    /// Adds an accessor for `items`, if there are any.
    pub fn store<T: bytemuck::Pod>(&mut self, items: Cow<'a, [T]>, usage: Usage) -> Option<usize> {
        (!items.is_empty()).then(|| {
            let accessor = self.accessor(items, usage);
            self.add("accessors", accessor)
        })
    }

    /// The file, in parts to write one after another.
    pub fn finish(mut self) -> Result<Vec<Cow<'a, [u8]>>, String> {
        let binary_length = self.binary_length;
        if binary_length > 0 {
            self.add("buffers", json!({ "byteLength": binary_length }));
        }
        let mut document = Value::from_iter(self.lists);
        document["asset"] =
            json!({ "version": "2.0", "generator": concat!("snowcity ", env!("CARGO_PKG_VERSION")) });
        document["scene"] = json!(0);
        if self.extensions.contains(super::nodes::INSTANCING) {
            document["extensionsRequired"] = json!([super::nodes::INSTANCING]);
        }
        if !self.extensions.is_empty() {
            document["extensionsUsed"] = json!(self.extensions);
        }
        let mut text = document.to_string().into_bytes();
        limits::check_json(&text)?;
        text.resize(text.len().next_multiple_of(4), b' ');

        let chunks = 8 + text.len() + if binary_length > 0 { 8 + binary_length } else { 0 };
        let total =
            u32::try_from(12 + chunks).map_err(|_| "the scene is more than the 4 GiB that a .glb holds")?;
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), total.to_le_bytes(), word(text.len()), *b"JSON"];
        let mut parts = vec![header.concat().into(), text.into()];
        if binary_length > 0 {
            parts.push([word(binary_length), *b"BIN\0"].concat().into());
            parts.extend(self.binary);
        }
        Ok(parts)
    }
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
