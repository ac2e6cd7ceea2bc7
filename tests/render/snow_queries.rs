//! The snow's height and depth at any points.

use crate::scenes::*;
use crate::shapes::cuboid;
use crate::survey::*;
use snowcity::glam::{DVec3, dvec3};
use snowcity::scene::{Material, MaterialSnow};
use snowcity::{Camera, Instance, Scene, SnowModel};
use std::task::Poll;

/// A bridge whose deck is at 4.5 m, and a cleared yard 10 cm high.
fn with_bridge_and_yard() -> Scene {
    let mut scene = lawn();
    scene.add(cuboid([-10.0, 4.0, -3.0], [10.0, 4.5, 3.0]), matte(BRICK), at(0.0, 0.0, 0.0));
    let cleared = Material { snow: MaterialSnow { amount: 0.0, ..Default::default() }, ..matte(SLATE) };
    scene.add(cuboid([-2.0, 0.0, -2.0], [2.0, 0.1, 2.0]), cleared, at(30.0, 0.0, 0.0));
    scene
}

#[test]
fn a_query_finds_the_surface_at_or_under_each_point() {
    let mut scene = with_bridge_and_yard();
    scene.origin = dvec3(400_000.0, 120.0, -6_000_000.0);
    let origin = scene.origin;
    survey(scene, |survey| {
        survey.set(calm(0.3));
        let places = [
            ("over the deck", dvec3(0.0, 50.0, 0.0), 4.5, 0.21..=0.36),
            ("infinitely far over it", dvec3(0.0, f64::INFINITY, 0.0), 4.5, 0.21..=0.36),
            ("in its snow", dvec3(0.0, 4.6, 0.0), 4.5, 0.21..=0.36),
            ("under the bridge", dvec3(0.0, 1.7, 0.0), 0.0, 0.0..=0.0),
            ("on the lawn", dvec3(0.0, 0.0, 20.0), 0.0, 0.21..=0.36),
            ("on the yard", dvec3(30.0, 1.0, 0.0), 0.1, 0.0..=0.0),
        ];
        let spots = survey.query(places.iter().map(|&(_, point, ..)| origin + point));
        for ((name, _, support, depths), spot) in places.into_iter().zip(spots) {
            survey.expect(&format!("depth {name}"), spot.depth, depths);
            survey.expect(
                &format!("support {name}"),
                spot.position.y - spot.depth - origin.y - support,
                -0.001..=0.001,
            );
        }

        let nowhere = [
            DVec3::X * 101.0,
            DVec3::NEG_Y,
            DVec3::NAN,
            DVec3::ZERO.with_y(f64::NAN),
            DVec3::INFINITY,
            DVec3::Z * 1e300,
            DVec3::ZERO.with_y(f64::NEG_INFINITY),
        ];
        assert_eq!(survey.renderer.snow_at(nowhere.map(|point| origin + point), 0.0).unwrap(), [None; 7]);
        assert_eq!(survey.renderer.snow_at([DVec3::ZERO; 0], 0.0).unwrap(), []);

        // They lie in more tiles than one frame makes.
        let scattered = (0..300).map(|seed| {
            (random(seed).truncate().as_dvec3() - 0.5) * dvec3(190.0, 0.0, 80.0) + DVec3::Z * 50.0
        });
        let spots = survey.query(scattered.map(|point| origin + point));
        survey.expect("scattered depths", greatest(spots, |spot| (spot.depth / 0.3 - 0.95).abs()), ..=0.25);

        for (model, depth) in [(SnowModel::Natural, 0.0), (SnowModel::None, 0.3)] {
            survey.set(calm(depth));
            survey.renderer.settings_mut().snow.model = model;
            let spot = survey.query([origin + DVec3::Y * 9.0])[0];
            survey.expect("depth without snow", spot.depth, 0.0..=0.0);
            survey.expect("height without snow", spot.position.y - origin.y, 4.499..=4.501);
        }
    });
}

#[test]
fn a_world_without_surfaces_has_no_answers() {
    survey(empty(SnowModel::Natural), |survey| {
        assert_eq!(survey.renderer.snow_at([DVec3::ZERO], 0.0).unwrap(), [None]);
    });
}

#[test]
fn real_time_frames_answer_queries_wherever_the_camera_looks() {
    survey(with_bridge_and_yard(), |survey| {
        survey.set(calm(0.3));
        let renderer = &mut *survey.renderer;
        let camera = Camera::look_at([0.0, 1.7, 20.0], [0.0, 1.7, 30.0]);
        let points = [dvec3(0.0, 9.0, 0.0), dvec3(2.0, 1.0, 3.0), dvec3(-70.0, 1.0, -80.0), DVec3::NAN];
        let dropped = renderer.view_mut().query_snow([DVec3::ONE; 5]);
        let pending = renderer.view_mut().query_snow(points);
        drop(renderer.view_mut().query_snow([DVec3::ZERO]));
        assert_eq!(pending.poll(), Poll::Pending);
        renderer.draw(&camera, 0.0).unwrap();
        drop(dropped);
        renderer.finish().unwrap();
        assert_eq!(pending.poll(), Poll::Ready(renderer.snow_at(points, 0.0).unwrap()));

        // A game asks in every frame, and never waits. Two frames can be in flight.
        let mut steps = Vec::new();
        for step in 0..8 {
            steps.push(renderer.view_mut().query_snow([dvec3(4.0 * f64::from(step), 0.0, 10.0)]));
            renderer.draw(&camera, 0.0).unwrap();
        }
        let answered: Vec<bool> = steps.iter().map(|step| step.poll().is_ready()).collect();
        assert_eq!(answered[..6], [true; 6]);
    });
}

#[test]
fn snow_comes_moves_and_goes_with_an_instance() {
    let mut scene = lawn();
    let mesh = scene.add_mesh(cuboid([-2.0, 2.0, -2.0], [2.0, 2.2, 2.0]), matte(BRICK));
    survey(scene, |survey| {
        survey.set(calm(0.3));
        let expect_canopy_at = |survey: &mut Survey, canopy_x: Option<f64>| {
            for x in [0.0, 7.0] {
                let is_covered = canopy_x == Some(x);
                let queried = survey.query([dvec3(x, 9.0, 0.0), dvec3(x, 1.0, 0.0)]);
                let seen = survey.look_down([x, 9.0, 0.0], MEDIUM).within([x, 0.0], [0.05; 2])[0];
                let top = if is_covered { 2.41..=2.56 } else { 0.21..=0.36 };
                survey.expect(&format!("queried top at {x}"), queried[0].position.y, top.clone());
                survey.expect(&format!("seen top at {x}"), seen.position.y, top);
                let on_ground = if is_covered { 0.0..=0.0 } else { 0.21..=0.36 };
                survey.expect(&format!("depth on the ground at {x}"), queried[1].depth, on_ground);
            }
        };
        expect_canopy_at(survey, None);
        let id = survey.renderer.add_instance(Instance { scene_from_mesh: at(0.0, 0.0, 0.0), mesh }).unwrap();
        expect_canopy_at(survey, Some(0.0));
        survey.renderer.move_instance(id, at(7.0, 0.0, 0.0)).unwrap();
        expect_canopy_at(survey, Some(7.0));
        survey.renderer.remove_instance(id).unwrap();
        expect_canopy_at(survey, None);
    });
}
