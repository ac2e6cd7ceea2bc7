//! What furnishes the streets and the canal.

use super::builder::{Builder, Wall, bays, level_ring};
use super::paint::{CREAM, GLOW, IRON, OAK, PAVING, Paint, STONE, Substance};
use crate::city::plan::CANAL_HALF_WIDTH;
use crate::scene::Mesh;
use glam::{Vec2, Vec3, vec2, vec3};
use std::f32::consts::TAU;

/// In metres.
pub const LAMP_POST_HEIGHT: f32 = 3.4;

/// The height of pavements above the street.
pub const KERB_HEIGHT: f32 = 0.15;
/// The size of [`pavement`], which is stretched to each block.
pub const PAVEMENT_SIZE: Vec2 = vec2(70.0, 50.0);
/// The length of [`quay`], which is stretched to each block.
pub const QUAY_LENGTH: f32 = 76.0;
pub const WATER_LEVEL: f32 = -1.7;

const QUAY_STONE: u32 = 0x8C7C6A;
const ICE: u32 = 0xA8C4CC;
const HULL: u32 = 0x2E4A5C;
const CABIN: u32 = 0xA8402E;

/// The raised ground of a block, with its top at y = 0.
pub fn pavement() -> Mesh {
    let mut builder = Builder::new(0);
    let paint = Substance::Ground.painted(PAVING);
    let half = PAVEMENT_SIZE / 2.0;
    let ring = |y: f32| {
        let corners = level_ring(half, y);
        let cut = |corner: usize, toward: usize| corners[corner].move_towards(corners[toward % 4], 1.4);
        (0..4).flat_map(|corner| [cut(corner, corner + 3), cut(corner, corner + 1)]).collect::<Vec<_>>()
    };
    builder.skin(paint, &[ring(-KERB_HEIGHT - 0.05), ring(0.0)]);
    builder.face(paint, &ring(0.0));
    builder.finish("pavement")
}

pub fn lamp() -> Mesh {
    let mut builder = Builder::new(0);
    lamp_post(&mut builder, LAMP_POST_HEIGHT);
    builder.finish("lamp")
}

/// Where the flame of a post this high is.
pub fn lantern_of_post(height: f32) -> Vec3 {
    Vec3::Y * (height + 0.3)
}

pub(super) fn lamp_post(builder: &mut Builder, height: f32) {
    let iron = Substance::Metal.painted(IRON);
    builder.lathe(iron, 6, &[(0.13, 0.0), (0.11, 0.8), (0.055, 1.0), (0.04, height - 0.2), (0.14, height)]);
    builder.at([0.0, height, 0.0], 0.0, |builder| {
        builder.lathe(Substance::Lantern.painted(CREAM), 4, &[(0.0, 0.0), (0.12, 0.0), (0.22, 0.52)]);
        builder.lathe(iron, 4, &[(0.0, 0.52), (0.3, 0.52), (0.3, 0.57), (0.05, 0.74), (0.0, 1.05)]);
    });
}

pub fn fountain() -> Mesh {
    let mut builder = Builder::new(0);
    let stone = Substance::Wall.painted(STONE);
    builder.lathe(
        stone,
        8,
        &[(3.0, 0.0), (3.0, 0.9), (2.5, 0.9), (2.5, 0.4), (0.5, 0.4), (0.35, 2.0), (1.4, 2.5), (1.4, 2.65)],
    );
    builder.lathe(stone, 8, &[(1.4, 2.65), (0.25, 2.65), (0.18, 3.9), (0.6, 4.2), (0.0, 4.5)]);
    builder.finish("fountain")
}

/// Two market stalls, open toward +Z.
pub fn stalls() -> [Mesh; 2] {
    [("red stall", 0x9A302A), ("larch stall", 0x9A6A3C)].map(|(name, color)| {
        let mut builder = Builder::new(0);
        let wood = Substance::Wood.painted(color);
        let half = vec2(1.8, 1.3);
        builder.loft(wood, half, &[(0.0, 0.0), (0.0, 2.6)]);
        builder.at([0.0, 2.6, 0.0], 0.0, |builder| {
            builder.gable_roof(Substance::Roof.painted(OAK), wood, half, [0.3, 0.7])
        });
        builder.on_walls(half, |builder, side, width| {
            if side != Wall::Back {
                builder.panel(Substance::Light.painted(GLOW), [0.3 - width, 1.25, width - 0.3, 2.3], 1.0);
                builder.ledge(Substance::Wood.painted(OAK), [0.1 - width, 1.1, width - 0.1, 1.2], 0.4);
                bays(width - 0.3, 4)
                    .for_each(|x| builder.panel(wood.shaded(0.5), [x - 0.16, 1.2, x + 0.16, 1.6], 2.0));
            }
        });
        builder.finish(name)
    })
}

/// The +Z bank of the canal: a walk with bollards, a wall of dressed stone, a shelf of ice, and floes.
pub fn quay() -> Mesh {
    let mut builder = Builder::new(5);
    let half = QUAY_LENGTH / 2.0;
    let iron = Substance::Metal.painted(IRON);
    let ice = Substance::Ground.painted(ICE);
    builder.block(
        Substance::Ground.painted(PAVING),
        [0.0, CANAL_HALF_WIDTH + 1.3],
        [half, 1.55],
        [-0.15, KERB_HEIGHT],
    );
    builder.at([0.0, 0.0, CANAL_HALF_WIDTH], 2.0, |builder| {
        dressed_stones(builder, half);
        for x in bays(half, 16) {
            let bollard = [(0.11, 0.0), (0.08, 0.85), (0.13, 0.95), (0.0, 1.08)];
            builder.at([x, 0.0, -0.2], 0.0, |builder| builder.lathe(iron, 6, &bollard));
        }
        ice_shelf(builder, ice, half);
        for x in bays(half - 6.0, 11) {
            floe(builder, ice, x);
        }
    });
    builder.finish("quay")
}

fn dressed_stones(builder: &mut Builder, half: f32) {
    for course in 0..3 {
        let y = WATER_LEVEL + course as f32 * 0.52;
        let stagger = if course == 1 { 0.37 } else { -0.37 };
        for x in bays(half - 0.7, 50).map(|x| x + stagger) {
            let paint = Substance::Wall.painted(QUAY_STONE).shaded(builder.random.between(0.65, 1.3));
            builder.panel(paint, [x - 0.71, y, x + 0.71, y + 0.47], 1.0);
        }
    }
}

fn ice_shelf(builder: &mut Builder, ice: Paint, half: f32) {
    const STEPS: usize = 48;
    const STEPS_PER_SWELL: f32 = 16.0;
    let point = |step: usize| {
        let x = half * (step as f32 / (STEPS / 2) as f32 - 1.0);
        let swell = (step as f32 * TAU / STEPS_PER_SWELL).sin() * 0.6;
        // The ends must meet the next quay's.
        let jag = if step.is_multiple_of(STEPS) { 0.0 } else { builder.random.between(-0.3, 0.3) };
        vec3(x, WATER_LEVEL + 0.08, 1.6 + swell + jag)
    };
    let edge: Vec<Vec3> = (0..=STEPS).map(point).collect();
    let down = Vec3::NEG_Y * 0.15;
    for &[left, right] in edge.array_windows() {
        builder.face(ice, &[left, right, right.with_z(0.0), left.with_z(0.0)]);
        builder.face(ice, &[left + down, right + down, right, left]);
    }
}

/// A slab of ice that drifts near `x`.
fn floe(builder: &mut Builder, ice: Paint, x: f32) {
    const CORNERS: u8 = 7;
    let center = vec3(x + builder.random.between(-1.5, 1.5), WATER_LEVEL, builder.random.between(5.9, 7.0));
    let size = builder.random.between(0.35, 1.0);
    let corner = |index: u8| {
        let direction = Vec2::from_angle(-f32::from(index) * TAU / f32::from(CORNERS));
        direction * vec2(1.5, 0.9) * size * builder.random.between(0.75, 1.0)
    };
    let outline: Vec<Vec2> = (0..CORNERS).map(corner).collect();
    let ring = |y: f32| outline.iter().map(|corner| center + vec3(corner.x, y, corner.y)).collect::<Vec<_>>();
    builder.skin(ice, &[ring(-0.05), ring(0.07)]);
    builder.face(ice, &ring(0.07));
}

/// A houseboat along z, floating at y = 0.
pub fn boat() -> Mesh {
    let mut builder = Builder::new(9);
    let hull = Substance::Wood.painted(HULL);
    let cabin = Substance::Wood.painted(CABIN);
    let outline = [(0.0, 5.2), (0.95, 3.9), (1.35, 2.0), (1.35, -3.2), (0.85, -4.4)];
    let ring = |scale: f32, y: f32| {
        let port = outline.iter().skip(1).rev().map(|&(x, z)| (-x, z));
        outline.into_iter().chain(port).map(|(x, z)| vec3(x * scale, y, z * scale.sqrt())).collect::<Vec<_>>()
    };
    builder.skin(hull, &[ring(0.75, -0.1), ring(1.0, 0.6)]);
    builder.skin(Substance::Wood.painted(CREAM), &[ring(1.0, 0.6), ring(1.04, 0.8)]);
    builder.face(Substance::Wood.painted(OAK), &ring(1.04, 0.8));
    builder.at([0.0, 0.0, -0.8], 0.0, |builder| {
        let half = vec2(0.9, 2.1);
        builder.loft(cabin, half, &[(0.0, 0.8), (0.0, 2.0)]);
        builder.at([0.0, 2.0, 0.0], 0.0, |builder| {
            _ = builder.hip_roof(Substance::Roof.painted(OAK), half - 0.3, 0.25)
        });
        builder.on_walls(half, |builder, side, width| {
            let count = if side.is_side() { 3 } else { 1 };
            bays(width, count)
                .for_each(|x| builder.plain_window(Substance::Wood.painted(CREAM), x, 1.3, vec2(0.7, 0.45)));
        });
        builder.at([0.3, 0.0, 1.0], 0.0, |builder| {
            builder.lathe(Substance::Metal.painted(IRON), 5, &[(0.08, 2.0), (0.08, 3.1), (0.0, 3.1)])
        });
    });
    builder.finish("boat")
}
