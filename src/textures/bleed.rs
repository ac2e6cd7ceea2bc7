//! Gives a cut-out's clear texels the colour of the visible ones nearby ("alpha bleeding").
//!
//! A sampler mixes colours with no regard for alpha. Clear texels are often black, and would darken every edge.

use super::encoding::{ALPHA, Encoding, Texel};
use crate::Image;
use glam::Vec4;
use rayon::prelude::*;

/// A texel with less alpha counts as clear. Compression and soft erasers leave a little where none is meant.
const MIN_VISIBLE_ALPHA: u8 = 16;

/// One level with its clear texels recoloured. `smaller` is the next level, which has been through this.
pub(super) fn bleed(image: &Image, smaller: &Image, encoding: Encoding) -> Image {
    let mut bled = image.clone();
    let texels: &mut [Texel] = bled.as_chunks_mut().0;
    let rows = texels.par_chunks_mut(image.width() as usize);
    rows.zip(0..image.height()).for_each(|(row, y)| {
        for (texel, x) in row.iter_mut().zip(0..image.width()) {
            if texel[ALPHA] < MIN_VISIBLE_ALPHA {
                let nearby =
                    mean_around(image, x, y, encoding).unwrap_or_else(|| covering_texel(smaller, x, y));
                texel[..ALPHA].copy_from_slice(&nearby[..ALPHA]);
            }
        }
    });
    bled
}

/// The mean of a texel and its eight neighbours, unless all are wholly clear.
fn mean_around(image: &Image, x: u32, y: u32, encoding: Encoding) -> Option<Texel> {
    const TEXEL_COUNT: f32 = 9.0;
    let texels: &[Texel] = image.as_chunks().0;
    let columns = with_neighbours(x, image.width());
    let mut sum = Vec4::ZERO;
    for row in with_neighbours(y, image.height()) {
        for column in columns {
            let texel = texels[row * image.width() as usize + column];
            if encoding.alpha(texel) > 0 {
                sum += encoding.decode(texel);
            }
        }
    }
    (sum.w > 0.0).then(|| encoding.encode(sum / TEXEL_COUNT))
}

/// The first and the last are neighbours, as they are when the texture repeats.
fn with_neighbours(index: u32, length: u32) -> [usize; 3] {
    let before = if index == 0 { length - 1 } else { index - 1 };
    let after = if index == length - 1 { 0 } else { index + 1 };
    [before as usize, index as usize, after as usize]
}

fn covering_texel(smaller: &Image, x: u32, y: u32) -> Texel {
    let smaller_x = (x / 2).min(smaller.width() - 1);
    let smaller_y = (y / 2).min(smaller.height() - 1);
    smaller.get_pixel(smaller_x, smaller_y).0
}
