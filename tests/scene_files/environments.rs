//! `light.environment`, and the haze that follows it.

use crate::folder::{Folder, assert_refused};
use exr::prelude::{f16, write_rgb_file, write_rgba_file};
use snowcity::Scene;
use snowcity::settings::{Environment, Setting, Value};

const LIT: &str = "[light]\nenvironment = 'sky.hdr'\n";

/// A Radiance file of 2x1 texels. Each channel is its byte times 2 to the power of the fourth, less 136.
fn radiance_file(program: &str) -> Vec<u8> {
    let header = format!("#?{program}\n# made by a test\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n");
    [header.as_bytes(), &[128, 64, 32, 129], &[128, 128, 0, 146]].concat()
}

fn with_sky() -> Folder {
    let folder = Folder::new();
    folder.write("sky.hdr", radiance_file("RADIANCE"));
    folder
}

fn values(folder: &Folder, name: &str) -> Vec<f32> {
    Environment::open(folder.path(name)).unwrap().pixels.to_vec()
}

#[test]
fn radiance_files_have_either_signature_and_are_watched() {
    let folder = with_sky();
    folder.write("old.HDR", radiance_file("RGBE"));
    for name in ["sky.hdr", "old.HDR"] {
        assert_eq!(values(&folder, name), [1.0, 0.5, 0.25, 131_072.0, 131_072.0, 0.0]);
    }
    assert!(folder.load(LIT, &[]).unwrap().sources.contains(&folder.path("sky.hdr")));
}

#[test]
fn exr_files_are_half_or_float_with_or_without_alpha_and_top_row_first() {
    let folder = Folder::new();
    write_rgb_file(folder.path("float.exr"), 1, 2, |_, y| (y as f32, 0.5_f32, 300.0_f32)).unwrap();
    let halves = |_, y| [y as f32, 0.5, 300.0, 0.0].map(f16::from_f32).into();
    write_rgba_file::<f16, f16, f16, f16>(folder.path("half.exr"), 1, 2, halves).unwrap();
    for name in ["float.exr", "half.exr"] {
        assert_eq!(values(&folder, name), [0.0, 0.5, 300.0, 1.0, 0.5, 300.0]);
    }
}

#[test]
fn bad_texels_become_harmless() {
    let folder = Folder::new();
    let texels = [(-1.0, f32::NAN, f32::NEG_INFINITY), (f32::INFINITY, 1e6_f32, 2.0)];
    write_rgb_file(folder.path("bad.exr"), 2, 1, |x, _| texels[x]).unwrap();
    assert_eq!(values(&folder, "bad.exr"), [0.0, 0.0, 0.0, 1e6, 1e6, 2.0]);
}

#[test]
fn other_files_are_refused_with_the_cause() {
    let folder = with_sky();
    folder.write("huge.hdr", "#?RADIANCE\n\n-Y 16000 +X 32000\n");
    folder.write("none.hdr", "#?RADIANCE\n\n-Y 0 +X 2\n");
    let causes =
        [("huge.hdr", "32000x16000"), ("none.hdr", "no pixels"), ("paint.png", ".exr"), ("a.hdr", "no file")];
    for (name, cause) in causes {
        assert_refused(folder.load(LIT.replace("sky.hdr", name), &[]), &["scene.toml:2", name, cause]);
    }
    assert_refused(folder.load("snow.texture = 'sky.hdr'", &[]), &["must be PNG"]);
    assert_refused(
        folder.load("keyframe = { time = 1, light.environment = 'sky.hdr' }", &[]),
        &["only numbers"],
    );
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    let folder = with_sky();
    write_rgb_file(folder.path("sky.exr"), 4, 2, |x, _| (x as f32, 1.0_f32, 2.0_f32)).unwrap();
    for name in ["sky.hdr", "sky.exr"] {
        let bytes = std::fs::read(folder.path(name)).unwrap();
        for length in 0..bytes.len() {
            folder.write("cut", &bytes[..length]);
            assert_refused(Environment::open(folder.path("cut")), &["cut"]);
        }
    }
}

#[test]
fn the_haze_is_zero_unless_it_is_given() {
    let folder = with_sky();
    let set_sky = format!("light.environment={}", folder.path("sky.hdr").display());
    let haze = |toml: &str, sets: &[&str]| folder.load(toml, sets).unwrap().settings.at(5.0).1.haze;
    assert_eq!([haze(LIT, &[]), haze("", &[&set_sky])], [0.0; 2]);
    assert_eq!(haze(LIT, &["light.environment="]), 1.0);
    assert_eq!(haze(LIT, &["light.haze=1"]), 1.0);
    assert_eq!(haze("light = { haze = 1, environment = 'sky.hdr' }", &[]), 1.0);
    assert_eq!(haze("light.haze = 1", &[&set_sky]), 1.0);
    assert_eq!(haze(&format!("{LIT}haze = 0"), &["light.environment="]), 0.0);
    assert_eq!(haze(&format!("{LIT}[[keyframe]]\ntime = 10\nlight.haze = 4"), &[]), 2.0);
}

#[test]
fn a_save_writes_the_haze_only_if_it_was_chosen() {
    let folder = with_sky();
    folder.write("deep/keep", "");
    let set_sky = format!("light.environment={}", folder.path("sky.hdr").display());
    let cases = [(LIT, vec![], 0.0), ("", vec![&*set_sky], 0.0), ("", vec![&set_sky, "light.haze=1"], 1.0)];
    for (index, (toml, sets, haze)) in cases.into_iter().enumerate() {
        let name = format!("deep/{index}.toml");
        folder.load(toml, &sets).unwrap().save_settings(folder.path(&name), None).unwrap();
        assert!(folder.read(&name).contains("\"../sky.hdr\""));
        assert_eq!(folder.read(&name).contains("haze"), haze != 0.0);
        assert_eq!(Scene::open(folder.path(&name)).unwrap().settings.light.haze, haze);
    }
}

#[test]
fn a_file_opens_with_the_haze_that_was_saved_after_its_environment_went() {
    let folder = with_sky();
    for (given, expected) in [("", 1.0), ("haze = 0", 1.0), ("haze = 2", 2.0)] {
        let mut scene = folder.load(format!("{LIT}{given}"), &[]).unwrap();
        let environment = Setting::named("light.environment").unwrap();
        environment.set(&mut scene.settings, Value::Environment(None)).unwrap();
        scene.save_settings(folder.path("scene.toml"), None).unwrap();
        let again = Scene::open(folder.path("scene.toml")).unwrap();
        assert_eq!([scene.settings.light.haze, again.settings.light.haze], [expected; 2]);
    }
}
