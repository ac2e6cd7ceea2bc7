//! Hierarchies, instancing, precision and cameras.

use crate::builder::*;
use crate::support::*;
use serde_json::json;
use snowcity::glam::{DVec3, Vec3};
use snowcity::scene::Projection;

#[test]
fn a_child_is_scaled_turned_and_moved_by_its_parent() {
    let mut file = File::triangle();
    file.json["nodes"][0]["matrix"] = json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1]);
    let quarter_turn = [0.0, 0.0, 0.707, 0.707];
    file.add(
        "nodes",
        json!({ "children": [0], "scale": [2, 3, 1], "rotation": quarter_turn, "translation": [0, 0, 9] }),
    );
    file.json["scenes"][0]["nodes"] = json!([1]);
    assert_corners(&file.load(), &[[0., 2., 9.], [0., 4., 9.], [-3., 2., 9.]]);
}

#[test]
fn instances_apply_inside_their_node() {
    let mut file = File::triangle();
    let translations = file.floats(&[[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]]);
    let rotations = file.accessor::<i16, 4>(I16, &[[0, 0, 0, 32767], [0, 32767, 0, 0], [0, 0, 0, 32767]]);
    file.json["accessors"][rotations]["normalized"] = json!(true);
    let scales = file.floats(&[[1.0, -1.0, 1.0], [1.0; 3], [0.0; 3]]);
    let attributes = json!({ "TRANSLATION": translations, "ROTATION": rotations, "SCALE": scales });
    file.json["nodes"][0]["scale"] = json!([10, 10, 10]);
    file.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    let mirrored = [[10., 0., 0.], [20., 0., 0.], [10., -10., 0.]];
    let turned = [[0., 0., 10.], [-10., 0., 10.], [0., 10., 10.]];
    assert_corners(&file.load(), &[mirrored, turned, [[0.0; 3]; 3]].concat());
}

#[test]
fn only_the_default_scene_is_loaded() {
    let mut file = File::triangle();
    let broken = file.mesh(json!({ "attributes": { "POSITION": 99 }, "material": 99 }));
    let node = file.add("nodes", json!({ "mesh": broken }));
    file.add("images", json!({ "uri": "absent.png" }));
    file.json["scenes"] = json!([{ "nodes": [node] }, { "nodes": [0] }]);
    file.json["scene"] = json!(1);
    let scene = file.load();
    assert_eq!((scene.meshes.len(), scene.images.len(), scene.triangle_count()), (1, 0, 1));
}

#[test]
fn a_file_without_scenes_shows_its_root_nodes() {
    let mut file = File::triangle();
    file.add("nodes", json!({ "children": [0], "translation": [0, 0, 2] }));
    file.json["scenes"] = json!([]);
    assert_corners(&file.load(), &[[0., 0., 2.], [1., 0., 2.], [0., 1., 2.]]);
}

#[test]
fn a_shared_node_is_drawn_under_each_visible_parent() {
    let mut file = File::triangle();
    file.root(json!({ "children": [0] }));
    file.root(json!({ "children": [0], "extensions": { "KHR_node_visibility": { "visible": false } } }));
    let scene = file.load();
    assert_eq!((scene.instances.len(), scene.meshes.len()), (2, 1));
}

#[test]
fn a_deep_hierarchy_needs_no_stack() {
    let mut file = File::triangle();
    for child in 0..100_000 {
        file.add("nodes", json!({ "children": [child], "translation": [0, 0, 0.001] }));
    }
    file.json["scenes"][0]["nodes"] = json!([100_000]);
    assert_corners(&file.load(), &[[0., 0., 100.], [1., 0., 100.], [0., 1., 100.]]);
}

#[test]
fn a_scene_far_from_zero_keeps_its_millimetres() {
    let [x, y, z] = [19_999_999.123, 0.026, -3_456_789.471];
    let expected = [[x, y, z], [x + 1.0, y, z], [x, y + 1.0, z]];
    let mut by_node = File::triangle();
    by_node.json["nodes"][0]["translation"] = json!([x, y, z]);
    let mut by_centre = File::triangle();
    by_centre.json["extensions"] = json!({ "CESIUM_RTC": { "center": [x, -z, y] } });
    for file in [by_node, by_centre] {
        let scene = file.load();
        assert_corners(&scene, &expected);
        assert!(scene.instances[0].scene_from_mesh.translation.length() < 2.0);
    }
}

#[test]
fn a_scene_near_zero_keeps_zero_as_its_origin() {
    let mut file = File::triangle();
    file.json["nodes"][0]["translation"] = json!([900, 0, 0]);
    assert_eq!(file.load().origin, DVec3::ZERO);
}

#[test]
fn vertices_far_from_their_origin_are_recentred_exactly() {
    let far = TRIANGLE
        .map(|corner| (Vec3::from(corner) * 7.5 + Vec3::new(6_000_000.5, 3.25, -90_000.0)).to_array());
    let mut file = File::new();
    let positions = file.floats(&far);
    file.draw(json!({ "attributes": { "POSITION": positions } }));
    file.json["nodes"][0]["scale"] = json!([0.3048, 0.3048, 0.3048]);
    let scene = file.load();
    assert!(first(&scene).positions.iter().all(|position| position.length() < 10.0));
    assert_corners(&scene, &far.map(|corner| corner.map(|feet| f64::from(feet) * 0.3048)));
}

#[test]
fn cameras_are_absolute_named_and_in_file_order() {
    let mut file = File::triangle();
    file.json["nodes"][0]["translation"] = json!([5e6, 0, 0]);
    let lens = json!({ "yfov": std::f64::consts::FRAC_PI_4, "znear": 0.1 });
    file.add("cameras", json!({ "name": "Lens", "type": "perspective", "perspective": lens }));
    file.add("cameras", json!({ "type": "orthographic", "orthographic": { "xmag": 9, "ymag": 3 } }));
    file.add("cameras", json!({ "type": "perspective", "perspective": { "yfov": 0 } }));
    file.root(json!({
        "name": "Tripod", "camera": 0, "translation": [5e6, 1.7, 0], "rotation": [0, 1, 0, 1], "scale": [-3, 2, 0.01],
    }));
    for camera in 0..3 {
        file.root(json!({ "camera": camera }));
    }
    file.json["scenes"][0]["nodes"] = json!([4, 3, 2, 1, 0]);

    let (scene, warnings) = file.load_with_warnings();
    let names: Vec<_> = scene.cameras.iter().map(|camera| (&*camera.name, camera.alias.as_deref())).collect();
    assert_eq!(names, [("Tripod", Some("Lens")), ("Lens", None), ("camera1", None)]);
    let tripod = &scene.cameras[0];
    assert_eq!(
        (tripod.eye, tripod.projection),
        (DVec3::new(5e6, 1.7, 0.0), Projection::Perspective { fov: 45.0 })
    );
    assert!(tripod.forward().abs_diff_eq(DVec3::NEG_X, 1e-12));
    assert!((tripod.rotation * DVec3::Y).abs_diff_eq(DVec3::Y, 1e-12));
    assert_eq!(scene.cameras[2].projection, Projection::Orthographic { half_height: 3.0 });
    assert!(warnings.len() == 1 && warnings[0].contains("node 4"), "{warnings:?}");
}

#[test]
fn each_large_shape_of_scene_loads_whole() {
    // Instances, meshes, triangles, materials and images, at a hundredth of the full size.
    let expected = [
        [10_000, 1, 10_000, 1, 0],
        [1000, 1, 1000, 1, 0],
        [200, 200, 10_000, 1, 0],
        [1, 1, 50_000, 1, 0],
        [1, 1, 20_000, 1, 0],
        [20, 20, 40, 20, 5],
    ];
    for (shape, expected) in crate::shapes::SHAPES.iter().zip(expected) {
        let scene = (shape.build)(shape.full_size / 100).load();
        let triangles = scene.triangle_count() as usize;
        let found =
            [scene.instances.len(), scene.meshes.len(), triangles, scene.materials.len(), scene.images.len()];
        assert_eq!(found, expected, "{}", shape.name);
    }
}
