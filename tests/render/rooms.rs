//! Closed rooms without a floor of their own, and a check that they are dry.

use crate::scenes::*;
use crate::shapes::{cuboid, face, join, transformed, wall};
use crate::support::with_lens;
use crate::survey::*;
use snowcity::Camera;
use snowcity::glam::{Affine3, Vec3, vec3};
use snowcity::scene::{Material, Primitive};

/// In degrees. A pixel spans 5 cm at `MAX_DISTANCE` metres.
const FOV: f64 = 70.0;
const MAX_DISTANCE: f64 = 5.7;

pub fn plaster() -> Material {
    Material { double_sided: true, ..matte(BRICK) }
}

fn on_all_sides(side: &Primitive) -> Primitive {
    join([0.0, 90.0, 180.0, 270.0].map(|degrees| transformed(side.clone(), turned(Vec3::Y, degrees))))
}

/// A table, and a sill against a wall.
fn furniture() -> Primitive {
    join([cuboid([-0.6, 0.0, -1.2], [0.6, 0.8, -0.4]), cuboid([-0.7, 0.9, 1.7], [0.7, 0.95, 2.0])])
}

/// Rooms are 4 m square and 3 m high inside. This one has faces without thickness, and a roof that peaks `rise` higher.
pub fn thin_room(rise: f32) -> Primitive {
    let roof = face(&[vec3(-2.0, 3.0, 2.0), vec3(2.0, 3.0, 2.0), vec3(0.0, 3.0 + rise, 0.0)]);
    join([on_all_sides(&join([transformed(wall(4.0, 3.0), at(0.0, 0.0, 2.0)), roof])), furniture()])
}

pub fn thick_room(thickness: f32) -> Primitive {
    let outer = 2.0 + thickness;
    let walls = on_all_sides(&cuboid([-outer, 0.0, 2.0], [outer, 3.0, outer]));
    join([walls, cuboid([-outer, 3.0, -outer], [outer, 3.0 + thickness, outer]), furniture()])
}

/// From two corners, they see the foot of all four walls.
pub fn cameras_in(scene_from_room: Affine3) -> [Camera; 2] {
    [1.0, -1.0].map(|side| {
        let eye = scene_from_room.transform_point3(vec3(1.3 * side, 2.0, 1.3 * side));
        with_lens(Camera::look_at(eye, scene_from_room.transform_point3(vec3(0.0, 0.9, 0.0))), FOV)
    })
}

pub fn expect_dry(survey: &mut Survey, what: &str, scene_from_room: Affine3) {
    let mut seen = Vec::new();
    for camera in cameras_in(scene_from_room) {
        seen.extend(
            survey.look(&camera).iter().filter(|spot| spot.position.distance(camera.eye) < MAX_DISTANCE),
        );
    }
    let snow = greatest(seen, |spot| spot.cover.max(spot.depth));
    survey.expect(&format!("cover or depth seen in {what}"), snow, ..=0.001);

    // The outermost are a centimetre from the walls.
    let steps = || (-20..=20).map(|step| 1.99 * step as f32 / 20.0);
    let points =
        steps().flat_map(|x| steps().map(move |z| scene_from_room.transform_point3(vec3(x, 1.5, z))));
    let queried = survey.query(points.map(|point| point.as_dvec3()));
    survey.expect(&format!("depth queried in {what}"), greatest(queried, |spot| spot.depth), ..=0.001);
}
