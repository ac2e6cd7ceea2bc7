//! Chooses a place's three cameras by looking at its triangles, so that they suit any format.

mod districts;
mod street;

use super::ground::Ground;
use super::top_view::lifted;
use crate::scene::{Bounds, Camera, Scene};
use districts::Districts;
use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};
use std::f64::consts::TAU;

const SKYLINE_FOV: f64 = 42.0;
/// The skyline is seen from this many times the aerial view's radius, within these metres.
const SKYLINE_DISTANCE: f64 = 1.0;
const MIN_SKYLINE_DISTANCE: f64 = 45.0;
const MAX_SKYLINE_DISTANCE: f64 = 420.0;
/// It looks down by this slope, from at least this many metres over what is beneath it.
const SKYLINE_SLOPE: f64 = 0.11;
const CLEARANCE: f64 = 12.0;
/// Other things being equal it stands toward the south-west, where the default sun is at its side.
const USUAL_BEARING: DVec2 = DVec2::new(-0.5, 0.866);
/// What that bearing, and a view that is full of town, count beside the slope of the land.
const BEARING_WEIGHT: f64 = 0.015;
const TOWN_WEIGHT: f64 = 0.12;
const BEARINGS: u32 = 16;
/// In metres.
const MAX_LANDSCAPE_RADIUS: f32 = 7000.0;
const SUMMIT_STEPS: u32 = 48;
const SIGHT_STEPS: u32 = 12;

/// Adds `aerial`, `skyline` and `street` before the scene's own cameras.
pub fn add(scene: &mut Scene, ground: Option<&Ground>) {
    let districts = Districts::survey(scene);
    let town = districts.main_town().unwrap_or_else(|| landscape(scene, ground));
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
    let stand = heart.xz() + best_bearing(heart.xz(), distance, &districts, &land_at) * distance;
    let eye = lifted(stand, (heart.y + distance * SKYLINE_SLOPE).max(top_at(stand) + CLEARANCE));
    let skyline = Camera::named("skyline", in_sight(eye, heart, &land_at), heart, SKYLINE_FOV);
    let street = street::camera(scene, heart, radius);

    // A model's own camera keeps its name.
    let added =
        [aerial, skyline, street].into_iter().filter(|camera| scene.camera_index(&camera.name).is_none());
    scene.cameras = added.chain(scene.cameras.iter().cloned()).collect();
}

/// What there is to see without buildings: all of it, or the land around its highest point if it is very wide.
fn landscape(scene: &Scene, ground: Option<&Ground>) -> Bounds {
    let all = scene.subject_bounds();
    let Some(ground) = ground.filter(|_| all.half_size().max_element() > MAX_LANDSCAPE_RADIUS) else {
        return all;
    };
    let on_ground = |step: u32| {
        let share =
            Vec2::new((step % SUMMIT_STEPS) as f32, (step / SUMMIT_STEPS) as f32) / SUMMIT_STEPS as f32;
        let point = scene.origin.xz() + (all.min.xz() + (all.max - all.min).xz() * share).as_dvec2();
        (lifted(point, ground.height_at(point)) - scene.origin).as_vec3()
    };
    let summit = (0..SUMMIT_STEPS * SUMMIT_STEPS).map(on_ground).max_by(|a, b| a.y.total_cmp(&b.y));
    let around = Bounds::around(summit).grown(MAX_LANDSCAPE_RADIUS);
    Bounds { min: around.min.max(all.min), max: around.max.min(all.max) }
}

/// The direction from `center` to a good viewpoint: downhill, so that the town rises before its hills, and
/// with roofs in the foreground and beyond.
fn best_bearing(
    center: DVec2,
    distance: f64,
    districts: &Districts,
    land_at: &impl Fn(DVec2) -> f64,
) -> DVec2 {
    /// Points of the view, in distances from `center` toward the eye and to the side.
    const IN_VIEW: [[f64; 2]; 8] = [
        [0.6, 0.2],
        [0.6, -0.2],
        [0.3, 0.35],
        [0.3, -0.35],
        [-0.4, 0.6],
        [-0.4, -0.6],
        [-0.7, 0.0],
        [-1.4, 0.0],
    ];
    let worth = |bearing: &DVec2| {
        let points = IN_VIEW.iter().map(|&point| center + bearing.rotate(point.into()) * distance);
        let built_share =
            points.filter(|&point| districts.is_built_up(point)).count() as f64 / IN_VIEW.len() as f64;
        let climb = land_at(center + bearing * distance) / distance;
        TOWN_WEIGHT * built_share + BEARING_WEIGHT * bearing.dot(USUAL_BEARING) - climb
    };
    let bearings = (0..BEARINGS).map(|step| DVec2::from_angle(TAU * f64::from(step) / f64::from(BEARINGS)));
    bearings.max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or(USUAL_BEARING)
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
