//! `[[model]]`, `[material.NAME]` and kits.

use crate::folder::{Folder, PLACED, assert_near, assert_refused, corners, strings, utf16};
use serde_json::json;
use snowcity::Scene;
use snowcity::glam::{DVec3, Vec3, dvec3};
use snowcity::scene::Shader;

#[test]
fn a_model_is_turned_up_then_scaled_then_placed() {
    let folder = Folder::new();
    folder.write("lots.csv", "x,y,z,yaw,scale\n10,20,30,90,5");
    let scene = folder.load(format!("{PLACED}scale = 2\nup = [0, 0, 7]"), &[]).unwrap();
    // Upright, the model's x, y and z point along x, -z and y; the yaw takes x to -z and -z to -x.
    let [x, y, z] = corners(&scene, 0);
    assert_near(x, [10.0, 20.0, 20.0]);
    assert_near(y, [-10.0, 20.0, 30.0]);
    assert_near(z, [10.0, 50.0, 30.0]);
}

#[test]
fn any_up_becomes_y() {
    let folder = Folder::new();
    for up in [dvec3(0.0, -1.0, 0.0), dvec3(1.0, 2.0, -3.0), dvec3(1e-4, -1.0, 0.0)] {
        let scene = Scene::load(Some(&folder.path("sail.gltf")), &[format!("model.up={up}")]).unwrap();
        let linear = scene.instances[0].scene_from_mesh.matrix3.as_dmat3();
        assert!((linear * up.normalize()).abs_diff_eq(DVec3::Y, 1e-6));
        assert!((linear.determinant() - 1.0).abs() < 1e-6);
    }
}

#[test]
fn far_coordinates_keep_their_millimetres() {
    let folder = Folder::new();
    folder.write("lots.csv", "x,y,z\n500000.001,300.002,-19000000.003");
    folder.model("survey.gltf", json!({ "mesh": 0, "translation": [500010.004, 19000020.005, 300.006] }));
    let scene = folder.load(format!("{PLACED}[[model]]\nfile = 'survey.gltf'\nup = [0, 0, 1]"), &[]).unwrap();
    assert_near(corners(&scene, 0)[0], [500001.001, 300.002, -19000000.003]);
    assert_near(corners(&scene, 1)[0], [500011.004, 300.006, -19000020.005]);
    assert_near(scene.bounds().center().as_dvec3(), DVec3::ZERO);

    folder.write("lots.csv", "x,y,z\n99000,0,0");
    assert_eq!(folder.load(PLACED, &[]).unwrap().origin, DVec3::ZERO);
}

#[test]
fn models_share_files_and_equal_images() {
    let folder = Folder::new();
    folder.model("other.gltf", json!({ "mesh": 0 }));
    let scene = folder
        .load("model = [{ file = 'sail.gltf' }, { file = 'other.gltf' }, { file = 'sail.gltf' }]", &[])
        .unwrap();
    assert_eq!([scene.instances.len(), scene.meshes.len(), scene.images.len()], [3, 2, 1]);
    assert!(
        ["sail.gltf", "other.gltf", "scene.toml"]
            .iter()
            .all(|name| scene.sources.contains(&folder.path(name)))
    );
}

#[test]
fn joined_models_keep_their_own_materials_and_pixels() {
    let folder = Folder::new();
    let mut toml = String::new();
    for (index, shade) in [10, 20, 10, 30, 20].into_iter().enumerate() {
        snowcity::Image::from_pixel(1, 1, [shade; 4].into())
            .save(folder.path(&format!("{index}.png")))
            .unwrap();
        folder.write(&format!("{index}.gltf"), folder.read("sail.gltf").replace("paint", &index.to_string()));
        toml += &format!("[[model]]\nfile = '{index}.gltf'\n");
    }
    let scene = folder.load(toml, &[]).unwrap();
    assert_eq!([scene.materials.len(), scene.images.len()], [3, 3]);
    let shade_of = |mesh: &snowcity::scene::Mesh| {
        let texture = scene.materials[mesh.primitives[0].material as usize].base_color_texture.unwrap();
        scene.images[texture.image as usize].as_raw()[0]
    };
    assert_eq!(scene.meshes.iter().map(shade_of).collect::<Vec<_>>(), [10, 20, 10, 30, 20]);
}

#[test]
fn a_file_from_windows_gives_the_same_scene() {
    let folder = Folder::new();
    folder.model("módulos/sail.gltf", json!({ "mesh": 0 }));
    let text = "# café\r\n[[model]]\r\nfile = 'módulos\\sail.gltf'\r\nscale = 2\r\n";
    for bytes in [text.into(), format!("\u{FEFF}{text}").into_bytes(), utf16(text)] {
        assert_near(corners(&folder.load(bytes, &[]).unwrap(), 0)[0], [2.0, 0.0, 0.0]);
    }
    assert_eq!(folder.load(b"# caf\xE9\nsnow.depth = 1", &[]).unwrap().settings.snow.depth, 1.0);
    assert_refused(folder.load(b"[[model]]\nfile = 'm\xF3dulos/sail.gltf'", &[]), &[":2:", "UTF-8"]);
}

#[test]
fn overrides_reach_the_named_material() {
    let folder = Folder::new();
    folder.write("mine.glsl", "");
    let toml = "model.file = 'sail.gltf'\n[material.Roof]\nshader = 'mine.glsl'\nsnow = 0.5\ncolor = [1, 0, 0]\ntexture = 'paint.png'";
    let scene = folder.load(toml, &["material.Roof.snow=0"]).unwrap();
    let roof = &scene.materials[scene.meshes[0].primitives[0].material as usize];
    assert_eq!(roof.shader, Shader::File(folder.path("mine.glsl")));
    assert_eq!((roof.snow.amount, roof.snow.color, roof.snow.control), (0.0, Some(Vec3::X), None));
    assert_eq!(roof.snow.texture.as_ref().unwrap().path, folder.path("paint.png"));
    assert!(scene.sources.contains(&folder.path("mine.glsl")));
}

#[test]
fn too_many_instances_are_refused_before_they_are_made() {
    let folder = Folder::new();
    let mut crowd = Scene::open(folder.path("sail.gltf")).unwrap();
    crowd.instances = vec![crowd.instances[0]; 8000];
    crowd.export(folder.path("crowd.glb")).unwrap();
    folder.write("lots.csv", format!("x,y,z\n{}", "0,0,0\n".repeat(4001)));
    assert_refused(
        folder.load(PLACED.replace("sail.gltf", "crowd.glb"), &[]),
        &["scene.toml", "32008000", "32 million"],
    );
}

#[test]
fn a_kit_replaces_every_building_and_fits_the_lots() {
    let folder = Folder::new();
    folder.model("[kit]/big.gltf", json!({ "mesh": 0, "scale": [900, 900, 900], "translation": [5, 70, 0] }));
    folder.model("[kit]/mirrored.gltf", json!({ "mesh": 0, "scale": [-0.01, 0.01, 0.01] }));
    folder.write("[kit]/scene.toml", "[city]\nbuildings = 300\nkit = ['*']");
    let scene = Scene::load(Some(&folder.path("[kit]/scene.toml")), &strings(&["city.seed=4"])).unwrap();
    assert_eq!((scene.images.len(), crate::city::buildings(&scene).count()), (1, 0));
    let mut placed = 0;
    for (name, facing) in [("big", 1.0), ("mirrored", -1.0)] {
        let index = scene.meshes.iter().position(|mesh| mesh.name == name).unwrap();
        let (bounds, part) = (scene.meshes[index].bounds(), &scene.meshes[index].primitives[0]);
        assert_near(bounds.min.as_dvec3(), [-2.0, 0.0, -6.0]);
        assert_near(bounds.max.as_dvec3(), [2.0, 8.0, 6.0]);
        let [a, b, c] = [0, 1, 2].map(|corner| part.positions[part.indices[corner] as usize]);
        assert_eq!((b - a).cross(c - a).signum(), Vec3::new(facing, 1.0, 1.0));
        assert!(scene.materials[part.material as usize].base_color_texture.is_some());
        placed += scene.instances.iter().filter(|instance| instance.mesh as usize == index).count();
    }
    assert_eq!(placed, 300);
}
