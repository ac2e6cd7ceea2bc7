//! What traffic does to the snow: ploughed streets with ruts, and trodden paths.

use crate::city::traffic::ploughed;
use crate::place::map::RoadKind;
use crate::place::polygon::mitre;
use crate::place::roads::{Roads, Route};
use crate::scene::{Area, MAX_SHAPING_POINTS, Scene, Track, TrackKind, Zone};
use glam::DVec2;

/// The rest are left for the scene file's own zones and tracks.
const MAX_POINTS: usize = MAX_SHAPING_POINTS / 2;
/// A road's zone and its two tracks each have its points.
const SHAPES_PER_ROAD: usize = 3;
/// These are metres. A road's snow is shaped this far above and below it, which leaves out roofs and bridges.
const HEIGHT_MARGIN: f64 = 1.5;
/// The banks lie on this much of each side of a street.
const BANK_ROOM: f32 = 0.6;
const MIN_PLOUGHED_WIDTH: f32 = 2.4;
/// A street this wide has two lanes of ruts, each this far from its middle.
const MIN_TWO_LANE_WIDTH: f32 = 8.0;
const LANE: f64 = 1.4;
const MAX_TRODDEN_WIDTH: f32 = 1.6;
const TRODDEN_FEATHER: f32 = 0.5;
/// The share of the snow that a path keeps.
const TRODDEN_SNOW: f32 = 0.4;

/// If there are too many, the roads nearest to the origin come first.
pub fn add(roads: &Roads, scene: &mut Scene) {
    let mut routes: Vec<&Route> = roads.routes.iter().collect();
    routes.sort_by(|a, b| a.road.path[0].length().total_cmp(&b.road.path[0].length()));
    let mut points = 0;
    routes.retain(|route| {
        points += SHAPES_PER_ROAD * route.road.path.len();
        points <= MAX_POINTS
    });
    // The later zone wins, and a plough clears the paths that cross its street.
    routes.sort_by_key(|route| route.road.kind != RoadKind::Path);
    for route in routes {
        let (low, high) =
            route.line.iter().fold((f64::MAX, f64::MIN), |(low, high), it| (it.y.min(low), it.y.max(high)));
        let heights = Some([low - HEIGHT_MARGIN, high + HEIGHT_MARGIN]);
        scene.zones.extend(zone_of(route).map(|zone| Zone { heights, ..zone }));
        let ruts = lanes_of(route)
            .iter()
            .map(|&offset| Track::new(TrackKind::Tyres, beside(&route.road.path, offset)));
        scene
            .tracks
            .extend(ruts.map(|track| Track { heights, ..track }).filter(|track| track.check().is_ok()));
    }
}

fn zone_of(Route { road, .. }: &Route) -> Option<Zone> {
    let points = road.path.clone();
    match road.kind {
        RoadKind::Street | RoadKind::Lane => {
            Some(ploughed(points, (road.width - 2.0 * BANK_ROOM).max(MIN_PLOUGHED_WIDTH)))
        }
        RoadKind::Path => {
            let area = Area::Path { points, width: road.width.min(MAX_TRODDEN_WIDTH) };
            Some(Zone { snow: TRODDEN_SNOW, feather: TRODDEN_FEATHER, ..Zone::new(area) })
        }
        RoadKind::Railway => None,
    }
}

/// How far from the middle each pair of ruts runs. Rails are as far apart as tyres.
fn lanes_of(Route { road, .. }: &Route) -> &'static [f64] {
    match road.kind {
        RoadKind::Street if road.width >= MIN_TWO_LANE_WIDTH => &[-LANE, LANE],
        RoadKind::Street | RoadKind::Railway => &[0.0],
        RoadKind::Lane | RoadKind::Path => &[],
    }
}

/// The line that runs `offset` to the right of `path`.
pub fn beside(path: &[DVec2], offset: f64) -> Vec<DVec2> {
    /// At a hairpin it keeps within this many offsets.
    const MAX_MITRE: f64 = 1.5;
    let normal = |edge: usize| (path[edge + 1] - path[edge]).normalize_or_zero().perp();
    let moved = |(index, point): (usize, &DVec2)| {
        let edges = [index.saturating_sub(1), index.min(path.len() - 2)];
        point + mitre(edges.map(normal)).clamp_length_max(MAX_MITRE) * offset
    };
    path.iter().enumerate().map(moved).collect()
}
