//! Writes the files of 3D Tiles, and measures what is loaded from them.

use crate::support::{Folder, faces};
use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};
use snowcity::glam::DVec3;
use snowcity::{Result, Scene};
use std::io::Write;

/// Its corners are 1, 2 and 3 m along x, y and z, so they tell how it is turned.
pub const AXES: [DVec3; 3] = [DVec3::X, DVec3::new(0.0, 2.0, 0.0), DVec3::new(0.0, 0.0, 3.0)];

/// From the Z-up coordinates of tiles to those of glTF and of a scene.
pub fn y_up(point: DVec3) -> DVec3 {
    DVec3::new(point.x, point.z, -point.y)
}

pub fn floats(points: &[DVec3]) -> Vec<u8> {
    points.iter().flat_map(|point| point.as_vec3().to_array()).flat_map(f32::to_le_bytes).collect()
}

/// A magic word, a version, the length of it all, more `words`, and `sections`.
fn container(magic: &[u8; 4], version: usize, words: &[usize], sections: &[&[u8]]) -> Vec<u8> {
    let body = sections.concat();
    let length = 12 + 4 * words.len() + body.len();
    let header = [version, length].into_iter().chain(words.iter().copied());
    magic.iter().copied().chain(header.flat_map(|word| (word as u32).to_le_bytes())).chain(body).collect()
}

/// Triangles with these Z-up `corners`. The top-level keys of `changes` replace those of the JSON.
pub fn glb_with(corners: &[DVec3], changes: Value) -> Vec<u8> {
    let binary = floats(&corners.iter().copied().map(y_up).collect::<Vec<_>>());
    let mut document = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "name": "Wall" }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": corners.len(), "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": binary.len() }],
        "buffers": [{ "byteLength": binary.len() }],
    });
    document.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let text = document.to_string();
    let binary_length = (binary.len() as u32).to_le_bytes();
    container(b"glTF", 2, &[text.len()], &[b"JSON", text.as_bytes(), &binary_length, b"BIN\0", &binary])
}

pub fn glb(corners: &[DVec3]) -> Vec<u8> {
    glb_with(corners, json!({}))
}

/// A level triangle, which [`markers`] knows by its height.
pub fn marker(height: u32) -> Vec<u8> {
    glb(&[DVec3::ZERO, DVec3::X, DVec3::Y].map(|corner| corner.with_z(height.into())))
}

/// A b3dm of any version: `words` are the rest of its header.
pub fn b3dm_of(words: &[usize], sections: &[&[u8]]) -> Vec<u8> {
    container(b"b3dm", 1, words, sections)
}

/// Nothing in it is aligned.
pub fn b3dm(table: Value, model: &[u8]) -> Vec<u8> {
    let text = table.to_string();
    b3dm_of(&[text.len(), 0, 3, 0], &[text.as_bytes(), b"{} ", model])
}

/// `model` is a glb or a URI.
pub fn i3dm(mut table: Value, columns: &[(&str, Vec<u8>)], model: &[u8]) -> Vec<u8> {
    let mut binary = Vec::new();
    for (name, bytes) in columns {
        table[name] = json!({ "byteOffset": binary.len() });
        binary.extend(bytes);
    }
    let text = table.to_string();
    let is_embedded = model.starts_with(b"glTF");
    container(
        b"i3dm",
        1,
        &[text.len(), binary.len(), 0, 0, is_embedded.into()],
        &[text.as_bytes(), &binary, model],
    )
}

pub fn cmpt(tiles: &[&[u8]]) -> Vec<u8> {
    container(b"cmpt", 1, &[tiles.len()], tiles)
}

pub fn pnts() -> Vec<u8> {
    container(b"pnts", 1, &[0; 4], &[])
}

pub fn subtree(json: Value, binary: &[u8]) -> Vec<u8> {
    let text = json.to_string();
    let lengths = [text.len(), binary.len()].map(|length| (length as u64).to_le_bytes());
    [b"subt", &1_u32.to_le_bytes()[..], lengths.as_flattened(), text.as_bytes(), binary].concat()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn leaf(uri: &str) -> Value {
    json!({ "content": { "uri": uri } })
}

pub fn tileset(root: Value) -> String {
    json!({ "asset": { "version": "1.1" }, "geometricError": 100, "root": root }).to_string()
}

/// The root of an implicit tree with the contents `LEVEL-X-Y-Z.glb` and subtrees that are named alike.
pub fn implicit_root(scheme: &str, subtree_levels: u32, levels: u32) -> Value {
    let mut root = leaf("{level}-{x}-{y}-{z}.glb");
    root["refine"] = json!("ADD");
    root["implicitTiling"] = json!({
        "subdivisionScheme": scheme,
        "subtreeLevels": subtree_levels,
        "availableLevels": levels,
        "subtrees": { "uri": "{level}-{x}-{y}-{z}.subtree" },
    });
    root
}

pub fn load_root(folder: &Folder, root: Value) -> Result<Scene> {
    folder.load("tileset.json", tileset(root), &[])
}

/// The corners of all triangles but those of added ground.
pub fn corners(scene: &Scene) -> Vec<DVec3> {
    faces(scene).filter(|face| !face.is_surroundings).flat_map(|face| face.corners).collect()
}

/// The height of each triangle, sorted.
pub fn markers(scene: &Scene) -> Vec<u32> {
    let mut heights: Vec<u32> =
        corners(scene).iter().step_by(3).map(|corner| corner.y.round() as u32).collect();
    heights.sort_unstable();
    heights
}

/// Asserts that the scene's corners are the `expected` ones, in order, to a millimetre.
#[track_caller]
pub fn assert_corners(scene: &Scene, expected: impl IntoIterator<Item = DVec3>) {
    let (found, expected) = (corners(scene), Vec::from_iter(expected));
    let are_near = found.iter().zip(&expected).all(|(a, b)| a.distance(*b) < 1e-3);
    assert!(found.len() == expected.len() && are_near, "{found:?}\nis not\n{expected:?}");
}
