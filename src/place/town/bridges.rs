//! Bridges: a deck between parapets, on piers.

use super::traffic::beside;
use crate::city::models::paint::{COBBLES, PAVING, STONE};
use crate::city::models::{Builder, Substance};
use crate::place::chunks::Chunks;
use crate::place::ground::{Cover, Ground};
use crate::place::map::RoadKind;
use crate::place::polygon::edges_of;
use crate::place::roads::{Roads, Route};
use crate::place::top_view::lifted;
use crate::scene::Scene;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use std::f32::consts::FRAC_PI_2;

/// These are metres.
const DECK_THICKNESS: f64 = 0.7;
const PARAPET_HEIGHT: f64 = 0.9;
const PARAPET_WIDTH: f64 = 0.3;
const PIER_SPACING: f64 = 22.0;
const PIER_THICKNESS: f32 = 1.2;
/// A pier reaches this far into the ground, and is left out where it would be lower than that.
const PIER_FOOTING: f64 = 1.5;
/// The share of the deck's width that a pier has.
const PIER_WIDTH: f32 = 0.7;

pub fn add(roads: &Roads, ground: &Ground, scene: &mut Scene) {
    let mut chunks = Chunks::default();
    for route in roads.routes.iter().filter(|route| route.is_bridge()) {
        let anchor = route.line[0];
        let mut builder = Builder::new(0);
        sweep_deck(&mut builder, route, anchor);
        add_piers(&mut builder, route, ground, anchor);
        chunks.add(anchor, builder.finish("").primitives);
    }
    chunks.add_to(scene, "bridges");
}

fn sweep_deck(builder: &mut Builder, route: &Route, anchor: DVec3) {
    let inner = route.half_width();
    let outer = inner + PARAPET_WIDTH;
    // To the right and up, once around the cross-section. The first edge is the road.
    let profile = [
        (inner, 0.0),
        (-inner, 0.0),
        (-inner, PARAPET_HEIGHT),
        (-outer, PARAPET_HEIGHT),
        (-outer, -DECK_THICKNESS),
        (outer, -DECK_THICKNESS),
        (outer, PARAPET_HEIGHT),
        (inner, PARAPET_HEIGHT),
    ];
    let path: Vec<DVec2> = route.line.iter().map(|point| point.xz()).collect();
    let rails: [Vec<Vec3>; 8] = profile.map(|(right, up)| {
        let points = beside(&path, right).into_iter().zip(&route.line);
        points.map(|(point, middle)| (lifted(point, middle.y + up) - anchor).as_vec3()).collect()
    });
    let stone = Substance::Wall.painted(STONE);
    let is_path = route.road.kind == RoadKind::Path;
    let road = if is_path { Substance::Ground.painted(PAVING) } else { Substance::Street.painted(COBBLES) };
    for (edge, [right, left]) in edges_of(&rails.each_ref()).enumerate() {
        for step in 1..path.len() {
            let paint = if edge == 0 { road } else { stone };
            builder.face(paint, &[right[step - 1], right[step], left[step], left[step - 1]]);
        }
    }
    // The ends of the parapets, counter-clockwise from before the start.
    for parapet in [[0, 5, 6, 7], [4, 1, 2, 3]] {
        builder.face(stone, &parapet.map(|rail| rails[rail][0]));
        let mut far_end = parapet.map(|rail| rails[rail][path.len() - 1]);
        far_end.reverse();
        builder.face(stone, &far_end);
    }
}

fn add_piers(builder: &mut Builder, route: &Route, ground: &Ground, anchor: DVec3) {
    let mut since_last = 0.0;
    for &[from, deck] in route.line.array_windows() {
        since_last += from.distance(deck);
        let (foot, cover) = ground.at(deck.xz());
        if since_last < PIER_SPACING || cover == Cover::Street || deck.y - foot < PIER_FOOTING {
            continue;
        }
        since_last = 0.0;
        let heading = (deck - from).xz();
        let quarters = heading.x.atan2(heading.y) as f32 / FRAC_PI_2;
        let half = [route.road.width * PIER_WIDTH / 2.0, PIER_THICKNESS / 2.0];
        let heights = [foot - PIER_FOOTING - deck.y, -DECK_THICKNESS / 2.0].map(|y| y as f32);
        builder.at((deck - anchor).as_vec3(), quarters, |builder| {
            builder.block(Substance::Wall.painted(STONE), [0.0, 0.0], half, heights)
        });
    }
}
