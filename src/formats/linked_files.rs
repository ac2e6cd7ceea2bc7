//! Finds and loads the files that CityJSON and OBJ name. Their writers often had other folders, or Windows.

use super::gltf::{ImageCache, image_size, limits, pixel_bytes};
use super::outside::{folder_of, outside_files};
use super::report::{Checked, warn_once};
use super::uri::Location;
use crate::scene::{AlphaMode, Image, Scene};
use rayon::prelude::*;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub struct Finder {
    /// The entries of the folders that were searched, by their names in lower case.
    listings: HashMap<PathBuf, HashMap<String, PathBuf>>,
}

impl Finder {
    /// Where `name`, which stands in the file `named_in`, leads. A remote one is refused.
    pub fn find<'a>(&mut self, name: &'a str, named_in: &Path) -> Checked<Location<'a>> {
        let location = Location::of(name, Some(named_in))?;
        let Location::File(as_uri) = &location else { return Ok(location) };
        if as_uri.is_file() {
            return Ok(location);
        }
        let folder = folder_of(named_in);
        let as_path = PathBuf::from(name.replace('\\', "/"));
        let found = self.in_any_case(folder, &as_path);
        let found = found.or_else(|| self.in_any_case(folder, as_path.file_name()?.as_ref()));
        Ok(found.map_or(location, Location::File))
    }

    fn in_any_case(&mut self, folder: &Path, relative: &Path) -> Option<PathBuf> {
        let lower_case = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase();
        let list = |folder: &PathBuf| {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            entries.map(|entry| (lower_case(&entry.file_name()), entry.path())).collect()
        };
        let mut path = folder.to_path_buf();
        for part in relative {
            path = if path.join(part).exists() {
                path.join(part)
            } else {
                self.listings.entry(path).or_insert_with_key(list).get(&lower_case(part))?.clone()
            };
        }
        path.is_file().then_some(path)
    }
}

/// A texture's name, and the file that it stands in.
pub type TextureName<'a> = (&'a str, &'a Path);

/// An image that was added to a scene.
#[derive(Clone, Copy)]
pub struct LoadedImage {
    /// An index into [`Scene::images`].
    pub index: u32,
    /// Whether it is more than half transparent anywhere.
    pub has_holes: bool,
}

impl LoadedImage {
    /// How an image with holes is drawn.
    pub const CUT_OUT: AlphaMode = AlphaMode::Mask(0.5);

    pub fn add(image: Arc<Image>, scene: &mut Scene) -> Self {
        let has_holes = image.pixels().any(|pixel| pixel[3] <= u8::MAX / 2);
        scene.images.push(image);
        Self { index: scene.images.len() as u32 - 1, has_holes }
    }
}

/// Adds the images of `model` to `scene`. Those that cannot be read are left out, with one warning.
pub fn load_textures<'a>(
    model: &Path,
    mut names: Vec<TextureName<'a>>,
    cache: &ImageCache,
    scene: &mut Scene,
) -> Checked<HashMap<TextureName<'a>, LoadedImage>> {
    names.sort_unstable();
    names.dedup();
    let mut finder = Finder::default();
    let locations = names.iter().map(|(name, named_in)| finder.find(name, named_in));
    let locations: Vec<Location> = locations.collect::<Checked<_>>()?;

    // Reading each file twice is cheaper than holding them all.
    let sizes = locations.par_iter().filter_map(|location| image_size(&location.read().ok()?).ok());
    let decoded_bytes = sizes.map(pixel_bytes).sum();
    limits::check_bytes(decoded_bytes, limits::MAX_IMAGE_BYTES, "its textures")?;
    let images: Vec<_> = locations.par_iter().map(|location| decode(location, cache)).collect();

    let mut loaded = HashMap::new();
    let mut failures = Vec::new();
    for ((name, location), image) in names.into_iter().zip(locations).zip(images) {
        match image {
            Ok(image) => {
                loaded.insert(name, LoadedImage::add(image, scene));
                scene.sources.extend(location.into_path());
            }
            Err(cause) => failures.push(format!("a texture is left out: {cause}")),
        }
    }
    warn_once(Some(model), failures);
    Ok(loaded)
}

fn decode(location: &Location, cache: &ImageCache) -> Checked<Arc<Image>> {
    cache.decode(&location.read()?).map_err(|cause| match location {
        Location::File(path) => format!("{}: {cause}", path.display()),
        Location::Inline(_) => cause,
    })
}

/// Notes which of the scene's sources are outside the folder of `model`, and adds that to them.
pub fn finish_sources(model: &Path, scene: &mut Scene) -> Checked<()> {
    scene.outside_files = outside_files(model, &scene.sources).map_err(|error| error.to_string())?;
    scene.sources.insert(0, model.into());
    Ok(())
}
