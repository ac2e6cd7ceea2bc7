//! Averaging in linear light, and pictures at huge times.

use crate::scenes::*;
use crate::shapes::{ground, join, transformed, wall};
use crate::support::*;
use snowcity::glam::Vec3;
use snowcity::scene::Material;
use snowcity::{Camera, Error, RenderOptions, Shading, SnowModel};

#[test]
fn many_samples_are_as_bright_as_a_few() {
    let mut scene = empty(SnowModel::None);
    scene.add(ground(50.0), matte(BRICK), at(0.0, 0.0, 0.0));
    let camera = Camera::look_at([0.0, 2.0, 5.0], [0.0, 0.0, 3.0]);
    let options = RenderOptions { size: [16, 8], ..shaded(Shading::Full) };
    with_renderer(scene, options, |renderer| {
        let [few, many] = [8, 1024].map(|samples| {
            change_options(renderer, |options| options.samples = samples);
            let image = renderer.render_linear(&camera, 0.0).unwrap();
            mean(image.pixels.iter().map(|pixel| f64::from(pixel.color[0])))
        });
        assert!((many / few - 1.0).abs() < 0.003, "8 samples give {few}, and 1,024 give {many}");
    });
}

/// Averaged after the tone curve, thin bright stripes would lose most of their light.
#[test]
fn stripes_finer_than_a_pixel_look_like_their_mean_light() {
    const LIGHT: f32 = 8.0;
    const SHARE: f32 = 0.25;
    const PERIOD: f32 = 0.0137;
    let glowing = |light| Material { emissive: Vec3::splat(light), metallic: 1.0, ..matte([0.0; 3]) };
    let mut striped = empty(SnowModel::None);
    striped.add(wall(4.0, 4.0), glowing(0.0), at(0.0, -2.0, -0.01));
    let stripe = |number: i32| transformed(wall(PERIOD * SHARE, 4.0), at(number as f32 * PERIOD, 0.0, 0.0));
    striped.add(join((-100..100).map(stripe)), glowing(LIGHT), at(0.0, -2.0, 0.0));
    let mut even = empty(SnowModel::None);
    even.add(wall(4.0, 4.0), glowing(LIGHT * SHARE), at(0.0, -2.0, 0.0));

    let camera = orthographic(Camera::look_at([0.0, 0.0, 3.0], [0.0; 3]), 0.5);
    let options = exact(RenderOptions { size: [16, 16], samples: 256, ..shaded(Shading::Full) });
    let [striped, even] = [striped, even].map(|scene| {
        let image = with_renderer(scene, options.clone(), |renderer| {
            let linear = renderer.render_linear(&camera, 0.0).unwrap();
            let light = mean(linear.pixels.iter().map(|pixel| f64::from(pixel.color[1])));
            assert!((light / f64::from(LIGHT * SHARE) - 1.0).abs() < 0.05, "the mean light is {light}");
            still(renderer, &camera)
        });
        mean(pixels(&image).map(|(x, y)| rgb(&image, x, y).y))
    });
    assert!((striped - even).abs() < 4.0, "the stripes are {striped}, and their mean light is {even}");
}

#[test]
fn a_linear_picture_past_the_limit_is_refused() {
    let options = RenderOptions { size: [16384, 8192], ..shaded(Shading::Unlit) };
    let error = with_renderer(empty(SnowModel::None), options, |renderer| {
        renderer.render_linear(&yard_camera(), 0.0).err()
    });
    assert!(matches!(&error, Some(Error::Input(text)) if text.contains("8192x8192")), "{error:?}");
}

#[test]
fn clouds_are_as_smooth_at_a_unix_time_as_at_the_start() {
    let camera = Camera::look_at([0.0; 3], [0.0, 1.0, -1.0]);
    with_renderer(empty(SnowModel::None), shaded(Shading::Full), |renderer| {
        renderer.settings_mut().snow.fall = 0.8;
        let [at_start, late] = [0.0, 1.7e9].map(|time| {
            let image = renderer.render_linear(&camera, time).unwrap();
            let rows = image.pixels.chunks(image.size[0] as usize);
            let steps =
                rows.flat_map(|row| row.windows(2)).map(|pair| (pair[0].color[0] - pair[1].color[0]).abs());
            steps.fold(0.0, f32::max)
        });
        assert!(at_start > 0.0 && late < 2.0 * at_start, "the steepest steps are {at_start} and {late}");
    });
}
