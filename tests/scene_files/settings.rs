//! The table of settings, and keyframes.

use crate::folder::{Folder, assert_refused};
use snowcity::glam::{Vec3, Vec4};
use snowcity::settings::{Count, Kind, SETTINGS, Value};
use snowcity::{Settings, SnowModel};

/// A valid value that is no setting's default.
pub fn another_value(kind: Kind) -> Option<Value> {
    Some(match kind {
        Kind::Number { .. } => Value::Number(0.625),
        Kind::Direction => Vec3::new(0.1, -2.0, 3.0).into(),
        Kind::Color => Vec3::new(0.1, 2.0, 30.0).into(),
        Kind::Control => Vec4::new(-2.0, 3.0, 4.0, 0.5).into(),
        Kind::Model => SnowModel::Slope.into(),
        Kind::Count => Count::Pulse.into(),
        Kind::Image | Kind::Environment => return None,
    })
}

#[test]
fn each_setting_is_the_same_from_a_file_an_argument_and_the_table() {
    let folder = Folder::new();
    for setting in SETTINGS {
        let Some(value) = another_value(setting.kind) else { continue };
        let mut expected = Settings::default();
        setting.set(&mut expected, value.clone()).unwrap();
        let changed: Vec<_> =
            SETTINGS.iter().filter(|s| s.get(&expected) != s.default_value()).map(|s| s.key).collect();
        assert_eq!(changed, [setting.key]);
        let file = format!("[{}]\n{} = {value}", setting.group, setting.name);
        assert_eq!(folder.load(file, &[]).unwrap().settings, expected);
        assert_eq!(folder.load("", &[&format!("{}={value}", setting.key)]).unwrap().settings, expected);
    }
}

#[test]
fn arguments_take_bare_words_and_short_numbers() {
    let folder = Folder::new();
    let texture = format!("snow.texture={}", folder.path("paint.png").display());
    let scene =
        folder.load("", &["snow.model=none", "snow.count=pulse", "snow.depth = .5", &texture]).unwrap();
    let snow = scene.settings.snow;
    assert_eq!((snow.model, snow.count, snow.depth), (SnowModel::None, Count::Pulse, 0.5));
    assert_eq!(snow.texture.unwrap().pixels.get_pixel(1, 1).0, [200, 100, 50, 255]);
    assert!(scene.sources.contains(&folder.path("paint.png")));
}

#[test]
fn check_names_a_field_that_code_put_out_of_range() {
    let after = |change: fn(&mut Settings)| {
        let mut settings = Settings::default();
        change(&mut settings);
        settings.check()
    };
    after(|_| {}).unwrap();
    assert_refused(after(|s| s.snow.depth = 2.01), &["snow.depth", "0 to 2"]);
    assert_refused(after(|s| s.snow.melt = f32::NAN), &["snow.melt"]);
    assert_refused(after(|s| s.snow.thickness = f32::INFINITY), &["snow.thickness"]);
    assert_refused(after(|s| s.snow.control.w = 1.0), &["snow.control"]);
    assert_refused(after(|s| s.light.sun = Vec3::ZERO), &["light.sun"]);
}

#[test]
fn every_number_has_a_finite_range_in_arguments_keyframes_and_materials() {
    let folder = Folder::new();
    for setting in SETTINGS {
        let huge = match setting.kind {
            Kind::Number { .. } | Kind::Count => "1e30",
            Kind::Direction | Kind::Color => "[1, 1e30, 1]",
            Kind::Control => "[1, 1, -1e30, 0.5]",
            Kind::Model | Kind::Image | Kind::Environment => continue,
        };
        let key = setting.key;
        assert_refused(folder.load("", &[&format!("{key}={huge}")]), &[key, "must be"]);
        assert_refused(
            folder.load(format!("[[keyframe]]\ntime = 1\n{key} = {huge}"), &[]),
            &[key, "must be"],
        );
        if ["color", "control", "self_shadow"].contains(&setting.name) {
            let key = format!("material.Roof.{}", setting.name);
            assert_refused(folder.load(format!("{key} = {huge}"), &[]), &[&key, "must be"]);
        }
    }
    let generous = ["snow.thickness=100", "snow.count=5000", "snow.control=[2048,-64,0,0.99]"];
    folder.load("light.sun_color = [100, 10, 0]", &generous).unwrap();
}

const KEYFRAMES: &str = "
    snow.depth = 0.25
    snow.melt = 0.5
    [[keyframe]]
    time = 20
    snow.depth = 0.5
    light.sun = [-0.5, 1.6, 0.4]
    [[keyframe]]
    time = 10
    snow = { depth = 1.25, count = 30 }
    [[keyframe]]
    time = 0
    snow.melt = 1";

#[test]
fn keyframes_run_straight_from_the_own_value_and_the_last_holds() {
    let settings = Folder::new().load(KEYFRAMES, &[]).unwrap().settings;
    let depths = [-3.0, 0.0, 5.0, 10.0, 15.0, 20.0, 1e9].map(|time| settings.at(time).0.depth);
    assert_eq!(depths, [0.25, 0.25, 0.75, 1.25, 0.875, 0.5, 0.5]);
    assert_eq!((settings.at(0.0).0.melt, settings.at(5.0).0.count), (1.0, Count::Fixed(20.0)));
    assert!(settings.at(10.0).1.sun.abs_diff_eq(Vec3::new(0.0, 1.1, 0.4), 1e-6));
    assert_eq!(settings.keyframes.end(), 20.0);
}

#[test]
fn without_a_snow_line_of_its_own_the_first_keyframe_holds_from_the_start() {
    let keyframes = "keyframe = [{ time = 10, snow.line = 900 }, { time = 20, snow.line = 500 }]";
    let lines = |own: &str| {
        let settings = Folder::new().load(format!("{own}\n{keyframes}"), &[]).unwrap().settings;
        [0.0, 5.0, 15.0].map(|time| settings.at(time).0.line)
    };
    assert_eq!((lines(""), lines("snow.line = 100")), ([900.0, 900.0, 700.0], [100.0, 500.0, 700.0]));
}

#[test]
fn an_argument_overrides_that_settings_keyframes_only() {
    let (snow, _) = Folder::new().load(KEYFRAMES, &["snow.depth=2"]).unwrap().settings.at(10.0);
    assert_eq!((snow.depth, snow.count), (2.0, Count::Fixed(30.0)));
}

#[test]
fn keyframes_from_code_are_checked() {
    let mut keyframes = Settings::default().keyframes;
    assert_refused(keyframes.add("snow.dept", 1.0, 0.5), &["snow.dept"]);
    assert_refused(keyframes.add("snow.depth", 1.0, 5.0), &["snow.depth", "0 to 2"]);
    assert_refused(keyframes.add("snow.depth", f64::NAN, 0.5), &["time"]);
    assert_refused(keyframes.add("snow.model", 1.0, SnowModel::Noise), &["only numbers"]);
    assert!(!keyframes.animates("snow.depth"));
}
