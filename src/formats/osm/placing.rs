//! Sets features on the map, as far as the site reaches.

use super::chains::{self, Direction};
use super::cutting;
use super::features::{AreaFeature, Features};
use super::meaning::{Area, Line, Point};
use crate::place::Site;
use crate::place::map::{Building, Green, Map, Rectangle, Road, Stream, Tree, Water};
use crate::place::polygon::{Polygon, Ring, edges_of};
use crate::scene::LatLon;
use glam::DVec2;
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

/// In metres. Lines and areas go so far beyond the site, so that its last buildings have their streets.
const MARGIN: f64 = 30.0;
const TREE_SPACING: f64 = 8.0;
const MAX_TREES_IN_ROW: f64 = 1000.0;
/// In square metres. Less is a sliver that rounding leaves.
const MIN_AREA: f64 = 1e-3;
/// A ring that is so many times longer than it is across is a scribble, whose crossings take for ever to find.
const MAX_WINDING: f64 = 100.0;

pub struct Outcome {
    pub map: Map,
    /// A message for each area that is broken or cut.
    pub faults: Vec<String>,
    pub points_off_map: usize,
}

pub fn place(features: &Features, site: &Site) -> Outcome {
    let placer = Placer { site, points_off_map: AtomicUsize::new(0) };
    let mut map = Map::default();
    let mut faults = Vec::new();

    let shapes: Vec<_> = features.areas.par_iter().map(|feature| placer.polygons_of(feature)).collect();
    for (feature, polygons) in features.areas.iter().zip(shapes) {
        let Some(polygons) = polygons else { continue };
        let fault = match (feature.is_cut, polygons.is_empty()) {
            (true, true) => Some("is left out, as the file lacks too much of its outline"),
            (true, false) => Some("is closed with what the file has of its outline"),
            (false, true) => Some("is left out, as its polygon is broken"),
            (false, false) => None,
        };
        faults.extend(fault.map(|fault| format!("{} {fault}", feature.name)));
        if !polygons.is_empty() {
            add_area(&mut map, feature, polygons);
        }
    }
    keep_buildings_within(&mut map, site);

    for (line, positions) in &features.lines {
        placer.paths_of(positions).into_iter().for_each(|path| add_line(&mut map, line, path));
    }
    map.coasts = chains::join(map.coasts, Direction::Kept, |point| point.to_array().map(f64::to_bits));

    for &(point, position) in &features.points {
        match (point, placer.to_map(position)) {
            (Point::Tree(tree), Some(position)) => map.trees.push(Tree { position, ..tree }),
            (Point::Lamp, Some(position)) => map.lamps.push(position),
            (_, None) => {}
        }
    }
    map.trees.retain(|tree| site.includes(tree.position, 0.0));
    map.lamps.retain(|&lamp| site.includes(lamp, 0.0));
    Outcome { map, faults, points_off_map: placer.points_off_map.into_inner() }
}

pub fn is_empty(map: &Map) -> bool {
    let areas =
        map.buildings.len() + map.parts.len() + map.squares.len() + map.waters.len() + map.greens.len();
    let lines = map.roads.len() + map.streams.len() + map.coasts.len();
    areas + lines + map.trees.len() + map.lamps.len() == 0
}

struct Placer<'a> {
    site: &'a Site,
    points_off_map: AtomicUsize,
}

impl Placer<'_> {
    fn to_map(&self, position: LatLon) -> Option<DVec2> {
        let point = self.site.frame.to_map(position);
        if point.is_none() {
            self.points_off_map.fetch_add(1, Ordering::Relaxed);
        }
        point
    }

    /// Where lines and areas are cut.
    fn reach(&self) -> f64 {
        self.site.radius.map_or(f64::INFINITY, |radius| radius + MARGIN)
    }

    fn paths_of(&self, positions: &[LatLon]) -> Vec<Vec<DVec2>> {
        let points: Vec<_> = positions.iter().map(|&position| self.to_map(position)).collect();
        let on_map =
            points.split(Option::is_none).map(|run| run.iter().flatten().copied().collect::<Vec<_>>());
        on_map.flat_map(|path| cutting::runs_within(&path, self.reach())).collect()
    }

    /// `None` if it is beyond the site, and no polygons if it is broken.
    fn polygons_of(&self, feature: &AreaFeature) -> Option<Vec<Polygon>> {
        let outlines = self.rings_of(&feature.outlines);
        let mut rings = [outlines.clone(), self.rings_of(&feature.holes)].concat();
        let bounds = Rectangle::around(rings.iter().flatten().copied());
        if bounds.is_empty() {
            let is_off_map = feature.outlines.iter().any(|outline| !outline.is_empty());
            return (!is_off_map && self.site.radius.is_none()).then(Vec::new);
        }
        if bounds.distance_to(DVec2::ZERO) > self.reach() {
            return None;
        }
        if rings.iter().any(|ring| is_scribble(ring)) {
            return Some(Vec::new());
        }
        // The hole of a cut area may lie beyond what is left of its outline.
        if feature.is_cut && !feature.holes.is_empty() {
            rings = cutting::intersection(&rings, &outlines);
        }
        let is_building = matches!(feature.area, Area::Building { .. });
        if !is_building && rings.iter().flatten().any(|corner| corner.length() > self.reach()) {
            rings = cutting::intersection(&rings, &[cutting::disc(self.reach())]);
            if rings.is_empty() {
                return None;
            }
        }
        Some(Polygon::from_rings(&rings).into_iter().filter(|polygon| polygon.area() >= MIN_AREA).collect())
    }

    fn rings_of(&self, rings: &[Vec<LatLon>]) -> Vec<Ring> {
        rings.iter().map(|ring| ring.iter().filter_map(|&position| self.to_map(position)).collect()).collect()
    }
}

fn is_scribble(ring: &[DVec2]) -> bool {
    let length: f64 = edges_of(ring).map(|[from, to]| from.distance(to)).sum();
    length > MAX_WINDING * Rectangle::around(ring.iter().copied()).size().length()
}

fn add_area(map: &mut Map, feature: &AreaFeature, polygons: Vec<Polygon>) {
    match feature.area {
        Area::Building { ref building, is_whole, is_part } => {
            let building = Building { id: feature.id, footprints: polygons, ..Building::clone(building) };
            if is_whole && is_part {
                map.parts.push(building.clone());
            }
            let list = if is_whole { &mut map.buildings } else { &mut map.parts };
            list.push(building);
        }
        Area::Square => map.squares.extend(polygons),
        Area::Water { flows } => map.waters.extend(polygons.into_iter().map(|area| Water { area, flows })),
        Area::Green(kind) => map.greens.extend(polygons.into_iter().map(|area| Green { area, kind })),
    }
}

/// A building counts as a whole, by its middle. On the rim of the site, its parts go with it.
fn keep_buildings_within(map: &mut Map, site: &Site) {
    let Some(radius) = site.radius else { return };
    let bounds_of =
        |building: &Building| Rectangle::around(building.footprints.iter().flat_map(Polygon::corners));
    let is_on_rim =
        |bounds: &Rectangle| (bounds.center().length() - radius).abs() <= bounds.size().length() / 2.0;
    let rim: Vec<Rectangle> = map.buildings.iter().map(bounds_of).filter(is_on_rim).collect();
    map.buildings.retain(|building| site.includes(bounds_of(building).center(), 0.0));
    map.parts.retain(|part| {
        let middle = bounds_of(part).center();
        let whole = rim.iter().find(|bounds| bounds.distance_to(middle) == 0.0);
        site.includes(whole.map_or(middle, Rectangle::center), 0.0)
    });
}

fn add_line(map: &mut Map, line: &Line, path: Vec<DVec2>) {
    match *line {
        Line::Road(ref road) => map.roads.push(Road { path, ..*road }),
        Line::Stream { width } => map.streams.push(Stream { path, width }),
        Line::Coast => map.coasts.push(path),
        Line::TreeRow(tree) => {
            map.trees.extend(row_along(&path).into_iter().map(|position| Tree { position, ..tree }))
        }
    }
}

/// Even steps along `path`, with half a step at each end, so that rows that meet have no two trees in one spot.
fn row_along(path: &[DVec2]) -> Vec<DVec2> {
    let length: f64 = path.array_windows().map(|&[from, to]| from.distance(to)).sum();
    let step = length / (length / TREE_SPACING).round().clamp(1.0, MAX_TREES_IN_ROW);
    let mut positions = Vec::new();
    let mut to_next = step / 2.0;
    for &[from, to] in path.array_windows() {
        while to_next < from.distance(to) {
            positions.push(from.move_towards(to, to_next));
            to_next += step;
        }
        to_next -= from.distance(to);
    }
    positions
}
