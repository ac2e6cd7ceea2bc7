//! Bytes that are in memory or still in their file, so that the rest of the loader need not know which.

use super::open_file::OpenFile;
use crate::formats::report::Checked;
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Bytes<'a> {
    Memory(&'a [u8]),
    File { file: &'a OpenFile, start: usize, length: usize },
}

impl<'a> Bytes<'a> {
    pub fn of_file(file: &'a OpenFile) -> Self {
        Self::File { file, start: 0, length: file.len() }
    }

    pub fn len(self) -> usize {
        match self {
            Self::Memory(bytes) => bytes.len(),
            Self::File { length, .. } => length,
        }
    }

    /// The `length` bytes from `offset` on, if there are that many.
    pub fn slice(self, offset: usize, length: usize) -> Checked<Self> {
        if offset.checked_add(length).is_none_or(|end| end > self.len()) {
            return Err(format!("it needs {length} bytes from byte {offset} on, of only {}", self.len()));
        }
        Ok(match self {
            Self::Memory(bytes) => Self::Memory(&bytes[offset..][..length]),
            Self::File { file, start, .. } => Self::File { file, start: start + offset, length },
        })
    }

    pub fn range(self, range: Range<usize>) -> Checked<Self> {
        self.slice(range.start, range.len())
    }

    /// All of them, to keep.
    pub fn read(self) -> Checked<Cow<'a, [u8]>> {
        match self {
            Self::Memory(bytes) => Ok(bytes.into()),
            Self::File { file, start, length } => file.read(start..start + length),
        }
    }

    /// Lends all of them to `look`. Up to [`WINDOW_BYTES`](super::open_file::WINDOW_BYTES), that allocates nothing.
    pub fn with<T>(self, look: impl FnOnce(&[u8]) -> T) -> Checked<T> {
        match self {
            Self::Memory(bytes) => Ok(look(bytes)),
            Self::File { file, start, length } => file.with(start..start + length, look),
        }
    }

    /// The first `N` bytes and the rest; `None` if there are fewer.
    pub fn split_first_chunk<const N: usize>(self) -> Checked<Option<([u8; N], Self)>> {
        let Some(rest_length) = self.len().checked_sub(N) else { return Ok(None) };
        let mut first = [0; N];
        self.slice(0, N)?.with(|bytes| first.copy_from_slice(bytes))?;
        Ok(Some((first, self.slice(N, rest_length)?)))
    }
}
