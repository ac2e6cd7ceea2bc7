//! Reads a subtree file, which says what exists in a few levels of an implicit tree.

use super::binary::Cursor;
use super::failure::Outcome;
use super::files::{self, IndexReader};
use serde_json::Value;
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

const MAGIC: &[u8] = b"subt";

pub struct Subtree {
    pub tiles: Availability,
    /// One for each content of a tile.
    pub contents: Vec<Availability>,
    pub child_subtrees: Availability,
}

/// A bit for each tile or subtree.
pub enum Availability {
    Constant(bool),
    Bitstream { buffer: Rc<[u8]>, range: Range<usize> },
}

impl Availability {
    pub fn has(&self, bit: u64) -> bool {
        match self {
            Self::Constant(all) => *all,
            Self::Bitstream { buffer, range } => {
                let byte = usize::try_from(bit / 8).ok().and_then(|index| buffer[range.clone()].get(index));
                byte.is_some_and(|byte| (byte >> (bit % 8)) & 1 == 1)
            }
        }
    }
}

impl Subtree {
    pub fn read(path: &Path, reader: &mut IndexReader) -> Outcome<Self> {
        let bytes = reader.read(path)?;
        let (json, binary) = split(&bytes)?;
        let json: Value = files::parse_json(json)?;
        let mut buffers =
            Buffers { json: &json, path, reader, internal: binary.into(), external: HashMap::new() };

        let of_extension = &json["extensions"]["3DTILES_multiple_contents"]["contentAvailability"];
        let contents = match (&json["contentAvailability"], of_extension) {
            (_, Value::Array(list)) | (Value::Array(list), _) => list.as_slice(),
            // The first draft has no list, and a subtree without content needs none.
            (only, _) => std::slice::from_ref(only),
        };
        if json["tileAvailability"].is_null() {
            return Err("this is not a subtree: `tileAvailability` is missing".into());
        }
        Ok(Self {
            tiles: buffers.availability(&json["tileAvailability"])?,
            contents: contents.iter().map(|source| buffers.availability(source)).collect::<Outcome<_>>()?,
            child_subtrees: buffers.availability(&json["childSubtreeAvailability"])?,
        })
    }
}

/// The JSON and the binary chunk. A file may also be JSON alone.
fn split(bytes: &[u8]) -> Outcome<(&[u8], &[u8])> {
    let Some(rest) = bytes.strip_prefix(MAGIC) else { return Ok((bytes, &[])) };
    let mut cursor = Cursor { rest };
    let _version = cursor.u32()?;
    let json_length = cursor.u64()?;
    let binary_length = cursor.u64()?;
    Ok((cursor.take(json_length)?, cursor.take(binary_length)?))
}

/// Reads each buffer when it is first needed: others may hold only metadata.
struct Buffers<'a> {
    json: &'a Value,
    path: &'a Path,
    reader: &'a mut IndexReader,
    internal: Rc<[u8]>,
    external: HashMap<usize, Rc<[u8]>>,
}

impl Buffers<'_> {
    fn availability(&mut self, source: &Value) -> Outcome<Availability> {
        let number = |value: &Value| usize::try_from(value.as_u64()?).ok();
        // The second is the first draft's name.
        let Some(index) = number(&source["bitstream"]).or(number(&source["bufferView"])) else {
            return Ok(Availability::Constant(source["constant"] == 1));
        };
        let view = &self.json["bufferViews"][index];
        let broken = || format!("buffer view {index} is missing, or runs past its buffer");
        let start = number(&view["byteOffset"]).unwrap_or(0);
        let length = number(&view["byteLength"]).ok_or_else(broken)?;
        let buffer = self.buffer(number(&view["buffer"]).unwrap_or(0))?;
        let end = start.checked_add(length).filter(|&end| end <= buffer.len()).ok_or_else(broken)?;
        Ok(Availability::Bitstream { buffer, range: start..end })
    }

    fn buffer(&mut self, index: usize) -> Outcome<Rc<[u8]>> {
        let Some(uri) = self.json["buffers"][index]["uri"].as_str() else { return Ok(self.internal.clone()) };
        if !self.external.contains_key(&index) {
            let path = files::resolve(uri, self.path)?;
            let bytes = self.reader.read(&path).map_err(|failure| failure.in_file(&path))?;
            self.external.insert(index, bytes.into());
        }
        Ok(self.external[&index].clone())
    }
}
