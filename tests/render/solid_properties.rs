//! Random boxes, roofs and rooms in random weather obey the first three rules of solid snow.

use crate::rooms::*;
use crate::scenes::*;
use crate::shapes::cuboid;
use crate::survey::*;
use snowcity::glam::{Affine3, Vec2, Vec3, Vec3Swizzles, vec3};
use snowcity::{Instance, InstanceId};

fn random_weather(seed: u32) -> Weather {
    let dice = random(seed);
    let strength = (4.0 * dice.y - 1.5).max(0.0);
    let wind = Vec2::from_angle(std::f32::consts::TAU * dice.z) * strength;
    Weather { depth: 0.02 * 100_f64.powf(dice.x.sqrt().into()), wind, melt: (1.4 * dice.w - 0.7).max(0.0) }
}

fn add(survey: &mut Survey, mesh: u32, scene_from_mesh: Affine3) -> InstanceId {
    survey.renderer.add_instance(Instance { scene_from_mesh, mesh }).unwrap()
}

fn remove(survey: &mut Survey, ids: impl IntoIterator<Item = InstanceId>) {
    ids.into_iter().for_each(|id| survey.renderer.remove_instance(id).unwrap());
}

/// Of a cube from -1 to 1.
struct Block {
    place: Affine3,
    half: Vec3,
}

impl Block {
    /// Even seeds stand on the ground, and odd ones are roofs high over it.
    fn random(seed: u32) -> Self {
        let (size, place) = (random(2 * seed), random(2 * seed + 1));
        let is_roof = seed % 2 == 1;
        let half = vec3(
            0.3 + 1.7 * size.x,
            if is_roof { 0.05 } else { 0.05 + 2.0 * size.y * size.y },
            0.3 + 1.7 * size.z,
        );
        let height = if is_roof { 5.0 + size.y } else { half.y };
        let pitch = turned(Vec3::X, if is_roof { 35.0 * size.w } else { 0.0 });
        Self {
            place: at(8.0 * place.x - 4.0, height, 8.0 * place.z - 4.0)
                * turned(Vec3::Y, 360.0 * place.w)
                * pitch,
            half,
        }
    }

    fn outside(&self, spot: &Spot) -> f64 {
        let local = self.place.inverse().transform_point3(spot.position.with_y(0.0).as_vec3());
        outside_rectangle(local.xz().as_dvec2(), self.half.xz().as_dvec2())
    }
}

#[test]
fn snow_among_random_boxes_and_roofs_rests_gently_on_the_ground() {
    let mut scene = lawn();
    let cube = scene.add_mesh(cuboid([-1.0; 3], [1.0; 3]), matte(BRICK));
    survey(scene, |survey| {
        for seed in 0..16 {
            let weather = random_weather(1000 + seed);
            survey.set(weather);
            let blocks: Vec<Block> = (0..4).map(|number| Block::random(4 * seed + number)).collect();
            let ids: Vec<_> = blocks
                .iter()
                .map(|block| add(survey, cube, block.place * Affine3::from_scale(block.half)))
                .collect();
            let outside_boxes = |spot: &Spot| {
                blocks.iter().step_by(2).map(|block| block.outside(spot)).fold(f64::MAX, f64::min)
            };
            // Nearer to a box, the snow may be that of its rim, or of a bridge to the next.
            let is_ground = |spot: &Spot| outside_boxes(spot) > 0.1 + weather.depth / 2.0;
            let queried = survey.query_around([0.0; 3], 5.0);
            let seen = survey.look_down([0.0, 3.8, 0.0], MEDIUM);
            for (how, relief) in [("queried", queried), ("seen", seen)] {
                survey.expect(&format!("seed {seed}, {how} slope"), relief.steepest(is_ground), ..=50.0);
                let floating = relief.wherever(|spot| is_ground(spot) && !spot.rests_on(0.0));
                survey.expect(
                    &format!("seed {seed}, {how} spots off the ground"),
                    floating.len() as f64,
                    ..=0.0,
                );
            }
            remove(survey, ids);
        }
    });
}

#[test]
fn random_rooms_are_dry() {
    let mut scene = lawn();
    let rooms = [thin_room(0.0), thin_room(1.5), thin_room(5.0), thick_room(0.04), thick_room(0.25)];
    let meshes = rooms.map(|room| scene.add_mesh(room, plaster()));
    survey(scene, |survey| {
        for seed in (0..8).chain([27, 39, 51, 72]) {
            survey.set(random_weather(2000 + seed));
            let (size, place) = (random(3000 + seed), random(4000 + seed));
            let scale = Affine3::from_scale(vec3(0.5, 0.6, 0.5) + size.truncate());
            let room = at(20.0 * place.x, 0.0, 20.0 * place.z) * turned(Vec3::Y, 360.0 * place.w) * scale;
            let id = add(survey, meshes[seed as usize % meshes.len()], room);
            expect_dry(survey, &format!("room {seed}"), room);
            remove(survey, [id]);
        }
    });
}

#[test]
fn a_roof_cut_into_random_strips_keeps_its_snow() {
    let mut scene = lawn();
    let cube = scene.add_mesh(cuboid([0.0, -0.05, -6.0], [1.0, 0.0, 6.0]), matte(BRICK));
    survey(scene, |survey| {
        for seed in 0..7 {
            let weather = random_weather(5000 + seed);
            survey.set(weather);
            let dice = random(6000 + seed);
            let roof =
                at(0.0, 9.0, 0.0) * turned(Vec3::Y, 360.0 * dice.x) * turned(Vec3::X, 30.0 * dice.y * dice.y);
            let mut strips = Vec::new();
            let mut edge = -6.0;
            while edge < 6.0 {
                let dice = random(7000 + 100 * seed + strips.len() as u32);
                let width = 0.15 + dice.x;
                strips.push(add(survey, cube, roof * at(edge, 0.0, 0.0) * scaled(width, 1.0, 1.0)));
                edge += width + 0.49 * dice.y * weather.depth as f32;
            }
            let cut = survey.look_down([0.0, 20.0, 0.0], FINE);
            remove(survey, strips);
            let id = add(survey, cube, roof * at(-6.0, 0.0, 0.0) * scaled(12.0, 1.0, 1.0));
            let whole = survey.look_down([0.0, 20.0, 0.0], FINE);
            remove(survey, [id]);
            // Without a body, there is nothing to bridge a gap with.
            if whole.spots.iter().all(|spot| spot.depth > 0.05) {
                survey.expect(&format!("seed {seed}"), cut.furthest_from(&whole, |_| true), ..=0.02);
            }
        }
    });
}

#[test]
fn the_rim_of_a_leaning_block_has_no_notch() {
    let mut scene = lawn();
    let cube = scene.add_mesh(cuboid([-1.5, -3.0, -3.0], [1.5, 0.0, 0.0]), matte(BRICK));
    survey(scene, |survey| {
        survey.set(calm(0.5));
        for seed in 0..4 {
            let dice = random(8000 + seed);
            let lean = turned(Vec3::Z, 25.0 * dice.y) * turned(Vec3::X, -5.0 - 10.0 * dice.z);
            let place = at(0.0, 8.0, 0.0) * turned(Vec3::Y, 360.0 * dice.x) * lean;
            let id = add(survey, cube, place);
            let on_block = |spot: &Spot| place.inverse().transform_point3(spot.position.as_vec3());
            let edge = [-0.9, 0.9].map(|x| place.transform_point3(vec3(x, 0.0, 0.0)).xz().as_dvec2());
            let just_outside = survey.look_down([0.0, 20.0, 0.0], FINE).wherever(|spot| {
                let (along, offset) = ((edge[1] - edge[0]).normalize(), spot.plan() - edge[0]);
                (0.0..1.6).contains(&along.dot(offset)) && (0.01..0.03).contains(&along.perp_dot(offset))
            });
            let rim = least(just_outside, |spot| on_block(spot).y.into());
            survey.expect(&format!("seed {seed}, rim over the edge"), rim, 0.05..);
            remove(survey, [id]);
        }
    });
}
