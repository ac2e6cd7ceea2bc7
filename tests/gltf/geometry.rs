//! Accessors, primitive modes, attributes and poses.

use crate::builder::*;
use crate::support::*;
use serde_json::json;
use snowcity::glam::{Mat4, Vec2, Vec3, Vec4};

#[test]
fn missing_attributes_stay_empty() {
    let scene = File::triangle().load();
    let primitive = first(&scene);
    assert_eq!(primitive.indices, [0, 1, 2]);
    assert!(primitive.normals.is_empty() && primitive.tangents.is_empty() && primitive.uv0.is_empty());
}

#[test]
fn interleaved_attributes_are_told_apart() {
    let mut file = File::new();
    let view = file.view(&[[0., 0., 0., 0.1, 0.2], [1., 0., 0., 0.3, 0.4], [0., 1., 0., 0.5, 0.6_f32]]);
    file.json["bufferViews"][view]["byteStride"] = json!(20);
    let (positions, uvs) = (file.over(view, F32, 3, 3), file.over(view, F32, 2, 3));
    file.json["accessors"][uvs]["byteOffset"] = json!(12);
    file.draw(json!({ "attributes": { "POSITION": positions, "TEXCOORD_0": uvs } }));
    let scene = file.load();
    assert_eq!(first(&scene).positions, TRIANGLE.map(Vec3::from));
    assert_eq!(first(&scene).uv0, [[0.1, 0.2], [0.3, 0.4], [0.5, 0.6]].map(Vec2::from));
}

#[test]
fn quantised_attributes_are_scaled_only_if_normalised() {
    let mut file = File::triangle();
    let positions = file.accessor::<i16, 3>(I16, &[[-300, 0, 0], [300, 0, 0], [0, 500, 0]]);
    let normals = file.accessor::<i8, 3>(I8, &[[0, 0, -128]; 3]);
    let uvs = file.accessor::<u16, 2>(U16, &[[65535, 13107]; 3]);
    let colors = file.accessor::<u8, 3>(U8, &[[255, 51, 0]; 3]);
    file.json["accessors"][normals]["normalized"] = json!(true);
    file.json["accessors"][uvs]["normalized"] = json!(true);
    file.primitive()["attributes"] =
        json!({ "POSITION": positions, "NORMAL": normals, "TEXCOORD_1": uvs, "COLOR_0": colors });
    let scene = file.load();
    assert_corners(&scene, &[[-300., 0., 0.], [300., 0., 0.], [0., 500., 0.]]);
    let primitive = first(&scene);
    assert_eq!(primitive.normals[0], Vec3::NEG_Z);
    assert_eq!(primitive.uv1[0], Vec2::new(1.0, 0.2));
    assert_eq!(primitive.colors[0], Vec4::new(1.0, 0.2, 0.0, 1.0));
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    let mut file = File::triangle();
    let (indices, values) = (file.view(&[2_u8]), file.view(&[0.0, 7.0, 0.0_f32]));
    file.json["accessors"][0]["sparse"] = json!({
        "count": 1, "indices": { "bufferView": indices, "componentType": U8 }, "values": { "bufferView": values },
    });
    assert_corners(&file.load(), &[[0., 0., 0.], [1., 0., 0.], [0., 7., 0.]]);
    file.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_corners(&file.load(), &[[0., 0., 0.], [0., 0., 0.], [0., 7., 0.]]);
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let mut file = File::new();
    let positions = file.floats(&[[0.0; 3]; 5]);
    file.draw(json!({ "attributes": { "POSITION": positions }, "mode": 5 }));
    assert_eq!(first(&file.load()).indices, [0, 1, 2, 1, 3, 2, 2, 3, 4]);
    file.primitive()["mode"] = json!(6);
    file.primitive()["indices"] = json!(file.accessor::<u8, 1>(U8, &[[4], [3], [2], [1], [0]]));
    assert_eq!(first(&file.load()).indices, [3, 2, 4, 2, 1, 4, 1, 0, 4]);
}

#[test]
fn points_and_lines_are_skipped_with_one_note() {
    let mut file = File::triangle();
    for mode in 0..4 {
        file.draw(json!({ "attributes": { "POSITION": 0 }, "mode": mode }));
    }
    let (scene, warnings) = file.load_with_warnings();
    assert_eq!((scene.instances.len(), scene.meshes.len(), warnings.len()), (1, 1, 1));
    assert!(warnings[0].contains("points and lines") && warnings[0].ends_with(": 4"), "{warnings:?}");
}

#[test]
fn primitives_that_share_an_accessor_keep_only_their_own_vertices() {
    for vertices in [9, 30_000] {
        let mut file = File::new();
        let points: Vec<_> = (0..vertices).map(|x| [x as f32, (x % 3) as f32, 0.0]).collect();
        let positions = file.floats(&points);
        for triangle in 0..vertices / 3 {
            let indices = file.indices(&[2, 0, 1].map(|corner| 3 * triangle + corner));
            file.draw(json!({ "attributes": { "POSITION": positions }, "indices": indices }));
        }
        let scene = file.load();
        assert!(scene.meshes.iter().all(|mesh| mesh.primitives[0].positions.len() == 3));
        let expected: Vec<_> =
            points.chunks(3).flat_map(|at| [at[2], at[0], at[1]]).map(|at| at.map(f64::from)).collect();
        assert_corners(&scene, &expected);
    }
}

#[test]
fn degenerate_normals_tangents_and_uvs_are_repaired() {
    let mut file = File::triangle();
    let normals = file.floats(&[[0.0; 3], [f32::NAN; 3], [0.0, 3e-23, 4e-23]]);
    let tangents = file.floats(&[[1.0, 0.0, 0.0, 1.0], [0.0; 4], [1.0, 0.0, 0.0, 1.0]]);
    let uvs = file.floats(&[[f32::NAN, 0.5]; 3]);
    file.primitive()["attributes"] =
        json!({ "POSITION": 0, "NORMAL": normals, "TANGENT": tangents, "TEXCOORD_0": uvs });
    let scene = file.load();
    assert_eq!(first(&scene).normals[..2], [Vec3::Z; 2]);
    assert!(first(&scene).normals[2].abs_diff_eq(Vec3::new(0.0, 0.6, 0.8), 1e-6));
    assert_eq!(first(&scene).uv0[0], Vec2::new(0.0, 0.5));
    assert!(first(&scene).tangents.is_empty());
}

#[test]
fn morph_targets_take_the_nodes_weights_or_else_the_meshs() {
    let mut file = File::triangle();
    file.primitive()["targets"] = json!([{ "POSITION": file.floats(&[[0.0, 0.0, 4.0]; 3]) }]);
    file.json["meshes"][0]["weights"] = json!([0.25]);
    for weight in [0.0, 0.5, 0.5] {
        file.root(json!({ "mesh": 0, "weights": [weight] }));
    }
    let scene = file.load();
    assert_eq!(
        corners(&scene).chunks(3).map(|corners| corners[0].z).collect::<Vec<_>>(),
        [1.0, 0.0, 2.0, 2.0]
    );
    assert_eq!(scene.meshes.len(), 3);
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let mut file = File::triangle();
    let normals = file.floats(&[[1.0, 0.0, 0.0]; 3]);
    let joints = file.accessor::<u8, 4>(U8, &[[0, 1, 0, 0]; 3]);
    let weights = file.floats(&[[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]]);
    file.primitive()["attributes"] =
        json!({ "POSITION": 0, "NORMAL": normals, "JOINTS_0": joints, "WEIGHTS_0": weights });
    let binds =
        file.floats(&[Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_X)].map(|bind| bind.to_cols_array()));
    let elbow = file.add("nodes", json!({ "translation": [2, 0, 0], "rotation": [0, 0, 1, 1] }));
    let shoulder = file.root(json!({ "translation": [5e6, 0, 0], "children": [elbow] }));
    file.add("skins", json!({ "joints": [shoulder, elbow], "inverseBindMatrices": binds }));
    file.json["nodes"][0] = json!({ "mesh": 0, "skin": 0, "translation": [0, 99, 0] });
    let scene = file.load();
    // The elbow turns a quarter about Z, and takes (0, 1) to (1, -1).
    assert_corners(&scene, &[[5e6, 0., 0.], [5e6 + 2., 0., 0.], [5e6 + 0.5, 0., 0.]]);
    assert!(first(&scene).normals[1].abs_diff_eq(Vec3::Y, 1e-6));
}
