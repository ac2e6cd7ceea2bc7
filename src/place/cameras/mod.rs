//! Chooses a place's three cameras by looking at its triangles, so that they suit any format.

mod districts;
mod street;

use super::ground::Ground;
use super::raster::lifted;
use crate::scene::{Camera, Scene};
use districts::Districts;
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::f64::consts::TAU;

const SKYLINE_FOV: f64 = 42.0;
/// The skyline is seen from this many times the aerial view's radius, within these metres.
const SKYLINE_DISTANCE: f64 = 1.0;
const MIN_SKYLINE_DISTANCE: f64 = 45.0;
const MAX_SKYLINE_DISTANCE: f64 = 520.0;
/// It looks down by this slope, from at least this many metres over what is beneath it.
const SKYLINE_SLOPE: f64 = 0.11;
const CLEARANCE: f64 = 12.0;
/// On level land it stands toward the south-west, where the default sun is at its side.
const USUAL_BEARING: DVec2 = DVec2::new(-0.5, 0.866);
/// It leaves that bearing for the opposite one if the land is lower there by this share of the distance.
const BEARING_WEIGHT: f64 = 0.03;
const BEARINGS: u32 = 16;
const SIGHT_STEPS: u32 = 12;

/// Adds `aerial`, `skyline` and `street` before the scene's own cameras.
pub fn add(scene: &mut Scene, ground: Option<&Ground>) {
    let districts = Districts::survey(scene);
    let town = districts.main_town().unwrap_or_else(|| scene.subject_bounds());
    if town.is_empty() {
        return;
    }
    let middle = scene.origin + town.center().as_dvec3();
    let lowest = scene.origin.y + f64::from(town.min.y);
    let land_at = |point: DVec2| ground.map_or(lowest, |ground| ground.height_at(point));
    let top_at = |point: DVec2| land_at(point).max(districts.top_near(point));
    let heart = districts.heart().unwrap_or(lifted(middle.xz(), land_at(middle.xz())));

    let mut aerial = scene.framing("aerial", &town, Camera::DEFAULT_ASPECT);
    aerial.eye = in_sight(aerial.eye, middle, &land_at);
    aerial.rotation = Camera::look_at(aerial.eye, middle).rotation;
    let radius = f64::from(town.half_size().length());
    let distance =
        (radius * SKYLINE_DISTANCE).clamp(MIN_SKYLINE_DISTANCE, MAX_SKYLINE_DISTANCE.max(radius / 4.0));
    let stand = heart.xz() + downhill(heart.xz(), distance, &land_at) * distance;
    let eye = lifted(stand, (heart.y + distance * SKYLINE_SLOPE).max(top_at(stand) + CLEARANCE));
    let skyline = Camera::named("skyline", in_sight(eye, heart, &land_at), heart, SKYLINE_FOV);
    let street = street::camera(scene, heart);

    // A model's own camera keeps its name.
    let added =
        [aerial, skyline, street].into_iter().filter(|camera| scene.camera_index(&camera.name).is_none());
    scene.cameras = added.chain(scene.cameras.iter().cloned()).collect();
}

/// The direction in which the land is lowest. From there a town rises before its hills.
fn downhill(center: DVec2, distance: f64, land_at: &impl Fn(DVec2) -> f64) -> DVec2 {
    let bearings = (0..BEARINGS).map(|step| DVec2::from_angle(TAU * f64::from(step) / f64::from(BEARINGS)));
    let cost = |bearing: &DVec2| {
        land_at(center + bearing * distance) / distance - BEARING_WEIGHT * bearing.dot(USUAL_BEARING)
    };
    bearings.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(USUAL_BEARING)
}

/// Raises `eye` until no hill stands in the nearer half of its way to `target`.
fn in_sight(eye: DVec3, target: DVec3, land_at: &impl Fn(DVec2) -> f64) -> DVec3 {
    let needed_y = |step: u32| {
        let share = 1.0 - 0.5 * f64::from(step) / f64::from(SIGHT_STEPS);
        let hill = land_at(target.xz().lerp(eye.xz(), share)) + CLEARANCE.min(eye.y - target.y);
        target.y + (hill - target.y) / share
    };
    eye.with_y((0..=SIGHT_STEPS).map(needed_y).fold(eye.y, f64::max))
}
