//! What each kind of tile holds, in coordinates that are not the Earth's.

use crate::support::{Folder, faces, with_warnings};
use crate::tiles_files::*;
use serde_json::{Value, json};
use snowcity::Scene;
use snowcity::glam::DVec3;

const CENTER: DVec3 = DVec3::new(10.0, 20.0, 30.0);

fn open(name: &str, bytes: Vec<u8>) -> Scene {
    Folder::new().load(name, bytes, &[]).unwrap()
}

fn shorts(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().copied().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_centre_may_be_in_the_json_in_the_binary_or_in_the_model() {
    let reference = json!({ "RTC_CENTER": { "byteOffset": 0 } }).to_string();
    let extension = json!({ "extensions": { "CESIUM_RTC": { "center": CENTER.to_array() } } });
    for tile in [
        b3dm(json!({ "RTC_CENTER": CENTER.to_array() }), &glb(&AXES)),
        b3dm_of(&[reference.len(), 12, 0, 0], &[reference.as_bytes(), &floats(&[CENTER]), &glb(&AXES)]),
        b3dm(json!({}), &glb_with(&AXES, extension)),
    ] {
        assert_corners(&open("a.b3dm", tile), AXES.map(|corner| y_up(CENTER + corner)));
    }
}

#[test]
fn both_legacy_headers_are_read() {
    let batch_table = br#"{"id":[0]}"#;
    for tile in [
        b3dm_of(&[1, batch_table.len()], &[batch_table, &marker(7)]),
        b3dm_of(&[0, 0], &[&marker(7)]),
        b3dm_of(&[batch_table.len(), 2, 1], &[batch_table, &[0; 2], &marker(7)]),
        b3dm_of(&[0, 0, 0], &[&marker(7)]),
    ] {
        assert_eq!(markers(&open("a.b3dm", tile)), [7]);
    }
}

#[test]
fn a_model_with_z_up_is_not_turned_but_keeps_its_centre() {
    let folder = Folder::new();
    let extension = json!({ "extensions": { "CESIUM_RTC": { "center": CENTER.to_array() } } });
    folder.write("a.glb", glb_with(&AXES, extension));
    let text = json!({ "asset": { "version": "1.0", "gltfUpAxis": "Z" }, "root": leaf("a.glb") });
    let scene = folder.load("tileset.json", text.to_string(), &[]).unwrap();
    assert_corners(&scene, AXES.map(y_up).map(|as_stored| y_up(CENTER + as_stored)));
}

#[test]
fn instances_are_scaled_then_turned_then_moved() {
    let table = json!({
        "INSTANCES_LENGTH": 1,
        "RTC_CENTER": CENTER.to_array(),
        "QUANTIZED_VOLUME_OFFSET": [1, 0, 0],
        "QUANTIZED_VOLUME_SCALE": [4, 10, 30],
    });
    let position = DVec3::new(1.0, 10.0, 10.0);
    let (right, up) = (DVec3::Y, DVec3::new(0.6, 0.0, -0.8));
    let plain =
        [("POSITION", floats(&[position])), ("NORMAL_RIGHT", floats(&[right])), ("NORMAL_UP", floats(&[up]))];
    // On the octahedron, `up` is (3, 0, -4) / 7. Folded out it is (1, 4 / 7), which is 11 / 14 of the range in y.
    let packed = [
        ("POSITION_QUANTIZED", shorts(&[0, 65535, 65535 / 3])),
        ("NORMAL_RIGHT_OCT32P", shorts(&[32768, 65535])),
        ("NORMAL_UP_OCT32P", shorts(&[65535, 51492])),
    ];
    let stretch = DVec3::new(1.0, 0.5, 1.5);
    let scales = [("SCALE", 2_f32.to_le_bytes().to_vec()), ("SCALE_NON_UNIFORM", floats(&[stretch]))];
    let turned = |it: DVec3| right * it.x + up * it.y + right.cross(up) * it.z;
    for columns in [plain, packed] {
        let scene = open("a.i3dm", i3dm(table.clone(), &[&columns[..], &scales].concat(), &glb(&AXES)));
        assert_corners(&scene, AXES.map(|corner| y_up(CENTER + position + turned(2.0 * stretch * corner))));
    }
}

#[test]
fn tiles_that_hold_or_name_one_model_share_its_mesh() {
    let folder = Folder::new();
    folder.write("tree.glb", marker(0));
    let row = |heights: [f64; 2], model: &[u8]| {
        let positions = floats(&heights.map(|height| DVec3::Z * height));
        i3dm(json!({ "INSTANCES_LENGTH": 2 }), &[("POSITION", positions)], model)
    };
    for models in [[b"tree.glb\0".to_vec(), b"./tree.glb  ".to_vec()], [marker(0), marker(0)]] {
        let tile = cmpt(&[&row([1.0, 2.0], &models[0]), &cmpt(&[&row([3.0, 4.0], &models[1])])]);
        let scene = folder.load("a.cmpt", tile, &[]).unwrap();
        assert_eq!(markers(&scene), [1, 2, 3, 4]);
        assert_eq!(scene.meshes.len() - scene.place.surroundings.len(), 1);
    }
}

#[test]
fn point_clouds_are_counted_in_one_warning() {
    let tile = cmpt(&[&pnts(), &b3dm(json!({}), &marker(1)), &pnts()]);
    let (scene, warnings) = with_warnings(|| open("a.cmpt", tile));
    assert_eq!(markers(&scene), [1]);
    let is_counted = |text: &str| text.contains("point clouds") && text.ends_with(": 2");
    assert!(matches!(&warnings[..], [only] if is_counted(only)), "{warnings:?}");
}

#[test]
fn a_tile_may_require_metadata_where_a_plain_model_may_not() {
    let model = glb_with(&AXES, json!({ "extensionsRequired": ["EXT_structural_metadata"] }));
    assert_corners(&open("a.b3dm", b3dm(json!({}), &model)), AXES.map(y_up));
    assert!(Scene::from_gltf_bytes(&model).is_err());
}

fn textured(image: &str) -> Value {
    json!({
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" },
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2" },
        ],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": image }],
    })
}

#[test]
fn a_lost_texture_costs_only_itself_and_equal_ones_are_shared() {
    let folder = Folder::new();
    let images = ["red.png", "copy.png", "missing.png", "broken.png"];
    for name in &images[..2] {
        image::RgbImage::from_pixel(2, 2, [255, 0, 0].into()).save(folder.path(name)).unwrap();
    }
    folder.write("broken.png", "no picture");
    let children = images.map(|image| {
        folder.write(&format!("{image}.glb"), glb_with(&AXES, textured(image)));
        leaf(&format!("{image}.glb"))
    });
    let (scene, warnings) = with_warnings(|| load_root(&folder, json!({ "children": children })).unwrap());
    let of_tiles = faces(&scene).filter(|face| !face.is_surroundings);
    let used: Vec<_> = of_tiles.map(|face| face.material.base_color_texture.map(|it| it.image)).collect();
    assert_eq!(used, [Some(0), Some(0), None, None]);
    let is_counted = |text: &str| text.contains("missing.png") && text.contains("and 1 more");
    assert!(matches!(&warnings[..], [only] if is_counted(only)), "{warnings:?}");
}
