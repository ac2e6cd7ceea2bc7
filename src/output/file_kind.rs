//! Tells files apart by what they hold, so that an output replaces only its own kind.

use super::atomic::{cannot_write, write_atomically};
use crate::{Error, Result};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

/// How much of a file [`head`] reads.
const HEAD_BYTES: u64 = 64 << 10;

/// A binary glTF model.
pub const GLB: FileKind = FileKind::new("a binary glTF model", |file| head(file).starts_with(b"glTF"));

/// A kind of output, and how to know a file of that kind.
#[derive(Clone, Copy, Debug)]
pub struct FileKind {
    name: &'static str,
    recognizes: fn(File) -> bool,
}

impl FileKind {
    /// `name` ends the sentence "this file is not ...".
    pub(crate) const fn new(name: &'static str, recognizes: fn(File) -> bool) -> Self {
        Self { name, recognizes }
    }

    /// Refuses `path` if it holds something of another kind. An empty file holds nothing to lose.
    pub fn check_replaceable(self, path: &Path) -> Result<()> {
        let has_contents = path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0);
        if !has_contents {
            return Ok(());
        }
        let old = File::open(path).map_err(|error| cannot_write(path, error))?;
        if (self.recognizes)(old) {
            return Ok(());
        }
        Err(Error::Input(format!(
            "{} exists and is not {}, so it is left as it is; choose another output, or remove it first",
            path.display(),
            self.name
        )))
    }

    /// As [`write_atomically`], but it refuses to replace a file of another kind.
    pub fn write(self, path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.check_replaceable(path)?;
        write_atomically(path, fill)
    }
}

/// The first bytes of `file`.
pub(crate) fn head(file: File) -> Vec<u8> {
    let mut bytes = Vec::new();
    // What cannot be read is of no known kind.
    let _ = file.take(HEAD_BYTES).read_to_end(&mut bytes);
    bytes
}
