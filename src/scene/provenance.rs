//! Where a scene came from.

use super::shape_record::ShapeRecord;
use glam::Vec3;
use std::path::PathBuf;

/// The arguments of the [`Scene::load`](super::Scene::load) that makes a scene. The default stands for a
/// scene built in code.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    /// The model or scene file.
    pub path: Option<PathBuf>,
    /// `KEY=VALUE` overrides.
    pub sets: Vec<String>,
    /// The zones and tracks that loading gave.
    pub shapes: ShapeRecord,
    /// The `light.sun` that `light.date` gave. A save keeps the date in its place.
    pub sun_of_date: Option<Vec3>,
}

/// A buffer or image that a model read from outside its own folder and the scene file's.
///
/// A model can name any file, so such a one is drawn but not passed on in an export, until
/// [`Scene::allow_folder`](super::Scene::allow_folder) allows it.
#[derive(Clone, Debug, PartialEq)]
pub struct OutsideFile {
    /// The model that names it.
    pub model: PathBuf,
    /// Where it really is: absolute, and with symbolic links followed.
    pub path: PathBuf,
}
