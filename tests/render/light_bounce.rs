//! Sky light, bounce and mirror images, against formulas.

use crate::light_support::*;
use crate::rooms::{cameras_in, thick_room, thin_room};
use crate::scenes::*;
use crate::shapes::{cuboid, ground, inside_out, rectangle, wall};
use crate::site::plan_view;
use crate::support::*;
use snowcity::glam::{Affine3, Vec3, vec3};
use snowcity::scene::{AlphaMode, Lamp, Material};
use snowcity::{Camera, Instance, SnowModel};

#[test]
fn a_white_town_in_a_white_furnace_vanishes() {
    let mut scene = town(SnowModel::None, 4);
    scene.settings = under_even_sky(1.0).settings;
    scene.materials.fill(chalk(WHITE));
    let camera = Camera::look_at([0.2, 1.7, 16.0], [5.0, 2.0, 0.0]);
    with_renderer(scene, sampled(8), |renderer| {
        for (image, what) in
            [(linear_still(renderer, &camera), "still"), (after_frames(renderer, &camera, 30), "frame")]
        {
            assert_within(mean_light(&image).y, 1.0, if what == "still" { 0.01 } else { 0.1 }, what);
            let darkest = colors(&image).map(|color| color.y).fold(1.0, f64::min);
            assert!(darkest > if what == "still" { 0.85 } else { 0.5 }, "{what}: {darkest}");
        }
    });
}

#[test]
fn a_black_wall_takes_its_share_of_the_sky_and_a_red_one_gives_red_back() {
    const HEIGHT: f64 = 4.0;
    let mut scene = under_even_sky(1.0);
    scene.add(ground(400.0), chalk([0.05; 3]), at(0.0, 0.0, 0.0));
    let red = Material { emissive: Vec3::X * 2.0, ..chalk([0.0; 3]) };
    scene.add(wall(800.0, HEIGHT as f32), red, at(0.0, 0.0, 0.0));
    let camera = plan_view(0.0, 5.0, 4.5);
    let image = with_renderer(scene, sampled(48), |renderer| linear_still(renderer, &camera));
    // A dark dielectric mirrors about 2% besides.
    let open = 0.05 * 0.98 + 0.02;
    for distance in [1.5, 4.0, 8.0] {
        // The form factor of an endless wall.
        let of_wall = (1.0 - distance / HEIGHT.hypot(distance)) / 2.0;
        let found = light_at(&camera, &image, [0.0, 0.0, distance]);
        assert_within(found.y, open * (1.0 - of_wall), 0.08, "sky");
        assert_within(found.x / found.y, (1.0 + of_wall) / (1.0 - of_wall), 0.06, "red over green");
    }
}

#[test]
fn a_glowing_room_sums_all_its_bounces() {
    const ALBEDO: f32 = 0.6;
    let mut scene = under_even_sky(0.0);
    let glowing = Material { emissive: Vec3::ONE, ..chalk([ALBEDO; 3]) };
    scene.add(inside_out(cuboid([-2.0; 3], [2.0; 3])), glowing, at(0.0, 0.0, 0.0));
    let camera = Camera::look_at([1.0, 0.5, 1.5], [-2.0, -1.0, -2.0]);
    with_renderer(scene, sampled(16), |renderer| {
        let expected = 1.0 / (1.0 - f64::from(ALBEDO));
        assert_within(mean_light(&linear_still(renderer, &camera)).x, expected, 0.03, "still");
        assert_within(mean_light(&after_frames(renderer, &camera, 40)).x, expected, 0.08, "frame");
    });
}

#[test]
fn a_closed_room_is_black_under_sun_snow_and_lamps() {
    let mut scene = empty(SnowModel::Natural);
    scene.add(ground(40.0), chalk(WHITE), at(0.0, 0.0, 0.0));
    let places = [at(0.0, 0.0, 0.0) * turned(Vec3::Y, 25.0), at(12.0, 0.0, 0.0)];
    scene.add(thick_room(0.2), chalk([0.8; 3]), places[0]);
    scene.add(thin_room(0.0), chalk([0.8; 3]), places[1]);
    scene.lamps = [[3.5, 1.0, 0.0], [8.0, 2.0, 0.0]].map(|position| Lamp::new(position, 800.0)).into();
    with_renderer(scene, sampled(4), |renderer| {
        for (sun, clouds) in [(vec3(0.5, 0.6, 0.4), 0.0), (vec3(-1.0, 0.15, 0.2), 0.0), (Vec3::NEG_Y, 1.0)] {
            renderer.settings_mut().light.clouds = clouds;
            renderer.settings_mut().light.sun = sun;
            // A low sun can put a speck at the foot of a wall without thickness.
            let rooms = if (0.0..0.3).contains(&sun.y) { 1 } else { 2 };
            for camera in places.into_iter().take(rooms).flat_map(cameras_in) {
                let still = still(renderer, &camera);
                assert!(
                    still.pixels().all(|pixel| pixel.0[..3].iter().all(|&channel| channel <= 1)),
                    "{sun}: {}",
                    keep(&[&still])
                );
                // After a cut from outside.
                renderer.draw(&Camera::look_at([9.0, 3.0, 9.0], [0.0; 3]), 0.0).unwrap();
                let leak = brightest(&after_frames(renderer, &camera, 12));
                assert!(leak < 0.004, "{sun}, in motion: {leak}");
            }
        }
    });
}

#[test]
fn glass_lets_in_what_its_alpha_leaves() {
    let mut scene = under_even_sky(1.0);
    scene.add(ground(300.0), chalk([0.1; 3]), at(0.0, 0.0, 0.0));
    let camera = Camera::look_at([0.0, 1.0, 0.1], [0.0; 3]);
    with_renderer(scene, sampled(16), |renderer| {
        let open = mean_light(&linear_still(renderer, &camera)).y;
        let world = renderer.world_mut();
        let glass = Material { alpha: AlphaMode::Blend, base_color: Vec3::ZERO.extend(0.25), ..chalk(WHITE) };
        let mut roof = under_even_sky(1.0);
        roof.add(ground(300.0), glass, at(0.0, 2.0, 0.0));
        let roof = world.add_model(roof).unwrap();
        assert_within(mean_light(&linear_still(renderer, &camera)).y, 0.75 * open, 0.03, "under glass");
        renderer.world_mut().remove_model(&roof).unwrap();
        assert_within(mean_light(&linear_still(renderer, &camera)).y, open, 0.001, "without it again");
    });
}

#[test]
fn rays_follow_instances_that_come_and_move() {
    let mut scene = under_even_sky(1.0);
    scene.add(ground(50.0), chalk([0.5; 3]), at(0.0, 0.0, 0.0));
    let lid = scene.add_mesh(cuboid([-6.0, 1.0, -6.0], [6.0, 1.1, 6.0]), chalk([0.0; 3]));
    let camera = Camera::look_at([0.0, 0.8, 0.1], [0.0; 3]);
    let away = |number: u32| at(100.0 + 20.0 * number as f32, 0.0, 0.0);
    with_renderer(scene, sampled(2), |renderer| {
        let is_dark = |renderer: &mut _| mean_light(&linear_still(renderer, &camera)).y < 0.05;
        assert!(!is_dark(renderer));
        let mut lids = Vec::new();
        for number in 0..40 {
            lids.push(renderer.add_instance(Instance { scene_from_mesh: away(number), mesh: lid }).unwrap());
            renderer.draw(&camera, 0.0).unwrap();
        }
        for (id, number) in [(lids[3], 3), (lids[39], 39)] {
            renderer.move_instance(id, Affine3::IDENTITY).unwrap();
            assert!(is_dark(renderer), "lid {number} overhead");
            renderer.move_instance(id, away(number)).unwrap();
            assert!(!is_dark(renderer), "lid {number} away");
        }
    });
}

#[test]
fn a_mirror_shows_what_the_camera_cannot_see() {
    let mut scene = under_even_sky(0.1);
    let mirror = Material { metallic: 1.0, roughness: 0.0, ..matte([0.5; 3]) };
    scene.add(ground(20.0), mirror, at(0.0, 0.0, 0.0));
    let sign = Material { emissive: vec3(0.0, 2.0, 0.0), ..chalk([0.0; 3]) };
    scene.add(rectangle(vec3(0.0, 6.0, -6.0), Vec3::X, Vec3::Y), sign, at(0.0, 0.0, 0.0));
    let camera = with_lens(Camera::look_at([0.0, 3.0, 3.0], [0.0; 3]), 30.0);
    with_renderer(scene, sampled(2), |renderer| {
        for image in [linear_still(renderer, &camera), after_frames(renderer, &camera, 3)] {
            assert_within(light_at(&camera, &image, [0.0, -6.0, -6.0]).y, 1.0, 0.08, "the sign");
            assert_within(light_at(&camera, &image, [2.5, -6.0, -6.0]).y, 0.05, 0.1, "the sky beside it");
        }
        change_options(renderer, |options| options.effects.reflections = false);
        assert!(brightest(&linear_still(renderer, &camera)) < 0.1);
    });
}

#[test]
fn the_light_of_a_wall_holds_as_the_camera_walks_past() {
    let mut scene = town(SnowModel::None, 4);
    scene.settings = under_even_sky(1.0).settings;
    scene.materials.fill(chalk([0.6; 3]));
    let camera_at = |step: u32| Camera::look_at([0.2, 1.7, 9.0 - 0.04 * f64::from(step)], [0.0, 0.0, 0.0]);
    with_renderer(scene, snowcity::RenderOptions { size: [160, 120], ..sampled(16) }, |renderer| {
        let truth = light_at(&camera_at(0), &linear_still(renderer, &camera_at(0)), [0.0; 3]).y;
        let mut last = light_at(&camera_at(0), &after_frames(renderer, &camera_at(0), 30), [0.0; 3]).y;
        for camera in (1..25).map(camera_at) {
            let light = light_at(&camera, &after_frames(renderer, &camera, 1), [0.0; 3]).y;
            assert_within(light, last, 0.01, "from one frame to the next");
            assert_within(light, truth, 0.1, "against the still");
            last = light;
        }
    });
}
