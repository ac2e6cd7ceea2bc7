//! Reads parts of a file from many threads at once, without holding the whole of it.
//!
//! A city can have millions of accessors of a few hundred bytes, and asking the system for each would be slow.
//! So each thread reads a window around what it is asked for, and keeps its last few.

use super::limits;
use crate::formats::report::Checked;
use crate::formats::uri;
use positioned_io::ReadAt;
use std::borrow::Cow;
use std::cell::RefCell;
use std::fs::File;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The longest window. It fits into a core's own cache.
pub const WINDOW_BYTES: usize = 1 << 16;
/// A window is at least this long, unless the file ends.
const READ_AHEAD_BYTES: usize = 1 << 14;
/// Each attribute of a mesh, and its indices, may lie in another part of the file.
const WINDOWS_PER_THREAD: usize = 8;
/// A file whose meshes pick their vertices from all over it would be read again and again. After this many times
/// its length, it is held in memory instead.
const MAX_READINGS: usize = 4;

static NEXT_ID: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// The one that was used last is last.
    static WINDOWS: RefCell<Vec<Window>> = const { RefCell::new(Vec::new()) };
}

#[derive(Default)]
struct Window {
    file_id: usize,
    range: Range<usize>,
    /// It may be longer than `range`, from an earlier use.
    bytes: Vec<u8>,
}

pub struct OpenFile {
    /// Tells its windows from those of other files.
    id: usize,
    path: PathBuf,
    /// Without one, the file is opened for each read.
    handle: Option<File>,
    length: usize,
    bytes_read: AtomicUsize,
    whole: OnceLock<Checked<Vec<u8>>>,
}

impl OpenFile {
    /// Opens the file, of which no more than the first `at_most` bytes count.
    pub fn new(path: &Path, at_most: u64) -> Checked<Self> {
        let (handle, length) = uri::open_file(path)?;
        let length = length.min(at_most);
        limits::check_size(length, limits::MAX_FILE_BYTES, "the file")?;
        Ok(Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            path: path.into(),
            handle: Some(handle),
            length: length as usize,
            bytes_read: AtomicUsize::new(0),
            whole: OnceLock::new(),
        })
    }

    /// Gives up the handle, of which a process may have only so many. The file can still be read.
    pub fn close_between_reads(&mut self) {
        self.handle = None;
    }

    pub fn len(&self) -> usize {
        self.length
    }

    /// The bytes of `range`, which lies within the file.
    pub fn read(&self, range: Range<usize>) -> Checked<Cow<'_, [u8]>> {
        match self.whole()? {
            Some(whole) => Ok(whole[range].into()),
            None => Ok(self.read_anew(range)?.into()),
        }
    }

    /// Lends the bytes of `range` to `look`. For a short range that is cheaper than [`read`](Self::read).
    pub fn with<T>(&self, range: Range<usize>, look: impl FnOnce(&[u8]) -> T) -> Checked<T> {
        if range.len() > WINDOW_BYTES || self.whole.get().is_some() {
            return Ok(look(&self.read(range)?));
        }
        let window = match self.take_window(&range) {
            Some(window) => window,
            None if self.whole()?.is_some() => return self.with(range, look),
            None => self.read_window(&range)?,
        };
        let result = look(&window.bytes[range.start - window.range.start..][..range.len()]);
        WINDOWS.with_borrow_mut(|windows| windows.push(window));
        Ok(result)
    }

    /// This thread's window around `range`, if it has one.
    fn take_window(&self, range: &Range<usize>) -> Option<Window> {
        let holds_range = |window: &Window| {
            window.file_id == self.id && window.range.start <= range.start && range.end <= window.range.end
        };
        WINDOWS.with_borrow_mut(|windows| {
            let index = windows.iter().rposition(holds_range)?;
            Some(windows.remove(index))
        })
    }

    fn read_window(&self, wanted: &Range<usize>) -> Checked<Window> {
        let oldest = WINDOWS.with_borrow_mut(|all| (all.len() >= WINDOWS_PER_THREAD).then(|| all.remove(0)));
        let mut bytes = oldest.unwrap_or_default().bytes;
        let start = wanted.start;
        let length = wanted.len().max(READ_AHEAD_BYTES).min(self.length - start);
        if bytes.len() < length {
            bytes.resize(length, 0);
        }
        self.read_into(start, &mut bytes[..length])?;
        Ok(Window { file_id: self.id, range: start..start + length, bytes })
    }

    /// All of the file, once holding it is cheaper than reading it.
    fn whole(&self) -> Checked<Option<&[u8]>> {
        if self.bytes_read.load(Ordering::Relaxed) / MAX_READINGS <= self.length {
            return Ok(None);
        }
        let whole = self.whole.get_or_init(|| self.read_anew(0..self.length));
        whole.as_deref().map(Some).map_err(String::clone)
    }

    fn read_anew(&self, range: Range<usize>) -> Checked<Vec<u8>> {
        limits::check_available(range.len() as u64, "its data")?;
        let mut bytes = vec![0; range.len()];
        self.read_into(range.start, &mut bytes)?;
        Ok(bytes)
    }

    fn read_into(&self, start: usize, bytes: &mut [u8]) -> Checked<()> {
        self.bytes_read.fetch_add(bytes.len(), Ordering::Relaxed);
        let path = self.path.display();
        let result = match &self.handle {
            Some(handle) => handle.read_exact_at(start as u64, bytes),
            None => {
                let (handle, _) = uri::open_file(&self.path).map_err(|cause| format!("{path}: {cause}"))?;
                handle.read_exact_at(start as u64, bytes)
            }
        };
        result.map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => format!("{path} was truncated while it was read"),
            _ => format!("cannot read {path}: {error}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    const LENGTH: usize = 20 * WINDOW_BYTES + 5;

    fn byte_at(position: usize) -> u8 {
        (position % 251) as u8
    }

    fn written() -> tempfile::NamedTempFile {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&(0..LENGTH).map(byte_at).collect::<Vec<_>>()).unwrap();
        file
    }

    #[test]
    fn any_range_is_right_before_and_after_the_file_is_held() {
        let on_disk = written();
        let file = OpenFile::new(on_disk.path(), u64::MAX).unwrap();
        for step in 0..400 {
            let start = step * 700_001 % LENGTH;
            let end = LENGTH.min(start + [0, 1, 300, WINDOW_BYTES, WINDOW_BYTES + 1][step % 5]);
            let expected: Vec<u8> = (start..end).map(byte_at).collect();
            assert_eq!(file.with(start..end, <[u8]>::to_vec).unwrap(), expected);
        }
        assert!(file.whole.get().is_some());
    }

    #[test]
    fn short_ranges_in_order_read_the_file_once() {
        let on_disk = written();
        let file = OpenFile::new(on_disk.path(), u64::MAX).unwrap();
        for position in 0..LENGTH {
            assert_eq!(file.with(position..position + 1, |bytes| bytes[0]), Ok(byte_at(position)));
        }
        assert_eq!(file.bytes_read.into_inner(), LENGTH);
    }

    #[test]
    fn a_file_that_shrinks_gives_a_message() {
        let on_disk = written();
        let mut file = OpenFile::new(on_disk.path(), u64::MAX).unwrap();
        on_disk.as_file().set_len(100).unwrap();
        assert!(file.read(90..110).unwrap_err().contains("truncated while it was read"));
        file.close_between_reads();
        assert!(file.with(90..110, |_| ()).unwrap_err().contains("truncated while it was read"));
    }
}
