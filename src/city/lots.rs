//! Fills one block with buildings, trees and lamps.
//!
//! Positions here are the block's own: zero is its centre, and +y is its front.

use super::catalogue::{Catalogue, Design, LOT_DEPTH};
use super::models::props::{KERB_HEIGHT, PAVEMENT_SIZE};
use super::plan::{Block, District, Zone};
use super::random::Random;
use super::stand;
use crate::scene::Instance;
use glam::{Vec2, Vec3, vec2, vec3};

const PAVEMENT_WIDTH: f32 = 2.4;
const SIDES: [Vec2; 4] = [Vec2::Y, Vec2::NEG_Y, Vec2::X, Vec2::NEG_X];

/// Calls `emit` with everything on `block`, building at most `quota` buildings. Returns how many it built.
pub fn fill(block: &Block, catalogue: &Catalogue, quota: usize, emit: impl FnMut(Instance)) -> usize {
    let half = block.half_size - PAVEMENT_WIDTH;
    let mut lots = Lots { block, catalogue, half, random: block.random, quota, built: 0, emit };
    let scale = block.half_size * 2.0 / PAVEMENT_SIZE;
    lots.put(catalogue.pavement, Vec2::ZERO, Vec2::Y, vec3(scale.x, 1.0, scale.y));
    match block.zone {
        Zone::Houses(District::Gardens) => lots.gardens(),
        Zone::Houses(district) => lots.terraces(district),
        Zone::Market => lots.market(),
        Zone::Churchyard => lots.churchyard(),
        Zone::Park => lots.park(),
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
        let height = self.random.between(0.93, 1.1);
        let scale = if self.catalogue.buildings.terraced { vec3(stretch, height, 1.0) } else { Vec3::ONE };
        if self.built < self.quota {
            self.built += 1;
            self.put(design.mesh, door - facing * (design.size.y / 2.0), facing, scale);
        }
    }

    fn plant(&mut self, position: Vec2, size: f32) {
        let (mesh, size) = (self.random.pick(&self.catalogue.conifers), size * self.random.between(0.7, 1.2));
        let facing = self.random.pick(&[Vec2::X, vec2(0.6, 0.8), vec2(-0.96, 0.28), vec2(-0.28, -0.96)]);
        self.put(mesh, position, facing, Vec3::splat(size));
    }

    /// Plants on a shaken grid inside `half`, skipping some places.
    fn grove(&mut self, center: Vec2, half: Vec2, spacing: f32, share: f32) {
        let cells = (half.max(Vec2::ZERO) * 2.0 / spacing).ceil();
        for index in 0..cells.element_product() as u32 {
            let cell = vec2((index % cells.x as u32) as f32, (index / cells.x as u32) as f32);
            let within = vec2(self.random.between(0.1, 0.9), self.random.between(0.1, 0.9));
            if self.random.chance(share) {
                self.plant(center + ((cell + within) / cells * 2.0 - 1.0) * half, 1.0);
            }
        }
    }

    fn lamps(&mut self, shares: &[f32]) {
        for side in [1.0, -1.0] {
            for share in shares {
                let position = vec2(self.half.x * share, self.block.half_size.y - 0.6) * side;
                self.put(self.catalogue.lamp, position, Vec2::Y, Vec3::ONE);
            }
        }
    }

    /// Fills the front line from `start` to `end` with houses at least `gap` apart.
    fn row(&mut self, designs: &[Design], start: Vec2, end: Vec2, facing: Vec2, gap: f32) {
        let (along, mut chosen) = (-facing.perp(), [designs[0]; 24]);
        let (length, mut count, mut width) = ((end - start).dot(along), 0, 0.0);
        let stretches = self.catalogue.buildings.terraced && gap < 1.0;
        let room = if stretches { length * 1.12 } else { length };
        let mut misses = 0;
        while count < chosen.len() && misses < 3 {
            let design = self.random.pick(designs);
            let repeats = count > 0 && chosen[count - 1].mesh == design.mesh && self.random.chance(0.9);
            if width + design.size.x + gap > room {
                misses += 1;
            } else if !repeats {
                (chosen[count], count, width) = (design, count + 1, width + design.size.x + gap);
            }
        }
        let stretch = if stretches { (length / width).min(1.18) } else { 1.0 };
        let (slack, mut x) = ((length - width * stretch) / count as f32, 0.0);
        for &design in &chosen[..count] {
            let lot = (design.size.x + gap) * stretch + slack;
            let setback = self.random.between(0.0, 0.5);
            self.build(design, start + along * (x + lot / 2.0) - facing * setback, facing, stretch);
            x += lot;
        }
    }

    /// Houses wall to wall around a courtyard.
    fn terraces(&mut self, district: District) {
        let buildings = &self.catalogue.buildings;
        let gap = if buildings.terraced { 0.08 } else { 0.9 };
        for facing in SIDES {
            let along = -facing.perp();
            let (middle, reach) = (facing * self.half, along.abs().dot(self.half));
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
            let (middle, reach) = (facing * (self.half.y - setback), -facing.perp() * self.half.x);
            let (designs, gap) = (&self.catalogue.buildings.rows, self.random.between(3.0, 7.0));
            self.row(&designs[District::Gardens as usize], middle - reach, middle + reach, facing, gap);
        }
        self.grove(Vec2::ZERO, self.half - vec2(1.0, LOT_DEPTH + setback + 2.5), 11.0, 0.6);
        self.lamps(&[0.6]);
    }

    /// A church at the back, the town hall at one end, and stalls around a lit tree.
    fn market(&mut self) {
        let (catalogue, half) = (self.catalogue, self.half);
        let (church, hall) = (catalogue.buildings.churches[0], self.random.pick(&catalogue.buildings.halls));
        self.build(church, vec2(church.size.x / 2.0 - half.x + 2.0, church.size.y - half.y), Vec2::Y, 1.0);
        let hall_front = hall.size.y - half.x;
        if half.y * 2.0 > church.size.y + hall.size.x + 4.0 {
            self.build(hall, vec2(hall_front, half.y - hall.size.x / 2.0 - 1.0), Vec2::X, 1.0);
        }
        let middle = vec2(hall_front.midpoint(half.x) + 4.0, half.y - 13.0);
        self.put(catalogue.market_tree, middle, Vec2::Y, Vec3::ONE);
        for (index, degrees) in [-25.0_f32, 12.0, 130.0, 168.0, 205.0].into_iter().enumerate() {
            let outward = Vec2::from_angle(degrees.to_radians());
            let facing = if outward.x > 0.0 { vec2(0.6, 0.8) } else { -outward };
            self.put(catalogue.stalls[index % 2], middle + outward * vec2(13.0, 10.0), facing, Vec3::ONE);
        }
        self.grove(
            vec2(church.size.x / 2.0 + 3.0, 8.0 - half.y),
            vec2(half.x - church.size.x / 2.0 - 5.0, 6.0),
            9.0,
            0.8,
        );
        self.lamps(&[-0.9, -0.3, 0.3, 0.9]);
    }

    fn churchyard(&mut self) {
        let (buildings, half) = (&self.catalogue.buildings, self.half);
        let designs = if self.random.chance(0.7) { &buildings.churches } else { &buildings.towers };
        let (design, facing) = (self.random.pick(designs), self.random.pick(&SIDES[..2]));
        self.build(design, facing * (design.size.y - half.y + 1.0), facing, 1.0);
        self.put(self.catalogue.fountain, facing * (half.y - 7.0), Vec2::Y, Vec3::ONE);
        for sign in [-1.0, 1.0] {
            self.grove(
                facing * (half.y - 6.0) + Vec2::X * (sign * half.x * 0.65),
                vec2(half.x * 0.3, 4.0),
                8.0,
                0.8,
            );
        }
        self.lamps(&[-0.3, 0.3]);
    }

    fn park(&mut self) {
        let share = self.random.between(0.5, 0.95);
        self.grove(Vec2::ZERO, self.half, 9.5, share);
    }
}
