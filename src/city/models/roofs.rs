//! Roofs and what stands on them. Each starts at y = 0, on walls that reach `half` from the upright axis.

use super::builder::{Builder, LAYER, at_depth, level_ring};
use super::paint::{BRICK, CREAM, GOLD, Paint, STONE, Substance};
use glam::{Vec2, vec2};

/// Rise over run: 39 degrees, which still holds deep snow.
pub const PITCH: f32 = 0.81;
/// Enough for a dormer to reach into a roof of that pitch.
pub const DORMER_DEPTH: f32 = 2.95;
const CHIMNEY_POT: u32 = 0xB4643C;
/// How far a roof overhangs its walls.
const EAVES: f32 = 0.5;
const THICKNESS: f32 = 0.24;

impl Builder {
    /// Two slopes with the ridge along z. They overhang the back and the front by their verges.
    pub(super) fn gable_roof(
        &mut self,
        roof: Paint,
        wall: Paint,
        half: Vec2,
        [back_verge, front_verge]: [f32; 2],
    ) {
        let rise = half.x * PITCH;
        let eaves = EAVES.min(half.x * 0.25);
        let gable = [vec2(-half.x, 0.0), vec2(half.x, 0.0), vec2(0.0, rise)];
        let back = -half.y - back_verge;
        let front = half.y + front_verge;
        self.face(wall, &at_depth(&gable, half.y.min(front - LAYER)));
        self.back_face(wall, &gable, (-half.y).max(back + LAYER));
        // Sunk a little into the walls, so that no light leaks between them.
        let lower = [-1.0, 0.0, 1.0].map(|side: f32| {
            vec2(side * (half.x + eaves), rise - 0.04 - side.abs() * (half.x + eaves) * PITCH)
        });
        let upper = lower.map(|point| point + Vec2::Y * THICKNESS.min(half.x * 0.2));

        self.ribbon(roof, &[lower[0], upper[0], upper[1], upper[2], lower[2]], back, front);
        self.ribbon(roof.shaded(0.6), &lower, front, back);
        self.wall_between(roof, &lower, &upper, back, front);
    }

    /// Four slopes. Returns the height of the ridge.
    pub(super) fn hip_roof(&mut self, roof: Paint, half: Vec2, pitch: f32) -> f32 {
        let inset = half.min_element();
        let ridge = 0.18 + (inset + EAVES) * pitch;
        self.loft(roof, half, &[(-0.1, 0.0), (EAVES, 0.0), (EAVES, 0.18), (-inset, ridge)]);
        ridge
    }

    /// A steep storey of slate under a low hip. Returns the height of the ridge.
    pub(super) fn mansard_roof(&mut self, roof: Paint, half: Vec2) -> f32 {
        self.loft(roof, half, &[(-0.1, 0.0), (0.35, 0.0), (0.35, 0.12), (0.0, 0.3), (-1.0, 2.9)]);
        self.at([0.0, 2.85, 0.0], 0.0, |builder| _ = builder.hip_roof(roof, half - 1.3, 0.42));
        3.0 + (half.min_element() - 0.8) * 0.42
    }

    /// A wall at z = 0 that rises above the roof. `outline` is its left half, from the eaves to the middle.
    pub(super) fn false_gable(&mut self, wall: Paint, trim: Paint, outline: &[Vec2]) {
        let mirrored = outline.iter().rev().skip(1).map(|point| vec2(-point.x, point.y));
        let upper: Vec<Vec2> = outline.iter().copied().chain(mirrored).collect();
        let lower: Vec<Vec2> = upper.iter().map(|point| point.with_y(0.0)).collect();
        self.wall_between(wall, &lower, &upper, -0.45, 0.0);
        self.ribbon(trim, &upper, -0.45, 0.0);
        for &[left, right] in upper.array_windows().filter(|[left, right]| left.x < right.x) {
            if left.y == right.y {
                let middle = left.x.midpoint(right.x);
                // The two halves of the top step must not overlap.
                let overhang = if left.x * right.x == 0.0 { 0.0 } else { 0.06 };
                let half = [(right.x - left.x) / 2.0 + overhang, 0.34];
                self.block(trim, [middle, -0.22], half, [left.y - 0.1, left.y + 0.06]);
            } else {
                let below = Vec2::Y * 0.22 * ((right - left).length() / (right.x - left.x)).min(2.5);
                self.decal(trim, &[left - below, right - below, right, left], 1.0);
            }
        }
    }

    /// A small gabled window whose front is at z = 0 and whose sill is at y = 0.
    pub(super) fn dormer(&mut self, roof: Paint, wall: Paint, depth: f32) {
        let half = vec2(0.75, depth / 2.0);
        self.at([0.0, 0.0, -half.y], 0.0, |builder| {
            builder.loft(wall, half, &[(0.0, -0.3), (0.0, 1.45)]);
            builder.at([0.0, 1.45, 0.0], 0.0, |builder| builder.gable_roof(roof, wall, half, [0.0, 0.25]));
        });
        self.plain_window(Substance::Wood.painted(CREAM), 0.0, 0.4, vec2(0.85, 0.9));
    }

    pub(super) fn chimney(&mut self, [x, z]: [f32; 2], [bottom, top]: [f32; 2]) {
        let half = vec2(0.36, 0.55);
        self.at([x, 0.0, z], 0.0, |builder| {
            builder.loft(Substance::Wall.painted(BRICK).shaded(0.8), half, &[(0.0, bottom), (0.0, top)]);
            builder.loft(
                Substance::Wall.painted(STONE),
                half,
                &[(-LAYER, top), (0.1, top), (0.1, top + 0.16)],
            );
            builder.face(Substance::Wall.painted(STONE), &level_ring(half + 0.1, top + 0.16));
            builder.at([0.0, top, 0.2], 0.0, |builder| {
                builder.lathe(
                    Substance::Roof.painted(CHIMNEY_POT),
                    5,
                    &[(0.13, 0.1), (0.11, 0.8), (0.0, 0.8)],
                )
            });
        });
    }

    /// A flared cone with a gilded tip.
    pub(super) fn spire(&mut self, roof: Paint, sides: usize, radius: f32, height: f32) {
        let flare = [
            (radius * 0.8, 0.0),
            (radius * 1.2, 0.0),
            (radius * 1.2, 0.12),
            (radius * 0.72, 0.12 + radius * 0.42),
        ];
        self.lathe(roof, sides, &[&flare[..], &[(0.05, height)]].concat());
        self.finial(height, radius);
    }

    /// An onion dome with a gilded tip. It is 3.4 radii high.
    pub(super) fn onion_dome(&mut self, roof: Paint, radius: f32) {
        let profile = [
            (0.8, 0.0),
            (1.2, 0.0),
            (1.2, 0.05),
            (0.8, 0.3),
            (1.08, 0.7),
            (1.1, 1.05),
            (0.85, 1.45),
            (0.38, 1.82),
            (0.14, 2.3),
            (0.02, 3.4),
        ];
        self.lathe(roof, 8, &profile.map(|(out, up)| (out * radius, up * radius)));
        self.finial(radius * 3.4, radius);
    }

    fn finial(&mut self, y: f32, radius: f32) {
        let ball = 0.1 + radius * 0.07;
        let profile = [(0.0, -1.5), (1.0, -0.4), (1.0, 0.4), (0.25, 1.2), (0.0, 6.0)];
        self.lathe(Substance::Metal.painted(GOLD), 6, &profile.map(|(out, up)| (out * ball, y + up * ball)));
    }
}

/// The left half of a crow-stepped gable.
pub fn stepped_outline(half_width: f32) -> Vec<Vec2> {
    let steps = (half_width / 0.8) as usize;
    let run = half_width / (steps as f32 + 0.6);
    let mut outline = vec![vec2(-half_width, 0.0)];
    for step in 0..=steps {
        let x = step as f32 * run - half_width;
        let y = 1.2 + step as f32 * run * 1.15;
        outline.extend([vec2(x, y), vec2((x + run).min(0.0), y)]);
    }
    outline
}

/// The left half of a bell-shaped gable.
pub fn bell_outline(half_width: f32) -> Vec<Vec2> {
    let shares = [
        (1.0, 0.0),
        (1.0, 0.3),
        (0.84, 0.3),
        (0.68, 0.44),
        (0.55, 0.66),
        (0.48, 0.95),
        (0.46, 1.12),
        (0.36, 1.28),
        (0.2, 1.38),
        (0.0, 1.42),
    ];
    shares.map(|(out, up)| vec2(-out, up) * half_width).into()
}
