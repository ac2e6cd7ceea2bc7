//! Tilesets that are broken, or built to exhaust the machine.

use crate::mutation::survives_damage;
use crate::support::{Folder, assert_refused, with_warnings};
use crate::tiles_files::*;
use serde_json::json;
use snowcity::glam::DVec3;

#[test]
fn bad_tiles_among_good_ones_get_one_warning() {
    let folder = Folder::new();
    folder.write("good.glb", marker(1));
    folder.write("page.b3dm", "<html>404</html>");
    folder.write("bad.glb", glb_with(&AXES, json!({ "nodes": [{ "mesh": 9 }] })));
    let children = ["good.glb", "page.b3dm", "bad.glb", "missing.glb"].map(leaf);
    let (scene, warnings) = with_warnings(|| load_root(&folder, json!({ "children": children })));
    assert_eq!(markers(&scene.unwrap()), [1]);
    assert!(matches!(&warnings[..], [only] if only.contains("and 2 more")), "{warnings:?}");
    assert_refused(load_root(&folder, leaf("bad.glb")), &["bad.glb", "mesh 9"]);
}

#[test]
fn truncated_files_are_refused() {
    let folder = Folder::new();
    folder.write("good.glb", marker(1));
    let tile = b3dm(json!({}), &marker(2));
    let files = [
        ("a.b3dm", tile.clone()),
        ("a.cmpt", cmpt(&[&tile])),
        ("a.glb", marker(2)),
        ("packed.b3dm", gzip(&tile)),
        ("a.json", tileset(leaf("good.glb")).into_bytes()),
    ];
    for (name, bytes) in files {
        folder.write(name, &bytes[..bytes.len() / 2]);
        let root = json!({ "children": [leaf("good.glb"), leaf(name)] });
        assert_refused(load_root(&folder, root), &[name, "truncated"]);
    }
}

#[test]
fn remote_uris_are_refused_wherever_they_are() {
    const URI: &str = "https://example.invalid/a";
    let folder = Folder::new();
    folder.write("good.glb", marker(1));
    folder.write("image.glb", glb_with(&AXES, json!({ "images": [{ "uri": URI }] })));
    let positions = [("POSITION", floats(&[DVec3::ZERO]))];
    folder.write("a.i3dm", i3dm(json!({ "INSTANCES_LENGTH": 1 }), &positions, URI.as_bytes()));
    for uri in [URI, "image.glb", "a.i3dm"] {
        let root = json!({ "children": [leaf("good.glb"), leaf(uri)] });
        assert_refused(load_root(&folder, root), &[URI, "nothing is downloaded"]);
    }
}

#[test]
fn cycles_and_diamonds_of_tilesets_are_refused() {
    let folder = Folder::new();
    folder.write("sub/back.json", tileset(leaf("../tileset.json")));
    assert_refused(load_root(&folder, leaf("sub/back.json")), &["back.json", "cycle"]);

    folder.write("40.json", tileset(json!({})));
    for level in 0..40 {
        let next = leaf(&format!("{}.json", level + 1));
        folder.write(&format!("{level}.json"), tileset(json!({ "children": [next, next] })));
    }
    assert_refused(load_root(&folder, leaf("0.json")), &["40.json", "references", "limit"]);
}

#[test]
fn a_huge_implicit_tree_is_refused() {
    let folder = Folder::new();
    folder.write("0-0-0-0.subtree", json!({ "tileAvailability": { "constant": 1 } }).to_string());
    assert_refused(load_root(&folder, implicit_root("OCTREE", 20, 20)), &["tiles", "limit", "place.radius"]);
    assert_refused(load_root(&folder, implicit_root("OCTREE", 99, 20)), &["levels of a subtree"]);
}

#[test]
fn bombs_of_gzip_and_of_composites_are_refused() {
    let folder = Folder::new();
    assert_refused(folder.load("a.b3dm", gzip(&vec![0; 9 << 20]), &[]), &["gzip", "limit"]);
    let nested = (0..20).fold(pnts(), |inner, _| cmpt(&[&inner]));
    assert_refused(folder.load("a.cmpt", nested, &[]), &["composites", "deep"]);
}

#[test]
fn what_is_not_supported_is_named() {
    let folder = Folder::new();
    let mut old_model = marker(1);
    old_model[4] = 1;
    assert_refused(folder.load("a.b3dm", b3dm(json!({}), &old_model), &[]), &["glTF 1.0"]);
    let text = json!({ "extensionsRequired": ["3DTILES_content_voxels"], "root": {} }).to_string();
    assert_refused(folder.load("tileset.json", text, &[]), &["3DTILES_content_voxels"]);
    assert_refused(folder.load("tileset.json", "{}", &[]), &["`root` is missing"]);
}

#[test]
fn every_kind_of_file_survives_damage() {
    let folder = Folder::new();
    let table = json!({
        "INSTANCES_LENGTH": 3,
        "EAST_NORTH_UP": true,
        "QUANTIZED_VOLUME_OFFSET": [0, 0, 0],
        "QUANTIZED_VOLUME_SCALE": [9, 9, 9],
    });
    let columns = |names: [&'static str; 3]| names.map(|name| (name, floats(&AXES)));
    let plain = columns(["POSITION", "SCALE", "SCALE_NON_UNIFORM"]);
    let packed = columns(["POSITION_QUANTIZED", "NORMAL_UP_OCT32P", "NORMAL_RIGHT_OCT32P"]);
    let batched = b3dm(json!({ "RTC_CENTER": [1, 2, 3] }), &marker(1));
    folder.write("a.b3dm", &batched);
    folder.write("packed.b3dm", gzip(&batched));
    folder.write("a.i3dm", i3dm(table.clone(), &plain, b"0-0-0-0.glb"));
    folder.write("a.cmpt", cmpt(&[&pnts(), &i3dm(table, &packed, b"0-0-0-0.glb")]));
    folder.write("0-0-0-0.glb", marker(2));
    let top = json!({
        "buffers": [{ "byteLength": 1 }],
        "bufferViews": [{ "buffer": 0, "byteOffset": 0, "byteLength": 1 }],
        "tileAvailability": { "constant": 1 },
        "contentAvailability": [{ "bitstream": 0 }],
        "childSubtreeAvailability": { "constant": 0 },
    });
    folder.write("0-0-0-0.subtree", subtree(top, &[1]));
    let mut implicit = implicit_root("QUADTREE", 2, 2);
    implicit["boundingVolume"] = json!({ "box": [0, 0, 0, 50, 0, 0, 0, 50, 0, 0, 0, 50] });
    let root = json!({
        "boundingVolume": { "region": [-0.00001, -0.00001, 0.00001, 0.00001, 0, 50] },
        "transform": [0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 6_378_137, 0, 0, 1],
        "children": [implicit, leaf("a.b3dm"), leaf("packed.b3dm"), leaf("a.i3dm"), leaf("a.cmpt")],
    });
    folder.write("tileset.json", tileset(root));
    folder.write("part.toml", "[[model]]\nfile = 'tileset.json'\n[place]\nradius = 100");

    for victim in ["tileset.json", "0-0-0-0.subtree", "a.b3dm", "packed.b3dm", "a.i3dm", "a.cmpt"] {
        survives_damage(&folder, "part.toml", victim);
    }
    survives_damage(&folder, "a.i3dm", "a.i3dm");
}
