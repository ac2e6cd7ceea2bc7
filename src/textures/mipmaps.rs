//! Makes a texture's mip levels, each half as wide and high as the one before.

use super::bleed::bleed;
use super::encoding::{Encoding, Texel};
use crate::Image;
use glam::{UVec2, Vec4};
use rayon::prelude::*;
use std::borrow::Cow;

/// Fewer rows than this are not worth handing to another thread.
const MIN_ROWS_IN_TASK: usize = 32;

pub(super) fn level_count(size: UVec2) -> u32 {
    size.max_element().max(1).ilog2() + 1
}

pub(super) fn level_size(size: UVec2, level: u32) -> UVec2 {
    (size >> level).max(UVec2::ONE)
}

/// Every level, from the full image to a single texel.
pub(super) fn mip_levels(image: Cow<'_, Image>, encoding: Encoding) -> Vec<Cow<'_, Image>> {
    if image.dimensions() == (1, 1) {
        return vec![image];
    }
    let half = halve(&image, encoding);
    let mut levels = mip_levels(Cow::Owned(half), encoding.of_mipmaps());
    let first = if encoding.is_coverage() { Cow::Owned(bleed(&image, &levels[0], encoding)) } else { image };
    levels.insert(0, first);
    levels
}

/// A box filter: each new texel is the mean of the area that it covers.
fn halve(image: &Image, encoding: Encoding) -> Image {
    let size = UVec2::from(image.dimensions());
    let half_size = level_size(size, 1);
    let mut half = Image::new(half_size.x, half_size.y);
    let source: &[Texel] = image.as_chunks().0;
    let source_width = size.x as usize;

    let rows = half.as_chunks_mut().0.par_chunks_mut(half_size.x as usize);
    rows.enumerate().with_min_len(MIN_ROWS_IN_TASK).for_each(|(y, row)| {
        // First down the columns, then along the row.
        let mut columns = vec![Vec4::ZERO; source_width];
        for (source_y, share) in covered_texels(y, size.y) {
            let source_row = &source[source_y * source_width..];
            for (column, &texel) in columns.iter_mut().zip(source_row) {
                *column += encoding.decode(texel) * share;
            }
        }
        for (x, texel) in row.iter_mut().enumerate() {
            let parts = covered_texels(x, size.x).map(|(source_x, share)| columns[source_x] * share);
            *texel = encoding.encode(parts.sum());
        }
    });
    half
}

/// Along one side of `length` texels: those that the halved side's texel `index` covers, and their shares.
#[inline]
fn covered_texels(index: usize, length: u32) -> impl Iterator<Item = (usize, f32)> {
    let (shares, count) = if length == 1 {
        ([1.0, 0.0, 0.0], 1)
    } else if length.is_multiple_of(2) {
        ([0.5, 0.5, 0.0], 2)
    } else {
        // A new texel is a little more than two wide, so it covers one whole and parts of both neighbours.
        let whole = (length / 2) as f32 / length as f32;
        let drift = index as f32 / length as f32;
        let first = whole - drift;
        ([first, whole, 1.0 - first - whole], 3)
    };
    (0..count).map(move |tap| (2 * index + tap, shares[tap]))
}
