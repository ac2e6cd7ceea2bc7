//! The snow is the same from every camera, and nothing jumps as the camera or the weather moves.

use crate::scenes::*;
use crate::shapes::{cuboid, ground, hut};
use crate::site::SITES;
use crate::support::*;
use crate::survey::*;
use snowcity::glam::{Affine3, DVec3, Vec3, dvec2, dvec3};
use snowcity::{Camera, RenderOptions, Scene, Show, SnowModel};

/// A hut, a canopy and a low box, around a corner at which tiles of all levels meet.
fn courtyard(offset: Vec3, half_side: f32) -> Scene {
    let place = Affine3::from_translation(offset);
    let mut scene = empty(SnowModel::Natural);
    scene.add(ground(half_side), matte(GRASS), Affine3::IDENTITY);
    scene.add(hut(1.0), matte(BRICK), place * at(-3.5, 0.0, -1.0) * turned(Vec3::Y, 20.0));
    scene.add(cuboid([0.5, 3.0, -3.5], [3.5, 3.2, -0.5]), matte(SLATE), place);
    scene.add(cuboid([-0.5, 0.0, 1.0], [1.0, 0.2, 2.2]), matte(SLATE), place);
    scene
}

#[test]
fn every_camera_sees_the_snow_that_queries_find() {
    let weathers = [calm(0.25), calm(1.2).with_melt(0.4), calm(0.6).with_wind(-1.0, 0.5)];
    for ((offset, half_side), weathers) in SITES.into_iter().zip(weathers.chunks(2)) {
        survey(courtyard(offset, half_side), |survey| {
            let center = offset.as_dvec3();
            let from =
                |way: DVec3, distance: f64| Camera::look_at(center + way.normalize() * distance, center);
            let cameras = [
                (with_lens(from(dvec3(0.3, 0.6, 1.0), 4.0), 60.0), FINE),
                (with_lens(from(dvec3(1.0, 0.5, 0.4), 12.0), 30.0), COARSE),
                (with_lens(from(dvec3(0.2, 1.0, 0.6), 300.0), 1.0), MEDIUM),
                (orthographic(from(dvec3(0.5, 1.0, 1.0), 30.0), 1.6), FINE),
                (orthographic(from(DVec3::Y, 30.0), 3.9), COARSE),
                (orthographic(from(dvec3(0.0, 1.0, 0.5), 30.0), 8.0), 0.1),
            ];
            for &weather in weathers {
                survey.set(weather);
                for (index, (camera, tolerance)) in cameras.iter().enumerate() {
                    let mut seen = survey.look(camera);
                    seen.retain(|spot| {
                        spot.position.distance(center) < 5.0 && spot.position.y < 2.0 && spot.depth > 0.08
                    });
                    let queried = survey.query(seen.iter().map(|spot| spot.position));
                    // Wind plasters the hut's walls, and a query there finds the ground.
                    let from_hut = turned(Vec3::Y, -20.0) * at(3.5, 0.0, 1.0);
                    let errors = seen.iter().zip(queried).filter_map(|(seen, queried)| {
                        let in_hut = from_hut.transform_point3((seen.position - center).as_vec3());
                        let error = (seen.position.y - queried.position.y).abs();
                        (in_hut.x.abs().max(in_hut.z.abs()) > 2.1).then_some(Spot { depth: error, ..*seen })
                    });
                    // The corners of boxes and walls are finer than a cell, and the snow there differs by a little more.
                    let errors: Vec<Spot> = errors.collect();
                    let missed = average(errors.clone(), |spot| f64::from(spot.depth > *tolerance));
                    let max_missed = if *tolerance <= COARSE { 0.01 } else { 0.05 };
                    survey.expect(&format!("share that camera {index} misses"), missed, ..=max_missed);
                    let worst = greatest(errors, |spot| spot.depth);
                    survey.expect(&format!("worst of camera {index}"), worst, ..=1.6 * tolerance);
                }
            }
        });
    }
}

#[test]
fn nothing_jumps_as_the_weather_changes_in_small_steps() {
    survey(courtyard(Vec3::ZERO, 100.0), |survey| {
        let deepening = (0..45).map(|step| calm(0.1 * 1.03_f64.powi(step))).collect();
        let past_a_level = (0..8).map(|step| calm(1.45 + 0.02 * f64::from(step))).collect();
        let rising_wind = (0..16).map(|step| calm(0.3).with_wind(0.01 * step as f32, 0.0)).collect();
        let first_melt = (0..6).map(|step| calm(0.3).with_melt(0.01 * step as f32)).collect();
        let changes: [Vec<Weather>; 4] = [deepening, past_a_level, rising_wind, first_melt];
        // At the box's edge, a rim gives way to a mound.
        let is_counted = |spot: &Spot| {
            let from_box = outside_rectangle(spot.plan() - dvec2(0.25, 1.6), [0.75, 0.6]);
            spot.position.x > -0.8 && from_box.abs() > 0.05
        };
        for weathers in changes {
            let mut last: Option<Relief> = None;
            for weather in weathers {
                survey.set(weather);
                let relief = survey.query_around([0.5, 2.5, 0.5], 2.5);
                if let Some(last) = last {
                    let jump = relief.furthest_from(&last, is_counted);
                    survey.expect("jump", jump, ..=0.02 + 0.05 * weather.depth);
                }
                last = Some(relief);
            }
        }
    });
}

#[test]
fn real_time_frames_follow_a_walk_and_settle_after_the_weather() {
    survey(courtyard(Vec3::ZERO, 100.0), |survey| {
        change_options(survey.renderer, |options| options.show = Show::Normal);
        let camera_at =
            |step: u32| Camera::look_at([1.0, 1.7, 9.0 - 0.2 * f64::from(step)], [0.0, 0.5, -3.0]);
        survey.set(calm(0.3).with_wind(1.0, 0.0));
        let walked: Vec<_> = (0..24).map(|step| next_frame(survey.renderer, &camera_at(step))).collect();
        for step in [7, 15, 23] {
            let expected = still(survey.renderer, &camera_at(step));
            assert_close(&walked[step as usize], &expected, 24.0, 250, &format!("step {step} of the walk"));
        }

        let camera = camera_at(10);
        for step in 0..12 {
            survey.set(calm(0.3 + 0.005 * f64::from(step)).with_wind(1.0, 0.02 * step as f32));
            survey.renderer.draw(&camera, 0.0).unwrap();
        }
        (0..12).for_each(|_| survey.renderer.draw(&camera, 0.0).unwrap());
        let settled = next_frame(survey.renderer, &camera);
        assert_close(&settled, &still(survey.renderer, &camera), 2.0, 10, "after the weather");
    });
}

#[test]
fn the_snow_after_a_cut_is_nearly_right_at_once_and_soon_exact() {
    const LAST_STEP: usize = 6;
    let elsewhere = Camera::look_at([0.0, 300.0, 900.0], [0.0, 300.0, 1000.0]);
    let at_step = |step: usize| Camera::look_at([0.2, 9.0, 30.0 - 0.01 * step as f64], [9.0, 3.0, 0.0]);
    // Each run has a view of its own, so that frames of one number have one jitter.
    let depths_along = |cameras: &[Camera]| -> Vec<Vec<f32>> {
        let options = RenderOptions { size: [640, 360], ..Default::default() };
        with_renderer(town(SnowModel::Natural, 20), options, |renderer| {
            let frames = cameras.iter().map(|camera| renderer.draw_linear(camera, 0.0).unwrap());
            frames.map(|frame| frame.pixels.iter().map(|pixel| pixel.snow_depth).collect()).collect()
        })
    };
    let mean_error = |a: &[f32], b: &[f32]| mean(a.iter().zip(b).map(|(a, b)| f64::from((a - b).abs())));

    let walk: Vec<_> = [0, 0].into_iter().chain(0..=LAST_STEP).map(at_step).collect();
    let uncut = depths_along(&walk);
    let cut_and_walk = depths_along(&[&[elsewhere.clone(), elsewhere.clone()], &walk[2..]].concat());
    let cut_and_rest = depths_along(&[elsewhere, at_step(0), at_step(0)]);

    let at_the_cut = mean_error(&cut_and_walk[2], &uncut[2]);
    assert!((1e-4..0.03).contains(&at_the_cut), "coarse tiles stand in, and err by {at_the_cut} m");
    assert!(mean_error(&cut_and_walk[2 + LAST_STEP], &uncut[2 + LAST_STEP]) < 1e-5, "after the walk");
    assert!(mean_error(&cut_and_rest[2], &uncut[2]) < 1e-5, "at rest");
}
