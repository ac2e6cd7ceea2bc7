//! What tags make of a way or a node.

use super::map_of;
use crate::formats::fixtures::writers::{Osm, square};
use crate::place::map::{BuildingKind, GreenKind, Leaves, Map, RoadKind, RoofShape};
use glam::DVec2;

/// A closed way of 160 m, and a lamp, so that the map is never empty.
fn tagged(tags: &str) -> Map {
    let mut osm = Osm::default();
    osm.area(square([0.0, 0.0], 40.0), tags);
    osm.node([0.0, 0.0], "highway=street_lamp");
    map_of(&osm)
}

#[test]
fn a_building_has_what_its_tags_say() {
    let map = tagged(
        "building=yes, amenity=place_of_worship, height=50', min_height=2,5, building:levels=3;4, \
         roof:shape=Half-Hipped, roof:direction=E, roof:orientation=across, roof:material=copper",
    );
    let building = &map.buildings[0];
    assert_eq!((building.kind, building.levels), (BuildingKind::Worship, Some(4.0)));
    assert_eq!((building.height.map(f32::round), building.min_height), (Some(15.0), Some(2.5)));
    let roof = building.roof;
    assert_eq!((roof.shape, roof.is_across), (Some(RoofShape::HalfHipped), true));
    assert!(roof.direction.unwrap().abs_diff_eq(DVec2::X, 1e-9));
    assert!(roof.color.is_some() && building.wall_color.is_none());
}

#[test]
fn absurd_values_are_left_open() {
    for value in ["0", "-3", "99999", "tall"] {
        let map = tagged(&format!("building=yes, height={value}, building:levels={value}"));
        assert_eq!([map.buildings[0].height, map.buildings[0].levels], [None; 2], "{value}");
    }
}

#[test]
fn tags_choose_the_list() {
    // Buildings, parts, roads, squares, waters, streams and greens.
    let cases = [
        ("building=yes, layer=-1", "b"),
        ("building:part=yes, building=no", "p"),
        ("building=yes, building:part=yes", "bp"),
        ("building=yes, amenity=parking", "b"),
        ("building=yes, location=underground", ""),
        ("building=train_station, layer=-3", ""),
        ("highway=service, tunnel=building_passage", "r"),
        ("highway=primary, layer=-1", "r"),
        ("highway=primary, tunnel=yes", ""),
        ("highway=footway, indoor=yes", ""),
        ("highway=proposed", ""),
        ("railway=tram", ""),
        ("highway=pedestrian", "r"),
        ("highway=pedestrian, area=yes", "q"),
        ("amenity=parking, parking=underground", ""),
        ("natural=water", "w"),
        ("waterway=stream", "s"),
        ("waterway=stream, tunnel=culvert", ""),
        ("landuse=cemetery", "g"),
        ("landuse=residential", ""),
    ];
    for (tags, expected) in cases {
        let Map { buildings, parts, roads, squares, waters, streams, greens, .. } = tagged(tags);
        let counts = [
            buildings.len(),
            parts.len(),
            roads.len(),
            squares.len(),
            waters.len(),
            streams.len(),
            greens.len(),
        ];
        let found: String =
            "bprqwsg".chars().zip(counts).map(|(list, count)| list.to_string().repeat(count)).collect();
        assert_eq!(found, expected, "{tags}");
    }
}

#[test]
fn roads_have_plausible_widths() {
    let cases = [
        ("highway=primary, lanes=2", (RoadKind::Street, 7.0, 0)),
        ("highway=residential, width=500", (RoadKind::Street, 7.0, 0)),
        ("highway=service, width=3 m, bridge=yes, layer=-1", (RoadKind::Lane, 3.0, 1)),
        ("highway=footway, layer=1", (RoadKind::Path, 2.0, 0)),
        ("railway=rail, bridge=viaduct, layer=2", (RoadKind::Railway, 3.5, 2)),
    ];
    for (tags, expected) in cases {
        let road = &tagged(tags).roads[0];
        assert_eq!((road.kind, road.width, road.bridge_layer), expected, "{tags}");
    }
}

#[test]
fn woods_and_rows_have_their_leaves() {
    let wood = tagged("landuse=forest, leaf_type=needleleaved");
    assert_eq!(wood.greens[0].kind, GreenKind::Wood(Some(Leaves::Needles)));
    let row = tagged("natural=tree_row, leaf_type=broadleaved").trees;
    assert_eq!((row.len(), row[0].leaves), (20, Some(Leaves::Broad)));
    assert!(row[1].position.abs_diff_eq(DVec2::new(-8.0, -20.0), 0.01), "{}", row[1].position);
}
