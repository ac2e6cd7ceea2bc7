//! Takes a tile's file apart, into glTF models and where each stands in the tile.

use super::binary::Cursor;
use super::failure::{Failure, Outcome};
use super::feature_table::FeatureTable;
use super::instanced::Instances;
use super::{files, limits};
use crate::formats::outside::folder_of;
use glam::DVec3;
use serde::de::IgnoredAny;
use std::path::{Path, PathBuf};

/// Every kind of tile begins with its magic word, its version and its length.
pub const HEADER_BYTES: usize = 12;
const MAGIC_WORDS: [&[u8]; 5] = [b"b3dm", b"i3dm", b"cmpt", b"pnts", b"glTF"];

/// A length of this much or more is text: the header has ended before it.
const MIN_TEXT_AS_LENGTH: usize = (b' ' as usize) << 24;

/// Where a model is. Equal sources hold equal models.
#[derive(PartialEq, Eq, Hash)]
pub enum Source {
    /// A model may name files, so its folder is a part of it.
    Embedded {
        bytes: Vec<u8>,
        folder: PathBuf,
    },
    File(PathBuf),
}

pub struct Part {
    pub source: Source,
    pub instances: Instances,
}

#[derive(Default)]
pub struct Payload {
    pub parts: Vec<Part>,
    pub point_clouds: usize,
}

pub fn has_magic(bytes: &[u8]) -> bool {
    MAGIC_WORDS.iter().any(|word| bytes.starts_with(word))
}

/// Refuses a glTF that is cut short, or of the version that early tiles hold.
pub fn check_gltf(bytes: &[u8]) -> Outcome<()> {
    if files::is_json(bytes) {
        return files::parse_json::<IgnoredAny>(bytes).map(drop);
    }
    let header = Header::of(bytes)?;
    if header.magic == b"glTF" && header.version == 1 {
        return Err(
            "its model is glTF 1.0, and only 2.0 is read; `3d-tiles-tools upgrade` converts it".into()
        );
    }
    Ok(())
}

struct Header<'a> {
    magic: &'a [u8],
    version: usize,
    length: usize,
}

impl<'a> Header<'a> {
    /// That of the tile at the start of `bytes`, which must hold all of it.
    fn of(bytes: &'a [u8]) -> Outcome<Self> {
        if bytes.is_empty() {
            return Err("it is empty".into());
        }
        if !has_magic(bytes) {
            return Err("this is not b3dm, i3dm, cmpt or glTF".into());
        }
        let mut cursor = Cursor { rest: bytes };
        let header =
            Self { magic: cursor.take(size_of::<u32>())?, version: cursor.u32()?, length: cursor.u32()? };
        if header.length > bytes.len() {
            let cause = format!("a header says {} bytes, and there are {}", header.length, bytes.len());
            return Err(Failure::truncated(cause));
        }
        Ok(header)
    }
}

impl Payload {
    pub fn read(path: &Path) -> Outcome<Self> {
        let bytes = files::read(path)?;
        let mut payload = Self::default();
        if files::is_json(&bytes) {
            payload.add_model(&bytes, path, Instances::one_at(DVec3::ZERO))?;
        } else {
            payload.add_tile(&bytes, path, 0)?;
        }
        Ok(payload)
    }

    fn add_tile(&mut self, bytes: &[u8], path: &Path, nesting: usize) -> Outcome<()> {
        let header = Header::of(bytes)?;
        let body = Cursor { rest: &bytes[HEADER_BYTES..] };
        match header.magic {
            b"b3dm" => self.add_batched(body, path),
            b"i3dm" => self.add_instanced(body, path),
            b"cmpt" => self.add_composite(body, path, nesting),
            b"pnts" => {
                self.point_clouds += 1;
                Ok(())
            }
            _ => self.add_model(bytes, path, Instances::one_at(DVec3::ZERO)),
        }
    }

    fn add_batched(&mut self, mut body: Cursor, path: &Path) -> Outcome<()> {
        let lengths = batched_table_lengths(&mut body)?;
        let table = take_tables(&mut body, lengths)?;
        self.add_model(body.rest, path, Instances::one_at(table.center()?))
    }

    fn add_instanced(&mut self, mut body: Cursor, path: &Path) -> Outcome<()> {
        let lengths = table_lengths(&mut body)?;
        let is_embedded = body.u32()? != 0;
        let instances = Instances::new(&take_tables(&mut body, lengths)?)?;
        if is_embedded {
            return self.add_model(body.rest, path, instances);
        }
        let uri = String::from_utf8_lossy(body.rest);
        let file = files::resolve(uri.trim_matches([' ', '\0']), path)?;
        // Tiles in many folders reach one model by as many paths.
        let folder = files::identity(folder_of(&file)).map_err(|failure| failure.in_file(&file))?;
        let source = Source::File(folder.join(file.file_name().unwrap_or_default()));
        self.parts.push(Part { source, instances });
        Ok(())
    }

    fn add_composite(&mut self, mut body: Cursor, path: &Path, nesting: usize) -> Outcome<()> {
        if nesting >= limits::MAX_NESTING {
            return Err(Failure::Refused(format!(
                "its composites are more than {} deep",
                limits::MAX_NESTING
            )));
        }
        for _ in 0..body.u32()? {
            let length = Header::of(body.rest)?.length;
            self.add_tile(body.take(length)?, path, nesting + 1)?;
        }
        Ok(())
    }

    fn add_model(&mut self, bytes: &[u8], path: &Path, instances: Instances) -> Outcome<()> {
        // Some writers pad their tables without counting it.
        let padding = bytes.iter().take_while(|byte| matches!(byte, b' ' | 0)).count();
        let bytes = &bytes[padding..];
        check_gltf(bytes)?;
        let source = Source::Embedded { bytes: bytes.into(), folder: folder_of(path).into() };
        self.parts.push(Part { source, instances });
        Ok(())
    }
}

/// The bytes of JSON and of binary data in the feature table, and then in the batch table.
type TableLengths = [usize; 4];

fn table_lengths(body: &mut Cursor) -> Outcome<TableLengths> {
    Ok([body.u32()?, body.u32()?, body.u32()?, body.u32()?])
}

/// Before version 1.0, b3dm had two shorter headers, and no feature table.
fn batched_table_lengths(body: &mut Cursor) -> Outcome<TableLengths> {
    let (word_count, lengths) = match table_lengths(&mut Cursor { rest: body.rest })? {
        [_batch_count, json, next, _] if next >= MIN_TEXT_AS_LENGTH => (2, [0, 0, json, 0]),
        [json, binary, _batch_count, next] if next >= MIN_TEXT_AS_LENGTH => (3, [0, 0, json, binary]),
        lengths => (lengths.len(), lengths),
    };
    body.take(word_count * size_of::<u32>())?;
    Ok(lengths)
}

/// The batch table holds no geometry, and is passed over.
fn take_tables<'a>(body: &mut Cursor<'a>, lengths: TableLengths) -> Outcome<FeatureTable<'a>> {
    let [json, binary, batch_json, batch_binary] = lengths;
    let table = FeatureTable::new(body.take(json)?, body.take(binary)?)?;
    body.take(batch_json)?;
    body.take(batch_binary)?;
    Ok(table)
}
