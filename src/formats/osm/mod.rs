//! Reads OpenStreetMap files.

use super::report::Checked;
use crate::place::PlaceFile;
use std::path::Path;

pub fn read_pbf(_path: &Path) -> Checked<Box<dyn PlaceFile>> {
    Err("not built yet".into())
}
pub fn read_xml(_path: &Path) -> Checked<Box<dyn PlaceFile>> {
    Err("not built yet".into())
}
pub fn read_gzipped_xml(_path: &Path) -> Checked<Box<dyn PlaceFile>> {
    Err("not built yet".into())
}
