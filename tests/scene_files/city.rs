//! The built-in city.

use crate::cameras::project;
use snowcity::glam::{Vec2, Vec3, Vec3Swizzles};
use snowcity::scene::{Bounds, Shader};
use snowcity::{Instance, Scene};
use std::collections::BTreeSet;

fn named<'a>(scene: &'a Scene, prefixes: &'a [&str]) -> impl Iterator<Item = &'a Instance> {
    let name = |instance: &Instance| &scene.meshes[instance.mesh as usize].name;
    scene
        .instances
        .iter()
        .filter(move |instance| prefixes.iter().any(|prefix| name(instance).starts_with(prefix)))
}

pub fn buildings(scene: &Scene) -> impl Iterator<Item = &Instance> {
    named(scene, &["house", "church", "town hall", "watchtower"])
}

/// Whether a point is within a margin of the box around an instance's mesh.
fn inside_test(scene: &Scene) -> impl Fn(&Instance, Vec3, f32) -> bool {
    let boxes: Vec<Bounds> = scene.meshes.iter().map(|mesh| mesh.bounds()).collect();
    move |instance, point, margin| {
        let bounds = boxes[instance.mesh as usize].grown(margin);
        let local = instance.scene_from_mesh.inverse().transform_point3(point);
        local.cmpgt(bounds.min).all() && local.cmplt(bounds.max).all()
    }
}

#[test]
fn it_has_exactly_the_buildings_asked_for() {
    for (seed, count) in [1, 2, 3, 17, 100, 999, 10_000, 200_000].into_iter().enumerate() {
        let scene = Scene::city(count, seed as u64).unwrap();
        assert_eq!(buildings(&scene).count(), count);
        assert!(scene.instances.len() < 2 * count + 9000, "{} instances", scene.instances.len());
    }
}

#[test]
fn the_seed_alone_decides_the_city() {
    let city = |seed, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Scene::city(3000, seed)).map(|scene| (scene.instances, scene.meshes)).unwrap()
    };
    assert!(city(7, 1) == city(7, 5));
    assert!(city(7, 1).0 != city(8, 1).0);
}

#[test]
fn the_default_city_is_varied_and_its_meshes_are_sound() {
    let scene = Scene::load(None, &[]).unwrap();
    assert_eq!(buildings(&scene).count(), 10_000);
    let shapes: BTreeSet<_> =
        buildings(&scene).map(|i| scene.meshes[i.mesh as usize].triangle_count()).collect();
    assert!(shapes.len() >= 20 && scene.meshes.len() <= 80);
    let parts = || scene.meshes.iter().flat_map(|mesh| &mesh.primitives);
    for shader in [Shader::Building, Shader::Ground, Shader::Foliage] {
        assert!(parts().any(|part| scene.materials[part.material as usize].shader == shader));
    }
    for mesh in &scene.meshes {
        for (part, triangle) in
            mesh.primitives.iter().flat_map(|part| part.indices.chunks(3).map(move |t| (part, t)))
        {
            let [a, b, c] = [0, 1, 2].map(|corner| part.positions[triangle[corner] as usize]);
            let facing = (b - a).cross(c - a).normalize().dot(part.normals[triangle[0] as usize]);
            assert!(facing > 0.7, "{} has a flipped or empty triangle at {a}", mesh.name);
        }
    }
}

#[test]
fn buildings_stand_on_their_block_and_clear_of_each_other() {
    for seed in 1..4 {
        let scene = Scene::city(4000, seed).unwrap();
        let (inside, all): (_, Vec<_>) = (inside_test(&scene), buildings(&scene).collect());
        let blocks: Vec<_> = named(&scene, &["pavement"]).collect();
        let place = |instance: &Instance| instance.scene_from_mesh.translation;
        for building in &all {
            assert_eq!(blocks.iter().filter(|block| inside(block, place(building), 0.1)).count(), 1);
            let near = all.iter().filter(|other| place(other).distance_squared(place(building)) < 900.0);
            assert_eq!(near.filter(|other| inside(other, place(building) + Vec3::Y * 3.0, 0.0)).count(), 1);
        }
    }
}

#[test]
fn streets_stay_open_far_from_the_canal() {
    let scene = Scene::city(60_000, 2).unwrap();
    let (inside, blocks): (_, Vec<_>) = (inside_test(&scene), named(&scene, &["pavement"]).collect());
    let half = scene.meshes[blocks[0].mesh as usize].bounds().half_size().xz();
    for block in &blocks {
        let center = block.scene_from_mesh.translation;
        let near = blocks
            .iter()
            .filter(|other| (1.0..150.0).contains(&other.scene_from_mesh.translation.distance(center)));
        let corners = [half, -half, half * Vec2::new(1.0, -1.0), half * Vec2::new(-1.0, 1.0)];
        let corners =
            corners.map(|corner| block.scene_from_mesh.transform_point3(Vec3::new(corner.x, 0.0, corner.y)));
        for other in near {
            assert!(!corners.iter().any(|&corner| inside(other, corner, 1.0)), "blocks touch near {center}");
        }
    }
}

#[test]
fn cameras_are_in_the_open_and_see_the_town_at_every_size() {
    for (seed, count) in [1, 8, 300, 10_000].into_iter().enumerate() {
        let scene = Scene::city(count, seed as u64).unwrap();
        let names: Vec<_> =
            scene.cameras.iter().map(|camera| (&*camera.name, scene.camera_moves(&camera.name))).collect();
        assert_eq!(names, [("street", false), ("skyline", false), ("aerial", false), ("flyover", true)]);
        let inside = inside_test(&scene);
        let obstacles: Vec<_> =
            buildings(&scene).chain(named(&scene, &["spruce", "fir", "pine", "lamp"])).collect();
        let flight = (0..200)
            .map(|step| scene.camera_at(&scene.cameras[3], scene.duration() * f64::from(step) / 200.0));
        for camera in flight.chain(scene.cameras.clone()) {
            assert!(
                !obstacles.iter().any(|instance| inside(instance, camera.eye.as_vec3(), 0.5)),
                "{camera:?}"
            );
        }
        let sees = |camera: usize, instance: &Instance| {
            let seen =
                project(&scene.cameras[camera], instance.scene_from_mesh.translation.as_dvec3(), 16.0 / 9.0);
            seen.iter().all(|side| side.abs() < 1.0)
        };
        assert!((0..4).all(|camera| sees(camera, buildings(&scene).next().unwrap())));
        assert!(buildings(&scene).filter(|building| sees(2, building)).count() * 100 >= count * 99);
    }
}

#[test]
fn no_two_colours_share_a_surface() {
    let mut flickering = BTreeSet::new();
    for mesh in Scene::load(None, &[]).unwrap().meshes {
        let mut faces = Vec::new();
        for part in &mesh.primitives {
            for triangle in part.indices.chunks(3) {
                let corners = [0, 1, 2].map(|corner| part.positions[triangle[corner] as usize]);
                faces.push((corners, part.normals[triangle[0] as usize], part.colors[triangle[0] as usize]));
            }
        }
        for &([a, b, c], normal, color) in &faces {
            let samples = [a, b, c].map(|corner| corner.lerp((a + b + c) / 3.0, 0.2));
            let shares_plane = |point: Vec3| (point - a).dot(normal).abs() < 0.01;
            for (other, ..) in
                faces.iter().filter(|f| f.1.dot(normal) > 0.9999 && f.2 != color && shares_plane(f.0[0]))
            {
                let within = |point: &&Vec3| {
                    (0..3).all(|i| {
                        (other[(i + 1) % 3] - other[i]).normalize().cross(**point - other[i]).dot(normal)
                            > 0.005
                    })
                };
                flickering
                    .extend(samples.iter().find(within).map(|point| format!("{} at {point:.1}", mesh.name)));
            }
        }
    }
    assert!(flickering.is_empty(), "{flickering:#?}");
}

#[test]
fn no_hill_buries_the_edge_of_town() {
    for (seed, count) in [5, 60, 2000, 400_000].into_iter().enumerate() {
        let scene = Scene::city(count, seed as u64).unwrap();
        let ground = &scene.meshes.iter().find(|mesh| mesh.name == "country").unwrap().primitives[0];
        let triangles =
            ground.indices.as_chunks::<3>().0.iter().map(|t| t.map(|i| ground.positions[i as usize]));
        let slopes: Vec<_> =
            triangles.filter(|corners| corners.iter().any(|corner| corner.y > 0.0)).collect();
        let places: Vec<_> =
            buildings(&scene).map(|building| building.scene_from_mesh.translation.xz()).collect();
        for place in places.into_iter().rev().take(3000) {
            let left_of = |from: Vec3, to: Vec3| (to - from).xz().perp_dot(place - from.xz()) < 0.0;
            assert!(
                !slopes.iter().any(|&[a, b, c]| left_of(a, b) && left_of(b, c) && left_of(c, a)),
                "{place}"
            );
        }
    }
}
