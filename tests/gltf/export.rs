//! Exports scenes, and reads them back with our loader and with the `gltf` crate.

use crate::builder::*;
use crate::samples;
use crate::support::*;
use proptest::prelude::*;
use snowcity::glam::{Affine2, Affine3, DVec3, Mat3, Quat, Vec2, Vec3, Vec4};
use snowcity::scene::{Image, Material, MinFilter, Shader};
use snowcity::{Error, Instance, Scene};

pub fn export(scene: &Scene) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    scene.export(folder.path().join(NAME)).unwrap();
    std::fs::read(folder.path().join(NAME)).unwrap()
}

pub fn round_trip(scene: &Scene) -> Scene {
    load_with(&export(scene), &[]).unwrap()
}

/// Instances may come back in another order.
fn assert_same_triangles(a: &Scene, b: &Scene) {
    let (a, mut b) = (corners(a), corners(b).as_chunks::<3>().0.to_vec());
    assert_eq!(a.len(), 3 * b.len());
    for triangle in a.chunks(3) {
        let same = |other: &[DVec3; 3]| triangle.iter().zip(other).all(|(a, b)| a.abs_diff_eq(*b, 1e-4));
        b.swap_remove(b.iter().position(same).unwrap_or_else(|| panic!("{triangle:?} is not in {b:?}")));
    }
}

/// Each material with its images in place of their indices, which may change.
fn with_pixels(scene: &Scene) -> Vec<(Material, Vec<&Image>)> {
    let resolve = |mut at: Material| {
        let maps = [&mut at.normal_texture, &mut at.occlusion_texture, &mut at.metallic_roughness_texture];
        let textures =
            maps.into_iter().chain([&mut at.base_color_texture, &mut at.emissive_texture]).flatten();
        let images =
            textures.map(|texture| &*scene.images[std::mem::take(&mut texture.image) as usize]).collect();
        (at, images)
    };
    scene.materials.iter().cloned().map(resolve).collect()
}

#[test]
fn everything_survives_a_round_trip_far_from_zero() {
    let mut scene = samples::everything().load();
    scene.origin = DVec3::new(6_543_210.123, 0.0, -19_000_000.456);
    scene.cameras.iter_mut().for_each(|camera| camera.eye += scene.origin);
    scene.cameras[0].shift = [-0.125, 0.25].into();
    scene.materials[1].shader = Shader::Ground;
    scene.materials[1].snow.amount = 0.0;
    scene.materials[1].backdrop = Some(false);
    scene.materials[1].night_only = true;
    scene.materials[0].occlusion_texture.as_mut().unwrap().min_filter = MinFilter::Linear;
    let mut back = round_trip(&scene);

    assert_same_triangles(&scene, &back);
    for (a, b) in scene.meshes[0].primitives.iter().zip(&back.meshes[0].primitives) {
        assert_eq!((&a.uv0, &a.uv1, &a.colors, &a.tangents), (&b.uv0, &b.uv1, &b.colors, &b.tangents));
        assert!(a.normals.iter().zip(&b.normals).all(|(a, b)| a.abs_diff_eq(*b, 1e-6)));
    }
    let transforms = [&mut scene, &mut back].map(|scene| {
        std::mem::replace(
            &mut scene.materials[0].occlusion_texture.as_mut().unwrap().transform,
            Affine2::IDENTITY,
        )
    });
    assert!(transforms[0].abs_diff_eq(transforms[1], 1e-6));
    assert_eq!(with_pixels(&back), with_pixels(&scene));
    assert_eq!(back.cameras.len(), 2);
    for (a, b) in scene.cameras.iter().zip(&back.cameras) {
        assert_eq!((&a.name, &a.alias, a.projection, a.shift), (&b.name, &b.alias, b.projection, b.shift));
        assert!(a.eye.abs_diff_eq(b.eye, 1e-6) && a.rotation.abs_diff_eq(b.rotation, 1e-9));
    }
}

#[test]
fn another_reader_validates_it_and_finds_normals() {
    let mut scene = File::triangle().load();
    scene.instances = vec![scene.instances[0]; 5];
    for scene in [&samples::everything().load(), &scene] {
        let file = gltf::Gltf::from_slice_without_validation(&export(scene)).unwrap();
        // That crate refuses every required extension that it does not know.
        let mut json = file.document.clone().into_json();
        json.extensions_required.retain(|name| name != "EXT_mesh_gpu_instancing");
        gltf::Document::from_json(json).unwrap();
    }

    let file = gltf::Gltf::from_slice_without_validation(&export(&scene)).unwrap();
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    assert_eq!(reader.read_positions().unwrap().collect::<Vec<_>>(), TRIANGLE);
    assert_eq!(reader.read_normals().unwrap().collect::<Vec<_>>(), [[0.0, 0.0, 1.0]; 3]);
    let instancing =
        file.nodes().find_map(|node| node.extension_value("EXT_mesh_gpu_instancing").cloned()).unwrap();
    let translations = instancing["attributes"]["TRANSLATION"].as_u64().unwrap();
    assert_eq!(file.accessors().nth(translations as usize).unwrap().count(), 5);
}

#[test]
fn flat_vertex_colours_become_a_palette_and_gradients_stay() {
    let mut scene = File::triangle().load();
    let part = &mut scene.meshes[0].primitives[0];
    part.positions.extend_from_within(..);
    part.indices.extend([3, 4, 5]);
    part.colors = [[Vec4::new(1.0, 0.2159, 0.0, 1.0); 3], [Vec4::new(0.0, 0.0, 1.0, 0.2); 3]].concat();
    let back = round_trip(&scene);
    let image = &back.images[back.materials[0].base_color_texture.unwrap().image as usize];
    let texel =
        |uv: &Vec2| image[((uv.x * image.width() as f32) as u32, (uv.y * image.height() as f32) as u32)].0;
    let texels: Vec<_> = first(&back).uv0.iter().map(texel).collect();
    assert_eq!(texels, [[[255, 128, 0, 255]; 3], [[0, 0, 255, 51]; 3]].concat());
    assert!(first(&back).colors.is_empty());

    scene.meshes[0].primitives[0].colors[0] = Vec4::ONE;
    let back = round_trip(&scene);
    assert_eq!((&first(&back).colors, back.images.len()), (&first(&scene).colors, 0));
}

#[test]
fn mirrored_instances_have_a_mirrored_node_of_their_own() {
    let mut scene = File::triangle().load();
    let scales = [[1.0, 1.0, 1.0], [-1.0, 1.0, 2.0], [-1.0, -1.0, 1.0], [1.0, 3.0, -1.0], [2.0, 2.0, 2.0]];
    let place = |scale: [f32; 3]| {
        let turn = Quat::from_rotation_y(0.7);
        Instance {
            scene_from_mesh: Affine3::from_scale_rotation_translation(scale.into(), turn, Vec3::ONE),
            mesh: 0,
        }
    };
    scene.instances = scales.map(place).into();
    assert_same_triangles(&scene, &round_trip(&scene));

    let file = gltf::Gltf::from_slice_without_validation(&export(&scene)).unwrap();
    let mut found = Vec::new();
    for node in file.nodes() {
        let Some(instancing) = node.extension_value("EXT_mesh_gpu_instancing") else { continue };
        let accessor =
            file.accessors().nth(instancing["attributes"]["SCALE"].as_u64().unwrap() as usize).unwrap();
        let scales =
            gltf::accessor::Iter::<[f32; 3]>::new(accessor.clone(), |_| file.blob.as_deref()).unwrap();
        assert!(scales.map(Vec3::from).all(|scale| scale.element_product() > 0.0));
        let (_, _, node_scale) = node.transform().decomposed();
        found.push((Vec3::from(node_scale).element_product(), accessor.count()));
    }
    assert_eq!(found, [(1.0, 3), (-1.0, 2)]);
}

#[test]
fn texture_transforms_survive_zero_and_negative_scales() {
    let mut scene = File::textured(&png(&[[0; 4]])).load();
    for scale in [[2.0, 0.0], [0.0, 3.0], [0.0, -3.0], [0.0, 0.0], [-2.0, 3.0], [-2.0, -3.0]] {
        let transform = Affine2::from_scale_angle_translation(scale.into(), 0.8, Vec2::new(0.1, 0.3));
        scene.materials[0].base_color_texture.as_mut().unwrap().transform = transform;
        let back = round_trip(&scene).materials[0].base_color_texture.unwrap().transform;
        assert!(back.abs_diff_eq(transform, 1e-6), "{back} is not {transform}");
    }
}

#[test]
fn every_uv_set_that_a_texture_reads_is_written() {
    let mut scene = File::textured(&png(&[[0; 4]])).load();
    scene.materials[0].base_color_texture.as_mut().unwrap().uv_set = 1;
    assert_eq!(first(&round_trip(&scene)).uv1, first(&scene).uv0);
    scene.meshes[0].primitives[0].uv0.clear();
    assert_eq!(first(&round_trip(&scene)).uv0, [Vec2::ZERO; 3]);
}

#[test]
fn hidden_triangles_are_left_out() {
    let mut scene = File::triangle().load();
    scene.materials.push(Material { hidden: true, ..Material::default() });
    let hidden = snowcity::scene::Primitive { material: 1, ..first(&scene).clone() };
    scene.meshes[0].primitives.push(hidden);
    assert_eq!(round_trip(&scene).triangle_count(), 1);
    scene.materials[0].hidden = true;
    assert!(round_trip(&scene).instances.is_empty());
}

#[test]
fn an_empty_scene_is_a_valid_file() {
    let bytes = export(&Scene::default());
    gltf::Gltf::from_slice(&bytes).unwrap();
    assert!(load_with(&bytes, &[]).unwrap().instances.is_empty());
}

#[test]
fn a_broken_scene_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(NAME);
    std::fs::write(&path, "old").unwrap();
    let faults: [fn(&mut Scene); 4] = [
        |scene| scene.instances[0].mesh = 7,
        |scene| scene.instances[0].scene_from_mesh = Affine3::NAN,
        |scene| scene.meshes[0].primitives[0].indices[0] = 7,
        |scene| scene.materials.clear(),
    ];
    for fault in faults {
        let mut scene = File::triangle().load();
        fault(&mut scene);
        assert!(matches!(scene.export(&path), Err(Error::Input(_))));
    }
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
    assert!(matches!(Scene::default().export(path.join("inside.glb")), Err(Error::Output(_))));
}

fn matrix() -> impl Strategy<Value = Mat3> {
    let number = || prop_oneof![Just(0.0), Just(1.0), -3.0..3.0_f32];
    let unsheared =
        ([number(), number(), number()], [number(), number(), number()]).prop_map(|(turn, scale)| {
            Mat3::from_quat(Quat::from_scaled_axis(turn.into())) * Mat3::from_diagonal(scale.into())
        });
    prop_oneof![unsheared, prop::array::uniform9(number()).prop_map(|all| Mat3::from_cols_array(&all))]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn sheared_mirrored_and_flattened_instances_survive(matrices in prop::collection::vec(matrix(), 1..12)) {
        let mut scene = File::triangle().load();
        scene.meshes[0].primitives[0].positions = Vec3::AXES.into();
        let place = |matrix| Instance { scene_from_mesh: Affine3::from_mat3_translation(matrix, Vec3::Y), mesh: 0 };
        scene.instances = matrices.into_iter().map(place).collect();
        assert_same_triangles(&scene, &round_trip(&scene));
    }
}
