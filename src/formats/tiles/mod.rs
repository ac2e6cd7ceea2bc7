//! Reads 3D Tiles from disk.

use super::report::Checked;
use crate::place::PlaceFile;
use std::path::Path;

pub fn read(_path: &Path) -> Checked<Box<dyn PlaceFile>> {
    Err("not built yet".into())
}
