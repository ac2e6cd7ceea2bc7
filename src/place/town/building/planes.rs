//! Roofs with one ridge. Each is the lowest of a few planes over the footprint's rectangle.

use crate::place::map::{Rectangle, Roof, RoofShape};
use crate::place::polygon::{Polygon, Ring, edges_of};
use glam::DVec2;
use std::f64::consts::FRAC_PI_2;

/// A footprint is like its rectangle if it fills this share of it.
const MIN_FILL: f64 = 0.8;
/// A half hip starts at this share of the roof's height.
const HALF_HIP_START: f64 = 0.55;
/// A gambrel's knee is this far in from the eaves and this high, as shares of the run and the rise.
const GAMBREL_KNEE: DVec2 = DVec2::new(0.35, 0.7);
const ROUND_STEPS: u32 = 4;

/// A rectangle around a footprint.
#[derive(Clone, Copy)]
pub struct Frame {
    center: DVec2,
    /// A unit vector along the ridge. A skillion slopes down toward its `perp`.
    pub along: DVec2,
    /// Along the ridge, and across it.
    pub half_size: DVec2,
}

impl Frame {
    /// The smallest that lies along one of the longest walls, with the ridge as `roof` asks.
    pub fn around(footprint: &Polygon, roof: &Roof) -> Self {
        const MAX_TRIED_WALLS: usize = 6;
        let mut walls: Vec<DVec2> = edges_of(footprint.outline()).map(|[from, to]| to - from).collect();
        walls.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let frames = walls
            .iter()
            .take(MAX_TRIED_WALLS)
            .map(|wall| Self::along(wall.normalize_or(DVec2::X), footprint));
        let smallest =
            frames.min_by(|a, b| a.area().total_cmp(&b.area())).unwrap_or(Self::along(DVec2::X, footprint));

        let is_lengthwise = smallest.half_size.x >= smallest.half_size.y;
        let mut along = if is_lengthwise != roof.is_across { smallest.along } else { smallest.along.perp() };
        if let Some(downhill) = roof.direction {
            // Directions are often given as a point of the compass, and mean the nearest wall's.
            const MIN_SNAP_COSINE: f64 = 0.9;
            let wanted = -downhill.perp();
            let mut walls = [along, along.perp(), -along, -along.perp()].into_iter();
            along = walls.find(|wall| wall.dot(wanted) > MIN_SNAP_COSINE).unwrap_or(wanted);
        }
        Self::along(along, footprint)
    }

    fn along(along: DVec2, footprint: &Polygon) -> Self {
        const MIN_HALF_SIZE: DVec2 = DVec2::splat(1e-3);
        let local = |corner: &DVec2| DVec2::new(along.dot(*corner), along.perp_dot(*corner));
        let bounds = Rectangle::around(footprint.outline().iter().map(local));
        Self {
            center: along.rotate(bounds.center()),
            along,
            half_size: (bounds.size() / 2.0).max(MIN_HALF_SIZE),
        }
    }

    fn area(&self) -> f64 {
        4.0 * self.half_size.element_product()
    }

    pub fn fits(&self, footprint: &Polygon) -> bool {
        footprint.rings.len() == 1 && footprint.area() >= MIN_FILL * self.area()
    }

    /// The planes of a roof whose eaves are at 0 and whose top is at 1.
    pub fn planes(&self, shape: RoofShape) -> Vec<Plane> {
        let DVec2 { x: length, y: width } = self.half_size;
        let across = self.along.perp();
        // A pair that rises from both sides through two points, each a share of `run` and a height.
        let pair = |axis: DVec2, half: f64, run: f64, [low, high]: [DVec2; 2]| {
            let slope = (high.y - low.y) / ((high.x - low.x) * run);
            let at_center = low.y + slope * (half - low.x * run);
            [axis, -axis]
                .map(|out| Plane { gradient: -out * slope, offset: at_center + slope * out.dot(self.center) })
        };
        let sides = |profile: &[DVec2]| -> Vec<Plane> {
            profile.array_windows().flat_map(|&step| pair(across, width, width, step)).collect()
        };
        let straight = [DVec2::ZERO, DVec2::ONE];
        let hips = |profile| {
            [sides(&straight), pair(self.along, length, width.min(length), profile).into()].concat()
        };
        match shape {
            RoofShape::Skillion => pair(across, width, 2.0 * width, straight)[..1].into(),
            RoofShape::Hipped => hips(straight),
            RoofShape::HalfHipped => hips(straight.map(|point| point + DVec2::Y * HALF_HIP_START)),
            RoofShape::Gambrel => sides(&[DVec2::ZERO, GAMBREL_KNEE, DVec2::ONE]),
            RoofShape::Round => sides(&quarter_circle(ROUND_STEPS)),
            _ => sides(&straight),
        }
    }
}

/// From the eaves to the top: how far in, and how high.
pub fn quarter_circle(steps: u32) -> Vec<DVec2> {
    let point = |step: u32| DVec2::from_angle(FRAC_PI_2 * f64::from(step) / f64::from(steps));
    let below_top = (0..steps).map(point).map(|point| DVec2::new(1.0 - point.x, point.y));
    below_top.chain([DVec2::ONE]).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub struct Plane {
    gradient: DVec2,
    offset: f64,
}

impl Plane {
    pub fn height_at(&self, point: DVec2) -> f64 {
        self.gradient.dot(point) + self.offset
    }

    /// The part of `ring` where this is the lowest of `planes` (Sutherland and Hodgman 1974). Of two points it
    /// leaves the ends of their edge's part, and repeats one.
    pub fn clip(&self, ring: &[DVec2], planes: &[Self]) -> Ring {
        let mut kept = ring.to_vec();
        for other in planes.iter().filter(|other| *other != self) {
            let margin = |point: DVec2| other.height_at(point) - self.height_at(point);
            let mut next = Ring::new();
            for [from, to] in edges_of(&kept) {
                let [at_from, at_to] = [margin(from), margin(to)];
                next.extend((at_from >= 0.0).then_some(from));
                next.extend((at_from * at_to < 0.0).then(|| from.lerp(to, at_from / (at_from - at_to))));
            }
            kept = next;
        }
        kept
    }
}
