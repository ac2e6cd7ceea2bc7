//! The street plan, on a map whose x and y are the world's x and z.
//!
//! A straight canal runs along x. Long streets follow it on both sides and wind more with distance. The band
//! between two of them is cut into blocks of random length, and each block is the rectangle that fits.

use super::random::{Random, keys};
use super::streets::{Band, STREET_WIDTH, Street, Wave, crossings};
use glam::Vec2;
use rayon::prelude::*;
use std::f32::consts::{PI, TAU};

/// From the middle of the canal to its walls.
pub const CANAL_HALF_WIDTH: f32 = 8.0;
/// From the middle of the canal to the first kerb.
const QUAY_EDGE: f32 = 16.0;
/// From the middle of the canal to the street behind the first blocks.
const FIRST_STREET: f32 = 76.0;
/// From one long street to the next.
const MIN_BAND_DEPTH: f32 = 50.0;
const MAX_BAND_DEPTH: f32 = 72.0;
/// A band's cross streets are shifted by up to this against its neighbours'.
const MAX_STAGGER: f32 = 35.0;
/// Streets are laid out this far beyond the last that could be needed.
pub const STREET_MARGIN: f32 = 100.0;
/// In square metres.
const LAND_PER_BUILDING: f32 = 310.0;
/// The market's bank, which the cameras face, grows first, by this much of rank.
const MARKET_BANK_HEAD_START: f32 = 55.0;
/// A town must have this radius for full sprawl, and forests must be this far from its middle.
const LARGE_TOWN_RADIUS: f32 = 2500.0;
/// Within this distance of the middle, districts are fixed.
const OLD_TOWN_RADIUS: f32 = 170.0;
/// Half of the least side of any block, and of one with houses.
const MIN_BLOCK_HALF_SIDE: f32 = 6.0;
const MIN_HOUSES_HALF_SIDE: f32 = 15.5;
/// Half of the least size of a market or churchyard.
const MIN_SQUARE_HALF_SIZE: Vec2 = Vec2::new(28.0, 22.0);
/// The chance that any block is a park, that a large one is a square, and that a square is a market.
const PARK_CHANCE: f32 = 0.02;
const SQUARE_CHANCE: f32 = 0.035;
const MARKET_CHANCE: f32 = 0.25;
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

impl District {
    pub const COUNT: usize = 4;
}

/// What a block is used for.
#[derive(Clone, Copy, PartialEq)]
pub enum LandUse {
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
    pub land_use: LandUse,
    /// The town grows in this order; about the distance from the middle.
    pub rank: f32,
    pub random: Random,
}

pub struct Plan {
    pub random: Random,
    pub expected_radius: f32,
    street_phases: [f32; 3],
    outline_phases: [f32; 3],
}

impl Plan {
    pub fn new(seed: u64, buildings: usize) -> Self {
        let mut random = Random(seed).fork(keys::PLAN);
        let street_phases = std::array::from_fn(|_| random.between(0.0, TAU));
        let outline_phases = std::array::from_fn(|_| random.between(0.0, TAU));
        let expected_radius = (buildings as f32 * LAND_PER_BUILDING / PI).sqrt();
        Self { random, expected_radius, street_phases, outline_phases }
    }

    /// How far the town reaches in the direction `angle`, as a multiple of its radius.
    pub fn outline(&self, angle: f32) -> f32 {
        let lobes = |count: f32, phase: f32| (count * angle + phase).sin();
        let [first, second, third] = self.outline_phases;
        1.0 + 0.1 * lobes(2.0, first) + 0.09 * lobes(3.0, second) + 0.06 * lobes(7.0, third)
    }

    /// How large the town's radius must be for it to reach `point`.
    pub fn rank(&self, point: Vec2) -> f32 {
        point.length() / self.outline(point.to_angle()) * (1.0 - self.sprawl(point))
    }

    /// Large towns grow past their outline in patches. This is by how much, as a share of the distance.
    fn sprawl(&self, point: Vec2) -> f32 {
        const MAX_SPRAWL: f32 = 0.2;
        let octave = |size: f32| self.noise(keys::SPRAWL, point, size * self.expected_radius);
        let noise = 0.55 * octave(0.22) + 0.3 * octave(0.08) + 0.15 * octave(0.03);
        let sprawl = ((noise - 0.4) * 0.5).clamp(0.0, MAX_SPRAWL);
        sprawl * (self.expected_radius / LARGE_TOWN_RADIUS).min(1.0)
    }

    /// The noise of `key` at `point`, from 0 to 1, with features about `size` metres apart.
    pub fn noise(&self, key: i64, point: Vec2, size: f32) -> f32 {
        self.random.fork(key).noise(point / size)
    }

    /// Every block whose rank is below `reach`.
    pub fn blocks(&self, reach: f32) -> impl ParallelIterator<Item = Block> {
        let bands = self.bands(reach).into_par_iter();
        bands.flat_map_iter(move |(side, band)| self.blocks_of_band(side, band, reach))
    }

    /// The middle line of every street whose rank is below `reach`.
    pub fn streets(&self, reach: f32) -> Vec<Vec<Vec2>> {
        /// In metres.
        const STEP: f32 = 24.0;
        let last_step = (reach * MAX_SPREAD / STEP) as i32;
        let is_in_town = |point: &Vec2| self.rank(*point) < reach;
        let mut streets = Vec::new();
        for (side, band) in self.bands(reach) {
            let mirror = Vec2::new(1.0, side);
            let line = (-last_step..=last_step).map(|step| band.near.at(step as f32 * STEP) * mirror);
            streets.extend(line.collect::<Vec<_>>().split(|point| !is_in_town(point)).map(Vec::from));
            let cross_streets = self.cuts(side, band, reach).1.into_iter().map(|x| band.cross_street(x));
            let cross_streets = cross_streets.map(|ends| ends.map(|end| end * mirror));
            streets.extend(cross_streets.filter(|ends| ends.iter().all(is_in_town)).map(Vec::from));
        }
        streets.retain(|street| street.len() > 1);
        streets
    }

    /// Each with its bank.
    fn bands(&self, reach: f32) -> Vec<(f32, Band)> {
        let mut bands = Vec::new();
        for side in [-1.0, 1.0] {
            let mut random = self.random.fork(side as i64);
            let mut near = self.street(QUAY_EDGE - STREET_WIDTH / 2.0, side);
            let mut distance = FIRST_STREET;
            while near.distance < reach * MAX_SPREAD + STREET_MARGIN {
                let far = self.street(distance, side);
                bands.push((side, Band { near, far }));
                near = far;
                distance += random.between(MIN_BAND_DEPTH, MAX_BAND_DEPTH);
            }
        }
        bands
    }

    /// The x of each cross street along the canal, in order. Both banks share them, so bridges line up.
    pub fn quay_crossings(&self, reach: f32) -> Vec<f32> {
        crossings(self.random.fork(keys::QUAY_CROSSINGS), 0.0, reach)
    }

    fn street(&self, distance: f32, side: f32) -> Street {
        let out = (distance - FIRST_STREET).max(0.0) * side;
        // Amplitudes change slowly enough from street to street that two never meet.
        let wave = |max_amplitude: f32, swell_length: f32, metres_per_radian: f32, phase: f32| Wave {
            amplitude: max_amplitude * (out / swell_length).sin(),
            radians_per_metre: 1.0 / metres_per_radian,
            phase,
        };
        let [first, second, third] = self.street_phases;
        let bends = wave(72.0, 400.0, 200.0, first + out / 1500.0);
        let wiggles = wave(15.0, 170.0, 100.0, second + out / 900.0);
        let sweeps = wave(400.0, 4100.0, 1500.0, third);
        Street { distance, waves: [bends, wiggles, sweeps] }
    }

    /// A band's random numbers, and the x of its cross streets.
    fn cuts(&self, side: f32, band: Band, reach: f32) -> (Random, Vec<f32>) {
        let mut random = self.random.fork((band.far.distance * side) as i64);
        let cuts = if band.near.distance < QUAY_EDGE {
            self.quay_crossings(reach * MAX_SPREAD)
        } else {
            crossings(random, random.between(-MAX_STAGGER, MAX_STAGGER), reach * MAX_SPREAD)
        };
        (random, cuts)
    }

    /// `side` is the bank: 1 or -1.
    fn blocks_of_band(&self, side: f32, band: Band, reach: f32) -> Vec<Block> {
        let on_quay = band.near.distance < QUAY_EDGE;
        let on_market_bank = on_quay && side < 0.0;
        let head_start = if on_market_bank { MARKET_BANK_HEAD_START } else { 0.0 };
        let mirror = Vec2::new(1.0, side);
        let (random, cuts) = self.cuts(side, band, reach);

        let mut blocks = Vec::new();
        for &[west, east] in cuts.array_windows() {
            let is_market = on_market_bank && west < 0.0 && east > 0.0;
            let halfway = band.middle(west.midpoint(east)) * mirror;
            let rank = if is_market { 0.0 } else { (self.rank(halfway) - head_start).max(1.0) };
            if rank >= reach {
                continue;
            }
            let rectangle = band.fit(west, east);
            let center = rectangle.center * mirror;
            let half_size = rectangle.half_size;
            let mut random = random.fork(west as i64);
            let land_use =
                if is_market { LandUse::Market } else { self.land_use(center, half_size, rank, &mut random) };
            if half_size.min_element() > MIN_BLOCK_HALF_SIDE {
                blocks.push(Block {
                    center,
                    front: -rectangle.across * mirror,
                    half_size,
                    land_use,
                    rank,
                    random,
                });
            }
        }
        blocks
    }

    fn land_use(&self, center: Vec2, half_size: Vec2, rank: f32, random: &mut Random) -> LandUse {
        if half_size.min_element() < MIN_HOUSES_HALF_SIDE {
            return LandUse::Park;
        }
        if center.length() < OLD_TOWN_RADIUS {
            let on_quay = center.y.abs() < FIRST_STREET;
            return LandUse::Houses(if on_quay { District::Merchants } else { District::Timbered });
        }
        if self.is_green(center) || random.chance(PARK_CHANCE) {
            return LandUse::Park;
        }
        if half_size.cmpgt(MIN_SQUARE_HALF_SIZE).all() && random.chance(SQUARE_CHANCE) {
            return if random.chance(MARKET_CHANCE) { LandUse::Market } else { LandUse::Churchyard };
        }
        let outskirts_depth = random.between(-60.0, 110.0);
        let is_outskirts = rank > self.expected_radius - outskirts_depth;
        LandUse::Houses(if is_outskirts { District::Gardens } else { self.district(center) })
    }

    /// Forests need a large city around them; small parks are everywhere.
    fn is_green(&self, point: Vec2) -> bool {
        const FOREST_THRESHOLD: f32 = 0.97;
        const PARK_THRESHOLD: f32 = 0.89;
        let remoteness = (point.length() / LARGE_TOWN_RADIUS).min(1.0);
        let ragged_edge = self.noise(keys::PARKS, point, 330.0) * 0.3;
        let forest = self.noise(keys::FORESTS, point, 1500.0) * remoteness + ragged_edge;
        forest > FOREST_THRESHOLD || self.noise(keys::PARKS, point, 170.0) > PARK_THRESHOLD
    }

    /// Districts are a few blocks wide. Far from the middle, whole boroughs lean toward one kind.
    fn district(&self, point: Vec2) -> District {
        let remoteness = (point.length() / 4000.0).min(0.8);
        let leaning = (self.noise(keys::BOROUGHS, point, 2100.0) - 0.5) * remoteness;
        match self.noise(keys::DISTRICTS, point, 330.0) + leaning {
            ..0.33 => District::Timbered,
            ..0.58 => District::Merchants,
            ..0.9 => District::Boulevards,
            _ => District::Gardens,
        }
    }
}
