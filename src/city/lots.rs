//! Fills one block with buildings, trees and lamps.
//!
//! Positions here are the block's own: zero is its centre, and +y is its front.

use super::buildings::{Design, LOT_DEPTH};
use super::catalogue::Catalogue;
use super::models::props::{KERB_HEIGHT, PAVEMENT_SIZE};
use super::placing::stand;
use super::plan::{Block, District, LandUse};
use super::random::Random;
use crate::scene::Instance;
use glam::{Vec2, Vec3, vec2, vec3};

const PAVEMENT_WIDTH: f32 = 2.4;
const SIDES: [Vec2; 4] = [Vec2::Y, Vec2::NEG_Y, Vec2::X, Vec2::NEG_X];
/// No two houses of a kind are quite as high.
const MIN_HEIGHT_STRETCH: f32 = 0.93;
pub const MAX_HEIGHT_STRETCH: f64 = 1.1;
/// A terrace may be chosen this much too long and squeezed, or be stretched by this much to fill its side.
const MAX_OVERFILL: f32 = 1.12;
const MAX_WIDTH_STRETCH: f32 = 1.18;
/// Houses with a narrower gap count as touching.
const TERRACE_GAP: f32 = 1.0;
/// A house stands up to this far behind its row's front line.
const MAX_SETBACK: f32 = 0.5;
const MAX_HOUSES_IN_ROW: usize = 24;
/// A row is full after so many houses did not fit.
const MAX_MISSES: usize = 3;
/// The chance that a house is turned down for being the same as its neighbour.
const VARIETY: f32 = 0.9;
const LAMP_TO_KERB: f32 = 0.6;
const TREE_FACINGS: [Vec2; 4] = [Vec2::X, vec2(0.6, 0.8), vec2(-0.96, 0.28), vec2(-0.28, -0.96)];
/// Where stalls stand around the market's tree, in degrees, on an ellipse with these radii.
const STALL_ANGLES: [f32; 5] = [-25.0, 12.0, 130.0, 168.0, 205.0];
const STALL_RADII: Vec2 = vec2(13.0, 10.0);

/// Calls `emit` with everything on `block`, building at most `quota` buildings. Returns how many it built.
pub fn fill(block: &Block, catalogue: &Catalogue, quota: usize, emit: impl FnMut(Instance)) -> usize {
    let half = block.half_size - PAVEMENT_WIDTH;
    let mut lots = Lots { block, catalogue, half, random: block.random, quota, built: 0, emit };
    let scale = block.half_size * 2.0 / PAVEMENT_SIZE;
    lots.put(catalogue.pavement, Vec2::ZERO, Vec2::Y, vec3(scale.x, 1.0, scale.y));
    match block.land_use {
        LandUse::Houses(District::Gardens) => lots.gardens(),
        LandUse::Houses(district) => lots.terraces(district),
        LandUse::Market => lots.market(),
        LandUse::Churchyard => lots.churchyard(),
        LandUse::Park => lots.park(),
    }
    lots.built
}

struct Lots<'a, Emit> {
    block: &'a Block,
    catalogue: &'a Catalogue,
    /// Half of the land inside the pavement.
    half: Vec2,
    random: Random,
    quota: usize,
    built: usize,
    emit: Emit,
}

impl<Emit: FnMut(Instance)> Lots<'_, Emit> {
    fn put(&mut self, mesh: u32, position: Vec2, facing: Vec2, scale: Vec3) {
        let along = -self.block.front.perp();
        let position = self.block.center + along.rotate(position);
        (self.emit)(stand(mesh, vec3(position.x, KERB_HEIGHT, position.y), along.rotate(facing), scale));
    }

    /// Builds with the middle of the front wall at `door`.
    fn build(&mut self, design: Design, door: Vec2, facing: Vec2, stretch: f32) {
        let height = self.random.between(MIN_HEIGHT_STRETCH, MAX_HEIGHT_STRETCH as f32);
        let scale = if self.catalogue.buildings.terraced { vec3(stretch, height, 1.0) } else { Vec3::ONE };
        if self.built < self.quota {
            self.built += 1;
            self.put(design.mesh, door - facing * (design.size.y / 2.0), facing, scale);
        }
    }

    fn plant(&mut self, position: Vec2) {
        let mesh = self.random.pick(&self.catalogue.conifers);
        let size = self.random.between(0.7, 1.2);
        let facing = self.random.pick(&TREE_FACINGS);
        self.put(mesh, position, facing, Vec3::splat(size));
    }

    /// Plants on a shaken grid inside `half`, with a tree in this `share` of its cells.
    fn grove(&mut self, center: Vec2, half: Vec2, spacing: f32, share: f32) {
        let cells = (half.max(Vec2::ZERO) * 2.0 / spacing).ceil();
        for index in 0..cells.element_product() as u32 {
            let cell = vec2((index % cells.x as u32) as f32, (index / cells.x as u32) as f32);
            let within = vec2(self.random.between(0.1, 0.9), self.random.between(0.1, 0.9));
            if self.random.chance(share) {
                self.plant(center + ((cell + within) / cells * 2.0 - 1.0) * half);
            }
        }
    }

    /// Puts lamps along the front and the back, at these shares of the way from the middle to the end.
    fn lamps(&mut self, shares: &[f32]) {
        for side in [1.0, -1.0] {
            for share in shares {
                let position = vec2(self.half.x * share, self.block.half_size.y - LAMP_TO_KERB) * side;
                self.put(self.catalogue.lamp, position, Vec2::Y, Vec3::ONE);
            }
        }
    }

    /// Fills the front line from `start` to `end` with houses at least `gap` apart.
    fn row(&mut self, designs: &[Design], start: Vec2, end: Vec2, facing: Vec2, gap: f32) {
        let along = -facing.perp();
        let length = (end - start).dot(along);
        let stretches = self.catalogue.buildings.terraced && gap < TERRACE_GAP;
        let room = if stretches { length * MAX_OVERFILL } else { length };
        let mut chosen = [designs[0]; MAX_HOUSES_IN_ROW];
        let (count, width) = self.choose_row(designs, room, gap, &mut chosen);

        let stretch = if stretches { (length / width).min(MAX_WIDTH_STRETCH) } else { 1.0 };
        let slack = (length - width * stretch) / count as f32;
        let mut filled = 0.0;
        for &design in &chosen[..count] {
            let lot = (design.size.x + gap) * stretch + slack;
            let setback = self.random.between(0.0, MAX_SETBACK);
            let door = start + along * (filled + lot / 2.0) - facing * setback;
            self.build(design, door, facing, stretch);
            filled += lot;
        }
    }

    /// Puts houses that fit into `room` at the start of `chosen`. Returns how many, and their width with gaps.
    fn choose_row(&mut self, designs: &[Design], room: f32, gap: f32, chosen: &mut [Design]) -> (usize, f32) {
        let mut count = 0;
        let mut width = 0.0;
        let mut misses = 0;
        while count < chosen.len() && misses < MAX_MISSES {
            let design = self.random.pick(designs);
            let repeats = count > 0 && chosen[count - 1].mesh == design.mesh && self.random.chance(VARIETY);
            let new_width = width + design.size.x + gap;
            if new_width > room {
                misses += 1;
            } else if !repeats {
                chosen[count] = design;
                count += 1;
                width = new_width;
            }
        }
        (count, width)
    }

    /// Houses wall to wall around a courtyard.
    fn terraces(&mut self, district: District) {
        let buildings = &self.catalogue.buildings;
        let gap = if buildings.terraced { 0.08 } else { 0.9 };
        for facing in SIDES {
            let along = -facing.perp();
            let middle = facing * self.half;
            let reach = along.abs().dot(self.half);
            let mut ends = [-1.0, 1.0].map(|sign| middle + along * (sign * (reach - LOT_DEPTH - 0.5)));
            if facing.x == 0.0 {
                for (end, sign) in ends.iter_mut().zip([-1.0, 1.0]) {
                    let corner = self.random.pick(&buildings.corners[district as usize]);
                    self.build(corner, middle + along * (sign * (reach - corner.size.x / 2.0)), facing, 1.0);
                    *end = middle + along * (sign * (reach - corner.size.x));
                }
            }
            self.row(&buildings.rows[district as usize], ends[0], ends[1], facing, gap);
        }
        self.grove(Vec2::ZERO, self.half - LOT_DEPTH - 4.0, 13.0, 0.6);
        self.lamps(&[-0.7, 0.25]);
    }

    /// Detached houses among trees.
    fn gardens(&mut self) {
        let setback = (self.half.y - LOT_DEPTH - 1.0).min(2.5);
        for facing in [Vec2::Y, Vec2::NEG_Y] {
            let middle = facing * (self.half.y - setback);
            let reach = -facing.perp() * self.half.x;
            let designs = &self.catalogue.buildings.rows;
            let gap = self.random.between(3.0, 7.0);
            self.row(&designs[District::Gardens as usize], middle - reach, middle + reach, facing, gap);
        }
        self.grove(Vec2::ZERO, self.half - vec2(1.0, LOT_DEPTH + setback + 2.5), 11.0, 0.6);
        self.lamps(&[0.6]);
    }

    /// A church at the back, the town hall at one end, and stalls around a lit tree.
    fn market(&mut self) {
        let catalogue = self.catalogue;
        let half = self.half;
        let church = catalogue.buildings.churches[0];
        let hall = self.random.pick(&catalogue.buildings.halls);
        let church_door = vec2(church.size.x / 2.0 - half.x + 2.0, church.size.y - half.y);
        self.build(church, church_door, Vec2::Y, 1.0);
        let hall_front = hall.size.y - half.x;
        if half.y * 2.0 > church.size.y + hall.size.x + 4.0 {
            self.build(hall, vec2(hall_front, half.y - hall.size.x / 2.0 - 1.0), Vec2::X, 1.0);
        }
        let middle = vec2(hall_front.midpoint(half.x) + 4.0, half.y - 13.0);
        self.put(catalogue.market_tree, middle, Vec2::Y, Vec3::ONE);
        for (index, degrees) in STALL_ANGLES.into_iter().enumerate() {
            let outward = Vec2::from_angle(degrees.to_radians());
            let facing = if outward.x > 0.0 { vec2(0.6, 0.8) } else { -outward };
            self.put(catalogue.stalls[index % 2], middle + outward * STALL_RADII, facing, Vec3::ONE);
        }
        let beside_church = vec2(church.size.x / 2.0 + 3.0, 8.0 - half.y);
        let half_grove = vec2(half.x - church.size.x / 2.0 - 5.0, 6.0);
        self.grove(beside_church, half_grove, 9.0, 0.8);
        self.lamps(&[-0.9, -0.3, 0.3, 0.9]);
    }

    fn churchyard(&mut self) {
        let buildings = &self.catalogue.buildings;
        let half = self.half;
        let designs = if self.random.chance(0.7) { &buildings.churches } else { &buildings.towers };
        let design = self.random.pick(designs);
        let facing = self.random.pick(&[Vec2::Y, Vec2::NEG_Y]);
        self.build(design, facing * (design.size.y - half.y + 1.0), facing, 1.0);
        self.put(self.catalogue.fountain, facing * (half.y - 7.0), Vec2::Y, Vec3::ONE);
        for sign in [-1.0, 1.0] {
            let beside_fountain = facing * (half.y - 6.0) + Vec2::X * (sign * half.x * 0.65);
            self.grove(beside_fountain, vec2(half.x * 0.3, 4.0), 8.0, 0.8);
        }
        self.lamps(&[-0.3, 0.3]);
    }

    fn park(&mut self) {
        let share = self.random.between(0.5, 0.95);
        self.grove(Vec2::ZERO, self.half, 9.5, share);
    }
}
