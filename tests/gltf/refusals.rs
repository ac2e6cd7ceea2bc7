//! Broken files, and small files that ask for too much. Each message names the file and the part.

use crate::builder::*;
use crate::samples;
use crate::support::*;
use serde_json::{Value, json};

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a2146\nsize 12345\n";

/// `file` with the value at a JSON pointer replaced or added.
fn with(file: &File, pointer: &str, value: Value) -> File {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    let mut file = file.clone();
    file.json.pointer_mut(parent).unwrap()[key] = value;
    file
}

#[test]
fn a_wrong_value_names_its_part() {
    let cases: &[(&str, Value, &[&str])] = &[
        ("/asset/version", json!("1.0"), &["version \"1.0\""]),
        ("/asset/minVersion", json!("2.1"), &["minVersion \"2.1\""]),
        ("/extensionsRequired", json!(["VENDOR_magic"]), &["required extension", "VENDOR_magic"]),
        ("/scene", json!(3), &["scene 3 does not exist"]),
        ("/scenes/0/nodes", json!([77]), &["node 77 does not exist"]),
        ("/nodes/0/children", json!([77]), &["node 0", "child node 77"]),
        ("/nodes/1/children", json!([0]), &["node 0", "cycle"]),
        ("/nodes/1/children", json!([1]), &["node 1", "cycle"]),
        ("/nodes/1/mesh", json!(77), &["node 1", "mesh 77"]),
        ("/nodes/1/mesh", json!(-1), &["nodes[1].mesh", "whole number"]),
        ("/nodes/0/translation", json!([null, 0, 0]), &["nodes[0].translation"]),
        ("/nodes/0/scale", json!([1e300, 1, 1]), &["NaN"]),
        ("/nodes/2/translation", json!([1e30, 0, 0]), &["node 2", "transform"]),
        ("/nodes/4/camera", json!(77), &["node 4 \"main\"", "camera 77"]),
        ("/skins/0/joints", json!([0]), &["mesh 0", "joint 1"]),
        (
            "/meshes/0/primitives/0/attributes/POSITION",
            json!(77),
            &["mesh 0 \"ramp\", primitive 0", "accessor 77"],
        ),
        ("/meshes/0/primitives/0/indices", json!(0), &["primitive 0", "unsigned integer"]),
        ("/meshes/0/primitives/1/mode", json!(4), &["primitive 1", "whole triangles"]),
        ("/meshes/0/primitives/1/mode", json!(9), &["primitive 1", "mode"]),
        ("/meshes/0/primitives/1/material", json!(77), &["mesh 0", "material 77"]),
        ("/accessors/1/count", json!(3), &["NORMAL", "3 elements where 4"]),
        ("/accessors/1/type", json!("VEC2"), &["NORMAL", "2 components"]),
        ("/accessors/0/byteOffset", json!(4), &["POSITION", "accessor 0", "48 bytes"]),
        ("/accessors/0/componentType", json!(5130), &["accessors[0].componentType"]),
        ("/accessors/8/sparse/indices/bufferView", json!(5), &["morph target 0", "sparse index"]),
        ("/bufferViews/0/byteLength", json!(1e9), &["buffer view 0"]),
        ("/bufferViews/0/byteStride", json!(4), &["accessor 0", "stride"]),
        ("/textures/0/source", json!(77), &["material 0 \"leaves\"", "texture 0", "image 77"]),
        ("/textures/0/sampler", json!(77), &["texture 0", "sampler 77"]),
        ("/images/0/bufferView", json!(0), &["image 0", "PNG"]),
        ("/images", json!([{ "uri": "absent.png" }, { "bufferView": 12 }]), &["image 0", "absent.png"]),
        ("/buffers/0/uri", json!("absent.bin"), &["buffer 0", "absent.bin"]),
        ("/buffers/0/uri", json!("."), &["buffer 0", "not a regular file"]),
        ("/buffers/0/uri", json!("data:;base64,!!"), &["buffer 0", "base64"]),
        ("/buffers/0/uri", json!("https://example.invalid/a.bin"), &["buffer 0", "not a local file"]),
        ("/buffers/0/uri", json!(r"\\example.invalid\a.bin"), &["buffer 0", "not a local file"]),
    ];
    let file = samples::everything();
    for (pointer, value, words) in cases {
        with(&file, pointer, value.clone()).assert_refused(words);
    }
}

#[test]
fn bad_numbers_in_buffers_are_refused() {
    let mut file = File::triangle();
    let indices = file.indices(&[0, 1, 3]);
    with(&file, "/meshes/0/primitives/0/indices", json!(indices)).assert_refused(&["primitive 0", "index 3"]);

    let broken = file.floats(&[[0.0; 3], [f32::NAN; 3], [1.0; 3]]);
    with(&file, "/meshes/0/primitives/0/attributes/POSITION", json!(broken))
        .assert_refused(&["vertex 1", "NaN"]);
    for attribute in ["TRANSLATION", "SCALE"] {
        let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { attribute: broken } } });
        with(&file, "/nodes/0/extensions", instancing).assert_refused(&["node 0", "instance 1", "NaN"]);
    }
}

#[test]
fn what_is_not_a_whole_gltf_file_is_named_for_what_it_is() {
    let file = File::textured(&png(&[[9; 4]; 64]));
    let (whole, text) = (file.glb(), file.json.to_string());
    for length in 4..whole.len() {
        assert_refused(load_with(&whole[..length], &[]), &["truncated"]);
    }
    let cases: [(&[u8], &str); 6] = [
        (b"", "empty"),
        (LFS_POINTER, "Git LFS"),
        (b"<html>", "not glTF"),
        (b"{}", "not glTF"),
        (b"\xff\xfe{\0}\0", "UTF-16"),
        (&text.as_bytes()[..90], "truncated"),
    ];
    for (bytes, word) in cases {
        assert_refused(load_with(bytes, &[]), &[word]);
    }

    let buffer = with(&file, "/buffers/0/uri", json!("part")).glb();
    let image = with(&file, "/images", json!([{ "uri": "part" }])).glb();
    for (model, whole) in [(buffer, file.binary), (image, png(&[[9; 4]; 64]))] {
        assert_refused(load_with(&model, &[("part", LFS_POINTER)]), &["part", "Git LFS"]);
        assert_refused(load_with(&model, &[("part", &whole[..50])]), &["part", "truncated"]);
    }
}

#[test]
fn a_jpeg_with_too_little_data_is_refused() {
    let noise = image::RgbImage::from_fn(64, 64, |x, y| image::Rgb([(x * y) as u8; 3]));
    let plain = encode(noise, image::ImageFormat::Jpeg);
    let thumbnail = [0xff, 0xe1, 0, 6, 0xff, 0xd8, 0xff, 0xd9];
    let mut whole = [&plain[..2], &thumbnail, &plain[2..]].concat();
    assert_eq!(File::textured(&[&whole[..], b"trailer"].concat()).load().images[0].width(), 64);
    File::textured(&whole[..whole.len() - 100]).assert_refused(&["image 0", "truncated"]);

    let frame = whole.windows(2).position(|pair| pair == [0xff, 0xc0]).unwrap();
    whole[frame + 5..][..4].copy_from_slice(&[16_000_u16.to_be_bytes(); 2].concat());
    File::textured(&whole).assert_refused(&["image 0", "truncated"]);
}

#[test]
fn huge_counts_are_refused_before_they_are_allocated() {
    let mut file = File::triangle();
    let implicit = |count: u32| json!([{ "componentType": F32, "type": "VEC3", "count": count }]);
    with(&file, "/accessors", implicit(3_000_000_000)).assert_refused(&["vertices", "limit"]);
    with(&file, "/accessors", implicit(90_000_000)).assert_refused(&["accessor 0", "limit"]);

    let many = file.add("accessors", implicit(16_000_001)[0].take());
    let node = json!({ "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": many } } } });
    file.root(node.clone());
    file.root(node);
    file.assert_refused(&["32000003 instances", "limit of 32000000"]);

    let view = "/bufferViews/0/extensions/EXT_meshopt_compression";
    let packed = samples::meshopt("TRIANGLES");
    with(&packed, &format!("{view}/count"), json!(4e9)).assert_refused(&["compressed", "limit"]);
    with(&packed, &format!("{view}/count"), json!(1e8)).assert_refused(&["buffer view 0", "cannot hold"]);
    with(&packed, &format!("{view}/byteStride"), json!(3)).assert_refused(&["buffer view 0", "cannot hold"]);
}

#[test]
fn sharing_cannot_multiply_a_small_file() {
    let mut nodes = File::triangle();
    for child in 0..200 {
        nodes.add("nodes", json!({ "children": [child, child] }));
    }
    with(&nodes, "/scenes/0/nodes", json!([200])).assert_refused(&["paths to nodes", "limit"]);

    let mut primitives = File::new();
    let positions = primitives.floats(&vec![[0.0; 3]; 90_000]);
    for _ in 0..5000 {
        primitives.draw(json!({ "attributes": { "POSITION": positions } }));
    }
    primitives.assert_refused(&["vertices", "limit"]);
}

#[test]
fn oversized_images_are_refused_by_their_headers() {
    File::textured(&png(&[[0; 4]; 16_385])).assert_refused(&["image 0", "16385x1"]);

    let patched = |offset: usize, words: [u32; 2]| {
        let mut bytes = samples::ktx2([0; 4]);
        bytes[offset..offset + 8].copy_from_slice(bytemuck::cast_slice(&words));
        bytes
    };
    File::textured(&patched(20, [60_000; 2])).assert_refused(&["image 0", "60000x60000"]);
    File::textured(&patched(80, [u32::MAX; 2])).assert_refused(&["image 0", "truncated"]);
    File::textured(&patched(96, [0, 99])).assert_refused(&["image 0", "unpacks to more"]);

    let mut file = File::triangle();
    for _ in 0..9 {
        let texture = file.texture(&patched(20, [16_384; 2]));
        let material = file.add("materials", json!({ "emissiveTexture": { "index": texture } }));
        file.draw(json!({ "attributes": { "POSITION": 0 }, "material": material }));
    }
    file.assert_refused(&["decoded images", "9.0 GiB"]);
}
