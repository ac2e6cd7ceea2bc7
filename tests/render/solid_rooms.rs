//! A closed room is dry.

use crate::rooms::*;
use crate::scenes::*;
use crate::support::*;
use crate::survey::*;
use snowcity::glam::Vec3;
use snowcity::{Camera, Shading};

#[test]
fn closed_rooms_have_no_cover_or_body() {
    let mut scene = lawn();
    let thin = scene.add_mesh(thin_room(0.0), plaster());
    let peaked = scene.add_mesh(thin_room(2.0), plaster());
    let thick = scene.add_mesh(thick_room(0.3), matte(BRICK));
    let mut rooms = vec![
        ("a thin room", thin, at(0.0, 0.0, 0.0)),
        ("a diagonal room", peaked, at(12.0, 0.0, 0.0) * turned(Vec3::Y, 45.0)),
        ("a slightly turned room", peaked, at(24.0, 0.0, 0.0) * turned(Vec3::Y, 3.0)),
        ("a thick room", thick, at(36.0, 0.0, 0.0) * turned(Vec3::Y, 20.0)),
    ];
    let storey = |number: u8| at(48.0, 3.0 * f32::from(number), 0.0) * turned(Vec3::Y, 62.0);
    rooms.extend(
        [("a ground floor", 0), ("a middle floor", 3), ("a top floor", 7)]
            .map(|(name, number)| (name, thin, storey(number))),
    );
    rooms.iter().for_each(|&(_, mesh, place)| scene.place(mesh, place));
    [1, 2, 4, 5, 6].into_iter().for_each(|number| scene.place(thin, storey(number)));
    survey(scene, |survey| {
        for weather in
            [calm(0.02), calm(0.25).with_wind(1.0, -0.3), calm(2.0).with_wind(-2.0, 2.0).with_melt(0.2)]
        {
            survey.set(weather);
            rooms.iter().for_each(|&(name, _, place)| expect_dry(survey, name, place));
        }
    });
}

#[test]
fn no_snow_comes_through_a_sharp_roof_without_thickness() {
    let place = turned(Vec3::Y, 27.0);
    let mut scene = lawn();
    scene.add(thin_room(3.5), plaster(), place);
    let in_room = |x: f32, y: f32, z: f32| place.transform_point3(Vec3::new(x, y, z));
    let toward_peak = with_lens(Camera::look_at(in_room(0.8, 2.0, 0.5), in_room(0.0, 5.0, 0.0)), 70.0);
    survey(scene, |survey| {
        for weather in [calm(0.25), calm(0.8), calm(0.4).with_wind(1.0, -0.3)] {
            survey.set(weather);
            let snow = greatest(survey.look(&toward_peak), |spot| spot.cover.max(spot.depth));
            survey.expect("cover or depth seen from under the roof", snow, ..=0.001);
        }
    });
}

#[test]
fn no_flake_falls_in_a_closed_room() {
    let place = turned(Vec3::Y, 33.0);
    let mut scene = lawn();
    scene.add(thin_room(1.0), plaster(), place);
    scene.settings.snow.fall = 1.0;
    survey(scene, |survey| {
        change_options(survey.renderer, |options| options.shading = Shading::Full);
        survey.set(calm(0.25).with_wind(1.0, -0.3));
        let mut flake_pixels = |camera: &Camera| {
            let [early, late] = [1.0, 2.0].map(|time| survey.renderer.render(camera, time).unwrap());
            differences(&early, &late, 1.0).len()
        };
        assert!(flake_pixels(&Camera::look_at([0.0, 1.7, 9.0], [0.0, 1.7, 0.0])) > 20);
        assert_eq!(cameras_in(place).each_ref().map(flake_pixels), [0, 0]);
    });
}
