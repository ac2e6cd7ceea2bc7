//! The texture atlas on the GPU.

use crate::Result;
use crate::gpu::{self, Commands, Gpu, ImageShape};
use crate::scene::Image;
use crate::textures::{Atlas, AtlasTexture, Bank, Encoding, MAX_BANKS, Tile};
use ash::vk::Format;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// Tiles are made for about this many bytes of images at a time, so that they add little to the peak.
const BATCH_BYTES: usize = 8 << 20;

pub(super) type Use<'a> = (&'a Image, Encoding);

/// How the shader finds a texture.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub first_word: u32,
    pub size: [u32; 2],
}

pub(crate) struct Textures {
    banks: Vec<Arc<gpu::Image>>,
    filler: Arc<gpu::Image>,
}

impl Textures {
    /// Appends the textures' tables to `words`, and returns the place of each of `uses`.
    pub(super) fn new(gpu: &Gpu, uses: &[Use], words: &mut Vec<u32>) -> Result<(Self, Vec<Place>)> {
        let key = |&(image, encoding): &Use| (std::ptr::from_ref(image), encoding);
        let mut places = HashMap::new();
        let distinct: Vec<Use> =
            uses.iter().filter(|it| places.insert(key(it), None).is_none()).copied().collect();

        let mut atlas = Atlas::default();
        let textures = atlas.insert(&distinct)?;
        for (image, texture) in distinct.iter().zip(&textures) {
            places.insert(key(image), Some(Place { first_word: words.len() as u32, size: texture.size() }));
            words.extend(texture.table());
        }
        let banks = atlas.banks().iter().map(|bank| empty_bank(gpu, *bank));
        let banks = banks.collect::<Result<Vec<_>>>()?;
        upload(gpu, &banks, &distinct, &textures)?;
        let filler = empty_bank(gpu, Bank { size: [1, 1], pages: 1, is_srgb: false })?;
        Ok((Self { banks, filler }, uses.iter().filter_map(|it| places[&key(it)]).collect()))
    }

    pub fn bank_count(&self) -> u32 {
        self.banks.len() as u32
    }

    /// One for each sampler.
    pub fn arrays(&self) -> impl Iterator<Item = Arc<gpu::Image>> {
        (0..MAX_BANKS as usize).map(|bank| self.banks.get(bank).unwrap_or(&self.filler).clone())
    }
}

fn upload(gpu: &Gpu, banks: &[Arc<gpu::Image>], images: &[Use], textures: &[AtlasTexture]) -> Result<()> {
    let mut batch = Vec::new();
    let mut bytes = 0;
    for (index, (&(image, _), texture)) in images.iter().zip(textures).enumerate() {
        batch.push((image, texture));
        bytes += image.len();
        if bytes >= BATCH_BYTES || index + 1 == images.len() {
            let tiles: Vec<Tile> =
                batch.par_drain(..).flat_map_iter(|(image, texture)| texture.tiles(image)).collect();
            gpu::Image::upload_tiles(gpu, banks, &tiles)?;
            bytes = 0;
        }
    }
    Ok(())
}

fn format(is_srgb: bool) -> Format {
    if is_srgb { Format::R8G8B8A8_SRGB } else { Format::R8G8B8A8_UNORM }
}

fn empty_bank(gpu: &Gpu, Bank { size, pages, is_srgb }: Bank) -> Result<Arc<gpu::Image>> {
    let shape = ImageShape { format: format(is_srgb), size, layers: Some(pages), is_texture: true };
    Commands::run(gpu, |commands| gpu::Image::new(commands, "texture bank", shape))
}

/// A mipmapped texture of its own.
pub(crate) fn upload_texture(gpu: &Gpu, image: &Image, is_srgb: bool) -> Result<Arc<gpu::Image>> {
    let size: [u32; 2] = image.dimensions().into();
    let shape = ImageShape { format: format(is_srgb), size, layers: None, is_texture: true };
    let texture = Commands::run(gpu, |commands| gpu::Image::new(commands, "texture", shape))?;
    texture.upload(&[&image.as_raw()[..size[0] as usize * size[1] as usize * 4]])?;
    Ok(texture)
}
