//! Reading zones, their masks, and tracks.

use crate::folder::{Folder, assert_refused};
use image::{DynamicImage, GrayImage, ImageBuffer, Luma, LumaA, Rgb, Rgba};
use snowcity::Scene;
use snowcity::glam::dvec2;
use snowcity::scene::{Area, Growth, MAX_MASK_PIXELS, MAX_SHAPING_POINTS, Track, TrackKind, Zone};
use std::sync::Arc;

pub fn mask_zone(file: &str) -> String {
    format!("[[zone]]\nmask = '{file}'\narea = [0, 0, 4, 2]\n")
}

pub fn mask_of(zone: &Zone) -> &Arc<GrayImage> {
    let Area::Mask { image, .. } = &zone.area else { panic!("{zone:?} has no mask") };
    image
}

/// A PNG of these chunks, which `image` has no way to write.
fn png(chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut bytes = b"\x89PNG\r\n\x1a\n".to_vec();
    for &(name, data) in chunks.iter().chain(&[(b"IEND", &[][..])]) {
        let named = [name, data].concat();
        bytes.extend((data.len() as u32).to_be_bytes());
        bytes.extend(&named);
        bytes.extend(crc32fast::hash(&named).to_be_bytes());
    }
    bytes
}

/// The header of a PNG with 8 bits for each pixel's index into a palette.
fn palette_header(width: u32, height: u32) -> Vec<u8> {
    [&width.to_be_bytes()[..], &height.to_be_bytes(), &[8, 3, 0, 0, 0]].concat()
}

#[test]
fn every_key_is_read_and_has_its_default() {
    let toml = "
        [[zone]]
        path = [[0, 10], [2e7, 0.001]]
        width = 1.5
        heights = [-1, 2]
        snow = 0.5
        feather = 0
        banks = true
        [[track]]
        kind = 'tyres'
        path = [[-9, 3], [9, 3]]
        heights = [3, 3]
        start = -2
        speed = 5
        [[zone]]
        path = [[1, 2]]
        width = 3
        [[zone]]
        polygon = [[0, 0], [1, 1], [1, 0], [0, 1]]
        [[track]]
        kind = 'sledge'
        path = [[-9, 3], [9, 3]]
        speed = 2
        [[track]]
        kind = 'feet'
        path = [[-9, 3], [9, 3]]";
    let scene = Folder::new().load(toml, &[]).unwrap();
    let road = Area::Path { points: vec![dvec2(0.0, 10.0), dvec2(2e7, 0.001)], width: 1.5 };
    let disc = Area::Path { points: vec![dvec2(1.0, 2.0)], width: 3.0 };
    let bow_tie = Area::Polygon(vec![dvec2(0.0, 0.0), dvec2(1.0, 1.0), dvec2(1.0, 0.0), dvec2(0.0, 1.0)]);
    let plain = |area| Zone { area, heights: None, snow: 0.0, feather: 0.1, banks: false };
    let ploughed = Zone { area: road, heights: Some([-1.0, 2.0]), snow: 0.5, feather: 0.0, banks: true };
    assert_eq!(scene.zones, [ploughed, plain(disc), plain(bow_tie)]);

    let track = |kind, heights, growth| Track {
        kind,
        path: vec![dvec2(-9.0, 3.0), dvec2(9.0, 3.0)],
        heights,
        growth,
    };
    let expected = [
        track(TrackKind::Tyres, Some([3.0; 2]), Some(Growth { start: -2.0, speed: 5.0 })),
        track(TrackKind::Sledge, None, Some(Growth { start: 0.0, speed: 2.0 })),
        track(TrackKind::Feet, None, None),
    ];
    assert_eq!(scene.tracks, expected);
}

#[test]
fn a_files_own_come_after_the_citys_and_a_models_scale_moves_neither() {
    let toml = "city.buildings = 30\n[[model]]\nfile = 'sail.gltf'\nscale = 9\n\
        [[zone]]\npath = [[1, 2]]\nwidth = 3\n[[track]]\nkind = 'feet'\npath = [[0, 0], [1, 2]]";
    let scene = Folder::new().load(toml, &[]).unwrap();
    let mut city = Scene::city(30, 1).unwrap();
    city.zones.push(Zone::new(Area::Path { points: vec![dvec2(1.0, 2.0)], width: 3.0 }));
    city.tracks.push(Track::new(TrackKind::Feet, vec![dvec2(0.0, 0.0), dvec2(1.0, 2.0)]));
    assert_eq!((scene.zones, scene.tracks), (city.zones, city.tracks));
}

#[test]
fn a_mask_has_its_stored_values_in_every_format() {
    let folder = Folder::new();
    let images: [(&str, DynamicImage); 7] = [
        ("grey.png", ImageBuffer::from_pixel(2, 1, Luma([100_u8])).into()),
        ("deep.png", ImageBuffer::from_pixel(2, 1, Luma([100_u16 * 257])).into()),
        ("rgb.png", ImageBuffer::from_pixel(2, 1, Rgb([100_u8; 3])).into()),
        ("faint.png", ImageBuffer::from_pixel(2, 1, LumaA([255_u8, 100])).into()),
        ("rgba.png", ImageBuffer::from_pixel(2, 1, Rgba([200_u8, 200, 200, 128])).into()),
        ("grey.jpg", ImageBuffer::from_pixel(2, 1, Luma([100_u8])).into()),
        ("rgb.webp", ImageBuffer::from_pixel(2, 1, Rgb([100_u8; 3])).into()),
    ];
    for (name, image) in images {
        image.save(folder.path(name)).unwrap();
        let scene = folder.load(mask_zone(name), &[]).unwrap();
        assert_eq!(mask_of(&scene.zones[0]).as_raw(), &[100, 100], "{name}");
        assert!(scene.sources.contains(&folder.path(name)));
    }

    // One row of the indices 0, 1 and 2, in a zlib block that is not compressed.
    let row = [0x78, 1, 1, 4, 0, !4, !0, 0, 0, 1, 2, 0, 8, 0, 4];
    let palette = [[255; 3], [100; 3], [255; 3]].concat();
    let header = palette_header(3, 1);
    folder.write(
        "palette.png",
        png(&[(b"IHDR", &header), (b"PLTE", &palette), (b"tRNS", &[0]), (b"IDAT", &row)]),
    );
    let scene = folder.load(mask_zone("palette.png"), &[]).unwrap();
    assert_eq!(mask_of(&scene.zones[0]).as_raw(), &[0, 100, 255]);
    assert_eq!(scene.zones[0].area.points(), [dvec2(0.0, 0.0), dvec2(4.0, 2.0)]);
}

#[test]
fn a_file_that_two_zones_name_is_one_image() {
    let folder = Folder::new();
    folder.write("plans/keep", "");
    let scene = folder.load(mask_zone("paint.png") + &mask_zone("plans/../paint.png"), &[]).unwrap();
    assert!(Arc::ptr_eq(mask_of(&scene.zones[0]), mask_of(&scene.zones[1])));
}

#[test]
fn a_mistake_is_named_with_its_line_and_key() {
    let folder = Folder::new();
    let disc = |more: &str| format!("[[zone]]\npath = [[0, 0]]\nwidth = 1\n{more}");
    let feet = |more: &str| format!("[[track]]\nkind = 'feet'\npath = [[0, 0], [1, 0]]\n{more}");
    for (toml, parts) in [
        ("[[zones]]".into(), &[":1:", "did you mean `zone`"][..]),
        ("zone = 3".into(), &[":1:", "zone must be a table"]),
        (disc("[[zone]]\nsnow = 1"), &[":4:", "no `path`, `polygon` or `mask`"]),
        (disc("fether = 1"), &[":4:", "`zone.fether`", "did you mean `feather`"]),
        (disc("polygon = [[0, 0], [1, 0], [0, 1]]"), &[":4:", "zone.polygon", "already has a `path`"]),
        (disc("area = [0, 0, 1, 1]"), &[":4:", "zone.area goes with a `mask`"]),
        (disc("snow = nan"), &[":4:", "zone.snow", "not nan"]),
        (disc("snow = 4.5"), &[":4:", "zone.snow", "0 to 4"]),
        (disc("feather = -1"), &[":4:", "zone.feather"]),
        (disc("feather = 1e300"), &[":4:", "zone.feather"]),
        (disc("banks = 'yes'"), &[":4:", "zone.banks", "true or false"]),
        (disc("heights = [2, 1]"), &[":4:", "zone.heights", "lower first"]),
        (disc("heights = [0, inf]"), &[":4:", "zone.heights"]),
        ("[[zone]]\npath = [[0, 0]]".into(), &[":2:", "zone.path needs `width`"]),
        ("[[zone]]\npath = [[0, 0]]\nwidth = 0".into(), &[":3:", "zone.width"]),
        ("[[zone]]\npath = []\nwidth = 1".into(), &[":2:", "zone.path", "at least 1 point"]),
        ("[[zone]]\npath = [0, 0]\nwidth = 1".into(), &[":2:", "zone.path", "list of points"]),
        ("[[zone]]\nwidth = 1\npath = [\n[0, 0],\n[nan, 1]]".into(), &[":5:", "zone.path", "not [nan, 1]"]),
        ("[[zone]]\nwidth = 1\npath = [[0, 1, 2]]".into(), &[":3:", "zone.path", "[x, z]"]),
        ("[[zone]]\nwidth = 1\npath = [[0, 1e11]]".into(), &[":3:", "zone.path", "1e10"]),
        ("[[zone]]\npolygon = [[0, 0], [1, 1]]".into(), &[":2:", "zone.polygon", "at least 3"]),
        ("[[zone]]\npolygon = []\nwidth = 1".into(), &[":3:", "zone.width goes with a `path`"]),
        ("[[zone]]\nmask = 'paint.png'".into(), &[":2:", "zone.mask needs `area`"]),
        ("[[zone]]\nmask = 'paint.png'\narea = [0, 0, 1]".into(), &[":3:", "zone.area", "[x0, z0, x1, z1]"]),
        ("[[zone]]\nmask = 'paint.png'\narea = [0, 0, 0, 1]".into(), &[":3:", "zone.area", "a width"]),
        (mask_zone("gone.png"), &[":2:", "zone.mask", "gone.png"]),
        (mask_zone("sail.gltf"), &[":2:", "zone.mask", "sail.gltf", "PNG"]),
        ("[[track]]\npath = [[0, 0], [1, 0]]".into(), &[":1:", "no `kind`"]),
        ("[[track]]\nkind = 'feet'".into(), &[":1:", "no `path`"]),
        ("[[track]]\nkind = 'tires'".into(), &[":2:", "track.kind", "did you mean `tyres`"]),
        ("[[track]]\nkind = 'feet'\npath = [[0, 0]]".into(), &[":3:", "track.path", "at least 2"]),
        ("[[track]]\nkind = 'feet'\npath = [[1, 1], [1, 1]]".into(), &[":3:", "track.path", "a length"]),
        (feet("sped = 1"), &[":4:", "did you mean `speed`"]),
        (feet("start = 1"), &[":4:", "track.start needs `speed`"]),
        (feet("start = nan\nspeed = 1"), &[":4:", "track.start"]),
        (feet("speed = 0"), &[":4:", "track.speed"]),
    ] {
        assert_refused(folder.load(toml, &[]), &[&["scene.toml"], parts].concat());
    }
    assert_refused(folder.load(disc(""), &["zone.snow=1"]), &["--set zone.snow", "scene file"]);
}

#[test]
fn too_many_pixels_are_refused_by_the_header_alone() {
    let folder = Folder::new();
    let header = palette_header(8192, MAX_MASK_PIXELS as u32 / 8192);
    folder.write("huge.png", png(&[(b"IHDR", &header), (b"PLTE", &[0; 3]), (b"IDAT", &[])]));
    let toml = mask_zone("paint.png") + &mask_zone("huge.png");
    assert_refused(folder.load(toml, &[]), &[":5:", "zone.mask", "8192x", &MAX_MASK_PIXELS.to_string()]);
}

#[test]
fn too_many_points_are_refused() {
    let points = "[0,1],".repeat(MAX_SHAPING_POINTS - 1);
    let toml = format!("[[zone]]\npolygon = [{points}]\n[[track]]\nkind = 'feet'\npath = [[0, 0], [1, 0]]");
    assert_refused(Folder::new().load(toml, &[]), &[":5:", "track.path", &MAX_SHAPING_POINTS.to_string()]);
}
