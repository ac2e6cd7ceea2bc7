//! Sky domes are drawn but block nothing, and hidden materials are not there at all.

use crate::scenes::*;
use crate::shapes::{blob, cuboid, ground, hut, inside_out, join, transformed};
use crate::support::*;
use snowcity::glam::{Affine3, DVec3, Vec3};
use snowcity::scene::{Material, Primitive};
use snowcity::{Camera, Scene, Shading, Show, SnowModel};

const SKY: [f32; 3] = [0.0, 0.0, 1.0];

fn sky_material() -> Material {
    Material { unlit: true, ..matte(SKY) }
}

fn sphere(radius: f32) -> Primitive {
    inside_out(blob(3, |_| radius))
}

/// The triangles whose corners all pass the test.
fn only(mut shape: Primitive, is_kept: impl Fn(Vec3) -> bool) -> Primitive {
    let triangles = shape
        .indices
        .chunks(3)
        .filter(|corners| corners.iter().all(|&at| is_kept(shape.positions[at as usize])));
    shape.indices = triangles.flatten().copied().collect();
    shape
}

fn half_dome(radius: f32) -> Primitive {
    only(sphere(radius), |corner| corner.y >= 0.0)
}

fn yard_in(shell: Primitive, material: Material) -> Scene {
    let mut scene = empty(SnowModel::Natural);
    scene.settings.snow.fall = 0.0;
    scene.add(shell, material, Affine3::IDENTITY);
    scene.add(ground(25.0), matte(GRASS), Affine3::IDENTITY);
    scene.add(hut(1.0), matte(BRICK), at(0.0, 0.0, -8.0));
    scene
}

fn camera() -> Camera {
    Camera::look_at([3.0, 4.0, 12.0], [0.0, 2.0, 0.0])
}

fn has_snow(scene: Scene) -> bool {
    let image = with_renderer(scene, showing(Show::Snow), |renderer| still(renderer, &camera()));
    rgb_at(&camera(), &image, DVec3::ZERO).x > 128.0
}

#[test]
fn snow_falls_through_every_kind_of_sky() {
    let double_sided = Material { double_sided: true, ..sky_material() };
    let mut scaled_up = yard_in(sphere(1.0), matte(SKY));
    scaled_up.instances[0].scene_from_mesh = turned(Vec3::X, 90.0) * scaled(300.0, 300.0, -300.0);
    let is_off_axes = |corner: Vec3| corner.abs().max_element() < 99.999;
    let with_holes = only(inside_out(blob(40, |_| 100.0)), is_off_axes);
    let mut two_layers = yard_in(half_dome(80.0), sky_material());
    two_layers.add(sphere(200.0), sky_material(), Affine3::IDENTITY);
    let skies = [
        ("a sphere", yard_in(sphere(100.0), sky_material())),
        ("a half dome", yard_in(half_dome(100.0), sky_material())),
        ("a sphere with holes at its poles", yard_in(with_holes, sky_material())),
        ("a box", yard_in(inside_out(cuboid([-80.0; 3], [80.0; 3])), sky_material())),
        ("a double-sided sphere", yard_in(blob(3, |_| 100.0), double_sided)),
        ("a scaled and mirrored sphere", scaled_up),
        ("two layers", two_layers),
        (
            "a small dome that says so",
            yard_in(sphere(40.0), Material { backdrop: Some(true), ..sky_material() }),
        ),
    ];
    for (what, scene) in skies {
        assert!(has_snow(scene), "there is no snow in {what}");
    }
}

#[test]
fn halls_and_roofs_keep_the_snow_out() {
    let room = |half: f32| cuboid([-half, -1.0, -half], [half, half, half]);
    let with_house_at = |mut scene: Scene, x: f32, z: f32| {
        scene.place(2, at(x, 0.0, z));
        scene
    };
    let mut hall_under_sky = yard_in(inside_out(room(70.0)), matte(BRICK));
    hall_under_sky.add(sphere(400.0), sky_material(), Affine3::IDENTITY);
    let thick_walls = join([room(71.0), inside_out(room(70.0))]);
    let halls = [
        ("a small dome", yard_in(sphere(45.0), sky_material())),
        ("a hall that faces outward", yard_in(room(70.0), matte(BRICK))),
        ("a hall with thick walls", yard_in(thick_walls, Material { double_sided: true, ..matte(BRICK) })),
        (
            "a hall with a house outside",
            with_house_at(yard_in(inside_out(room(70.0)), matte(BRICK)), 90.0, 0.0),
        ),
        ("a dome with a house outside", with_house_at(yard_in(half_dome(70.0), matte(BRICK)), 62.0, 62.0)),
        ("a dome on pillars", yard_in(transformed(half_dome(70.0), at(0.0, 20.0, 0.0)), matte(BRICK))),
        ("a tunnel", yard_in(only(sphere(70.0), |corner| corner.x.abs() < 45.0), matte(BRICK))),
        ("a hall under a sky", hall_under_sky),
        (
            "a sphere that says so",
            yard_in(sphere(100.0), Material { backdrop: Some(false), ..sky_material() }),
        ),
    ];
    for (what, scene) in halls {
        assert!(!has_snow(scene), "there is snow in {what}");
    }
}

#[test]
fn snow_lies_in_a_valley_that_holds_all_else() {
    let mut scene = empty(SnowModel::Natural);
    let bowl = only(sphere(1.0), |corner| corner.y <= 0.0);
    scene.add(bowl, matte(GRASS), at(0.0, 20.0, 0.0) * scaled(200.0, 20.0, 200.0));
    scene.add(hut(1.0), matte(BRICK), at(0.0, 0.0, -8.0));
    assert!(has_snow(scene));
}

#[test]
fn a_sky_is_drawn_and_casts_no_shadow() {
    let picture =
        |scene: Scene, shading| with_renderer(scene, shaded(shading), |renderer| still(renderer, &camera()));
    let under_sky = || yard_in(sphere(100.0), sky_material());
    assert_eq!(rgb(&picture(under_sky(), Shading::Unlit), 5, 5), DVec3::from(SKY.map(f64::from)) * 255.0);

    let mut open = under_sky();
    open.instances.remove(0);
    let [with, without] =
        [under_sky(), open].map(|scene| rgb_at(&camera(), &picture(scene, Shading::Full), DVec3::ZERO));
    assert!(with.abs_diff_eq(without, 3.0), "the ground is {with}, not {without}");
}

#[test]
fn a_hidden_material_changes_no_pixel() {
    let hidden = Material { hidden: true, ..matte(SLATE) };
    let roof = cuboid([-900.0, 3.0, -900.0], [900.0, 3.5, 900.0]);
    let mut with_hidden = yard_in(roof.clone(), hidden);
    with_hidden.meshes[2].primitives.push(Primitive { material: 0, ..roof });
    let mut plain = yard_in(Primitive::default(), matte(SLATE));
    plain.instances.remove(0);
    let [a, b] = [with_hidden, plain]
        .map(|scene| with_renderer(scene, showing(Show::Albedo), |renderer| still(renderer, &camera())));
    assert_same(&a, &b, "with and without hidden triangles");
}
