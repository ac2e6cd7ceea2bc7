//! Bad terrain files. The heights of good ones are tested beside their readers.

use crate::mutation::survives_damage;
use crate::support::{Folder, assert_refused, with_warnings};
use crate::tiff_writer::*;
use crate::writers::{HGT_NAME, hgt};
use std::io::{Cursor, Write};

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn hill() -> Tiff {
    Tiff::plain(3, |column, row| (column * row) as f32)
}

#[test]
fn a_zip_may_hold_more_than_its_tile() {
    let entries =
        [("__MACOSX/._N45E007.hgt", &b"twin"[..]), ("srtm/n45e007.HGT", &hgt(|_, _| 5)), ("README", b"")];
    let scene = Folder::new().load("N45E007.SRTMGL3.hgt.zip", zip(&entries), &["place.radius=100"]).unwrap();
    assert_eq!(
        scene.place.origin.map(|it| [it.latitude, it.longitude].map(|it| (it * 1e6).round())),
        Some([45.5e6, 7.5e6])
    );
}

#[test]
fn bad_tiles_are_refused() {
    let tile = hgt(|_, _| 5);
    let zipped = zip(&[(HGT_NAME, &tile)]);
    // The central directory declares the size, so far after its signature.
    let size_at = zipped.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    let bomb = [&zipped[..size_at], &4_000_000_000_u32.to_le_bytes(), &zipped[size_at + 4..]].concat();
    let cases = [
        (HGT_NAME, tile[..100_000].into(), "truncated"),
        (HGT_NAME, hgt(|_, _| i16::MIN), "every sample is a void"),
        ("alps.hgt", tile.clone(), "N43E007.hgt"),
        ("N95E007.hgt", tile, "N43E007.hgt"),
        ("a.hgt.zip", zipped[..zipped.len() / 2].into(), "truncated"),
        ("a.hgt.zip", zip(&[("README", b"")]), "0 .hgt files"),
        ("a.hgt.zip", bomb, "too large"),
    ];
    for (name, bytes, cause) in cases {
        assert_refused(Folder::new().load(name, bytes, &[]), &[name, cause]);
    }
}

#[test]
fn bad_tiffs_are_refused() {
    let placed = || hill().in_degrees();
    let picture =
        placed().shorts(PHOTOMETRIC, &[2]).shorts(SAMPLES_PER_PIXEL, &[3]).shorts(BITS_PER_SAMPLE, &[8; 3]);
    let cases = [
        (hill(), "plain TIFF"),
        (picture.shorts(SAMPLE_FORMAT, &[1; 3]), "picture"),
        (placed().geo_keys(&[(1024, 1), (3072, 12345)]), "EPSG:12345"),
        (placed().geo_keys(&[(1024, 1), (3072, 32767)]), "no EPSG code"),
        (placed().at([7.0, 45.0], 0.0), "no finite size"),
        (placed().at([5e5, 5e6], 1.0), "not on the Earth"),
        (placed().longs(WIDTH, &[100_000]).longs(HEIGHT, &[100_000]), "more than the limit"),
        (placed().longs(WIDTH, &[10_000]).longs(HEIGHT, &[10_000]), "cannot hold"),
        (placed().shorts(COMPRESSION, &[34887]), "not supported"),
    ];
    for (tiff, cause) in cases {
        assert_refused(Folder::new().load("a.tif", tiff.bytes(), &[]), &["a.tif", cause]);
    }
    let whole = placed().bytes();
    for length in (2..whole.len()).step_by(11) {
        assert_refused(Folder::new().load("a.tif", &whole[..length], &[]), &["truncated"]);
    }
    assert_refused(Folder::new().load("a.tif", "<html>", &[]), &["not terrain"]);
}

#[test]
fn terrain_of_another_place_gets_a_warning() {
    for (origin, message) in
        [("place.origin=[45.6, 7.5]", "no terrain covers"), ("place.origin=[60, 25]", "left out")]
    {
        let (_, warnings) =
            with_warnings(|| Folder::new().load("a.tif", hill().in_degrees().bytes(), &[origin]));
        assert!(warnings.len() == 1 && warnings[0].contains(message), "{warnings:?}");
    }
}

#[test]
fn damaged_files_are_refused_or_sound() {
    let in_grid = hill().at([5e5, 5e6], 10.0).geo_keys(&[(1024, 1), (3072, 32632)]).text(GDAL_NODATA, "2");
    let files = [
        ("degrees.tif", hill().in_degrees().bytes()),
        ("tiled.tif", in_grid.tiled(2, vec![1.5_f32.to_le_bytes().repeat(4); 4]).bytes()),
        ("N45E007.hgt.zip", zip(&[(HGT_NAME, &hgt(|_, _| 5))])),
    ];
    let folder = Folder::new();
    for (name, bytes) in files {
        folder.write(name, bytes);
        survives_damage(&folder, name, name);
    }
}
