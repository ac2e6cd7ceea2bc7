//! The buildings that rise above the roofs. Each comes with its width and depth.

use super::builder::{Builder, bays, level_ring};
use super::roofs::{PITCH, stepped_outline};
use super::{BRICK, COPPER, CREAM, IRON, OAK, Paint, SLATE, STONE, Stuff, TILE};
use crate::scene::Mesh;
use glam::{Vec2, Vec2Swizzles, vec2};

/// A sandstone church with a copper spire.
pub fn church() -> (Mesh, Vec2) {
    church_with("church", Stuff::Wall.painted(0xB08C64), |b, wall| {
        let copper = Stuff::Roof.painted(COPPER);
        b.face(wall, &level_ring(Vec2::splat(4.0), 0.0));
        b.spire(copper, 8, 3.0, 19.0);
        for corner in level_ring(Vec2::splat(3.3), 0.0) {
            b.at(corner, 0.0, |b| {
                b.lathe(wall, 6, &[(0.6, 0.0), (0.6, 2.2)]);
                b.at([0.0, 2.2, 0.0], 0.0, |b| b.spire(copper, 6, 0.65, 3.4));
            });
        }
    })
}

/// A plastered church with an onion dome.
pub fn domed_church() -> (Mesh, Vec2) {
    church_with("church with a dome", Stuff::Wall.painted(0xE8CF96), |b, wall| {
        b.hip_roof(Stuff::Roof.painted(TILE), Vec2::splat(3.7), 0.6);
        lantern(b, wall, Stuff::Roof.painted(0x7C3A2E), 2.7, 5.0);
    })
}

/// A nave along x with a tower at its +X end, on which `crown` builds.
fn church_with(name: &str, wall: Paint, crown: impl FnOnce(&mut Builder, Paint)) -> (Mesh, Vec2) {
    let (mut b, trim, roof) = (Builder::new(1), Stuff::Wall.painted(CREAM), Stuff::Roof.painted(SLATE));
    let (nave, height) = (vec2(13.0, 7.0), 13.0);
    b.at([-1.0, 0.0, 0.0], 0.0, |b| {
        b.loft(wall, nave, &[(0.25, -0.1), (0.25, 1.4), (0.0, 1.8), (0.0, height)]);
        b.at([0.0, height, 0.0], 1.0, |b| b.gable_roof(roof, wall, nave.yx(), [0.3; 2]));
        for turns in [0.0, 0.5] {
            b.around(turns, nave.y, |b| {
                for x in bays(nave.x - 0.5, 5) {
                    b.hall_window(trim, x, 3.8, vec2(2.0, 7.0));
                }
                for x in bays(nave.x + 2.0, 6) {
                    let buttress = [
                        vec2(0.0, -0.1),
                        vec2(1.3, -0.1),
                        vec2(1.3, 6.0),
                        vec2(0.7, 6.5),
                        vec2(0.7, 10.5),
                        vec2(0.0, 11.1),
                    ];
                    b.at([x, 0.0, 0.0], -1.0, |b| {
                        b.prism(
                            wall.shaded(0.85),
                            &[buttress[0], buttress[1], buttress[2], buttress[3], vec2(0.0, 6.5)],
                            -0.45,
                            0.45,
                        );
                        b.prism(
                            wall.shaded(0.85),
                            &[vec2(0.0, 6.5), buttress[3], buttress[4], buttress[5]],
                            -0.45,
                            0.45,
                        );
                    });
                }
                for x in bays(nave.x - 2.0, 3) {
                    b.at([x, height + 1.8, -2.0], 0.0, |b| b.dormer(roof, wall, 2.95));
                }
            });
        }
        b.at([-nave.x, 0.0, 0.0], 0.0, |b| {
            b.lathe(wall, 8, &[(4.6, -0.1), (4.6, 10.5)]);
            b.lathe(roof, 8, &[(4.4, 10.5), (5.0, 10.5), (5.0, 10.7), (0.0, 14.7)]);
            for side in 5..8 {
                b.around(side as f32 / 8.0, 4.6, |b| b.hall_window(trim, 0.0, 3.5, vec2(1.5, 5.5)));
            }
        });
    });
    b.at([15.0, 0.0, 0.0], 0.0, |b| {
        tower(b, wall, 3.6, 32.0);
        b.on_walls(Vec2::splat(3.6), |b, side, _| {
            if side != 3 {
                b.arched(trim, Stuff::Wood.painted(OAK), 0.0, 0.0, vec2(2.4, 4.6));
                b.hall_window(trim, 0.0, 9.6, vec2(1.7, 4.6));
            }
        });
        b.at([0.0, 32.0, 0.0], 0.0, |b| crown(b, wall));
    });
    (b.finish(name), vec2(38.0, 17.0))
}

/// A square shaft with bands, corner stones, clocks and a belfry. Its cornice reaches 0.4 beyond it.
fn tower(b: &mut Builder, wall: Paint, half_width: f32, height: f32) {
    let (half, trim) = (Vec2::splat(half_width), Stuff::Wall.painted(CREAM));
    b.loft(wall, half, &[(0.0, -0.1), (0.0, height - 0.7)]);
    b.loft(trim, half, &[(0.0, height - 0.7), (0.4, height - 0.3), (0.4, height)]);
    for y in [8.0, height - 13.0, height - 7.5] {
        b.loft(trim, half, &[(0.0, y - 0.2), (0.3, y), (0.3, y + 0.2), (0.0, y + 0.3)]);
    }
    b.on_walls(half, |b, _, half| {
        b.clock(height - 10.1, half * 0.5);
        for x in bays(half * 0.72, 2) {
            b.arched(trim, Stuff::Wood.painted(IRON), x, height - 6.3, vec2(half * 0.36, 4.4));
        }
        for course in 0..(height / 1.4) as usize - 1 {
            let (y, length) = (course as f32 * 1.4 + 0.5, if course % 2 == 0 { 0.85 } else { 0.55 });
            b.panel(trim.shaded(0.85), [-half, y, length - half, y + 0.7], 1.0);
            b.panel(trim.shaded(0.85), [half - length, y, half, y + 0.7], 1.0);
        }
    });
}

/// An eight-sided drum with lit openings, under an onion dome.
fn lantern(b: &mut Builder, wall: Paint, dome: Paint, radius: f32, height: f32) {
    b.lathe(wall, 8, &[(radius, 0.0), (radius, height)]);
    for side in 0..8 {
        let (trim, size) = (Stuff::Wall.painted(CREAM), vec2(radius * 0.36, 1.8));
        b.around(side as f32 / 8.0, radius, |b| b.hall_window(trim, 0.0, height - 2.4, size));
    }
    b.at([0.0, height, 0.0], 0.0, |b| b.onion_dome(dome, radius));
}

/// A brick hall on an arcade, with stepped gables and a clock tower.
pub fn town_hall() -> (Mesh, Vec2) {
    let (mut b, half, height) = (Builder::new(2), vec2(14.0, 6.5), 13.5);
    let (wall, trim) = (Stuff::Wall.painted(BRICK).shaded(0.85), Stuff::Wall.painted(CREAM));
    let (roof, stone) = (Stuff::Roof.painted(SLATE), Stuff::Wall.painted(STONE).shaded(1.35));
    b.at([0.0, 0.0, -1.4], 0.0, |b| b.loft(stone, half - vec2(0.0, 1.4), &[(0.0, -0.1), (0.0, 4.6)]));
    b.face(stone, &level_ring(half, 4.6).into_iter().rev().collect::<Vec<_>>());
    b.loft(wall, half, &[(0.0, 4.6), (0.0, height)]);
    b.loft(trim, half, &[(0.0, 4.4), (0.25, 4.55), (0.25, 4.8), (0.0, 4.9)]);
    b.at([0.0, height, 0.0], 1.0, |b| b.gable_roof(roof, wall, half.yx() - vec2(0.0, 0.3), [0.0; 2]));
    b.on_walls(half, |b, side, width| {
        for x in bays(width, if side % 2 == 0 { 9 } else { 4 }).filter(|x| side != 0 || x.abs() > 1.0) {
            b.hall_window(trim, x, 5.8, vec2(1.4, 3.3));
            b.window(trim, x, 10.6, vec2(1.2, 1.7));
        }
        if side != 0 {
            bays(width - 2.8, (width / 2.2) as usize)
                .for_each(|x| b.hall_window(trim, x, 1.1, vec2(1.3, 2.5)));
        }
        if side % 2 == 1 {
            b.at([0.0, height, 0.0], 0.0, |b| b.false_gable(wall, trim, &stepped_outline(width)));
            bays(3.0, 2).for_each(|x| b.window(trim, x, height + 1.0, vec2(1.1, 1.7)));
        } else {
            for x in bays(width - 1.0, 4) {
                b.at([x, height + 1.5 * PITCH + 0.2, -1.5], 0.0, |b| b.dormer(roof, trim, 2.95));
            }
        }
    });
    b.around(0.0, half.y, |b| b.arcade(stone, half.x, 9, 4.6, 0.7));
    b.around(0.0, half.y - 2.8, |b| {
        bays(half.x, 9).for_each(|x| b.hall_window(trim, x, 0.9, vec2(1.5, 2.7)))
    });
    b.at([0.0, 0.0, half.y - 1.6], 0.0, |b| {
        tower(b, wall, 2.4, 27.0);
        b.around(0.0, 2.4, |b| {
            b.arched(trim, Stuff::Wood.painted(OAK), 0.0, 0.0, vec2(2.0, 3.8));
            b.balcony(trim, 1.9, 5.2);
            b.hall_window(trim, 0.0, 9.0, vec2(1.5, 3.6));
        });
        b.at([0.0, 27.0, 0.0], 0.0, |b| {
            b.hip_roof(roof, Vec2::splat(2.5), 0.6);
            lantern(b, trim, Stuff::Roof.painted(COPPER), 1.7, 4.2);
        });
    });
    (b.finish("town hall"), vec2(28.0, 15.0))
}

/// A round tower of the old walls, with a timber gallery.
pub fn watchtower() -> (Mesh, Vec2) {
    let (mut b, stone, wood) = (Builder::new(3), Stuff::Wall.painted(STONE), Stuff::Wood.painted(0x7A5234));
    b.lathe(stone, 12, &[(5.4, -0.1), (4.6, 4.0), (4.6, 21.0), (5.6, 22.5)]);
    b.lathe(wood, 12, &[(5.6, 22.5), (5.6, 26.0)]);
    for side in 0..12 {
        let turns = side as f32 / 12.0;
        b.around(turns, 5.6, |b| b.window(Stuff::Wall.painted(CREAM), 0.0, 23.7, vec2(1.1, 1.3)));
        let y = 6.0 + (side % 3) as f32 * 4.5;
        b.around(turns, 4.6, |b| {
            b.arched(stone.shaded(1.4), Stuff::Wood.painted(IRON), 0.0, y, vec2(0.6, 2.0))
        });
    }
    b.at([0.0, 26.0, 0.0], 0.0, |b| b.spire(Stuff::Roof.painted(TILE), 12, 5.4, 14.0));
    (b.finish("watchtower"), Vec2::splat(13.0))
}
