//! Everything of a house above its walls, which end at y = 0 here.

use super::builder::{Builder, bays};
use super::house::{Feature, House, Paints, Roof};
use super::paint::{GLASS, OAK, Substance};
use super::roofs::{DORMER_DEPTH, PITCH, bell_outline, stepped_outline};
use glam::{Vec2, Vec2Swizzles, vec2};

/// The dormers of one slope.
struct Dormers {
    count: usize,
    /// Half of the width that they share.
    spread: f32,
    /// The height of their sills, and how far those are behind the wall.
    y: f32,
    inset: f32,
}

pub(super) fn attic(house: &House, builder: &mut Builder, paints: &Paints) {
    let half = house.size / 2.0;
    match house.roof {
        Roof::Gable | Roof::Stepped | Roof::Bell => gable_to_street(house, builder, paints, half),
        Roof::Eaves | Roof::CrossGable => {
            builder.at([0.0; 3], 1.0, |builder| {
                builder.gable_roof(paints.roof, paints.wall, half.yx(), [0.25; 2]);
                for turns in [0.0, 0.5] {
                    builder.around(turns, half.x, |builder| gable_face(house, builder, paints, half.y));
                }
            });
            builder.chimney([half.x * 0.6, -0.9], [1.0, half.y * PITCH + 1.0]);
        }
        Roof::Hip => {
            let ridge = builder.hip_roof(paints.roof, half, PITCH * 0.9);
            builder.chimney([-half.x * 0.35, -1.2], [1.0, ridge + 0.5]);
        }
        Roof::Mansard => {
            let ridge = builder.mansard_roof(paints.roof, half);
            for side in [-1.0, 1.0] {
                builder.chimney([side * (half.x - 1.9), -side], [2.5, ridge + 0.4]);
            }
        }
    }
    if house.roof == Roof::CrossGable {
        let wing = vec2(half.x * 0.42, half.y / 2.0 + 0.1);
        builder.at([0.0, 0.0, wing.y], 0.0, |builder| {
            builder.loft(paints.wall, wing, &[(-0.2, -0.4), (0.0, -0.2), (0.0, 1.6)])
        });
        builder.at([0.0, 1.6, wing.y], 0.0, |builder| {
            builder.gable_roof(paints.roof, paints.wall, wing, [0.0, 0.45])
        });
        builder.around(0.0, wing.y * 2.0, |builder| builder.window(paints.trim, 0.0, 0.6, vec2(1.3, 1.4)));
    }
    if house.has(Feature::Dormers) {
        dormers(house, builder, paints, half);
    }
}

fn gable_to_street(house: &House, builder: &mut Builder, paints: &Paints, half: Vec2) {
    let outline = match house.roof {
        Roof::Stepped => stepped_outline(half.x),
        Roof::Bell => bell_outline(half.x),
        _ => Vec::new(),
    };
    if outline.is_empty() {
        builder.gable_roof(paints.roof, paints.wall, half, [0.4, 0.65]);
    } else {
        builder.at([0.0, 0.0, -0.15], 0.0, |builder| {
            builder.gable_roof(paints.roof, paints.wall, half - vec2(0.0, 0.15), [0.4, 0.0])
        });
        builder.around(0.0, half.y, |builder| {
            builder.false_gable(paints.wall, paints.trim, &outline);
            builder.ledge(paints.trim, [-half.x, -0.08, half.x, 0.08], 0.14);
            builder.disc(paints.trim, vec2(0.0, half.x * 1.02), 0.42, 1.0);
            builder.disc(Substance::Window.painted(GLASS), vec2(0.0, half.x * 1.02), 0.28, 2.0);
        });
    }
    for turns in [0.0, 0.5] {
        builder.around(turns, half.y, |builder| gable_face(house, builder, paints, half.x));
    }
    builder.chimney([half.x * 0.4, -half.y * 0.3], [1.0, half.x * PITCH + 0.7]);
}

fn gable_face(house: &House, builder: &mut Builder, paints: &Paints, half: f32) {
    let rise = half * PITCH;
    let count = if half > 4.0 && !house.has(Feature::Timbers) { 2 } else { 1 };
    bays(2.0, count).for_each(|x| builder.window(paints.trim, x, 0.55, vec2(0.95, 1.2)));
    if house.has(Feature::Timbers) {
        let oak = Substance::Wood.painted(OAK);
        let collar = 2.05;
        let reach = (rise - collar) / PITCH;
        builder.panel(oak, [-reach, collar - 0.09, reach, collar + 0.09], 2.0);
        builder.panel(oak, [-0.09, collar, 0.09, rise - 0.1], 1.0);
        for side in [-1.0, 1.0] {
            builder.stroke(oak, vec2(side * 0.85, 0.0), vec2(side * 0.85, collar), 0.18, 3.0);
            builder.stroke(oak, vec2(side * half * 0.7, 0.05), vec2(side * 0.9, collar * 0.8), 0.16, 1.0);
        }
    }
}

fn dormers(house: &House, builder: &mut Builder, paints: &Paints, half: Vec2) {
    builder.on_walls(half, |builder, side, width| {
        let row = match (house.roof, side.is_side()) {
            (Roof::Mansard, false) => {
                Dormers { count: house.bays.min(4), spread: width - 0.9, y: 0.45, inset: 0.0 }
            }
            (Roof::Eaves, false) => {
                Dormers { count: house.bays.div_ceil(2), spread: width - 0.4, y: 1.05, inset: 1.0 }
            }
            (Roof::Hip, _) => Dormers { count: 1, spread: width, y: 1.25, inset: 1.1 },
            (Roof::Gable | Roof::Stepped | Roof::Bell, true) => {
                Dormers { count: 2, spread: width * 0.8, y: 0.75, inset: 0.7 }
            }
            _ => return,
        };
        let depth = if house.roof == Roof::Mansard { 1.1 } else { DORMER_DEPTH };
        for x in bays(row.spread, row.count) {
            builder
                .at([x, row.y, -row.inset], 0.0, |builder| builder.dormer(paints.roof, paints.wall, depth));
        }
    });
}
