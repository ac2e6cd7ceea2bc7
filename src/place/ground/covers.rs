//! What the ground is at each point: land, grass, square, street or water.

use super::relief::Relief;
use super::{coast, lattice};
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
/// Beyond the map, terrain up to this y is sea.
const MAX_SEA_HEIGHT: f64 = 0.5;
/// A river whose banks differ by less than this is level.
const MAX_LEVEL_DROP: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cover {
    Land,
    Grass,
    Square,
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
    /// Whether terrain files cover the core.
    is_on_terrain: bool,
    /// The edges between covers. They may cross.
    pub edges: Vec<[DVec2; 2]>,
    streets: Border,
    squares: Border,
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
            || street_areas(roads),
            || (water_areas(map), merged(map.greens.iter().map(|green| &green.area), NATURE_TOLERANCE)),
        );
        let squares = merged(&map.squares, STREET_TOLERANCE);
        // This reaches past the ground's corners.
        let coasts = coast::completed(&map.coasts, core, lattice::size_around(core));
        let coast_edges = coasts.iter().flat_map(|coast| coast.array_windows().copied());
        let areas = streets.iter().chain(&squares).chain(&waters).chain(&grass);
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
            is_on_terrain: matches!(relief, Relief::Terrain(_))
                && relief.spacing_at(core.center()).is_finite(),
            edges: edges.collect(),
            streets: Border::of_polygons(&streets),
            squares: Border::of_polygons(&squares),
            grass: Border::of_polygons(&grass),
            water_covers: waters
                .iter()
                .zip(flows)
                .map(|(area, flows)| water_cover(area, flows, relief))
                .collect(),
            waters: waters_border,
            coast: Border::of_lines(&coasts),
            sea_level: sea_level(map, relief),
        }
    }

    /// The cover of all that [`edges`](Self::edges) enclose with `point`.
    pub fn at(&self, point: DVec2) -> Cover {
        if self.streets.contains(point) {
            Cover::Street
        } else if let Some(number) = self.waters.around(point) {
            self.water_covers[number]
        } else if self.squares.contains(point) {
            Cover::Square
        } else if let Some(level) = self.sea_level.filter(|_| self.coast.contains(point)) {
            Cover::Still(level)
        } else if self.grass.contains(point) {
            Cover::Grass
        } else {
            Cover::Land
        }
    }

    /// Beyond the map, terrain files know the coast better. It follows no edge there, so each face must ask.
    pub fn beyond_map(&self, point: DVec2) -> Option<Cover> {
        let is_known = self.is_on_terrain && self.core.distance_to(point) > 0.0;
        let level = self.sea_level.filter(|_| is_known)?;
        Some(if self.relief.height_at(point) <= MAX_SEA_HEIGHT { Cover::Still(level) } else { Cover::Land })
    }
}

fn merged<'a>(areas: impl IntoIterator<Item = &'a Polygon>, tolerance: f64) -> Vec<Polygon> {
    Polygon::union(areas).iter().map(|area| area.simplified(tolerance)).collect()
}

fn street_areas(roads: &Roads) -> Vec<Polygon> {
    let routes = roads.routes.par_iter().filter(|route| route.shapes_ground());
    let strips: Vec<Polygon> =
        routes.flat_map_iter(|route| Polygon::along(&route.road.path, route.road.width)).collect();
    merged(&strips, STREET_TOLERANCE)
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
