//! Street lamps: those on the map, and more along the town's streets where it has none.

use super::footprints::Footprints;
use crate::city::lamps::lantern_at;
use crate::city::models::props::{LAMP_POST_HEIGHT, lamp, lantern_of_post};
use crate::city::placing::{add_mesh, stand};
use crate::place::ground::{Cover, Ground};
use crate::place::map::{Map, RoadKind};
use crate::place::roads::{Roads, Route};
use crate::place::top_view::lifted;
use crate::scene::Scene;
use glam::{DAffine3, DVec2, Vec2, Vec3, Vec3Swizzles};
use rstar::RTree;

/// These are metres.
const SPACING: f64 = 28.0;
const FROM_KERB: f64 = 0.7;
/// No lamp is added this near to another.
const MIN_GAP: f64 = 18.0;
/// A street is lit if the map says so, or if a building is this near.
const TOWN_REACH: f64 = 30.0;
const MAX_ADDED_LAMPS: usize = 2_000_000;

pub fn add(map: &Map, roads: &Roads, footprints: &Footprints, ground: &Ground, scene: &mut Scene) {
    let mut positions = map.lamps.clone();
    let mut known = RTree::bulk_load(positions.iter().map(DVec2::to_array).collect());
    let streets =
        roads.routes.iter().filter(|route| route.road.kind == RoadKind::Street && !route.is_bridge());
    let sites = streets.flat_map(|route| sites_along(route).map(|site| (site, route.road.is_lit)));
    for (site, is_lit) in sites.take(MAX_ADDED_LAMPS) {
        let is_lit = is_lit.unwrap_or_else(|| footprints.near(site, TOWN_REACH).next().is_some());
        let is_free = || {
            matches!(ground.at(site).1, Cover::Land | Cover::Grass | Cover::Square)
                && footprints.at(site).next().is_none()
        };
        if is_lit
            && known.locate_within_distance(site.into(), MIN_GAP * MIN_GAP).next().is_none()
            && is_free()
        {
            known.insert(site.into());
            positions.push(site);
        }
    }
    if positions.is_empty() {
        return;
    }
    let mesh = add_mesh(&mut scene.meshes, lamp());
    let lantern = lantern_at(lantern_of_post(LAMP_POST_HEIGHT));
    for foot in positions.into_iter().map(|point| lifted(point, ground.height_at(point))) {
        scene.instances.push(stand(mesh, (foot - scene.origin).as_vec3(), Vec2::Y, Vec3::ONE));
        scene.lamps.push(lantern.transformed(&DAffine3::from_translation(foot)));
    }
}

/// On the left and the right in turn.
fn sites_along(route: &Route) -> impl Iterator<Item = DVec2> {
    let mut since_last = SPACING / 2.0;
    let mut offset = route.half_width() + FROM_KERB;
    route.line.array_windows().filter_map(move |[from, to]| {
        let step = (to - from).xz();
        since_last += step.length();
        (since_last >= SPACING).then(|| {
            since_last = 0.0;
            offset = -offset;
            from.midpoint(*to).xz() + step.normalize_or_zero().perp() * offset
        })
    })
}
