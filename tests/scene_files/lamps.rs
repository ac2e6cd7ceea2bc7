//! `[[lamp]]`, the lights of placed models, and emissive materials.

use crate::folder::{Folder, PLACED, assert_near, assert_refused};
use serde_json::{Value, json};
use snowcity::Scene;
use snowcity::glam::{Vec3, vec3};
use snowcity::scene::{Lamp, Spot};

const BULB: &str = "[[lamp]]\nposition = [0, 5, 0]\nintensity = 800\n";

/// Gives `sail.gltf` this many spots of 50 cd at `position`, which shine along -Z.
fn with_lights(position: [f64; 3], count: usize) -> Folder {
    let folder = Folder::new();
    let mut gltf: Value = serde_json::from_str(&folder.read("sail.gltf")).unwrap();
    let node = json!({ "translation": position, "extensions": { "KHR_lights_punctual": { "light": 0 } } });
    gltf["nodes"].as_array_mut().unwrap().extend(vec![node; count]);
    gltf["scenes"][0]["nodes"] = (0..count + 2).collect();
    gltf["extensions"] =
        json!({ "KHR_lights_punctual": { "lights": [{ "type": "spot", "intensity": 50 }] } });
    folder.write("sail.gltf", gltf.to_string());
    folder
}

#[test]
fn each_key_reaches_its_field() {
    let spot = "color = [1, 0.5, 0]\ndirection = [0, -2, 0]\nangle = 50\nradius = 0.25\nnight_only = true\n";
    let toml = format!("{BULB}{BULB}{spot}{BULB}{spot}inner_angle = 10");
    let bulb = Lamp::new([0.0, 5.0, 0.0], 800.0);
    let with_inner = |inner_angle| Lamp {
        color: vec3(1.0, 0.5, 0.0),
        spot: Some(Spot { direction: vec3(0.0, -2.0, 0.0), angle: 50.0, inner_angle }),
        radius: 0.25,
        night_only: true,
        ..bulb
    };
    assert_eq!(Folder::new().load(toml, &[]).unwrap().lamps, [bulb, with_inner(40.0), with_inner(10.0)]);
}

#[test]
fn a_mistake_is_refused_with_its_line() {
    let folder = Folder::new();
    let mistakes = [
        ("colour = [1, 1, 1]", "did you mean `color`"),
        ("color = [255, 200, 0]", "lamp.color must be"),
        ("angle = 40", "needs `direction`"),
        ("direction = [0, -1, 0]", "needs `angle`"),
        ("direction = [0, 0, 0]\nangle = 40", "not zero"),
        ("angle = 200\ndirection = [0, -1, 0]", "to 180"),
        ("inner_angle = 50\nangle = 40\ndirection = [0, -1, 0]", "from 0 to 40"),
        ("radius = -1", "lamp.radius must be"),
        ("night_only = 'yes'", "true or false"),
        ("[[lamp]]\nintensity = 1", "no `position`"),
        ("[[lamp]]\nposition = [0, 0, 0]", "no `intensity`"),
    ];
    for (lines, cause) in mistakes {
        assert_refused(folder.load(format!("{BULB}{lines}"), &[]), &["scene.toml:4:", cause]);
    }
    for intensity in ["-1", "1e300", "nan", "'800 cd'"] {
        assert_refused(folder.load(BULB.replace("800", intensity), &[]), &["scene.toml:3:", "intensity"]);
    }
    assert_refused(folder.load(BULB, &["lamp.intensity=5"]), &["lamps go in a scene file"]);
}

#[test]
fn each_copy_of_a_model_has_its_lights_turned_scaled_and_placed() {
    let folder = with_lights([100.0, 0.0, 300.0], 1);
    folder.write("lots.csv", "x,y,z,yaw,scale\n500000.125,0,6000000,0,1\n500010,0,6000000,90,2");
    let lamps = folder.load(format!("{PLACED}scale = 0.01\nup = [0, 0, 1]"), &[]).unwrap().lamps;
    assert_eq!(lamps.len(), 2);
    assert_near(lamps[0].position, [500_001.125, 3.0, 6e6]);
    assert_near(lamps[1].position, [500_010.0, 6.0, 6e6 - 2.0]);
    for lamp in lamps {
        assert_near(lamp.spot.unwrap().direction.as_dvec3(), [0.0, -1.0, 0.0]);
        assert_eq!(lamp.intensity, 50.0);
    }
}

#[test]
fn too_many_copies_are_refused() {
    let folder = with_lights([0.0; 3], 3000);
    folder.write("lots.csv", "x,y,z\n".to_owned() + &"1,2,3\n".repeat(3000));
    assert_refused(folder.load(PLACED, &[]), &["9000000 lamps", "8 million"]);
}

#[test]
fn lamps_move_neither_bounds_nor_origin_nor_overview() {
    let model = "model = { file = 'sail.gltf', scale = 2 }\n";
    let dark = Folder::new().load(model, &[]).unwrap();
    let lit = with_lights([4e6, 0.0, 0.0], 5).load(format!("{model}{BULB}"), &[]).unwrap();
    assert_eq!(
        (lit.bounds(), lit.origin, lit.overview(1.0)),
        (dark.bounds(), dark.origin, dark.overview(1.0))
    );
}

#[test]
fn the_citys_lamps_survive_joining_and_a_save_keeps_only_the_files() {
    let folder = with_lights([1.0, 2.0, 3.0], 1);
    let of_city = Scene::city(20, 1).unwrap().lamps;
    let scene = folder.load(format!("city.buildings = 20\nmodel.file = 'sail.gltf'\n{BULB}"), &[]).unwrap();
    assert_eq!((&scene.lamps[..of_city.len()], scene.lamps.len()), (&of_city[..], of_city.len() + 2));
    scene.save_settings(folder.path("copy.toml"), None).unwrap();
    assert_eq!(folder.read("copy.toml").matches("[[lamp]]").count(), 1);
    assert_eq!(Scene::open(folder.path("copy.toml")).unwrap().lamps, scene.lamps);
}

#[test]
fn any_material_can_be_made_to_glow() {
    let folder = Folder::new();
    let toml = "model.file = 'sail.gltf'\n[material.Roof]\nemissive = [400, 3, 2]\nnight_only = true";
    let roof = &folder.load(toml, &[]).unwrap().materials[0];
    assert_eq!((roof.emissive, roof.emissive_texture, roof.night_only), (vec3(400.0, 3.0, 2.0), None, true));
    assert_eq!(
        folder.load(toml, &["material.Roof.emissive=[0,0,0]"]).unwrap().materials[0].emissive,
        Vec3::ZERO
    );
    for red in ["-1", "1e30"] {
        assert_refused(folder.load(toml.replace("400", red), &[]), &["scene.toml:3:", "0 to 10000"]);
    }
}

#[test]
fn each_building_of_a_kit_has_its_lights_beside_it() {
    let city = "[city]\nbuildings = 20\nkit = ['sail.gltf']";
    let dark = Folder::new().load(city, &[]).unwrap();
    let lit = with_lights([0.0; 3], 2).load(city, &[]).unwrap();
    assert_eq!(lit.lamps.len(), dark.lamps.len() + 40);
    for lamp in lit.lamps.iter().filter(|lamp| lamp.spot.is_some()) {
        let holds_it = |instance: &snowcity::Instance| {
            let bounds =
                lit.meshes[instance.mesh as usize].bounds().transformed(&instance.scene_from_mesh).grown(6.0);
            lit.meshes[instance.mesh as usize].name == "sail"
                && lamp.position.as_vec3().clamp(bounds.min, bounds.max) == lamp.position.as_vec3()
        };
        assert!(lit.instances.iter().any(holds_it), "{lamp:?}");
    }
}
