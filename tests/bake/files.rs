//! Baked files, as another reader sees them.

use crate::scenes::empty;
use crate::sites::*;
use snowcity::glam::{Vec3, Vec3Swizzles, dvec3, vec3};
use snowcity::{BakeOptions, BakedSnow, Scene, SnowModel};

fn saved(save: impl FnOnce(&std::path::Path) -> snowcity::Result<()>) -> (gltf::Gltf, Scene) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("snow.glb");
    save(&path).unwrap();
    (gltf::Gltf::open(&path).unwrap(), Scene::open(&path).unwrap())
}

#[test]
fn the_file_holds_only_snow_of_one_material_where_the_scene_is() {
    let mut scene = Scene { origin: dvec3(500_000.25, 30.0, 5_400_000.125), ..lawn(10.0) };
    scene.settings.snow.color = vec3(0.5, 0.75, 1.0);
    let snow = bake(scene.clone(), &BakeOptions::default());
    let (file, read) = saved(|path| snow.save(path));

    assert_eq!(file.extensions_used().count(), 0);
    let [material] = &file.materials().collect::<Vec<_>>()[..] else { panic!("not one material") };
    assert_eq!(material.name(), Some("Snow"));
    assert_eq!(material.pbr_metallic_roughness().base_color_factor(), [0.5, 0.75, 1.0, 1.0]);
    assert_eq!(material.pbr_metallic_roughness().metallic_factor(), 0.0);
    assert_eq!(file.meshes().count(), snow.meshes.len());
    for (in_file, mesh) in file.meshes().flat_map(|mesh| mesh.primitives()).zip(&snow.meshes) {
        let reader = in_file.reader(|_| file.blob.as_deref());
        assert!(reader.read_normals().unwrap().all(|normal| Vec3::from(normal).is_normalized()));
        for (position, uv) in
            reader.read_positions().unwrap().zip(reader.read_tex_coords(0).unwrap().into_f32())
        {
            let place = Vec3::from(position) + mesh.translation.as_vec3();
            assert!(place.xz().abs_diff_eq(uv.into(), 1e-4), "{uv:?} at {place}");
        }
    }
    let underside = read.origin + read.bounds().center().with_y(read.bounds().min.y).as_dvec3();
    assert!(underside.abs_diff_eq(scene.origin, 0.05), "{underside}");

    let (file, read) = saved(|path| snow.save_with_scene(&scene, path));
    assert_eq!(read.triangle_count(), scene.triangle_count() + snow.triangle_count() as u64);
    let last = file.meshes().last().unwrap().primitives().next().unwrap();
    assert_eq!(last.material().name(), Some("Snow"));
}

#[test]
fn no_snow_is_a_valid_file_without_meshes() {
    let mut bare = lawn(10.0);
    bare.settings.snow.depth = 0.0;
    let mut melted = lawn(10.0);
    melted.settings.snow.melt = 1.0;
    for scene in [bare, melted, empty(SnowModel::Natural)] {
        let snow = bake(scene, &BakeOptions::default());
        assert_eq!(snow.triangle_count(), 0);
        let folder = tempfile::tempdir().unwrap();
        snow.save(folder.path().join("none.glb")).unwrap();
        assert_eq!(gltf::Gltf::open(folder.path().join("none.glb")).unwrap().meshes().count(), 0);
    }
}

#[test]
fn a_mesh_that_a_program_has_broken_is_refused() {
    let mut snow = BakedSnow { meshes: vec![Default::default()], ..Default::default() };
    snow.meshes[0].primitive.indices = vec![0, 1, 2];
    let folder = tempfile::tempdir().unwrap();
    let refusal = snow.save(folder.path().join("broken.glb")).unwrap_err();
    assert!(refusal.to_string().contains("out of range"), "{refusal}");
}
