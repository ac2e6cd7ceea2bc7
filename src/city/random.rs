//! Random numbers that never change between releases, so that a seed keeps its city.

use glam::{FloatExt, Vec2};
use std::f32::consts::TAU;

/// The keys that [`Random::fork`] gets from the plan, one for each thing that is decided. The two banks' streets
/// use -1 and 1, and each band of blocks uses its distance from the canal.
pub mod keys {
    pub const PLAN: i64 = 0;
    pub const QUAY_CROSSINGS: i64 = 2;
    pub const PARKS: i64 = 3;
    pub const FORESTS: i64 = 4;
    pub const DISTRICTS: i64 = 5;
    pub const HILLS: i64 = 6;
    pub const CANAL: i64 = 7;
    pub const TREES: i64 = 8;
    pub const WOODS: i64 = 9;
    pub const SPRAWL: i64 = 10;
    pub const BOROUGHS: i64 = 11;
    pub const TRAFFIC: i64 = 12;
}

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
        let bits = self.next() >> (u64::BITS - f32::MANTISSA_DIGITS);
        let fraction = bits as f32 / (1 << f32::MANTISSA_DIGITS) as f32;
        low + (high - low) * fraction
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0, 1.0) < probability
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        // A fraction in 32 bits of fixed point, times the length.
        let fraction = self.next() >> u32::BITS;
        let index = (fraction * items.len() as u64) >> u32::BITS;
        items[index as usize]
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.between(0.0, TAU))
    }

    /// Smooth noise from 0 to 1, with features about 1 apart.
    pub fn noise(self, point: Vec2) -> f32 {
        // Turned, so that its own grid does not line up with the streets.
        let point = Vec2::new(0.8, 0.6).rotate(point);
        let cell = point.floor().as_i64vec2();
        let within = point - point.floor();
        let blend = within * within * (3.0 - 2.0 * within);
        let corner = |x: i64, y: i64| self.fork(((cell.x + x) << 32) + cell.y + y).between(0.0, 1.0);
        let low = corner(0, 0).lerp(corner(1, 0), blend.x);
        let high = corner(0, 1).lerp(corner(1, 1), blend.x);
        low.lerp(high, blend.y)
    }
}
