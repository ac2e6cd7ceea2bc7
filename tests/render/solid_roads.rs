//! The top surface decides how much snow lies.

use crate::scenes::*;
use crate::shapes::{cuboid, rectangle};
use crate::support::*;
use crate::survey::*;
use snowcity::Camera;
use snowcity::glam::{DVec2, Vec3, dvec3};
use snowcity::scene::{Material, MaterialSnow};

fn asphalt(amount: f32) -> Material {
    Material { snow: MaterialSnow { amount, ..Default::default() }, ..matte(SLATE) }
}

#[test]
fn a_road_without_snow_is_bare_from_every_distance() {
    const HALF_WIDTH: f64 = 0.8;
    const DEGREES: f32 = 12.0;
    let sheet = |height| rectangle(Vec3::Y * height, Vec3::X * 0.8, Vec3::NEG_Z * 10.0);
    let slab = |height| cuboid([-0.8, -0.1, -10.0], [0.8, height, 10.0]);
    let roads = [(0.0, sheet(0.0)), (0.03, slab(0.03)), (0.3, slab(0.3)), (0.3, sheet(0.3))];
    let mut scene = lawn();
    for (index, (_, road)) in roads.iter().enumerate() {
        scene.add(road.clone(), asphalt(0.0), at(20.0 * index as f32, 0.0, 0.0) * turned(Vec3::Y, DEGREES));
    }
    survey(scene, |survey| {
        for weather in [calm(0.1), calm(0.6).with_wind(1.0, 0.0), calm(2.0)] {
            survey.set(weather);
            for (index, &(height, _)) in roads.iter().enumerate() {
                let eye = dvec3(20.0 * index as f64, 30.0, 0.0);
                let outside = |spot: &Spot| {
                    let along_road =
                        DVec2::from_angle(DEGREES.to_radians().into()).rotate(spot.plan() - DVec2::X * eye.x);
                    outside_rectangle(along_road, [HALF_WIDTH, 10.0])
                };
                let snow_on_road =
                    |spot: &Spot| spot.cover.max(spot.depth).max((spot.position.y - height).abs());
                for step in [FINE, COARSE, 0.15, 0.5] {
                    let relief = survey.look_down(eye, step);
                    let road = relief.wherever(|spot| outside(spot) < -step.max(0.05));
                    survey.expect(
                        &format!("road {index} in pixels of {step} m"),
                        greatest(road, snow_on_road),
                        ..=0.01,
                    );
                    let verge = relief.wherever(|spot| (0.3 + step..1.0 + step).contains(&outside(spot)));
                    survey.expect(
                        &format!("verge {index} in pixels of {step} m"),
                        least(verge, |spot| spot.cover),
                        0.95..,
                    );
                }
                let road = survey.query_around(eye, 1.5).wherever(|spot| outside(spot) < -0.05);
                survey.expect(&format!("road {index}, queried"), greatest(road, snow_on_road), ..=0.01);
            }
        }

        survey.set(calm(0.25));
        let along = |z: f32| turned(Vec3::Y, DEGREES).transform_point3(Vec3::Z * z).as_dvec3();
        for distance in [10.0, 40.0, 160.0] {
            let camera = with_lens(
                Camera::look_at(along(distance) + dvec3(0.0, 0.3 * f64::from(distance), 0.0), [0.0; 3]),
                20.0,
            );
            let mut seen = survey.look(&camera);
            let road_from_scene = turned(Vec3::Y, -DEGREES);
            seen.retain(|spot| {
                let on_road = road_from_scene.transform_point3(spot.position.as_vec3());
                on_road.x.abs() < 0.4 && on_road.z.abs() < 8.0
            });
            survey.expect(&format!("cover from {distance} m"), greatest(seen, |spot| spot.cover), ..=0.01);
        }
    });
}

#[test]
fn slush_has_a_grain_and_grows_with_the_materials_snow() {
    let amounts = [0.2, 0.5, 0.8];
    let mut scene = lawn();
    for (index, amount) in amounts.into_iter().enumerate() {
        let road = rectangle(Vec3::ZERO, Vec3::X * 4.0, Vec3::NEG_Z * 4.0);
        scene.add(road, asphalt(amount), at(10.0 * index as f32, 0.0, 0.0));
    }
    survey(scene, |survey| {
        survey.set(calm(0.25));
        for (index, amount) in amounts.map(f64::from).into_iter().enumerate() {
            let road = survey.look_down([10.0 * index as f64, 9.0, 0.0], FINE).spots;
            let cover = average(road.clone(), |spot| spot.cover);
            let spread = average(road.clone(), |spot| (spot.cover - cover).powi(2)).sqrt();
            survey.expect(&format!("mean cover at {amount}"), cover, amount - 0.2..=amount + 0.2);
            survey.expect(&format!("its spread at {amount}"), spread, 0.1..);
            survey.expect(
                &format!("depths at {amount}"),
                average(road, |spot| spot.depth / 0.25),
                0.5 * amount..=1.2 * amount,
            );
        }
    });
}
