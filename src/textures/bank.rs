//! A bank: one array image, and which parts of its pages are taken.

use super::format::{BLOCK_SIDE, TexelFormat};
use crate::glsl::{
    TEXTURE_TILE_ALIGNMENT, TEXTURE_TILE_BORDER, TEXTURE_TILE_SIZE, TILE_WORD_ORIGIN_BITS,
    TILE_WORD_PAGE_BITS,
};
use glam::UVec2;
use guillotiere::{AllocId, Allocation, AllocatorOptions, AtlasAllocator, size2};

/// Sixteen whole tiles fill a page.
pub(super) const MAX_PAGE_SIDE: u32 = 4 * (TEXTURE_TILE_SIZE + 2 * TEXTURE_TILE_BORDER);
/// But a bank of a single page can have one of any size up to this, which every device allows.
pub(super) const MAX_LONE_PAGE_SIDE: u32 = 4096;
/// That of the smallest tile.
pub(super) const MIN_PAGE_SIDE: u32 = 2 * TEXTURE_TILE_BORDER + BLOCK_SIDE;
const MAX_SMALL_TILE_SIDE: u32 = TEXTURE_TILE_SIZE / 2 + 2 * TEXTURE_TILE_BORDER;
/// lavapipe addresses an image with 32 bits.
const MAX_BANK_BYTES: u64 = 1 << 30;

const _: () = assert!(MAX_LONE_PAGE_SIDE / TEXTURE_TILE_ALIGNMENT <= 1 << TILE_WORD_ORIGIN_BITS);
const _: () = assert!(max_pages(TexelFormat::Bc7) <= 1 << TILE_WORD_PAGE_BITS);
const _: () = assert!(TEXTURE_TILE_ALIGNMENT.is_multiple_of(BLOCK_SIDE));

/// In a bank. Every device allows 256 layers.
pub(super) const fn max_pages(format: TexelFormat) -> u32 {
    (MAX_BANK_BYTES / format.bytes_per_texel()) as u32 / MAX_PAGE_SIDE.pow(2)
}

/// The array image to make. It has one mip level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bank {
    pub page_side: u32,
    pub pages: u32,
    pub format: TexelFormat,
    pub is_srgb: bool,
}

impl Bank {
    pub(super) fn page_bytes(self) -> u64 {
        u64::from(self.page_side).pow(2) * self.format.bytes_per_texel()
    }

    pub(super) fn bytes(self) -> u64 {
        self.page_bytes() * u64::from(self.pages)
    }
}

/// Where a tile lies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub bank: u32,
    pub page: u32,
    pub origin: UVec2,
    allocation: AllocId,
}

impl Place {
    /// What the shader's `unpack_tile_word` reads. From the lowest bits: x, y, page and bank.
    pub fn word(&self) -> u32 {
        let origin = self.origin / TEXTURE_TILE_ALIGNMENT;
        let mut word = self.bank;
        word = (word << TILE_WORD_PAGE_BITS) | self.page;
        word = (word << TILE_WORD_ORIGIN_BITS) | origin.y;
        (word << TILE_WORD_ORIGIN_BITS) | origin.x
    }
}

/// The room in one bank. It opens pages as they are needed.
pub(super) struct BankAllocator {
    index: u32,
    pub bank: Bank,
    pages: Vec<Page>,
    /// Whether large tiles fill the pages from the last one, and the others from the first.
    parts_sizes: bool,
}

impl BankAllocator {
    pub fn new(index: u32, bank: Bank) -> Self {
        Self { index, bank, pages: Vec::new(), parts_sizes: false }
    }

    /// For tiles that keep coming and going. Small ones would soon be strewn over all pages, and leave no
    /// gap for a large one.
    pub fn for_streaming(index: u32, bank: Bank) -> Self {
        let pages = (0..bank.pages).map(|_| Page::new(bank.page_side)).collect();
        Self { index, bank, pages, parts_sizes: true }
    }

    /// Leaves the bank only the pages that are in use.
    pub fn shrink_to_fit(&mut self) {
        self.bank.pages = self.pages.len() as u32;
    }

    /// Takes room in the first page that has it.
    pub fn allocate(&mut self, size: UVec2) -> Option<Place> {
        if size.max_element() > self.bank.page_side {
            return None;
        }
        let mut pages = 0..self.bank.pages;
        if self.parts_sizes && size.max_element() > MAX_SMALL_TILE_SIDE {
            pages.rev().find_map(|page| self.allocate_in(page, size))
        } else {
            pages.find_map(|page| self.allocate_in(page, size))
        }
    }

    pub fn free(&mut self, place: Place) {
        self.pages[place.page as usize].free(place.allocation);
    }

    fn allocate_in(&mut self, page: u32, size: UVec2) -> Option<Place> {
        if page as usize == self.pages.len() {
            self.pages.push(Page::new(self.bank.page_side));
        }
        let allocation = self.pages[page as usize].allocate(size)?;
        let origin = UVec2::from(allocation.rectangle.min.to_u32().to_array());
        Some(Place { bank: self.index, page, origin, allocation: allocation.id })
    }
}

struct Page {
    allocator: AtlasAllocator,
    /// The last size that did not fit. Searching a crowded page is slow, and a batch asks for many alike.
    too_large: UVec2,
}

impl Page {
    fn new(side: u32) -> Self {
        let alignment = size2(TEXTURE_TILE_ALIGNMENT, TEXTURE_TILE_ALIGNMENT).to_i32();
        let options = AllocatorOptions { alignment, ..Default::default() };
        let allocator = AtlasAllocator::with_options(size2(side, side).to_i32(), &options);
        Self { allocator, too_large: UVec2::MAX }
    }

    fn allocate(&mut self, size: UVec2) -> Option<Allocation> {
        if size.cmpge(self.too_large).all() {
            return None;
        }
        let allocation = self.allocator.allocate(size2(size.x, size.y).to_i32());
        if allocation.is_none() {
            self.too_large = size;
        }
        allocation
    }

    fn free(&mut self, allocation: AllocId) {
        self.allocator.deallocate(allocation);
        self.too_large = UVec2::MAX;
    }
}
