//! Which tiles of a tileset are loaded.

use crate::support::{Folder, with_warnings};
use crate::tiles_files::*;
use serde_json::{Value, json};
use snowcity::glam::{DMat4, DVec3};

/// It holds `1.glb` to `5.glb`, each a marker of that height.
fn folder_of_markers() -> Folder {
    let folder = Folder::new();
    (1..=5).for_each(|height| folder.write(&format!("{height}.glb"), marker(height)));
    folder
}

fn parent(uri: &str, refine: Option<&str>, children: Value) -> Value {
    json!({ "content": { "uri": uri }, "refine": refine, "children": children })
}

#[test]
fn replace_keeps_the_finest_level_and_add_keeps_all() {
    let folder = folder_of_markers();
    for (refine, expected) in [("REPLACE", vec![3, 4]), ("ADD", vec![1, 2, 3, 4]), ("add", vec![1, 2, 3, 4])]
    {
        let inheriting = parent("2.glb", None, json!([{ "children": [leaf("3.glb")] }]));
        let over_nothing = parent("4.glb", None, json!([{}]));
        let root = parent("1.glb", Some(refine), json!([inheriting, over_nothing]));
        assert_eq!(markers(&load_root(&folder, root).unwrap()), expected, "{refine}");
    }
}

#[test]
fn external_tilesets_replace_their_parents_and_inherit_their_transforms() {
    let folder = folder_of_markers();
    let mut inner = leaf("../2.glb");
    inner["transform"] = json!(DMat4::from_translation(DVec3::Z * 10.0).to_cols_array());
    folder.write("sub/inner", tileset(inner));
    let mut root = parent("1.glb", Some("REPLACE"), json!([leaf("sub/inner")]));
    root["transform"] = json!(DMat4::from_scale(DVec3::splat(3.0)).to_cols_array());
    let scene = load_root(&folder, root).unwrap();
    assert_eq!(markers(&scene), [3 * (10 + 2)]);
    assert_eq!(scene.place.origin, None);
    assert_eq!(scene.sources, ["sub/../2.glb", "sub/inner", "tileset.json"].map(|name| folder.path(name)));
    assert!(scene.outside_files.is_empty());
}

#[test]
fn a_parent_stands_in_for_children_that_are_all_missing() {
    let folder = folder_of_markers();
    let root = parent("1.glb", Some("REPLACE"), json!([leaf("a.b3dm"), leaf("b.b3dm"), leaf("c.json")]));
    let (scene, warnings) = with_warnings(|| load_root(&folder, root));
    assert_eq!(markers(&scene.unwrap()), [1]);
    assert!(matches!(&warnings[..], [only] if only.contains("and 2 more")), "{warnings:?}");
}

#[test]
fn old_spellings_queries_and_gzip_are_read() {
    let folder = folder_of_markers();
    folder.write("two words.b3dm", gzip(&b3dm(json!({}), &marker(6))));
    let root = json!({
        "refine": "add",
        "content": { "url": "1.glb?v=2" },
        "children": [
            { "contents": [{ "uri": "2.glb" }, { "uri": "two%20words.b3dm" }], "children": null },
            { "extensions": { "3DTILES_multiple_contents": { "content": [{ "uri": "3.glb" }] } } },
        ],
    });
    let text = format!("\u{feff}{}", json!({ "asset": { "version": "0.0" }, "root": root }));
    assert_eq!(markers(&folder.load("tileset.json", gzip(text.as_bytes()), &[]).unwrap()), [1, 2, 3, 6]);
}

#[test]
fn a_quadtree_follows_its_bits_into_child_subtrees() {
    let folder = Folder::new();
    // Bit 0 is the root. Bit 1 + 2 is x = 0, y = 1, and its child 1 has the Morton index 2 * 4 + 1.
    let top = json!({
        "buffers": [{ "byteLength": 4 }],
        "bufferViews": [
            { "buffer": 0, "byteLength": 1 },
            { "buffer": 0, "byteOffset": 1, "byteLength": 1 },
            { "buffer": 0, "byteOffset": 2, "byteLength": 2 },
        ],
        "tileAvailability": { "bitstream": 0 },
        "contentAvailability": [{ "bitstream": 1 }],
        "childSubtreeAvailability": { "bitstream": 2 },
    });
    folder.write("0-0-0-0.subtree", subtree(top, &[0b1101, 0b1100, 0, 0b10]));
    let all = json!({ "constant": 1 });
    let below =
        json!({ "tileAvailability": all, "contentAvailability": [all], "childSubtreeAvailability": all });
    folder.write("2-1-2-0.subtree", below.to_string());
    for (height, name) in (1..).zip(["1-1-0-0.glb", "1-0-1-0.glb", "2-1-2-0.glb"]) {
        folder.write(name, marker(height));
    }

    let mut root = implicit_root("QUADTREE", 2, 3);
    let (scene, warnings) = with_warnings(|| load_root(&folder, root.clone()));
    assert_eq!((markers(&scene.unwrap()), warnings), (vec![1, 2, 3], vec![]));
    root["refine"] = json!("REPLACE");
    assert_eq!(markers(&load_root(&folder, root).unwrap()), [1, 3]);
}

#[test]
fn an_octree_is_read_in_the_form_of_the_first_extension() {
    let folder = Folder::new();
    let top = json!({
        "buffers": [{ "uri": "bits.bin", "byteLength": 2 }],
        "bufferViews": [{ "buffer": 0, "byteOffset": 0, "byteLength": 2 }],
        "tileAvailability": { "constant": 1 },
        "extensions": {
            "3DTILES_multiple_contents": { "contentAvailability": [{ "bufferView": 0 }, { "constant": 0 }] },
        },
        "childSubtreeAvailability": { "constant": 0 },
    });
    folder.write("top.subtree", subtree(top, &[]));
    // Children 5 and 7, after the root.
    folder.write("bits.bin", (1_u16 << 6 | 1 << 8).to_le_bytes());
    folder.write("1/101.glb", marker(1));
    folder.write("1/111.glb", marker(2));
    let root = json!({ "extensions": {
        "3DTILES_multiple_contents": { "content": [{ "uri": "{level}/{x}{y}{z}.glb" }, { "uri": "none.glb" }] },
        "3DTILES_implicit_tiling": {
            "subdivisionScheme": "OCTREE", "subtreeLevels": 2, "maximumLevel": 1, "subtrees": { "uri": "top.subtree" },
        },
    } });
    let (scene, warnings) = with_warnings(|| load_root(&folder, root));
    assert_eq!((markers(&scene.unwrap()), warnings), (vec![1, 2], vec![]));
}

#[test]
fn credits_come_from_tilesets_and_models_once_each() {
    let folder = Folder::new();
    for (name, copyright) in [("a.glb", "Survey; Town"), ("b.glb", "Town")] {
        folder.write(name, glb_with(&AXES, json!({ "asset": { "version": "2.0", "copyright": copyright } })));
    }
    let html = "<a href=\"x\">&copy; Maps &amp;\n More</a>";
    let text = json!({
        "asset": { "version": "1.1", "extras": { "cesium": { "credits": [{ "html": html }] } } },
        "root": { "children": [leaf("a.glb"), leaf("b.glb")] },
    });
    let scene = folder.load("tileset.json", text.to_string(), &[]).unwrap();
    assert_eq!(scene.place.credits, ["© Maps & More", "Survey", "Town"]);
    assert_eq!(scene.place.buildings, None);
    assert_eq!(scene.materials.iter().filter(|material| material.name == "Wall").count(), 1);
}

#[test]
fn a_tile_from_another_folder_is_not_passed_on() {
    let folder = folder_of_markers();
    let scene = folder.load("set/tileset.json", tileset(leaf("../1.glb")), &[]).unwrap();
    assert!(matches!(&scene.outside_files[..], [only] if only.path.ends_with("1.glb")));
}
