//! Turns a URI into bytes. It is only ever inline data or a local file.

use super::gltf::limits;
use super::report::Checked;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Where a URI's bytes are.
pub enum Location<'a> {
    /// In the URI: all that follows `data:`.
    Inline(&'a str),
    File(PathBuf),
}

impl<'a> Location<'a> {
    /// Resolves a URI found in the file `model`. A model in memory has no path, and may name no file.
    pub fn of(uri: &'a str, model: Option<&Path>) -> Checked<Self> {
        let is_scheme = |text: &str| text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let remote = || format!("{uri:?} is not a local file or inline data; nothing is downloaded");
        let path = match uri.split_once(':').filter(|(scheme, _)| is_scheme(scheme)) {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("data") => return Ok(Self::Inline(rest)),
            // On Windows a drive follows, and elsewhere the third slash is the root.
            Some(("file", rest)) if rest.starts_with("///") => &rest[if cfg!(windows) { 3 } else { 2 }..],
            Some(_) => return Err(remote()),
            None => uri,
        };
        let path = percent_decode_str(path).decode_utf8_lossy().replace('\\', "/");
        if path.starts_with("//") {
            return Err(remote());
        }
        let Some(model) = model else {
            return Err(format!("{uri:?} is another file; embed it, or load the model from its path"));
        };
        Ok(Self::File(model.parent().unwrap_or(Path::new("")).join(path)))
    }

    pub fn into_path(self) -> Option<PathBuf> {
        match self {
            Self::File(path) => Some(path),
            Self::Inline(_) => None,
        }
    }

    pub fn read(&self) -> Checked<Vec<u8>> {
        match self {
            Self::File(path) => read_file(path, None).map_err(|cause| format!("{}: {cause}", path.display())),
            Self::Inline(text) => {
                let (kind, payload) = text.split_once(',').ok_or("its data URI has no comma")?;
                let payload = std::borrow::Cow::from(percent_decode_str(payload));
                if !kind.ends_with(";base64") {
                    return Ok(payload.into_owned());
                }
                let bytes = BASE64.decode(payload);
                bytes.map_err(|error| format!("its data URI is not base64: {error}"))
            }
        }
    }
}

/// Reads a regular file, or no more of it than `at_most`.
pub fn read_file(path: &Path, at_most: Option<u64>) -> Checked<Vec<u8>> {
    let (file, length) = open_file(path)?;
    let length = length.min(at_most.unwrap_or(u64::MAX));
    limits::check_bytes(length, limits::MAX_FILE_BYTES, "the file")?;
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// Opens a regular file, and gives its length. A pipe or a device could block for ever or never end.
pub fn open_file(path: &Path) -> Checked<(File, u64)> {
    const LFS_POINTER: &[u8] = b"version https://git-lfs.";
    if !path.metadata().map_err(unreadable)?.is_file() {
        return Err("this is not a regular file".into());
    }
    let mut file = File::open(path).map_err(unreadable)?;
    let mut start = [0; LFS_POINTER.len()];
    if file.read_exact(&mut start).is_ok() && start == LFS_POINTER {
        return Err("this is a Git LFS pointer, not the file itself; run `git lfs pull`".into());
    }
    file.rewind().map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    Ok((file, length))
}

fn unreadable(error: std::io::Error) -> String {
    format!("cannot read the file: {error}")
}
