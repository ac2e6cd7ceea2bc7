//! Loose leaves cover as many pixels at every level of detail as they do in full.

use crate::scenes::*;
use crate::shapes::{cuboid, face, ground, join, rectangle, transformed};
use crate::support::*;
use snowcity::glam::{Affine3, Quat, Vec3};
use snowcity::scene::{Material, MaterialSnow, Primitive};
use snowcity::{Camera, Optimizations, RenderOptions, Scene, Shading, SnowModel};

const BLACK: [f32; 3] = [0.0; 3];

/// Copies of a leaf all through a ball of 4 m radius.
fn crown(leaf: &Primitive, count: u32, is_turned: bool) -> Primitive {
    join((0..count).map(|seed| {
        let dice = random(2 * seed);
        let place = (dice.truncate() - 0.5).normalize() * 4.0 * dice.w.cbrt();
        let turn =
            if is_turned { Quat::from_vec4(random(2 * seed + 1) - 0.5).normalize() } else { Quat::IDENTITY };
        transformed(leaf.clone(), Affine3::from_rotation_translation(turn, place))
    }))
}

fn small_triangle() -> Primitive {
    face(&[Vec3::X * 0.1, Vec3::Y * 0.15, Vec3::X * -0.1])
}

fn small_square() -> Primitive {
    rectangle(Vec3::ZERO, Vec3::X * 0.07, Vec3::Y * 0.07)
}

/// Trees 10 m apart in a square that faces the camera, so that their pixels can be counted reliably.
fn orchard(tree: Primitive, in_row: u32) -> Scene {
    let mut scene = empty(SnowModel::None);
    // Snow caps on so many leaves would not fit one of lavapipe's storage buffers.
    let snow = MaterialSnow { amount: 0.0, ..Default::default() };
    let mesh = scene.add_mesh(tree, Material { double_sided: true, snow, ..matte(BLACK) });
    let middle = (in_row - 1) as f32 / 2.0;
    for number in 0..in_row * in_row {
        let [x, y] = [number % in_row, number / in_row].map(|step| 10.3 * (step as f32 - middle));
        scene.place(mesh, at(x, y, 0.0) * turned(Vec3::Z, 37.0 * number as f32));
    }
    scene
}

/// Returns the share of the triangles that were drawn from the last distance.
#[track_caller]
fn assert_keeps_its_cover(scene: Scene, distances: &[f64], what: &str) -> f64 {
    with_renderer(scene, RenderOptions { size: [320, 240], ..shaded(Shading::Unlit) }, |renderer| {
        let mut triangle_share = 1.0;
        for &distance in distances {
            let camera = Camera::look_at([0.2 * distance, 0.1 * distance, distance], [0.0; 3]);
            let [simplified, full] = [Optimizations::default(), Optimizations::EXACT].map(|optimizations| {
                change_options(renderer, |options| options.optimizations = optimizations);
                let black = still(renderer, &camera).pixels().filter(|pixel| pixel[2] == 0).count();
                (black as f64, renderer.take_reports().last().unwrap().counts.triangles)
            });
            println!("{what} from {distance} m: {simplified:?} of {full:?}");
            // Each pixel is a random sample of a crown, so two counts differ by about their square root.
            let tolerance = 0.08 * full.0 + 2.0 * full.0.sqrt();
            assert!(
                (simplified.0 - full.0).abs() <= tolerance,
                "{what} from {distance} m: {simplified:?} of {full:?}"
            );
            triangle_share = simplified.1 as f64 / full.1 as f64;
        }
        triangle_share
    })
}

#[test]
fn crowns_stay_full_at_every_distance() {
    let trunk = cuboid([-0.2, -5.0, -0.2], [0.2, 0.0, 0.2]);
    let trees = [
        ("triangles", crown(&small_triangle(), 4000, true)),
        ("squares and a trunk", join([crown(&small_square(), 3000, true), trunk])),
        ("more than one group", crown(&small_square(), 9000, true)),
    ];
    for (what, tree) in trees {
        let share = assert_keeps_its_cover(orchard(tree, 4), &[90.0, 180.0, 350.0], what);
        assert!(share < 0.25, "{what}: {share:.2} of the triangles are drawn");
    }
}

#[test]
fn loose_parts_that_face_one_way_stay_too() {
    for (what, part) in [("squares", small_square()), ("cubes", cuboid([-0.05; 3], [0.05; 3]))] {
        assert_keeps_its_cover(orchard(crown(&part, 1500, false), 4), &[90.0, 180.0, 350.0], what);
    }
}

#[test]
fn a_crown_stays_full_over_ground_of_its_own_mesh() {
    let mut scene = orchard(crown(&small_triangle(), 4000, true), 4);
    let lawn = transformed(ground(5.0), at(0.0, 0.0, -4.5) * turned(Vec3::X, 90.0));
    scene.meshes[0].primitives.push(Primitive { material: 1, ..lawn });
    scene.materials.push(matte([1.0; 3]));
    assert_keeps_its_cover(scene, &[90.0, 180.0], "over a lawn");
}

#[test]
fn impostors_keep_the_leaves_of_a_dense_crown() {
    let tiny = transformed(small_triangle(), scaled(0.25, 0.25, 0.25));
    assert_keeps_its_cover(orchard(crown(&tiny, 70_000, true), 5), &[150.0], "impostors");
}
