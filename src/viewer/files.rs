//! Names for the files that the window writes. None of them replaces an existing file.

use crate::formats::export;
use crate::output::{self, Metadata};
use crate::{BakedSnow, Error, Image, Result};
use std::path::{Path, PathBuf};

/// Writes `image` as the first free `snowcity-NNNN.png` in the working folder.
pub(super) fn write_screenshot(image: &Image, metadata: &Metadata) -> Result<PathBuf> {
    let name = |number| format!("snowcity-{number:04}.png").into();
    output::write_under_free_name(name, |writer| output::encode_png_with(image, metadata, writer))
}

/// Writes `snow` as the first free `snow-NNNN.glb` in the working folder.
pub(super) fn write_snow(snow: &BakedSnow) -> Result<PathBuf> {
    let name = |number| format!("snow-{number:04}.glb").into();
    let parts = export::encode(None, Some(snow))
        .map_err(|cause| Error::Input(format!("cannot save the snow: {cause}")))?;
    output::write_under_free_name(name, |writer| parts.iter().try_for_each(|part| writer.write_all(part)))
}

/// Where settings are saved at first: in the scene's own file, or else in a new one beside its model.
pub(super) fn scene_file_for(source: Option<&Path>) -> PathBuf {
    let source = source.unwrap_or(Path::new("city"));
    if source.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return source.into();
    }
    free_scene_file(source.with_extension("toml"))
}

/// Where unsaved work goes when the window cannot go on: beside `save_path`, or else in the temporary folder.
pub(super) fn rescue_files_for(save_path: &Path) -> [PathBuf; 2] {
    let name = format!("{}-rescued.toml", save_path.file_stem().unwrap_or_default().display());
    [save_path.with_file_name(&name), std::env::temp_dir().join(&name)].map(free_scene_file)
}

/// `path`, or if that is taken, the same with a number.
fn free_scene_file(mut path: PathBuf) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().display().to_string();
    let mut number = 1;
    while path.exists() {
        number += 1;
        path.set_file_name(format!("{stem}-{number}.toml"));
    }
    path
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
        std::fs::write(&taken, "").unwrap();
        assert_eq!(scene_file_for(Some(&model)), free);
        assert_eq!(scene_file_for(Some(&taken)), taken);
    }
}
