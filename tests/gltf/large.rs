//! Files that are long enough to be read in pieces.

use crate::builder::*;
use crate::support::*;
use serde_json::json;
use snowcity::Scene;
use snowcity::glam::{DVec3, Vec3, dvec3, vec3};

const HOUSES: usize = 4000;

/// Text that looks like the end of a string, an item or a list.
fn name_of(house: usize) -> String {
    format!(r#"{house}"}}],"meshes":[{{雪{}"#, "\\".repeat(house % 5))
}

/// A mesh and a node for each house, whose number is its height and its place along z.
fn town() -> File {
    let mut file = File::new();
    for house in 0..HOUSES {
        let positions = file.floats(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, house as f32, 0.0]]);
        let node = file.draw(json!({ "attributes": { "POSITION": positions } }));
        file.json["meshes"][house]["name"] = json!(name_of(house));
        file.json["nodes"][node]["translation"] = json!([0, 0, house]);
    }
    file
}

#[test]
fn long_lists_keep_their_order_however_the_text_is_written() {
    let mut file = town();
    let decoy = json!(vec![json!({ "mesh": 0 }); 10_000]);
    file.json["extras"] = json!({ "nodes": decoy });
    file.json["my \"nodes"] = decoy;
    let compact = file.json.to_string();
    let texts = [
        format!("\u{feff}{}", serde_json::to_string_pretty(&file.json).unwrap()),
        compact.replace(r#""accessors""#, r#""\u0061ccessors""#),
        compact,
    ];
    let of_house = |house: f64| [dvec3(0.0, 0.0, house), dvec3(1.0, 0.0, house), dvec3(0.0, house, house)];
    let expected: Vec<DVec3> = (0..HOUSES).flat_map(|house| of_house(house as f64)).collect();
    for text in texts {
        let bytes = glb(text.as_bytes(), &file.binary);
        for scene in [load_with(&bytes, &[]).unwrap(), Scene::from_gltf_bytes(&bytes).unwrap()] {
            assert!(corners(&scene) == expected);
            assert!(scene.meshes.iter().enumerate().all(|(house, mesh)| mesh.name == name_of(house)));
        }
    }
}

#[test]
fn a_mistake_in_a_long_list_names_its_place() {
    let file = town();
    let text = file.json.to_string();
    let node = r#"{"mesh":3000,"translation":[0,0,3000]}"#;
    let cases = [
        (text.replace(r#""mesh":3000"#, r#""mesh":-1"#), "nodes[3000].mesh"),
        (text.replace(&format!("{node},"), node), "bad JSON"),
        (text.replace(node, ""), "bad JSON"),
        (text.replace("3999]}]", "3999]},]"), "trailing comma"),
        (text.replace("3999]}]", "3999]}}"), "bad JSON"),
        (text.replace(r#""scenes""#, r#""nodes":[],"scenes""#), "duplicate field"),
        (text[..text.find(node).unwrap()].into(), "truncated"),
    ];
    for (text, word) in cases {
        assert_refused(load_with(&glb(text.as_bytes(), &file.binary), &[]), &[word]);
    }
}

#[test]
fn primitives_take_just_their_own_vertices_from_a_long_interleaved_accessor() {
    const VERTICES: u32 = 60_000;
    let vertex = |number: u32| [number as f32, 0.0, 0.0, 0.5, -(number as f32)];
    let mut file = File::new();
    let view = file.view(&(0..VERTICES).map(vertex).collect::<Vec<_>>());
    file.json["bufferViews"][view]["byteStride"] = json!(20);
    let positions = file.over(view, F32, 3, VERTICES as usize);
    let uvs = file.over(view, F32, 2, VERTICES as usize);
    file.json["accessors"][uvs]["byteOffset"] = json!(12);
    // The later ones take a few vertices each from all over the file.
    let steps = [1, 2, 5, 20, 25, 40, 50, 100, 125, 200, 250, 500, 1000, 2000];
    let indices_of = |step: usize| (0..VERTICES).rev().step_by(step).collect::<Vec<u32>>();
    for step in steps {
        let indices = file.indices(&indices_of(step));
        file.draw(json!({ "attributes": { "POSITION": positions, "TEXCOORD_0": uvs }, "indices": indices }));
    }

    let scene = file.load();
    assert_eq!(scene.meshes.len(), steps.len());
    for (mesh, step) in scene.meshes.iter().zip(steps) {
        let primitive = &mesh.primitives[0];
        let original = indices_of(step);
        assert_eq!((primitive.positions.len(), primitive.indices.len()), (original.len(), original.len()));
        for (&index, number) in primitive.indices.iter().zip(original) {
            let [x, y, z] = primitive.positions[index as usize].into();
            let [u, v] = primitive.uv0[index as usize].into();
            assert_eq!([x, y, z, u, v], vertex(number));
        }
    }
}

#[test]
fn the_instances_of_many_nodes_keep_their_order() {
    let mut file = File::triangle();
    let empty = file.add("meshes", json!({ "primitives": [] }));
    let mut expected = vec![Vec3::ZERO];
    for (row, count) in [16_383, 0, 1, 40_000, 7].into_iter().enumerate() {
        let places: Vec<Vec3> = (0..count).map(|index| vec3(index as f32 / 64.0, row as f32, 0.0)).collect();
        let attributes = json!({ "TRANSLATION": file.floats::<3>(bytemuck::cast_slice(&places)) });
        file.root(json!({ "mesh": empty }));
        file.root(
            json!({ "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": attributes } } }),
        );
        expected.extend(places);
    }
    assert!(file.load().instances.iter().map(|instance| instance.scene_from_mesh.translation).eq(expected));
}

#[test]
fn a_model_may_have_more_buffers_than_a_process_may_have_open_files() {
    const BUFFERS: usize = 1100;
    let mut file = File::new();
    for _ in 0..BUFFERS {
        let positions = file.floats(&TRIANGLE);
        file.draw(json!({ "attributes": { "POSITION": positions } }));
    }
    file.json["buffers"] = json!(vec![json!({ "uri": "a.bin", "byteLength": file.binary.len() }); BUFFERS]);
    for buffer in 0..BUFFERS {
        file.json["bufferViews"][buffer]["buffer"] = json!(buffer);
    }
    let scene = load_with(file.json.to_string().as_bytes(), &[("a.bin", &file.binary)]).unwrap();
    assert_corners(&scene, &TRIANGLE.map(|corner| corner.map(f64::from)).repeat(BUFFERS));
}
