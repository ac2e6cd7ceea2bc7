//! The buildings that rise above the roofs. Each comes with its width and depth.

use super::builder::{Builder, Wall, bays, level_ring};
use super::paint::{BRICK, COPPER, CREAM, IRON, OAK, Paint, SLATE, STONE, Substance, TILE};
use super::roofs::{DORMER_DEPTH, PITCH, stepped_outline};
use crate::scene::Mesh;
use glam::{Vec2, Vec2Swizzles, vec2};

const SANDSTONE: u32 = 0xB08C64;
const YELLOW_PLASTER: u32 = 0xE8CF96;
const RED_SHINGLE: u32 = 0x7C3A2E;
const WEATHERED_WOOD: u32 = 0x7A5234;

/// A sandstone church with a copper spire.
pub fn church() -> (Mesh, Vec2) {
    church_with("church", Substance::Wall.painted(SANDSTONE), |builder, wall| {
        let copper = Substance::Roof.painted(COPPER);
        builder.face(wall, &level_ring(Vec2::splat(4.0), 0.0));
        builder.spire(copper, 8, 3.0, 19.0);
        for corner in level_ring(Vec2::splat(3.3), 0.0) {
            builder.at(corner, 0.0, |builder| {
                builder.lathe(wall, 6, &[(0.6, 0.0), (0.6, 2.2)]);
                builder.at([0.0, 2.2, 0.0], 0.0, |builder| builder.spire(copper, 6, 0.65, 3.4));
            });
        }
    })
}

/// A plastered church with an onion dome.
pub fn domed_church() -> (Mesh, Vec2) {
    church_with("church with a dome", Substance::Wall.painted(YELLOW_PLASTER), |builder, wall| {
        builder.hip_roof(Substance::Roof.painted(TILE), Vec2::splat(3.7), 0.6);
        lantern(builder, wall, Substance::Roof.painted(RED_SHINGLE), 2.7, 5.0);
    })
}

/// A nave along x with a tower at its +X end, on which `crown` builds.
fn church_with(name: &str, wall: Paint, crown: impl FnOnce(&mut Builder, Paint)) -> (Mesh, Vec2) {
    const TOWER_HALF_WIDTH: f32 = 3.6;
    const TOWER_HEIGHT: f32 = 32.0;
    let mut builder = Builder::new(1);
    let trim = Substance::Wall.painted(CREAM);
    builder.at([-1.0, 0.0, 0.0], 0.0, |builder| nave(builder, wall));
    builder.at([15.0, 0.0, 0.0], 0.0, |builder| {
        tower(builder, wall, TOWER_HALF_WIDTH, TOWER_HEIGHT);
        builder.on_walls(Vec2::splat(TOWER_HALF_WIDTH), |builder, side, _| {
            if side != Wall::Left {
                builder.arched(trim, Substance::Wood.painted(OAK), 0.0, 0.0, vec2(2.4, 4.6));
                builder.hall_window(trim, 0.0, 9.6, vec2(1.7, 4.6));
            }
        });
        builder.at([0.0, TOWER_HEIGHT, 0.0], 0.0, |builder| crown(builder, wall));
    });
    (builder.finish(name), vec2(38.0, 17.0))
}

/// A buttressed hall along x, with an apse at its -X end.
fn nave(builder: &mut Builder, wall: Paint) {
    const HALF: Vec2 = vec2(13.0, 7.0);
    const HEIGHT: f32 = 13.0;
    const APSE_RADIUS: f32 = 4.6;
    let trim = Substance::Wall.painted(CREAM);
    let roof = Substance::Roof.painted(SLATE);
    builder.loft(wall, HALF, &[(0.25, -0.1), (0.25, 1.4), (0.0, 1.8), (0.0, HEIGHT)]);
    builder.at([0.0, HEIGHT, 0.0], 1.0, |builder| builder.gable_roof(roof, wall, HALF.yx(), [0.3; 2]));
    for turns in [0.0, 0.5] {
        builder.around(turns, HALF.y, |builder| {
            for x in bays(HALF.x - 0.5, 5) {
                builder.hall_window(trim, x, 3.8, vec2(2.0, 7.0));
            }
            for x in bays(HALF.x + 2.0, 6) {
                builder.at([x, 0.0, 0.0], -1.0, |builder| buttress(builder, wall.shaded(0.85)));
            }
            for x in bays(HALF.x - 2.0, 3) {
                builder.at([x, HEIGHT + 1.8, -2.0], 0.0, |builder| builder.dormer(roof, wall, DORMER_DEPTH));
            }
        });
    }
    builder.at([-HALF.x, 0.0, 0.0], 0.0, |builder| {
        builder.lathe(wall, 8, &[(APSE_RADIUS, -0.1), (APSE_RADIUS, 10.5)]);
        builder.lathe(roof, 8, &[(4.4, 10.5), (5.0, 10.5), (5.0, 10.7), (0.0, 14.7)]);
        for side in 5..8 {
            builder.around(side as f32 / 8.0, APSE_RADIUS, |builder| {
                builder.hall_window(trim, 0.0, 3.5, vec2(1.5, 5.5))
            });
        }
    });
}

/// Two steps that stand out along +X.
fn buttress(builder: &mut Builder, paint: Paint) {
    const HALF_THICKNESS: f32 = 0.45;
    let lower = [vec2(0.0, -0.1), vec2(1.3, -0.1), vec2(1.3, 6.0), vec2(0.7, 6.5), vec2(0.0, 6.5)];
    let upper = [vec2(0.0, 6.5), vec2(0.7, 6.5), vec2(0.7, 10.5), vec2(0.0, 11.1)];
    builder.prism(paint, &lower, -HALF_THICKNESS, HALF_THICKNESS);
    builder.prism(paint, &upper, -HALF_THICKNESS, HALF_THICKNESS);
}

/// A square shaft with bands, corner stones, clocks and a belfry. Its cornice reaches 0.4 beyond it.
fn tower(builder: &mut Builder, wall: Paint, half_width: f32, height: f32) {
    let half = Vec2::splat(half_width);
    let trim = Substance::Wall.painted(CREAM);
    builder.loft(wall, half, &[(0.0, -0.1), (0.0, height - 0.7)]);
    builder.loft(trim, half, &[(0.0, height - 0.7), (0.4, height - 0.3), (0.4, height)]);
    for y in [8.0, height - 13.0, height - 7.5] {
        builder.loft(trim, half, &[(0.0, y - 0.2), (0.3, y), (0.3, y + 0.2), (0.0, y + 0.3)]);
    }
    builder.on_walls(half, |builder, _, half| {
        builder.clock(height - 10.1, half * 0.5);
        for x in bays(half * 0.72, 2) {
            builder.arched(trim, Substance::Wood.painted(IRON), x, height - 6.3, vec2(half * 0.36, 4.4));
        }
        for course in 0..(height / 1.4) as usize - 1 {
            let y = course as f32 * 1.4 + 0.5;
            let length = if course % 2 == 0 { 0.85 } else { 0.55 };
            builder.panel(trim.shaded(0.85), [-half, y, length - half, y + 0.7], 1.0);
            builder.panel(trim.shaded(0.85), [half - length, y, half, y + 0.7], 1.0);
        }
    });
}

/// An eight-sided drum with lit openings, under an onion dome.
fn lantern(builder: &mut Builder, wall: Paint, dome: Paint, radius: f32, height: f32) {
    builder.lathe(wall, 8, &[(radius, 0.0), (radius, height)]);
    for side in 0..8 {
        let trim = Substance::Wall.painted(CREAM);
        let size = vec2(radius * 0.36, 1.8);
        builder
            .around(side as f32 / 8.0, radius, |builder| builder.hall_window(trim, 0.0, height - 2.4, size));
    }
    builder.at([0.0, height, 0.0], 0.0, |builder| builder.onion_dome(dome, radius));
}

/// A brick hall on an arcade, with stepped gables and a clock tower.
pub fn town_hall() -> (Mesh, Vec2) {
    let mut builder = Builder::new(2);
    let half = vec2(14.0, 6.5);
    let height = 13.5;
    let wall = Substance::Wall.painted(BRICK).shaded(0.85);
    let trim = Substance::Wall.painted(CREAM);
    let roof = Substance::Roof.painted(SLATE);
    let stone = Substance::Wall.painted(STONE).shaded(1.35);
    builder.at([0.0, 0.0, -1.4], 0.0, |builder| {
        builder.loft(stone, half - vec2(0.0, 1.4), &[(0.0, -0.1), (0.0, 4.6)])
    });
    builder.face(stone, &level_ring(half, 4.6).into_iter().rev().collect::<Vec<_>>());
    builder.loft(wall, half, &[(0.0, 4.6), (0.0, height)]);
    builder.loft(trim, half, &[(0.0, 4.4), (0.25, 4.55), (0.25, 4.8), (0.0, 4.9)]);
    builder.at([0.0, height, 0.0], 1.0, |builder| {
        builder.gable_roof(roof, wall, half.yx() - vec2(0.0, 0.3), [0.0; 2])
    });
    builder.on_walls(half, |builder, side, width| {
        let count = if side.is_side() { 4 } else { 9 };
        let clears_tower = |x: &f32| side != Wall::Front || x.abs() > 1.0;
        for x in bays(width, count).filter(clears_tower) {
            builder.hall_window(trim, x, 5.8, vec2(1.4, 3.3));
            builder.window(trim, x, 10.6, vec2(1.2, 1.7));
        }
        if side != Wall::Front {
            bays(width - 2.8, (width / 2.2) as usize)
                .for_each(|x| builder.hall_window(trim, x, 1.1, vec2(1.3, 2.5)));
        }
        if side.is_side() {
            builder.at([0.0, height, 0.0], 0.0, |builder| {
                builder.false_gable(wall, trim, &stepped_outline(width))
            });
            bays(3.0, 2).for_each(|x| builder.window(trim, x, height + 1.0, vec2(1.1, 1.7)));
        } else {
            for x in bays(width - 1.0, 4) {
                builder.at([x, height + 1.5 * PITCH + 0.2, -1.5], 0.0, |builder| {
                    builder.dormer(roof, trim, DORMER_DEPTH)
                });
            }
        }
    });
    builder.around(0.0, half.y, |builder| builder.arcade(stone, half.x, 9, 4.6, 0.7));
    builder.around(0.0, half.y - 2.8, |builder| {
        bays(half.x, 9).for_each(|x| builder.hall_window(trim, x, 0.9, vec2(1.5, 2.7)))
    });
    builder.at([0.0, 0.0, half.y - 1.6], 0.0, |builder| clock_tower(builder, wall, trim, roof));
    (builder.finish("town hall"), vec2(28.0, 15.0))
}

fn clock_tower(builder: &mut Builder, wall: Paint, trim: Paint, roof: Paint) {
    const HALF_WIDTH: f32 = 2.4;
    const HEIGHT: f32 = 27.0;
    tower(builder, wall, HALF_WIDTH, HEIGHT);
    builder.around(0.0, HALF_WIDTH, |builder| {
        builder.arched(trim, Substance::Wood.painted(OAK), 0.0, 0.0, vec2(2.0, 3.8));
        builder.balcony(trim, 1.9, 5.2);
        builder.hall_window(trim, 0.0, 9.0, vec2(1.5, 3.6));
    });
    builder.at([0.0, HEIGHT, 0.0], 0.0, |builder| {
        builder.hip_roof(roof, Vec2::splat(2.5), 0.6);
        lantern(builder, trim, Substance::Roof.painted(COPPER), 1.7, 4.2);
    });
}

/// A round tower of the old walls, with a timber gallery.
pub fn watchtower() -> (Mesh, Vec2) {
    let mut builder = Builder::new(3);
    let stone = Substance::Wall.painted(STONE);
    let wood = Substance::Wood.painted(WEATHERED_WOOD);
    builder.lathe(stone, 12, &[(5.4, -0.1), (4.6, 4.0), (4.6, 21.0), (5.6, 22.5)]);
    builder.lathe(wood, 12, &[(5.6, 22.5), (5.6, 26.0)]);
    for side in 0..12 {
        let turns = side as f32 / 12.0;
        builder.around(turns, 5.6, |builder| {
            builder.window(Substance::Wall.painted(CREAM), 0.0, 23.7, vec2(1.1, 1.3))
        });
        let y = 6.0 + (side % 3) as f32 * 4.5;
        builder.around(turns, 4.6, |builder| {
            builder.arched(stone.shaded(1.4), Substance::Wood.painted(IRON), 0.0, y, vec2(0.6, 2.0))
        });
    }
    builder.at([0.0, 26.0, 0.0], 0.0, |builder| builder.spire(Substance::Roof.painted(TILE), 12, 5.4, 14.0));
    (builder.finish("watchtower"), Vec2::splat(13.0))
}
