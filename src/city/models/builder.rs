//! Flat-shaded solids, gathered into a mesh by material.

use super::paint::Paint;
use crate::city::random::Random;
use crate::scene::{Mesh, Primitive};
use glam::{Affine3, Quat, Vec2, Vec3, vec2, vec3};
use std::f32::consts::{FRAC_PI_2, TAU};

/// How far paint and panes float above what is behind them, so that the two never flicker.
pub const LAYER: f32 = 0.035;
/// A quad whose fourth corner is nearer than this to the plane of the others is one face.
const FLATNESS: f32 = 1e-3;

pub struct Builder {
    parts: Vec<Primitive>,
    mesh_from_local: Affine3,
    pub random: Random,
}

impl Builder {
    pub fn new(seed: u64) -> Self {
        Self { parts: Vec::new(), mesh_from_local: Affine3::IDENTITY, random: Random(seed) }
    }

    pub fn finish(self, name: &str) -> Mesh {
        Mesh { name: name.into(), primitives: self.parts }
    }

    /// Runs `draw` moved to `position` and turned about +Y by `quarters` right angles.
    pub fn at(&mut self, position: impl Into<Vec3>, quarters: f32, draw: impl FnOnce(&mut Self)) {
        let outer = self.mesh_from_local;
        let turn = Quat::from_rotation_y(quarters * FRAC_PI_2);
        self.mesh_from_local = outer * Affine3::from_rotation_translation(turn, position.into());
        draw(self);
        self.mesh_from_local = outer;
    }

    /// Runs `draw` on each wall of a box, with the wall at z = 0 and facing +Z. It is given the wall and half
    /// of its width.
    pub fn on_walls(&mut self, half: Vec2, mut draw: impl FnMut(&mut Self, Wall, f32)) {
        for (wall, turns) in [(Wall::Front, 0.0), (Wall::Right, 0.25), (Wall::Back, 0.5), (Wall::Left, 0.75)]
        {
            let (half_width, out) = if wall.is_side() { (half.y, half.x) } else { (half.x, half.y) };
            self.around(turns, out, |builder| draw(builder, wall, half_width));
        }
    }

    /// Runs `draw` on a wall that is `out` from the upright axis, `turns` of the way round from the front.
    pub fn around(&mut self, turns: f32, out: f32, draw: impl FnOnce(&mut Self)) {
        self.at(Vec3::ZERO, turns * 4.0, |builder| builder.at(Vec3::Z * out, 0.0, draw));
    }

    /// A flat polygon, counter-clockwise from the front. Every corner must be in sight of the first.
    pub fn face(&mut self, paint: Paint, corners: &[Vec3]) {
        let mut corners: Vec<Vec3> =
            corners.iter().map(|&corner| self.mesh_from_local.transform_point3(corner)).collect();
        corners.dedup();
        let start = corners[0];
        corners.pop_if(|last| *last == start);
        let area = |&[from, to]: &[Vec3; 2]| (from - start).cross(to - start);
        let Some(normal) = corners.array_windows().map(area).sum::<Vec3>().try_normalize() else { return };
        let part = Primitive::of_material(&mut self.parts, paint.substance as u32);
        let first = part.positions.len() as u32;
        part.indices
            .extend((2..corners.len() as u32).flat_map(|last| [first, first + last - 1, first + last]));
        part.positions.extend(corners);
        part.normals.resize(part.positions.len(), normal);
        part.colors.resize(part.positions.len(), paint.color.extend(1.0));
    }

    /// A rectangle from `left` to `right` in x, between two points of a profile, each a y and a z.
    pub fn strip(&mut self, paint: Paint, [left, right]: [f32; 2], profile: [(f32, f32); 2]) {
        let [from, to] = profile.map(|(y, z)| vec3(0.0, y, z));
        self.face(paint, &[from.with_x(left), from.with_x(right), to.with_x(right), to.with_x(left)]);
    }

    /// A polygon on a wall, `layers` layers in front of it.
    pub fn decal(&mut self, paint: Paint, corners: &[Vec2], layers: f32) {
        self.face(paint, &at_depth(corners, layers * LAYER));
    }

    /// A rectangle on a wall, from left and bottom to right and top.
    pub fn panel(&mut self, paint: Paint, edges: [f32; 4], layers: f32) {
        self.decal(paint, &rectangle(edges), layers);
    }

    /// A box that stands `out` from a wall.
    pub fn ledge(&mut self, paint: Paint, edges: [f32; 4], out: f32) {
        self.relief(paint, &rectangle(edges), out);
    }

    /// A convex shape that stands `out` from a wall.
    pub fn relief(&mut self, paint: Paint, shape: &[Vec2], out: f32) {
        self.skin(paint, &[at_depth(shape, 0.0), at_depth(shape, out)]);
        self.face(paint, &at_depth(shape, out));
    }

    /// A convex shape in x and y, drawn out from `back` to `front` in z.
    pub fn prism(&mut self, paint: Paint, shape: &[Vec2], back: f32, front: f32) {
        self.at(Vec3::Z * back, 0.0, |builder| builder.relief(paint, shape, front - back));
        self.back_face(paint, shape, back);
    }

    /// A polygon in x and y that faces -Z.
    pub fn back_face(&mut self, paint: Paint, shape: &[Vec2], z: f32) {
        self.face(paint, &shape.iter().rev().map(|corner| corner.extend(z)).collect::<Vec<_>>());
    }

    /// Joins rings of equally many corners. Each runs counter-clockwise as seen from the next.
    pub fn skin(&mut self, paint: Paint, rings: &[Vec<Vec3>]) {
        for [lower, upper] in rings.array_windows() {
            for here in 0..lower.len() {
                let next = (here + 1) % lower.len();
                let [a, b, c, d] = [lower[here], lower[next], upper[next], upper[here]];
                if (b - a).cross(c - a).normalize_or_zero().dot(d - a).abs() < FLATNESS {
                    self.face(paint, &[a, b, c, d]);
                } else {
                    self.face(paint, &[a, b, c]);
                    self.face(paint, &[a, c, d]);
                }
            }
        }
    }

    /// Stacks rectangles around the upright axis: `half`, grown by each margin, at each height.
    pub fn loft(&mut self, paint: Paint, half: Vec2, margins_and_heights: &[(f32, f32)]) {
        let ring = |&(margin, y): &(f32, f32)| level_ring((half + margin).max(Vec2::ZERO), y);
        self.skin(paint, &margins_and_heights.iter().map(ring).collect::<Vec<_>>());
    }

    /// A closed box around the upright axis at `x`, `z`.
    pub fn block(&mut self, paint: Paint, [x, z]: [f32; 2], half: impl Into<Vec2>, [bottom, top]: [f32; 2]) {
        let half = half.into();
        self.prism(paint, &rectangle([x - half.x, bottom, x + half.x, top]), z - half.y, z + half.y);
    }

    /// Turns a profile of radii and heights about the upright axis. A radius reaches the middle of a side.
    pub fn lathe(&mut self, paint: Paint, sides: usize, profile: &[(f32, f32)]) {
        let step = TAU / sides as f32;
        let corner = |side: usize, radius: f32, y: f32| {
            let (sin, cos) = (step * (side as f32 + 0.5)).sin_cos();
            (vec3(sin, 0.0, cos) * (radius / (step / 2.0).cos())).with_y(y)
        };
        let ring = |&(radius, y): &(f32, f32)| (0..sides).map(|side| corner(side, radius, y)).collect();
        self.skin(paint, &profile.iter().map(ring).collect::<Vec<_>>());
    }

    /// A wall from z = `back` to `front`, between two lines of points that share their x, from left to right.
    pub fn wall_between(&mut self, paint: Paint, lower: &[Vec2], upper: &[Vec2], back: f32, front: f32) {
        for (&[lower_left, lower_right], &[upper_left, upper_right]) in
            lower.array_windows().zip(upper.array_windows())
        {
            if lower_left.x < lower_right.x {
                let shape = [lower_left, lower_right, upper_right, upper_left];
                self.face(paint, &at_depth(&shape, front));
                self.back_face(paint, &shape, back);
            }
        }
    }

    /// The surface above a line that runs from left to right, from z = `back` to `front`; swap them for below.
    pub fn ribbon(&mut self, paint: Paint, line: &[Vec2], back: f32, front: f32) {
        for [left, right] in line.array_windows() {
            self.face(
                paint,
                &[left.extend(front), right.extend(front), right.extend(back), left.extend(back)],
            );
        }
    }
}

/// The walls of a box, in the order in which [`Builder::on_walls`] visits them.
#[derive(Clone, Copy, PartialEq)]
pub enum Wall {
    Front,
    Right,
    Back,
    Left,
}

impl Wall {
    pub fn is_side(self) -> bool {
        matches!(self, Self::Right | Self::Left)
    }
}

pub fn rectangle([left, bottom, right, top]: [f32; 4]) -> [Vec2; 4] {
    [vec2(left, bottom), vec2(right, bottom), vec2(right, top), vec2(left, top)]
}

/// A level rectangle, counter-clockwise from above.
pub fn level_ring(half: Vec2, y: f32) -> Vec<Vec3> {
    rectangle([-half.x, -half.y, half.x, half.y]).map(|corner| vec3(corner.x, y, -corner.y)).into()
}

/// The upper half of an ellipse, from left to right.
pub fn arch(center: Vec2, radii: Vec2, segments: usize) -> impl DoubleEndedIterator<Item = Vec2> {
    (0..=segments)
        .map(move |step| center + radii * Vec2::from_angle(TAU / 2.0 * (1.0 - step as f32 / segments as f32)))
}

/// The middles of `count` equal bays across a wall.
pub fn bays(half_width: f32, count: usize) -> impl Iterator<Item = f32> {
    (0..count).map(move |bay| half_width * ((2 * bay + 1) as f32 / count as f32 - 1.0))
}

pub fn at_depth(shape: &[Vec2], z: f32) -> Vec<Vec3> {
    shape.iter().map(|corner| corner.extend(z)).collect()
}
