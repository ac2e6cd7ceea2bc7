//! Random closed meshes, seen from random cameras, have no pinholes.

use crate::ray_caster::Ray;
use crate::scenes::*;
use crate::shapes::{blob, inside_out};
use crate::support::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use snowcity::glam::{Affine3, DVec2, DVec3, EulerRot, Quat, Vec3};
use snowcity::scene::Primitive;
use snowcity::{Camera, Instance, Optimizations, Raster, RenderOptions, Renderer, Show, SnowModel};
use std::cell::RefCell;

/// From triangles larger than the picture to many in a pixel.
const CELLS: [i32; 5] = [1, 2, 5, 12, 30];
/// Every mesh holds a ball of this radius.
const CORE: f64 = 0.7;

/// Odd seeds are shaded flat, so that no two triangles share a vertex.
fn rock(seed: usize) -> Primitive {
    let [a, b] = [0, 1].map(|it| random(2 * seed as u32 + it).truncate() * 14.0 - 7.0);
    let rock = blob(CELLS[seed], |at| 1.0 + 0.15 * at.dot(a).sin() * at.dot(b).cos());
    if seed.is_multiple_of(2) { rock } else { Primitive { normals: Vec::new(), ..rock } }
}

#[derive(Debug)]
struct Case {
    instance: Instance,
    camera: Camera,
    is_inside: bool,
    thickness: f32,
}

prop_compose! {
    fn case()(
        mesh in 0..CELLS.len() as u32,
        is_inside in any::<bool>(),
        is_mirrored in any::<bool>(),
        scale in prop::array::uniform3(1.0f32..3.0),
        angles in prop::array::uniform3(-3.2f32..3.2),
        toward_eye in prop::array::uniform3(-1.0f32..1.0),
        target in prop::array::uniform3(-0.5f32..0.5),
        remoteness in 0.0f32..1.0,
        fov in 5.0..140.0,
        thickness in prop_oneof![Just(0.0f32), 0.0f32..0.1],
    ) -> Case {
        let scale = Vec3::from(scale) * Vec3::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0);
        let rotation = Quat::from_euler(EulerRot::YXZ, angles[0], angles[1], angles[2]);
        let scene_from_mesh = Affine3::from_scale_rotation_translation(scale, rotation, Vec3::ZERO);
        let distance = if is_inside { 0.55 * remoteness } else { 1.3 * 20f32.powf(remoteness * remoteness) };
        let eye = Vec3::from(toward_eye).normalize_or(Vec3::Z) * distance;
        let [eye, target] = [eye, target.into()].map(|it| scene_from_mesh.transform_point3(it).as_dvec3());
        let instance = Instance { scene_from_mesh, mesh: 2 * mesh + u32::from(is_inside) };
        Case { instance, camera: with_lens(Camera::look_at(eye, target), fov), is_inside, thickness }
    }
}

/// The pixels that must show the mesh, and do not.
fn pinholes(renderer: &mut Renderer, case: &Case) -> Vec<(u32, u32)> {
    renderer.settings_mut().snow.thickness = case.thickness;
    let id = renderer.add_instance(case.instance).unwrap();
    let image = still(renderer, &case.camera);
    renderer.remove_instance(id).unwrap();

    let mesh_from_scene = case.instance.scene_from_mesh.matrix3.as_dmat3().inverse();
    let meets_core = |place: DVec2| {
        let ray = Ray::through(&case.camera, renderer.options().size, place);
        let (origin, direction) = (mesh_from_scene * ray.origin, mesh_from_scene * ray.direction);
        origin.dot(direction) < 0.0 && origin.reject_from(direction).length() < CORE
    };
    // A simpler level of detail may move the outline by a pixel or so.
    let is_covered = |x: u32, y: u32| {
        let center = DVec2::new(x.into(), y.into()) + 0.5;
        [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].iter().all(|side| meets_core(center + 2.0 * side))
    };
    pixels(&image)
        .filter(|&(x, y)| rgb(&image, x, y) == DVec3::ZERO && (case.is_inside || is_covered(x, y)))
        .collect()
}

fn assert_watertight(raster: Raster) {
    let mut scene = empty(SnowModel::Slope);
    for seed in 0..CELLS.len() {
        scene.add_mesh(rock(seed), matte(BRICK));
        scene.add_mesh(inside_out(rock(seed)), matte(BRICK));
    }
    with_renderer(scene, RenderOptions { raster, ..showing(Show::Normal) }, |renderer| {
        let config =
            Config { cases: 60, max_shrink_iters: 20, failure_persistence: None, ..Config::default() };
        let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
        let renderer = RefCell::new(renderer);
        let result = runner.run(&case(), |case| {
            let renderer = &mut *renderer.borrow_mut();
            for optimizations in [Optimizations::EXACT, Optimizations::default()] {
                change_options(renderer, |options| options.optimizations = optimizations);
                let holes = pinholes(renderer, &case);
                prop_assert!(
                    holes.is_empty(),
                    "{} holes from {:?}, with {optimizations:?}",
                    holes.len(),
                    holes[0]
                );
            }
            Ok(())
        });
        result.unwrap_or_else(|error| panic!("{error}"));
    });
}

#[test]
fn the_compute_rasteriser_leaves_no_pinholes() {
    assert_watertight(Raster::Compute);
}

#[test]
fn the_hardware_rasteriser_leaves_no_pinholes() {
    assert_watertight(Raster::Hardware);
}
