//! Everything of a house above its walls, which end at y = 0 here.

use super::builder::{Builder, bays};
use super::house::{Feature, House, Paints, Roof};
use super::roofs::{PITCH, bell_outline, stepped_outline};
use super::{OAK, Stuff};
use glam::{Vec2, Vec2Swizzles, vec2};

impl House {
    pub(super) fn attic(&self, b: &mut Builder, paints: &Paints) {
        let half = self.size / 2.0;
        match self.roof {
            Roof::Gable | Roof::Stepped | Roof::Bell => self.gable_to_street(b, paints, half),
            Roof::Eaves | Roof::CrossGable => {
                b.at([0.0; 3], 1.0, |b| {
                    b.gable_roof(paints.roof, paints.wall, half.yx(), [0.25; 2]);
                    for turns in [0.0, 0.5] {
                        b.around(turns, half.x, |b| self.gable_face(b, paints, half.y));
                    }
                });
                b.chimney([half.x * 0.6, -0.9], [1.0, half.y * PITCH + 1.0]);
            }
            Roof::Hip => {
                let ridge = b.hip_roof(paints.roof, half, PITCH * 0.9);
                b.chimney([-half.x * 0.35, -1.2], [1.0, ridge + 0.5]);
            }
            Roof::Mansard => {
                let ridge = b.mansard_roof(paints.roof, half);
                for side in [-1.0, 1.0] {
                    b.chimney([side * (half.x - 1.9), -side], [2.5, ridge + 0.4]);
                }
            }
        }
        if self.roof == Roof::CrossGable {
            let wing = vec2(half.x * 0.42, half.y / 2.0 + 0.1);
            b.at([0.0, 0.0, wing.y], 0.0, |b| {
                b.loft(paints.wall, wing, &[(-0.2, -0.4), (0.0, -0.2), (0.0, 1.6)])
            });
            b.at([0.0, 1.6, wing.y], 0.0, |b| b.gable_roof(paints.roof, paints.wall, wing, [0.0, 0.45]));
            b.around(0.0, wing.y * 2.0, |b| b.window(paints.trim, 0.0, 0.6, vec2(1.3, 1.4)));
        }
        if self.has(Feature::Dormers) {
            self.dormers(b, paints, half);
        }
    }

    fn gable_to_street(&self, b: &mut Builder, paints: &Paints, half: Vec2) {
        let outline = match self.roof {
            Roof::Stepped => stepped_outline(half.x),
            Roof::Bell => bell_outline(half.x),
            _ => Vec::new(),
        };
        if outline.is_empty() {
            b.gable_roof(paints.roof, paints.wall, half, [0.4, 0.65]);
        } else {
            b.at([0.0, 0.0, -0.15], 0.0, |b| {
                b.gable_roof(paints.roof, paints.wall, half - vec2(0.0, 0.15), [0.4, 0.0])
            });
            b.around(0.0, half.y, |b| {
                b.false_gable(paints.wall, paints.trim, &outline);
                b.ledge(paints.trim, [-half.x, -0.08, half.x, 0.08], 0.14);
                b.disc(paints.trim, vec2(0.0, half.x * 1.02), 0.42, 1.0);
                b.disc(Stuff::Window.painted(0x2C3A4A), vec2(0.0, half.x * 1.02), 0.28, 2.0);
            });
        }
        for turns in [0.0, 0.5] {
            b.around(turns, half.y, |b| self.gable_face(b, paints, half.x));
        }
        b.chimney([half.x * 0.4, -half.y * 0.3], [1.0, half.x * PITCH + 0.7]);
    }

    fn gable_face(&self, b: &mut Builder, paints: &Paints, half: f32) {
        let rise = half * PITCH;
        let count = if half > 4.0 && !self.has(Feature::Timbers) { 2 } else { 1 };
        bays(2.0, count).for_each(|x| b.window(paints.trim, x, 0.55, vec2(0.95, 1.2)));
        if self.has(Feature::Timbers) {
            let (oak, collar) = (Stuff::Wood.painted(OAK), 2.05);
            let reach = (rise - collar) / PITCH;
            b.panel(oak, [-reach, collar - 0.09, reach, collar + 0.09], 2.0);
            b.panel(oak, [-0.09, collar, 0.09, rise - 0.1], 1.0);
            for side in [-1.0, 1.0] {
                b.stroke(oak, vec2(side * 0.85, 0.0), vec2(side * 0.85, collar), 0.18, 3.0);
                b.stroke(oak, vec2(side * half * 0.7, 0.05), vec2(side * 0.9, collar * 0.8), 0.16, 1.0);
            }
        }
    }

    fn dormers(&self, b: &mut Builder, paints: &Paints, half: Vec2) {
        b.on_walls(half, |b, side, width| {
            // How many, how far they spread, and how far up and in they start.
            let (count, spread, y, inset) = match (self.roof, side % 2) {
                (Roof::Mansard, 0) => (self.bays.min(4), width - 0.9, 0.45, 0.0),
                (Roof::Eaves, 0) => (self.bays.div_ceil(2), width - 0.4, 1.05, 1.0),
                (Roof::Hip, _) => (1, width, 1.25, 1.1),
                (Roof::Gable | Roof::Stepped | Roof::Bell, 1) => (2, width * 0.8, 0.75, 0.7),
                _ => return,
            };
            let depth = if self.roof == Roof::Mansard { 1.1 } else { 2.95 };
            for x in bays(spread, count) {
                b.at([x, y, -inset], 0.0, |b| b.dormer(paints.roof, paints.wall, depth));
            }
        });
    }
}
