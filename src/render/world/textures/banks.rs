//! The images of the atlas, and copying tiles into them.

use crate::gpu::{Encoder, Image, ImageDescription, ImageRegion, ImageUsage, UPLOAD_PIECE_BYTES, Uploader};
use crate::render::world::tables::Tables;
use crate::textures::{Bank, TexelFormat, Tile};
use crate::{Result, glsl};
use ash::vk::Format;
use std::sync::Arc;

pub(super) struct Banks {
    images: Vec<Arc<Image>>,
    /// It stands in for the banks that are not open.
    empty: Arc<Image>,
}

impl Banks {
    pub fn new(encoder: &mut Encoder) -> Result<Self> {
        let empty = Bank { page_side: 1, pages: 1, format: TexelFormat::Rgba8, is_srgb: false };
        Ok(Self { images: Vec::new(), empty: create_image(encoder, empty)? })
    }

    pub fn count(&self) -> usize {
        self.images.len()
    }

    /// One for each binding.
    pub fn bindings(&self) -> impl Iterator<Item = Arc<Image>> {
        (0..glsl::MAX_BANKS as usize).map(|index| self.images.get(index).unwrap_or(&self.empty).clone())
    }

    /// Makes the images of those of `banks` that have none yet.
    pub fn open(&mut self, banks: &[Bank], tables: &mut Tables, uploader: &mut Uploader) -> Result<()> {
        for &bank in &banks[self.images.len()..] {
            self.images.push(uploader.record(|encoder| create_image(encoder, bank))?);
            tables.note_new_bank();
        }
        Ok(())
    }

    /// Frames in flight keep the images that they read.
    pub fn close(&mut self, tables: &mut Tables) {
        self.images.clear();
        tables.note_new_bank();
    }

    pub fn upload(&self, tiles: &[Tile], uploader: &mut Uploader) -> Result<()> {
        for piece in pieces(tiles, |tile| tile.bytes.len(), UPLOAD_PIECE_BYTES) {
            uploader.record(|encoder| self.copy(piece, encoder))?;
        }
        Ok(())
    }

    fn copy(&self, tiles: &[Tile], encoder: &mut Encoder) -> Result<()> {
        for (image, index) in self.images.iter().zip(0..) {
            let in_bank = tiles.iter().filter(|tile| tile.bank == index);
            let place = |tile: &Tile| ImageRegion { layer: tile.page, origin: tile.origin, size: tile.size };
            let (bytes, regions): (Vec<_>, Vec<_>) = in_bank.map(|tile| (tile.bytes, place(tile))).unzip();
            if !regions.is_empty() {
                let bytes = encoder.stage(&bytes)?;
                encoder.write_image(&bytes, image, &regions)?;
            }
        }
        Ok(())
    }
}

/// Cuts a list into runs of at most `max_bytes`, or of one larger item.
pub(super) fn pieces<T>(mut items: &[T], bytes_of: impl Fn(&T) -> usize, max_bytes: usize) -> Vec<&[T]> {
    let mut pieces = Vec::new();
    while !items.is_empty() {
        let mut bytes = 0;
        let fitting = items.iter().take_while(|item| {
            bytes += bytes_of(item);
            bytes <= max_bytes
        });
        let (piece, rest) = items.split_at(fitting.count().max(1));
        pieces.push(piece);
        items = rest;
    }
    pieces
}

fn create_image(encoder: &mut Encoder, bank: Bank) -> Result<Arc<Image>> {
    let format = match (bank.format, bank.is_srgb) {
        (TexelFormat::Rgba8, true) => Format::R8G8B8A8_SRGB,
        (TexelFormat::Rgba8, false) => Format::R8G8B8A8_UNORM,
        (TexelFormat::Bc7, true) => Format::BC7_SRGB_BLOCK,
        (TexelFormat::Bc7, false) => Format::BC7_UNORM_BLOCK,
    };
    let size = [bank.page_side; 2];
    encoder.create_image(
        "textures",
        ImageDescription { format, size, layers: Some(bank.pages), usage: ImageUsage::Texture },
    )
}
