//! Unpacks gzip as a stream, and stops at a bomb.

use flate2::bufread::MultiGzDecoder;
use std::io::{Error, ErrorKind, Read, Result};

pub const MAGIC: [u8; 2] = [0x1f, 0x8b];

pub struct Unpacker<'a> {
    decoder: MultiGzDecoder<&'a [u8]>,
    packed_bytes: usize,
    unpacked_bytes: u64,
}

impl<'a> Unpacker<'a> {
    pub fn new(packed: &'a [u8]) -> Self {
        Self { decoder: MultiGzDecoder::new(packed), packed_bytes: packed.len(), unpacked_bytes: 0 }
    }
}

impl Read for Unpacker<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => Error::other("the file is truncated: its gzip data ends early"),
            _ => Error::other(format!("its gzip data is corrupt: {error}")),
        })?;
        self.unpacked_bytes += count as u64;
        let consumed = self.packed_bytes - self.decoder.get_ref().len();
        super::check_growth(consumed as u64, self.unpacked_bytes).map_err(Error::other)?;
        Ok(count)
    }
}
