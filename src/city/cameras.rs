//! The city's four cameras.

use super::lots::MAX_HEIGHT_STRETCH;
use crate::scene::{Camera, CameraPath, Scene};
use glam::{DVec3, dvec3};
use std::f64::consts::TAU;

/// The outermost blocks end about this many metres beyond the town's radius.
const OUTSKIRTS: f64 = 70.0;
const MARKET: DVec3 = dvec3(0.0, 0.0, -30.0);
/// The flyover's speed in metres a second.
const SPEED: f64 = 22.0;
/// It passes this many metres over the tallest roof, and stays well above the conifers.
const ROOF_CLEARANCE: f64 = 6.0;
const MIN_ALTITUDE: f64 = 45.0;
/// Its circle is this share of the town's radius, within these limits.
const CIRCLE_SHARE: f64 = 0.8;
const MIN_CIRCLE: f64 = 130.0;
const MAX_CIRCLE: f64 = 280.0;

/// Adds cameras that suit a town of this `radius`, whose highest roof is `tallest`.
pub fn add(scene: &mut Scene, radius: f32, tallest: f32) {
    let radius = f64::from(radius) + OUTSKIRTS;
    let altitude = (f64::from(tallest) * MAX_HEIGHT_STRETCH + ROOF_CLEARANCE).max(MIN_ALTITUDE);
    let circle = (radius * CIRCLE_SHARE).clamp(MIN_CIRCLE, MAX_CIRCLE);
    let flyover_eye = MARKET + dvec3(0.0, altitude, circle);
    let flyover_target = MARKET + dvec3(0.3 * circle, 5.0, 0.05 * circle);
    scene.cameras = vec![
        Camera::named("street", dvec3(69.0, 4.8, 8.5), dvec3(10.0, 12.0, -24.0), 48.0),
        Camera::named("skyline", dvec3(-52.0, 47.0, 84.0), dvec3(6.0, 19.0, -36.0), 42.0),
        Camera::named("aerial", dvec3(-0.92, 0.95, 1.42) * radius, dvec3(-0.25, 0.0, 0.39) * radius, 50.0),
        Camera::named("flyover", flyover_eye, flyover_target, 55.0),
    ];
    let period = (TAU * circle / SPEED).round();
    scene.camera_paths.insert("flyover".into(), CameraPath::orbit(MARKET, period));
}
