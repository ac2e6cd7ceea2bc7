//! Writes files so that a failure leaves the old one as it was.

use crate::{Error, Result};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Lets `fill` write a temporary file beside `path`, then renames it to `path`.
pub fn write_atomically(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let write = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let create = |path: &Path| std::fs::File::create_new(path);
        let mut file = tempfile::Builder::new().make_in(folder.unwrap_or(Path::new(".")), create)?;
        let mut writer = BufWriter::new(file.as_file_mut());
        fill(&mut writer)?;
        writer.flush()?;
        drop(writer);
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Error::Output(format!("cannot write {}: {error}", path.display())))
}
