//! Snow is one blanket, which follows the shape of the surfaces.

use crate::scenes::*;
use crate::shapes::{cuboid, join, rectangle, transformed};
use crate::support::*;
use crate::survey::*;
use snowcity::glam::{Affine3, Vec3, vec3};
use snowcity::scene::Primitive;
use snowcity::{Camera, Instance, Shading};

/// Runs `measure` while copies of a mesh stand in these places. So all things are measured under the same dunes.
fn with_copies<T>(
    survey: &mut Survey,
    mesh: u32,
    places: &[Affine3],
    measure: impl FnOnce(&mut Survey) -> T,
) -> T {
    let add = |&scene_from_mesh| survey.renderer.add_instance(Instance { scene_from_mesh, mesh }).unwrap();
    let ids: Vec<_> = places.iter().map(add).collect();
    let result = measure(survey);
    ids.into_iter().for_each(|id| survey.renderer.remove_instance(id).unwrap());
    result
}

fn unit_cube() -> Primitive {
    cuboid([-0.5, -1.0, -0.5], [0.5, 0.0, 0.5])
}

/// Unit cubes that make a deck about 5 m square, with its top at 3 m.
fn boards(width: f32, gap: f32) -> Vec<Affine3> {
    let last = (2.5 / (width + gap)) as i32;
    (-last..=last)
        .map(|number| at(number as f32 * (width + gap), 3.0, 0.0) * scaled(width, 0.05, 5.0))
        .collect()
}

#[test]
fn boards_carry_the_snow_of_a_slab() {
    let mut scene = lawn();
    let cube = scene.add_mesh(unit_cube(), matte(BRICK));
    // Each gap is just under half the depth, or none.
    let decks = [(0.1, 0.15, 0.0), (0.1, 0.14, 0.045), (0.25, 0.1, 0.12), (0.6, 0.15, 0.28)].map(
        |(depth, width, gap)| {
            let places = boards(width, gap);
            let joined = join(places.iter().map(|&place| transformed(unit_cube(), place)));
            (depth, gap, places, scene.add_mesh(joined, matte(BRICK)))
        },
    );
    survey(scene, |survey| {
        let is_inner = |spot: &Spot| spot.plan().length() < 1.4;
        let measure = |survey: &mut Survey| {
            let eye = [0.0, 9.0, 0.0];
            [survey.look_down(eye, FINE), survey.look_down(eye, COARSE), survey.query_around(eye, 1.5)]
        };
        for (depth, gap, places, joined) in decks {
            survey.set(calm(depth));
            let slab = with_copies(survey, cube, &[at(0.0, 3.0, 0.0) * scaled(5.0, 0.05, 5.0)], measure);
            for degrees in [0.0, 45.0, 17.0] {
                let turn = turned(Vec3::Y, degrees);
                let places: Vec<_> = places.iter().map(|&place| turn * place).collect();
                let many = with_copies(survey, cube, &places, measure);
                let one = with_copies(survey, joined, &[turn], measure);
                for (index, how) in ["from near", "from far", "queried"].into_iter().enumerate() {
                    let what = format!("gaps of {gap} m at {degrees} degrees, {how}");
                    survey.expect(&what, many[index].furthest_from(&slab[index], is_inner), ..=0.02);
                    survey.expect(
                        &format!("{what}, as one mesh"),
                        one[index].furthest_from(&many[index], is_inner),
                        ..=0.01,
                    );
                }
            }
        }
    });
}

#[test]
fn roof_tiles_disappear_under_it() {
    let pitch = at(0.0, 4.0, 0.0) * turned(Vec3::Y, 20.0) * turned(Vec3::X, 30.0);
    let tile = |column: i32, row: i32| {
        pitch
            * at(0.25 * column as f32, 0.0, 0.3 * row as f32)
            * turned(Vec3::X, -7.0)
            * scaled(0.23, 0.02, 0.36)
    };
    let tiles: Vec<_> = (-10..=10).flat_map(|column| (-9..=9).map(move |row| tile(column, row))).collect();
    let mut scene = lawn();
    let cube = scene.add_mesh(unit_cube(), matte(BRICK));
    survey(scene, |survey| {
        for depth in [0.15, 0.5] {
            survey.set(calm(depth));
            for step in [FINE, COARSE] {
                let measure = |survey: &mut Survey| survey.look_down([0.0, 9.0, 0.0], step);
                let plain = with_copies(survey, cube, &[pitch * scaled(5.2, 0.02, 5.7)], measure);
                let tiled = with_copies(survey, cube, &tiles, measure);
                let difference = tiled.furthest_from(&plain, |spot| spot.plan().length() < 1.4);
                survey.expect(
                    &format!("tiles against a plane, in pixels of {step} m"),
                    difference,
                    ..=step.max(0.025),
                );
            }
        }
    });
}

#[test]
fn what_is_lower_than_the_snow_becomes_a_mound_and_a_railing_keeps_its_cap() {
    let mut scene = lawn();
    let cube = scene.add_mesh(unit_cube(), matte(BRICK));
    scene.add(cuboid([-2.0, 1.0, -0.04], [2.0, 1.06, 0.04]), matte(SLATE), at(20.0, 0.0, 0.0));
    survey(scene, |survey| {
        for (depth, height) in [(0.25, 0.1), (0.25, 0.22), (0.6, 0.3), (0.6, 0.55), (1.5, 1.3)] {
            survey.set(calm(depth));
            let measure = |survey: &mut Survey| survey.look_down([0.0, 9.0, 0.0], MEDIUM);
            let open = average(measure(survey).within([0.0; 2], [0.2; 2]), |spot| spot.position.y);
            let place = at(0.0, height, 0.0) * turned(Vec3::Y, 30.0) * scaled(1.6, height, 1.2);
            let mound = with_copies(survey, cube, &[place], measure);
            let what = format!("a box of {height} m");
            survey.expect(&format!("slope over {what}"), mound.steepest(|_| true), ..=50.0);
            survey.expect(
                &format!("cover over {what}"),
                least(mound.spots.clone(), |spot| spot.cover),
                0.95..,
            );
            let rise = average(mound.within([0.0; 2], [0.2; 2]), |spot| spot.position.y) - open;
            survey.expect(&format!("rise as a share of {what}"), rise / f64::from(height), 0.25..=1.1);
        }

        survey.set(calm(0.3));
        let relief = survey.look_down([20.0, 9.0, 0.0], 0.01);
        let cap = relief.within([20.0, 0.0], [0.7, 0.015]);
        survey.expect("the railing's cap", least(cap, |spot| spot.position.y - 1.06), 0.015..=0.1);
        let raised = relief.wherever(|spot| spot.position.y > 1.0);
        survey.expect("half the cap's width", greatest(raised, |spot| spot.position.z.abs()), ..=0.1);
        let below = survey.query_around([20.0, 0.0, 0.0], 1.0).spots;
        survey.expect("depth under the railing", least(below, |spot| spot.depth), 0.18..);
    });
}

#[test]
fn buried_markings_cast_no_shadow() {
    let mut scene = lawn();
    let dash = scene.add_mesh(rectangle(vec3(0.0, 0.02, 0.0), Vec3::X * 0.1, Vec3::NEG_Z), matte([1.0; 3]));
    scene.settings.light.sun = vec3(1.0, 0.35, 0.2);
    let dashes: Vec<_> =
        (0..12).map(|number| at((number % 3) as f32 * 2.0 - 2.0, 0.0, (number / 3) as f32 * -3.0)).collect();
    survey(scene, |survey| {
        change_options(survey.renderer, |options| options.shading = Shading::Full);
        survey.set(calm(0.25));
        let photograph =
            |survey: &mut Survey| still(survey.renderer, &Camera::look_at([0.0, 3.0, 5.0], [1.0, 0.0, -1.0]));
        let marked = with_copies(survey, dash, &dashes, photograph);
        assert_close(&marked, &photograph(survey), 16.0, 60, "snow over markings");
    });
}
