//! Multipolygons, cut extracts and the site's radius.

use super::{building_areas, map_of, place, read};
use crate::formats::fixtures::frame;
use crate::formats::fixtures::writers::{Osm, square};
use glam::DVec2;

const MISSING: i64 = 999;

#[test]
fn a_multipolygon_is_joined_from_unordered_and_reversed_ways() {
    let mut osm = Osm::default();
    let [a, b, c, d] = osm.nodes(square([0.0, 0.0], 20.0));
    let sides = [osm.way(&[a, b], ""), osm.way(&[d, c], ""), osm.way(&[c, b], ""), osm.way(&[d, a], "")];
    let wing = osm.area(square([50.0, 0.0], 5.0), "");
    let yard = osm.area(square([0.0, 0.0], 10.0), "");
    osm.multipolygon(&[&sides[..], &[wing, wing]].concat(), &[yard], "building=yes");
    assert_eq!(building_areas(&map_of(&osm)), [325.0]);
}

#[test]
fn tags_on_the_relation_the_outline_or_both_make_one_building() {
    const TAGS: &str = "building=yes, height=9";
    for [relation, outer, inner] in
        [[TAGS, "", ""], ["", TAGS, ""], ["", TAGS, TAGS], ["building=yes", TAGS, ""]]
    {
        let mut osm = Osm::default();
        let outline = osm.area(square([0.0, 0.0], 20.0), outer);
        let yard = osm.area(square([0.0, 0.0], 10.0), inner);
        osm.multipolygon(&[outline], &[yard], relation);
        let map = map_of(&osm);
        assert_eq!((building_areas(&map), map.buildings[0].height), (vec![300.0], Some(9.0)));
    }
}

#[test]
fn a_building_in_a_hole_is_one_of_its_own() {
    let mut osm = Osm::default();
    let outline = osm.area(square([0.0, 0.0], 20.0), "");
    let tower = osm.area(square([0.0, 0.0], 10.0), "building=yes");
    osm.multipolygon(&[outline], &[tower], "building=yes");
    assert_eq!(building_areas(&map_of(&osm)), [100.0, 300.0]);
}

#[test]
fn cut_ways_keep_what_they_have() {
    let mut osm = Osm::default();
    let [a, b, c, d] = osm.nodes(square([0.0, 0.0], 10.0));
    osm.way(&[a, a, b, MISSING, c, d, MISSING, a], "highway=path");
    osm.way(&[MISSING, a, b, c, MISSING], "building=yes");
    osm.way(&[a, b, c, d], "building=yes");
    osm.way(&[a, b, MISSING, a], "building=yes");
    let map = map_of(&osm);
    assert_eq!(map.roads.iter().map(|road| road.path.len()).collect::<Vec<_>>(), [2, 2]);
    assert_eq!(building_areas(&map), [50.0, 100.0]);
}

#[test]
fn the_banks_of_a_cut_river_enclose_its_water() {
    let mut osm = Osm::default();
    let banks = [0.0, 5.0].map(|z| osm.line([[-50.0, z], [50.0, z]], ""));
    let island_beyond = osm.area(square([200.0, 0.0], 3.0), "");
    osm.multipolygon(&[banks[0], MISSING, banks[1]], &[island_beyond], "natural=water, water=river");
    let [water] = &map_of(&osm).waters[..] else { panic!("not one river") };
    assert_eq!((water.area.area().round(), water.flows), (500.0, true));
}

#[test]
fn coasts_are_joined_and_keep_their_direction() {
    let mut osm = Osm::default();
    let [a, b, c] = osm.nodes([[0.0, 0.0], [10.0, 0.0], [20.0, 0.0]]);
    osm.way(&[b, a], "natural=coastline");
    osm.way(&[c, b], "natural=coastline");
    osm.area(square([0.0, 50.0], 10.0), "natural=coastline, landuse=forest");
    let map = map_of(&osm);
    let [shore, island] = &map.coasts[..] else { panic!("not two coasts") };
    assert_eq!(shore.iter().map(|point| point.x.round()).collect::<Vec<_>>(), [20.0, 10.0, 0.0]);
    assert_eq!((island.first(), map.greens.len()), (island.last(), 1));
}

#[test]
fn the_radius_keeps_whole_buildings_and_cuts_the_rest() {
    let mut osm = Osm::default();
    osm.area(square([95.0, 0.0], 20.0), "building=yes");
    osm.area(square([102.0, 0.0], 2.0), "building:part=yes");
    osm.area(square([-105.0, 0.0], 20.0), "building=yes");
    osm.area(square([-98.0, 0.0], 2.0), "building:part=yes");
    osm.area(square([0.0, 0.0], 600.0), "leisure=park");
    osm.line([[-300.0, 0.0], [300.0, 0.0]], "highway=primary");
    osm.line([[-300.0, 200.0], [300.0, 200.0]], "highway=primary");
    osm.node([0.0, 110.0], "natural=tree");
    let map = place(read(osm.xml()), Some(100.0));
    assert_eq!((building_areas(&map), map.roads.len(), map.trees.len()), (vec![400.0], 1, 0));
    assert!(map.parts.len() == 1 && map.parts[0].footprints[0].contains(DVec2::new(102.0, 0.0)));
    let mut rim = map.greens[0].area.corners().chain(map.roads[0].path.clone());
    assert!(rim.all(|point| (point.length() - 130.0).abs() < 0.01));
}

#[test]
fn the_middle_is_that_of_the_buildings() {
    let mut osm = Osm::default();
    osm.area(square([30.0, -20.0], 10.0), "building=yes");
    osm.line([[0.0, 0.0], [90_000.0, 0.0]], "railway=rail");
    let middle = frame().to_map(read(osm.xml()).middle().unwrap()).unwrap();
    assert!(middle.abs_diff_eq(DVec2::new(30.0, -20.0), 0.01), "{middle}");
}
