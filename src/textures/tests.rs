//! The atlas packs without overlap, reuses room, and holds the right texels.

use super::bank::{Bank, MAX_BANK_PAGES, MAX_PAGE_SIDE};
use super::mipmaps::mip_levels;
use super::{Atlas, AtlasTexture, Encoding};
use crate::Image;
use crate::glsl::{MAX_BANKS, TEXTURE_TILE_BORDER, TEXTURE_TILE_SIZE};
use crate::scene::AlphaMode;
use glam::UVec2;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use std::borrow::Cow;

const WHITE: [u8; 4] = [255; 4];
const CLEAR_BLACK: [u8; 4] = [0; 4];

/// Reserves room for blank images, which cost no memory since nothing touches them.
fn insert(atlas: &mut Atlas, sizes: &[[u32; 2]], encoding: Encoding) -> crate::Result<Vec<AtlasTexture>> {
    let images: Vec<Image> = sizes.iter().map(|&[width, height]| Image::new(width, height)).collect();
    atlas.insert(&images.iter().map(|image| (image, encoding)).collect::<Vec<_>>())
}

fn texel_count(atlas: &Atlas) -> f64 {
    atlas.banks().iter().map(|bank| f64::from(bank.size[0] * bank.size[1] * bank.pages)).sum()
}

fn noise(seed: u32) -> u32 {
    let mixed = (u64::from(seed) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ (mixed >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) as u32
}

fn noisy_image(width: u32, height: u32) -> Image {
    Image::from_fn(width, height, |x, y| noise(y * width + x).to_le_bytes().into())
}

/// Sides from 32 to 1,448, as many in each octave.
fn photo_sizes(count: u32) -> Vec<[u32; 2]> {
    let side = |seed| (5.0 + 5.5 * f64::from(noise(seed)) / f64::from(u32::MAX)).exp2() as u32;
    (0..count).map(|photo| [side(2 * photo), side(2 * photo + 1)]).collect()
}

fn levels(image: &Image, encoding: Encoding) -> Vec<Cow<'_, Image>> {
    mip_levels(Cow::Borrowed(image), encoding)
}

fn linear(byte: u8) -> f64 {
    let value = f64::from(byte) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// The mean of `value` over the part of `image` that the texel (x, y) of `half` covers.
fn area_mean(image: &Image, half: &Image, [x, y]: [u32; 2], value: impl Fn([u8; 4]) -> f64) -> f64 {
    let share = |source: u32, target: u32, scale: f64| {
        let start = f64::from(source).max(f64::from(target) * scale);
        let end = f64::from(source + 1).min(f64::from(target + 1) * scale);
        (end - start).max(0.0) / scale
    };
    let scale_x = f64::from(image.width()) / f64::from(half.width());
    let scale_y = f64::from(image.height()) / f64::from(half.height());
    let parts = image.enumerate_pixels().map(|(source_x, source_y, texel)| {
        value(texel.0) * share(source_x, x, scale_x) * share(source_y, y, scale_y)
    });
    parts.sum()
}

fn assert_disjoint_and_inside(atlas: &Atlas, textures: &[(AtlasTexture, Encoding)]) {
    let mut seen: Vec<((u32, u32), UVec2, UVec2)> = Vec::new();
    for (texture, encoding) in textures {
        for (region, place) in &texture.placed {
            let bank = atlas.banks()[place.bank as usize];
            let end = place.origin + region.size;
            assert_eq!(bank.is_srgb, encoding.is_srgb());
            assert!(place.page < bank.pages && end.cmple(bank.size.into()).all(), "{place:?} is outside");
            for &(page, other_origin, other_end) in &seen {
                let overlaps = place.origin.cmplt(other_end).all() && other_origin.cmplt(end).all();
                assert!(page != (place.bank, place.page) || !overlaps, "{place:?} overlaps another");
            }
            seen.push(((place.bank, place.page), place.origin, end));
        }
    }
}

fn any_size() -> impl Strategy<Value = [u32; 2]> {
    let side = || prop_oneof![1..40u32, 1..1400u32];
    [side(), side()]
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn tiles_never_overlap_as_textures_come_and_go(
        steps in vec((vec(any_size(), 0..6), any::<bool>(), vec(any::<Index>(), 0..4)), 1..12),
    ) {
        let mut atlas = Atlas::default();
        let mut live = Vec::new();
        for (sizes, is_srgb, removals) in steps {
            let encoding = if is_srgb { Encoding::Srgb } else { Encoding::Data };
            let banks_before = atlas.banks().to_vec();
            live.extend(insert(&mut atlas, &sizes, encoding)?.into_iter().map(|texture| (texture, encoding)));
            prop_assert!(atlas.banks().starts_with(&banks_before));
            assert_disjoint_and_inside(&atlas, &live);
            for removal in removals.iter().take(live.len()) {
                atlas.remove(live.swap_remove(removal.index(live.len())).0);
            }
        }
    }

    #[test]
    fn a_level_is_the_mean_of_the_one_before(width in 2..24u32, height in 1..24u32) {
        let image = noisy_image(width, height);
        let alpha = |texel: [u8; 4]| f64::from(texel[3]);
        let data = &levels(&image, Encoding::Data)[1];
        let color = &levels(&image, Encoding::Srgb)[1];
        let covering = &levels(&image, Encoding::SrgbCoverage)[1];
        let is_nearest = |byte: u8, light: f64| {
            (linear(byte.saturating_sub(1))..=linear(byte.saturating_add(1))).contains(&light)
        };
        for (x, y, texel) in data.enumerate_pixels() {
            let mean = |value: &dyn Fn([u8; 4]) -> f64| area_mean(&image, data, [x, y], value);
            prop_assert!((f64::from(texel[0]) - mean(&|texel| texel[0].into())).abs() < 0.51);
            prop_assert!(is_nearest(color[(x, y)][0], mean(&|texel| linear(texel[0]))));
            prop_assert!((alpha(color[(x, y)].0) - mean(&alpha)).abs() < 0.51);
            let weighted = mean(&|texel| linear(texel[0]) * alpha(texel)) / mean(&alpha);
            prop_assert!(mean(&alpha) < 16.0 || is_nearest(covering[(x, y)][0], weighted));
        }
    }
}

#[test]
fn a_flat_colour_is_the_same_at_every_level() {
    for byte in 0..=255 {
        let image = Image::from_pixel(23, 10, [byte, 255 - byte, byte / 2, byte.max(1)].into());
        for encoding in [Encoding::Data, Encoding::Srgb, Encoding::SrgbCoverage] {
            let levels = levels(&image, encoding);
            let sizes: Vec<_> = levels.iter().map(|level| level.dimensions()).collect();
            assert_eq!(sizes, [(23, 10), (11, 5), (5, 2), (2, 1), (1, 1)]);
            assert!(levels.iter().flat_map(|level| level.pixels()).all(|texel| *texel == image[(0, 0)]));
        }
    }
}

#[test]
fn one_white_texel_among_clear_ones_makes_every_level_white() {
    let cut_out = Encoding::of_base_color(AlphaMode::Mask(0.5));
    // In the first level, a half-clear texel keeps the colour that it was given.
    for (encoding, clear, first_white) in
        [(Encoding::SrgbCoverage, CLEAR_BLACK, 0), (cut_out, CLEAR_BLACK, 0), (cut_out, [0, 0, 0, 127], 1)]
    {
        let image = Image::from_fn(301, 200, |x, y| if (x, y) == (300, 77) { WHITE } else { clear }.into());
        let levels = levels(&image, encoding);
        let mut texels = levels[first_white..].iter().flat_map(|level| level.pixels());
        assert!(texels.all(|texel| texel.0[..3] == WHITE[..3]));
        assert!(levels[0].pixels().zip(image.pixels()).all(|(ours, theirs)| ours[3] == theirs[3]));
    }
}

#[test]
fn a_clear_texel_takes_the_colour_of_its_own_neighbour() {
    let (red, green) = ([255, 0, 0, 255], [0, 255, 0, 255]);
    let row = [CLEAR_BLACK, red, CLEAR_BLACK, CLEAR_BLACK, CLEAR_BLACK, green, CLEAR_BLACK, CLEAR_BLACK];
    let image = Image::from_raw(8, 1, row.concat()).unwrap();
    let bled = &levels(&image, Encoding::SrgbCoverage)[0];
    assert_eq!(bled[(2, 0)].0, [255, 0, 0, 0]);
    assert_eq!(bled[(4, 0)].0, [0, 255, 0, 0]);
}

#[test]
fn only_alpha_that_hides_something_is_coverage() {
    assert_eq!(Encoding::of_base_color(AlphaMode::Blend), Encoding::SrgbCoverage);
    for alpha in [AlphaMode::Opaque, AlphaMode::Mask(0.0), AlphaMode::Mask(f32::NAN)] {
        assert_eq!(Encoding::of_base_color(alpha), Encoding::Srgb);
    }
    for (cutoff, min_alpha) in [(1e-30, 1), (0.3, 64), (0.5, 128), (f32::INFINITY, 128)] {
        assert_eq!(Encoding::of_base_color(AlphaMode::Mask(cutoff)), Encoding::SrgbCutOut { min_alpha });
    }
}

#[test]
fn tiles_hold_their_part_of_a_level_and_a_border_that_repeats() {
    for [width, height] in [[1, 1], [3, 2], [512, 5], [513, 1030]] {
        let image = noisy_image(width, height);
        let texture = Atlas::default().insert(&[(&image, Encoding::Data)]).unwrap().remove(0);
        let levels = levels(&image, Encoding::Data);
        let mut inner_texels = 0;
        for (tile, (region, _)) in texture.tiles(&image).into_iter().zip(&texture.placed) {
            let level = &levels[region.level as usize];
            let source = |cell: u32, offset: u32, side: u32| {
                (cell * TEXTURE_TILE_SIZE + offset + TEXTURE_TILE_BORDER * (side - 1)) % side
            };
            let expected = Image::from_fn(tile.size[0], tile.size[1], |x, y| {
                level[(source(region.cell.x, x, level.width()), source(region.cell.y, y, level.height()))]
            });
            assert!(tile.pixels == *expected, "{region:?} of {width}x{height}");
            inner_texels += (region.size - 2 * TEXTURE_TILE_BORDER).element_product();
        }
        assert_eq!(inner_texels, levels.iter().map(|level| level.width() * level.height()).sum::<u32>());
    }
}

#[test]
fn a_tiny_texture_gets_a_tiny_bank() {
    let mut atlas = Atlas::default();
    insert(&mut atlas, &[[8, 8]], Encoding::Srgb).unwrap();
    assert_eq!(atlas.banks(), [Bank { size: [64, 64], pages: 1, is_srgb: true }]);
}

#[test]
fn photos_of_mixed_sizes_cost_little_more_than_their_pixels_and_mipmaps() {
    for count in [1000, 2000] {
        let sizes = photo_sizes(count);
        let mut atlas = Atlas::default();
        insert(&mut atlas, &sizes, Encoding::Srgb).unwrap();
        let pixels: f64 = sizes.iter().map(|[width, height]| f64::from(width * height)).sum();
        let ratio = texel_count(&atlas) / (pixels * 4.0 / 3.0);
        assert!(ratio < 1.2, "{count} photos take {ratio} times their pixels");
    }
}

#[test]
fn freed_room_is_used_again() {
    let mut atlas = Atlas::default();
    let mut live = Vec::new();
    for (step, size) in (0..).zip(photo_sizes(5000)) {
        live.extend(insert(&mut atlas, &[size], Encoding::Srgb).unwrap());
        if live.len() > 50 {
            atlas.remove(live.swap_remove(noise(step) as usize % live.len()));
        }
    }
    // All 5,000 would fill 200 pages.
    let pages = texel_count(&atlas) / f64::from(MAX_PAGE_SIDE.pow(2));
    assert!(pages < 16.0, "{:?}", atlas.banks());
}

#[test]
fn too_many_textures_are_refused_and_leave_the_atlas_as_it_was() {
    let mut atlas = Atlas::default();
    let first = insert(&mut atlas, &[[2048, 2048]], Encoding::Srgb).unwrap().remove(0);
    let banks = atlas.banks().to_vec();
    atlas.remove(first);

    let page = Image::new(2048, 2048);
    let too_many = vec![(&page, Encoding::Srgb); (MAX_BANKS * MAX_BANK_PAGES) as usize];
    let message = atlas.insert(&too_many).unwrap_err().to_string();
    assert!(message.contains("no room for 496 more textures (7936 MiB decoded)"), "{message}");

    atlas.insert(&too_many[..1]).unwrap();
    assert_eq!(atlas.banks(), banks);
}

#[test]
fn impossible_sizes_are_refused() {
    for size in [[0, 4], [65_536, 1]] {
        let message = insert(&mut Atlas::default(), &[size], Encoding::Data).unwrap_err().to_string();
        assert!(message.contains("from 1 to 65535"), "{message}");
    }
}
