//! The nodes, ways and relations of a file, which may come in any order and more than once.

use super::features::{AreaFeature, Features, Name};
use super::meaning::{Area, Line, Point, names_an_area};
use super::multipolygons;
use super::tags::Tags;
use crate::formats::report::Checked;
use crate::scene::LatLon;
use rayon::prelude::*;

pub const HISTORY_FILE: &str =
    "this is a history file, with several versions of the map; pick one with `osmium time-filter`";

#[derive(Default)]
pub struct Elements {
    nodes: Vec<(i64, LatLon)>,
    /// The nodes that are drawn themselves.
    points: Vec<(i64, Point, LatLon)>,
    ways: Vec<Way>,
    pub multipolygons: Vec<Multipolygon>,
}

pub struct Way {
    pub id: i64,
    pub nodes: Vec<i64>,
    pub area: Option<Area>,
    line: Option<Line>,
}

pub struct Multipolygon {
    pub id: i64,
    pub members: Vec<Member>,
    /// `None` in the old style, where the outer ways have the tags.
    pub area: Option<Area>,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub way: i64,
    pub is_inner: bool,
}

impl Member {
    pub fn new(way: i64, role: &str) -> Self {
        Self { way, is_inner: role == "inner" }
    }
}

impl Elements {
    /// A node without a position counts as missing.
    pub fn add_node(&mut self, id: i64, position: Option<LatLon>, tags: &Tags) {
        let Some(position) = position else { return };
        self.nodes.push((id, position));
        self.points.extend(Point::of(tags).map(|point| (id, point, position)));
    }

    pub fn add_way(&mut self, id: i64, nodes: Vec<i64>, tags: &Tags) {
        let line = Line::of(tags);
        // An open way is an area that has been cut, unless it makes sense as a line.
        let area = Area::of(tags).filter(|_| line.is_none() || is_closed(&nodes));
        self.ways.push(Way { id, nodes, area, line });
    }

    pub fn add_relation(&mut self, id: i64, mut members: Vec<Member>, tags: &Tags) {
        if tags.word("type") != "multipolygon" {
            return;
        }
        let area = Area::of(tags);
        if area.is_some() || !names_an_area(tags) {
            sort_by_id(&mut members, |member| member.way);
            self.multipolygons.push(Multipolygon { id, members, area });
        }
    }

    pub fn append(&mut self, other: Self) {
        self.nodes.extend(other.nodes);
        self.points.extend(other.points);
        self.ways.extend(other.ways);
        self.multipolygons.extend(other.multipolygons);
    }

    pub fn into_features(mut self) -> Checked<Features> {
        self.sort();
        let (of_multipolygons, absorbed_ways) = multipolygons::assemble(&self)?;
        // Each way is freed once it has been read, which matters in a country's file.
        let ways = std::mem::take(&mut self.ways);
        let lines = ways.par_iter().flat_map_iter(|way| self.lines_of(way)).collect();
        let unabsorbed = ways.into_par_iter().filter(|way| !absorbed_ways.contains(&way.id));
        let areas = unabsorbed.filter_map(|way| self.area_of(way)).chain(of_multipolygons).collect();
        let points = self.points.iter().map(|&(_, point, position)| (point, position)).collect();
        Ok(Features { areas, lines, points, faults: Vec::new() })
    }

    /// Leaves each element once, in the order of ids.
    fn sort(&mut self) {
        sort_by_id(&mut self.nodes, |node| node.0);
        sort_by_id(&mut self.points, |point| point.0);
        // Overpass repeats elements without their tags, so those with tags go first.
        self.multipolygons.sort_by_key(|multipolygon| multipolygon.area.is_none());
        sort_by_id(&mut self.multipolygons, |multipolygon| multipolygon.id);
        self.ways.sort_by_key(|way| (way.id, way.nodes.is_empty(), way.area.is_none() && way.line.is_none()));
        self.ways.dedup_by_key(|way| way.id);
    }

    /// A line is cut where the file lacks a node.
    fn lines_of(&self, way: &Way) -> Vec<(Line, Vec<LatLon>)> {
        let Some(line) = &way.line else { return Vec::new() };
        let positions: Vec<_> = way.nodes.iter().map(|&id| self.position(id)).collect();
        let runs = positions.split(Option::is_none).filter(|run| run.len() > 1);
        runs.map(|run| (line.clone(), run.iter().flatten().copied().collect())).collect()
    }

    fn area_of(&self, way: Way) -> Option<AreaFeature> {
        let area = way.area?;
        let outline = self.positions(&way.nodes);
        Some(AreaFeature {
            name: Name("way", way.id),
            id: way.id,
            area,
            is_cut: outline.len() < way.nodes.len() || !is_closed(&way.nodes),
            outlines: vec![outline],
            holes: Vec::new(),
        })
    }

    pub fn way(&self, id: i64) -> Option<&Way> {
        self.ways.binary_search_by_key(&id, |way| way.id).ok().map(|index| &self.ways[index])
    }

    /// How many nodes all ways list.
    pub fn length_of_ways(&self) -> usize {
        self.ways.iter().map(|way| way.nodes.len()).sum()
    }

    /// Of those `nodes` that the file has.
    pub fn positions(&self, nodes: &[i64]) -> Vec<LatLon> {
        let mut positions = Vec::with_capacity(nodes.len());
        positions.extend(nodes.iter().filter_map(|&id| self.position(id)));
        positions
    }

    fn position(&self, id: i64) -> Option<LatLon> {
        self.nodes.binary_search_by_key(&id, |node| node.0).ok().map(|index| self.nodes[index].1)
    }
}

pub fn is_closed(nodes: &[i64]) -> bool {
    nodes.first() == nodes.last()
}

/// Of those with one id, the first stays.
fn sort_by_id<T>(items: &mut Vec<T>, id: impl Fn(&T) -> i64) {
    items.sort_by_key(&id);
    items.dedup_by_key(|item| id(item));
}
