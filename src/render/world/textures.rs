//! The texture atlas on the GPU. An image is in it for as long as some material reads it.

use super::tables::{Allocation, Tables, WordQuad};
use crate::gpu::{self, Encoder, ImageDescription, ImageRegion, ImageUsage, UPLOAD_PIECE_BYTES, Uploader};
use crate::scene::Image;
use crate::textures::{Atlas, AtlasTexture, Bank, Encoding, Tile};
use crate::{Result, glsl};
use ash::vk::Format;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// An image, and how its bytes are meant. Two are equal if they share their pixels.
#[derive(Clone)]
pub(super) struct TextureKey {
    pub image: Arc<Image>,
    pub encoding: Encoding,
}

impl PartialEq for TextureKey {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image, &other.image) && self.encoding == other.encoding
    }
}

impl Eq for TextureKey {}

impl Hash for TextureKey {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (Arc::as_ptr(&self.image), self.encoding).hash(hasher);
    }
}

struct Entry {
    texture: AtlasTexture,
    /// Where its tiles lie.
    words: Allocation,
    users: u32,
}

pub(super) struct Textures {
    atlas: Atlas,
    entries: HashMap<TextureKey, Entry>,
    banks: Vec<Arc<gpu::Image>>,
    /// It stands in for the banks that are not open.
    empty_bank: Arc<gpu::Image>,
}

impl Textures {
    pub fn new(uploader: &mut Uploader) -> Result<Self> {
        let empty_bank = uploader
            .record(|encoder| create_bank(encoder, &Bank { size: [1, 1], pages: 1, is_srgb: false }))?;
        Ok(Self { atlas: Atlas::default(), entries: HashMap::new(), banks: Vec::new(), empty_bank })
    }

    pub fn bank_count(&self) -> u32 {
        self.banks.len() as u32
    }

    /// One for each binding.
    pub fn banks(&self) -> impl Iterator<Item = Arc<gpu::Image>> {
        (0..glsl::MAX_BANKS as usize).map(|index| self.banks.get(index).unwrap_or(&self.empty_bank).clone())
    }

    /// Of a texture that has been acquired, in the table of words.
    pub fn first_word(&self, key: &TextureKey) -> u32 {
        self.entries.get(key).map_or(glsl::NONE, |entry| entry.words.first() * WordQuad::WORDS as u32)
    }

    /// Counts a user for each of `keys`, and uploads the textures that had none. It does all or nothing.
    pub fn acquire(
        &mut self,
        keys: &[&TextureKey],
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let mut seen = HashSet::new();
        let new_keys: Vec<_> =
            keys.iter().copied().filter(|&key| !self.entries.contains_key(key) && seen.insert(key)).collect();
        let images: Vec<_> = new_keys.iter().map(|key| (&*key.image, key.encoding)).collect();
        let textures = self.atlas.insert(&images)?;
        match tables.all_or_nothing(|tables| self.upload(&new_keys, &textures, tables, uploader)) {
            Ok(allocations) => {
                for ((key, texture), words) in new_keys.into_iter().zip(textures).zip(allocations) {
                    self.entries.insert(key.clone(), Entry { texture, words, users: 0 });
                }
            }
            Err(error) => {
                textures.into_iter().for_each(|texture| self.atlas.remove(texture));
                return Err(error);
            }
        }
        for key in keys {
            if let Some(entry) = self.entries.get_mut(key) {
                entry.users += 1;
            }
        }
        Ok(())
    }

    /// Takes a user away again. Later uploads are ordered after the frames that still read the texture.
    pub fn release(&mut self, key: &TextureKey, tables: &mut Tables) {
        let Some(entry) = self.entries.get_mut(key) else { return };
        entry.users -= 1;
        if entry.users == 0
            && let Some(Entry { texture, words, .. }) = self.entries.remove(key)
        {
            self.atlas.remove(texture);
            tables.free([words]);
        }
    }

    fn upload(
        &mut self,
        keys: &[&TextureKey],
        textures: &[AtlasTexture],
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<Vec<Allocation>> {
        for bank in &self.atlas.banks()[self.banks.len()..] {
            self.banks.push(uploader.record(|encoder| create_bank(encoder, bank))?);
            tables.note_new_bank();
        }
        let allocate =
            |texture: &AtlasTexture| tables.allocate::<WordQuad>(WordQuad::all_of(texture.table()).len());
        let allocations = textures.iter().map(allocate).collect::<Result<Vec<_>>>()?;
        tables.grow(uploader)?;
        for (texture, words) in textures.iter().zip(&allocations) {
            tables.write(uploader, words.first(), WordQuad::all_of(texture.table()))?;
        }

        // Mipmaps are made for a piece at a time, so that they add little to the peak of memory.
        let mut piece = Vec::new();
        let mut piece_bytes = 0;
        for (index, (key, texture)) in keys.iter().zip(textures).enumerate() {
            piece.push((&*key.image, texture));
            piece_bytes += key.image.len();
            if piece_bytes >= UPLOAD_PIECE_BYTES || index + 1 == keys.len() {
                let tiles: Vec<Tile> =
                    piece.par_drain(..).flat_map_iter(|(image, texture)| texture.tiles(image)).collect();
                uploader.record(|encoder| self.upload_tiles(encoder, &tiles))?;
                piece_bytes = 0;
            }
        }
        Ok(allocations)
    }

    fn upload_tiles(&self, encoder: &mut Encoder, tiles: &[Tile]) -> Result<()> {
        for (bank, index) in self.banks.iter().zip(0..) {
            let in_bank = tiles.iter().filter(|tile| tile.bank == index);
            let place = |tile: &Tile| ImageRegion { layer: tile.page, origin: tile.origin, size: tile.size };
            let (pixels, regions): (Vec<_>, Vec<_>) =
                in_bank.map(|tile| (tile.pixels.as_slice(), place(tile))).unzip();
            if !regions.is_empty() {
                let pixels = encoder.stage(&pixels)?;
                encoder.write_image(&pixels, bank, &regions)?;
            }
        }
        Ok(())
    }
}

fn create_bank(encoder: &mut Encoder, &Bank { size, pages, is_srgb }: &Bank) -> Result<Arc<gpu::Image>> {
    let format = if is_srgb { Format::R8G8B8A8_SRGB } else { Format::R8G8B8A8_UNORM };
    encoder.create_image(
        "texture bank",
        ImageDescription { format, size, layers: Some(pages), usage: ImageUsage::Texture },
    )
}
