//! Levels of detail open no cracks between tiles, and keep roads on top of the ground.

use crate::scenes::*;
use crate::shapes::{cuboid, join, transformed};
use crate::support::*;
use snowcity::glam::{Affine3, Vec3, vec3};
use snowcity::scene::Primitive;
use snowcity::{Camera, Image, Optimizations, RenderOptions, Scene, Shading, SnowModel};
use std::f32::consts::TAU;

const TILE: f32 = 240.0;
const WHITE: [f32; 3] = [1.0; 3];
const RED: [f32; 3] = [1.0, 0.0, 0.0];

/// Rough hills that repeat from tile to tile.
fn hills(x: f32, z: f32) -> f32 {
    let [u, v] = [x, z].map(|along| along.rem_euclid(TILE) / TILE * TAU);
    8.0 * u.sin() * v.cos() + 3.0 * (4.0 * u + v).sin() + (9.0 * v - 7.0 * u).cos()
}

/// The chosen cells of a tile of hills that starts at (x, z).
fn hill_cells(x: f32, z: f32, cells: u32, is_chosen: impl Fn(u32, u32) -> bool) -> Primitive {
    let row = cells + 1;
    let corner = |index: u32| {
        let east = x + TILE * (index % row) as f32 / cells as f32;
        let south = z + TILE * (index / row) as f32 / cells as f32;
        vec3(east, hills(east, south), south)
    };
    let chosen = (0..cells * cells).filter(|cell| is_chosen(cell % cells, cell / cells));
    let firsts = chosen.map(|cell| cell / cells * row + cell % cells);
    Primitive {
        positions: (0..row * row).map(corner).collect(),
        indices: firsts.flat_map(|at| [at, at + row, at + row + 1, at, at + row + 1, at + 1]).collect(),
        ..Default::default()
    }
}

fn tile(x: f32, z: f32, cells: u32) -> Primitive {
    hill_cells(x, z, cells, |_, _| true)
}

fn positions_only(primitive: Primitive) -> Primitive {
    Primitive { positions: primitive.positions, indices: primitive.indices, ..Default::default() }
}

/// The default and the exact picture, and the share of the triangles that the default one drew.
fn pictures(scene: Scene, camera: &Camera) -> ([Image; 2], f64) {
    with_renderer(scene, RenderOptions { size: [320, 180], ..shaded(Shading::Unlit) }, |renderer| {
        let mut triangles = Vec::new();
        let images = [Optimizations::default(), Optimizations::EXACT].map(|optimizations| {
            change_options(renderer, |options| options.optimizations = optimizations);
            let image = still(renderer, camera);
            triangles.push(renderer.take_reports().last().unwrap().counts.triangles as f64);
            image
        });
        (images, triangles[0] / triangles[1])
    })
}

/// The camera must see nothing but white tiles. Returns the share of the triangles that were drawn.
#[track_caller]
fn assert_closed(scene: Scene, camera: &Camera) -> f64 {
    let ([image, _], share) = pictures(scene, camera);
    assert_same(&image, &Image::from_pixel(320, 180, [255; 4].into()), "cracks");
    share
}

#[test]
fn tiles_of_separate_meshes_stay_closed_and_are_still_simplified() {
    let houses = |x: f32, z: f32| {
        let house = |dice: Vec3| cuboid(dice - 4.0, dice + vec3(4.0, 30.0, 4.0));
        let places = (0..60).map(move |seed| {
            vec3(x + 10.0, 0.0, z + 10.0) + random(seed).truncate() * vec3(220.0, 0.0, 220.0)
        });
        places.map(house).map(positions_only)
    };
    for has_houses in [false, true] {
        let mut scene = empty(SnowModel::None);
        for [x, z] in [[-TILE, -TILE], [0.0, -TILE], [-TILE, 0.0], [0.0, 0.0]] {
            let parts = houses(x, z).filter(|_| has_houses).chain([tile(x, z, 48)]);
            scene.add(join(parts), matte(WHITE), Affine3::IDENTITY);
        }
        let share = assert_closed(scene, &with_lens(Camera::look_at([100.0, 500.0, 500.0], [0.0; 3]), 14.0));
        assert!(share < 0.6, "{share:.2} of the triangles are drawn");
    }
}

#[test]
fn tiles_of_one_mesh_stay_closed_at_every_size() {
    for (cells, height) in [(32, 900.0), (32, 4500.0), (6, 4500.0)] {
        let mut scene = empty(SnowModel::None);
        let mesh = scene.add_mesh(tile(0.0, 0.0, cells), matte(WHITE));
        for number in 0..60 * 60 {
            scene.place(mesh, at(TILE * (number % 60 - 30) as f32, 0.0, TILE * (number / 60 - 30) as f32));
        }
        assert_closed(scene, &with_lens(Camera::look_at([70.0, height, 0.4 * height], [0.0; 3]), 45.0));
    }
}

#[test]
fn tiles_that_touch_nothing_become_impostors() {
    let mut scene = empty(SnowModel::None);
    let mesh = scene.add_mesh(tile(0.0, 0.0, 16), matte(WHITE));
    for number in 0..20 * 20 {
        scene.place(
            mesh,
            at(1.5 * TILE * (number % 20 - 10) as f32, 0.0, 1.5 * TILE * (number / 20 - 10) as f32),
        );
    }
    let (_, share) = pictures(scene, &Camera::look_at([0.0, 9000.0, 3000.0], [0.0; 3]));
    assert_eq!(share, 0.0, "the share of the triangles that are drawn");
}

#[test]
fn a_draped_road_keeps_every_pixel() {
    let road = |lift: f32| {
        let mut road =
            hill_cells(0.0, 0.0, 64, |column, row| row.abs_diff(column / 2 + 10) < 3 || column / 4 == 11);
        road.positions.iter_mut().for_each(|position| position.y += lift);
        road
    };
    let apart = |ground: Primitive, road: Primitive, placements: [Affine3; 2]| {
        let mut scene = empty(SnowModel::None);
        scene.add(ground, matte(WHITE), placements[0]);
        scene.add(road, matte(RED), placements[1]);
        scene
    };
    let in_one_mesh = |lift: f32| {
        let mut scene = apart(tile(0.0, 0.0, 64), road(lift), [Affine3::IDENTITY; 2]);
        let road = scene.meshes.pop().unwrap();
        scene.meshes[0].primitives.extend(road.primitives);
        scene.instances.pop();
        scene
    };
    let z_up = |primitive| transformed(primitive, turned(Vec3::X, 90.0) * scaled(100.0, 100.0, 100.0));
    let from_z_up = scaled(0.01, 0.01, 0.01) * turned(Vec3::X, -90.0);
    let mut repeated = apart(tile(0.0, 0.0, 64), road(0.05), [Affine3::IDENTITY; 2]);
    for copy in 1..400 {
        let far_away = at(TILE * copy as f32, 0.0, 5000.0);
        (0..2).for_each(|mesh| repeated.place(mesh, far_away));
    }
    repeated.instances.reverse();
    let scenes = [
        ("many copies", repeated),
        ("two meshes", apart(tile(0.0, 0.0, 64), road(0.05), [Affine3::IDENTITY; 2])),
        ("lifted by its node", apart(tile(0.0, 0.0, 64), road(0.0), [Affine3::IDENTITY, at(0.0, 0.1, 0.0)])),
        ("not lifted", apart(tile(0.0, 0.0, 64), road(0.0), [Affine3::IDENTITY; 2])),
        ("Z-up centimetres", apart(z_up(tile(0.0, 0.0, 64)), z_up(road(0.05)), [from_z_up; 2])),
        ("one mesh", in_one_mesh(0.05)),
        ("one mesh, not lifted", in_one_mesh(0.0)),
    ];
    let camera = Camera::look_at([120.0, 250.0, 400.0], [120.0, 0.0, 120.0]);
    let red_pixels = |image: &Image| image.pixels().filter(|pixel| pixel.0 == [255, 0, 0, 255]).count();
    let mut alone = empty(SnowModel::None);
    alone.add(road(0.05), matte(RED), Affine3::IDENTITY);
    let ([_, road_alone], _) = pictures(alone, &camera);
    for (what, scene) in scenes {
        let ([image, _], share) = pictures(scene, &camera);
        let (seen, whole) = (red_pixels(&image), red_pixels(&road_alone));
        assert!(seen.abs_diff(whole) * 50 <= whole, "{what}: {seen} of {whole} pixels; {}", keep(&[&image]));
        assert!(share < 0.8, "{what}: {share:.2} of the triangles are drawn");
    }
}
