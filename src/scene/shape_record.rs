//! Where a scene's zones and tracks came from, and which of them each file has been given.

use super::shape_list::{Shape, without};
use super::shaping::{Area, Track, Zone};
use crate::locks::lock;
use image::GrayImage;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

/// What [`Scene::save_settings`](super::Scene::save_settings) needs in order to write only the zones and
/// tracks that were added or removed. Loading makes it, and the clones of a scene share it.
#[derive(Clone, Debug, Default)]
pub struct ShapeRecord(Arc<Lists>);

#[derive(Debug, Default)]
struct Lists {
    of_city: Vec<Shape>,
    of_file: Vec<Shape>,
    /// The scene's own shapes when it was last saved to each file.
    saved: Mutex<HashMap<PathBuf, Vec<Shape>>>,
}

impl PartialEq for ShapeRecord {
    fn eq(&self, other: &Self) -> bool {
        self.0.of_city == other.0.of_city && self.0.of_file == other.0.of_file
    }
}

impl ShapeRecord {
    pub(crate) fn new(of_city: Vec<Shape>, of_file: Vec<Shape>) -> Self {
        Self(Arc::new(Lists { of_city, of_file, saved: Mutex::default() }))
    }

    /// Zones and tracks as one list, in which each mask that was loaded has its file.
    pub(crate) fn list(&self, zones: &[Zone], tracks: &[Track]) -> Vec<Shape> {
        let mask_and_file = |shape| match shape {
            &Shape::Zone { ref zone, mask_file: Some(ref file) } => Some((mask_address(zone)?, file)),
            _ => None,
        };
        let files: HashMap<_, &PathBuf> = self.0.of_file.iter().filter_map(mask_and_file).collect();
        let with_file = |zone: &Zone| {
            let file = mask_address(zone).and_then(|address| files.get(&address));
            Shape::Zone { zone: zone.clone(), mask_file: file.map(|&file| file.clone()) }
        };
        zones.iter().map(with_file).chain(tracks.iter().cloned().map(Shape::Track)).collect()
    }

    /// Those of `shapes` that the city did not bring.
    pub(crate) fn own(&self, shapes: &[Shape]) -> Vec<Shape> {
        without(shapes, &self.0.of_city)
    }

    /// The own shapes that the file at `path` need not be told of again.
    pub(crate) fn baseline(&self, path: &Path) -> Vec<Shape> {
        let saved = path.canonicalize().ok().and_then(|path| self.saved().get(&path).cloned());
        saved.unwrap_or_else(|| self.0.of_file.clone())
    }

    pub(crate) fn note_saved(&self, path: &Path, own: Vec<Shape>) {
        if let Ok(path) = path.canonicalize() {
            self.saved().insert(path, own);
        }
    }

    /// Takes over from the `old` record of a scene that has been loaded again from `source`. Returns what
    /// `shapes` become: those just loaded, with the changes that were not saved there.
    #[cfg(feature = "window")]
    pub(crate) fn follow_reload(&self, old: &Self, source: Option<&Path>, shapes: &[Shape]) -> Vec<Shape> {
        use super::shape_list::merged;

        let source = source.and_then(|path| path.canonicalize().ok());
        let mut saved = old.saved().clone();
        let base = source.and_then(|path| saved.remove(&path)).unwrap_or_else(|| old.0.of_file.clone());
        for baseline in saved.values_mut() {
            *baseline = merged(baseline, &old.0.of_file, &self.0.of_file);
        }
        *self.saved() = saved;
        [self.0.of_city.clone(), merged(&old.own(shapes), &base, &self.0.of_file)].concat()
    }

    fn saved(&self) -> MutexGuard<'_, HashMap<PathBuf, Vec<Shape>>> {
        lock(&self.0.saved)
    }
}

/// The record holds on to each loaded mask, so no other image can have its address.
fn mask_address(zone: &Zone) -> Option<*const GrayImage> {
    match &zone.area {
        Area::Mask { image, .. } => Some(Arc::as_ptr(image)),
        _ => None,
    }
}
