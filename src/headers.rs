//! Writes the public GLSL headers out, for editors and for other renderers.

use crate::Result;
use crate::output::{FileKind, create_folder};
use std::fs::File;
use std::io::read_to_string;
use std::path::{Path, PathBuf};

const HEADERS: [(&str, &str); 3] = [
    ("snow.glsl", include_str!("../glsl/include/snow.glsl")),
    ("snow_block.glsl", include_str!("../glsl/include/snow_block.glsl")),
    ("snow_formulas.glsl", include_str!("../glsl/include/snow_formulas.glsl")),
];

/// Starts the last line of a written header. The checksum of all above that line follows.
const STAMP: &str = "// Written by snowcity, which replaces this file unless it is edited. CRC-32: ";

/// The checksums of these headers in version 0.1.0, which wrote no stamp.
const UNSTAMPED_CHECKSUMS: [u32; 3] = [0xfab3_06b8, 0x2a2c_2d33, 0x52d9_2e0f];

const HEADER: FileKind = FileKind::new("an unedited copy of snowcity's header", is_unedited);

/// Writes `snow.glsl`, `snow_block.glsl` and `snow_formulas.glsl` into `folder`, and lists them.
///
/// It replaces only unedited headers of this or another version. If any other file has one of these
/// names, nothing is written.
pub fn write_headers(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = HEADERS.map(|(name, _)| folder.join(name));
    for path in &paths {
        HEADER.check_replaceable(path)?;
    }
    create_folder(folder)?;
    for (path, (_, text)) in paths.iter().zip(HEADERS) {
        HEADER.write(path, |file| writeln!(file, "{text}{STAMP}{:08x}", checksum(text)))?;
    }
    Ok(paths.into())
}

fn is_unedited(file: File) -> bool {
    let Ok(text) = read_to_string(file) else { return false };
    match text.rsplit_once(STAMP) {
        Some((body, stamped)) => u32::from_str_radix(stamped.trim_end(), 16) == Ok(checksum(body)),
        None => UNSTAMPED_CHECKSUMS.contains(&checksum(&text)),
    }
}

/// Git changes line ends on Windows, which is no edit.
fn checksum(text: &str) -> u32 {
    crc32fast::hash(text.replace("\r\n", "\n").as_bytes())
}
