//! Jobs that are refused before a device is needed.

use crate::sites::lawn;
use snowcity::glam::{DVec2, dvec2, dvec3};
use snowcity::{BakeOptions, Error, Scene, SnowModel};

#[test]
fn wrong_options_are_named() {
    let area = |a: DVec2, b: DVec2| BakeOptions { area: Some([a, b]), ..Default::default() };
    for (options, words) in [
        (BakeOptions { detail: 0.0, ..Default::default() }, "detail"),
        (BakeOptions { detail: f32::NAN, ..Default::default() }, "detail"),
        (BakeOptions { time: f64::INFINITY, ..Default::default() }, "time"),
        (area(DVec2::ZERO, DVec2::X), "corners"),
        (area(DVec2::ZERO, DVec2::NAN), "corners"),
        (area(dvec2(6.0, 0.0), dvec2(9.0, 1.0)), "x from -5.0 to 5.0"),
    ] {
        let refusal = options.check(&lawn(10.0)).unwrap_err();
        assert!(matches!(&refusal, Error::Input(message) if message.contains(words)), "{refusal}");
    }
}

#[test]
fn only_natural_snow_is_baked() {
    for model in [SnowModel::None, SnowModel::Noise, SnowModel::Slope] {
        let mut scene = lawn(10.0);
        scene.settings.snow.model = model;
        assert!(BakeOptions::default().check(&scene).unwrap_err().to_string().contains("snow.model"));
    }
}

#[test]
fn a_job_that_is_too_large_gets_advice_that_works() {
    let vast = Scene { origin: dvec3(3e5, 0.0, -4e6), ..lawn(80_000.0) };
    for scene in [vast, Scene::city(300_000, 1).unwrap()] {
        let Err(Error::BakeTooLarge { area, detail, .. }) = BakeOptions::default().check(&scene) else {
            panic!("it is not refused");
        };
        assert!((area[1] - area[0]).min_element() > 500.0, "{area:?}");
        BakeOptions { area: Some(area), ..Default::default() }.check(&scene).unwrap();
        BakeOptions { detail: detail.unwrap(), ..Default::default() }.check(&scene).unwrap();
    }
    BakeOptions::default().check(&Scene::city(1000, 1).unwrap()).unwrap();
}
