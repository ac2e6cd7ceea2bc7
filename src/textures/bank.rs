//! A bank: one array image, and which parts of its pages are taken.

use crate::glsl::{
    TEXTURE_TILE_ALIGNMENT, TEXTURE_TILE_BORDER, TEXTURE_TILE_SIZE, TILE_WORD_ORIGIN_BITS,
    TILE_WORD_PAGE_BITS,
};
use glam::UVec2;
use guillotiere::{AllocId, Allocation, AllocatorOptions, AtlasAllocator, size2};

/// Sixteen whole tiles fill a page.
pub(super) const MAX_PAGE_SIDE: u32 = 4 * (TEXTURE_TILE_SIZE + 2 * TEXTURE_TILE_BORDER);
/// lavapipe addresses an image with 32 bits.
const MAX_BANK_TEXELS: u32 = 1 << 28;
pub(super) const MAX_BANK_PAGES: u32 = MAX_BANK_TEXELS / MAX_PAGE_SIDE.pow(2);

const _: () = assert!(MAX_PAGE_SIDE / TEXTURE_TILE_ALIGNMENT <= 1 << TILE_WORD_ORIGIN_BITS);
const _: () = assert!(MAX_BANK_PAGES <= 1 << TILE_WORD_PAGE_BITS);

/// The array image to make. It has four bytes a texel, and one mip level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bank {
    pub size: [u32; 2],
    pub pages: u32,
    pub is_srgb: bool,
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
    bank: u32,
    page_side: u32,
    pub is_srgb: bool,
    pub max_pages: u32,
    pages: Vec<Page>,
}

impl BankAllocator {
    pub fn new(bank: u32, page_side: u32, is_srgb: bool) -> Self {
        Self { bank, page_side, is_srgb, max_pages: MAX_BANK_PAGES, pages: Vec::new() }
    }

    /// Fixes the bank's size: the pages in use, or `min_pages` if that is more.
    pub fn seal(&mut self, min_pages: u32) -> Bank {
        self.max_pages = min_pages.clamp(self.pages.len() as u32, MAX_BANK_PAGES);
        Bank { size: [self.page_side; 2], pages: self.max_pages, is_srgb: self.is_srgb }
    }

    /// Takes room in the first page that has it.
    pub fn allocate(&mut self, size: UVec2) -> Option<Place> {
        if size.max_element() > self.page_side {
            return None;
        }
        (0..self.max_pages).find_map(|page| self.allocate_in(page, size))
    }

    pub fn free(&mut self, place: Place) {
        self.pages[place.page as usize].free(place.allocation);
    }

    fn allocate_in(&mut self, page: u32, size: UVec2) -> Option<Place> {
        if page as usize == self.pages.len() {
            self.pages.push(Page::new(self.page_side));
        }
        let allocation = self.pages[page as usize].allocate(size)?;
        let origin = UVec2::from(allocation.rectangle.min.to_u32().to_array());
        Some(Place { bank: self.bank, page, origin, allocation: allocation.id })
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
