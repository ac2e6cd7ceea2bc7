//! Splits what the camera sees into slices by distance, each of which gets a cascade of a depth map.

use super::area::Area;
use crate::glsl::MAX_CASCADES;
use crate::render::frustum::planes_around;
use crate::render::viewpoint::{Viewpoint, farthest};
use crate::scene::Bounds;
use glam::{DMat3, DVec2, DVec3, DVec4};
use std::ops::Range;

/// The first slice ends this many metres ahead, or sooner in a small scene.
const MAX_FIRST_END: f64 = 12.0;
const MIN_FIRST_END: f64 = 1e-9;
/// Each slice ends this many times further ahead than the last, if there are enough cascades for that.
const MIN_RATIO: f64 = 1.2;
const MAX_RATIO: f64 = 3.0;
/// The ratio rises by this much for each unit of the view's height one metre ahead.
const RATIO_PER_OPENING: f64 = 1.5;
const RATIO_STEP: f64 = 1.1;
/// The corners of each face of a box, as [`Bounds::corners`] numbers them.
const BOX_FACES: [[usize; 4]; 6] =
    [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]];

type Segment = [DVec3; 2];

/// For each slice from near to far, the corners of its part of the scene's bounds.
pub(super) struct Slices(Vec<Vec<DVec3>>);

/// Distances ahead that grow by a constant ratio.
struct Splits {
    first_end: f64,
    ratio: f64,
}

impl Splits {
    /// Few enough to reach from `nearest` to `furthest`.
    fn new(camera: &Viewpoint, bounds: &Bounds, nearest: f64, furthest: f64) -> Self {
        // Pixels grow with distance, and texels should keep pace. A narrow view gets shorter slices.
        let opening =
            if camera.is_orthographic() { 0.0 } else { camera.pixel_size.y * f64::from(camera.size.y) };
        let mut splits = Self {
            first_end: (f64::from(bounds.half_size().length()) / 2.0).clamp(MIN_FIRST_END, MAX_FIRST_END),
            ratio: (1.0 + RATIO_PER_OPENING * opening).clamp(MIN_RATIO, MAX_RATIO),
        };
        while splits.index_at(furthest) - splits.index_at(nearest) >= MAX_CASCADES as i32 {
            splits.ratio *= RATIO_STEP;
        }
        splits
    }

    fn index_at(&self, distance: f64) -> i32 {
        (distance / self.first_end).log(self.ratio).ceil().max(0.0) as i32
    }

    fn distances_of(&self, index: i32) -> Range<f64> {
        let start = if index == 0 { 0.0 } else { self.first_end * self.ratio.powi(index - 1) };
        start..self.first_end * self.ratio.powi(index)
    }
}

impl Slices {
    pub fn new(camera: &Viewpoint, bounds: &Bounds) -> Self {
        let edges = visible_edges(camera, bounds);
        let ahead = |point: DVec3| (point - camera.eye).dot(camera.forward());
        let distances = || edges.iter().flatten().map(|&point| ahead(point));
        let nearest = distances().fold(f64::MAX, f64::min);
        let furthest = distances().fold(0.0, f64::max);
        if nearest > furthest {
            return Self(Vec::new());
        }
        let splits = Splits::new(camera, bounds, nearest, furthest);
        let corners_of = |index: i32| {
            let Range { start, end } = splits.distances_of(index);
            let past_start = edges.iter().filter_map(|&edge| clip(edge, |point| ahead(point) - start));
            past_start.filter_map(|edge| clip(edge, |point| end - ahead(point))).flatten().collect::<Vec<_>>()
        };
        let indices = splits.index_at(nearest)..=splits.index_at(furthest);
        Self(indices.map(corners_of).filter(|corners| !corners.is_empty()).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// What these slices cover along the first two of `axes`.
    pub fn area(&self, slices: Range<usize>, axes: &DMat3) -> Area {
        Area::around(self.0[slices].iter().flatten().copied(), axes)
    }
}

/// The part of a segment where `height` is not negative.
fn clip([start, end]: Segment, height: impl Fn(DVec3) -> f64) -> Option<Segment> {
    let at_start = height(start);
    let at_end = height(end);
    let crossing = || start.lerp(end, at_start / (at_start - at_end));
    match (at_start >= 0.0, at_end >= 0.0) {
        (true, true) => Some([start, end]),
        (true, false) => Some([start, crossing()]),
        (false, true) => Some([crossing(), end]),
        (false, false) => None,
    }
}

fn clip_to_plane(segment: Segment, plane: DVec4) -> Option<Segment> {
    clip(segment, |point| plane.dot(point.extend(1.0)))
}

fn sides(polygon: &[DVec3]) -> impl Iterator<Item = Segment> {
    (0..polygon.len()).map(|index| [polygon[index], polygon[(index + 1) % polygon.len()]])
}

/// The edges of the solid that the view and `bounds` have in common.
fn visible_edges(camera: &Viewpoint, bounds: &Bounds) -> Vec<Segment> {
    let mut edges = box_faces_in_frustum(camera, bounds);
    edges.extend(frustum_edges_in_box(camera, bounds));
    edges
}

/// Clips each face to the frustum, plane by plane (Sutherland and Hodgman 1974).
fn box_faces_in_frustum(camera: &Viewpoint, bounds: &Bounds) -> Vec<Segment> {
    let planes = planes_around(camera, DVec2::ZERO, camera.size.as_dvec2());
    let corners = bounds.corners().map(|corner| corner.as_dvec3());

    let mut edges = Vec::new();
    for face in BOX_FACES {
        let mut polygon = face.map(|corner| corners[corner]).to_vec();
        for plane in planes {
            polygon = sides(&polygon).filter_map(|side| clip_to_plane(side, plane)).flatten().collect();
            polygon.dedup();
        }
        edges.extend(sides(&polygon));
    }
    edges
}

fn frustum_edges_in_box(camera: &Viewpoint, bounds: &Bounds) -> Vec<Segment> {
    let size = camera.size.as_dvec2();
    let corner_pixels = [DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)];
    let far = farthest(camera.eye, bounds);
    let near_corners = corner_pixels.map(|pixel| camera.point_at(pixel, 0.0));
    let corner_rays = corner_pixels.map(|pixel| [camera.point_at(pixel, 0.0), camera.point_at(pixel, far)]);

    let low_walls = DVec3::AXES.map(|axis| axis.extend(-axis.dot(bounds.min.as_dvec3())));
    let high_walls = DVec3::AXES.map(|axis| (-axis).extend(axis.dot(bounds.max.as_dvec3())));
    let in_box = |edge| low_walls.into_iter().chain(high_walls).try_fold(edge, clip_to_plane);
    corner_rays.into_iter().chain(sides(&near_corners)).filter_map(in_box).collect()
}
