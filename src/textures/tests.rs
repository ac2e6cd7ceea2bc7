//! The atlas packs without overlap, reuses room, and holds the right texels.

use super::bank::{Bank, MAX_PAGE_SIDE, max_pages};
use super::mipmaps::mip_levels;
use super::{
    Atlas, BytesByColorSpace, Demand, Encoding, PlacedLevel, Source, TexelFormat, choose_level_counts,
};
use crate::Image;
use crate::glsl::{MAX_BANKS, TEXTURE_TILE_BORDER, TEXTURE_TILE_SIZE};
use crate::scene::AlphaMode;
use glam::UVec2;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use std::borrow::Cow;
use std::sync::Arc;

const WHITE: [u8; 4] = [255; 4];
const CLEAR_BLACK: [u8; 4] = [0; 4];

type Texture = Vec<PlacedLevel>;

fn unlimited_atlas() -> Atlas {
    Atlas::growing(TexelFormat::Rgba8, u64::MAX)
}

/// It costs no memory, since nothing touches its pixels.
fn blank([width, height]: [u32; 2], encoding: Encoding) -> Source {
    Source { image: Arc::new(Image::new(width, height)), encoding }
}

fn insert(atlas: &mut Atlas, sizes: &[[u32; 2]], encoding: Encoding) -> Option<Vec<Texture>> {
    let textures: Vec<Vec<_>> = sizes.iter().map(|&size| blank(size, encoding).levels().collect()).collect();
    let mut placed = atlas.insert(&textures.concat())?.into_iter();
    Some(textures.iter().map(|levels| placed.by_ref().take(levels.len()).collect()).collect())
}

fn remove(atlas: &mut Atlas, texture: Texture) {
    texture.into_iter().for_each(|level| atlas.remove(level));
}

fn texel_count(atlas: &Atlas) -> f64 {
    atlas.banks().iter().map(|bank| f64::from(bank.page_side.pow(2) * bank.pages)).sum()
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

fn assert_disjoint_and_inside(atlas: &Atlas, textures: &[(Texture, Encoding)]) {
    let mut seen: Vec<((u32, u32), UVec2, UVec2)> = Vec::new();
    for (texture, encoding) in textures {
        for (region, place) in texture.iter().flat_map(|level| &level.places) {
            let bank = atlas.banks()[place.bank as usize];
            let end = place.origin + region.size;
            assert_eq!(bank.is_srgb, encoding.is_srgb());
            assert!(place.page < bank.pages && end.max_element() <= bank.page_side, "{place:?} is outside");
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
        let mut atlas = unlimited_atlas();
        let mut live = Vec::new();
        for (sizes, is_srgb, removals) in steps {
            let encoding = if is_srgb { Encoding::Srgb } else { Encoding::Data };
            let banks_before = atlas.banks().to_vec();
            live.extend(insert(&mut atlas, &sizes, encoding).unwrap().into_iter().map(|texture| (texture, encoding)));
            prop_assert!(atlas.banks().starts_with(&banks_before));
            assert_disjoint_and_inside(&atlas, &live);
            for removal in removals.iter().take(live.len()) {
                remove(&mut atlas, live.swap_remove(removal.index(live.len())).0);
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
        let source = Source { image: Arc::new(noisy_image(width, height)), encoding: Encoding::Data };
        let placed = unlimited_atlas().insert(&source.levels().collect::<Vec<_>>()).unwrap();
        let texels = source.texels(0..placed.len(), TexelFormat::Rgba8);
        for (index, level) in levels(&source.image, Encoding::Data).iter().rev().enumerate() {
            let mut far_corner = UVec2::ZERO;
            for (tile, (region, _)) in placed[index].tiles(&texels[index]).zip(&placed[index].places) {
                let source = |cell: u32, offset: u32, side: u32| {
                    (cell * TEXTURE_TILE_SIZE + offset + TEXTURE_TILE_BORDER * (side - 1)) % side
                };
                let expected = Image::from_fn(tile.size[0], tile.size[1], |x, y| {
                    level[(source(region.cell.x, x, level.width()), source(region.cell.y, y, level.height()))]
                });
                assert!(*tile.bytes == *expected, "{region:?} of {width}x{height}");
                far_corner = region.cell * TEXTURE_TILE_SIZE + region.size - 2 * TEXTURE_TILE_BORDER;
            }
            assert_eq!(far_corner, UVec2::from(level.dimensions()).map(|side| side.next_multiple_of(4)));
        }
    }
}

#[test]
fn neighbouring_tiles_compress_the_texels_that_they_share_alike() {
    const BLOCK_BYTES: usize = 16;
    // Noise in every channel, with and without alpha, also tries the encoder on its hardest blocks.
    let mut image = noisy_image(2 * TEXTURE_TILE_SIZE, 64);
    image.pixels_mut().take(32 * 2 * TEXTURE_TILE_SIZE as usize).for_each(|texel| texel[3] = 255);
    let source = Source { image: Arc::new(image), encoding: Encoding::Data };
    let tiles = source.texels(0..source.levels().len(), TexelFormat::Bc7).pop().unwrap();
    let blocks_across = (TEXTURE_TILE_SIZE + 2 * TEXTURE_TILE_BORDER) as usize / 4;
    let [left, right] = [0, 1].map(|tile| tiles[tile].chunks(blocks_across * BLOCK_BYTES));
    assert_eq!(left.len(), (64 + 8) / 4);
    assert!(left.zip(right).all(|(left, right)| left.ends_with(&right[..2 * BLOCK_BYTES])));
}

#[test]
fn a_texture_that_is_seen_twice_as_large_gets_one_more_level() {
    let source = blank([4096, 4096], Encoding::Srgb);
    let demands = [1600.0, 800.0, 400.0, 0.0].map(|apparent_size| Demand {
        source: &source,
        apparent_size,
        kept_levels: 0,
    });
    // All levels up to 2048, 1024 and 512 texels, with 4% for their borders.
    let needed = (2048 * 2048 + 1024 * 1024 + 512 * 512) * 4 / 3 * 104 / 100;
    let counts =
        |srgb| choose_level_counts(&demands, TexelFormat::Bc7, BytesByColorSpace { srgb, linear: 0 });
    assert_eq!(counts(needed)[..3], [12, 11, 10]);
    assert_eq!(counts(0), [6; 4]);
    assert_eq!(counts(u64::MAX), [13; 4]);
}

#[test]
fn a_fixed_atlas_fills_most_of_its_room_and_no_more() {
    for bytes in (10..33).flat_map(|power| [1 << power, 3 << (power - 2)]) {
        for format in [TexelFormat::Rgba8, TexelFormat::Bc7] {
            let room = BytesByColorSpace { srgb: bytes, linear: bytes };
            let atlas = Atlas::fixed(format, room);
            assert!(atlas.banks().len() <= MAX_BANKS as usize);
            assert!((bytes / 2..=bytes).contains(&atlas.bytes().srgb), "{:?} of {bytes}", atlas.banks());
        }
    }
}

#[test]
fn a_tiny_texture_gets_a_tiny_bank() {
    let mut atlas = unlimited_atlas();
    insert(&mut atlas, &[[8, 8]], Encoding::Srgb).unwrap();
    assert_eq!(atlas.banks(), [Bank { page_side: 64, pages: 1, format: TexelFormat::Rgba8, is_srgb: true }]);
}

#[test]
fn photos_of_mixed_sizes_cost_little_more_than_their_pixels_and_mipmaps() {
    for count in [1000, 2000] {
        let sizes = photo_sizes(count);
        let mut atlas = unlimited_atlas();
        insert(&mut atlas, &sizes, Encoding::Srgb).unwrap();
        let pixels: f64 = sizes.iter().map(|[width, height]| f64::from(width * height)).sum();
        let ratio = texel_count(&atlas) / (pixels * 4.0 / 3.0);
        assert!(ratio < 1.2, "{count} photos take {ratio} times their pixels");
    }
}

#[test]
fn freed_room_is_used_again() {
    let mut atlas = unlimited_atlas();
    let mut live = Vec::new();
    for (step, size) in (0..).zip(photo_sizes(5000)) {
        live.extend(insert(&mut atlas, &[size], Encoding::Srgb).unwrap());
        if live.len() > 50 {
            remove(&mut atlas, live.swap_remove(noise(step) as usize % live.len()));
        }
    }
    // All 5,000 would fill 200 pages.
    let pages = texel_count(&atlas) / f64::from(MAX_PAGE_SIDE.pow(2));
    assert!(pages < 16.0, "{:?}", atlas.banks());
}

#[test]
fn a_fixed_atlas_keeps_room_for_large_levels_as_they_come_and_go() {
    const BYTES: u64 = 60 << 20;
    const SHARP_TEXTURES: usize = 26;
    let mut atlas = Atlas::fixed(TexelFormat::Bc7, BytesByColorSpace { srgb: BYTES, linear: 0 });
    let levels: Vec<_> = blank([1024, 1024], Encoding::Srgb).levels().collect();
    // They fill two thirds of it. A texture that goes leaves its small levels for a long time.
    let (mut large, mut small) = (Vec::new(), Vec::new());
    for step in 0..2000 {
        let (small_levels, large_levels) = levels.split_at(7);
        small.push(atlas.insert(small_levels).unwrap());
        large.push(atlas.insert(large_levels).unwrap_or_else(|| panic!("no room at step {step}")));
        for (live, max_count) in [(&mut large, SHARP_TEXTURES), (&mut small, 300)] {
            if live.len() > max_count {
                remove(&mut atlas, live.swap_remove(noise(step) as usize % live.len()));
            }
        }
    }
}

#[test]
fn too_many_textures_are_refused_and_leave_the_atlas_as_it_was() {
    let mut atlas = unlimited_atlas();
    let first = insert(&mut atlas, &[[2048, 2048]], Encoding::Srgb).unwrap().remove(0);
    let banks = atlas.banks().to_vec();
    remove(&mut atlas, first);

    // Their first levels alone would fill all pages.
    let too_many = vec![[2048, 2048]; (MAX_BANKS * max_pages(TexelFormat::Rgba8)) as usize];
    assert!(insert(&mut atlas, &too_many, Encoding::Srgb).is_none());

    insert(&mut atlas, &too_many[..1], Encoding::Srgb).unwrap();
    assert_eq!(atlas.banks(), banks);
}

#[test]
fn impossible_sizes_are_refused() {
    for size in [[0, 4], [65_536, 1]] {
        let message = blank(size, Encoding::Data).check().unwrap_err().to_string();
        assert!(message.contains("from 1 to 65535"), "{message}");
    }
}
