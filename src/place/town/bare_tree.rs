//! Broad-leaved trees in winter: a trunk that forks again and again.

use crate::city::models::{Builder, Substance};
use crate::scene::Mesh;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

const BARK: u32 = 0x4A3E36;
/// How many boughs grow from the trunk, from each of those, and so on.
const FORKS: [usize; 4] = [4, 3, 3, 4];
/// Each is this share as long as its parent, and this share as thick at its end as at its start.
const SHORTENING: [f32; 2] = [0.62, 0.9];
const TAPER: f32 = 0.58;
/// How strongly a bough turns toward the sky.
const UPWARD_PULL: f32 = 0.18;

const TRUNK: Bough =
    Bough { start: Vec3::new(0.0, -0.4, 0.0), direction: Vec3::Y, length: 4.0, radius: 0.3, depth: 0 };

#[derive(Clone, Copy)]
struct Bough {
    start: Vec3,
    direction: Vec3,
    length: f32,
    radius: f32,
    depth: usize,
}

pub fn bare_trees() -> [Mesh; 3] {
    [("lime", 0.6), ("oak", 0.95), ("maple", 0.75)].map(|(name, spread)| {
        let mut builder = Builder::new(name.len() as u64);
        TRUNK.grow(&mut builder, spread);
        builder.finish(name)
    })
}

impl Bough {
    /// `spread` is the tangent of the angle by which a bough leaves its parent.
    fn grow(self, builder: &mut Builder, spread: f32) {
        let forks = FORKS.get(self.depth).copied().unwrap_or(0);
        let end = self.start + self.direction * self.length;
        let end_radius = if forks > 0 { self.radius * TAPER } else { 0.0 };
        let sides = if self.depth == 0 { 6 } else { 3 };
        let ring = |center: Vec3, radius: f32| {
            (0..sides).map(|side| center + self.sideways(side as f32 / sides as f32) * radius).collect()
        };
        let rings = [ring(self.start, self.radius), ring(end, end_radius)];
        builder.skin(Substance::Foliage.painted(BARK), &rings);

        let twist = builder.random.between(0.0, 1.0);
        for fork in 0..forks {
            // The first goes on nearly straight, and the others leave around it, from lower down.
            let (lean, share) = if fork == 0 { (0.25, 1.0) } else { (1.0, builder.random.between(0.6, 1.0)) };
            let out = self.sideways(twist + fork as f32 / (forks - 1) as f32) * spread * lean;
            let child = Self {
                start: self.start.lerp(end, share),
                direction: (self.direction + out + Vec3::Y * UPWARD_PULL).normalize(),
                length: self.length * builder.random.between(SHORTENING[0], SHORTENING[1]),
                radius: end_radius,
                depth: self.depth + 1,
            };
            child.grow(builder, spread);
        }
    }

    /// A unit vector across it, so many `turns` counter-clockwise as seen from its end.
    fn sideways(&self, turns: f32) -> Vec3 {
        let across = self.direction.any_orthonormal_vector();
        let Vec2 { x, y } = Vec2::from_angle(turns * TAU);
        across * x + self.direction.cross(across) * y
    }
}
