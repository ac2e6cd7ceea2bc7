//! Lamps, against the inverse square law.

use crate::light_support::*;
use crate::scenes::*;
use crate::shapes::{cuboid, ground, wall};
use crate::site::plan_view;
use crate::support::*;
use snowcity::glam::{DVec3, Vec3, dvec3, vec3};
use snowcity::scene::{Lamp, Material, Spot};
use snowcity::{Camera, Effects, RenderOptions, Scene, SnowModel};
use std::f64::consts::PI;

const ALBEDO: f64 = 0.5;

fn dark_field(lamps: impl IntoIterator<Item = Lamp>) -> Scene {
    let mut scene = under_even_sky(0.0);
    scene.add(ground(500.0), chalk([ALBEDO as f32; 3]), at(0.0, 0.0, 0.0));
    scene.lamps.extend(lamps);
    scene
}

/// What the field shows at a point.
fn expected(lamps: &[Lamp], point: impl Into<DVec3>) -> f64 {
    let point = point.into();
    let lux =
        |lamp: &Lamp| f64::from(lamp.intensity) * lamp.position.y / lamp.position.distance(point).powi(3);
    ALBEDO * lamps.iter().map(lux).sum::<f64>() / PI
}

#[test]
fn a_lamp_obeys_the_inverse_square_law_far_from_zero_too() {
    let origin = dvec3(4_500_000.0, 300.0, -700_000.0);
    let lamp = Lamp { color: vec3(1.0, 0.5, 0.25), ..Lamp::new([0.0, 4.0, 0.0], 800.0) };
    let mut scene = dark_field([Lamp { position: lamp.position + origin, ..lamp }]);
    scene.origin = origin;
    with_renderer(scene, sampled(2), |renderer| {
        for x in [0.0, 3.0, 12.0, 150.0] {
            let point = origin + DVec3::X * x;
            let camera = with_lens(Camera::look_at(point + dvec3(0.0, 2.0, 0.1), point), 10.0);
            for image in [linear_still(renderer, &camera), after_frames(renderer, &camera, 3)] {
                let found = mean_light(&image);
                assert_within(found.x, expected(&[lamp], [x, 0.0, 0.0]), 0.05, &format!("{x} m aside"));
                assert_within(found.z, found.x / 4.0, 0.01, "blue");
            }
        }
    });
}

#[test]
fn a_spot_lights_its_cone_and_a_wall_shadows_one_colour_of_two() {
    let spot = Lamp {
        spot: Some(Spot::new(Vec3::NEG_Y, 45.0)),
        color: Vec3::X,
        ..Lamp::new([0.0, 3.0, 0.0], 100.0)
    };
    let blue = Lamp { color: Vec3::Z, ..Lamp::new([0.0, 3.0, -3.0], 100.0) };
    let mut scene = dark_field([spot, blue]);
    // It stands between the blue lamp and all that lies at positive x and z.
    scene.add(wall(40.0, 9.0), chalk([0.0; 3]), at(20.0, 0.0, -2.0));
    let camera = plan_view(0.0, 1.0, 3.0);
    let image = with_renderer(scene, sampled(48), |renderer| linear_still(renderer, &camera));
    for (x, is_in_cone, is_shadowed) in
        [(-1.5, true, false), (1.5, true, true), (-3.6, false, false), (3.6, false, true)]
    {
        let point = [x, 0.0, 1.0];
        let found = light_at(&camera, &image, point);
        for (found, lamp, arrives) in [(found.x, spot, is_in_cone), (found.z, blue, !is_shadowed)] {
            let whole = expected(&[lamp], point);
            assert!((found / whole - f64::from(arrives)).abs() < 0.2, "at {x}: {found} of {whole}");
        }
    }
}

#[test]
fn a_housing_within_the_radius_casts_no_shadow() {
    let lamp = Lamp::new([0.0, 3.0, 0.0], 100.0);
    let mut scene = dark_field([lamp]);
    scene.add(cuboid([-0.1, 2.9, -0.1], [0.1, 3.1, 0.1]), chalk([0.0; 3]), at(0.0, 0.0, 0.0));
    let camera = plan_view(2.0, 0.0, 0.2);
    with_renderer(scene, sampled(1), |renderer| {
        assert_eq!(brightest(&linear_still(renderer, &camera)), 0.0);
        assert!(renderer.world_mut().set_lamps(vec![Lamp { radius: f32::NAN, ..lamp }]).is_err());
        renderer.world_mut().set_lamps(vec![Lamp { radius: 0.2, ..lamp }]).unwrap();
        assert_within(
            mean_light(&linear_still(renderer, &camera)).y,
            expected(&[lamp], [2.0, 0.0, 0.0]),
            0.05,
            "lit",
        );
    });
}

#[test]
fn crowds_of_lamps_give_about_their_sum() {
    let place = |number: u32, side: f64| (random(number).truncate().as_dvec3() - 0.5) * side;
    let street_lamps = (0..20_000).map(|number| Lamp::new(place(number, 2400.0).with_y(4.0), 300.0));
    let fairy_lights = (0..3000).map(|number| Lamp::new(place(number, 1.0) + dvec3(0.7, 5.2, 0.7), 0.2));
    let options = RenderOptions { effects: Effects { lamps: true, ..Effects::NONE }, ..sampled(1) };
    with_renderer(dark_field([]), options, |renderer| {
        for lamps in [street_lamps.collect::<Vec<_>>(), fairy_lights.collect()] {
            renderer.world_mut().set_lamps(lamps.clone()).unwrap();
            let camera = plan_view(0.0, 0.0, 12.0);
            let image = linear_still(renderer, &camera);
            let points = (0..30).map(|number| place(90_000 + number, 20.0).with_y(0.0));
            let share =
                mean(points.map(|point| light_at(&camera, &image, point).y / expected(&lamps, point)));
            // Lamps beyond their range are left out.
            assert!((0.7..1.05).contains(&share), "{} lamps: {share}", lamps.len());
        }
    });
}

#[test]
fn lamps_and_windows_come_on_at_dusk_and_glow_in_haze_and_lens() {
    let mut scene = empty(SnowModel::None);
    scene.add(ground(50.0), chalk([0.8; 3]), at(0.0, 0.0, 0.0));
    let window = Material { emissive: Vec3::X * 20.0, night_only: true, ..chalk([0.0; 3]) };
    scene.add(wall(1.0, 1.0), window, at(-4.0, 3.0, 0.0));
    scene.lamps.push(Lamp { night_only: true, color: Vec3::Y, ..Lamp::new([4.0, 4.0, 0.0], 800.0) });
    scene.settings.light.haze = 10.0;
    let camera = Camera::look_at([0.0, 2.0, 9.0], [0.0, 2.0, 0.0]);
    with_renderer(scene, RenderOptions { size: [320, 180], ..sampled(1) }, |renderer| {
        let mut gain = |sun_y: f32, switch: fn(&mut Effects) -> &mut bool, point: [f64; 3]| {
            renderer.settings_mut().light.sun = vec3(0.0, sun_y, 1.0);
            let [on, off] = [true, false].map(|is_on| {
                change_options(renderer, |options| {
                    options.effects = Effects { lamps: true, ..Effects::NONE };
                    *switch(&mut options.effects) = is_on;
                });
                rgb_at(&camera, &still(renderer, &camera), point.into())
            });
            on - off
        };
        let (under_lamp, beside_lamp, beside_window) = ([4.0, 0.0, 0.0], [4.4, 4.0, 0.0], [-3.35, 3.5, 0.0]);
        assert_eq!(gain(0.5, |effects| &mut effects.lamps, under_lamp), DVec3::ZERO);
        assert_eq!(gain(0.5, |effects| &mut effects.bloom, beside_window), DVec3::ZERO);
        assert!(gain(-0.5, |effects| &mut effects.lamps, under_lamp).y > 100.0);
        assert!(gain(-0.5, |effects| &mut effects.lamp_glow, beside_lamp).y > 10.0);
        assert!(gain(-0.5, |effects| &mut effects.bloom, beside_window).x > 10.0);
    });
}
