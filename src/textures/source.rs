//! The image that a texture's levels are made from.

use super::encoding::Encoding;
use super::format::TexelFormat;
use super::level::{Level, LevelTexels};
use super::mipmaps::{level_count, level_size, mip_levels};
use super::tile::regions;
use crate::{Error, Image, Result};
use glam::UVec2;
use rayon::prelude::*;
use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

const MAX_TEXTURE_SIDE: u32 = u16::MAX as u32;
/// The levels up to this size are a texture's *tail*, which it keeps however short memory is.
const TAIL_SIDE: u32 = 32;

/// An image, and how its bytes are meant. Two are equal if they share their pixels.
#[derive(Clone)]
pub(crate) struct Source {
    pub image: Arc<Image>,
    pub encoding: Encoding,
}

impl Source {
    pub fn size(&self) -> UVec2 {
        self.image.dimensions().into()
    }

    pub fn check(&self) -> Result<()> {
        let size = self.size();
        if size.min_element() == 0 || size.max_element() > MAX_TEXTURE_SIDE {
            return Err(Error::Input(format!(
                "a texture is {}x{} pixels, but each side must be from 1 to {MAX_TEXTURE_SIDE}",
                size.x, size.y
            )));
        }
        Ok(())
    }

    /// From the single texel to the full image.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = Level> + use<> {
        let size = self.size();
        let is_srgb = self.encoding.is_srgb();
        (0..level_count(size)).rev().map(move |level| Level { size: level_size(size, level), is_srgb })
    }

    /// How many of its levels are its tail.
    pub fn tail_len(&self) -> usize {
        self.levels().take_while(|level| level.size.max_element() <= TAIL_SIDE).count()
    }

    /// Makes these of its [`levels`](Self::levels), and cuts them up.
    pub fn texels(&self, levels: Range<usize>, format: TexelFormat) -> Vec<LevelTexels> {
        if levels.is_empty() {
            return Vec::new();
        }
        let mut images = mip_levels(Cow::Borrowed(&self.image), self.encoding);
        images.reverse();
        images[levels].par_iter().map(|image| cut_up(image, format)).collect()
    }
}

fn cut_up(level: &Image, format: TexelFormat) -> LevelTexels {
    let regions: Vec<_> = regions(level.dimensions().into()).collect();
    regions.par_iter().map(|region| format.store(region.cut_from(level), region.size.x as usize)).collect()
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image, &other.image) && self.encoding == other.encoding
    }
}

impl Eq for Source {}

impl Hash for Source {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (Arc::as_ptr(&self.image), self.encoding).hash(hasher);
    }
}
