//! What the overview frames.

use crate::folder::{Folder, assert_near, assert_refused, corners};
use serde_json::{Value, json};
use snowcity::glam::{Affine3, Vec3};
use snowcity::scene::{Mesh, Primitive};
use snowcity::{Instance, Scene};

/// A box around zero whose faces look inward.
fn sky_box(half_size: f32) -> Mesh {
    let mut primitive = Primitive::default();
    for axis in 0..3 {
        for side in [-1.0, 1.0] {
            let [out, u, v] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3] * half_size);
            let corners = [-u - v, v - u, u + v, -u - v, u + v, u - v];
            let mut corners = corners.map(|corner| corner + out * side);
            if side < 0.0 {
                corners.reverse();
            }
            primitive.positions.extend(corners);
        }
    }
    primitive.indices = (0..primitive.positions.len() as u32).collect();
    Mesh { name: "sky".into(), primitives: vec![primitive] }
}

#[test]
fn a_sky_is_not_framed_unless_it_is_said_to_be_no_backdrop() {
    let mut scene = Scene::open(Folder::new().path("sail.gltf")).unwrap();
    let alone = scene.overview(1.5);
    scene.meshes.push(sky_box(500.0));
    scene.instances.push(Instance { scene_from_mesh: Affine3::IDENTITY, mesh: 1 });
    assert_eq!(scene.overview(1.5), alone);
    scene.materials[0].backdrop = Some(false);
    assert_eq!(scene.subject_bounds().max, Vec3::splat(500.0));
}

#[test]
fn hidden_and_backdrop_materials_are_not_framed() {
    let folder = Folder::new();
    folder.model("hill.gltf", json!({ "mesh": 0, "translation": [300, 0, 0] }));
    folder.write("hill.gltf", folder.read("hill.gltf").replace("Roof", "Hill"));
    let models = "model = [{ file = 'sail.gltf' }, { file = 'hill.gltf' }]\n";
    let reach = |toml: &str, sets: &[&str]| {
        folder.load(format!("{models}{toml}"), sets).unwrap().subject_bounds().max.x
    };
    assert_eq!(reach("", &[]), 301.0);
    assert_eq!(reach("[material.Hill]\nhidden = true", &[]), 1.0);
    assert_eq!(reach("[material.Hill]\nhidden = true", &["material.Hill.hidden=false"]), 301.0);
    assert_eq!(reach("", &["material.Hill.backdrop=true"]), 1.0);
    assert_refused(
        folder.load(models, &["material.Hill.hidden=1"]),
        &["material.Hill.hidden", "true or false"],
    );
}

#[test]
fn a_node_left_at_zero_spoils_neither_precision_nor_framing() {
    let folder = Folder::new();
    let mut model: Value = serde_json::from_str(&folder.read("sail.gltf")).unwrap();
    let house = |x: f64| json!({ "mesh": 0, "translation": [x, 0, 5_400_000.13] });
    model["nodes"] = json!([house(500_000.37), house(500_006.77), { "mesh": 0 }]);
    model["scenes"][0]["nodes"] = json!([0, 1, 2]);
    folder.write("survey.gltf", model.to_string());
    for toml in ["model.file = 'survey.gltf'", "model = [{ file = 'survey.gltf' }, { file = 'survey.gltf' }]"]
    {
        let scene = folder.load(toml, &[]).unwrap();
        assert_near(corners(&scene, 1)[0], [500_007.77, 0.0, 5_400_000.13]);
        assert_near(scene.subject_bounds().half_size().as_dvec3(), [3.7, 1.0, 1.5]);
    }
}

#[test]
fn a_wide_scene_is_framed_whole() {
    let mut scene = Scene::open(Folder::new().path("sail.gltf")).unwrap();
    let at = |x: f32| Instance { scene_from_mesh: Affine3::from_translation(Vec3::X * x), mesh: 0 };
    // A hamlet with ever farther farms, and two towns of one size.
    for places in [&[0.0, 1.0, 2.0, 3.0, 4.0, 5e3, 5e4, 5e5][..], &[0.0, 10.0, 1e6, 1e6 + 10.0]] {
        scene.instances = places.iter().copied().map(at).collect();
        assert_eq!(scene.subject_bounds(), scene.bounds());
    }
}
