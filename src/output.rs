//! Writes files so that a failure leaves the old one as it was.

use crate::scene::Image;
use crate::{Error, Result};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Lets `fill` write a temporary file beside `path`, then renames it to `path`.
///
/// A symbolic link is followed. A pipe or a device, such as `/dev/null`, is written in place.
pub fn write_atomically(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let fill_file = |file: &File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        writer.flush()
    };
    let write = || match stage(path)? {
        Some((file, target)) => {
            fill_file(file.as_file())?;
            file.persist(target).map(drop).map_err(|failure| failure.error)
        }
        None => fill_file(&File::create(path)?),
    };
    write().map_err(|error| cannot_write(path, error))
}

/// Fails now if [`write_atomically`] could not create `path`, so that no work is wasted. It changes nothing.
pub fn check_writable(path: &Path) -> Result<()> {
    stage(path).map(drop).map_err(|error| cannot_write(path, error))
}

/// Creates `folder` and its parents.
pub fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| cannot_write(folder, error))
}

/// Encodes `image` as an RGB PNG, tuned for speed over size.
pub fn encode_png(image: &Image, writer: &mut dyn Write) -> io::Result<()> {
    let (pixels, _) = image.as_raw().as_chunks::<4>();
    let rgb: Vec<[u8; 3]> = pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    PngEncoder::new_with_quality(writer, CompressionType::Fast, FilterType::Adaptive)
        .write_image(rgb.as_flattened(), image.width(), image.height(), ExtendedColorType::Rgb8)
        .map_err(|error| match error {
            image::ImageError::IoError(error) => error,
            other => io::Error::other(other),
        })
}

/// Writes `image` to `path` as an RGB PNG, atomically.
pub fn write_png(path: &Path, image: &Image) -> Result<()> {
    write_atomically(path, |writer| encode_png(image, writer))
}

/// `text` with its control characters escaped, so that a name from a file cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        // The last two are not allowed in XML.
        if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// A temporary file and the path that it will replace, or `None` for a pipe or a device.
fn stage(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let existing = match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return Ok(None),
        Ok(metadata) => Some(metadata),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = target.parent().unwrap_or(&target);
    // Unlike tempfile's own files, which are private, this one gets the usual permissions.
    let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(metadata) = existing {
        // Some file systems have no permissions to keep.
        let _ = file.as_file().set_permissions(metadata.permissions());
    }
    Ok(Some((file, target)))
}

fn cannot_write(path: &Path, error: io::Error) -> Error {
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
            Err(io::ErrorKind::StorageFull.into())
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
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();
        write_atomically(&link, |writer| writer.write_all(b"new")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_png_holds_the_colours_without_alpha() {
        let image = Image::from_fn(3, 2, |x, y| [x as u8, y as u8, 200, 7].into());
        let mut bytes = Vec::new();
        encode_png(&image, &mut bytes).unwrap();
        let expected = image::RgbImage::from_fn(3, 2, |x, y| [x as u8, y as u8, 200].into());
        assert_eq!(image::load_from_memory(&bytes).unwrap().as_rgb8(), Some(&expected));
    }

    #[test]
    fn only_control_characters_are_escaped() {
        assert_eq!(printable("Église \"雪\"\x1b[2J\n"), "Église \"雪\"\\u{1b}[2J\\n");
    }
}
