//! Finds, reads and unpacks the files of a tileset.

use super::failure::{Failure, Outcome};
use super::limits::{self, check_amount};
use crate::formats::encoding::decode_text;
use crate::formats::gltf::limits::{check_count, check_json};
use crate::formats::uri::{Location, read_file};
use crate::messages::shortened;
use flate2::read::GzDecoder;
use serde::de::DeserializeOwned;
use std::collections::HashMap;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// The file that `uri` names in the file `parent`.
pub fn resolve(uri: &str, parent: &Path) -> Outcome<PathBuf> {
    let path_of = |uri: &str| {
        let path = Location::of(uri, Some(parent))?.into_path();
        path.ok_or_else(|| format!("{:?} is inline data, where a file is needed", shortened(uri)))
    };
    let whole = path_of(uri).map_err(Failure::Refused)?;
    check_count(uri.len() as u64, limits::MAX_URI_BYTES, "bytes of a URI").map_err(Failure::Refused)?;
    // A query is meant for a server, but some downloaders keep it in the file's name.
    match uri.split_once(['?', '#']) {
        Some((bare, _)) if !whole.exists() => path_of(bare).map_err(Failure::Refused),
        _ => Ok(whole),
    }
}

/// What all the names of one file have in common.
pub fn identity(path: &Path) -> Outcome<PathBuf> {
    Ok(path.canonicalize().map_err(|error| format!("cannot read the file: {error}"))?)
}

/// Tiles are often stored gzipped under their plain names, ready to be served.
pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    let bytes = read_file(path, None)?;
    if bytes.starts_with(&GZIP_MAGIC) { gunzip(&bytes) } else { Ok(bytes) }
}

fn gunzip(packed: &[u8]) -> Outcome<Vec<u8>> {
    let limit = limits::max_unpacked_bytes(packed.len());
    let mut bytes = Vec::new();
    match GzDecoder::new(packed).take(limit + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 <= limit => Ok(bytes),
        Ok(_) => Err(Failure::Refused(format!(
            "its {} bytes of gzip unpack to more than the limit of {limit}",
            packed.len()
        ))),
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
            Err(Failure::truncated("its gzip ends early"))
        }
        Err(error) => Err(format!("its gzip is corrupt: {error}").into()),
    }
}

pub fn is_json(bytes: &[u8]) -> bool {
    let text = bytes.trim_ascii_start();
    text.starts_with(b"{") || encoding_rs::Encoding::for_bom(bytes).is_some()
}

/// Allows a byte order mark, padding with zeros, and names that are not UTF-8.
pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Outcome<T> {
    check_json(bytes).map_err(Failure::Refused)?;
    let text = decode_text(bytes);
    let mut reader = serde_json::Deserializer::from_str(text.trim_end_matches('\0'));
    serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        if error.inner().is_eof() { Failure::truncated(error) } else { format!("bad JSON: {error}").into() }
    })
}

/// Reads the files that list tiles, within the limits on them all.
#[derive(Default)]
pub struct IndexReader {
    /// Each file that has been read, once.
    pub sources: Vec<PathBuf>,
    /// By identity.
    repeats: HashMap<PathBuf, u64>,
    reads: u64,
    bytes: u64,
}

impl IndexReader {
    pub fn read(&mut self, path: &Path) -> Outcome<Vec<u8>> {
        self.reads += 1;
        check_amount(self.reads, limits::MAX_INDEX_READS, "tilesets and subtrees")?;
        let repeats = self.repeats.entry(identity(path)?).or_default();
        *repeats += 1;
        check_count(*repeats, limits::MAX_REPEATS, "references to this file").map_err(Failure::Refused)?;
        if *repeats == 1 {
            self.sources.push(path.into());
        }
        let bytes = read(path)?;
        self.bytes += bytes.len() as u64;
        check_amount(self.bytes, limits::MAX_INDEX_BYTES, "bytes of tilesets and subtrees")?;
        Ok(bytes)
    }
}
