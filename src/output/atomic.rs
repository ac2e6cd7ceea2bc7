//! Writes a file under a temporary name, and then renames it.

use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};
use tempfile::NamedTempFile;

/// Each temporary file holds this for reading, for as long as it exists.
static TEMPORARY_FILES: RwLock<()> = RwLock::new(());

/// Lets `fill` write a temporary file beside `path`, then renames it to `path`.
///
/// A symbolic link is followed. A pipe or a device, such as `/dev/null`, is written in place.
/// It replaces any file; [`FileKind::write`](super::FileKind::write) looks at the old one first.
pub fn write_atomically(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let write = || {
        if is_stream(path)? {
            return fill_file(&File::create(path)?, fill);
        }
        let destination = destination(path)?;
        let temporary = Temporary::beside(&destination)?;
        fill_file(temporary.file.as_file(), fill)?;
        temporary.file.persist(destination)?;
        Ok(())
    };
    write().map_err(|error| cannot_write(path, error))
}

/// Writes a new file under the first free one of `name(1)`, `name(2)` and so on, which share a folder.
#[cfg(feature = "window")]
pub(crate) fn write_under_free_name(
    name: impl Fn(u64) -> PathBuf,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<PathBuf> {
    let mut number = 1;
    let write = || {
        while name(number).symlink_metadata().is_ok() {
            number += 1;
        }
        let temporary = Temporary::beside(&destination(&name(number))?)?;
        fill_file(temporary.file.as_file(), fill)?;
        temporary.file.persist_noclobber(name(number))?;
        Ok(name(number))
    };
    write().map_err(|error| cannot_write(&name(number), error))
}

/// Fails now if [`write_atomically`] could not create `path`, so that no work is wasted. It changes nothing.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || {
        if !is_stream(path)? {
            Temporary::beside(&destination(path)?)?;
        }
        Ok(())
    };
    check().map_err(|error| cannot_write(path, error))
}

/// Creates `folder` and its parents.
pub fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| cannot_write(folder, error))
}

/// Waits for the files that other threads are writing, and runs `action` before any more are begun.
///
/// A program that ends in `action`, as on a signal, leaves no temporary file.
pub fn between_writes<T>(action: impl FnOnce() -> T) -> T {
    let _no_temporary_files = TEMPORARY_FILES.write().unwrap_or_else(PoisonError::into_inner);
    action()
}

/// The file that a write to `path` makes or replaces, as an absolute path without links.
pub fn destination(path: &Path) -> io::Result<PathBuf> {
    // This fails on a loop of links, so the recursion below ends.
    if fs::exists(path)? {
        return fs::canonicalize(path);
    }
    let path = std::path::absolute(path)?;
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::NotFound)?;
    match fs::read_link(&path) {
        Ok(missing_target) => destination(&folder.join(missing_target)),
        Err(_) => Ok(fs::canonicalize(folder)?.join(name)),
    }
}

/// A file that is removed when dropped, unless it has been renamed.
struct Temporary {
    file: NamedTempFile,
    // Dropped after the file.
    _exists: RwLockReadGuard<'static, ()>,
}

impl Temporary {
    fn beside(destination: &Path) -> io::Result<Self> {
        let exists = TEMPORARY_FILES.read().unwrap_or_else(PoisonError::into_inner);
        let folder = destination.parent().unwrap_or(destination);
        // Unlike tempfile's own files, which are private, this one gets the usual permissions.
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(destination) {
            // Some file systems have no permissions to keep.
            let _ = file.as_file().set_permissions(old.permissions());
        }
        Ok(Self { file, _exists: exists })
    }
}

/// Whether `path` is a pipe or a device. A folder is an error.
fn is_stream(path: &Path) -> io::Result<bool> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(ErrorKind::IsADirectory.into());
    }
    Ok(path.exists() && !path.is_file())
}

fn fill_file(file: &File, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::new(file);
    fill(&mut writer)?;
    writer.flush()
}

pub(super) fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::Output(format!("cannot write {}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result.txt");
        fs::write(&path, "old").unwrap();
        let failure = write_atomically(&path, |writer| {
            writer.write_all(&[0; 100_000])?;
            Err(ErrorKind::StorageFull.into())
        });
        assert!(matches!(failure, Err(Error::Output(message)) if message.contains("result.txt")));
        check_writable(&path).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn folders_and_paths_in_missing_folders_are_not_writable() {
        let folder = tempfile::tempdir().unwrap();
        assert!(check_writable(folder.path()).is_err());
        assert!(check_writable(&folder.path().join("missing/")).is_err());
        assert!(check_writable(&folder.path().join("missing/file")).is_err());
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [file, link, endless] = ["file", "link", "endless"].map(|name| folder.path().join(name));
        symlink("file", &link).unwrap();
        write_atomically(&link, |writer| writer.write_all(b"old")).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        write_atomically(&link, |writer| writer.write_all(b"new")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);

        symlink("endless", &endless).unwrap();
        assert!(check_writable(&endless).is_err());
    }
}
