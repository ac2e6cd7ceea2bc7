//! Windows, doors and what else is fixed to a wall. The wall is at z = 0 and faces +Z.

use super::builder::{Builder, arch, bays, rectangle};
use super::paint::{CREAM, GLASS, GLOW, GOLD, IRON, OAK, Paint, STONE, Substance};
use glam::{Vec2, vec2, vec3};

/// The share of windows with a light behind them.
const LIT: f32 = 0.36;
/// Half of the width of the bar between two panes.
const HALF_BAR: f32 = 0.035;
const CLOCK_FACE: u32 = 0x22304A;

impl Builder {
    fn glass(&mut self, lit: f32) -> Paint {
        if self.random.chance(lit) {
            Substance::Light.painted(GLOW)
        } else {
            Substance::Window.painted(GLASS).shaded(self.random.between(0.6, 1.5))
        }
    }

    /// A frame and its panes, `columns` across and split once near the top.
    fn glazing(&mut self, frame: Paint, [left, bottom, right, top]: [f32; 4], columns: usize, lit: f32) {
        let glass = self.glass(lit);
        let transom = bottom + (top - bottom) * 0.66;
        self.panel(frame, [left - 0.12, bottom - 0.06, right + 0.12, top + 0.12], 1.0);
        let half = (right - left) / 2.0;
        for x in bays(half, columns).map(|x| x + left + half) {
            let pane = half / columns as f32 - HALF_BAR;
            self.panel(glass, [x - pane, bottom, x + pane, transom - HALF_BAR], 2.0);
            self.panel(glass, [x - pane, transom + HALF_BAR, x + pane, top], 2.0);
        }
    }

    /// Four panes above a sill.
    pub(super) fn window(&mut self, frame: Paint, x: f32, y: f32, size: Vec2) {
        let left = x - size.x / 2.0;
        let right = x + size.x / 2.0;
        self.glazing(frame, [left, y, right, y + size.y], 2, LIT);
        self.ledge(frame, [left - 0.2, y - 0.16, right + 0.2, y - 0.06], 0.24);
    }

    /// One pane in a frame, for walls that are seldom seen from near.
    pub(super) fn plain_window(&mut self, frame: Paint, x: f32, y: f32, size: Vec2) {
        let glass = self.glass(LIT);
        let left = x - size.x / 2.0;
        let right = x + size.x / 2.0;
        self.panel(frame, [left - 0.1, y - 0.1, right + 0.1, y + size.y + 0.1], 1.0);
        self.panel(glass, [left, y, x - HALF_BAR, y + size.y], 2.0);
        self.panel(glass, [x + HALF_BAR, y, right, y + size.y], 2.0);
    }

    /// A round-headed opening filled with `fill`.
    pub(super) fn arched(&mut self, frame: Paint, fill: Paint, x: f32, y: f32, size: Vec2) {
        for (paint, margin, layers) in [(frame, 0.22, 1.0), (fill, 0.0, 2.0)] {
            let radius = size.x / 2.0 + margin;
            let head = arch(vec2(x, y + size.y - size.x / 2.0), Vec2::splat(radius), 6).rev();
            let shape: Vec<Vec2> =
                [vec2(x - radius, y), vec2(x + radius, y)].into_iter().chain(head).collect();
            self.decal(paint, &shape, layers);
        }
    }

    /// A tall, lit window with glazing bars.
    pub(super) fn hall_window(&mut self, frame: Paint, x: f32, y: f32, size: Vec2) {
        let glass = self.glass(0.8);
        let spring = y + size.y - size.x / 2.0;
        self.arched(frame, glass, x, y, size);
        self.panel(frame, [x - 0.06, y, x + 0.06, y + size.y], 3.0);
        for bar in [y.midpoint(spring), spring] {
            self.panel(frame, [x - size.x / 2.0, bar - 0.05, x + size.x / 2.0, bar + 0.05], 4.0);
        }
        self.ledge(frame, [x - size.x / 2.0 - 0.3, y - 0.2, x + size.x / 2.0 + 0.3, y], 0.3);
    }

    pub(super) fn disc(&mut self, paint: Paint, center: Vec2, radius: f32, layers: f32) {
        let rim: Vec<Vec2> = (0..12)
            .map(|hour| center + Vec2::from_angle((hour as f32 * 30.0).to_radians()) * radius)
            .collect();
        self.decal(paint, &rim, layers);
    }

    pub(super) fn clock(&mut self, y: f32, radius: f32) {
        let center = vec2(0.0, y);
        self.disc(Substance::Metal.painted(GOLD), center, radius, 1.0);
        self.disc(Substance::Metal.painted(CLOCK_FACE), center, radius * 0.84, 2.0);
        self.stroke(Substance::Metal.painted(GOLD), center, center + vec2(0.45, 0.55) * radius, 0.13, 3.0);
        self.stroke(Substance::Metal.painted(GOLD), center, center + vec2(-0.45, 0.2) * radius, 0.16, 4.0);
    }

    /// A flat bar from `start` to `end`.
    pub(super) fn stroke(&mut self, paint: Paint, start: Vec2, end: Vec2, width: f32, layers: f32) {
        let side = (end - start).normalize().perp() * (width / 2.0);
        self.decal(paint, &[start - side, end - side, end + side, start + side], layers);
    }

    pub(super) fn shutters(&mut self, paint: Paint, x: f32, y: f32, size: Vec2) {
        for middle in [-1.0, 1.0].map(|side| x + side * (size.x * 0.71 + 0.13)) {
            self.panel(paint, [middle - size.x * 0.21, y, middle + size.x * 0.21, y + size.y], 2.0);
        }
    }

    /// A low gable above a window.
    pub(super) fn pediment(&mut self, paint: Paint, x: f32, y: f32, width: f32) {
        let half = width / 2.0 + 0.3;
        self.relief(paint, &[vec2(x - half, y), vec2(x + half, y), vec2(x, y + 0.42)], 0.26);
    }

    /// A door under a small canopy, with a lit fanlight.
    pub(super) fn door(&mut self, frame: Paint, leaf: Paint, x: f32) {
        self.panel(frame, [x - 0.78, 0.0, x + 0.78, 2.95], 2.0);
        self.panel(leaf, [x - 0.58, 0.0, x + 0.58, 2.35], 3.0);
        self.panel(Substance::Light.painted(GLOW), [x - 0.58, 2.45, x + 0.58, 2.8], 3.0);
        self.ledge(frame, [x - 0.95, 2.95, x + 0.95, 3.07], 0.6);
        self.ledge(Substance::Wall.painted(STONE), [x - 0.9, 0.0, x + 0.9, 0.3], 0.55);
    }

    /// A painted front with lit displays, a striped awning and a hanging sign.
    pub(super) fn shop(&mut self, paint: Paint, half: f32) {
        let inner = half - 0.45;
        let door = half - 1.3;
        self.ledge(paint, [-inner, 0.0, inner, 3.3], 0.12);
        self.at([0.0, 0.0, 0.12], 0.0, |builder| {
            builder.glazing(
                paint.shaded(0.6),
                [0.4 - inner, 0.85, door - 0.95, 2.6],
                (half * 1.1) as usize,
                1.0,
            );
            builder.panel(Substance::Wood.painted(OAK), [door - 0.55, 0.0, door + 0.55, 2.5], 1.0);
            builder.panel(Substance::Light.painted(GLOW), [door - 0.35, 1.2, door + 0.35, 2.3], 2.0);
        });
        self.awning(paint, inner);
        self.ledge(Substance::Metal.painted(IRON), [half - 0.33, 4.5, half - 0.27, 4.56], 1.2);
        self.block(Substance::Metal.painted(GOLD), [half - 0.3, 0.75], [0.03, 0.32], [3.85, 4.45]);
    }

    fn awning(&mut self, paint: Paint, half: f32) {
        // Heights and depths: along the underside, up the hem and back over the top.
        const PROFILE: [(f32, f32); 4] = [(2.75, 0.12), (2.4, 1.3), (2.66, 1.3), (3.25, 0.12)];
        let stripes = (half * 2.0) as usize * 2 + 1;
        let half_stripe = half / stripes as f32;
        for (index, x) in bays(half, stripes).enumerate() {
            let cloth = if index % 2 == 0 { paint } else { Substance::Wood.painted(CREAM) };
            for &edge in PROFILE.array_windows() {
                self.strip(cloth, [x - half_stripe, x + half_stripe], edge);
            }
        }
        let [under, hem, brim, top] = PROFILE.map(|(y, z)| vec3(half, y, z));
        self.face(paint, &[under, top, brim, hem]);
        self.face(paint, &[hem, brim, top, under].map(|corner| corner.with_x(-half)));
    }

    /// Round arches on piers, `thickness` deep and reaching up to `top`.
    pub(super) fn arcade(&mut self, paint: Paint, half: f32, count: usize, top: f32, thickness: f32) {
        let radius = half / count as f32 - 0.32;
        let mut lower = vec![vec2(-half, top), vec2(-half, 0.0)];
        for x in bays(half, count) {
            let rise = radius.min(1.2);
            lower.push(vec2(x - radius, 0.0));
            lower.extend(arch(vec2(x, top - 0.35 - rise), vec2(radius, rise), 6));
            lower.push(vec2(x + radius, 0.0));
        }
        lower.extend([vec2(half, 0.0), vec2(half, top)]);
        let upper: Vec<Vec2> = lower.iter().map(|point| point.with_y(top)).collect();
        self.wall_between(paint, &lower, &upper, -thickness, 0.0);
        self.ribbon(paint, &lower, 0.0, -thickness);
    }

    /// A slab with an iron railing, with its floor at `y`.
    pub(super) fn balcony(&mut self, slab: Paint, half: f32, y: f32) {
        let iron = Substance::Metal.painted(IRON);
        let out = 0.95;
        self.ledge(slab, [-half, y - 0.18, half, y], out + 0.08);
        self.block(iron, [0.0, out], [half - 0.03, 0.045], [y + 0.95, y + 1.02]);
        for x in [0.08 - half, half - 0.08] {
            self.ledge(iron, [x - 0.04, y + 0.95, x + 0.04, y + 1.02], out - 0.045);
            self.ledge(slab, [x * 0.85 - 0.1, y - 0.55, x * 0.85 + 0.1, y - 0.18], 0.55);
        }
        for x in bays(half, (half * 8.0) as usize) {
            let bar = rectangle([x - 0.025, y, x + 0.025, y + 0.95]);
            self.face(iron, &bar.map(|corner| corner.extend(out + 0.02)));
            self.back_face(iron, &bar, out - 0.02);
        }
    }

    /// The posts, rail and braces of one half-timbered storey.
    pub(super) fn timbers(&mut self, half: f32, count: usize, [bottom, top]: [f32; 2]) {
        let oak = Substance::Wood.painted(OAK);
        let bay = half / count as f32;
        let rail = bottom + 0.8;
        for post in 0..=count {
            let x = (post as f32 * 2.0 * bay - half).clamp(0.11 - half, half - 0.11);
            self.panel(oak, [x - 0.11, bottom, x + 0.11, top], 3.0);
        }
        self.panel(oak, [-half, rail - 0.08, half, rail + 0.08], 2.0);
        for x in bays(half, count) {
            for side in [-1.0, 1.0] {
                let foot = vec2(x + side * 0.1, bottom + 0.1);
                let head = vec2(x + side * (bay - 0.1), rail);
                self.stroke(oak, foot, head, 0.15, 1.0);
            }
        }
    }
}
