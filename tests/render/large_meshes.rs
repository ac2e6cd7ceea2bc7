//! Scenes whose meshes are cut into pieces, and that may not fit their device.

use crate::detail::{assert_keeps_the_picture, lambert};
use crate::device::with_new_gpu;
use crate::scenes::*;
use crate::shapes::{cuboid, hut, join, transformed};
use crate::support::*;
use snowcity::glam::{DVec3, Vec2, Vec3, Vec4, vec3};
use snowcity::scene::Primitive;
use snowcity::{Camera, Error, Image, Renderer, Scene, Shading, SnowModel};

const MEBIBYTE: u64 = 1 << 20;
const LOT: f32 = 12.0;

fn height(x: f32, z: f32) -> f32 {
    4.0 * (x / 70.0).sin() * (z / 90.0).cos()
}

/// A square of `side` by `side` cells around the origin.
fn hills(side: u32, cell_size: f32) -> Primitive {
    let point = |index: u32| {
        let [x, z] = [index % (side + 1), index / (side + 1)]
            .map(|step| (step as f32 - side as f32 / 2.0) * cell_size);
        vec3(x, height(x, z), z)
    };
    let cell = |index: u32| [0, side + 1, 1, 1, side + 1, side + 2].map(|step| index + index / side + step);
    Primitive {
        positions: (0..(side + 1).pow(2)).map(point).collect(),
        indices: (0..side * side).flat_map(cell).collect(),
        ..Primitive::default()
    }
}

/// One mesh of flat-shaded houses, each with a wing and a chimney and none like another, on one of ground.
fn town_in_one_mesh(in_row: u32) -> Scene {
    let house = |number: u32| {
        let [width, length, tall, turn] = (random(number) + 0.8).to_array();
        let wing = transformed(hut(1.0), at(2.0, 0.0, 0.5) * scaled(0.6, 0.7, 0.5));
        let [x, z] = [number % in_row, number / in_row].map(|lot| (lot as f32 - in_row as f32 / 2.0) * LOT);
        let placement =
            at(x, height(x, z) - 0.5, z) * turned(Vec3::Y, 360.0 * turn) * scaled(width, tall, length);
        transformed(join([hut(1.5), wing, cuboid([-0.3, 2.0, -1.0], [0.3, 5.0, -0.4])]), placement)
    };
    let houses = Primitive { normals: Vec::new(), uv0: Vec::new(), ..join((0..in_row * in_row).map(house)) };
    let mut scene = empty(SnowModel::Slope);
    scene.add(houses, matte(BRICK), at(0.0, 0.0, 0.0));
    scene.add(hills(2 * in_row, LOT / 1.9), matte(GRASS), at(0.0, 0.0, 0.0));
    scene
}

#[test]
fn a_town_of_different_houses_keeps_its_picture() {
    let scene = town_in_one_mesh(72);
    assert!(scene.triangle_count() > 250_000);
    with_renderer(scene, lambert([240, 140]), |renderer| {
        assert_keeps_the_picture(renderer, &Camera::look_at([20.0, 40.0, 300.0], [0.0; 3]), 10);
        let from_afar = with_lens(Camera::look_at([500.0, 900.0, 900.0], [0.0; 3]), 60.0);
        let [all, drawn, _] = assert_keeps_the_picture(renderer, &from_afar, 10);
        assert!(drawn.triangles * 2 < all.triangles, "{drawn:?} of {all:?}");
    });
}

/// Red ground, 2 km wide. Its vertices have all attributes, so that a cell takes 70 bytes.
fn heavy_ground(model: SnowModel, side: u32) -> Scene {
    let mut ground = hills(side, 2000.0 / side as f32);
    let count = ground.positions.len();
    ground.colors = vec![Vec4::new(1.0, 0.0, 0.0, 1.0); count];
    ground.uv1 = vec![Vec2::ONE; count];
    let mut scene = empty(model);
    scene.add(ground, matte([1.0; 3]), at(0.0, 0.0, 0.0));
    scene
}

#[track_caller]
fn assert_no_hole(image: &Image) {
    let holes = image.pixels().filter(|pixel| pixel.0 != [255, 0, 0, 255]).count();
    assert_eq!(holes, 0, "{}", keep(&[image]));
}

fn looking_down_at(x: f64, z: f64) -> Camera {
    with_lens(Camera::look_at([x, 300.0, z + 60.0], [x, 0.0, z]), 70.0)
}

#[test]
fn all_pieces_of_a_mesh_move_and_go_with_their_instance() {
    let mut scene = heavy_ground(SnowModel::Slope, 400);
    scene.settings.snow.thickness = 0.3;
    scene.materials[0].snow.color = Some(Vec3::X);
    with_renderer(scene, shaded(Shading::Unlit), |renderer| {
        let [here, there] = [0.0, 5000.0].map(|x| looking_down_at(x, 0.0));
        let sky = still(renderer, &there);
        assert_no_hole(&still(renderer, &here));

        let first = renderer.world().id_at(0).unwrap();
        renderer.move_instance(first, at(5000.0, 0.0, 0.0)).unwrap();
        assert_no_hole(&still(renderer, &there));
        assert_same(&still(renderer, &here), &sky, "where it was");

        let second = renderer
            .add_instance(snowcity::Instance { scene_from_mesh: at(0.0, 0.0, 0.0), mesh: 0 })
            .unwrap();
        renderer.remove_instance(first).unwrap();
        assert_same(&still(renderer, &there), &sky, "where it was removed");
        assert_no_hole(&still(renderer, &here));
        for pixel in [[3, 3], [150, 110]] {
            assert_eq!(renderer.pick(pixel).unwrap().unwrap().instance, second);
        }
    });
}

#[test]
fn a_scene_larger_than_its_budget_is_whole_in_every_frame_and_exact_near_the_camera() {
    const LIMIT: u64 = 64 * MEBIBYTE;
    let mut scene = heavy_ground(SnowModel::Noise, 800);
    scene.materials[0].snow.amount = 0.0;
    with_new_gpu(Some(LIMIT), |gpu| {
        let mut renderer = Renderer::new(gpu, scene, shaded(Shading::Unlit)).unwrap();
        let at_corner = looking_down_at(-600.0, -600.0);
        let counts_of_still = |renderer: &mut Renderer| {
            change_options(renderer, |options| options.optimizations.lod = false);
            assert_no_hole(&still(renderer, &at_corner));
            renderer.take_reports().last().unwrap().counts
        };
        let first = counts_of_still(&mut renderer);
        for step in -6..=6 {
            let camera = looking_down_at(100.0 * f64::from(step), 90.0 * f64::from(step));
            let frame = renderer.draw_linear(&camera, 0.0).unwrap();
            assert!(frame.pixels.iter().all(|pixel| pixel.z.is_finite()), "a hole at step {step}");
            assert_no_hole(&next_frame(&mut renderer, &camera));
            assert!(gpu.memory_bytes() <= LIMIT);
        }
        assert_eq!(counts_of_still(&mut renderer), first, "a still depends on the frames before it");

        let all = Camera::look_at([0.0, 2500.0, 1.0], [0.0; 3]);
        still(&mut renderer, &all);
        assert!(
            renderer.take_reports().last().unwrap().counts.triangles < 2 * 800 * 800,
            "nothing was left out"
        );

        // At a vertex, the full detail has the formula's height.
        let [x, z] = [412.5, -787.5];
        let ground = DVec3::new(x.into(), height(x, z).into(), z.into());
        let from_near = orthographic(Camera::look_at(ground + DVec3::Y * 10.0, ground), 0.01);
        still(&mut renderer, &from_near);
        let seen = renderer.pick([80, 60]).unwrap().unwrap().position;
        assert!((seen.y - ground.y).abs() < 2e-4, "{seen} is not {ground}");
    });
}

#[test]
fn a_scene_whose_coarsest_form_does_not_fit_is_refused() {
    let mut scene = empty(SnowModel::Noise);
    for number in 0..12_000 {
        let box_mesh = cuboid([0.0; 3], [1.0, 1.0 + random(number).x, 1.0]);
        scene.add(box_mesh, matte(BRICK), at(3.0 * number as f32, 0.0, 0.0));
    }
    with_new_gpu(Some(20 * MEBIBYTE), |gpu| {
        let Err(Error::MemoryLimit(message)) = Renderer::new(gpu, scene, shaded(Shading::Unlit)) else {
            panic!("it is not refused");
        };
        assert!(message.contains("--gpu-memory 20") && message.contains("coarsest"), "{message}");
    });
}
