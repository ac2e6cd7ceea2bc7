//! Reads the files that a scene file names.

use crate::Result;
use crate::messages::refusal;
use std::path::Path;

/// The size of the largest scene file.
pub const MAX_FILE_MB: u64 = 64;
const BYTES_PER_MB: u64 = 1 << 20;

pub fn is_scene_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// The bytes of a plain file of at most `limit_mb` megabytes.
pub fn read_bytes(path: &Path, limit_mb: u64) -> Result<Vec<u8>> {
    let failed = |cause: String| refusal(format!("cannot read {}: {cause}", path.display()));
    let metadata = path.metadata().map_err(|error| failed(error.to_string()))?;
    if !metadata.is_file() {
        return Err(failed("it is not a file".into()));
    }
    if metadata.len() > limit_mb * BYTES_PER_MB {
        return Err(failed(format!("it is larger than the limit of {limit_mb} MB")));
    }
    std::fs::read(path).map_err(|error| failed(error.to_string()))
}

/// The text of a UTF-8 or UTF-16 file. Other bytes become U+FFFD, which is harmless in a comment.
pub fn read_text(path: &Path, limit_mb: u64) -> Result<String> {
    let bytes = read_bytes(path, limit_mb)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(refusal(format!("{} is not plain text; save it as UTF-8", path.display())));
    }
    Ok(text.into_owned())
}
