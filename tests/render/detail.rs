//! Levels of detail and impostors keep the picture that full detail gives.

use crate::formulas::{linear_from_srgb, srgb_from_linear};
use crate::scenes::*;
use crate::shapes::{boulder, ground, panel_tower};
use crate::support::*;
use snowcity::glam::DVec3;
use snowcity::{
    Camera, Counts, Image, Optimizations, RenderOptions, Renderer, Scene, Shading, Show, SnowModel,
};

/// The mean colours of square blocks, averaged in linear light.
fn block_means(image: &Image, side: u32) -> Vec<DVec3> {
    let blocks = Image::new(image.width() / side, image.height() / side);
    let block = |(column, row): (u32, u32)| {
        let colors = (0..side * side).map(|it| rgb(image, column * side + it % side, row * side + it / side));
        let sum: DVec3 = colors.map(|color| (color / 255.0).map(linear_from_srgb)).sum();
        srgb_from_linear(sum / f64::from(side * side))
    };
    pixels(&blocks).map(block).collect()
}

fn picture_with(renderer: &mut Renderer, camera: &Camera, optimizations: Optimizations) -> (Image, Counts) {
    change_options(renderer, |options| options.optimizations = optimizations);
    (still(renderer, camera), renderer.take_reports().last().unwrap().counts)
}

/// Returns what was drawn in full, with meshes alone, and with impostors too.
#[track_caller]
pub fn assert_keeps_the_picture(renderer: &mut Renderer, camera: &Camera, side: u32) -> [Counts; 3] {
    let (reference, all) = picture_with(renderer, camera, Optimizations::EXACT);
    let [impostors, meshes] = [true, false].map(|impostors| {
        let (image, counts) =
            picture_with(renderer, camera, Optimizations { impostors, ..Default::default() });
        let pairs = block_means(&image, side).into_iter().zip(block_means(&reference, side));
        let errors: Vec<f64> = pairs.map(|(a, b)| (a - b).abs().element_sum() / 3.0).collect();
        let (average, worst) = (mean(errors.iter().copied()), errors.iter().copied().fold(0.0, f64::max));
        let what = format!(
            "from {}, impostors {impostors}: blocks differ by {average:.2}, at worst {worst:.0}",
            camera.eye
        );
        println!("{what}");
        // A hole or a missing building shows in the worst block.
        assert!(average <= 3.0 && worst <= 50.0, "{what}; {}", keep(&[&image, &reference]));
        counts
    });
    [all, meshes, impostors]
}

pub fn lambert(size: [u32; 2]) -> RenderOptions {
    RenderOptions { size, ..shaded(Shading::Lambert) }
}

#[test]
fn the_built_in_city_keeps_its_colours_and_its_snow() {
    let mut scene = Scene::city(600, 7).unwrap();
    scene.settings.snow.model = SnowModel::Slope;
    let [street, skyline, aerial] =
        ["street", "skyline", "aerial"].map(|name| scene.camera(Some(name)).unwrap());
    with_renderer(scene, lambert([480, 270]), |renderer| {
        for camera in [&street, &skyline, &aerial] {
            let [all, _, least] = assert_keeps_the_picture(renderer, camera, 10);
            assert!(least.triangles * 2 < all.triangles, "{least:?} of {all:?}");
        }
        renderer.settings_mut().snow.model = SnowModel::Natural;
        change_options(renderer, |options| options.show = Show::Snow);
        let [reference, simplified] = [Optimizations::EXACT, Optimizations::default()].map(|optimizations| {
            mean(picture_with(renderer, &aerial, optimizations).0.pixels().map(|it| f64::from(it[0]) / 2.55))
        });
        assert!((reference - simplified).abs() <= 3.0, "{simplified:.1}% is covered, not {reference:.1}%");
    });
}

#[test]
fn facades_of_separate_panels_survive_at_every_distance() {
    let mut scene = empty(SnowModel::Slope);
    let tower = scene.add_mesh(panel_tower(3, 5), matte(BRICK));
    (0..400).for_each(|number| {
        scene.place(tower, scaled(2.0, 1.0, 2.0) * lot(number, 20) * scaled(0.5, 0.6, 0.5))
    });
    scene.add(ground(200.0), matte(GRASS), at(0.0, 0.0, 0.0));
    with_renderer(scene, lambert([240, 150]), |renderer| {
        let from = |distance: f64| Camera::look_at(DVec3::new(0.4, 0.5, 0.8) * distance, [0.0; 3]);
        for camera in [from(120.0), from(250.0), from(500.0), orthographic(from(500.0), 150.0)] {
            let [all, meshes, least] = assert_keeps_the_picture(renderer, &camera, 10);
            assert!(
                meshes.triangles < all.triangles && least.impostors > 0,
                "{meshes:?} and {least:?} of {all:?}"
            );
        }
    });
}

#[test]
fn a_dense_mesh_seen_from_close_draws_a_small_part_of_its_triangles() {
    let mut scene = empty(SnowModel::Slope);
    scene.add(boulder(64), matte(BRICK), scaled(10.0, 10.0, 10.0));
    let total = scene.triangle_count();
    with_renderer(scene, lambert([240, 150]), |renderer| {
        for eye in [[0.0, 9.0, 20.0], [1.0, 8.0, 9.0]] {
            let [.., least] = assert_keeps_the_picture(renderer, &Camera::look_at(eye, [0.0, 4.0, 0.0]), 10);
            assert!(least.triangles * 4 < total, "it draws {} of {total} triangles", least.triangles);
        }
    });
}
