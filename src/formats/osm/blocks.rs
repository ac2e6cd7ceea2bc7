//! Splits a PBF file into its blocks and checks their sizes, which osmpbf does not tell.

use crate::formats::gltf::limits::check_bytes;
use crate::formats::report::Checked;
use std::io::Read;

/// The format's own limits.
const MAX_HEADER_BYTES: u64 = 64 << 10;
const MAX_BLOCK_BYTES: u64 = 32 << 20;
/// Of all blocks. It is about 100 million nodes.
const MAX_UNPACKED_BYTES: u64 = 2 << 30;

/// Fields of the messages `BlobHeader` and `Blob`.
const HEADER_DATA_SIZE: u64 = 3;
const BLOB_RAW: u64 = 1;
const BLOB_RAW_SIZE: u64 = 2;
const BLOB_ZLIB_DATA: u64 = 3;

const TRUNCATED: &str = "the file is truncated: a block runs past its end";
const CORRUPT: &str = "it is corrupt, or not OpenStreetMap PBF";

pub struct Block<'a> {
    /// All of it: a length, a header and a blob.
    pub bytes: &'a [u8],
    zlib_data: Option<&'a [u8]>,
    /// As it declares.
    unpacked_bytes: u64,
}

pub fn split(file: &[u8]) -> Checked<Vec<Block<'_>>> {
    let mut blocks = Vec::new();
    let mut rest = file;
    while !rest.is_empty() {
        let block = Block::first_of(rest)?;
        rest = &rest[block.bytes.len()..];
        blocks.push(block);
    }
    let unpacked_bytes = blocks.iter().map(|block| block.unpacked_bytes).sum();
    super::check_growth(file.len() as u64, unpacked_bytes)?;
    check_bytes(unpacked_bytes, MAX_UNPACKED_BYTES, "its unpacked blocks")
        .map_err(|cause| format!("{cause}; cut the town out with `osmium extract`"))?;
    Ok(blocks)
}

impl<'a> Block<'a> {
    fn first_of(file: &'a [u8]) -> Checked<Self> {
        let (header_bytes, rest) = file.split_first_chunk().ok_or(TRUNCATED)?;
        let header_bytes = u32::from_be_bytes(*header_bytes);
        if u64::from(header_bytes) > MAX_HEADER_BYTES {
            return Err(CORRUPT.into());
        }
        let (header, rest) = rest.split_at_checked(header_bytes as usize).ok_or(TRUNCATED)?;
        let blob_bytes = check_block_size(field(header, HEADER_DATA_SIZE).ok_or(CORRUPT)?.number)?;
        let (blob, rest) = rest.split_at_checked(blob_bytes as usize).ok_or(TRUNCATED)?;
        let bytes = &file[..file.len() - rest.len()];

        match (field(blob, BLOB_RAW), field(blob, BLOB_RAW_SIZE), field(blob, BLOB_ZLIB_DATA)) {
            (Some(_), ..) => Ok(Self { bytes, zlib_data: None, unpacked_bytes: blob_bytes }),
            (None, Some(size), Some(data)) => Ok(Self {
                bytes,
                zlib_data: Some(data.bytes),
                unpacked_bytes: check_block_size(size.number)?,
            }),
            (None, Some(_), None) => {
                Err("a block is not compressed with zlib; rewrite the file with `osmium cat`".into())
            }
            (None, None, _) => Err(CORRUPT.into()),
        }
    }

    /// Refuses a block that is not as large as it declares, before it takes any memory.
    pub fn check_unpacked_size(&self) -> Checked<()> {
        let Some(data) = self.zlib_data else { return Ok(()) };
        let mut unpacked = flate2::bufread::ZlibDecoder::new(data).take(self.unpacked_bytes + 1);
        match std::io::copy(&mut unpacked, &mut std::io::sink()) {
            Ok(count) if count == self.unpacked_bytes => Ok(()),
            Ok(_) => Err(format!("it does not unpack to the {} bytes that it declares", self.unpacked_bytes)),
            Err(error) => Err(format!("its compressed data is corrupt: {error}")),
        }
    }
}

fn check_block_size(bytes: u64) -> Checked<u64> {
    if bytes > MAX_BLOCK_BYTES {
        return Err(format!(
            "a block of {bytes} bytes is larger than the limit of {} MiB",
            MAX_BLOCK_BYTES >> 20
        ));
    }
    Ok(bytes)
}

/// A protobuf integer, or a length and that many bytes.
struct Field<'a> {
    number: u64,
    bytes: &'a [u8],
}

/// The last field with this `id`, as that is the one that counts.
fn field(mut message: &[u8], id: u64) -> Option<Field<'_>> {
    const WIRE_TYPE_BITS: u32 = 3;
    const LENGTH_DELIMITED: u64 = 2;
    let mut found = None;
    while !message.is_empty() {
        let key = take_varint(&mut message)?;
        let number = take_varint(&mut message)?;
        let has_bytes = key % (1 << WIRE_TYPE_BITS) == LENGTH_DELIMITED;
        let bytes = message.split_off(..if has_bytes { usize::try_from(number).ok()? } else { 0 })?;
        if key >> WIRE_TYPE_BITS == id {
            found = Some(Field { number, bytes });
        }
    }
    found
}

/// Each byte gives seven bits, the lowest first, and its top bit says that more follow.
fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = bytes.split_off_first()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Some(value);
        }
    }
    None
}
