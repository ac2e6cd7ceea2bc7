//! Finds where a place is built up, by the area of its walls.

use crate::place::ground::GROUND_MESH_NAME;
use crate::place::top_view::{Face, faces, square_of, squares_around};
use crate::scene::{Bounds, Instance, Scene, Shader};
use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::f64::consts::{PI, SQRT_2};

/// These are metres.
const DISTRICT_SIZE: f64 = 100.0;
/// From farther than it takes to see this radius, houses are specks.
const MAX_TOWN_RADIUS: f64 = 1300.0;
/// A town that is too large to show whole is shown within this radius.
const CENTRE_RADIUS: f64 = 750.0;
/// A town ends where it has fewer square metres of wall than this for each of land around its heart.
const MIN_WALL_DENSITY: f64 = 0.08;

type Squares = FxHashMap<I64Vec2, District>;

pub struct Districts {
    squares: Squares,
    origin: DVec3,
    /// That with the most walls in and around it.
    busiest: Option<I64Vec2>,
}

#[derive(Default)]
struct District {
    wall_area: f64,
    /// The sum of each wall's centre times its area.
    moment: DVec3,
    /// Relative to the scene's origin.
    bounds: Bounds,
}

impl Face<'_> {
    /// Or else it is of a tree or the ground.
    pub(super) fn is_of_building(&self) -> bool {
        self.material.shader == Shader::Building
    }
}

/// The walls of the meshes whose indices are wanted.
fn squares_of(scene: &Scene, is_wanted: impl Fn(u32) -> bool) -> Squares {
    /// Quays, kerbs and lamp posts are not worth a look.
    const MIN_WALL_HEIGHT: f32 = 2.0;
    const MIN_WALL_AREA: f64 = 2.5;
    let is_taken = |instance: &Instance| {
        is_wanted(instance.mesh) && scene.meshes[instance.mesh as usize].name != GROUND_MESH_NAME
    };
    let mut squares = Squares::default();
    for wall in faces(scene, is_taken).filter(|face| face.is_of_building() && face.is_wall()) {
        let bounds = Bounds::around(wall.corners.map(|corner| (corner - scene.origin).as_vec3()));
        let wall_area = wall.area();
        if bounds.max.y - bounds.min.y >= MIN_WALL_HEIGHT && wall_area >= MIN_WALL_AREA {
            let part = District { wall_area, moment: wall.center() * wall_area, bounds };
            add_to(&mut squares, square_of(wall.center().xz(), DISTRICT_SIZE), part);
        }
    }
    squares
}

fn add_to(squares: &mut Squares, key: I64Vec2, part: District) {
    let district = squares.entry(key).or_default();
    district.wall_area += part.wall_area;
    district.moment += part.moment;
    district.bounds = district.bounds.union(part.bounds);
}

impl Districts {
    pub fn survey(scene: &Scene) -> Self {
        /// The meshes are dealt out to so many threads. It is fixed, so that every computer adds in one order.
        const SHARES: u32 = 16;
        let of_share = |share: u32| squares_of(scene, |mesh| mesh % SHARES == share);
        let shares: Vec<Squares> = (0..SHARES).into_par_iter().map(of_share).collect();
        let mut squares = Squares::default();
        shares.into_iter().flatten().for_each(|(key, part)| add_to(&mut squares, key, part));
        let mut districts = Self { squares, origin: scene.origin, busiest: None };
        let busyness = |&key: &I64Vec2| {
            let within = |reach| districts.around(key, reach).map(|district| district.wall_area).sum::<f64>();
            (within(1) + within(2) + within(4), key)
        };
        districts.busiest =
            districts.squares.keys().map(busyness).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, key)| key);
        districts
    }

    fn around(&self, key: I64Vec2, reach: i64) -> impl Iterator<Item = &District> {
        squares_around(key, reach).filter_map(|key| self.squares.get(&key))
    }

    /// The middle of the walls where there are most.
    pub fn heart(&self) -> Option<DVec3> {
        let district = &self.squares[&self.busiest?];
        Some(district.moment / district.wall_area)
    }

    /// A box around the town at the heart, or around its centre if it is large. It is relative to the origin.
    pub fn main_town(&self) -> Option<Bounds> {
        let busiest = self.busiest?;
        let distance = |key: &I64Vec2| (key - busiest).as_dvec2().length() * DISTRICT_SIZE;
        let mut outward: Vec<(f64, &District)> =
            self.squares.iter().map(|(key, it)| (distance(key), it)).collect();
        outward.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut wall_area = 0.0;
        let mut radius = 0.0;
        for (distance, district) in &outward {
            wall_area += district.wall_area;
            // Even one house can lie in squares that only touch at their corners.
            let land_area = PI * (distance - SQRT_2 * DISTRICT_SIZE).max(0.0).powi(2);
            if wall_area >= MIN_WALL_DENSITY * land_area {
                radius = *distance;
            }
        }
        let radius = if radius > MAX_TOWN_RADIUS { CENTRE_RADIUS } else { radius };
        let within = outward.iter().take_while(|(distance, _)| *distance <= radius);
        within.map(|(_, district)| district.bounds).reduce(Bounds::union)
    }

    pub fn is_built_up(&self, point: DVec2) -> bool {
        self.squares.contains_key(&square_of(point, DISTRICT_SIZE))
    }

    /// The y of the highest wall near `point`.
    pub fn top_near(&self, point: DVec2) -> f64 {
        let nearby = self.around(square_of(point, DISTRICT_SIZE), 1);
        nearby.map(|district| self.origin.y + f64::from(district.bounds.max.y)).fold(f64::MIN, f64::max)
    }
}
