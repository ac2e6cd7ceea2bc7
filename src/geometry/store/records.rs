//! Runs of bytes that many threads write and read at once.

use crate::{Error, Result};
use bytemuck::{Pod, Zeroable};
use positioned_io::{RandomAccessFile, ReadAt, WriteAt};
use std::fs::File;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use xxhash_rust::xxh3::xxh3_64;

/// Where some bytes are in their store.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(in crate::geometry) struct Record {
    pub(super) offset: u64,
    pub(super) bytes: u64,
    checksum: u64,
}

impl Record {
    pub(super) fn of(bytes: &[u8], offset: u64) -> Self {
        Self { offset, bytes: bytes.len() as u64, checksum: xxh3_64(bytes) }
    }

    pub(super) fn matches(&self, bytes: &[u8]) -> bool {
        xxh3_64(bytes) == self.checksum
    }
}

pub(in crate::geometry) enum Store {
    Memory(Vec<u8>),
    /// It stays readable even if it is evicted from the cache.
    File(Arc<RandomAccessFile>),
}

impl Store {
    pub fn read<T: Pod>(&self, record: &Record) -> Result<Vec<T>> {
        self.try_read(record).map_err(|error| {
            Error::Input(format!(
                "the scene's prepared geometry cannot be read back ({error}); open the scene again"
            ))
        })
    }

    pub(super) fn try_read<T: Pod>(&self, record: &Record) -> io::Result<Vec<T>> {
        let mut values: Vec<T> = bytemuck::zeroed_vec(record.bytes as usize / size_of::<T>());
        let bytes = bytemuck::cast_slice_mut(&mut values);
        match self {
            Self::Memory(all) => all.read_exact_at(record.offset, bytes)?,
            Self::File(file) => file.read_exact_at(record.offset, bytes)?,
        }
        if record.matches(bytes) { Ok(values) } else { Err(io::Error::other("its file has changed")) }
    }
}

/// Appends to a file. Without one, or once the disk is full, it keeps the bytes in memory.
#[derive(Default)]
pub(in crate::geometry) struct Writer {
    file: Option<Arc<RandomAccessFile>>,
    length: AtomicU64,
    has_failed: AtomicBool,
}

impl Writer {
    pub fn new(file: Option<File>) -> Self {
        Self {
            file: file.and_then(|file| RandomAccessFile::try_new(file).ok()).map(Arc::new),
            ..Self::default()
        }
    }

    /// Whether all that it was given is in its file.
    pub(super) fn is_whole(&self) -> bool {
        self.file.is_some() && !self.has_failed.load(Ordering::Relaxed)
    }

    /// The parts follow each other.
    pub fn write<const N: usize>(&self, parts: [&[u8]; N]) -> (Store, [Record; N]) {
        let bytes = parts.concat();
        let (store, mut offset) = match self.append(&bytes) {
            Some((file, offset)) => (Store::File(file), offset),
            None => (Store::Memory(bytes), 0),
        };
        let records = parts.map(|part| {
            let record = Record::of(part, offset);
            offset += record.bytes;
            record
        });
        (store, records)
    }

    fn append(&self, bytes: &[u8]) -> Option<(Arc<RandomAccessFile>, u64)> {
        let file = self.file.as_ref().filter(|_| self.is_whole())?;
        let offset = self.length.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        if let Err(error) = (&**file).write_all_at(offset, bytes) {
            if !self.has_failed.swap(true, Ordering::Relaxed) {
                tracing::warn!(
                    "prepared geometry is kept in memory, since it cannot be written to the disk: {error}"
                );
            }
            return None;
        }
        Some((file.clone(), offset))
    }
}
