//! Smooth keyframes.

use crate::folder::{Folder, assert_near, assert_refused};
use snowcity::Scene;
use snowcity::glam::{DVec3, dvec3};
use snowcity::settings::Ease;

const CAMERA: &str = "camera.a = { eye = [0, 9, 0], target = [0, 0, -500] }\n";
/// The seconds over which a velocity is measured.
const INSTANT: f64 = 1e-6;

/// A scene file in which `key` has these smooth keyframes.
fn smooth<T: std::fmt::Debug>(start: &str, key: &str, keyframes: &[(f64, T)]) -> Scene {
    let table = |(time, value): &(f64, T)| {
        format!("[[keyframe]]\ntime = {time:?}\nease = 'smooth'\n{key} = {value:?}\n")
    };
    Folder::new().load(start.to_owned() + &keyframes.iter().map(table).collect::<String>(), &[]).unwrap()
}

fn eye(scene: &Scene, time: f64) -> DVec3 {
    scene.camera_at(&scene.cameras[0], time).eye
}

/// A hundred and one times from `start` to `end`.
fn times(start: f64, end: f64) -> impl Iterator<Item = f64> {
    (0..=100).map(move |step| start + (end - start) * f64::from(step) / 100.0)
}

#[test]
fn one_smooth_keyframe_is_a_smoothstep_from_the_own_value() {
    let settings = smooth("snow.depth = 0\n", "snow.depth", &[(10.0, 2.0)]).settings;
    for share in times(0.0, 1.0) {
        let expected = 2.0 * (3.0 * share.powi(2) - 2.0 * share.powi(3));
        assert!((f64::from(settings.at(10.0 * share).0.depth) - expected).abs() < 1e-6);
    }
    assert_eq!([-1.0, 11.0].map(|time| settings.at(time).0.depth), [0.0, 2.0]);
}

#[test]
fn a_setting_never_passes_the_values_of_its_keyframes() {
    let keyframes =
        [(0.0, 0.0), (1e-300, 0.1), (0.1, 0.9), (9.0, 1.0), (9.5, 0.0), (12.0, 0.0), (1e300, 1.0_f32)];
    let settings = smooth("", "snow.melt", &keyframes).settings;
    for pair in keyframes.windows(2) {
        let [(start, from), (end, to)] = [pair[0], pair[1]];
        let values: Vec<f32> = times(start, end).map(|time| settings.at(time).0.melt).collect();
        assert_eq!((values[0], values[100]), (from, to));
        assert!(values.is_sorted_by(|a, b| if from < to { a <= b } else { a >= b }), "{values:?}");
    }
}

#[test]
fn a_camera_passes_uneven_keyframes_with_no_jump_in_velocity() {
    let keyframes = [
        (1.0, [10.0, 2.0, 0.0]),
        (7.0, [10.0, 2.0, 40.0]),
        (7.5, [5.0, 4.0, 42.0]),
        (20.0, [-30.0, 30.0, 0.0]),
    ];
    let scene = smooth(CAMERA, "camera.a.eye", &keyframes);
    let velocity = |time: f64| (eye(&scene, time + INSTANT) - eye(&scene, time)) / INSTANT;
    for (time, point) in keyframes {
        assert_near(eye(&scene, time), point);
        assert!(velocity(time - INSTANT).abs_diff_eq(velocity(time), 1e-3), "at {time}");
        assert_eq!(velocity(time).length() > 1.0, time < 20.0, "it stops only at the end");
    }
    assert!(times(0.0, 20.0).all(|time| eye(&scene, time).y > 2.0 - 1e-9), "it does not dip");
}

#[test]
fn steady_acceleration_is_followed_exactly_between_inner_keyframes() {
    let falling = |time: f64| dvec3(3.0 * time, 9.0, time * time);
    let keyframes = [2.0, 3.0, 5.5, 6.0].map(|time| (time, falling(time).to_array()));
    let scene = smooth(CAMERA, "camera.a.eye", &keyframes);
    times(3.0, 5.5).for_each(|time| assert_near(eye(&scene, time), falling(time)));
}

#[test]
fn the_same_point_twice_is_a_pause() {
    let scene = smooth(CAMERA, "camera.a.eye", &[(1.0, [5, 2, 5]), (4.0, [5, 2, 5]), (5.0, [50, 9, 0])]);
    times(1.0, 4.0).for_each(|time| assert_near(eye(&scene, time), [5.0, 2.0, 5.0]));
}

#[test]
fn linear_keyframes_beside_a_smooth_one_keep_their_straight_line() {
    let toml = "snow.depth = 0\nkeyframe = [{ time = 2, snow.depth = 1, ease = 'linear' }, \
        { time = 4, snow.depth = 2, ease = 'smooth' }]";
    let folder = Folder::new();
    let settings = folder.load(toml, &[]).unwrap().settings;
    // The cubic with slopes 1 and 0 is s + s² - s³.
    assert_eq!([0.5, 3.0].map(|time| settings.at(time).0.depth), [0.25, 1.625]);
    assert_refused(folder.load(toml.replace("smooth", "cubic"), &[]), &[":2:", "ease", "\"smooth\""]);
}

#[test]
fn a_save_keeps_each_ease_however_the_file_is_written() {
    let folder = Folder::new();
    let tables = "[[keyframe]]\ntime = 5\nease = 'smooth' # gently\nsnow.depth = 1\nsnow.melt = 0.5 # thaw\n";
    let nested = "[[keyframe]]\ntime = 5\nease = 'smooth'\n[keyframe.snow]\ndepth = 1\nmelt = 0.5\n";
    let inline = "keyframe = [{ time = 5, ease = 'smooth', snow = { depth = 1, melt = 0.5 } }]\n";
    for toml in [tables, nested, inline] {
        let mut scene = folder.load(toml, &[]).unwrap();
        scene.settings.keyframes.add("snow.depth", 5.0, 1.5).unwrap();
        scene.save_settings(folder.path("scene.toml"), None).unwrap();
        assert_eq!(folder.read("scene.toml"), toml.replace("depth = 1", "depth = 1.5"));

        let keyframes = &mut scene.settings.keyframes;
        keyframes.set_ease("snow.melt", 5.0, Ease::Linear).unwrap();
        keyframes.add("light.clouds", 5.0, 1.0).unwrap();
        keyframes.set_ease("light.clouds", 5.0, Ease::Smooth).unwrap();
        assert_refused(keyframes.set_ease("light.clouds", 6.0, Ease::Smooth), &["no keyframe"]);
        scene.save_settings(folder.path("scene.toml"), None).unwrap();
        assert_eq!(Scene::open(folder.path("scene.toml")).unwrap().settings, scene.settings);
    }
}
