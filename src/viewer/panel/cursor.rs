//! Draws the tool in hand, and the points of its sketch, over the picture.

use super::widgets::ACCENT_COLOR;
use crate::viewer::pick::Ray;
use crate::viewer::probe::Spot;
use crate::viewer::state::State;
use egui::{Color32, CursorIcon, Painter, Pos2, Stroke, Ui, vec2};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::f64::consts::TAU;

const RING_SEGMENTS: u32 = 48;
const LINE_WIDTH: f32 = 1.5;
/// A dark edge keeps a line visible on snow.
const EDGE_WIDTH: f32 = 3.5;
const EDGE_COLOR: Color32 = Color32::from_black_alpha(170);
const POINT_RADIUS: f32 = 3.5;

pub(super) fn show(ui: &Ui, state: &State) {
    let Some(tool) = state.tools.in_hand else { return };
    let to_top = DVec3::Y * state.snow_depth();
    let on_screen = |position: DVec3| {
        let point =
            (state.rig.project(position + to_top)? * f64::from(ui.max_rect().height()) / 2.0).as_vec2();
        Some(ui.max_rect().center() + vec2(point.x, point.y))
    };
    let spots = state.sketch.as_ref().map_or(&[][..], |sketch| &sketch.spots);
    let painted = spots.last().filter(|_| tool.is_brush());
    let surface = painted.or(state.hover.spot.as_ref());
    let center = state
        .pointer
        .zip(surface)
        .and_then(|(ray, spot)| meet_plane(&Ray { origin: ray.origin - to_top, ..ray }, spot));
    if state.pointer.is_some() {
        ui.ctx().set_cursor_icon(if center.is_some() {
            CursorIcon::Crosshair
        } else {
            CursorIcon::NotAllowed
        });
    }

    if let (Some(center), Some(spot), Some(pen)) = (center, surface, state.tools.pen(tool)) {
        let ring = ring(center, spot.normal, f64::from(pen.width) / 2.0);
        line(ui.painter(), &ring.map(on_screen).collect::<Vec<_>>());
    }
    if !tool.is_brush() {
        let points: Vec<_> = spots.iter().map(|spot| spot.position).chain(center).map(on_screen).collect();
        line(ui.painter(), &points);
        for &point in points.iter().flatten() {
            ui.painter().circle(point, POINT_RADIUS, ACCENT_COLOR, Stroke::new(1.0, EDGE_COLOR));
        }
    }
}

/// The spot may be a few frames old. Its plane lets the cursor keep up with the pointer.
fn meet_plane(ray: &Ray, spot: &Spot) -> Option<DVec3> {
    let distance = (spot.position - ray.origin).dot(spot.normal) / ray.direction.dot(spot.normal);
    (distance > 0.0 && distance.is_finite()).then(|| ray.origin + ray.direction * distance)
}

/// A circle as seen from above, laid on a plane.
fn ring(center: DVec3, normal: DVec3, radius: f64) -> impl Iterator<Item = DVec3> {
    (0..=RING_SEGMENTS).map(move |segment| {
        let offset = DVec2::from_angle(TAU * f64::from(segment) / f64::from(RING_SEGMENTS)) * radius;
        let rise = -offset.dot(normal.xz()) / normal.y;
        center + DVec3::new(offset.x, rise, offset.y)
    })
}

/// A point behind the camera is `None`, and breaks the line.
fn line(painter: &Painter, points: &[Option<Pos2>]) {
    for run in points.split(Option::is_none) {
        let run: Vec<Pos2> = run.iter().flatten().copied().collect();
        painter.line(run.clone(), Stroke::new(EDGE_WIDTH, EDGE_COLOR));
        painter.line(run, Stroke::new(LINE_WIDTH, ACCENT_COLOR));
    }
}
