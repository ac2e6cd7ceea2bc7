//! A building up to its eaves.

use super::design::Design;
use super::facades::{BAYS, Facade, PLASTER_BRIGHTNESS, STOREYS};
use super::shell::{Facing, Finish, Shell};
use crate::city::models::Substance;
use crate::place::map::Rectangle;
use crate::place::polygon::edges_of;
use glam::{DVec2, Vec2};

/// These are metres.
const POST_WIDTH: f64 = 0.25;
const POST_INSET: f64 = 0.4;
const MIN_POST_SPACING: f64 = 3.0;
/// A wall that is narrower than this share of a bay has no windows.
const MIN_BAY_SHARE: f64 = 0.65;

impl Design {
    /// That of walls without windows, which matches the plaster of those with.
    pub fn blank_wall(&self) -> Finish {
        Finish { material: Substance::Wall as u32, color: self.wall_color * PLASTER_BRIGHTNESS }
    }
}

/// `first_facade` is the material of the first [`Facade`].
pub fn add(shell: &mut Shell, design: &Design, first_facade: u32) {
    // Each building starts at another bay, so that other windows are lit. Its walls go on where the last one
    // ended, so that they share their corners. The texture runs against the outline.
    let mut bay = design.random.fork(0).between(0.0, BAYS as f32).floor();
    for edge in design.footprint.edges() {
        let Some(facade) = design.facade else {
            shell.wall(design.blank_wall(), edge, [design.bottom, design.eaves]);
            continue;
        };
        let bays = edge[0].distance(edge[1]) / facade.bay_width();
        // Between two bays there is only plaster.
        let bays = if bays < MIN_BAY_SHARE { 0.0 } else { bays.round() as f32 };
        let finish = Finish { material: first_facade + facade as u32, color: design.wall_color };
        add_storeys(shell, design, facade, finish, edge, [bay - bays, bay]);
        bay -= bays;
    }
    if design.is_raised {
        shell.drape(design.blank_wall(), &design.footprint.rings, Facing::Down, |_| design.bottom);
    }
    if design.has_posts {
        add_posts(shell, design);
    }
}

/// The texture has a ground floor and some storeys over it. A taller wall repeats the latter.
fn add_storeys(
    shell: &mut Shell,
    design: &Design,
    facade: Facade,
    finish: Finish,
    edge: [DVec2; 2],
    bays: [f32; 2],
) {
    let storeys = facade.storeys(design.storeys);
    let storey_height = (design.eaves - design.floor) / storeys as f64;
    let uv = |bay: f32, row: f64| Vec2::new(bay / BAYS as f32, 1.0 - row as f32 / STOREYS as f32);
    let mut done = 0;
    while done < storeys {
        let first_row = usize::from(done > 0 || design.is_raised);
        let count = (storeys - done).min(STOREYS - first_row);
        let [start, end] = [done, done + count].map(|storey| design.floor + storey as f64 * storey_height);
        // Below its last row the texture goes on as a plinth.
        let low = if done == 0 { design.bottom } else { start };
        let rows = [first_row as f64 - (start - low) / storey_height, (first_row + count) as f64];
        done += count;
        let high = if done == storeys { design.eaves } else { end };
        shell.facade(finish, edge, [low, high], [uv(bays[0], rows[0]), uv(bays[1], rows[1])]);
    }
}

fn add_posts(shell: &mut Shell, design: &Design) {
    let mut last = DVec2::INFINITY;
    for &corner in design.footprint.grown(-POST_INSET).outline() {
        if corner.distance(last) >= MIN_POST_SPACING {
            last = corner;
            for edge in edges_of(&Rectangle::around([corner]).grown(POST_WIDTH / 2.0).corners()) {
                shell.wall(design.blank_wall(), edge, [design.lowest_ground - POST_WIDTH, design.bottom]);
            }
        }
    }
}
