//! Finds room for textures, and opens banks when there is none. Nothing ever moves once it is placed.

use super::bank::{Bank, BankAllocator, MAX_BANK_PAGES, MAX_PAGE_SIDE, Place};
use super::encoding::Encoding;
use super::texture::AtlasTexture;
use super::tile::{Region, regions};
use crate::glsl::MAX_BANKS;
use crate::{Error, Image, Result};
use glam::UVec2;
use std::cmp::Reverse;

const MAX_TEXTURE_SIDE: u32 = u16::MAX as u32;

#[derive(Default)]
pub(crate) struct Atlas {
    banks: Vec<Bank>,
    /// One for each bank. During an insertion there may be more, whose size is not yet fixed.
    allocators: Vec<BankAllocator>,
}

/// A tile that needs room.
struct Request {
    /// An index into the batch.
    texture: usize,
    is_srgb: bool,
    region: Region,
}

impl Atlas {
    /// Later insertions may append banks, but never change these.
    pub fn banks(&self) -> &[Bank] {
        &self.banks
    }

    /// Reserves room for all of `images`, or for none. One large batch packs better than many small ones.
    pub fn insert(&mut self, images: &[(&Image, Encoding)]) -> Result<Vec<AtlasTexture>> {
        let requests = requests_for(images)?;
        let mut placed = vec![Vec::new(); images.len()];
        for (index, request) in requests.iter().enumerate() {
            let Some(place) =
                self.allocate(request).or_else(|| self.allocate_in_new_bank(&requests[index..]))
            else {
                self.free(placed.concat());
                self.allocators.truncate(self.banks.len());
                return Err(no_room_for(images));
            };
            placed[request.texture].push((request.region, place));
        }
        self.seal_new_banks();

        let textures = images.iter().zip(placed);
        Ok(textures
            .map(|(&(image, encoding), placed)| {
                AtlasTexture::new(image.dimensions().into(), encoding, placed)
            })
            .collect())
    }

    /// Later textures may take its room, so no frame in flight may still read it.
    pub fn remove(&mut self, texture: AtlasTexture) {
        self.free(texture.placed);
    }

    fn free(&mut self, placed: Vec<(Region, Place)>) {
        for (_, place) in placed {
            self.allocators[place.bank as usize].free(place);
        }
    }

    fn allocate(&mut self, request: &Request) -> Option<Place> {
        let mut suitable = self.allocators.iter_mut().filter(|bank| bank.is_srgb == request.is_srgb);
        suitable.find_map(|bank| bank.allocate(request.region.size))
    }

    /// Opens a bank for the first of the `waiting` tiles, with pages that suit the others too.
    fn allocate_in_new_bank(&mut self, waiting: &[Request]) -> Option<Place> {
        let request = waiting.first()?;
        let index = self.allocators.len();
        if index == MAX_BANKS as usize {
            return None;
        }
        let page_side = if self.is_first_of_format(index, request.is_srgb) {
            page_side_for(waiting.iter().filter(|other| other.is_srgb == request.is_srgb))
        } else {
            MAX_PAGE_SIDE
        };
        self.allocators.push(BankAllocator::new(index as u32, page_side, request.is_srgb));
        self.allocators[index].allocate(request.region.size)
    }

    /// Most scenes never grow, so the first bank of a format has no spare pages. Later ones double in size,
    /// so that the few banks last when textures come one by one.
    fn seal_new_banks(&mut self) {
        for index in self.banks.len()..self.allocators.len() {
            let is_first = self.is_first_of_format(index, self.allocators[index].is_srgb);
            let min_pages = if is_first { 1 } else { 1 << index };
            self.banks.push(self.allocators[index].seal(min_pages));
        }
    }

    fn is_first_of_format(&self, index: usize, is_srgb: bool) -> bool {
        self.allocators[..index].iter().all(|earlier| earlier.is_srgb != is_srgb)
    }
}

/// The tiles of all images, the largest first, so that small ones fill the gaps.
fn requests_for(images: &[(&Image, Encoding)]) -> Result<Vec<Request>> {
    let mut requests = Vec::new();
    for (texture, (image, encoding)) in images.iter().enumerate() {
        let size = UVec2::from(image.dimensions());
        if size.min_element() == 0 || size.max_element() > MAX_TEXTURE_SIDE {
            return Err(Error::Input(format!(
                "a texture is {}x{} pixels, but each side must be from 1 to {MAX_TEXTURE_SIDE}",
                size.x, size.y
            )));
        }
        let is_srgb = encoding.is_srgb();
        requests.extend(regions(size).into_iter().map(|region| Request { texture, is_srgb, region }));
    }
    requests.sort_by_key(|request| Reverse((request.region.size.y, request.region.size.x)));
    Ok(requests)
}

/// A few small textures get a small page.
fn page_side_for<'a>(requests: impl Iterator<Item = &'a Request>) -> u32 {
    let mut area = 0;
    let mut longest_side = 0;
    for Request { region, .. } in requests {
        area += u64::from(region.size.element_product());
        longest_side = region.size.max_element().max(longest_side);
    }
    // Twice the area leaves room for gaps.
    let side = longest_side.max((2 * area).isqrt() as u32);
    side.min(MAX_PAGE_SIDE).next_power_of_two().min(MAX_PAGE_SIDE)
}

fn no_room_for(images: &[(&Image, Encoding)]) -> Error {
    const BYTES_PER_TEXEL: f64 = 4.0;
    const MEBIBYTE: f64 = (1 << 20) as f64;
    let asked = images.iter().map(|(image, _)| image.len() as f64).sum::<f64>() / MEBIBYTE;
    let limit = f64::from(MAX_BANKS * MAX_BANK_PAGES * MAX_PAGE_SIDE.pow(2)) * BYTES_PER_TEXEL / MEBIBYTE;
    Error::Input(format!(
        "there is no room for {} more textures ({asked:.0} MiB decoded): all textures with their mipmaps \
         may take {limit:.0} MiB at most, and less if they are added a few at a time",
        images.len()
    ))
}
