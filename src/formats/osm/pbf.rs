//! Reads the elements of an `.osm.pbf`, its blocks in parallel.

use super::blocks::{self, Block};
use super::elements::{Elements, HISTORY_FILE, Member};
use super::tags::{Tags, tidy};
use crate::formats::report::{Checked, Within, contain_panics};
use crate::scene::LatLon;
use osmpbf::{BlobDecode, BlobReader, Element, HeaderBlock, PrimitiveBlock, RelMemberType};
use rayon::prelude::*;

const NANODEGREES: f64 = 1e9;

pub fn parse(file: &[u8]) -> Checked<Elements> {
    if file.is_empty() {
        return Err("the file is empty".into());
    }
    let blocks = blocks::split(file)?;
    let results: Vec<_> = blocks.par_iter().map(|block| contain_panics(|| read_block(block))).collect();
    let mut elements = Elements::default();
    for (index, result) in results.into_iter().enumerate() {
        elements.append(result.within(|| format!("block {index}"))?);
    }
    Ok(elements)
}

fn read_block(block: &Block) -> Checked<Elements> {
    let corrupt = |error| format!("it is corrupt: {error}");
    block.check_unpacked_size()?;
    let mut elements = Elements::default();
    for blob in BlobReader::new(block.bytes) {
        match blob.map_err(corrupt)?.decode().map_err(corrupt)? {
            BlobDecode::OsmHeader(header) => check_features(&header)?,
            BlobDecode::OsmData(data) => add_elements(&data, &mut elements),
            // The format asks readers to skip these.
            BlobDecode::Unknown(_) => {}
        }
    }
    Ok(elements)
}

fn check_features(header: &HeaderBlock) -> Checked<()> {
    header.required_features().iter().try_for_each(|feature| match feature.as_str() {
        "OsmSchema-V0.6" | "DenseNodes" | "LocationsOnWays" => Ok(()),
        "HistoricalInformation" => Err(HISTORY_FILE.into()),
        _ => Err(format!("the required feature {feature:?} is not supported")),
    })
}

fn add_elements(block: &PrimitiveBlock, elements: &mut Elements) {
    let strings = block.raw_stringtable().iter().map(|bytes| tidy(&String::from_utf8_lossy(bytes)));
    let strings = Strings(strings.collect());
    block.for_each_element(|element| match element {
        Element::Node(node) => {
            let tags = strings.tags(node.raw_tags());
            elements.add_node(node.id(), position(node.nano_lat(), node.nano_lon()), &tags);
        }
        Element::DenseNode(node) => {
            let tags = strings.tags(node.raw_tags().map(|(key, value)| (key as u32, value as u32)));
            elements.add_node(node.id(), position(node.nano_lat(), node.nano_lon()), &tags);
        }
        Element::Way(way) => {
            for (id, node) in way.refs().zip(way.node_locations()) {
                elements.add_node(id, position(node.nano_lat(), node.nano_lon()), &Tags::default());
            }
            elements.add_way(way.id(), way.refs().collect(), &strings.tags(way.raw_tags()));
        }
        Element::Relation(relation) => {
            let ways = relation.members().filter(|member| member.member_type == RelMemberType::Way);
            let members = ways.map(|way| Member::new(way.member_id, strings.get(way.role_sid as u32)));
            elements.add_relation(relation.id(), members.collect(), &strings.tags(relation.raw_tags()));
        }
    });
}

/// Dividing gives exactly the number that the same digits give in XML.
fn position(nano_latitude: i64, nano_longitude: i64) -> Option<LatLon> {
    LatLon::new(nano_latitude as f64 / NANODEGREES, nano_longitude as f64 / NANODEGREES)
}

/// The keys, values and roles of a block.
struct Strings(Vec<String>);

impl Strings {
    fn get(&self, index: u32) -> &str {
        self.0.get(index as usize).map_or("", String::as_str)
    }

    fn tags(&self, indices: impl Iterator<Item = (u32, u32)>) -> Tags<'_> {
        Tags::from_tidy(indices.map(|(key, value)| (self.get(key), self.get(value))))
    }
}
