//! Bad files of OpenStreetMap and GeoJSON. What good ones mean is tested beside their readers.

use crate::mutation::survives_damage;
use crate::pbf_writer::{Message, block, header, house, raw_blob, zlib_blob};
use crate::support::{Folder, assert_refused, with_warnings};
use crate::writers::{Osm, square};
use std::io::Write;

const GEOJSON: &str = r#"{"type": "FeatureCollection", "features": [
    {"type": "Feature", "properties": {"height": 12, "minHeight": 2, "roofShape": "gabled"}, "geometry":
        {"type": "Polygon", "coordinates": [[[7.5, 45.5], [7.5002, 45.5], [7.5002, 45.5002], [7.5, 45.5]]]}},
    {"type": "Feature", "properties": {"highway": "primary", "lanes": 2}, "geometry":
        {"type": "LineString", "coordinates": [[7.5, 45.4999], [7.5002, 45.4999]]}}
]}"#;

fn town() -> Osm {
    let mut osm = Osm::default();
    let outline = osm.area(square([0.0, 0.0], 20.0), "");
    let yard = osm.area(square([0.0, 0.0], 8.0), "natural=water");
    osm.multipolygon(
        &[outline],
        &[yard],
        "building=yes, building:levels=3, roof:shape=hipped, roof:height=2",
    );
    osm.line([[-20.0, 20.0], [20.0, 20.0]], "highway=primary, width=7, bridge=yes, layer=1");
    osm.line([[-20.0, 30.0], [20.0, 30.0]], "natural=coastline");
    osm.line([[-20.0, -20.0], [20.0, -20.0]], "natural=tree_row, height=9");
    osm
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn pbf(blob: Message) -> Vec<u8> {
    [header("DenseNodes"), block("OSMData", blob)].concat()
}

#[track_caller]
fn assert_file_refused(name: &str, contents: impl AsRef<[u8]>, cause: &str) {
    assert_refused(Folder::new().load(name, contents, &[]), &[name, cause]);
}

#[track_caller]
fn assert_one_warning(name: &str, contents: &str, sets: &[&str], parts: &[&str]) {
    let (scene, warnings) = with_warnings(|| Folder::new().load(name, contents, sets));
    scene.unwrap();
    assert!(warnings.len() == 1 && parts.iter().all(|part| warnings[0].contains(part)), "{warnings:?}");
}

#[test]
fn a_file_that_is_cut_anywhere_is_truncated() {
    let xml = town().xml();
    let files = [
        ("a.osm", xml.trim_end().into()),
        ("a.osm.gz", gzip(&xml)),
        ("a.osm.pbf", pbf(zlib_blob(&house(false)))),
        ("a.geojson", GEOJSON.into()),
    ];
    for (name, bytes) in files {
        for length in (60..bytes.len()).rev().step_by(7) {
            assert_file_refused(name, &bytes[..length], "truncated");
        }
        assert_file_refused(name, "", "empty");
    }
    assert_file_refused("a.osm.pbf", [pbf(raw_blob(&house(false))), vec![0; 2]].concat(), "truncated");
    assert_file_refused("a.osm", "<osm><remark> runtime error: Query timed out</remark></osm>", "timed out");
}

#[test]
fn bombs_are_refused() {
    let mebibyte = vec![b' '; 1 << 20];
    assert_file_refused(
        "a.osm.gz",
        [gzip("<osm>"), gzip(&mebibyte).repeat(1000)].concat(),
        "limit of 100 times",
    );
    let blocks = block("OSMData", zlib_blob(&mebibyte)).repeat(1000);
    assert_file_refused("a.osm.pbf", [header("DenseNodes"), blocks].concat(), "limit of 100 times");
    assert_file_refused("a.osm.pbf", pbf(zlib_blob(&mebibyte).number(2, 100)), "100 bytes that it declares");
    assert_file_refused("a.osm.pbf", pbf(zlib_blob(&[]).number(2, 1 << 30)), "limit of 32 MiB");
    assert_file_refused("a.osm", r#"<!DOCTYPE osm [<!ENTITY a "aa">]><osm>&a;</osm>"#, "entities");

    let mut osm = Osm::default();
    let outline = osm.area(square([0.0, 0.0], 10.0), "");
    (0..20).for_each(|_| _ = osm.multipolygon(&[outline], &[], "building=yes"));
    assert_file_refused("a.osm", osm.xml(), "corners of multipolygons");
}

#[test]
fn other_kinds_of_file_are_named() {
    assert_file_refused("a.osm.pbf", header("HistoricalInformation"), "history");
    assert_file_refused("a.osm.pbf", header("Holograms"), "Holograms");
    assert_file_refused("a.osm.pbf", pbf(Message::default().number(2, 1).bytes(7, "zstd")), "zlib");
    assert_file_refused("a.osm.pbf", "<html>Not found</html>", "not OpenStreetMap PBF");
    assert_file_refused(
        "a.osm",
        "<osm><node id='1' version='1'/><node id='1' version='2'/></osm>",
        "history",
    );
    assert_file_refused("a.osm", "<osmChange/>", "changes");
    assert_file_refused("a.osm", "<html>Not found</html>", "<html>");
    assert_file_refused("a.osm", "<osm/>", "no buildings");
    assert_file_refused("a.geojson", r#"{"type": "Topology"}"#, "not GeoJSON");
}

#[test]
fn projected_geojson_needs_a_known_system() {
    let polygon = r#""type": "Polygon", "coordinates": [[[5e5, 5e6], [500010, 5e6], [500010, 5000010]]]"#;
    assert_file_refused("a.geojson", format!("{{{polygon}}}"), "projected coordinates need a `crs`");
    let crs = r#""crs": {"type": "name", "properties": {"name": "EPSG:999999"}}"#;
    assert_file_refused("a.geojson", format!("{{{polygon}, {crs}}}"), "EPSG:999999");
}

#[test]
fn bad_polygons_get_one_counted_warning() {
    let mut osm = town();
    let flat = osm.area([[0.0, 50.0], [10.0, 50.0]], "building=yes");
    osm.way(&[900, 901, 902, 900], "building=yes");
    let star: [_; 401] = std::array::from_fn(|index| (index as f64 * 3.1).sin_cos());
    osm.area(star.map(|(sin, cos)| [50.0 * sin, 50.0 * cos]), "building=yes");
    assert_one_warning("a.osm", &osm.xml(), &[], &[&format!("way {flat} is left out"), "2 more"]);

    let bad =
        r#""features": [null, {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [[[1]]]}},"#;
    assert_one_warning("a.geojson", &GEOJSON.replace(r#""features": ["#, bad), &[], &["feature 0", "1 more"]);
}

#[test]
fn what_is_left_out_is_told() {
    let mut osm = town();
    assert_refused(
        Folder::new().load("a.osm", osm.xml(), &["place.origin=[7.5, 45.5]"]),
        &["500 km", "[45.5"],
    );
    assert_one_warning(
        "a.osm",
        &osm.xml(),
        &["place.origin=[45.6, 7.5]", "place.radius=100"],
        &["within 100 m"],
    );
    osm.node([0.0, 2e6], "natural=tree");
    assert_one_warning("a.osm", &osm.xml(), &[], &["1 of its points", "500 km"]);
}

#[test]
fn damaged_files_are_refused_or_sound() {
    let xml = town().xml();
    let files = [
        ("a.osm.gz", gzip(&xml)),
        ("a.osm", xml.into()),
        ("raw.osm.pbf", pbf(raw_blob(&house(false)))),
        ("packed.osm.pbf", pbf(zlib_blob(&house(true)))),
        ("a.geojson", GEOJSON.into()),
    ];
    let folder = Folder::new();
    for (name, bytes) in files {
        folder.write(name, bytes);
        survives_damage(&folder, name, name);
    }
}
