//! Builds a house from its description. Here are its walls and what is on them.

use super::attic::attic;
use super::builder::{Builder, Wall, bays, level_ring};
use super::house::{Feature, GROUND_FLOOR, House, Paints, Roof, STOREY, Site};
use super::paint::{COPPER, CREAM, OAK, STONE, Substance};
use crate::scene::Mesh;
use glam::{Vec2, vec2};

/// The colours of doors, shutters and shop fronts.
const ACCENTS: [u32; 5] = [0x2F5745, 0x8A2B28, 0x2E4A66, 0x3C6460, 0x7A2E32];
/// Windows keep this far from a wall's ends.
const CORNER_MARGIN: f32 = 0.3;
/// The height of the ground floor's sills.
const SILL_HEIGHT: f32 = 1.2;
/// Half of the distance between the windows of a side wall.
const SIDE_BAY_HALF_WIDTH: f32 = 1.6;
const PLINTH_HEIGHT: f32 = 0.75;

impl House {
    pub fn build(&self, wall: u32) -> Mesh {
        let mut builder = Builder::new(u64::from(wall) + self.size.x.to_bits() as u64);
        let paints = Paints {
            wall: Substance::Wall.painted(wall).shaded(0.72),
            trim: Substance::Wall.painted(CREAM),
            roof: Substance::Roof.painted(self.tiles),
            accent: Substance::Wood.painted(builder.random.pick(&ACCENTS)),
        };
        self.body(&mut builder, &paints);
        builder.on_walls(self.size / 2.0, |builder, side, half| self.facade(builder, &paints, side, half));
        builder.at([0.0, self.height(), 0.0], 0.0, |builder| attic(self, builder, &paints));
        if self.has(Feature::Turret) {
            builder.at([self.size.x / 2.0 - 0.9, 0.0, self.size.y / 2.0 - 0.7], 0.0, |builder| {
                self.turret(builder, &paints)
            });
        }
        builder.finish(&format!("house {} {wall:06x}", self.name))
    }

    fn body(&self, builder: &mut Builder, paints: &Paints) {
        let half = self.size / 2.0;
        let recess = self.recess();
        let top = self.height();
        let stone = Substance::Wall.painted(STONE);
        let base = if self.has(Feature::Timbers) { stone } else { paints.wall.shaded(0.82) };
        builder.at([0.0, 0.0, -recess / 2.0], 0.0, |builder| {
            let half = half - vec2(0.0, recess / 2.0);
            builder.loft(stone.shaded(0.7), half, &[(0.0, -0.1), (0.0, PLINTH_HEIGHT)]);
            builder.loft(base, half, &[(0.0, PLINTH_HEIGHT), (0.0, GROUND_FLOOR)]);
        });
        if recess > 0.0 {
            builder.face(base, &level_ring(half, GROUND_FLOOR).into_iter().rev().collect::<Vec<_>>());
        }
        builder.loft(paints.wall, half, &[(0.0, GROUND_FLOOR), (0.0, top)]);
        // Bands slope too steeply on top to hold snow, and overlap the joints between the walls.
        let band = |y: f32| [(0.0, y - 0.14), (0.12, y - 0.1), (0.12, y + 0.02), (0.0, y + 0.24)];
        let (paint, count) = match (self.has(Feature::Timbers), self.has(Feature::Bands)) {
            (true, _) => (Substance::Wood.painted(OAK), self.storeys + 1),
            (false, true) => (paints.trim, self.storeys),
            (false, false) => (paints.trim, self.storeys.min(1)),
        };
        (0..count).for_each(|storey| builder.loft(paint, half, &band(self.floor(storey) - 0.1)));
        if matches!(self.roof, Roof::Hip | Roof::Mansard) {
            builder.loft(paints.trim, half, &[(0.0, top - 0.4), (0.14, top - 0.34), (0.3, top + 0.04)]);
        }
    }

    fn facade(&self, builder: &mut Builder, paints: &Paints, wall: Wall, half: f32) {
        if self.site == Site::Row && wall.is_side() {
            return;
        }
        let count = if wall.is_side() { (half / SIDE_BAY_HALF_WIDTH) as usize } else { self.bays };
        let is_timbered = self.has(Feature::Timbers);
        let margin = if is_timbered { 0.0 } else { CORNER_MARGIN };
        for storey in 0..self.storeys {
            if is_timbered {
                builder.timbers(half, count, [self.floor(storey), self.floor(storey + 1)]);
            }
            for x in bays(half - margin, count) {
                self.upper_window(builder, paints, wall, storey, x);
            }
            // The top storey has a balcony, and every other one below it.
            if wall == Wall::Front && self.has(Feature::Balconies) && (self.storeys - storey) % 2 == 1 {
                let share_of_width = if storey < 2 { 0.42 } else { 0.8 };
                builder.balcony(paints.trim, half * share_of_width, self.floor(storey) + 0.3);
            }
        }
        if wall == Wall::Front {
            return self.street_level(builder, paints, half);
        }
        let recess = if wall.is_side() { self.recess() } else { 0.0 };
        for x in bays(half - recess - CORNER_MARGIN, count) {
            builder.plain_window(paints.trim, x, SILL_HEIGHT, self.window_size());
        }
    }

    fn window_size(&self) -> Vec2 {
        if self.has(Feature::Timbers) { vec2(1.0, 1.3) } else { vec2(1.05, 1.55) }
    }

    fn upper_window(&self, builder: &mut Builder, paints: &Paints, wall: Wall, storey: usize, x: f32) {
        let size = self.window_size();
        let sill = if self.has(Feature::Timbers) { 1.05 } else { 0.75 };
        let y = self.floor(storey) + sill;
        if wall == Wall::Back {
            return builder.plain_window(paints.trim, x, y, size);
        }
        let is_behind_oriel = wall == Wall::Front && self.has(Feature::Oriel) && x.abs() < 1.0;
        if is_behind_oriel {
            return;
        }
        builder.window(paints.trim, x, y, size);
        if self.has(Feature::Shutters) {
            builder.shutters(paints.accent, x, y, size);
        }
        if self.has(Feature::Pediments) && storey == 0 {
            builder.pediment(paints.trim, x, y + size.y + 0.14, size.x);
        }
    }

    fn street_level(&self, builder: &mut Builder, paints: &Paints, half: f32) {
        if self.has(Feature::Arcade) {
            builder.arcade(Substance::Wall.painted(STONE).shaded(1.3), half, self.bays, GROUND_FLOOR, 0.6);
        }
        if self.has(Feature::Oriel) {
            self.oriel(builder, paints);
        }
        builder.at([0.0, 0.0, -self.recess()], 0.0, |builder| {
            if self.has(Feature::Shop) {
                return builder.shop(paints.accent, half);
            }
            for (bay, x) in bays(half - CORNER_MARGIN, self.bays).enumerate() {
                if bay == self.bays / 2 {
                    builder.door(paints.trim, paints.accent, x);
                } else {
                    builder.window(paints.trim, x, SILL_HEIGHT, vec2(1.15, 1.65));
                }
            }
        });
    }

    fn oriel(&self, builder: &mut Builder, paints: &Paints) {
        let half = vec2(1.15, 0.95);
        let storeys = self.storeys.min(2);
        let bottom = GROUND_FLOOR + 0.3;
        let top = self.floor(storeys) - 0.3;
        builder.loft(paints.accent, half, &[(-0.7, bottom - 0.6), (0.0, bottom), (0.0, top)]);
        builder.at([0.0, top, 0.0], 0.0, |builder| _ = builder.hip_roof(paints.roof, half - 0.3, 0.6));
        for y in (0..storeys).map(|storey| self.floor(storey) + 0.9) {
            builder.around(0.0, half.y, |builder| builder.window(paints.trim, 0.0, y, vec2(1.6, 1.35)));
            for (turns, x) in [(0.25, -0.5), (0.75, 0.5)] {
                builder.around(turns, half.x, |builder| {
                    builder.plain_window(paints.trim, x, y, vec2(0.5, 1.35))
                });
            }
        }
    }

    fn turret(&self, builder: &mut Builder, paints: &Paints) {
        let radius = 1.75;
        let top = self.height() + STOREY;
        builder.lathe(
            paints.wall.shaded(1.12),
            8,
            &[(0.6, GROUND_FLOOR - 1.0), (radius, GROUND_FLOOR + 0.2), (radius, top)],
        );
        for storey in 0..=self.storeys {
            for side in -1..4 {
                let y = self.floor(storey) + 0.85;
                builder.around(side as f32 / 8.0, radius, |builder| {
                    builder.plain_window(paints.trim, 0.0, y, vec2(0.75, 1.45))
                });
            }
        }
        builder.at([0.0, top, 0.0], 0.0, |builder| match self.roof {
            Roof::Mansard => builder.onion_dome(Substance::Roof.painted(COPPER), radius),
            _ => builder.spire(paints.roof, 8, radius, 6.5),
        });
    }
}
