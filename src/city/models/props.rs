//! What furnishes the streets and the canal.

use super::builder::{Builder, arch, bays, level_ring};
use super::{CREAM, GLOW, IRON, OAK, STONE, Stuff};
use crate::city::plan::CANAL_HALF_WIDTH;
use crate::scene::Mesh;
use glam::{Vec2, Vec3, vec2, vec3};
use std::f32::consts::TAU;

/// The height of pavements above the street.
pub const KERB_HEIGHT: f32 = 0.15;
/// The size of [`pavement`], which is stretched to each block.
pub const PAVEMENT_SIZE: Vec2 = vec2(70.0, 50.0);
/// The length of [`quay`], which is stretched to each block.
pub const QUAY_LENGTH: f32 = 76.0;
pub const WATER_LEVEL: f32 = -1.7;

/// The raised ground of a block, with its top at y = 0.
pub fn pavement() -> Mesh {
    let (mut b, paint, half) = (Builder::new(0), Stuff::Ground.painted(0x9A9286), PAVEMENT_SIZE / 2.0);
    let ring = |y: f32| {
        let corners = level_ring(half, y);
        let cut = |corner: usize, toward: usize| corners[corner].move_towards(corners[toward % 4], 1.4);
        (0..4).flat_map(|corner| [cut(corner, corner + 3), cut(corner, corner + 1)]).collect::<Vec<_>>()
    };
    b.skin(paint, &[ring(-KERB_HEIGHT - 0.05), ring(0.0)]);
    b.face(paint, &ring(0.0));
    b.finish("pavement")
}

pub fn lamp() -> Mesh {
    let mut b = Builder::new(0);
    lamp_post(&mut b, 3.4);
    b.finish("lamp")
}

fn lamp_post(b: &mut Builder, height: f32) {
    let iron = Stuff::Metal.painted(IRON);
    b.lathe(iron, 6, &[(0.13, 0.0), (0.11, 0.8), (0.055, 1.0), (0.04, height - 0.2), (0.14, height)]);
    b.at([0.0, height, 0.0], 0.0, |b| {
        b.lathe(Stuff::Light.painted(GLOW), 4, &[(0.0, 0.0), (0.12, 0.0), (0.22, 0.52)]);
        b.lathe(iron, 4, &[(0.0, 0.52), (0.3, 0.52), (0.3, 0.57), (0.05, 0.74), (0.0, 1.05)]);
    });
}

pub fn fountain() -> Mesh {
    let (mut b, stone) = (Builder::new(0), Stuff::Wall.painted(STONE));
    b.lathe(
        stone,
        8,
        &[(3.0, 0.0), (3.0, 0.9), (2.5, 0.9), (2.5, 0.4), (0.5, 0.4), (0.35, 2.0), (1.4, 2.5), (1.4, 2.65)],
    );
    b.lathe(stone, 8, &[(1.4, 2.65), (0.25, 2.65), (0.18, 3.9), (0.6, 4.2), (0.0, 4.5)]);
    b.finish("fountain")
}

/// Two market stalls, open toward +Z.
pub fn stalls() -> [Mesh; 2] {
    [("red stall", 0x9A302A), ("larch stall", 0x9A6A3C)].map(|(name, color)| {
        let (mut b, wood, half) = (Builder::new(0), Stuff::Wood.painted(color), vec2(1.8, 1.3));
        b.loft(wood, half, &[(0.0, 0.0), (0.0, 2.6)]);
        b.at([0.0, 2.6, 0.0], 0.0, |b| b.gable_roof(Stuff::Roof.painted(OAK), wood, half, [0.3, 0.7]));
        b.on_walls(half, |b, side, width| {
            if side != 2 {
                b.panel(Stuff::Light.painted(GLOW), [0.3 - width, 1.25, width - 0.3, 2.3], 1.0);
                b.ledge(Stuff::Wood.painted(OAK), [0.1 - width, 1.1, width - 0.1, 1.2], 0.4);
                bays(width - 0.3, 4)
                    .for_each(|x| b.panel(wood.shaded(0.5), [x - 0.16, 1.2, x + 0.16, 1.6], 2.0));
            }
        });
        b.finish(name)
    })
}

/// A humped stone bridge of three arches that spans the canal along x.
pub fn bridge() -> Mesh {
    const REACH: f32 = CANAL_HALF_WIDTH + 6.0;
    const HALF_WIDTH: f32 = 2.6;
    let (mut b, stone, trim) =
        (Builder::new(0), Stuff::Wall.painted(0x927A62), Stuff::Wall.painted(0xBAAC92));
    let (foot, spring) = (WATER_LEVEL - 0.2, WATER_LEVEL + 0.5);
    let arches = [(-5.7, vec2(1.9, 1.7)), (0.0, vec2(3.0, 2.6)), (5.7, vec2(1.9, 1.7))];
    let mut lower = vec![vec2(-REACH, foot), vec2(-11.0, foot)];
    for (x, radii) in arches {
        lower.push(vec2(x - radii.x, foot));
        lower.extend(arch(vec2(x, spring), radii, 10));
        lower.push(vec2(x + radii.x, foot));
    }
    lower.extend([vec2(11.0, foot), vec2(REACH, foot)]);
    let deck = |x: f32| 2.1 * (1.0 - (x / REACH).powi(2)) + 0.04;
    let line = |lift: f32| lower.iter().map(|point| point.with_y(deck(point.x) + lift)).collect::<Vec<_>>();
    b.ribbon(stone.shaded(0.7), &lower, HALF_WIDTH, -HALF_WIDTH);
    b.ribbon(Stuff::Ground.painted(0x9A9286), &line(0.0), 0.4 - HALF_WIDTH, HALF_WIDTH - 0.4);
    for turns in [0.0, 0.5] {
        b.around(turns, HALF_WIDTH, |b| {
            b.wall_between(stone, &lower, &line(0.75), -0.4, 0.0);
            b.wall_between(trim, &line(0.75), &line(0.92), -0.48, 0.08);
            b.ribbon(trim, &line(0.92), -0.48, 0.08);
            b.ribbon(trim, &line(0.75), 0.08, -0.48);
            for (x, radii) in arches {
                let [inner, outer] =
                    [0.0, 0.42].map(|ring| arch(vec2(x, spring), radii + ring, 10).collect::<Vec<_>>());
                for step in 0..10 {
                    let stone = trim.shaded(if step % 2 == 0 { 1.0 } else { 0.78 });
                    b.decal(stone, &[inner[step], inner[step + 1], outer[step + 1], outer[step]], 1.0);
                }
            }
            // Single stones, lighter and darker, in the courses that clear the arches.
            for course in 0..7 {
                for x in bays(REACH - 1.0, 30).map(|x| x + (course % 2) as f32 * 0.43) {
                    let y = deck(x) + 0.42 - course as f32 * 0.36;
                    let clears = |&(middle, radii): &(f32, Vec2)| {
                        (vec2(x - middle, y + 0.15 - spring) / (radii + vec2(0.95, 0.7))).length() > 1.0
                    };
                    if arches.iter().all(clears) && y > spring && b.random.chance(0.6) {
                        let corner =
                            |along: f32, up: f32| vec2(x + along, y + up + deck(x + along) - deck(x));
                        let paint = stone.shaded(b.random.between(0.65, 1.35));
                        b.decal(
                            paint,
                            &[corner(-0.4, 0.0), corner(0.4, 0.0), corner(0.4, 0.3), corner(-0.4, 0.3)],
                            1.0,
                        );
                    }
                }
            }
            for x in [-REACH, -3.4, 3.4, REACH] {
                b.block(trim.shaded(0.85), [x, -0.15], [0.36, 0.42], [foot - 0.1, deck(x) + 1.2]);
                if x.abs() < REACH {
                    b.at([x, deck(x) + 1.2, -0.15], 0.0, |b| lamp_post(b, 2.2));
                }
            }
        });
    }
    b.finish("bridge")
}

/// The +Z bank of the canal: a walk with bollards, a wall of dressed stone, a shelf of ice, and floes.
pub fn quay() -> Mesh {
    let (mut b, half) = (Builder::new(5), QUAY_LENGTH / 2.0);
    let (stone, iron) = (Stuff::Wall.painted(0x8C7C6A), Stuff::Metal.painted(IRON));
    b.block(
        Stuff::Ground.painted(0x9A9286),
        [0.0, CANAL_HALF_WIDTH + 1.3],
        [half, 1.55],
        [-0.15, KERB_HEIGHT],
    );
    b.at([0.0, 0.0, CANAL_HALF_WIDTH], 2.0, |b| {
        for course in 0..3 {
            let y = WATER_LEVEL + course as f32 * 0.52;
            for x in bays(half - 0.7, 50).map(|x| x + if course == 1 { 0.37 } else { -0.37 }) {
                let paint = stone.shaded(b.random.between(0.65, 1.3));
                b.panel(paint, [x - 0.71, y, x + 0.71, y + 0.47], 1.0);
            }
        }
        for x in bays(half, 16) {
            b.at([x, 0.0, -0.2], 0.0, |b| {
                b.lathe(iron, 6, &[(0.11, 0.0), (0.08, 0.85), (0.13, 0.95), (0.0, 1.08)])
            });
        }
        let edge: Vec<Vec3> = (0..=48)
            .map(|step| {
                let x = half * (step as f32 / 24.0 - 1.0);
                let swell = (step as f32 * TAU / 16.0).sin() * 0.6;
                vec3(
                    x,
                    WATER_LEVEL + 0.08,
                    1.6 + swell + if step % 48 == 0 { 0.0 } else { b.random.between(-0.3, 0.3) },
                )
            })
            .collect();
        let ice = Stuff::Ground.painted(0xA8C4CC);
        for pair in edge.windows(2) {
            let (left, right, down) = (pair[0], pair[1], Vec3::NEG_Y * 0.15);
            b.face(ice, &[left, right, right.with_z(0.0), left.with_z(0.0)]);
            b.face(ice, &[left + down, right + down, right, left]);
        }
        for x in bays(half - 6.0, 11) {
            let (center, size) = (
                vec3(x + b.random.between(-1.5, 1.5), WATER_LEVEL, b.random.between(5.9, 7.0)),
                b.random.between(0.35, 1.0),
            );
            let corner = |index: u8| {
                Vec2::from_angle(-f32::from(index) * TAU / 7.0)
                    * vec2(1.5, 0.9)
                    * size
                    * b.random.between(0.75, 1.0)
            };
            let floe: Vec<Vec2> = (0..7).map(corner).collect();
            let rings =
                [-0.05, 0.07].map(|y| floe.iter().map(|at| center + vec3(at.x, y, at.y)).collect::<Vec<_>>());
            b.skin(ice, &rings);
            b.face(ice, &rings[1]);
        }
    });
    b.finish("quay")
}

/// A houseboat along z, floating at y = 0.
pub fn boat() -> Mesh {
    let (mut b, hull, cabin) =
        (Builder::new(9), Stuff::Wood.painted(0x2E4A5C), Stuff::Wood.painted(0xA8402E));
    let outline = [(0.0, 5.2), (0.95, 3.9), (1.35, 2.0), (1.35, -3.2), (0.85, -4.4)];
    let ring = |scale: f32, y: f32| {
        let port = outline.iter().skip(1).rev().map(|&(x, z)| (-x, z));
        outline.into_iter().chain(port).map(|(x, z)| vec3(x * scale, y, z * scale.sqrt())).collect::<Vec<_>>()
    };
    b.skin(hull, &[ring(0.75, -0.1), ring(1.0, 0.6)]);
    b.skin(Stuff::Wood.painted(CREAM), &[ring(1.0, 0.6), ring(1.04, 0.8)]);
    b.face(Stuff::Wood.painted(OAK), &ring(1.04, 0.8));
    b.at([0.0, 0.0, -0.8], 0.0, |b| {
        let half = vec2(0.9, 2.1);
        b.loft(cabin, half, &[(0.0, 0.8), (0.0, 2.0)]);
        b.at([0.0, 2.0, 0.0], 0.0, |b| _ = b.hip_roof(Stuff::Roof.painted(OAK), half - 0.3, 0.25));
        b.on_walls(half, |b, side, width| {
            bays(width, 1 + side % 2 * 2)
                .for_each(|x| b.plain_window(Stuff::Wood.painted(CREAM), x, 1.3, vec2(0.7, 0.45)));
        });
        b.at([0.3, 0.0, 1.0], 0.0, |b| {
            b.lathe(Stuff::Metal.painted(IRON), 5, &[(0.08, 2.0), (0.08, 3.1), (0.0, 3.1)])
        });
    });
    b.finish("boat")
}
