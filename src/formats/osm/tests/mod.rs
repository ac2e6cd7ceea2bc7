//! From files to maps.

mod areas;
mod dialects;
mod tagging;

use crate::formats::fixtures::writers::Osm;
use crate::formats::fixtures::{frame, read_as};
use crate::place::map::Map;
use crate::place::polygon::Polygon;
use crate::place::{PlaceFile, Placed, Site};

pub fn place(file: Box<dyn PlaceFile>, radius: Option<f64>) -> Map {
    match file.place(&Site { frame: frame(), radius }).unwrap() {
        Placed::Map(map) => *map,
        Placed::Model(_) => panic!("it is no map"),
    }
}

/// The whole square metres of each building.
pub fn building_areas(map: &Map) -> Vec<f64> {
    map.buildings.iter().map(|it| it.footprints.iter().map(Polygon::area).sum::<f64>().round()).collect()
}

fn read(xml: impl AsRef<[u8]>) -> Box<dyn PlaceFile> {
    read_as("town.osm", xml, super::read_xml)
}

fn map_of(osm: &Osm) -> Map {
    place(read(osm.xml()), None)
}
