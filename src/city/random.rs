//! Random numbers that never change between releases, so that a seed keeps its city.

use glam::{FloatExt, Vec2};
use std::f32::consts::TAU;

/// SplitMix64 (Steele, Lea and Flood 2014).
#[derive(Clone, Copy)]
pub struct Random(pub u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// An independent sequence for each `key`.
    pub fn fork(mut self, key: i64) -> Self {
        Self(Self(self.next() ^ key as u64).next())
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.next() >> 40) as f32 / (1 << 24) as f32)
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0, 1.0) < probability
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[(((self.next() >> 32) * items.len() as u64) >> 32) as usize]
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.between(0.0, TAU))
    }

    /// Smooth noise from 0 to 1, with features about 1 apart.
    pub fn noise(self, point: Vec2) -> f32 {
        // Turned, so that its own grid does not line up with the streets.
        let point = Vec2::new(0.8, 0.6).rotate(point);
        let (cell, within) = (point.floor().as_i64vec2(), point - point.floor());
        let blend = within * within * (3.0 - 2.0 * within);
        let corner = |x: i64, y: i64| self.fork(((cell.x + x) << 32) + cell.y + y).between(0.0, 1.0);
        corner(0, 0).lerp(corner(1, 0), blend.x).lerp(corner(0, 1).lerp(corner(1, 1), blend.x), blend.y)
    }
}
