//! Files as different programs write them.

use super::{building_areas, place, read};
use crate::formats::fixtures::pbf_writer::{block, header, house, zlib_blob};
use crate::formats::fixtures::read_as;
use crate::formats::osm::{CREDIT, read_gzipped_xml, read_pbf};
use crate::place::map::BuildingKind;

/// The square metres of each house here: 0.0002° each way.
const HOUSE: f64 = 347.0;
const CORNERS: [&str; 4] = [
    "lat='45.5' lon='7.5'",
    "lat='45.5' lon='7.5002'",
    "lat='45.5002' lon='7.5002'",
    "lat='45.5002' lon='7.5'",
];
const BUILDING: &str = "<tag k='building' v='yes'/>";
const OUTLINE: &str = "<nd ref='-1'/><nd ref='-2'/><nd ref='-3'/><nd ref='-4'/><nd ref='-1'/>";

/// The nodes come last.
fn file_with(elements: &str) -> String {
    let nodes: String = (1..).zip(CORNERS).map(|(id, at)| format!("<node id='-{id}' {at}/>\r\n")).collect();
    format!("<?xml version='1.0'?>\r\n<!-- A house -->\r\n<osm>{elements}{nodes}</osm>")
}

#[test]
fn deleted_and_repeated_elements_count_for_nothing() {
    let ways = format!(
        "<way id='-7'>{OUTLINE}</way> <way id='-7' action='modify'>{OUTLINE}{BUILDING}</way>
         <way id='-8' action='delete'>{OUTLINE}{BUILDING}</way> <way id='-7'>{OUTLINE}{BUILDING}</way>"
    );
    assert_eq!(building_areas(&place(read(file_with(&ways)), None)), [HOUSE]);
}

#[test]
fn overpass_gives_positions_within_ways_and_relations() {
    let [a, b, c, d] = CORNERS.map(|at| format!("<nd {at}/>"));
    let xml = format!(
        "<osm><note>ODbL &amp; more</note><way id='1'><bounds/>{a}{b}{c}{d}{a}{BUILDING}</way>
         <relation id='1'><member type='node' ref='1' role='label' lat='1' lon='1'/>
         <member type='way' ref='2' role='outer'>{a}{b}{c}</member>
         <member type='way' ref='3' role='outer'>{a}{d}{c}</member>
         <tag k='type' v='multipolygon'/>{BUILDING}</relation></osm>"
    );
    assert_eq!(building_areas(&place(read(xml), None)), [HOUSE; 2]);
}

#[test]
fn the_encoding_makes_no_difference() {
    let text = file_with(&format!("<way id='1'>{OUTLINE}{BUILDING}<tag k='name' v='Café'/></way>"));
    let marked = format!("\u{feff}{text}");
    let utf_16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let latin_1: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    let unpacked_by_a_browser = read_as("town.osm.gz", &text, read_gzipped_xml);
    for file in [read(marked), read(utf_16), read(latin_1), unpacked_by_a_browser] {
        assert_eq!(building_areas(&place(file, None)), [HOUSE]);
    }
}

#[test]
fn a_pbf_has_its_positions_in_nodes_or_on_ways() {
    for (locations_on_ways, trees) in [(false, 1), (true, 0)] {
        let bytes = [header("DenseNodes"), block("OSMData", zlib_blob(&house(locations_on_ways)))].concat();
        let map = place(read_as("town.osm.pbf", bytes, read_pbf), None);
        assert_eq!((building_areas(&map), map.trees.len()), (vec![HOUSE], trees));
        assert_eq!((map.buildings[0].kind, map.buildings[0].height), (BuildingKind::House, Some(12.0)));
        assert_eq!(map.place.credits, [CREDIT]);
        assert!(map.sources[0].ends_with("town.osm.pbf"));
    }
}
