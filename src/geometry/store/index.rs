//! The end of a file of the cache, which says what is in it.
//!
//! A file holds the pieces' records, the list of pieces, the list of decal layers, and a footer. Each has a checksum.

use super::key::Key;
use super::records::{Record, Store, Writer};
use crate::geometry::packed::{PackedPiece, RECORDS, Summary};
use crate::geometry::scene_geometry::PreparedMeshes;
use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use positioned_io::{RandomAccessFile, ReadAt};
use rayon::prelude::*;
use std::fs::File;
use std::sync::Arc;

#[repr(C, packed)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Entry {
    records: [Record; RECORDS],
    summary: Summary,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Footer {
    key: u128,
    entries: Record,
    decal_layers: Record,
}

/// After all the pieces.
pub(super) fn write(writer: &Writer, key: Key, prepared: &PreparedMeshes) {
    let entry = |piece: &Arc<PackedPiece>| Entry { records: piece.records, summary: piece.summary };
    let entries: Vec<Entry> = prepared.pieces.iter().map(entry).collect();
    let layers: Vec<[u32; 2]> =
        prepared.decal_layers.iter().map(|&(index, layer)| [index, layer.into()]).collect();
    let (_, [entries, decal_layers]) = writer.write([cast_slice(&entries), cast_slice(&layers)]);
    writer.write([bytes_of(&Footer { key: key.0, entries, decal_layers })]);
}

/// `None` if the file is not that of `key`, or any part of it is damaged.
pub(super) fn read(file: File, key: Key) -> Option<PreparedMeshes> {
    let length = file.metadata().ok()?.len();
    let mut footer = Footer::zeroed();
    file.read_exact_at(length.checked_sub(size_of::<Footer>() as u64)?, bytemuck::bytes_of_mut(&mut footer))
        .ok()?;
    if footer.key != key.0 || footer.entries.bytes > length || footer.decal_layers.bytes > length {
        return None;
    }
    let file = Arc::new(RandomAccessFile::try_new(file).ok()?);
    let store = || Store::File(file.clone());
    let entries: Vec<Entry> = store().try_read(&footer.entries).ok()?;
    let layers: Vec<[u32; 2]> = store().try_read(&footer.decal_layers).ok()?;
    let is_sound =
        entries.par_iter().map_init(Vec::new, |buffer, entry| is_intact(&file, entry.records, buffer));
    if !is_sound.all(|is_sound| is_sound) {
        return None;
    }
    let piece = |Entry { records, summary }| Arc::new(PackedPiece { summary, records, store: store() });
    Some(PreparedMeshes {
        pieces: entries.into_par_iter().map(piece).collect(),
        decal_layers: layers.into_iter().map(|[index, layer]| (index, layer as u8)).collect(),
    })
}

/// The records follow each other, so one read fetches them all.
fn is_intact(file: &RandomAccessFile, records: [Record; RECORDS], buffer: &mut Vec<u8>) -> bool {
    let start = records[0].offset;
    buffer.resize(records.iter().map(|record| record.bytes as usize).sum(), 0);
    if file.read_exact_at(start, buffer).is_err() {
        return false;
    }
    let part = |record: &Record| {
        buffer.get(record.offset.wrapping_sub(start) as usize..)?.get(..record.bytes as usize)
    };
    records.iter().all(|record| part(record).is_some_and(|bytes| record.matches(bytes)))
}
