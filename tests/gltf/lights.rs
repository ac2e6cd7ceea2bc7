//! `KHR_lights_punctual`, read and written.

use crate::builder::File;
use crate::export::{export, round_trip};
use serde_json::{Value, json};
use snowcity::Scene;
use snowcity::glam::{DQuat, DVec3, Vec3, dvec3, vec3};
use snowcity::scene::{Lamp, Spot};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_6};

const EXTENSION: &str = "KHR_lights_punctual";

fn with_lights(lights: Value) -> File {
    let mut file = File::triangle();
    file.json["extensions"][EXTENSION] = json!({ "lights": lights });
    file.json["extensionsRequired"] = json!([EXTENSION]);
    file
}

fn holding(light: usize, mut node: Value) -> Value {
    node["extensions"][EXTENSION] = json!({ "light": light });
    node
}

fn exported_json(scene: &Scene) -> Value {
    serde_json::from_slice(&gltf::Glb::from_slice(&export(scene)).unwrap().json).unwrap()
}

#[test]
fn a_light_follows_its_nodes_in_64_bits_and_keeps_its_intensity() {
    let cone = json!({ "innerConeAngle": FRAC_PI_6 / 2.0, "outerConeAngle": FRAC_PI_6 });
    let mut file = with_lights(
        json!([{ "type": "spot", "intensity": 90, "color": [1, 0.5, 0], "range": 2, "spot": cone }]),
    );
    let child = file.add("nodes", holding(0, json!({ "translation": [0, 0, -1] })));
    let tilt = DQuat::from_rotation_x(-FRAC_PI_2).to_array();
    file.root(json!({ "translation": [6_000_000.001, 10, 0], "rotation": tilt, "scale": [3, 3, 3], "children": [child] }));

    let [lamp] = file.load().lamps[..] else { panic!("not one lamp") };
    assert!(lamp.position.abs_diff_eq(dvec3(6_000_000.001, 7.0, 0.0), 1e-6));
    assert_eq!((lamp.intensity, lamp.color), (90.0, vec3(1.0, 0.5, 0.0)));
    let spot = lamp.spot.unwrap();
    assert!(spot.direction.abs_diff_eq(Vec3::NEG_Y, 1e-6));
    assert_eq!((spot.inner_angle, spot.angle), (15.0, 30.0));
}

#[test]
fn defaults_are_gltfs() {
    let mut file = with_lights(json!([{ "type": "point" }, { "type": "spot", "spot": {} }]));
    file.root(holding(0, json!({})));
    file.root(holding(1, json!({})));
    let point = Lamp::new(DVec3::ZERO, 1.0);
    let spot = Some(Spot { direction: Vec3::NEG_Z, angle: 45.0, inner_angle: 0.0 });
    assert_eq!(file.load().lamps, [point, Lamp { spot, ..point }]);
}

#[test]
fn a_light_shines_under_each_visible_parent_and_is_not_instanced() {
    let mut file = with_lights(json!([{ "type": "point" }]));
    let offsets = file.floats(&[[0.0, 0.0, 5.0], [0.0, 0.0, 9.0]]);
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": offsets } } });
    let child = file.add("nodes", holding(0, json!({ "mesh": 0, "extensions": instancing })));
    for (x, visible) in [(1, true), (2, false), (3, true)] {
        let extensions = json!({ "KHR_node_visibility": { "visible": visible } });
        file.root(json!({ "translation": [x, 0, 0], "children": [child], "extensions": extensions }));
    }
    let positions: Vec<DVec3> = file.load().lamps.iter().map(|lamp| lamp.position).collect();
    assert_eq!(positions, [DVec3::X, DVec3::X * 3.0]);
}

#[test]
fn suns_and_broken_lights_are_left_out_with_one_warning_each() {
    let mut file = with_lights(json!([
        { "type": "directional" },
        { "type": "directional" },
        { "type": "point", "intensity": -5 },
        { "type": "area" },
        { "type": "point" },
    ]));
    // The last one does not exist.
    for light in 0..6 {
        file.root(holding(light, json!({})));
    }
    let (scene, warnings) = file.load_with_warnings();
    assert_eq!((scene.lamps.len(), warnings.len()), (1, 2), "{warnings:?}");
    assert!(warnings[0].contains("directional") && warnings[0].contains("1 more"), "{warnings:?}");
    assert!(warnings[1].contains("intensity") && warnings[1].contains("2 more"), "{warnings:?}");
}

#[test]
fn lamps_survive_a_round_trip_far_from_zero() {
    let mut scene = File::triangle().load();
    scene.origin = dvec3(6_543_210.123, 0.0, -19_000_000.456);
    let bulb = Lamp { color: vec3(1.0, 0.8, 0.6), ..Lamp::new(scene.origin + 0.001, 800.0) };
    let spot =
        |direction, angle, inner_angle| Lamp { spot: Some(Spot { direction, angle, inner_angle }), ..bulb };
    scene.lamps = vec![
        bulb,
        Lamp { radius: 0.3, night_only: true, ..bulb },
        spot(vec3(0.6, -0.8, 0.0), 50.0, 40.0),
        spot(Vec3::Z, 120.0, 100.0),
        spot(Vec3::NEG_Z, 20.0, 20.0),
    ];
    let back = round_trip(&scene).lamps;
    assert_eq!(back.len(), scene.lamps.len());
    for (lamp, mut again) in scene.lamps.into_iter().zip(back) {
        assert!(again.position.abs_diff_eq(lamp.position, 1e-6));
        again.position = lamp.position;
        if let (Some(spot), Some(other)) = (lamp.spot, &mut again.spot) {
            assert!(other.direction.abs_diff_eq(spot.direction, 1e-6));
            other.direction = spot.direction;
        }
        assert_eq!(again, lamp);
    }
}

#[test]
fn other_programs_get_shared_lights_within_gltfs_ranges() {
    let mut scene = File::triangle().load();
    assert!(exported_json(&scene)["extensions"].is_null());
    let bright = |x| Lamp { color: vec3(4.0, 2.0, 0.0), ..Lamp::new([x, 5.0, 0.0], 100.0) };
    let wide = Lamp { spot: Some(Spot::new(Vec3::NEG_Y, 150.0)), ..bright(3.0) };
    scene.lamps = vec![bright(1.0), bright(2.0), wide];

    let json = exported_json(&scene);
    let [point, spot] = &json["extensions"][EXTENSION]["lights"].as_array().unwrap()[..] else {
        panic!("{json}")
    };
    assert_eq!(*point, json!({ "type": "point", "color": [1.0, 0.5, 0.0], "intensity": 400.0 }));
    let [inner, outer] =
        ["innerConeAngle", "outerConeAngle"].map(|name| spot["spot"][name].as_f64().unwrap());
    assert!(inner < outer && (outer - FRAC_PI_2).abs() < 1e-12);
    assert!(
        json["nodes"].as_array().unwrap().contains(&holding(0, json!({ "translation": [2.0, 5.0, 0.0] })))
    );
    assert!(json["extensionsUsed"].as_array().unwrap().contains(&json!(EXTENSION)));
    assert!(json["extensionsRequired"].is_null());
}

#[test]
fn a_lamp_that_code_put_out_of_range_is_not_exported() {
    let scene = Scene { lamps: vec![Lamp::new(DVec3::NAN, 1.0)], ..Scene::default() };
    let folder = tempfile::tempdir().unwrap();
    let message = scene.export(folder.path().join("lamps.glb")).unwrap_err().to_string();
    assert!(message.contains("lamp 0") && message.contains("position"), "{message}");
}
