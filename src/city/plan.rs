//! The street plan, on a map whose x and y are the world's x and z.
//!
//! A straight canal runs along x. Long streets follow it on both sides and wind more with distance. The band
//! between two of them is cut into blocks of random length, and each block is the rectangle that fits.

use super::random::Random;
use glam::Vec2;
use rayon::prelude::*;
use std::f32::consts::{PI, TAU};

/// From the middle of the canal to its walls.
pub const CANAL_HALF_WIDTH: f32 = 8.0;
/// From the middle of the canal to the first kerb.
const QUAY_EDGE: f32 = 16.0;
/// From the middle of the canal to the street behind the first blocks.
const FIRST_STREET: f32 = 76.0;
const STREET_WIDTH: f32 = 6.0;
/// From the middle of the market square to the streets beside it.
const MARKET_HALF_LENGTH: f32 = 38.0;
const LAND_PER_BUILDING: f32 = 310.0;
/// No point is farther from the middle than this many times its rank.
pub const MAX_SPREAD: f32 = 1.6;

/// A part of town with its own kinds of house.
#[derive(Clone, Copy, PartialEq)]
pub enum District {
    Merchants,
    Timbered,
    Boulevards,
    Gardens,
}

/// What a block is used for.
#[derive(Clone, Copy, PartialEq)]
pub enum Zone {
    Houses(District),
    Market,
    Churchyard,
    Park,
}

/// A rectangle of land between streets.
#[derive(Clone, Copy)]
pub struct Block {
    pub center: Vec2,
    /// The unit vector across it that points toward the canal.
    pub front: Vec2,
    /// Half of its length and half of its depth.
    pub half_size: Vec2,
    pub zone: Zone,
    /// The town grows in this order; about the distance from the middle.
    pub rank: f32,
    pub random: Random,
}

pub struct Plan {
    pub random: Random,
    pub expected_radius: f32,
    phases: [f32; 6],
}

/// The middle line of a long street: its distance from the canal, plus waves.
#[derive(Clone, Copy)]
struct Street {
    distance: f32,
    /// Amplitude, radians a metre, and phase.
    waves: [[f32; 3]; 3],
}

impl Street {
    fn at(&self, x: f32) -> Vec2 {
        let wave = |&[amplitude, rate, phase]: &[f32; 3]| amplitude * (x * rate + phase).sin();
        Vec2::new(x, self.distance + self.waves.iter().map(wave).sum::<f32>())
    }
}

impl Plan {
    pub fn new(seed: u64, buildings: usize) -> Self {
        let mut random = Random(seed).fork(0);
        let phases = std::array::from_fn(|_| random.between(0.0, TAU));
        Self { random, expected_radius: (buildings as f32 * LAND_PER_BUILDING / PI).sqrt(), phases }
    }

    /// How far the town reaches in the direction `angle`, as a multiple of its radius.
    pub fn outline(&self, angle: f32) -> f32 {
        let lobe = |count: f32, phase: usize| (count * angle + self.phases[phase]).sin();
        1.0 + 0.1 * lobe(2.0, 3) + 0.09 * lobe(3.0, 4) + 0.06 * lobe(7.0, 5)
    }

    /// How large the town's radius must be for it to reach `point`. Large towns sprawl past their outline.
    pub fn rank(&self, point: Vec2) -> f32 {
        let noise = |size: f32| self.random.fork(10).noise(point / (size * self.expected_radius));
        let sprawl = (0.55 * noise(0.22) + 0.3 * noise(0.08) + 0.15 * noise(0.03) - 0.4) * 0.5;
        let sprawl = sprawl.clamp(0.0, 0.2) * (self.expected_radius / 2500.0).min(1.0);
        point.length() / self.outline(point.to_angle()) * (1.0 - sprawl)
    }

    /// Every block whose rank is below `reach`.
    pub fn blocks(&self, reach: f32) -> impl ParallelIterator<Item = Block> {
        let mut bands = Vec::new();
        for side in [-1.0, 1.0] {
            let mut random = self.random.fork(side as i64);
            let mut near = self.street(QUAY_EDGE - STREET_WIDTH / 2.0, side);
            let mut distance = FIRST_STREET;
            while near.distance < reach * MAX_SPREAD + 100.0 {
                let far = self.street(distance, side);
                bands.push((side, [near, far]));
                near = far;
                distance += random.between(50.0, 72.0);
            }
        }
        bands.into_par_iter().flat_map_iter(move |(side, streets)| self.band(side, streets, reach))
    }

    /// The x of each cross street along the canal, in order. Both banks share them, so bridges line up.
    pub fn quay_crossings(&self, reach: f32) -> Vec<f32> {
        crossings(self.random.fork(2), 0.0, reach)
    }

    fn street(&self, distance: f32, side: f32) -> Street {
        // Amplitudes change slowly enough from street to street that two never meet.
        let out = (distance - FIRST_STREET).max(0.0) * side;
        let waves = [
            [72.0 * (out / 400.0).sin(), 1.0 / 200.0, self.phases[0] + out / 1500.0],
            [15.0 * (out / 170.0).sin(), 1.0 / 100.0, self.phases[1] + out / 900.0],
            [400.0 * (out / 4100.0).sin(), 1.0 / 1500.0, self.phases[2]],
        ];
        Street { distance, waves }
    }

    fn band(&self, side: f32, streets: [Street; 2], reach: f32) -> Vec<Block> {
        let on_quay = streets[0].distance < QUAY_EDGE;
        let mut random = self.random.fork((streets[1].distance * side) as i64);
        let cuts = match on_quay {
            true => self.quay_crossings(reach * MAX_SPREAD),
            false => crossings(random, random.between(-35.0, 35.0), reach * MAX_SPREAD),
        };
        let middle = |x| streets[0].at(x).midpoint(streets[1].at(x));
        let mirror = Vec2::new(1.0, side);
        let block = |cut: &[f32]| {
            let halfway = middle(cut[0].midpoint(cut[1]));
            let is_market = on_quay && side < 0.0 && cut[0] < 0.0 && cut[1] > 0.0;
            // The market's bank, which the cameras face, grows first.
            let head_start = if on_quay && side < 0.0 { 55.0 } else { 0.0 };
            let rank = if is_market { 0.0 } else { (self.rank(halfway * mirror) - head_start).max(1.0) };
            if rank >= reach {
                return None;
            }
            let (center, across, half_size) = fit(streets, [middle(cut[0]), halfway, middle(cut[1])]);
            let (center, mut random) = (center * mirror, random.fork(cut[0] as i64));
            let zone = if is_market { Zone::Market } else { self.zone(center, half_size, rank, &mut random) };
            (half_size.min_element() > 6.0).then_some(Block {
                center,
                front: -across * mirror,
                half_size,
                zone,
                rank,
                random,
            })
        };
        cuts.windows(2).filter_map(block).collect()
    }

    fn zone(&self, center: Vec2, half_size: Vec2, rank: f32, random: &mut Random) -> Zone {
        let noise = |key, size: f32| self.random.fork(key).noise(center / size);
        if half_size.min_element() < 15.5 {
            return Zone::Park;
        }
        if center.length() < 170.0 {
            return Zone::Houses(if center.y.abs() < FIRST_STREET {
                District::Merchants
            } else {
                District::Timbered
            });
        }
        // Forests need a large city around them; small parks are everywhere.
        let forest = noise(4, 1500.0) * (center.length() / 2500.0).min(1.0) + noise(3, 330.0) * 0.3;
        if forest > 0.97 || noise(3, 170.0) > 0.89 || random.chance(0.02) {
            return Zone::Park;
        }
        if half_size.x > 28.0 && half_size.y > 22.0 && random.chance(0.035) {
            return if random.chance(0.25) { Zone::Market } else { Zone::Churchyard };
        }
        let outskirts = rank > self.expected_radius - random.between(-60.0, 110.0);
        Zone::Houses(
            match noise(5, 330.0) + (noise(11, 2100.0) - 0.5) * (center.length() / 4000.0).min(0.8) {
                _ if outskirts => District::Gardens,
                ..0.33 => District::Timbered,
                ..0.58 => District::Merchants,
                ..0.9 => District::Boulevards,
                _ => District::Gardens,
            },
        )
    }
}

/// Where cross streets cut a band, outward both ways from `middle`, so that a larger town only adds more.
fn crossings(random: Random, middle: f32, reach: f32) -> Vec<f32> {
    let outward = |sign: f32| {
        let mut random = random.fork(sign as i64);
        let next = move |x: &f32| (x.abs() < reach).then(|| x + sign * random.between(56.0, 100.0));
        std::iter::successors(Some(middle + sign * MARKET_HALF_LENGTH), next)
    };
    let mut cuts: Vec<f32> = outward(-1.0).collect();
    cuts.reverse();
    cuts.extend(outward(1.0));
    cuts
}

/// The centre, cross direction and half size of a rectangle between two streets, along three points of the
/// line midway between them.
fn fit(streets: [Street; 2], [start, halfway, end]: [Vec2; 3]) -> (Vec2, Vec2, Vec2) {
    let (center, half_length) = (start.midpoint(end), start.distance(end) / 2.0);
    let along = (end - start).normalize();
    let across = along.perp();
    let half_depth = (streets[1].at(center.x).y - streets[0].at(center.x).y) * along.x / 2.0;
    let offsets = |street: Street, sign: f32| {
        let beside = |share: f32| center + along * (half_length * share) + across * (half_depth * sign);
        [-1.0, 0.0, 1.0].map(|share| (street.at(beside(share).x) - center).dot(across))
    };
    let near = offsets(streets[0], -1.0).into_iter().fold(f32::MIN, f32::max);
    let far = offsets(streets[1], 1.0).into_iter().fold(f32::MAX, f32::min);
    // On a bend, neighbours lean toward each other on the inside.
    let lean = 2.0 * (halfway - center).dot(across).abs() / half_length * half_depth;
    let half_size = Vec2::new(half_length - lean, (far - near) / 2.0) - STREET_WIDTH / 2.0;
    (center + across * near.midpoint(far), across, half_size)
}
