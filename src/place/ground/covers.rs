//! What the ground is at each point: land, grass, street or water.

use super::relief::Relief;
use crate::place::border::Border;
use crate::place::map::{Map, Rectangle};
use crate::place::polygon::{Polygon, edges_of};
use crate::place::roads::Roads;
use glam::DVec2;
use rayon::prelude::*;

/// These are metres. Water lies this far under its shore.
pub const WATER_DEPTH: f64 = 1.2;
/// Outlines are simplified by this much.
const STREET_TOLERANCE: f64 = 0.2;
const NATURE_TOLERANCE: f64 = 0.3;
/// Where a map has no coast, terrain up to this y is sea.
const MAX_SEA_HEIGHT: f64 = 0.5;
/// Terrain above this y is land, whatever a broken coast says.
const MAX_SHORE_HEIGHT: f64 = 60.0;
/// A river whose banks differ by less than this is level.
const MAX_LEVEL_DROP: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cover {
    Land,
    Grass,
    Street,
    /// Level water at this y.
    Still(f64),
    /// Water that follows the land downhill.
    Flowing,
}

impl Cover {
    pub fn is_water(self) -> bool {
        matches!(self, Self::Still(_) | Self::Flowing)
    }
}

pub struct Covers<'a> {
    relief: &'a Relief,
    core: Rectangle,
    /// The edges between covers. They may cross.
    pub edges: Vec<[DVec2; 2]>,
    streets: Border,
    grass: Border,
    waters: Border,
    /// For each polygon of `waters`.
    water_covers: Vec<Cover>,
    coast: Border,
    /// `None` without a coast.
    pub sea_level: Option<f64>,
}

impl<'a> Covers<'a> {
    pub fn new(map: &Map, roads: &Roads, relief: &'a Relief, core: Rectangle) -> Self {
        let (streets, (waters, grass)) = rayon::join(
            || street_areas(map, roads),
            || (water_areas(map), merged(map.greens.iter().map(|green| &green.area), NATURE_TOLERANCE)),
        );
        let coast_edges = map.coasts.iter().flat_map(|coast| coast.array_windows().copied());
        let areas = streets.iter().chain(&waters).chain(&grass);
        let edges = areas.flat_map(|area| &area.rings).flat_map(|ring| edges_of(ring)).chain(coast_edges);

        let waters_border = Border::of_polygons(&waters);
        let mut flows = vec![false; waters.len()];
        let rivers =
            map.waters.iter().filter(|water| water.flows).filter_map(|water| water.area.inner_point());
        let streams = map.streams.iter().map(|stream| stream.path[0].midpoint(stream.path[1]));
        for number in rivers.chain(streams).filter_map(|point| waters_border.around(point)) {
            flows[number] = true;
        }
        Self {
            relief,
            core,
            edges: edges.collect(),
            streets: Border::of_polygons(&streets),
            grass: Border::of_polygons(&grass),
            water_covers: waters
                .iter()
                .zip(flows)
                .map(|(area, flows)| water_cover(area, flows, relief))
                .collect(),
            waters: waters_border,
            coast: Border::of_lines(&map.coasts),
            sea_level: sea_level(map, relief),
        }
    }

    /// The cover of all that [`edges`](Self::edges) enclose with `point`, but for the sea.
    pub fn inland_at(&self, point: DVec2) -> Cover {
        if self.streets.contains(point) {
            Cover::Street
        } else if let Some(number) = self.waters.around(point) {
            self.water_covers[number]
        } else if self.grass.contains(point) {
            Cover::Grass
        } else {
            Cover::Land
        }
    }

    /// A coast seldom closes, so this is asked for each face.
    pub fn is_sea(&self, point: DVec2) -> bool {
        let Relief::Terrain(_) = self.relief else { return self.coast.contains(point) };
        let height = self.relief.height_at(point);
        if self.core.distance_to(point) > 0.0 {
            return height <= MAX_SEA_HEIGHT;
        }
        height <= MAX_SHORE_HEIGHT && self.coast.contains(point)
    }
}

fn merged<'a>(areas: impl IntoIterator<Item = &'a Polygon>, tolerance: f64) -> Vec<Polygon> {
    Polygon::union(areas).iter().map(|area| area.simplified(tolerance)).collect()
}

fn street_areas(map: &Map, roads: &Roads) -> Vec<Polygon> {
    let routes = roads.routes.par_iter().filter(|route| route.shapes_ground());
    let strips: Vec<Polygon> =
        routes.flat_map_iter(|route| Polygon::along(&route.road.path, route.road.width)).collect();
    merged(strips.iter().chain(&map.squares), STREET_TOLERANCE)
}

fn water_areas(map: &Map) -> Vec<Polygon> {
    let streams: Vec<Polygon> =
        map.streams.iter().flat_map(|stream| Polygon::along(&stream.path, stream.width)).collect();
    merged(map.waters.iter().map(|water| &water.area).chain(&streams), NATURE_TOLERANCE)
}

fn water_cover(area: &Polygon, flows: bool, relief: &Relief) -> Cover {
    let mut shore: Vec<f64> = area.outline().iter().map(|&corner| relief.height_at(corner)).collect();
    shore.sort_by(f64::total_cmp);
    let [Some(lowest), Some(highest)] = [shore.first(), shore.last()] else { return Cover::Flowing };
    if flows && highest - lowest > MAX_LEVEL_DROP {
        return Cover::Flowing;
    }
    // Terrain files take trees and banks for the shore, so its lower part is nearer the truth.
    Cover::Still(shore[shore.len() / 4] - WATER_DEPTH)
}

fn sea_level(map: &Map, relief: &Relief) -> Option<f64> {
    let lowest = map.coasts.iter().flatten().map(|&point| relief.height_at(point)).reduce(f64::min)?;
    Some(if let Relief::Terrain(_) = relief { 0.0 } else { lowest - WATER_DEPTH })
}
