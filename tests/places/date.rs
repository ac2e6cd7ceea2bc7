//! `light.date`.

use crate::support::{Folder, assert_refused, with_warnings};
use snowcity::Scene;
use snowcity::glam::Vec3;

const PLACE: &str = "[[model]]\nfile = \"model.obj\"\n\n[place]\norigin = [60.17, 24.94]\n";
const DATE: &str = "2027-01-04T12:30:00+02:00";

fn folder_with_model() -> Folder {
    let folder = Folder::new();
    folder.write("model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder
}

fn sun(text: &str, sets: &[&str]) -> Vec3 {
    folder_with_model().load("scene.toml", text, sets).unwrap().settings.light.sun
}

fn dated() -> String {
    format!("{PLACE}\n[light]\ndate = {DATE}\n")
}

#[test]
fn the_sun_is_where_astronomers_have_it() {
    let cases = [
        // The worked example of NREL's report on the algorithm.
        ("[39.742476, -105.1786]", "2003-10-17T12:30:30-07:00", 194.34, 39.89),
        // At noon on the solstice it is as far from the zenith as the place is from the tropic, at 23.44°.
        ("[-33.87, 151.21]", "2027-06-21T11:56:50+10:00", 0.0, 90.0 - 33.87 - 23.44),
        ("[51.48, 0]", "2027-06-21T00:01:45Z", 0.0, 51.48 + 23.44 - 90.0),
    ];
    for (origin, date, azimuth, elevation) in cases {
        let sun = sun(PLACE, &[&format!("place.origin={origin}"), &format!("light.date={date}")]);
        let [azimuth, elevation] = [azimuth, elevation].map(f32::to_radians);
        let expected = Vec3::new(azimuth.sin(), elevation.tan(), -azimuth.cos());
        assert!(sun.angle_between(expected).to_degrees() < 0.1, "{date}: {sun}");
    }
}

#[test]
fn one_instant_gives_one_sun_however_it_is_written() {
    for date in ["\"2027-01-04T12:30:00+02:00\"", "2027-01-04 10:30:00Z", "2027-01-03T23:00:00-11:30"] {
        assert!(sun(&dated().replace(DATE, date), &[]).abs_diff_eq(sun(&dated(), &[]), 1e-5), "{date}");
    }
}

#[test]
fn an_override_wins_and_in_one_file_the_sun_does() {
    assert_eq!(sun(&dated(), &["light.sun=[0,1,0]"]), Vec3::Y);
    assert_eq!(sun(&dated(), &["light.date="]), sun(PLACE, &[]));
    let both = dated() + "sun = [0, 1, 0]\n";
    assert_eq!(sun(&both, &[&format!("light.date={DATE}")]), sun(&dated(), &[]));
    let (sun, warnings) = with_warnings(|| sun(&both, &[]));
    assert!(sun == Vec3::Y && warnings.concat().contains("light.date has no effect"), "{warnings:?}");
}

#[test]
fn a_date_needs_a_place_and_an_offset() {
    let load = |text: String| folder_with_model().load("scene.toml", text, &[]);
    assert_refused(load(dated().replace("origin", "# origin")), &["scene.toml:8", "needs a place"]);
    for date in ["2027-01-04T12:30:00", "2027-01-04", "\"noon\""] {
        assert_refused(load(dated().replace(DATE, date)), &["light.date", "offset from UTC"]);
    }
    assert_refused(load(format!("{PLACE}[[keyframe]]\ntime = 1\nlight.date = {DATE}")), &["keyframes"]);
}

#[test]
fn a_save_keeps_the_date_and_writes_the_sun_only_while_it_is_moved() {
    let folder = folder_with_model();
    let mut scene = folder.load("scene.toml", dated(), &[]).unwrap();
    let save = |scene: &Scene| {
        scene.save_settings(folder.path("scene.toml"), None).unwrap();
        std::fs::read_to_string(folder.path("scene.toml")).unwrap()
    };
    assert_eq!(save(&scene), dated());
    let of_date = std::mem::replace(&mut scene.settings.light.sun, Vec3::Y);
    assert_eq!(save(&scene), dated() + "sun = [0, 1, 0]\n");
    scene.settings.light.sun = of_date;
    assert_eq!(save(&scene), dated());
}

#[test]
fn a_date_from_the_command_line_goes_into_a_new_file_only() {
    let folder = folder_with_model();
    let text = format!("{PLACE}\n[light]\nsun = [0, 1, 0]\n");
    let scene = folder.load("scene.toml", &text, &[&format!("light.date={DATE}")]).unwrap();
    let [own, new] = ["scene.toml", "new.toml"].map(|name| {
        scene.save_settings(folder.path(name), None).unwrap();
        std::fs::read_to_string(folder.path(name)).unwrap()
    });
    assert_eq!((own, new), (text, dated()));
}
