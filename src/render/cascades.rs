//! Splits what the camera sees into slices by distance, each of which gets a cascade of a depth map.

use super::uniforms::MOST_CASCADES;
use super::view::{Depth, Viewpoint, farthest};
use crate::scene::Bounds;
use glam::{DMat3, DVec2, DVec3, DVec4};

/// A rectangle across the light's direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub min: DVec2,
    pub max: DVec2,
}

impl Area {
    const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }

    pub fn size(&self) -> DVec2 {
        self.max - self.min
    }
}

/// For each slice from near to far, the corners of its part of the scene's bounds.
pub(super) struct Slices(Vec<Vec<DVec3>>);

impl Slices {
    pub fn new(camera: &Viewpoint, bounds: &Bounds) -> Self {
        let edges = visible_edges(camera, bounds);
        let ahead = |point: DVec3| (point - camera.eye).dot(camera.forward());
        let (nearest, furthest) =
            edges.iter().flatten().fold((f64::MAX, 0.0), |(a, b), &it| (ahead(it).min(a), ahead(it).max(b)));
        if nearest > furthest {
            return Self(Vec::new());
        }
        // Pixels grow with distance, and texels should keep pace. A narrow view gets shorter slices.
        let opening = if matches!(camera.depth, Depth::Perspective { .. }) {
            camera.pixel_size * f64::from(camera.size.y)
        } else {
            0.0
        };
        let first_end = (f64::from(bounds.half_size().length()) / 2.0).clamp(1e-9, 12.0);
        let mut ratio = (1.0 + 1.5 * opening).clamp(1.2, 3.0);
        let index = |distance: f64, ratio: f64| (distance / first_end).log(ratio).ceil().max(0.0) as i32;
        while index(furthest, ratio) - index(nearest, ratio) >= MOST_CASCADES as i32 {
            ratio *= 1.1;
        }
        let slice = |index: i32| {
            let (start, end) = (
                if index == 0 { 0.0 } else { first_end * ratio.powi(index - 1) },
                first_end * ratio.powi(index),
            );
            let within = |&edge: &[DVec3; 2]| clip(clip(edge, |it| ahead(it) - start)?, |it| end - ahead(it));
            edges.iter().filter_map(within).flatten().collect::<Vec<_>>()
        };
        Self(
            (index(nearest, ratio)..=index(furthest, ratio)).map(slice).filter(|it| !it.is_empty()).collect(),
        )
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// What these slices cover along the first two of `axes`.
    pub fn area(&self, slices: std::ops::Range<usize>, axes: &DMat3) -> Area {
        Area::around(
            self.0[slices]
                .iter()
                .flatten()
                .map(|point| DVec2::new(point.dot(axes.x_axis), point.dot(axes.y_axis))),
        )
    }
}

/// The part of a segment where `height` is not negative.
fn clip([a, b]: [DVec3; 2], height: impl Fn(DVec3) -> f64) -> Option<[DVec3; 2]> {
    let (at_a, at_b) = (height(a), height(b));
    let crossing = || a.lerp(b, at_a / (at_a - at_b));
    match (at_a >= 0.0, at_b >= 0.0) {
        (true, true) => Some([a, b]),
        (true, false) => Some([a, crossing()]),
        (false, true) => Some([crossing(), b]),
        (false, false) => None,
    }
}

/// The edges of the solid that the view and `bounds` have in common.
fn visible_edges(camera: &Viewpoint, bounds: &Bounds) -> Vec<[DVec3; 2]> {
    let (clip_from_scene, size) = (camera.clip_from(DVec3::ZERO), camera.size.as_dvec2());
    let [x, y, _, w] = [0, 1, 2, 3].map(|row| clip_from_scene.row(row));
    let ahead = camera.forward().extend(-camera.forward().dot(camera.eye));
    let corners = bounds.corners().map(|corner| corner.as_dvec3());
    let inside = |plane: DVec4| move |point: DVec3| plane.dot(point.extend(1.0));

    let mut edges = Vec::new();
    for face in [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]] {
        let mut polygon = face.map(|corner| corners[corner]).to_vec();
        for plane in [x, y, w * size.x - x, w * size.y - y, ahead] {
            polygon = sides(&polygon).filter_map(|side| clip(side, inside(plane))).flatten().collect();
            polygon.dedup();
        }
        edges.extend(sides(&polygon));
    }
    let in_bounds = |edge| {
        let walls = DVec3::AXES
            .map(|axis| [axis.extend(-axis.dot(corners[0])), (-axis).extend(axis.dot(corners[7]))]);
        walls.into_iter().flatten().try_fold(edge, |edge, wall| clip(edge, inside(wall)))
    };
    let pixels = [DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)];
    let rays = pixels
        .map(|pixel| [0.0, farthest(camera.eye, bounds)].map(|distance| camera.point_at(pixel, distance)));
    edges.extend(rays.into_iter().chain(sides(&rays.map(|ray| ray[0]))).filter_map(in_bounds));
    edges
}

fn sides(polygon: &[DVec3]) -> impl Iterator<Item = [DVec3; 2]> {
    (0..polygon.len()).map(|index| [polygon[index], polygon[(index + 1) % polygon.len()]])
}
