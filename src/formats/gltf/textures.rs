//! Collects the images that materials need, then decodes each once, in parallel.

use super::bake::Bake;
use super::bytes::Bytes;
use super::chart::Chart;
use super::data::Data;
use super::image_cache::ImageCache;
use super::images::{image_size, pixel_bytes};
use super::limits;
use super::remarks::STAND_IN;
use super::schema::{Document, Int};
use crate::formats::report::{Checked, Within};
use crate::formats::uri::Location;
use crate::scene::{Image, Texture};
use glam::UVec2;
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// How one of the scene's images is made.
enum Recipe {
    /// It is the file with this number.
    Plain(u32),
    Aligned(Box<Bake>),
    Charted(Box<Bake>, Chart),
}

/// The images that the scene will have.
#[derive(Default)]
pub struct Textures<'a> {
    /// The index in the document of each file. Images with one URI or buffer view are one file.
    files: Vec<usize>,
    file_by_location: HashMap<(Option<&'a str>, Option<Int>), u32>,
    /// This spares hashing a long data URI for every texture that uses it.
    file_by_image: HashMap<Int, u32>,
    recipes: Vec<Recipe>,
    /// By a text that describes the recipe, since its floats have no hash.
    known_recipes: HashMap<String, u32>,
}

impl<'a> Textures<'a> {
    /// The number of the file behind one of the document's images.
    pub fn file(&mut self, document: &'a Document, index: Int) -> Checked<u32> {
        if let Some(&file) = self.file_by_image.get(&index) {
            return Ok(file);
        }
        let image = index.pick(&document.images, "image")?;
        let file =
            *self.file_by_location.entry((image.uri.as_deref(), image.buffer_view)).or_insert_with(|| {
                self.files.push(index.get());
                self.files.len() as u32 - 1
            });
        self.file_by_image.insert(index, file);
        Ok(file)
    }

    /// The index into `Scene::images` that a file will have.
    pub fn plain(&mut self, file: u32) -> u32 {
        self.add_once(file.to_string(), Recipe::Plain(file))
    }

    /// The same for a bake whose inputs are aligned.
    pub fn aligned(&mut self, bake: Bake) -> u32 {
        let files = bake.inputs.map(|input| input.map(|texture| texture.image));
        self.add_once(format!("{:?} {files:?}", bake.rule), Recipe::Aligned(Box::new(bake)))
    }

    /// The same for any bake.
    pub fn charted(&mut self, bake: Bake, chart: Chart) -> u32 {
        self.recipes.push(Recipe::Charted(Box::new(bake), chart));
        self.recipes.len() as u32 - 1
    }

    fn add_once(&mut self, key: String, recipe: Recipe) -> u32 {
        *self.known_recipes.entry(key).or_insert_with(|| {
            self.recipes.push(recipe);
            self.recipes.len() as u32 - 1
        })
    }

    /// Reads the files and checks their sizes, so that a refusal does not wait for decoding.
    pub fn open<'b>(&self, data: &'b Data) -> Checked<ImageFiles<'b>> {
        let bytes_on_disk = |&index: &usize| {
            let uri = data.document.images[index].uri.as_ref()?;
            let path = Location::of(uri, data.path).ok()?.into_path()?;
            Some(path.metadata().ok()?.len())
        };
        let on_disk = limits::total(self.files.iter().filter_map(bytes_on_disk));
        limits::check_bytes(on_disk, limits::MAX_FILE_BYTES, "the image files")?;

        let opened = self.files.par_iter().map(|&index| data.excuse_image(ImageFile::open(data, index)));
        let files = ImageFiles(opened.collect::<Checked<_>>()?);
        self.check_size(&files)?;
        Ok(files)
    }

    fn check_size(&self, files: &ImageFiles) -> Checked<()> {
        let baked_size = |recipe: &Recipe| match recipe {
            Recipe::Plain(_) => None,
            Recipe::Aligned(bake) => Some(bake.largest_size(|input| files.size(input))),
            Recipe::Charted(_, chart) => Some(chart.size),
        };
        let sizes =
            files.0.iter().flatten().map(|file| file.size).chain(self.recipes.iter().filter_map(baked_size));
        limits::check_bytes(
            limits::total(sizes.map(pixel_bytes)),
            limits::MAX_IMAGE_BYTES,
            "the decoded images",
        )
    }

    /// The scene's images. Each file's bytes are freed as soon as it is decoded.
    pub fn decode(&self, data: &Data, files: ImageFiles, cache: &ImageCache) -> Checked<Vec<Arc<Image>>> {
        self.check_size(&files)?;
        let decode = |file: Option<ImageFile>| {
            let Some(file) = file else { return Ok(STAND_IN.clone()) };
            let image = data.excuse_image(cache.decode(&file.bytes).within(|| &file.label))?;
            Ok(image.unwrap_or_else(|| STAND_IN.clone()))
        };
        let decoded: Vec<Arc<Image>> =
            files.0.into_par_iter().with_max_len(1).map(decode).collect::<Checked<_>>()?;

        let size_of = |texture: &Texture| UVec2::from(decoded[texture.image as usize].dimensions());
        let make = |recipe: &Recipe| match recipe {
            Recipe::Plain(file) => decoded[*file as usize].clone(),
            Recipe::Aligned(bake) => Arc::new(bake.aligned(bake.largest_size(size_of), &decoded)),
            Recipe::Charted(bake, chart) => Arc::new(bake.charted(chart, &decoded)),
        };
        Ok(self.recipes.iter().map(make).collect())
    }
}

/// An image that is not decoded yet.
struct ImageFile<'a> {
    label: String,
    path: Option<PathBuf>,
    bytes: Cow<'a, [u8]>,
    size: UVec2,
}

impl<'a> ImageFile<'a> {
    fn open(data: &'a Data, index: usize) -> Checked<Self> {
        let image = &data.document.images[index];
        let mut label = format!("image {index}");
        let (bytes, path) = match (image.buffer_view, &image.uri) {
            (Some(view), _) => (data.view(view).and_then(Bytes::read).within(|| &label)?, None),
            (None, Some(uri)) => {
                let location = Location::of(uri, data.path).within(|| &label)?;
                let bytes = location.read().within(|| &label)?;
                (Cow::from(bytes), location.into_path())
            }
            (None, None) => return Err(format!("{label} has no URI and no buffer view")),
        };
        if let Some(path) = &path {
            label = format!("{label}: {}", path.display());
        }
        let size = image_size(&bytes).within(|| &label)?;
        Ok(Self { label, path, bytes, size })
    }
}

/// Images that are known to exist and to fit, and `None` for each that is excused.
pub struct ImageFiles<'a>(Vec<Option<ImageFile<'a>>>);

impl ImageFiles<'_> {
    /// Where those that are not inside the model were read from.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.0.iter().flatten().filter_map(|file| file.path.clone())
    }

    /// The size of the file that an input of a bake reads.
    pub fn size(&self, input: &Texture) -> UVec2 {
        self.0[input.image as usize].as_ref().map_or(UVec2::ONE, |file| file.size)
    }
}
