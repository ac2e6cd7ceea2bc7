//! Snow rests on something: gentle tapers, short rims and smooth melt.

use crate::scenes::*;
use crate::shapes::{cuboid, hut};
use crate::support::orthographic;
use crate::survey::*;
use snowcity::Camera;
use snowcity::glam::{DVec2, Vec3, vec3};

const MAX_SLOPE: f64 = 50.0;

#[test]
fn snow_tapers_gently_under_a_canopy_and_its_rim_overhangs_little() {
    const HALF: [f64; 2] = [4.0, 3.5];
    const TOP: f64 = 4.2;
    let mut scene = lawn();
    scene.add(cuboid([-4.0, 4.0, -3.5], [4.0, 4.2, 3.5]), matte(BRICK), turned(Vec3::Y, 25.0));
    let outside =
        |spot: &Spot| outside_rectangle(DVec2::from_angle(25_f64.to_radians()).rotate(spot.plan()), HALF);
    survey(scene, |survey| {
        for depth in [0.02, 0.1, 0.25, 0.42, 1.5, 2.0] {
            let reach = f64::max(1.5, 1.5 * depth);
            for weather in [calm(depth), calm(depth).with_wind(1.0, -0.3), calm(depth).with_melt(0.4)] {
                survey.set(weather);
                let queried = survey.query_around([3.0, 0.0, 2.0], 5.0);
                let seen = survey.look_down([3.0, 3.9, 1.0], COARSE);
                for (how, relief) in [("queried", &queried), ("seen", &seen)] {
                    survey.expect(&format!("{how} slope"), relief.steepest(|_| true), ..=MAX_SLOPE);
                    let floating = relief.wherever(|spot| !spot.rests_on(0.0)).len();
                    survey.expect(&format!("{how} spots off the ground"), floating as f64, ..=0.0);
                }
                if weather.wind.x == 0.0 {
                    let inner = queried.wherever(|spot| outside(spot) < -reach);
                    survey.expect("depth past the taper", greatest(inner, |spot| spot.depth), ..=0.001);
                }
            }
            survey.set(calm(depth));
            if depth >= 0.1 {
                let open = survey.query_around([3.0, 0.0, 2.0], 5.0).wherever(|spot| outside(spot) > reach);
                survey.expect("depths in the open", least(open, |spot| spot.depth / depth), 0.7..=1.2);
            }
            let above =
                survey.look_down([3.5, 20.0, 1.5], MEDIUM).wherever(|spot| spot.position.y > TOP - 0.5);
            survey.expect("overhang", greatest(above, outside), ..=depth / 2.0);
        }
    });
}

#[test]
fn melt_sinks_the_snow_smoothly_and_then_opens_patches() {
    survey(lawn(), |survey| {
        for depth in [0.25, 0.6, 2.0] {
            let mut last: Option<Relief> = None;
            let mut is_ever_patchy = false;
            for tenths in 0..=10 {
                survey.set(calm(depth).with_melt(tenths as f32 / 10.0));
                let relief = survey.query_around([0.0; 3], 6.0);
                survey.expect("slope", relief.steepest(|_| true), ..=MAX_SLOPE);
                let bare = average(relief.spots.clone(), |spot| f64::from(spot.depth < 0.001));
                is_ever_patchy |= (0.05..0.95).contains(&bare);
                match tenths {
                    0 | 1 => survey.expect("bare share", bare, ..=0.0),
                    10 => survey.expect("bare share", bare, 1.0..),
                    _ => {}
                }
                if let Some(last) = last {
                    let rises =
                        relief.spots.iter().zip(&last.spots).map(|(now, then)| now.depth - then.depth);
                    survey.expect("rise", rises.fold(0.0, f64::max), ..=0.001);
                }
                last = Some(relief);
            }
            assert!(is_ever_patchy, "no melt opens patches at depth {depth}");
        }

        // Spikes and floating slices would stand off the surface that queries find.
        survey.set(calm(0.6).with_melt(0.5));
        let mut seen = survey.look(&Camera::look_at([0.0, 1.7, 0.0], [0.0, 0.0, -4.0]));
        seen.retain(|spot| spot.position.length() < 6.0);
        let queried = survey.query(seen.iter().map(|spot| spot.position));
        let errors = seen.iter().zip(&queried).map(|(seen, queried)| (seen.depth - queried.depth).abs());
        survey.expect("seen against queried", errors.fold(0.0, f64::max), ..=0.02);
    });
}

#[test]
fn melt_follows_the_noon_and_not_the_light() {
    let mut scene = lawn();
    scene.add(cuboid([-3.0, 0.0, -3.0], [3.0, 6.0, 3.0]), matte(BRICK), at(0.0, 0.0, 0.0));
    survey(scene, |survey| {
        survey.set(calm(0.4).with_melt(0.5));
        let [before, after] = [vec3(1.0, 0.5, 0.2), vec3(-1.0, 0.3, -0.5)].map(|sun| {
            survey.renderer.settings_mut().light.sun = sun;
            survey.look_down([0.0, 20.0, -4.0], COARSE)
        });
        survey.expect("snow that the light moves", before.furthest_from(&after, |_| true), ..=0.0);

        let [shaded, sunlit] = [0.87, -0.87].map(|z| {
            survey.renderer.settings_mut().snow.noon = vec3(0.0, 0.5, z);
            let relief = survey.query_around([0.0, 0.0, -7.0], 6.0);
            let slope = relief.steepest(|spot| outside_rectangle(spot.plan(), [3.0; 2]) > 0.15);
            survey.expect("slope at the shadow's edge", slope, ..=MAX_SLOPE);
            average(relief.within([0.0, -4.5], [2.0, 1.0]), |spot| spot.depth)
        });
        survey.expect("what shade saves", shaded - sunlit, 0.05..);
    });
}

#[test]
fn icicles_hang_from_eaves_as_the_snow_melts() {
    let mut scene = lawn();
    scene.add(hut(0.8), matte(BRICK), at(0.0, 0.0, 0.0));
    survey(scene, |survey| {
        // The wall is at an x of 2.
        let camera = orthographic(Camera::look_at([10.0, 2.5, 0.0], [0.0, 2.5, 0.0]), 1.0);
        let [frozen, thawing, thawed] = [0.0, 0.3, 1.0].map(|melt| {
            survey.set(calm(0.3).with_melt(melt));
            let is_icicle = |spot: &&Spot| spot.position.y < 2.85 && spot.position.x > 2.002;
            survey.look(&camera).iter().filter(is_icicle).count() as f64
        });
        survey.expect("pixels of icicles", frozen.max(thawed), ..=0.0);
        survey.expect("pixels of icicles in a thaw", thawing, 20.0..);
    });
}
