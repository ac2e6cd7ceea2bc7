//! What lies under and around the blocks: streets, the canal, fields, hills and woods.

use super::catalogue::Catalogue;
use super::models::paint::{CANAL_WALL, COBBLES, WATER, WINTER_GRASS};
use super::models::props::{QUAY_LENGTH, WATER_LEVEL};
use super::models::{Builder, Substance};
use super::placing::{add_mesh, stand};
use super::plan::{CANAL_HALF_WIDTH, MAX_SPREAD, Plan, STREET_MARGIN};
use super::random::{Random, keys};
use crate::scene::{Instance, Mesh, Primitive};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use std::f32::consts::PI;

/// The signs of z on the two banks of the canal.
const SIDES: [f32; 2] = [-1.0, 1.0];
/// The spokes of each bank's half disc.
const SPOKES: usize = 64;
/// The hill country is this wide, and twice the town's radius more.
const MIN_HILLS_WIDTH: f32 = 1500.0;
/// Fields begin this far under the outermost blocks, so that no bare street shows beyond them.
const FIELDS_OVERLAP: f32 = 75.0;
/// The canal's water and walls reach this far into each other.
const CANAL_OVERLAP: f32 = 0.2;
/// Even a hamlet has quays up to this rank.
const MIN_QUAY_RANK: f32 = 60.0;
/// The cross streets within this x are the market's.
const MARKET_REACH: f32 = 40.0;
/// No other bridge is within this x, where it would block the street camera's view.
const CLEAR_VIEW_REACH: f32 = 150.0;
/// Trees keep this far from the town's radius, and from the canal's walls.
const TREES_TO_TOWN: f32 = 110.0;
const TREES_TO_CANAL: f32 = 8.0;
const MAX_TRIES_PER_TREE: usize = 20;
/// Trees stand between one of these rings and the next. The nearer ones are listed more often.
const WOODED_RINGS: [usize; 10] = [2, 3, 3, 3, 4, 4, 5, 5, 6, 7];

/// A ring of the ground's corners.
struct Ring {
    /// The share of the level fields that it has crossed.
    fields: f32,
    /// The share of the hill country that it has crossed.
    hills: f32,
    /// How high its hills are, from 0 to 1.
    height: f32,
}

/// Outward from the streets.
const RINGS: [Ring; 14] = [
    Ring { fields: 0.0, hills: 0.0, height: 0.0 },
    Ring { fields: 0.12, hills: 0.0, height: 0.0 },
    Ring { fields: 0.3, hills: 0.0, height: 0.0 },
    Ring { fields: 0.6, hills: 0.0, height: 0.0 },
    Ring { fields: 1.0, hills: 0.0, height: 0.0 },
    Ring { fields: 1.0, hills: 0.05, height: 0.04 },
    Ring { fields: 1.0, hills: 0.11, height: 0.12 },
    Ring { fields: 1.0, hills: 0.18, height: 0.24 },
    Ring { fields: 1.0, hills: 0.26, height: 0.4 },
    Ring { fields: 1.0, hills: 0.36, height: 0.55 },
    Ring { fields: 1.0, hills: 0.48, height: 0.72 },
    Ring { fields: 1.0, hills: 0.63, height: 0.9 },
    Ring { fields: 1.0, hills: 0.8, height: 1.0 },
    Ring { fields: 1.0, hills: 1.0, height: 0.8 },
];

/// Adds the ground's meshes, and returns all that stands outside the blocks of a town of this `radius`.
pub fn lay_out(
    meshes: &mut Vec<Mesh>,
    plan: &Plan,
    catalogue: &Catalogue,
    radius: f32,
    buildings: usize,
) -> Vec<Instance> {
    let land = Land { plan, radius, width: MIN_HILLS_WIDTH + 2.0 * radius };
    let mut instances = Vec::new();
    for mesh in [land.streets(), land.canal(), land.country()] {
        instances.push(stand(add_mesh(meshes, mesh), Vec3::ZERO, Vec2::Y, Vec3::ONE));
    }
    land.furnish_canal(catalogue, &mut instances);
    land.plant_woods(catalogue, tree_count(buildings), &mut instances);
    instances
}

/// Woods grow quickly with a small town, and slowly with a large one.
fn tree_count(buildings: usize) -> usize {
    1200 + (buildings / 2).min(8000 + buildings / 40)
}

struct Land<'a> {
    plan: &'a Plan,
    radius: f32,
    /// From the first hills to the end of the world.
    width: f32,
}

impl Land<'_> {
    /// A corner of the ground on the bank `side`, which is 1 or -1. Spokes 0 and `SPOKES` follow the canal.
    fn corner(&self, side: f32, ring: usize, spoke: usize) -> Vec3 {
        let direction = Vec2::from_angle(PI * spoke as f32 / SPOKES as f32) * side;
        let direction = if spoke.is_multiple_of(SPOKES) { direction.round() } else { direction };
        let town_edge = ((self.radius - FIELDS_OVERLAP) * self.plan.outline(direction.to_angle())).max(2.0);
        // The fields are wide enough for all that sprawls beyond the outline.
        let fields_width = 0.26 * town_edge + 230.0;
        let ring = &RINGS[ring];
        let distance = town_edge + ring.fields * fields_width + ring.hills * self.width;
        let point = direction * distance + vec2(0.0, side * CANAL_HALF_WIDTH);
        // 0 along the canal, and soon 1 away from it.
        let out_of_valley = (direction.y * 3.5).tanh().powi(2);
        let height = self.width * ring.height * out_of_valley * self.hill_height(point);
        vec3(point.x, height, point.y)
    }

    /// As a share of the hill country's width.
    fn hill_height(&self, point: Vec2) -> f32 {
        let octave = |size: f32| self.plan.noise(keys::HILLS, point, size * self.width);
        0.11 * octave(0.4) + 0.05 * octave(0.17) + 0.015 * octave(0.07)
    }

    fn streets(&self) -> Mesh {
        let mut builder = Builder::new(0);
        for side in SIDES {
            let mut fan = vec![Vec3::Z * (side * CANAL_HALF_WIDTH)];
            fan.extend((0..=SPOKES).rev().map(|spoke| self.corner(side, 0, spoke)));
            builder.face(Substance::Street.painted(COBBLES), &fan);
        }
        builder.finish("streets")
    }

    fn canal(&self) -> Mesh {
        let mut builder = Builder::new(0);
        // Cut where the banks have corners, so that no crack opens between them.
        let outward = |spoke| (0..RINGS.len()).map(move |ring| self.corner(1.0, ring, spoke).x);
        let cuts: Vec<f32> = outward(SPOKES).rev().chain([0.0]).chain(outward(0)).collect();
        let bank = CANAL_HALF_WIDTH;
        let shore = bank + CANAL_OVERLAP;
        let foot = WATER_LEVEL - CANAL_OVERLAP;
        let stone = Substance::Wall.painted(CANAL_WALL);
        for &[west, east] in cuts.array_windows() {
            builder.strip(
                Substance::Water.painted(WATER),
                [west, east],
                [(WATER_LEVEL, shore), (WATER_LEVEL, -shore)],
            );
            builder.strip(stone, [west, east], [(foot, -bank), (0.0, -bank)]);
            builder.strip(stone, [west, east], [(0.0, bank), (foot, bank)]);
        }
        builder.finish("canal")
    }

    /// Fields that rise into hills, smoothly shaded.
    fn country(&self) -> Mesh {
        const CORNERS_IN_RING: u32 = SPOKES as u32 + 1;
        let paint = Substance::Ground.painted(WINTER_GRASS);
        let mut part = Primitive { material: paint.substance as u32, ..Primitive::default() };
        for side in SIDES {
            for ring in 0..RINGS.len() {
                for spoke in 0..=SPOKES {
                    let here = part.positions.len() as u32;
                    part.positions.push(self.corner(side, ring, spoke));
                    if ring > 0 && spoke > 0 {
                        let inner = here - CORNERS_IN_RING;
                        part.indices.extend([here, here - 1, inner - 1, here, inner - 1, inner]);
                    }
                }
            }
        }
        part.normals = smooth_normals(&part);
        part.colors = vec![paint.color.extend(1.0); part.positions.len()];
        Mesh { name: "country".into(), primitives: vec![part] }
    }

    fn furnish_canal(&self, catalogue: &Catalogue, instances: &mut Vec<Instance>) {
        let crossings = self.plan.quay_crossings(self.radius * MAX_SPREAD + STREET_MARGIN);
        let in_town = |x: f32| self.plan.rank(Vec2::X * x) < self.radius.max(MIN_QUAY_RANK);
        for &[west, east] in crossings.array_windows() {
            if in_town(west) || in_town(east) {
                self.furnish_between(west, east, catalogue, instances);
            }
        }
    }

    /// Adds the bridge, quays, lamps and boats from one cross street to the next.
    fn furnish_between(&self, west: f32, east: f32, catalogue: &Catalogue, instances: &mut Vec<Instance>) {
        let middle = west.midpoint(east);
        let mut random = self.plan.random.fork(keys::CANAL).fork(middle as i64);
        let mut put = |mesh, position, facing, scale| instances.push(stand(mesh, position, facing, scale));
        let at_market = west.abs() < MARKET_REACH;
        if at_market || (west.abs() > CLEAR_VIEW_REACH && random.chance(0.5)) {
            put(catalogue.bridge, Vec3::X * west, Vec2::X, Vec3::ONE);
        }
        for side in SIDES {
            let stretch = vec3((east - west) / QUAY_LENGTH, 1.0, 1.0);
            put(catalogue.quay, Vec3::X * middle, Vec2::Y * side, stretch);
            for from_end in [7.0, 25.0] {
                for x in [west + from_end, east - from_end] {
                    let on_walk = vec3(x, 0.1, side * (CANAL_HALF_WIDTH + 1.1));
                    put(catalogue.lamp, on_walk, Vec2::Y, Vec3::ONE);
                }
            }
            let has_boat = if at_market { side < 0.0 } else { random.chance(0.5) };
            if has_boat {
                let mooring = vec3(west + 24.0 + 14.0 * side, WATER_LEVEL, side * (CANAL_HALF_WIDTH - 3.9));
                let heading = Vec2::from_angle(random.between(-0.1, 0.1)) * side;
                put(catalogue.boat, mooring, heading, Vec3::ONE);
            }
        }
    }

    fn plant_woods(&self, catalogue: &Catalogue, count: usize, instances: &mut Vec<Instance>) {
        let mut random = self.plan.random.fork(keys::TREES);
        let goal = instances.len() + count;
        let ring_corners = |side, ring| (0..=SPOKES).map(|spoke| self.corner(side, ring, spoke)).collect();
        let banks: [[Vec<Vec3>; RINGS.len()]; 2] =
            SIDES.map(|side| std::array::from_fn(|ring| ring_corners(side, ring)));
        let wood_size = 70.0 + self.radius * 0.12;
        for _ in 0..count * MAX_TRIES_PER_TREE {
            let bank = random.pick(&banks.each_ref());
            let ring = random.pick(&WOODED_RINGS);
            let point = point_on_ground(&bank[ring], &bank[ring + 1], &mut random);
            let is_wooded = self.plan.noise(keys::WOODS, point.xz(), wood_size) > random.between(0.58, 0.7);
            let is_out_of_town = self.plan.rank(point.xz()) > self.radius + TREES_TO_TOWN;
            if is_wooded && is_out_of_town && point.z.abs() > CANAL_HALF_WIDTH + TREES_TO_CANAL {
                let mesh = random.pick(&catalogue.conifers);
                let size = Vec3::splat(random.between(0.9, 1.7));
                instances.push(stand(mesh, point, random.direction(), size));
                if instances.len() == goal {
                    break;
                }
            }
        }
    }
}

/// A random point on one of the country's triangles between two rings, so that a tree stands on it.
fn point_on_ground(inner: &[Vec3], outer: &[Vec3], random: &mut Random) -> Vec3 {
    let spoke = (random.between(0.0, SPOKES as f32) as usize).min(SPOKES - 1);
    let out = random.between(0.0, 1.0);
    let round = random.between(0.0, 1.0);
    let first = inner[spoke];
    let last = outer[spoke + 1];
    let between = if out > round { outer[spoke] } else { inner[spoke + 1] };
    first + (between - first) * out.max(round) + (last - between) * out.min(round)
}

/// For each vertex, the mean of its triangles' normals.
fn smooth_normals(part: &Primitive) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; part.positions.len()];
    for triangle in part.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| part.positions[index as usize]);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        for &index in triangle {
            sums[index as usize] += normal;
        }
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
}
