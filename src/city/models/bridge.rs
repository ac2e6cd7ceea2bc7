//! A humped stone bridge of three arches that spans the canal along x.

use super::builder::{Builder, arch, bays};
use super::paint::{PAVING, Paint, Substance};
use super::props::{WATER_LEVEL, lamp_post, lantern_of_post};
use crate::city::plan::CANAL_HALF_WIDTH;
use crate::scene::Mesh;
use glam::{Vec2, Vec3, vec2, vec3};

const MASONRY: u32 = 0x927A62;
const TRIM: u32 = 0xBAAC92;

/// Half of its length.
const REACH: f32 = CANAL_HALF_WIDTH + 6.0;
const HALF_WIDTH: f32 = 2.6;
/// The heights of the piers' feet, and of where the arches spring from them.
const FOOT: f32 = WATER_LEVEL - 0.2;
const SPRING: f32 = WATER_LEVEL + 0.5;
/// The x and the radii of each arch.
const ARCHES: [(f32, Vec2); 3] = [(-5.7, vec2(1.9, 1.7)), (0.0, vec2(3.0, 2.6)), (5.7, vec2(1.9, 1.7))];
const STONES_IN_ARCH: usize = 10;
/// Above the deck, the parapet ends at the first height and its coping at the second.
const PARAPET: f32 = 0.75;
const COPING: f32 = 0.92;
const PARAPET_THICKNESS: f32 = 0.4;
/// Posts stand on the piers at this x. They rise so far over the deck, this far inside its edge, and carry lamps so high.
const PIER: f32 = 3.4;
const POST_HEIGHT: f32 = 1.2;
const POST_INSET: f32 = 0.15;
const LAMP_HEIGHT: f32 = 2.2;

pub fn bridge_lanterns() -> [Vec3; 4] {
    let foot = vec3(PIER, deck(PIER) + POST_HEIGHT, HALF_WIDTH - POST_INSET);
    let corners = [vec3(1.0, 1.0, 1.0), vec3(-1.0, 1.0, 1.0), vec3(1.0, 1.0, -1.0), vec3(-1.0, 1.0, -1.0)];
    corners.map(|corner| foot * corner + lantern_of_post(LAMP_HEIGHT))
}

pub fn bridge() -> Mesh {
    let mut builder = Builder::new(0);
    let stone = Substance::Wall.painted(MASONRY);
    let trim = Substance::Wall.painted(TRIM);
    let underside = underside();
    let above_deck =
        |lift: f32| underside.iter().map(|point| point.with_y(deck(point.x) + lift)).collect::<Vec<_>>();
    builder.ribbon(stone.shaded(0.7), &underside, HALF_WIDTH, -HALF_WIDTH);
    let half_deck = HALF_WIDTH - PARAPET_THICKNESS;
    builder.ribbon(Substance::Ground.painted(PAVING), &above_deck(0.0), -half_deck, half_deck);
    for turns in [0.0, 0.5] {
        builder.around(turns, HALF_WIDTH, |builder| {
            builder.wall_between(stone, &underside, &above_deck(PARAPET), -PARAPET_THICKNESS, 0.0);
            builder.wall_between(trim, &above_deck(PARAPET), &above_deck(COPING), -0.48, 0.08);
            builder.ribbon(trim, &above_deck(COPING), -0.48, 0.08);
            builder.ribbon(trim, &above_deck(PARAPET), 0.08, -0.48);
            arch_stones(builder, trim);
            wall_stones(builder, stone);
            posts(builder, trim.shaded(0.85));
        });
    }
    builder.finish("bridge")
}

/// The height of the deck at `x`.
fn deck(x: f32) -> f32 {
    2.1 * (1.0 - (x / REACH).powi(2)) + 0.04
}

/// The line along the piers' feet and under the arches, from left to right.
fn underside() -> Vec<Vec2> {
    let mut line = vec![vec2(-REACH, FOOT), vec2(-11.0, FOOT)];
    for (x, radii) in ARCHES {
        line.push(vec2(x - radii.x, FOOT));
        line.extend(arch(vec2(x, SPRING), radii, STONES_IN_ARCH));
        line.push(vec2(x + radii.x, FOOT));
    }
    line.extend([vec2(11.0, FOOT), vec2(REACH, FOOT)]);
    line
}

/// A ring of light and dark stones around each arch.
fn arch_stones(builder: &mut Builder, paint: Paint) {
    for (x, radii) in ARCHES {
        let inner: Vec<Vec2> = arch(vec2(x, SPRING), radii, STONES_IN_ARCH).collect();
        let outer: Vec<Vec2> = arch(vec2(x, SPRING), radii + 0.42, STONES_IN_ARCH).collect();
        for step in 0..STONES_IN_ARCH {
            let stone = paint.shaded(if step % 2 == 0 { 1.0 } else { 0.78 });
            builder.decal(stone, &[inner[step], inner[step + 1], outer[step + 1], outer[step]], 1.0);
        }
    }
}

/// Single stones, lighter and darker, in the courses that clear the arches.
fn wall_stones(builder: &mut Builder, paint: Paint) {
    for course in 0..7 {
        let stagger = (course % 2) as f32 * 0.43;
        for x in bays(REACH - 1.0, 30).map(|x| x + stagger) {
            let y = deck(x) + 0.42 - course as f32 * 0.36;
            let clears = |&(middle, radii): &(f32, Vec2)| {
                let from_center = vec2(x - middle, y + 0.15 - SPRING);
                (from_center / (radii + vec2(0.95, 0.7))).length() > 1.0
            };
            if ARCHES.iter().all(clears) && y > SPRING && builder.random.chance(0.6) {
                let corner = |along: f32, up: f32| vec2(x + along, y + up + deck(x + along) - deck(x));
                let shape = [corner(-0.4, 0.0), corner(0.4, 0.0), corner(0.4, 0.3), corner(-0.4, 0.3)];
                let stone = paint.shaded(builder.random.between(0.65, 1.35));
                builder.decal(stone, &shape, 1.0);
            }
        }
    }
}

/// A post at each end, and one with a lamp on each pier.
fn posts(builder: &mut Builder, paint: Paint) {
    for x in [-REACH, -PIER, PIER, REACH] {
        let top = deck(x) + POST_HEIGHT;
        builder.block(paint, [x, -POST_INSET], [0.36, 0.42], [FOOT - 0.1, top]);
        if x.abs() < REACH {
            builder.at([x, top, -POST_INSET], 0.0, |builder| lamp_post(builder, LAMP_HEIGHT));
        }
    }
}
