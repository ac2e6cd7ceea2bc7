use super::{TerrainFile, elevation};
use crate::formats::fixtures::tiff_writer::*;
use crate::formats::fixtures::writers::hgt;
use crate::formats::fixtures::{frame, read_as};
use crate::scene::LatLon;
use glam::DVec2;
use std::io::Cursor;
use tiff::encoder::{Compression, Predictor, TiffEncoder, colortype::GrayI16};
use tiff::tags::Tag;

fn read(tiff: &Tiff) -> TerrainFile {
    read_as("land.tif", tiff.bytes(), TerrainFile::read)
}

/// Its heights are 0, 1, 2 and 3 in the first row, and rise by 10 with each row.
fn slope() -> Tiff {
    Tiff::plain(4, |column, row| (column + 10 * row) as f32)
}

#[track_caller]
fn assert_middle(file: &TerrainFile, expected: [f64; 2]) {
    let LatLon { latitude, longitude } = file.middle().unwrap();
    assert!(DVec2::new(latitude, longitude).abs_diff_eq(expected.into(), 1e-5), "{latitude}, {longitude}");
}

#[test]
fn a_tile_is_placed_by_its_name() {
    let bytes =
        hgt(|column, row| if (column, row) == (600, 600) { i16::MIN } else { (column + 2 * row) as i16 });
    assert_middle(&read_as("s34w071.SRTMGL3.HGT", &bytes, TerrainFile::read), [-33.5, -70.5]);
    let land = elevation(vec![read_as("N45E007.hgt", &bytes, TerrainFile::read)], frame());
    for (latitude, longitude, height) in [(45.5, 7.5, 1800.0), (45.9, 7.2, 480.0), (45.0, 8.0, 3600.0)] {
        let found = land.height_at(frame().to_map(LatLon { latitude, longitude }).unwrap());
        assert!((found - height).abs() < 0.01, "{found} is not {height}");
    }
}

#[test]
fn a_geotiff_is_placed_by_its_tags() {
    assert_middle(&read(&slope().in_degrees()), [45.498, 7.502]);
    assert_middle(&read(&slope().in_degrees().geo_keys(&[(1024, 2), (1025, 2)])), [45.4985, 7.5015]);

    // Its columns run south, and its rows east. Its middle is on the meridian of UTM zone 32.
    let turned =
        [0.0, 10.0, 0.0, 499_980.0, -10.0, 0.0, 0.0, 5_038_523.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];
    let file = read(&slope().doubles(TRANSFORMATION, &turned).geo_keys(&[(1024, 1), (3072, 32632)]));
    let middle = frame().to_map(file.middle().unwrap()).unwrap();
    assert!((file.middle().unwrap().longitude - 9.0).abs() < 1e-9);
    let height = elevation(vec![file], frame()).height_at(middle + DVec2::new(10.0, 0.0));
    assert!((height - 26.5).abs() < 0.1, "{height}");
}

#[test]
fn voids_are_declared_or_not() {
    for void in [f32::NAN, -9999.0, -32768.0, f32::MIN, 123.0] {
        let tiff = Tiff::plain(4, |column, _| if column == 1 { void } else { 50.0 });
        assert_eq!(
            read(&tiff.in_degrees().text(GDAL_NODATA, "123")).raster.grid.heights,
            [50.0; 16],
            "{void}"
        );
    }
}

#[test]
fn heights_become_metres() {
    let long_island = slope().at([1e6, 2e5], 3.0);
    let scaled = r#"<Item name="OFFSET" sample="0" role="offset">5</Item><Item role="scale">0.1</Item>"#;
    let cases = [
        (slope().in_degrees().geo_keys(&[(1024, 2), (4099, 9002)]), 3.048),
        (long_island.clone().geo_keys(&[(3072, 2263)]), 3.048),
        (long_island.geo_keys(&[(3072, 2263), (4096, 5703)]), 10.0),
        (slope().in_degrees().text(GDAL_METADATA, scaled), 6.0),
    ];
    for (tiff, metres) in cases {
        assert_eq!(read(&tiff).raster.grid.get(0, 1), metres);
    }
}

#[test]
fn tiles_are_padded_and_may_be_left_out() {
    let tiles = vec![vec![1; 256], vec![2; 256], vec![3; 256], Vec::new()];
    let bytes = Tiff::plain(20, |_, _| 0.0).shorts(BITS_PER_SAMPLE, &[8]).shorts(SAMPLE_FORMAT, &[1]);
    let grid = read(&bytes.in_degrees().tiled(16, tiles)).raster.grid;
    assert_eq!([grid.get(15, 15), grid.get(19, 0), grid.get(0, 19)], [1.0, 2.0, 3.0]);
    assert!((2.0..3.0).contains(&grid.get(19, 19)));
}

#[test]
fn a_compressed_bigtiff_of_integers_is_read() {
    let samples: Vec<i16> = (-10..25).collect();
    let mut bytes = Vec::new();
    let encoder = TiffEncoder::new_big(Cursor::new(&mut bytes)).unwrap();
    let mut encoder = encoder.with_compression(Compression::Lzw).with_predictor(Predictor::Horizontal);
    let mut image = encoder.new_image::<GrayI16>(5, 7).unwrap();
    image.rows_per_strip(2).unwrap();
    image.encoder().write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 7.0, 45.0, 0.0][..]).unwrap();
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &[0.1, 0.1, 0.0][..]).unwrap();
    image.encoder().write_tag(Tag::GeoKeyDirectoryTag, &[1_u16, 1, 0, 1, 2048, 0, 1, 4326][..]).unwrap();
    image.write_data(&samples).unwrap();
    let heights = read_as("land.tif", bytes, TerrainFile::read).raster.grid.heights;
    assert_eq!(heights, samples.into_iter().map(f32::from).collect::<Vec<_>>());
}
