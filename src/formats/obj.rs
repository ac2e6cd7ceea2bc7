//! Reads Wavefront OBJ.

use super::gltf::ImageCache;
use super::report::Checked;
use crate::scene::Scene;
use std::path::Path;

pub fn read(_path: &Path, _images: &ImageCache) -> Checked<Scene> {
    Err("not built yet".into())
}
