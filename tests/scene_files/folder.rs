//! A temporary folder with a small model in it.

use base64::prelude::*;
use serde_json::{Value, json};
use snowcity::glam::{DVec3, Vec3};
use snowcity::scene::Image;
use snowcity::{Error, Result, Scene};
use std::path::PathBuf;

/// The corners of the model's one triangle.
pub const CORNERS: [Vec3; 3] = [Vec3::X, Vec3::new(0.0, 2.0, 0.0), Vec3::new(0.0, 0.0, 3.0)];
/// A scene file that places the model by `lots.csv`.
pub const PLACED: &str = "[[model]]\nfile = 'sail.gltf'\ninstances = 'lots.csv'\n";

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// Holds `sail.gltf`, which has the material `Roof` and the camera `main`, and its texture `paint.png`.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        Image::from_pixel(2, 2, [200, 100, 50, 255].into()).save(folder.path("paint.png")).unwrap();
        folder.model("sail.gltf", json!({ "mesh": 0 }));
        folder
    }

    /// Writes the model with `node` placing its mesh.
    pub fn model(&self, name: &str, node: Value) {
        let data = BASE64_STANDARD.encode(bytemuck::bytes_of(&CORNERS));
        let gltf = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0, 1] }],
            "nodes": [node, { "name": "main", "camera": 0, "translation": [0, 1, 10] }],
            "cameras": [{ "name": "lens", "type": "perspective", "perspective": { "yfov": 1.0, "znear": 0.1 } }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
            "materials": [{ "name": "Roof", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
            "textures": [{ "source": 0 }],
            "images": [{ "uri": "../".repeat(name.matches('/').count()) + "paint.png" }],
            "accessors": [
                { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 2, 3] },
                { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2" },
            ],
            "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
            "buffers": [{ "byteLength": 36, "uri": format!("data:application/octet-stream;base64,{data}") }],
        });
        self.write(name, gltf.to_string());
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes `scene.toml` and loads it with these `--set` arguments.
    pub fn load(&self, toml: impl AsRef<[u8]>, sets: &[&str]) -> Result<Scene> {
        self.write("scene.toml", toml);
        Scene::load(Some(&self.path("scene.toml")), &strings(sets))
    }
}

pub fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.into()).collect()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Where an instance's triangle is, in absolute coordinates.
pub fn corners(scene: &Scene, instance: usize) -> [DVec3; 3] {
    CORNERS.map(|corner| {
        scene.origin + scene.instances[instance].scene_from_mesh.transform_point3(corner).as_dvec3()
    })
}

#[track_caller]
pub fn assert_near(actual: DVec3, expected: impl Into<DVec3>) {
    let expected = expected.into();
    assert!(actual.abs_diff_eq(expected, 1e-4), "{actual} is not {expected}");
}

/// Asserts an input error whose message holds each of `parts`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T>, parts: &[&str]) {
    let Err(Error::Input(message)) = result else { panic!("not refused: {parts:?}") };
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
    assert!(!message.contains(char::is_control), "{message:?} is unsafe to print");
}
