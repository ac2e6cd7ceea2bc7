//! Builds a house from a short description.

use super::builder::{Builder, bays, level_ring};
use super::{COPPER, CREAM, OAK, Paint, STONE, Stuff};
use crate::city::plan::District;
use crate::scene::Mesh;
use glam::{Vec2, vec2};

const GROUND_FLOOR: f32 = 3.6;
const STOREY: f32 = 2.9;

/// Where a house can stand.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    /// Between two others, so its sides are blank.
    Row,
    /// At a corner or alone, with windows all round.
    Free,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Roof {
    /// A plain gable toward the street.
    Gable,
    Stepped,
    Bell,
    /// The ridge runs along the street.
    Eaves,
    /// Like `Eaves`, with a gable over the middle of the front.
    CrossGable,
    Hip,
    Mansard,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    Shop,
    Arcade,
    Shutters,
    Timbers,
    Pediments,
    /// Stone bands between the storeys.
    Bands,
    Balconies,
    /// A bay window on the upper floors.
    Oriel,
    Dormers,
    Turret,
}

pub struct House {
    pub name: &'static str,
    pub size: Vec2,
    /// Above the ground floor.
    pub storeys: usize,
    /// Windows across the front.
    pub bays: usize,
    pub roof: Roof,
    pub tiles: u32,
    pub features: &'static [Feature],
    /// Each colour makes one mesh.
    pub walls: &'static [u32],
    pub site: Site,
    pub districts: &'static [District],
}

pub(super) struct Paints {
    pub wall: Paint,
    pub trim: Paint,
    pub roof: Paint,
    /// Doors, shutters and shop fronts.
    accent: Paint,
}

impl House {
    pub fn build(&self, wall: u32) -> Mesh {
        let mut b = Builder::new(u64::from(wall) + self.size.x.to_bits() as u64);
        let paints = Paints {
            wall: Stuff::Wall.painted(wall).shaded(0.72),
            trim: Stuff::Wall.painted(CREAM),
            roof: Stuff::Roof.painted(self.tiles),
            accent: Stuff::Wood.painted(b.random.pick(&[0x2F5745, 0x8A2B28, 0x2E4A66, 0x3C6460, 0x7A2E32])),
        };
        self.body(&mut b, &paints);
        b.on_walls(self.size / 2.0, |b, side, half| self.facade(b, &paints, side, half));
        b.at([0.0, self.height(), 0.0], 0.0, |b| self.attic(b, &paints));
        if self.has(Feature::Turret) {
            b.at([self.size.x / 2.0 - 0.9, 0.0, self.size.y / 2.0 - 0.7], 0.0, |b| self.turret(b, &paints));
        }
        b.finish(&format!("house {} {wall:06x}", self.name))
    }

    pub(super) fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn floor(&self, storey: usize) -> f32 {
        GROUND_FLOOR + storey as f32 * STOREY
    }

    fn height(&self) -> f32 {
        self.floor(self.storeys)
    }

    /// How far the ground floor's front is set back under the storeys.
    fn recess(&self) -> f32 {
        match (self.has(Feature::Arcade), self.has(Feature::Timbers)) {
            (true, _) => 2.4,
            (false, true) => 0.5,
            (false, false) => 0.0,
        }
    }

    fn body(&self, b: &mut Builder, paints: &Paints) {
        let (half, recess, top) = (self.size / 2.0, self.recess(), self.height());
        let stone = Stuff::Wall.painted(STONE);
        let base = if self.has(Feature::Timbers) { stone } else { paints.wall.shaded(0.82) };
        b.at([0.0, 0.0, -recess / 2.0], 0.0, |b| {
            let half = half - vec2(0.0, recess / 2.0);
            b.loft(stone.shaded(0.7), half, &[(0.0, -0.1), (0.0, 0.75)]);
            b.loft(base, half, &[(0.0, 0.75), (0.0, GROUND_FLOOR)]);
        });
        if recess > 0.0 {
            b.face(base, &level_ring(half, GROUND_FLOOR).into_iter().rev().collect::<Vec<_>>());
        }
        b.loft(paints.wall, half, &[(0.0, GROUND_FLOOR), (0.0, top)]);
        // Bands slope too steeply on top to hold snow, and overlap the joints between the walls.
        let band = |y: f32| [(0.0, y - 0.14), (0.12, y - 0.1), (0.12, y + 0.02), (0.0, y + 0.24)];
        let (paint, count) = match (self.has(Feature::Timbers), self.has(Feature::Bands)) {
            (true, _) => (Stuff::Wood.painted(OAK), self.storeys + 1),
            (false, true) => (paints.trim, self.storeys),
            (false, false) => (paints.trim, self.storeys.min(1)),
        };
        (0..count).for_each(|storey| b.loft(paint, half, &band(self.floor(storey) - 0.1)));
        if matches!(self.roof, Roof::Hip | Roof::Mansard) {
            b.loft(paints.trim, half, &[(0.0, top - 0.4), (0.14, top - 0.34), (0.3, top + 0.04)]);
        }
    }

    fn facade(&self, b: &mut Builder, paints: &Paints, side: usize, half: f32) {
        let is_front = side == 0;
        if self.site == Site::Row && side % 2 == 1 {
            return;
        }
        let count = if side.is_multiple_of(2) { self.bays } else { (half / 1.6) as usize };
        let timbered = self.has(Feature::Timbers);
        let size = if timbered { vec2(1.0, 1.3) } else { vec2(1.05, 1.55) };
        for storey in 0..self.storeys {
            let y = self.floor(storey) + if timbered { 1.05 } else { 0.75 };
            if timbered {
                b.timbers(half, count, [self.floor(storey), self.floor(storey + 1)]);
            }
            for x in bays(half - if timbered { 0.0 } else { 0.3 }, count) {
                if side == 2 {
                    b.plain_window(paints.trim, x, y, size);
                } else if !(is_front && self.has(Feature::Oriel) && x.abs() < 1.0) {
                    b.window(paints.trim, x, y, size);
                    if self.has(Feature::Shutters) {
                        b.shutters(paints.accent, x, y, size);
                    }
                    if self.has(Feature::Pediments) && storey == 0 {
                        b.pediment(paints.trim, x, y + size.y + 0.14, size.x);
                    }
                }
            }
            if is_front && self.has(Feature::Balconies) && storey % 2 == (self.storeys + 1) % 2 {
                b.balcony(paints.trim, half * if storey < 2 { 0.42 } else { 0.8 }, self.floor(storey) + 0.3);
            }
        }
        if is_front {
            self.street_level(b, paints, half);
        } else {
            bays(half - self.recess() * (side % 2) as f32 - 0.3, count)
                .for_each(|x| b.plain_window(paints.trim, x, 1.2, size));
        }
    }

    fn street_level(&self, b: &mut Builder, paints: &Paints, half: f32) {
        if self.has(Feature::Arcade) {
            b.arcade(Stuff::Wall.painted(STONE).shaded(1.3), half, self.bays, GROUND_FLOOR, 0.6);
        }
        if self.has(Feature::Oriel) {
            self.oriel(b, paints);
        }
        b.at([0.0, 0.0, -self.recess()], 0.0, |b| {
            if self.has(Feature::Shop) {
                return b.shop(paints.accent, half);
            }
            for (bay, x) in bays(half - 0.3, self.bays).enumerate() {
                match bay == self.bays / 2 {
                    true => b.door(paints.trim, paints.accent, x),
                    false => b.window(paints.trim, x, 1.2, vec2(1.15, 1.65)),
                }
            }
        });
    }

    fn oriel(&self, b: &mut Builder, paints: &Paints) {
        let (half, storeys) = (vec2(1.15, 0.95), self.storeys.min(2));
        let (bottom, top) = (GROUND_FLOOR + 0.3, self.floor(storeys) - 0.3);
        b.loft(paints.accent, half, &[(-0.7, bottom - 0.6), (0.0, bottom), (0.0, top)]);
        b.at([0.0, top, 0.0], 0.0, |b| _ = b.hip_roof(paints.roof, half - 0.3, 0.6));
        for y in (0..storeys).map(|storey| self.floor(storey) + 0.9) {
            b.around(0.0, half.y, |b| b.window(paints.trim, 0.0, y, vec2(1.6, 1.35)));
            for (turns, x) in [(0.25, -0.5), (0.75, 0.5)] {
                b.around(turns, half.x, |b| b.plain_window(paints.trim, x, y, vec2(0.5, 1.35)));
            }
        }
    }

    fn turret(&self, b: &mut Builder, paints: &Paints) {
        let (radius, top) = (1.75, self.height() + STOREY);
        b.lathe(
            paints.wall.shaded(1.12),
            8,
            &[(0.6, GROUND_FLOOR - 1.0), (radius, GROUND_FLOOR + 0.2), (radius, top)],
        );
        for storey in 0..=self.storeys {
            for side in -1..4 {
                let y = self.floor(storey) + 0.85;
                b.around(side as f32 / 8.0, radius, |b| {
                    b.plain_window(paints.trim, 0.0, y, vec2(0.75, 1.45))
                });
            }
        }
        b.at([0.0, top, 0.0], 0.0, |b| match self.roof {
            Roof::Mansard => b.onion_dome(Stuff::Roof.painted(COPPER), radius),
            _ => b.spire(paints.roof, 8, radius, 6.5),
        });
    }
}
