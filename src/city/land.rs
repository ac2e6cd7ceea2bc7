//! What lies under and around the blocks: streets, the canal, fields, hills and woods.

use super::catalogue::{Catalogue, add};
use super::models::props::{QUAY_LENGTH, WATER_LEVEL};
use super::models::{Builder, Stuff};
use super::plan::{CANAL_HALF_WIDTH, MAX_SPREAD, Plan};
use super::stand;
use crate::scene::{Instance, Mesh, Primitive};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use std::f32::consts::PI;

/// The spokes of each bank's half disc.
const SPOKES: usize = 64;
/// Rings of ground, outward from the streets: the share of the level fields that each has crossed, the share of
/// the hill country, and how high its hills are.
const RINGS: [[f32; 3]; 14] = [
    [0.0, 0.0, 0.0],
    [0.12, 0.0, 0.0],
    [0.3, 0.0, 0.0],
    [0.6, 0.0, 0.0],
    [1.0, 0.0, 0.0],
    [1.0, 0.05, 0.04],
    [1.0, 0.11, 0.12],
    [1.0, 0.18, 0.24],
    [1.0, 0.26, 0.4],
    [1.0, 0.36, 0.55],
    [1.0, 0.48, 0.72],
    [1.0, 0.63, 0.9],
    [1.0, 0.8, 1.0],
    [1.0, 1.0, 0.8],
];

/// Adds the ground's meshes, and returns all that stands outside the blocks of a town of this `radius`.
pub fn lay_out(
    meshes: &mut Vec<Mesh>,
    plan: &Plan,
    catalogue: &Catalogue,
    radius: f32,
    buildings: usize,
) -> Vec<Instance> {
    let land = Land { plan, radius, width: 1500.0 + 2.0 * radius };
    let mut instances = Vec::new();
    for mesh in [land.streets(), land.canal(), land.country()] {
        instances.push(stand(add(meshes, mesh), Vec3::ZERO, Vec2::Y, Vec3::ONE));
    }
    land.furnish_canal(catalogue, &mut instances);
    land.plant_woods(catalogue, 1200 + (buildings / 2).min(8000 + buildings / 40), &mut instances);
    instances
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
        // Fields begin under the outermost blocks, so that no bare street shows beyond them.
        let edge = ((self.radius - 75.0) * self.plan.outline(direction.to_angle())).max(2.0);
        // The fields are wide enough for all that sprawls beyond the outline.
        let [fields, out, hills] = RINGS[ring];
        let point = direction * (edge + fields * (0.26 * edge + 230.0) + out * self.width)
            + vec2(0.0, side * CANAL_HALF_WIDTH);
        let noise = |size: f32| self.plan.random.fork(6).noise(point / (size * self.width));
        let valley = (direction.y * 3.5).tanh().powi(2);
        let height = 0.11 * noise(0.4) + 0.05 * noise(0.17) + 0.015 * noise(0.07);
        vec3(point.x, self.width * hills * valley * height, point.y)
    }

    fn streets(&self) -> Mesh {
        let mut builder = Builder::new(0);
        for side in [-1.0, 1.0] {
            let edge = (0..=SPOKES).rev().map(|spoke| self.corner(side, 0, spoke));
            let fan: Vec<Vec3> = [Vec3::Z * (side * CANAL_HALF_WIDTH)].into_iter().chain(edge).collect();
            builder.face(Stuff::Street.painted(0x605C5A), &fan);
        }
        builder.finish("streets")
    }

    fn canal(&self) -> Mesh {
        let mut builder = Builder::new(0);
        // Cut where the banks have corners, so that no crack opens between them.
        let outward = |spoke| (0..RINGS.len()).map(move |ring| self.corner(1.0, ring, spoke).x);
        let cuts: Vec<f32> = outward(SPOKES).rev().chain([0.0]).chain(outward(0)).collect();
        let (bank, below, stone) = (CANAL_HALF_WIDTH, WATER_LEVEL - 0.2, Stuff::Wall.painted(0x6F655C));
        for (&west, &east) in cuts.iter().zip(&cuts[1..]) {
            let strip = |[y0, z0, y1, z1]: [f32; 4]| {
                [vec3(west, y0, z0), vec3(east, y0, z0), vec3(east, y1, z1), vec3(west, y1, z1)]
            };
            builder.face(
                Stuff::Water.painted(0x122A32),
                &strip([WATER_LEVEL, bank + 0.2, WATER_LEVEL, -bank - 0.2]),
            );
            builder.face(stone, &strip([below, -bank, 0.0, -bank]));
            builder.face(stone, &strip([0.0, bank, below, bank]));
        }
        builder.finish("canal")
    }

    /// Fields that rise into hills, smoothly shaded.
    fn country(&self) -> Mesh {
        let paint = Stuff::Ground.painted(0x7A7354);
        let mut part = Primitive { material: paint.stuff as u32, ..Primitive::default() };
        for side in [-1.0, 1.0] {
            for (ring, spoke) in
                (0..RINGS.len()).flat_map(|ring| (0..=SPOKES).map(move |spoke| (ring, spoke)))
            {
                let (here, inner) = (part.positions.len() as u32, SPOKES as u32 + 1);
                part.positions.push(self.corner(side, ring, spoke));
                if ring > 0 && spoke > 0 {
                    part.indices.extend([
                        here,
                        here - 1,
                        here - 1 - inner,
                        here,
                        here - 1 - inner,
                        here - inner,
                    ]);
                }
            }
        }
        part.normals = vec![Vec3::ZERO; part.positions.len()];
        for triangle in part.indices.chunks_exact(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| part.positions[triangle[corner] as usize]);
            let normal = (b - a).cross(c - a).normalize_or_zero();
            triangle.iter().for_each(|&index| part.normals[index as usize] += normal);
        }
        part.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        part.colors = vec![paint.color.extend(1.0); part.positions.len()];
        Mesh { name: "country".into(), primitives: vec![part] }
    }

    fn furnish_canal(&self, catalogue: &Catalogue, instances: &mut Vec<Instance>) {
        let crossings = self.plan.quay_crossings(self.radius * MAX_SPREAD + 100.0);
        let in_town = |&x: &f32| self.plan.rank(Vec2::X * x) < self.radius.max(60.0);
        for pair in crossings.windows(2).filter(|pair| pair.iter().any(in_town)) {
            let (middle, length) = (pair[0].midpoint(pair[1]), pair[1] - pair[0]);
            let mut random = self.plan.random.fork(7).fork(middle as i64);
            let mut put =
                |mesh, position, facing, scale| instances.push(stand(mesh, position, facing, scale));
            // The market always has a bridge at each end, and the street camera stands east of them.
            if pair[0].abs() < 40.0 || (pair[0].abs() > 150.0 && random.chance(0.5)) {
                put(catalogue.bridge, Vec3::X * pair[0], Vec2::X, Vec3::ONE);
            }
            for side in [-1.0, 1.0] {
                put(catalogue.quay, Vec3::X * middle, Vec2::Y * side, vec3(length / QUAY_LENGTH, 1.0, 1.0));
                for from_end in [7.0, 25.0] {
                    for x in [pair[0] + from_end, pair[1] - from_end] {
                        put(
                            catalogue.lamp,
                            vec3(x, 0.1, side * (CANAL_HALF_WIDTH + 1.1)),
                            Vec2::Y,
                            Vec3::ONE,
                        );
                    }
                }
                let mooring =
                    vec3(pair[0] + 24.0 + 14.0 * side, WATER_LEVEL, side * (CANAL_HALF_WIDTH - 3.9));
                if (pair[0].abs() < 40.0 && side < 0.0) || (pair[0].abs() > 40.0 && random.chance(0.5)) {
                    put(
                        catalogue.boat,
                        mooring,
                        Vec2::from_angle(random.between(-0.1, 0.1)) * side,
                        Vec3::ONE,
                    );
                }
            }
        }
    }

    fn plant_woods(&self, catalogue: &Catalogue, count: usize, instances: &mut Vec<Instance>) {
        let (mut random, goal) = (self.plan.random.fork(8), instances.len() + count);
        let corners = [-1.0, 1.0].map(|side| {
            [2, 3, 4, 5, 6, 7, 8]
                .map(|ring| (0..=SPOKES).map(|spoke| self.corner(side, ring, spoke)).collect::<Vec<_>>())
        });
        for _ in 0..count * 20 {
            // A point in one of the country's triangles, so that the tree stands on it.
            let (bank, ring) = (&corners[random.pick(&[0, 1])], random.pick(&[0, 1, 1, 1, 2, 2, 3, 3, 4, 5]));
            let spoke = (random.between(0.0, SPOKES as f32) as usize).min(SPOKES - 1);
            let (out, round) = (random.between(0.0, 1.0), random.between(0.0, 1.0));
            let (first, last) = (bank[ring][spoke], bank[ring + 1][spoke + 1]);
            let between = if out > round { bank[ring + 1][spoke] } else { bank[ring][spoke + 1] };
            let point = first + (between - first) * out.max(round) + (last - between) * out.min(round);
            let map = point.xz();
            let wooded =
                self.plan.random.fork(9).noise(map / (70.0 + self.radius * 0.12)) > random.between(0.58, 0.7);
            let clear = self.plan.rank(map) > self.radius + 110.0;
            if wooded && clear && map.y.abs() > CANAL_HALF_WIDTH + 8.0 {
                let (mesh, size) = (random.pick(&catalogue.conifers), Vec3::splat(random.between(0.9, 1.7)));
                instances.push(stand(mesh, point, random.direction(), size));
                if instances.len() == goal {
                    break;
                }
            }
        }
    }
}
