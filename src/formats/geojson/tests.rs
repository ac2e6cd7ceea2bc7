use crate::formats::fixtures::writers::{degrees, square};
use crate::formats::fixtures::{frame, read_as};
use crate::formats::osm::tests::{building_areas, place};
use crate::place::map::{BuildingKind, Map, RoofShape};
use glam::DVec2;
use serde_json::{Value, json};

/// It does not repeat its first corner, and has heights.
fn ring(x: f64, side: f64) -> Value {
    json!(square([x, 0.0], side).map(degrees).map(|[latitude, longitude]| [longitude, latitude, 35.0]))
}

fn feature(properties: Value) -> Value {
    let geometry = json!({"type": "Polygon", "coordinates": [ring(0.0, 10.0)]});
    json!({"type": "Feature", "properties": properties, "geometry": geometry})
}

fn map_of(contents: impl AsRef<[u8]>) -> Map {
    place(read_as("town.geojson", contents, super::read), None)
}

#[test]
fn each_writer_has_its_names_for_heights_and_levels() {
    let cases = [
        (json!({"height": 12, "levels": "3"}), [Some(12.0), Some(3.0)]),
        (json!({"HEIGHT": "12 m", "Building_Levels": 3.0, "landuse": "R1"}), [Some(12.0), Some(3.0)]),
        (
            json!({"type": "building", "num_floors": 3, "height": null, "is_underground": false}),
            [None, Some(3.0)],
        ),
        (json!({"type": "way", "tags": {"building": "yes", "height": "12"}}), [Some(12.0), None]),
        (json!({"other_tags": r#""building:levels"=>"3","height"=>"12""#}), [Some(12.0), Some(3.0)]),
        (json!({"height_ft": 10}), [Some(3.048), None]),
        (json!({"height": -1.0, "confidence": 0.9}), [None, None]),
        (json!([]), [None, None]),
    ];
    for (properties, expected) in cases {
        let map = map_of(feature(properties.clone()).to_string());
        assert_eq!([map.buildings[0].height, map.buildings[0].levels], expected, "{properties}");
    }
}

#[test]
fn a_polygon_is_a_building_unless_it_says_otherwise() {
    let features = [
        json!({"type": "school", "minHeight": 3, "roofShape": "pyramid"}),
        json!({"type": "building_part"}),
        json!({"leisure": "park", "building": null}),
        json!({"highway": "primary", "junction": "roundabout"}),
        json!({"landuse": "residential"}),
        json!({"building": "no", "height": 3}),
        json!({"is_underground": true}),
    ];
    let map = map_of(json!({"features": features.map(feature), "attribution": "© A town"}).to_string());
    assert_eq!([map.buildings.len(), map.parts.len(), map.greens.len(), map.roads.len()], [1; 4]);
    let school = &map.buildings[0];
    assert_eq!((school.kind, school.min_height), (BuildingKind::Civic, Some(3.0)));
    assert_eq!(school.roof.shape, Some(RoofShape::Pyramidal));
    assert_eq!(map.place.credits, ["© A town"]);
}

#[test]
fn a_bare_multipolygon_is_one_building() {
    let polygons = json!([[ring(0.0, 20.0), ring(0.0, 10.0)], [ring(50.0, 5.0)]]);
    let map = map_of(json!({"type": "MultiPolygon", "coordinates": polygons}).to_string());
    assert_eq!((building_areas(&map), map.place.credits.len()), (vec![325.0], 0));
}

#[test]
fn sequences_and_other_encodings_are_read() {
    let line = feature(Value::Null);
    let marked = format!("\u{feff}{line}\r\n{line}\r\n");
    let utf_16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for contents in [marked.into_bytes(), utf_16, format!("\u{1e}{line}\n\u{1e}{line}\n").into_bytes()] {
        assert_eq!(building_areas(&map_of(contents)), [100.0; 2]);
    }
}

#[test]
fn a_crs_member_places_projected_coordinates() {
    // The middle of UTM zone 32 is at 9° east, where 5,038,503 m north is 45.5°.
    let corners = square([500_000.0, 5_038_503.0], 10.0);
    let crs = json!({"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32632"}});
    let map = map_of(json!({"type": "Polygon", "coordinates": [corners], "crs": crs}).to_string());
    let middle = frame().to_lat_lon(map.buildings[0].footprints[0].bounds().center());
    assert!(
        DVec2::new(middle.latitude, middle.longitude).abs_diff_eq(DVec2::new(45.5, 9.0), 1e-4),
        "{middle:?}"
    );
}
