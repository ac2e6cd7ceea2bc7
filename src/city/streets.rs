//! The lines of streets, and the rectangles that fit between them.

use super::random::Random;
use glam::Vec2;

pub const STREET_WIDTH: f32 = 6.0;
/// From the middle of the market square to the streets beside it.
const MARKET_HALF_LENGTH: f32 = 38.0;
/// From one cross street to the next.
const MIN_BLOCK_LENGTH: f32 = 56.0;
const MAX_BLOCK_LENGTH: f32 = 100.0;

#[derive(Clone, Copy)]
pub struct Wave {
    pub amplitude: f32,
    pub radians_per_metre: f32,
    pub phase: f32,
}

/// The middle line of a long street: its distance from the canal, plus waves.
#[derive(Clone, Copy)]
pub struct Street {
    pub distance: f32,
    pub waves: [Wave; 3],
}

impl Street {
    pub fn at(&self, x: f32) -> Vec2 {
        let offset = |wave: &Wave| wave.amplitude * (x * wave.radians_per_metre + wave.phase).sin();
        Vec2::new(x, self.distance + self.waves.iter().map(offset).sum::<f32>())
    }
}

/// The land between two long streets, as if it were on the +y bank.
#[derive(Clone, Copy)]
pub struct Band {
    /// The one nearer to the canal.
    pub near: Street,
    pub far: Street,
}

pub struct Rectangle {
    pub center: Vec2,
    /// The unit vector across the band, away from the canal.
    pub across: Vec2,
    pub half_size: Vec2,
}

impl Band {
    /// The point at `x` midway between the streets.
    pub fn middle(&self, x: f32) -> Vec2 {
        self.near.at(x).midpoint(self.far.at(x))
    }

    /// The ends of the cross street at `x`.
    pub fn cross_street(&self, x: f32) -> [Vec2; 2] {
        let across = (self.middle(x + 1.0) - self.middle(x - 1.0)).normalize().perp();
        let half_length = (self.far.at(x).y - self.near.at(x).y) * across.y / 2.0;
        [-half_length, half_length].map(|way| self.middle(x) + across * way)
    }

    /// The rectangle that fits between the cross streets at `west` and `east`.
    pub fn fit(&self, west: f32, east: f32) -> Rectangle {
        let start = self.middle(west);
        let end = self.middle(east);
        let center = start.midpoint(end);
        let along = (end - start).normalize();
        let across = along.perp();
        let half_length = start.distance(end) / 2.0;
        let half_depth = (self.far.at(center.x).y - self.near.at(center.x).y) * along.x / 2.0;

        // How far across a street is, at the ends and the middle of the rectangle's side.
        let offsets = |street: Street, sign: f32| {
            let beside = |share: f32| center + along * (half_length * share) + across * (half_depth * sign);
            [-1.0, 0.0, 1.0].map(|share| (street.at(beside(share).x) - center).dot(across))
        };
        let near = offsets(self.near, -1.0).into_iter().fold(f32::MIN, f32::max);
        let far = offsets(self.far, 1.0).into_iter().fold(f32::MAX, f32::min);

        // On a bend, neighbours lean toward each other on the inside.
        let bulge = (self.middle(west.midpoint(east)) - center).dot(across).abs();
        let lean = 2.0 * bulge / half_length * half_depth;
        let half_size = Vec2::new(half_length - lean, (far - near) / 2.0) - STREET_WIDTH / 2.0;
        Rectangle { center: center + across * near.midpoint(far), across, half_size }
    }
}

/// Where cross streets cut a band, outward both ways from `middle`, so that a larger town only adds more.
pub fn crossings(random: Random, middle: f32, reach: f32) -> Vec<f32> {
    let outward = |sign: f32| {
        let mut random = random.fork(sign as i64);
        let next = move |x: &f32| {
            (x.abs() < reach).then(|| x + sign * random.between(MIN_BLOCK_LENGTH, MAX_BLOCK_LENGTH))
        };
        std::iter::successors(Some(middle + sign * MARKET_HALF_LENGTH), next)
    };
    let mut cuts: Vec<f32> = outward(-1.0).collect();
    cuts.reverse();
    cuts.extend(outward(1.0));
    cuts
}
