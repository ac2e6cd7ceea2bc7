//! Collects the images that materials need, then decodes each once, in parallel.

use super::bake::Rule;
use super::data::Data;
use super::images::{decode_image, image_size, pixel_bytes};
use super::schema::{Document, Int};
use super::uri::Location;
use super::{Checked, Within, limits};
use crate::scene::Image;
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How one of the scene's images is made. Its numbers are indices into [`Textures::files`].
#[derive(Clone, Copy, Debug)]
pub enum Recipe {
    Plain(usize),
    Baked { rule: Rule, color: Option<usize>, second: usize, aligned: bool },
}

/// The images that the scene will have.
#[derive(Default)]
pub struct Textures<'a> {
    /// The file's images that recipes read. Those with one URI or buffer view are listed once.
    files: Vec<usize>,
    known_files: HashMap<(Option<&'a str>, Option<Int>), usize>,
    known_images: HashMap<Int, usize>,
    recipes: Vec<Recipe>,
    known_recipes: HashMap<String, u32>,
}

impl<'a> Textures<'a> {
    /// The number by which a recipe names one of the file's images.
    pub fn file(&mut self, document: &'a Document, index: Int) -> Checked<usize> {
        let image = index.pick(&document.images, "image")?;
        // The outer map spares hashing a long data URI for every texture that uses it.
        Ok(*self.known_images.entry(index).or_insert_with(|| {
            *self.known_files.entry((image.uri.as_deref(), image.buffer_view)).or_insert_with(|| {
                self.files.push(index.0);
                self.files.len() - 1
            })
        }))
    }

    /// The index into `Scene::images` that the recipe's image will have.
    pub fn image(&mut self, recipe: Recipe) -> u32 {
        // A recipe holds floats, so its text is the key.
        *self.known_recipes.entry(format!("{recipe:?}")).or_insert_with(|| {
            self.recipes.push(recipe);
            self.recipes.len() as u32 - 1
        })
    }

    /// Reads the images' files and checks their sizes, so that a refusal does not wait for decoding.
    pub fn open<'b>(&self, data: &'b Data) -> Checked<Opened<'b>> {
        let images = &data.document.images;
        let file_bytes = |&index: &usize| {
            let path = Location::of(images[index].uri.as_ref()?, data.path).ok()?.into_path()?;
            Some(path.metadata().ok()?.len())
        };
        let on_disk = limits::total(self.files.iter().filter_map(file_bytes));
        limits::check_bytes(on_disk, limits::FILE_BYTES, "the image files")?;

        let files =
            self.files.par_iter().map(|&index| File::open(data, index)).collect::<Checked<Vec<_>>>()?;
        let opened = Opened { files, recipes: self.recipes.clone() };
        let baked = opened.recipes.iter().filter(|recipe| matches!(recipe, Recipe::Baked { .. }));
        let sizes = opened.files.iter().map(|file| file.size).chain(baked.map(|recipe| opened.size(recipe)));
        limits::check_bytes(
            limits::total(sizes.map(pixel_bytes)),
            limits::IMAGE_BYTES,
            "the decoded images",
        )?;
        Ok(opened)
    }
}

/// An image that is not decoded yet.
struct File<'a> {
    label: String,
    path: Option<PathBuf>,
    bytes: Cow<'a, [u8]>,
    size: [u32; 2],
}

impl<'a> File<'a> {
    fn open(data: &'a Data, index: usize) -> Checked<Self> {
        let image = &data.document.images[index];
        let label = format!("image {index}");
        let (bytes, path) = match (image.buffer_view, &image.uri) {
            (Some(view), _) => (data.view(view).within(|| &label)?.into(), None),
            (None, Some(uri)) => {
                let location = Location::of(uri, data.path).within(|| &label)?;
                (Cow::from(location.read(None).within(|| &label)?), location.into_path())
            }
            (None, None) => return Err(format!("{label} has no URI and no buffer view")),
        };
        let label = path.iter().fold(label, |label, path| format!("{label}: {}", path.display()));
        Ok(Self { size: image_size(&bytes).within(|| &label)?, label, path, bytes })
    }
}

/// Images that are known to exist and to fit.
pub struct Opened<'a> {
    files: Vec<File<'a>>,
    recipes: Vec<Recipe>,
}

impl Opened<'_> {
    /// The files that images were read from.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter_map(|file| file.path.as_deref())
    }

    fn size(&self, recipe: &Recipe) -> [u32; 2] {
        match *recipe {
            Recipe::Plain(file) | Recipe::Baked { color: None, second: file, .. } => self.files[file].size,
            Recipe::Baked { color: Some(color), second, .. } => {
                [0, 1].map(|axis| self.files[color].size[axis].max(self.files[second].size[axis]))
            }
        }
    }

    /// The scene's images.
    pub fn decode(self) -> Checked<Vec<Arc<Image>>> {
        let decode = |file: &File| decode_image(&file.bytes).map(Arc::new).within(|| &file.label);
        let decoded = self.files.par_iter().with_max_len(1).map(decode).collect::<Checked<Vec<_>>>()?;
        let make = |recipe: &Recipe| match *recipe {
            Recipe::Plain(file) => decoded[file].clone(),
            Recipe::Baked { rule, color, second, aligned } => {
                let color = color.map(|file| &*decoded[file]);
                Arc::new(rule.bake(self.size(recipe), color, &decoded[second], aligned))
            }
        };
        Ok(self.recipes.iter().map(make).collect())
    }
}
