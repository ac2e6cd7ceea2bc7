//! Reads CityJSON and CityJSONSeq.

use super::report::Checked;
use crate::place::PlaceFile;
use std::path::Path;

pub fn read(_path: &Path, _images: &super::gltf::ImageCache) -> Checked<Box<dyn PlaceFile>> {
    Err("not built yet".into())
}
