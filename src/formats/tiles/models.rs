//! Loads the models of the selected tiles in parallel. One that many tiles hold or name is loaded once.

use super::failure::{Failure, Losses, Outcome};
use super::files;
use super::limits::{self, check_amount};
use super::payload::{self, Payload, Source};
use super::tree::{Selected, UpAxis};
use crate::formats::gltf::{ImageCache, TileDocument, TileModel};
use crate::locks::lock;
use crate::messages::progress;
use crate::scene::{MAX_INSTANCES, Primitive, Scene, WorldBounds};
use glam::DAffine3;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub struct Model {
    pub scene: Scene,
    pub copyright: String,
    /// For each copy, the map from the space of the scene's instances to the tileset's world.
    pub copies: Vec<DAffine3>,
}

impl Model {
    /// A box around each copy, in the world.
    pub fn boxes(&self) -> impl Iterator<Item = WorldBounds> + Clone {
        let bounds = self.scene.bounds();
        self.copies
            .iter()
            .filter(move |_| !bounds.is_empty())
            .map(move |copy| WorldBounds::placed(&bounds, copy))
    }
}

/// How one tile uses a model.
struct Usage<'a> {
    tile: &'a Path,
    /// For each copy, the map from the model, with Z up, to the world.
    copies: Vec<DAffine3>,
}

/// Each model once, in the order of the tiles, which are added to `sources`.
pub fn load(selected: &[Selected], sources: &mut Vec<PathBuf>, losses: &mut Losses) -> Outcome<Vec<Model>> {
    let usages = group(read_tiles(selected, sources, losses)?);
    let loader = Loader { images: ImageCache::default(), totals: Mutex::default(), count: usages.len() };
    let loaded = try_each(usages, |((source, up), usages)| loader.load(source, up, &usages))?;

    let mut models = Vec::new();
    for outcome in loaded {
        if let Some((model, model_losses)) = losses.tolerate(outcome)? {
            models.push(model);
            losses.flaws.extend(model_losses.flaws);
            losses.textures.extend(model_losses.textures);
        }
    }
    Ok(models)
}

fn read_tiles<'a>(
    selected: &'a [Selected],
    sources: &mut Vec<PathBuf>,
    losses: &mut Losses,
) -> Outcome<Vec<((Source, UpAxis), Usage<'a>)>> {
    let tiles = group(selected.iter().map(|tile| ((&tile.identity, tile.content.context.up), tile.content)));
    let paths: Vec<&Path> = tiles.iter().map(|(_, contents)| contents[0].path.as_path()).collect();
    progress!("Reading {} tiles", paths.len());
    let payloads = try_each(paths, |path| Payload::read(path).map_err(|failure| failure.in_file(path)))?;

    let mut usages = Vec::new();
    let mut copy_count = 0;
    for (((_, up), contents), payload) in tiles.into_iter().zip(payloads) {
        let tile = contents[0].path.as_path();
        sources.push(tile.into());
        let Some(payload) = losses.tolerate(payload)? else { continue };
        losses.point_clouds += payload.point_clouds;
        for part in payload.parts {
            copy_count += contents.len() as u64 * part.instances.count() as u64;
            check_amount(copy_count, MAX_INSTANCES as u64, "instances")?;
            let copies = contents.iter().flat_map(|it| part.instances.transforms(it.context.world_from_tile));
            let usage = Usage { tile, copies: copies.collect() };
            usages.push(((part.source, up), usage));
        }
    }
    Ok(usages)
}

/// The values of each key, in the order in which the keys first come.
fn group<K: Eq + Hash, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: HashMap<K, (usize, Vec<V>)> = HashMap::new();
    for (position, (key, value)) in pairs.into_iter().enumerate() {
        groups.entry(key).or_insert((position, Vec::new())).1.push(value);
    }
    let mut sorted: Vec<_> = groups.into_iter().collect();
    sorted.sort_unstable_by_key(|(_, (position, _))| *position);
    sorted.into_iter().map(|(key, (_, values))| (key, values)).collect()
}

/// Works in parallel, and stops early only at a refusal.
fn try_each<T: Send, U: Send>(
    items: Vec<T>,
    work: impl Fn(T) -> Outcome<U> + Sync,
) -> Outcome<Vec<Outcome<U>>> {
    let attempt = |item| match work(item) {
        Err(refusal @ Failure::Refused(_)) => Err(refusal),
        other => Ok(other),
    };
    items.into_par_iter().with_max_len(1).map(attempt).collect()
}

struct Loader {
    images: ImageCache,
    totals: Mutex<Totals>,
    count: usize,
}

/// What the models that are loaded so far hold.
#[derive(Default)]
struct Totals {
    models: usize,
    instances: u64,
    bytes: u64,
    image_addresses: HashSet<usize>,
}

impl Loader {
    fn load(&self, source: Source, up: UpAxis, usages: &[Usage]) -> Outcome<(Model, Losses)> {
        let path = match &source {
            Source::File(path) => path.as_path(),
            Source::Embedded { .. } => usages[0].tile,
        };
        let TileModel { scene, center, copyright, warnings, lost_images } =
            self.convert(&source, path).map_err(|failure| failure.in_file(path))?;

        let upright =
            DAffine3::from_mat3_translation(up.turn(), center) * DAffine3::from_translation(scene.origin);
        let copies = usages.iter().flat_map(|usage| &usage.copies).map(|&copy| copy * upright).collect();
        let model = Model { scene, copyright, copies };
        self.add_to_totals(&model)?;

        let named = |messages: Vec<String>| {
            messages.iter().map(|text| format!("{}: {text}", path.display())).collect()
        };
        Ok((model, Losses { flaws: named(warnings), textures: named(lost_images), ..Losses::default() }))
    }

    fn convert(&self, source: &Source, path: &Path) -> Outcome<TileModel> {
        let convert = |bytes: &[u8]| -> Outcome<TileModel> {
            let document = TileDocument::parse(bytes, path)?;
            document.check_is_local().map_err(Failure::Refused)?;
            Ok(document.convert(&self.images)?)
        };
        match source {
            Source::Embedded { bytes, .. } => convert(bytes),
            Source::File(path) => {
                let bytes = files::read(path)?;
                payload::check_gltf(&bytes)?;
                let mut model = convert(&bytes)?;
                model.scene.sources.push(path.clone());
                Ok(model)
            }
        }
    }

    fn add_to_totals(&self, model: &Model) -> Outcome<()> {
        let Model { scene, copies, .. } = model;
        let mut totals = lock(&self.totals);
        totals.models += 1;
        progress!("Decoding tile {} of {}", totals.models, self.count);
        totals.instances += copies.len() as u64 * scene.instances.len() as u64;
        totals.bytes += scene.meshes.iter().flat_map(|mesh| &mesh.primitives).map(bytes_of).sum::<u64>();
        for image in &scene.images {
            if totals.image_addresses.insert(Arc::as_ptr(image).addr()) {
                totals.bytes += image.len() as u64;
            }
        }
        check_amount(totals.instances, MAX_INSTANCES as u64, "instances")?;
        check_amount(totals.bytes, limits::MAX_MODEL_BYTES, "bytes of meshes and images")
    }
}

fn bytes_of(primitive: &Primitive) -> u64 {
    let Primitive { positions, normals, tangents, uv0, uv1, colors, indices, .. } = primitive;
    let floats = 3 * (positions.len() + normals.len())
        + 4 * (tangents.len() + colors.len())
        + 2 * (uv0.len() + uv1.len());
    (floats * size_of::<f32>() + size_of_val(indices.as_slice())) as u64
}
