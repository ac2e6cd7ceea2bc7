//! Reads `.gltf` and `.glb` files.
//!
//! The steps run in this order: `container` finds the JSON, `nodes` walks the scene, `materials` and
//! `meshes` convert what the walk reached, `instances` places it, and `textures` decodes the images.
//! Each step adds up what it will allocate and checks it against `limits` first.

mod accessor;
mod bake;
mod cameras;
mod container;
mod data;
mod draco;
mod images;
mod instances;
pub(super) mod limits;
mod material;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod pose;
mod primitive;
mod schema;
mod textures;
mod uri;

pub(super) use bake::to_texel;
pub(crate) use images::decode_image;

use crate::scene::Scene;
use crate::{Error, Result};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

/// A value, or what is wrong with the file.
type Checked<T> = std::result::Result<T, String>;

trait Within {
    /// Puts the part of the file that failed in front of the message.
    fn within<D: Display>(self, part: impl FnOnce() -> D) -> Self;
}

impl<T> Within for Checked<T> {
    fn within<D: Display>(self, part: impl FnOnce() -> D) -> Self {
        self.map_err(|cause| format!("{}: {cause}", part()))
    }
}

/// Runs another crate's decoder, so that a panic in it is a refusal and does not end the program.
fn contain_panics<T>(decode: impl FnOnce() -> Checked<T>) -> Checked<T> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err("its compressed data is corrupt".into()))
}

/// A name from the file, cut to the limit.
fn name_of(name: &Option<String>) -> String {
    name.as_deref().unwrap_or_default().chars().take(limits::NAME_CHARS).collect()
}

/// How a message names a part: `mesh 3 "Roof"`.
fn label(kind: &str, index: usize, name: &Option<String>) -> String {
    match name_of(name).as_str() {
        "" => format!("{kind} {index}"),
        name => format!("{kind} {index} {name:?}"),
    }
}

/// Puts a message about `path` on one line that is safe to print, whatever text the file holds.
fn about(path: &Path, message: &str) -> String {
    crate::output::printable(&format!("{}: {message}", path.display()))
}

/// Gives one warning for any number of `cases` of one kind, by naming the first.
fn warn_once(path: &Path, cases: impl IntoIterator<Item = String>) {
    let mut cases = cases.into_iter();
    match (cases.next(), cases.count()) {
        (None, _) => {}
        (Some(first), 0) => tracing::warn!("{}", about(path, &first)),
        (Some(first), more) => tracing::warn!("{} (and {more} more like it)", about(path, &first)),
    }
}

impl Scene {
    /// Loads the default scene of a `.gltf` or `.glb` file, with default settings.
    ///
    /// A file that is broken or past a limit gives an [`Error::Input`] that names the file and the part.
    pub fn from_gltf(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        load(path).map_err(|cause| Error::Input(about(path, &cause)))
    }
}

fn load(path: &Path) -> Checked<Scene> {
    let bytes = uri::read_file(path, None)?;
    let (document, binary) = container::parse(&bytes)?;
    let data = data::Data::new(&document, binary, path)?;

    let walk = nodes::walk(&document)?;
    instances::check_count(&document, &walk.placements)?;
    let cameras = cameras::convert(&data, &walk.cameras)?;
    let materials = materials::convert(&data, &walk.shapes)?;
    let textures = materials.textures.open(&data)?;
    let meshes = meshes::convert(&data, &walk, &materials)?;
    let (instances, origin) = instances::place(&data, &walk.placements, &meshes.anchors)?;
    if instances.is_empty() {
        warn_once(path, ["the scene holds no triangles".into()]);
    }
    let image_files = textures.paths().map(Path::to_path_buf);
    let sources = [path.to_path_buf()].into_iter().chain(data.buffer_files()).chain(image_files).collect();
    let images = textures.decode()?;

    Ok(Scene {
        meshes: meshes.list,
        materials: materials.list,
        images,
        instances,
        cameras,
        origin,
        sources,
        ..Scene::default()
    })
}
