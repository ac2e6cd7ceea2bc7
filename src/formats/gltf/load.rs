//! The steps of loading. Each adds up what it will allocate and checks it against `limits` first.

use super::bytes::Bytes;
use super::data::Data;
use super::image_cache::ImageCache;
use super::open_file::OpenFile;
use super::{cameras, container, instances, lights, materials, meshes, nodes};
use crate::formats::outside::outside_files;
use crate::formats::report::{Checked, about, warn_once};
use crate::scene::Scene;
use crate::scene::batches::BATCH;
use crate::{Error, Result};
use std::path::Path;

impl Scene {
    /// Loads the default scene of a `.gltf` or `.glb` file, with default settings.
    ///
    /// A file that is broken or past a limit gives an [`Error::Input`] that names the file and the part.
    pub fn from_gltf(path: impl AsRef<Path>) -> Result<Self> {
        load_file(path.as_ref(), &ImageCache::default())
    }

    /// As [`from_gltf`](Self::from_gltf), for the bytes of a `.glb`, or of a `.gltf` with data URIs.
    ///
    /// Nothing is read from disk: a buffer or image in another file is an error.
    pub fn from_gltf_bytes(bytes: &[u8]) -> Result<Self> {
        load(Bytes::Memory(bytes), None, &ImageCache::default())
            .map_err(|cause| Error::Input(about(None, &cause)))
    }
}

/// Models that are loaded with one `cache` share their equal images.
pub fn load_file(path: &Path, cache: &ImageCache) -> Result<Scene> {
    let read = || {
        let file = OpenFile::new(path, u64::MAX)?;
        let mut scene = load(Bytes::of_file(&file), Some(path), cache)?;
        scene.outside_files = outside_files(path, &scene.sources).map_err(|error| error.to_string())?;
        scene.sources.insert(0, path.into());
        Checked::Ok(scene)
    };
    read().map_err(|cause| Error::Input(about(Some(path), &cause)))
}

fn load(bytes: Bytes, path: Option<&Path>, cache: &ImageCache) -> Checked<Scene> {
    let (document, binary) = container::parse(bytes, &[])?;
    let scene = convert(&Data::new(&document, binary, path)?, cache);
    if document.meshes.len().max(document.nodes.len()) > BATCH {
        // Freeing so many parts takes a while, for which nobody need wait.
        rayon::spawn(|| drop(document));
    }
    scene
}

pub fn convert(data: &Data, cache: &ImageCache) -> Checked<Scene> {
    let walk = nodes::walk(data.document)?;
    instances::check_count(data.document, &walk.placements)?;
    let cameras = cameras::convert(data, &walk.cameras)?;
    let lamps = lights::convert(data, &walk.lights)?;
    let mut materials = materials::convert(data, &walk.shapes)?;
    let image_files = materials.textures.open(data)?;
    let meshes = meshes::convert(data, &walk, &materials)?;
    let (instances, origin) = instances::place(data, &walk, &meshes.anchors)?;
    // Among many models, an empty one is nothing odd.
    if instances.is_empty() && lamps.is_empty() && data.remarks.is_none() {
        warn_once(data.path, ["the scene holds no triangles".into()]);
    }
    materials.chart_unaligned(data, &meshes.list, &image_files)?;
    let sources = data.buffer_files().chain(image_files.paths()).collect();
    let images = materials.textures.decode(data, image_files, cache)?;

    Ok(Scene {
        meshes: meshes.list,
        materials: materials.list,
        images,
        instances,
        lamps,
        cameras,
        origin,
        sources,
        ..Scene::default()
    })
}
