//! The city's four cameras.

use crate::scene::{Camera, CameraPath, Projection, Scene};
use glam::{DVec3, dvec3};
use std::f64::consts::TAU;

/// The flyover's speed in metres a second.
const SPEED: f64 = 22.0;

/// Adds cameras that suit a town of this `radius`, whose highest roof is `tallest`.
pub fn add(scene: &mut Scene, radius: f32, tallest: f32) {
    let radius = f64::from(radius) + 70.0;
    let camera = |name: &str, eye: DVec3, target: DVec3, fov| Camera {
        name: name.into(),
        projection: Projection::Perspective { fov },
        ..Camera::look_at(eye, target)
    };
    // Buildings are stretched by up to a tenth, and conifers reach 25 m.
    let clear = (f64::from(tallest) * 1.1 + 6.0).max(45.0);
    let (market, circle) = (dvec3(0.0, 0.0, -30.0), (radius * 0.8).clamp(130.0, 280.0));
    scene.cameras = vec![
        camera("street", dvec3(69.0, 4.8, 8.5), dvec3(10.0, 12.0, -24.0), 48.0),
        camera("skyline", dvec3(-52.0, 47.0, 84.0), dvec3(6.0, 19.0, -36.0), 42.0),
        camera("aerial", dvec3(-0.92, 0.95, 1.42) * radius, dvec3(-0.25, 0.0, 0.39) * radius, 50.0),
        camera(
            "flyover",
            market + dvec3(0.0, clear, circle),
            market + dvec3(0.3 * circle, 5.0, 0.05 * circle),
            55.0,
        ),
    ];
    scene.camera_paths.insert("flyover".into(), CameraPath::orbit(market, (TAU * circle / SPEED).round()));
}
