//! Tracks and pressed marks have a real depth.

use crate::scenes::*;
use crate::shapes::{cuboid, ground};
use crate::shaping_support::*;
use crate::support::*;
use crate::survey::*;
use snowcity::glam::{Vec3, dvec3};
use snowcity::scene::{Growth, Track, TrackKind};
use snowcity::{Camera, Instance, Show};

fn along_x(kind: TrackKind, z: f64) -> Track {
    Track::new(kind, points(&[[-7.0, z], [0.4, z], [7.0, z]]))
}

#[test]
fn ruts_press_to_three_tenths_by_at_most_30_cm_and_have_lips() {
    let mut scene = lawn();
    scene.tracks = vec![along_x(TrackKind::Tyres, 0.0), along_x(TrackKind::Sledge, 2.0)];
    survey(scene, |survey| {
        for (depth, left) in [(DEPTH, 0.3), (1.0, 0.7)] {
            survey.set(calm(depth));
            let across =
                [(0.0, 1.0), (-0.75, left), (0.69, left), (0.81, left), (0.45, 1.0), (1.2, 1.0), (2.0, 1.0)];
            survey.expect_shares("tyres", &across.map(|(z, share)| ([0.0, 3.0, z], share)));
        }
        survey.set(calm(DEPTH));
        let depths = survey.query([0.975, 1.2, 1.75, 2.25].map(|z| dvec3(1.0, 3.0, z)));
        survey.expect("a lip", depths[0].depth - depths[1].depth, 0.01..0.04);
        survey.expect("a sledge", greatest(depths[2..].to_vec(), |spot| spot.depth / DEPTH), 0.2..0.4);
    });
}

#[test]
fn feet_leave_a_print_every_70_cm_on_either_side_in_turn_for_any_camera() {
    let mut scene = lawn();
    scene.tracks.push(along_x(TrackKind::Feet, 0.0));
    survey(scene, |survey| {
        let print =
            |step: i32| dvec3(0.35 + 0.7 * f64::from(step), 3.0, if step % 2 == 0 { -0.085 } else { 0.085 });
        let prints = (-2..2).map(print);
        let depths = survey.query(prints.clone());
        survey.expect("in prints", greatest(depths, |spot| spot.depth / DEPTH), 0.2..0.36);
        let beside = prints.flat_map(|print| [print.with_z(-print.z), print + dvec3(0.35, 0.0, 0.0)]);
        let depths = survey.query(beside);
        survey.expect("between them", least(depths, |spot| spot.depth / DEPTH), 0.85..);

        let from = |eye: [f64; 3], fov| with_lens(Camera::look_at(eye, [0.0; 3]), fov);
        for camera in
            [from([-1.5, 1.7, 0.3], 40.0), from([0.3, 2.4, 1.0], 40.0), from([0.0, 60.0, 30.0], 2.5)]
        {
            let seen = survey.look(&camera);
            let queried = survey.query(seen.iter().map(|spot| spot.position));
            let misses =
                seen.iter().zip(queried).filter(|(a, b)| (a.position.y - b.position.y).abs() > 0.03).count();
            survey.expect("share of pixels that miss", misses as f64 / seen.len() as f64, ..0.02);
            survey.expect("lowest seen", least(seen, |spot| spot.position.y / DEPTH), 0.2..0.4);
        }
    });
}

#[test]
fn a_track_lies_on_the_lowest_snow_unless_it_has_heights() {
    let mut scene = lawn();
    scene.add(ground(3.0), matte(GRASS), at(0.0, 5.0, 20.0) * turned(Vec3::X, 20.0));
    scene.add(cuboid([-1.0, 4.0, -6.0], [1.0, 4.4, 6.0]), matte(BRICK), at(0.0, 0.0, 0.0));
    let raised = |z| Track { heights: Some([3.0, 9.0]), ..along_x(TrackKind::Tyres, z) };
    scene.tracks = vec![along_x(TrackKind::Tyres, 0.0), raised(3.0), raised(20.0)];
    survey(scene, |survey| {
        survey.expect_shares("the deck", &[([0.0, 9.0, 0.75], 1.0), ([0.0, 9.0, 2.25], 0.3)]);
        survey.expect_shares("the ground", &[([2.0, 3.0, 0.75], 0.3), ([2.0, 3.0, 2.25], 1.0)]);
        survey.expect_shares("a sloping roof", &[([0.0, 9.0, 20.0], 1.0), ([0.0, 9.0, 20.75], 0.3)]);
        let under = survey.query([0.75, 0.0].map(|z| dvec3(0.9, 3.0, z)));
        survey.expect("under the bridge", under[0].depth / under[1].depth, 0.25..0.4);
    });
}

#[test]
fn a_track_grows_with_time_whatever_frames_came_before() {
    const START: f64 = 1.7e9;
    let mut scene = lawn();
    let growth = Some(Growth { start: START, speed: 2.0 });
    scene.tracks.push(Track { growth, ..along_x(TrackKind::Tyres, 0.0) });
    let camera = Camera::look_at([0.0, 4.0, 7.0], [0.0; 3]);
    let alone =
        with_renderer(scene.clone(), showing(Show::Normal), |renderer| renderer.render(&camera, START + 4.0));
    with_renderer(scene, showing(Show::Normal), |renderer| {
        for (age, expected) in [(-1.0, [false; 3]), (5.0, [true; 3]), (3.5, [true, true, false])] {
            let samples =
                renderer.snow_at([-6.0, -0.3, 0.3].map(|x| dvec3(x, 3.0, 0.75)), START + age).unwrap();
            assert!(
                samples.iter().map(|sample| sample.unwrap().depth < 0.1).eq(expected),
                "{age}: {samples:?}"
            );
            renderer.draw(&camera, START + age).unwrap();
        }
        assert_same(&renderer.render(&camera, START + 4.0).unwrap(), &alone.unwrap(), "in a sequence");
    });
}

#[test]
fn a_pressed_shape_leaves_its_underside_until_snowfall_fills_it() {
    let mut scene = lawn();
    scene.add(cuboid([-9.0, 4.0, 1.5], [9.0, 4.4, 4.0]), matte(BRICK), at(0.0, 0.0, 0.0));
    let mesh = scene.add_mesh(cuboid([-1.0, 0.0, -0.4], [1.0, 1.0, 0.4]), matte(BRICK));
    survey(scene, |survey| {
        let world = survey.renderer.world_mut();
        for place in [at(0.0, 0.15, 0.0) * turned(Vec3::Z, 2.0), at(0.0, 0.0, 2.75), at(0.0, 0.0, -2.0)] {
            world.press_snow(Instance { scene_from_mesh: place, mesh }).unwrap();
        }
        assert!(world.press_snow(Instance { scene_from_mesh: at(0.0, 0.0, 0.0), mesh: 99 }).is_err());
        let underside = |x: f64| (0.15 + x * 2_f64.to_radians().tan()) / DEPTH;
        let in_mark = [0.0, -0.9, 0.9].map(|x| ([x, 9.0, 0.0], underside(x)));
        let others = [([0.0, 9.0, 0.6], 1.0), ([0.0, 9.0, -2.0], 0.3), ([0.0, 9.0, 2.75], 1.0)];
        survey.expect_shares("marks", &[in_mark, others].concat());

        // At its heaviest, 2 mm fall in a second.
        survey.renderer.settings_mut().snow.fall = 1.0;
        for (time, expected) in [(25.0, 0.19..0.21), (100.0, 0.22..0.28)] {
            let sample = survey.renderer.snow_at([dvec3(0.0, 9.0, 0.0)], time).unwrap()[0].unwrap();
            survey.expect(&format!("after {time} s"), f64::from(sample.depth), expected);
        }
    });
}

#[test]
fn a_moving_instance_leaves_an_unbroken_trail_and_shelters_nothing() {
    let mut scene = lawn();
    // A thin runner under a wide roof.
    let parts = [cuboid([-0.05, 0.0, -0.1], [0.05, 1.0, 0.1]), cuboid([-1.5, 1.0, -1.5], [1.5, 1.1, 1.5])];
    scene.add(crate::shapes::join(parts), matte(BRICK), at(-2.0, 0.0, 0.0));
    survey(scene, |survey| {
        let camera = Camera::look_at([0.0, 4.0, 7.0], [0.0; 3]);
        survey.expect_shares("before", &[([-2.0, 0.9, 0.5], 0.0)]);
        survey.renderer.world_mut().set_presses_snow(1.into(), true).unwrap();
        for x in [-2.0, -1.0, 0.5, 1.0, 30.0, 2.0] {
            survey.renderer.move_instance(1.into(), at(x, 0.0, 0.0)).unwrap();
            survey.renderer.draw(&camera, 0.0).unwrap();
        }
        let trail = survey.query((0..100).map(|step| dvec3(-2.0 + 0.03 * f64::from(step), 0.9, 0.0)));
        survey.expect("the trail", greatest(trail, |spot| spot.depth / DEPTH), 0.2..0.36);
        survey
            .expect_shares("after a jump, under its roof", &[([1.5, 0.9, 0.0], 1.0), ([1.0, 0.9, 0.5], 1.0)]);
    });
}
