//! What traffic does to the snow: ploughed streets with ruts, and footprints on the markets.

use super::plan::{Block, LandUse, Plan};
use super::random::{Random, keys};
use crate::scene::{Area, Scene, Track, TrackKind, Zone};
use glam::{DVec2, Vec2};
use std::f32::consts::TAU;

/// The rest are metres. Beyond this rank, streets only have slush.
const MAX_PLOUGHED_RANK: f32 = 900.0;
const PLOUGHED_WIDTH: f32 = 5.2;
const PLOUGH_FEATHER: f32 = 0.5;
/// From the middle of a street to that of a lane.
const LANE: f32 = 1.25;
/// A lane wanders by up to this much.
const WANDERING: f32 = 0.25;
/// Streets and pavements, but no bridge or roof.
const STREET_LEVEL: Option<[f64; 2]> = Some([-0.1, 0.4]);
/// The share of its slush that a street keeps.
const PLOUGHED_SNOW: f32 = 0.7;
const WALKS_PER_MARKET: usize = 14;
const POINTS_PER_WALK: usize = 16;

/// `radius` is the town's.
pub fn add<'a>(scene: &mut Scene, plan: &Plan, radius: f32, blocks: impl Iterator<Item = &'a Block>) {
    let reach = radius.min(MAX_PLOUGHED_RANK);
    let mut random = plan.random.fork(keys::TRAFFIC);
    for street in plan.streets(reach) {
        let points = street.iter().copied().map(DVec2::from).collect();
        scene.zones.push(Zone { heights: STREET_LEVEL, ..ploughed(points, PLOUGHED_WIDTH) });
        let across = (street[street.len() - 1] - street[0]).normalize_or_zero().perp();
        for side in [-LANE, LANE] {
            let in_lane = |&point: &Vec2| point + across * (side + random.between(-WANDERING, WANDERING));
            scene.tracks.push(track(TrackKind::Tyres, street.iter().map(in_lane)));
        }
    }
    for market in blocks.filter(|block| block.land_use == LandUse::Market && block.rank < reach.max(1.0)) {
        scene.tracks.extend((0..WALKS_PER_MARKET).map(|_| walk_across(market, &mut random)));
    }
}

/// A street from which a plough has pushed some of the slush into banks.
pub fn ploughed(points: Vec<DVec2>, width: f32) -> Zone {
    Zone {
        snow: PLOUGHED_SNOW,
        feather: PLOUGH_FEATHER,
        banks: true,
        ..Zone::new(Area::Path { points, width })
    }
}

fn track(kind: TrackKind, points: impl Iterator<Item = Vec2>) -> Track {
    Track { heights: STREET_LEVEL, ..Track::new(kind, points.map(DVec2::from).collect()) }
}

/// A curve from the kerb, past the stalls, to the kerb on another side.
fn walk_across(market: &Block, random: &mut Random) -> Track {
    let at_kerb = |angle: f32| Vec2::from_angle(angle) / Vec2::from_angle(angle).abs().max_element();
    let start = random.between(0.0, TAU);
    let [from, to] = [start, start + TAU * random.between(0.25, 0.5)].map(at_kerb);
    let via = Vec2::new(random.between(-0.4, 0.4), random.between(-0.4, 0.4));
    let along = -market.front.perp();
    let point = |index: usize| {
        let share = index as f32 / (POINTS_PER_WALK - 1) as f32;
        let on_curve = from.lerp(via, share).lerp(via.lerp(to, share), share);
        market.center + along.rotate(on_curve * market.half_size)
    };
    track(TrackKind::Feet, (0..POINTS_PER_WALK).map(point))
}
