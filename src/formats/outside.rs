//! Keeps a model from passing on files that are none of its business.
//!
//! A buffer may be any file, such as `../private/notes.txt`, and its bytes would end up in an export.

use crate::Result;
use crate::messages::refusal;
use crate::scene::{OutsideFile, Scene};
use std::path::{Path, PathBuf};

/// The folder that holds `file`.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Those of the `files` that `model` named which are not in or under its folder.
pub fn outside_files(model: &Path, files: &[PathBuf]) -> std::io::Result<Vec<OutsideFile>> {
    let mut outside = Vec::new();
    if files.is_empty() {
        return Ok(outside);
    }
    let folder = folder_of(model).canonicalize()?;
    for file in files {
        let path = file.canonicalize()?;
        if !path.starts_with(&folder) {
            outside.push(OutsideFile { model: model.into(), path });
        }
    }
    Ok(outside)
}

impl Scene {
    /// Lets [`export`](Self::export) pass on what the scene's models read from `folder` and the folders under it.
    pub fn allow_folder(&mut self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        let unusable =
            |cause: String| refusal(format!("cannot allow the folder {}: {cause}", folder.display()));
        let resolved = folder.canonicalize().map_err(|error| unusable(error.to_string()))?;
        if !resolved.is_dir() {
            return Err(unusable("it is not a folder".into()));
        }
        self.outside_files.retain(|file| !file.path.starts_with(&resolved));
        Ok(())
    }

    /// Fails if the scene has [`outside_files`](Self::outside_files). Call it before you write its models out.
    pub fn check_outside_files(&self) -> Result<()> {
        let Some((first, others)) = self.outside_files.split_first() else { return Ok(()) };
        let others = if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
        Err(refusal(format!(
            "{} names {}{others}, which is outside the folders of that model and the scene file, \
             so it is not written out unless its folder is allowed",
            first.model.display(),
            first.path.display(),
        )))
    }
}
