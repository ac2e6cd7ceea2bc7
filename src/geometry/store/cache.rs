//! The folder of prepared geometry.
//!
//! An entry is written under a temporary name, and renamed once it is whole. So a run never sees half of another's, and
//! a failure costs only the time to prepare the scene again.

use super::index;
use super::key::Key;
use super::records::Writer;
use crate::geometry::scene_geometry::PreparedMeshes;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use tempfile::NamedTempFile;

const MAX_BYTES: u64 = 8 << 30;
const ENTRY_SUFFIX: &str = ".geometry";
const UNFINISHED_SUFFIX: &str = ".unfinished";

pub(crate) struct Cache {
    pub(in crate::geometry) folder: PathBuf,
    /// The entries that have gone unused longest make room for others.
    pub(in crate::geometry) max_bytes: u64,
}

impl Cache {
    /// `None` for a user who has no cache folder.
    pub fn of_user() -> Option<Self> {
        Some(Self { folder: dirs::cache_dir()?.join("snowcity").join("geometry"), max_bytes: MAX_BYTES })
    }

    fn path_of(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{key}{ENTRY_SUFFIX}"))
    }

    pub(in crate::geometry) fn open(&self, key: Key) -> Option<PreparedMeshes> {
        let path = self.path_of(key);
        let prepared = index::read(File::open(&path).ok()?, key)?;
        // That fails in a cache that may only be read, which is no harm.
        let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(prepared)
    }

    /// Keeps what `prepare` writes. `None`, with nothing done, if no file can be made in the folder.
    pub(in crate::geometry) fn fill(
        &self,
        key: Key,
        prepare: impl FnOnce(&Writer) -> PreparedMeshes,
    ) -> Option<PreparedMeshes> {
        fs::create_dir_all(&self.folder).ok()?;
        let unfinished = NamedTempFile::with_suffix_in(UNFINISHED_SUFFIX, &self.folder).ok()?;
        let (file, path) = unfinished.into_parts();
        let lock = file.try_clone().ok()?;
        // Not every file system has locks.
        let _ = lock.try_lock();
        self.evict();
        let writer = Writer::new(Some(file));
        let prepared = prepare(&writer);
        index::write(&writer, key, &prepared);
        if writer.is_whole() {
            // If that fails the file is removed, but can still be read.
            let _ = path.persist(self.path_of(key));
        }
        let _ = lock.unlock();
        self.evict();
        Some(prepared)
    }

    /// Other runs may do the same at once, so a file that has gone is no error.
    fn evict(&self) -> Option<()> {
        let mut entries = Vec::new();
        for file in fs::read_dir(&self.folder).ok()?.flatten() {
            let Ok((used, bytes)) = file.metadata().and_then(|about| Ok((about.modified()?, about.len())))
            else {
                continue;
            };
            let name = file.file_name().to_string_lossy().into_owned();
            if name.ends_with(ENTRY_SUFFIX) {
                entries.push((used, bytes, file.path()));
            } else if name.ends_with(UNFINISHED_SUFFIX) && is_abandoned(&file.path()) {
                let _ = fs::remove_file(file.path());
            }
        }
        entries.sort();
        let mut room = self.max_bytes;
        for (_, bytes, path) in entries.into_iter().rev() {
            match room.checked_sub(bytes) {
                Some(left) => room = left,
                None => drop(fs::remove_file(path)),
            }
        }
        Some(())
    }
}

/// Its writer holds a lock on it, which ends with the process.
fn is_abandoned(unfinished: &Path) -> bool {
    File::open(unfinished).is_ok_and(|file| !matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
}
