//! Names for the files that the window writes. None of them replaces an existing file.

use crate::{Error, Result};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// Claims the first free `snowcity-NNNN.png` in the working folder, and lets `write` fill it.
pub(super) fn write_new_screenshot(write: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let mut number = 1_u64;
    loop {
        let path = PathBuf::from(format!("snowcity-{number:04}.png"));
        match File::create_new(&path).map(drop) {
            Ok(()) => return write(&path).inspect_err(|_| drop(fs::remove_file(&path))).map(|()| path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(Error::Output(format!("cannot write {}: {error}", path.display()))),
        }
    }
}

/// Where settings are saved at first: in the scene's own file, or else in a new one beside its model.
pub(super) fn scene_file_for(source: Option<&Path>) -> PathBuf {
    let source = source.unwrap_or(Path::new("city"));
    if source.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return source.into();
    }
    let stem = source.file_stem().unwrap_or_default().display();
    let numbered = (2..).map(|number| source.with_file_name(format!("{stem}-{number}.toml")));
    [source.with_extension("toml")]
        .into_iter()
        .chain(numbered)
        .find(|path| !path.exists())
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_is_not_saved_into_a_scene_file_that_happens_to_share_its_name() {
        let folder = tempfile::tempdir().unwrap();
        let [model, taken, free] =
            ["town.glb", "town.toml", "town-2.toml"].map(|name| folder.path().join(name));
        assert_eq!(scene_file_for(Some(&model)), taken);
        fs::write(&taken, "").unwrap();
        assert_eq!(scene_file_for(Some(&model)), free);
        assert_eq!(scene_file_for(Some(&taken)), taken);
    }
}
