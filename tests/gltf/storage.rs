//! Containers and URIs, as exporters write them.

use crate::builder::*;
use crate::support::*;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use serde_json::json;
use snowcity::Scene;

const CORNERS: [[f64; 3]; 3] = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.]];

#[test]
fn buffers_are_found_inline_or_on_disk() {
    let mut file = File::triangle();
    file.view(&[0_u8; 4]);
    let escaped: String = file.binary.iter().map(|byte| format!("%{byte:02x}")).collect();
    let uris = [
        format!("data:application/octet-stream;base64,{}", STANDARD.encode(&file.binary)),
        format!("data:application/gltf-buffer;base64,{}", STANDARD_NO_PAD.encode(&file.binary)),
        format!("data:,{escaped}"),
        "data/%E9%9B%AA%20100%25.bin".into(),
        "./data/雪 100%.bin".into(),
        r"data\..\data\雪 100%.bin".into(),
    ];
    for uri in uris {
        file.json["buffers"][0]["uri"] = json!(uri);
        let scene = load_with(file.json.to_string().as_bytes(), &[("data/雪 100%.bin", &file.binary)]);
        assert_corners(&scene.unwrap(), &CORNERS);
    }
}

#[test]
fn images_that_name_one_file_are_decoded_once() {
    let mut file = File::textured(&[]);
    file.json["images"] = json!([{ "uri": "%E9%9B%AA%20map.png" }, { "uri": "%E9%9B%AA%20map.png" }]);
    file.json["materials"][0]["emissiveTexture"] =
        json!({ "index": file.add("textures", json!({ "source": 1 })) });
    let scene = load_with(&file.glb(), &[("雪 map.png", &png(&[[1, 2, 3, 4]]))]).unwrap();
    assert_eq!(scene.images.iter().map(|image| image.as_raw().clone()).collect::<Vec<_>>(), [[1, 2, 3, 4]]);
}

#[test]
fn every_file_that_was_read_is_listed() {
    let mut file = File::textured(&[]);
    file.json["buffers"][0]["uri"] = json!("a.bin");
    file.json["images"] = json!([{ "uri": "b.png" }, { "uri": "unused.png" }]);
    let scene = load_with(&file.glb(), &[("a.bin", &file.binary), ("b.png", &png(&[[0; 4]]))]).unwrap();
    let names: Vec<_> = scene.sources.iter().map(|path| path.file_name().unwrap()).collect();
    assert_eq!(names, [NAME, "a.bin", "b.png"]);
}

#[test]
fn quirks_of_the_json_text_change_nothing() {
    let mut file = File::triangle();
    file.json["asset"] = json!({ "version": "2.1", "minVersion": "2.0" });
    file.json["extensionsUsed"] = json!(["VENDOR_unknown"]);
    file.json["extensionsRequired"] = json!(["KHR_lights_punctual"]);
    file.json["nodes"][0]["extensions"] = json!({ "VENDOR_unknown": [1, { "mesh": "x" }] });
    file.json["nodes"][0]["extras"] = json!("anything");
    let text = serde_json::to_string_pretty(&file.json).unwrap();
    let quirks = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        format!("{text}{}", "\0".repeat(4 - text.len() % 4)),
        text.replace("\"count\": 3", "\"count\": 3.0e0"),
    ];
    for text in quirks {
        assert_corners(&load_with(&glb(text.as_bytes(), &file.binary), &[]).unwrap(), &CORNERS);
    }
}

#[test]
fn a_model_in_memory_is_the_same_and_reads_no_file() {
    let mut file = crate::samples::everything();
    let from_disk = file.load();
    let glb = file.glb();
    file.json["buffers"][0]["uri"] = json!(format!("data:;base64,{}", STANDARD.encode(&file.binary)));
    for bytes in [glb, file.json.to_string().into_bytes()] {
        let scene = Scene::from_gltf_bytes(&bytes).unwrap();
        assert_eq!((&scene.meshes, &scene.instances), (&from_disk.meshes, &from_disk.instances));
        assert_eq!((&scene.materials, &scene.images), (&from_disk.materials, &from_disk.images));
        assert!(scene.sources.is_empty());
    }

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("there.bin");
    std::fs::write(&path, &file.binary).unwrap();
    file.json["buffers"][0]["uri"] = json!(path);
    let message = Scene::from_gltf_bytes(&file.glb()).unwrap_err().to_string();
    assert!(
        ["in memory", "buffer 0", "there.bin", "another file"].iter().all(|part| message.contains(part)),
        "{message}"
    );
}
