//! Environments, clouds and the moon.

use crate::light_support::*;
use crate::scenes::*;
use crate::shapes::{cuboid, ground};
use crate::site::plan_view;
use crate::support::*;
use snowcity::glam::{DVec3, Quat, Vec3, vec3};
use snowcity::{Camera, SnowModel};
use std::f64::consts::{PI, TAU};

#[test]
fn an_environment_has_minus_z_in_its_middle_and_turns_about_y() {
    let mut scene = under_even_sky(0.0);
    scene.settings.light.environment = environment(|direction| direction * 0.5 + 0.5);
    with_renderer(scene, sampled(1), |renderer| {
        for degrees in [0.0_f32, 90.0] {
            renderer.settings_mut().light.environment_turn = degrees;
            for direction in [Vec3::NEG_Z, Vec3::Z, Vec3::X, Vec3::Y, vec3(-0.6, -0.8, 0.0)] {
                let camera = with_lens(Camera::look_at([0.0; 3], direction.as_dvec3()), 2.0);
                let expected = Quat::from_rotation_y(-degrees.to_radians()) * direction * 0.5 + 0.5;
                let found = mean_light(&linear_still(renderer, &camera));
                assert!(found.abs_diff_eq(expected.as_dvec3(), 0.02), "{degrees}, {direction}: {found}");
            }
        }
    });
}

#[test]
fn the_sun_in_an_environment_casts_a_sharp_shadow_and_counts_once() {
    const SKY: f64 = 0.2;
    const SUN: f64 = 3000.0;
    // One texel, 46 degrees from the zenith, and a little past +X.
    let [width, height] = SKY_SIZE.map(f64::from);
    let (level, up) = (PI * 16.5 / height).sin_cos();
    let (east, north) = (TAU * (96.5 / width - 0.5)).sin_cos();
    let sun = DVec3::new(level * east, up, -level * north);
    let of_sun = SUN * (TAU / width) * (PI / height) * level * up / PI;

    let mut scene = under_even_sky(0.0);
    let is_sun = |direction: Vec3| direction.as_dvec3().distance(sun) < 0.01;
    scene.settings.light.environment =
        environment(|it| Vec3::splat((SKY + SUN * f64::from(is_sun(it))) as f32));
    scene.add(ground(30.0), chalk(WHITE), at(0.0, 0.0, 0.0));
    scene.add(cuboid([-0.5, 10.0, -0.5], [0.5, 10.01, 0.5]), chalk([0.0; 3]), at(0.0, 0.0, 0.0));
    with_renderer(scene, sampled(8), |renderer| {
        for degrees in [0.0_f32, 90.0] {
            renderer.settings_mut().light.environment_turn = degrees;
            let shadow =
                Quat::from_rotation_y(degrees.to_radians()).as_dquat() * (-sun / sun.y * 10.0).with_y(0.0);
            let camera = plan_view(shadow.x, shadow.z, 1.5);
            let image = linear_still(renderer, &camera);
            assert_within(light_at(&camera, &image, shadow).y, SKY, 0.05, "in the shadow");
            assert_within(light_at(&camera, &image, shadow + DVec3::X).y, SKY + of_sun, 0.05, "in the sun");
        }
    });
}

#[test]
fn clouds_and_heavy_snowfall_take_the_shadows_away_and_the_moon_brings_them_back() {
    let mut scene = empty(SnowModel::Natural);
    scene.settings.snow.depth = 0.0;
    scene.settings.light.haze = 0.0;
    scene.add(ground(30.0), chalk(WHITE), at(0.0, 0.0, 0.0));
    scene.add(cuboid([-1.0, 12.0, -1.0], [1.0, 12.01, 1.0]), chalk([0.0; 3]), at(0.0, 0.0, 0.0));
    with_renderer(scene, sampled(4), |renderer| {
        // The moon stands opposite the sun, 0.6 times as high as it is far.
        for (sun, clouds, fall, shadow_x, has_shadow) in [
            (vec3(1.0, 1.0, 0.0), 0.3, 0.0, -12.0, true),
            (vec3(1.0, 1.0, 0.0), 1.0, 0.0, -12.0, false),
            (vec3(1.0, 1.0, 0.0), 0.0, 1.0, -12.0, false),
            (vec3(1.0, -1.0, 0.0), 0.0, 0.0, 20.0, true),
        ] {
            let settings = renderer.settings_mut();
            (settings.light.sun, settings.light.clouds, settings.snow.fall) = (sun, clouds, fall);
            let [inside, beside] =
                [0.0, 3.0].map(|z| mean_light(&linear_still(renderer, &plan_view(shadow_x, z, 0.4))));
            let share = inside.y / beside.y;
            assert!(if has_shadow { share < 0.7 } else { share > 0.95 }, "{sun}, {clouds}, {fall}: {share}");
            assert!(has_shadow || beside.z / beside.x < 1.3, "an overcast day is grey, not {beside}");
        }
    });
}
