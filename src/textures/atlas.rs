//! Finds room for mip levels, and opens banks when there is none. Nothing moves once it is placed.

use super::bank::{Bank, BankAllocator, MAX_LONE_PAGE_SIDE, MAX_PAGE_SIDE, MIN_PAGE_SIDE, Place, max_pages};
use super::format::{BLOCK_SIDE, TexelFormat};
use super::level::{Level, PlacedLevel};
use super::tile::{Region, regions};
use crate::glsl::MAX_BANKS;
use std::cmp::Reverse;

/// A bank holds either colours or data, so each has room of its own.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BytesByColorSpace {
    pub srgb: u64,
    pub linear: u64,
}

impl BytesByColorSpace {
    pub fn of_levels(levels: impl IntoIterator<Item = Level>, format: TexelFormat) -> Self {
        let mut bytes = Self::default();
        for level in levels {
            *bytes.of_mut(level.is_srgb) += level.bytes(format);
        }
        bytes
    }

    pub fn of_mut(&mut self, is_srgb: bool) -> &mut u64 {
        if is_srgb { &mut self.srgb } else { &mut self.linear }
    }

    pub fn total(self) -> u64 {
        self.srgb + self.linear
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { srgb: (self.srgb as f64 * factor) as u64, linear: (self.linear as f64 * factor) as u64 }
    }
}

pub(crate) struct Atlas {
    pub format: TexelFormat,
    /// No bank is opened that would make them all larger than this.
    max_bytes: u64,
    banks: Vec<Bank>,
    /// One for each bank. During an insertion there may be more, whose size is not yet fixed.
    allocators: Vec<BankAllocator>,
}

/// A tile that needs room.
struct Request {
    /// An index into the batch.
    level: usize,
    is_srgb: bool,
    region: Region,
}

impl Atlas {
    /// It starts without banks, and opens them as they are needed.
    pub fn growing(format: TexelFormat, max_bytes: u64) -> Self {
        Self { format, max_bytes, banks: Vec::new(), allocators: Vec::new() }
    }

    /// It has all its banks from the start, and they take at most `room`.
    pub fn fixed(format: TexelFormat, room: BytesByColorSpace) -> Self {
        let banks = [banks_within(room.srgb, format, true), banks_within(room.linear, format, false)];
        Self::with_banks(format, banks.concat())
    }

    /// One with the same banks and nothing in them, which opens no more.
    pub fn emptied(&self) -> Self {
        Self::with_banks(self.format, self.banks.clone())
    }

    fn with_banks(format: TexelFormat, banks: Vec<Bank>) -> Self {
        let allocators =
            banks.iter().zip(0..).map(|(&bank, index)| BankAllocator::for_streaming(index, bank)).collect();
        Self { format, max_bytes: 0, banks, allocators }
    }

    /// Later insertions may append banks, but never change these.
    pub fn banks(&self) -> &[Bank] {
        &self.banks
    }

    pub fn bytes(&self) -> BytesByColorSpace {
        let mut bytes = BytesByColorSpace::default();
        for bank in &self.banks {
            *bytes.of_mut(bank.is_srgb) += bank.bytes();
        }
        bytes
    }

    /// Reserves room for all of `levels`, or for none. One large batch packs better than many small ones.
    pub fn insert(&mut self, levels: &[Level]) -> Option<Vec<PlacedLevel>> {
        // Packing takes long, so what cannot possibly fit is turned away first.
        let asked = BytesByColorSpace::of_levels(levels.iter().copied(), self.format);
        if asked.total() > self.max_bytes.max(self.bytes().total()) {
            return None;
        }
        let mut placed: Vec<_> =
            levels.iter().map(|level| PlacedLevel { size: level.size, places: Vec::new() }).collect();
        let requests = requests_for(levels);
        let have_room = requests.iter().enumerate().all(|(index, request)| {
            let place = self.allocate(request).or_else(|| self.allocate_in_new_bank(&requests[index..]));
            placed[request.level].places.extend(place.map(|place| (request.region, place)));
            place.is_some()
        });
        if !(have_room && self.seal_new_banks()) {
            placed.into_iter().for_each(|level| self.remove(level));
            self.allocators.truncate(self.banks.len());
            return None;
        }
        for level in &mut placed {
            level.places.sort_by_key(|(region, _)| (region.cell.y, region.cell.x));
        }
        Some(placed)
    }

    /// Later textures may take its room, so no frame in flight may still read it.
    pub fn remove(&mut self, level: PlacedLevel) {
        for (_, place) in level.places {
            self.allocators[place.bank as usize].free(place);
        }
    }

    fn allocate(&mut self, request: &Request) -> Option<Place> {
        let mut suitable =
            self.allocators.iter_mut().filter(|allocator| allocator.bank.is_srgb == request.is_srgb);
        suitable.find_map(|allocator| allocator.allocate(request.region.size))
    }

    /// Opens a bank for the first of the `waiting` tiles, with pages that suit the others too.
    fn allocate_in_new_bank(&mut self, waiting: &[Request]) -> Option<Place> {
        let request = waiting.first()?;
        let index = self.allocators.len();
        if index == MAX_BANKS as usize || self.bytes().total() >= self.max_bytes {
            return None;
        }
        let page_side = if self.is_first_of_color_space(index, request.is_srgb) {
            page_side_for(waiting.iter().filter(|other| other.is_srgb == request.is_srgb))
        } else {
            MAX_PAGE_SIDE
        };
        let bank =
            Bank { page_side, pages: max_pages(self.format), format: self.format, is_srgb: request.is_srgb };
        self.allocators.push(BankAllocator::new(index as u32, bank));
        self.allocators[index].allocate(request.region.size)
    }

    /// Fixes the size of the banks that an insertion has opened. False if they are too large.
    ///
    /// Most scenes never grow, so the first bank of a colour space has no spare pages. Later ones double in size,
    /// so that the few banks last when textures come one by one.
    fn seal_new_banks(&mut self) -> bool {
        let new_banks = self.banks.len()..self.allocators.len();
        if new_banks.is_empty() {
            return true;
        }
        self.allocators[new_banks.clone()].iter_mut().for_each(BankAllocator::shrink_to_fit);
        let needed: u64 = self.allocators.iter().map(|allocator| allocator.bank.bytes()).sum();
        let Some(mut spare_bytes) = self.max_bytes.checked_sub(needed) else { return false };
        for index in new_banks {
            let mut bank = self.allocators[index].bank;
            if !self.is_first_of_color_space(index, bank.is_srgb) {
                let wanted = (1 << index).min(max_pages(self.format)).saturating_sub(bank.pages);
                let spare_pages = u64::from(wanted).min(spare_bytes / bank.page_bytes());
                spare_bytes -= spare_pages * bank.page_bytes();
                bank.pages += spare_pages as u32;
            }
            self.allocators[index].bank = bank;
            self.banks.push(bank);
        }
        true
    }

    fn is_first_of_color_space(&self, index: usize, is_srgb: bool) -> bool {
        self.allocators[..index].iter().all(|earlier| earlier.bank.is_srgb != is_srgb)
    }
}

/// The tiles of all levels, the largest first, so that small ones fill the gaps.
fn requests_for(levels: &[Level]) -> Vec<Request> {
    let mut requests = Vec::new();
    for (level, &Level { size, is_srgb }) in levels.iter().enumerate() {
        requests.extend(regions(size).map(|region| Request { level, is_srgb, region }));
    }
    requests.sort_by_key(|request| Reverse((request.region.size.y, request.region.size.x)));
    requests
}

/// A few small textures get a small page.
fn page_side_for<'a>(requests: impl Iterator<Item = &'a Request>) -> u32 {
    /// It costs next to nothing, and spares a second bank when a few more tiny ones come.
    const MIN_SIDE: u32 = 64;
    let mut area = 0;
    let mut longest_side = 0;
    for Request { region, .. } in requests {
        area += region.texel_count();
        longest_side = region.size.max_element().max(longest_side);
    }
    // Twice the area leaves room for gaps.
    let side = longest_side.max((2 * area).isqrt() as u32);
    side.clamp(MIN_SIDE, MAX_PAGE_SIDE).next_power_of_two().min(MAX_PAGE_SIDE)
}

/// Banks of one colour space that fill as much of `bytes` as they can.
fn banks_within(bytes: u64, format: TexelFormat, is_srgb: bool) -> Vec<Bank> {
    let texels = bytes / format.bytes_per_texel();
    // A few whole pages would leave much of it unused.
    let page_side = if texels > u64::from(MAX_LONE_PAGE_SIDE).pow(2) {
        MAX_PAGE_SIDE
    } else {
        texels.isqrt() as u32 / BLOCK_SIDE * BLOCK_SIDE
    };
    if page_side < MIN_PAGE_SIDE {
        return Vec::new();
    }
    let max_bank_pages = max_pages(format);
    // The other colour space may need half of the banks.
    let max_pages = MAX_BANKS / 2 * max_bank_pages;
    let all_pages = (texels / u64::from(page_side).pow(2)).min(max_pages.into()) as u32;
    let first_pages = (0..all_pages).step_by(max_bank_pages as usize);
    first_pages
        .map(|first| Bank { page_side, pages: (all_pages - first).min(max_bank_pages), format, is_srgb })
        .collect()
}
