//! Natural snow has a body: heights, rims and outlines.

use crate::scenes::*;
use crate::shapes::{boulder, cuboid, hut, join, transformed, wall};
use crate::site::*;
use crate::support::*;
use snowcity::glam::{DVec3, Vec3, dvec3, vec3};
use snowcity::scene::{Material, MaterialSnow};
use snowcity::{Camera, Image, RenderOptions, Scene, Shading, Show, SnowModel};

/// A bare, upright sheet, too thin to shelter anything. Snow hides it up to its own height.
fn add_ruler(scene: &mut Scene, foot: Vec3) {
    let bare = Material { snow: MaterialSnow { amount: 0.0, ..Default::default() }, ..matte(SLATE) };
    scene.add(wall(0.2, 3.0), bare, at(foot.x, foot.y - 0.1, foot.z));
}

fn read_ruler(site: &mut Site, foot: Vec3) -> f64 {
    let (foot, depth) = (foot.as_dvec3(), f64::from(site.snow().depth));
    let target = foot + DVec3::Y * depth;
    let photo = site.look(&with_lens(Camera::look_at(target + dvec3(0.0, 3.0, 5.0), target), 25.0 * depth));
    let mut heights = (0..150).map(|step| depth * f64::from(step) / 100.0);
    heights.find(|&height| photo.cover(foot + DVec3::Y * height) < 0.5).unwrap_or(f64::INFINITY)
}

#[test]
fn roofs_ledges_and_ground_rise_by_about_the_depth_on_any_instance() {
    let block = || cuboid([-2.0, 0.0, -2.0], [2.0, 3.0, 2.0]);
    let ways = [
        scaled(1.0, 1.0, 1.0),
        scaled(10.0, 0.2, 3.0),
        scaled(0.01, 0.01, 0.01),
        turned(vec3(1.0, 0.2, 0.5), 70.0),
    ];
    let rulers = [
        ("a flat roof", vec3(0.0, 3.0, 0.0)),
        ("a stretched instance", vec3(10.0, 3.0, 0.0)),
        ("a shrunk instance", vec3(20.0, 3.0, 0.0)),
        ("a tilted instance", vec3(30.0, 3.0, 0.0)),
        ("a pitched roof", vec3(-9.0, 3.5, 0.0)),
        ("a ledge", vec3(-20.0, 2.0, 3.0)),
        ("the ground", vec3(3.0, 0.0, 20.0)),
    ];
    let build = |scene: &mut Scene| {
        for (index, way) in ways.into_iter().enumerate() {
            scene.add(
                transformed(block(), way.inverse()),
                matte(BRICK),
                at(10.0 * index as f32, 0.0, 0.0) * way,
            );
        }
        scene.add(hut(1.0), matte(BRICK), at(-10.0, 0.0, 0.0));
        let with_ledge =
            join([cuboid([-2.0, 0.0, -2.0], [2.0, 6.0, 2.0]), cuboid([-2.0, 1.7, 2.0], [2.0, 2.0, 4.0])]);
        scene.add(with_ledge, matte(BRICK), at(-20.0, 0.0, 0.0));
        rulers.iter().for_each(|(_, foot)| add_ruler(scene, *foot));
    };
    on_each_site(Show::Snow, build, |site| {
        let mut wrong = Vec::new();
        for depth in [0.1, 0.25, 0.6] {
            site.snow().depth = depth;
            for (name, foot) in rulers {
                let share = read_ruler(site, foot) / f64::from(depth);
                if !(0.7..=1.2).contains(&share) {
                    wrong.push(format!("{name} rises by {share:.2} of depth {depth}"));
                }
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    });
}

/// How far the outline stands above `base`, in a level view of [`Show::Normal`].
fn outline(photo: &Photo, base: DVec3) -> f64 {
    let is_filled =
        |height: &f64| rgb_at(&photo.camera, &photo.image, base + DVec3::Y * *height) != DVec3::ZERO;
    (0..200).map(|step| f64::from(step) * 0.005).rfind(is_filled).unwrap_or(0.0)
}

fn side_view(x: f64, y: f64, half_height: f64) -> Camera {
    orthographic(Camera::look_at([x, y, 10.0], [x, y, 0.0]), half_height)
}

fn add_block(scene: &mut Scene) {
    scene.add(cuboid([-2.0, 0.0, -2.0], [2.0, 6.0, 2.0]), matte(BRICK), at(0.0, 0.0, 0.0));
}

#[test]
fn rims_are_rounded() {
    on_each_island(Show::Normal, add_block, |site| {
        site.snow().depth = 0.5;
        let photo = site.look(&side_view(1.3, 6.3, 0.8));
        let heights: Vec<f64> =
            (0..=200).map(|step| outline(&photo, dvec3(0.4 + 0.01 * f64::from(step), 6.0, 0.0))).collect();
        let (top, edge) = (heights[0], heights.iter().rposition(|&height| height > 0.0).unwrap());
        let what = || format!("{heights:.2?}; {}", keep(&[&photo.image]));
        assert!((155..=190).contains(&edge), "the snow ends near the roof's edge: {}", what());
        // A square rim would keep its height to the end, and a bevel would lose it evenly.
        let [far, middle, near] = [40, 21, 2].map(|back| heights[edge - back]);
        assert!(near < 0.8 * top && middle > (far + near) / 2.0 + 0.01, "{}", what());
    });
}

#[test]
fn narrow_surfaces_carry_less() {
    let build = |scene: &mut Scene| {
        for (x, half) in [(-1.0, 0.05), (0.0, 0.2), (2.0, 1.0)] {
            scene.add(cuboid([-half, 0.0, -2.0], [half, 6.0, 2.0]), matte(BRICK), at(x, 0.0, 0.0));
        }
    };
    on_each_island(Show::Normal, build, |site| {
        site.snow().depth = 0.5;
        let photo = site.look(&side_view(0.5, 6.3, 1.2));
        let [thin, narrow, wide] = [-1.0, 0.0, 2.0].map(|x| outline(&photo, dvec3(x, 6.0, 0.0)));
        assert!(0.0 < thin && thin < 0.5 * narrow && narrow < 0.6 * wide, "{thin}, {narrow} and {wide} m");
    });
}

#[test]
fn the_body_grows_and_recedes_without_popping() {
    on_each_island(Show::Normal, add_block, |site| {
        let mut last = 0.0;
        for step in 0..=20 {
            site.snow().depth = 0.015 * step as f32;
            let height = outline(&site.look(&side_view(0.0, 6.3, 0.8)), dvec3(0.0, 6.0, 0.0));
            assert!((-0.011..0.04).contains(&(height - last)), "from {last} to {height} m at step {step}");
            last = height;
        }
        // While the camera backs away, the outline may lose height, but never two pixels at once.
        (site.snow().depth, last) = (0.6, f64::NAN);
        for step in 0..30 {
            let distance = 6.0 * 1.12_f64.powi(step);
            let photo = site.look(&Camera::look_at([0.0, 6.5, distance], [0.0, 6.5, 0.0]));
            let (height, pixel) = (outline(&photo, dvec3(0.0, 6.0, 0.0)), distance * 1.155 / 160.0);
            assert!(
                step == 0 || (height - last).abs() < 2.0 * pixel,
                "from {last} to {height} m at {distance} m"
            );
            last = height;
        }
    });
}

/// Background with the shape on both sides of it, both across and down the picture. A hollow of the
/// outline, right beside the open background, is none.
fn cracks(image: &Image) -> Vec<(u32, u32)> {
    let is_filled = |x: u32, y: u32| image.get_pixel_checked(x, y).is_some_and(|it| it.0[..3] != [0; 3]);
    let is_enclosed = |x: u32, y: u32| {
        let across = |mut range: std::ops::Range<u32>| range.any(|x| is_filled(x, y));
        let down = |mut range: std::ops::Range<u32>| range.any(|y| is_filled(x, y));
        across(0..x) && across(x..image.width()) && down(0..y) && down(y..image.height())
    };
    let is_by_outline = |x: u32, y: u32| {
        (x - 1..=x + 1).any(|x| (y - 1..=y + 1).any(|y| !is_filled(x, y) && !is_enclosed(x, y)))
    };
    pixels(image).filter(|&(x, y)| !is_filled(x, y) && is_enclosed(x, y) && !is_by_outline(x, y)).collect()
}

#[test]
fn snow_on_closed_shapes_has_no_cracks() {
    let mut scene = empty(SnowModel::Natural);
    scene.add(hut(1.2), matte(BRICK), at(0.0, -2.0, 0.0));
    scene.place(0, at(30_000.0, -1.0, 0.0) * turned(vec3(1.0, 0.0, 1.0), 25.0) * scaled(-1.4, 0.6, 0.8));
    scene.add(boulder(6), matte(SLATE), at(-30_000.0, 0.0, 0.0) * scaled(3.0, 2.0, 2.5));
    with_renderer(scene, RenderOptions { size: [240, 160], ..showing(Show::Normal) }, |renderer| {
        for seed in 0..24 {
            let (dice, center) = (random(seed), DVec3::X * [0.0, 30_000.0, -30_000.0][seed as usize % 3]);
            renderer.settings_mut().snow.depth = 0.05 + 0.6 * dice.w;
            let toward_eye = (dice.truncate() - vec3(0.5, 0.2, 0.5)).normalize().as_dvec3();
            let image = still(renderer, &Camera::look_at(center + toward_eye * 9.0, center));
            let cracks = cracks(&image);
            // On a curved side, a straight rim can stand off by a pixel. A crack is a line of them.
            assert!(cracks.len() <= 1, "seed {seed}: {} pixels; {}", cracks.len(), keep(&[&image]));
        }
    });
}

#[test]
fn walls_and_their_textures_stay_where_they_are() {
    let mut scene = empty(SnowModel::Natural);
    let bricks = Material { base_color_texture: scene.add_texture(speckles(9)), ..matte([1.0; 3]) };
    scene.add(hut(1.0), bricks, at(0.0, 0.0, 0.0));
    // The picture ends half a metre below the eaves.
    let camera = orthographic(Camera::look_at([6.0, 0.0, 10.0], [0.0; 3]), 2.5);
    with_renderer(scene, shaded(Shading::Unlit), |renderer| {
        let [bare, snowy] = [0.0, 0.6].map(|depth| {
            renderer.settings_mut().snow.depth = depth;
            still(renderer, &camera)
        });
        assert_ne!(bare[(80, 30)], bare[(0, 0)]);
        assert_same(&bare, &snowy, "the walls");
    });
}

#[test]
fn snow_that_outgrows_a_parapet_faces_outward_at_its_side() {
    let mut scene = empty(SnowModel::Natural);
    let side = |degrees| transformed(cuboid([-3.1, 2.0, 3.0], [3.1, 3.1, 3.1]), turned(Vec3::Y, degrees));
    let block = cuboid([-3.0, 0.0, -3.0], [3.0, 3.0, 3.0]);
    scene.add(
        join([0.0, 90.0, 180.0, 270.0].map(side).into_iter().chain([block])),
        matte(BRICK),
        at(0.0, 0.0, 0.0),
    );
    scene.settings.snow.depth = 0.6;
    let camera = with_lens(Camera::look_at([0.0, 4.0, 9.0], [0.0, 3.3, 3.0]), 20.0);
    let image = with_renderer(scene, showing(Show::Normal), |renderer| still(renderer, &camera));
    let normal = rgb_at(&camera, &image, dvec3(0.0, 3.35, 3.0)) / 127.5 - 1.0;
    assert!(normal.z > 0.6 && normal.y > 0.0, "{normal}; {}", keep(&[&image]));
}
