//! Loads built files and looks at the result.

use crate::builder::File;
use serde_json::{Value, json};
use snowcity::glam::{DVec3, Vec3};
use snowcity::scene::Primitive;
use snowcity::{Error, Result, Scene};
use std::io::{Read, Seek};
use std::sync::Arc;

pub const NAME: &str = "model.glb";

/// Loads `bytes` from a folder that also holds the files `beside`.
pub fn load_with(bytes: &[u8], beside: &[(&str, &[u8])]) -> Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in beside.iter().chain([&(NAME, bytes)]) {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    Scene::from_gltf(folder.path().join(NAME))
}

/// Checks that `result` is a refusal that names the file and has all of `words`.
#[track_caller]
pub fn assert_refused(result: Result<Scene>, words: &[&str]) {
    match result {
        Err(Error::Input(message)) => {
            assert!(words.iter().chain([&NAME]).all(|word| message.contains(word)), "{words:?}: {message}");
        }
        other => panic!("{words:?} was not refused: {:?}", other.map(|scene| scene.triangle_count())),
    }
}

impl File {
    #[track_caller]
    pub fn load(&self) -> Scene {
        load_with(&self.glb(), &[]).unwrap()
    }

    /// The scene, and each line that was logged while it loaded.
    pub fn load_with_warnings(&self) -> (Scene, Vec<String>) {
        let log = Arc::new(tempfile::tempfile().unwrap());
        let subscriber = tracing_subscriber::fmt().with_writer(log.clone()).finish();
        // With one subscriber only, tracing would let other tests' threads switch the warnings off.
        let _second = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::new());
        let scene = tracing::subscriber::with_default(subscriber, || self.load());
        let (mut log, mut text) = (&*log, String::new());
        log.rewind().and_then(|()| log.read_to_string(&mut text)).unwrap();
        (scene, text.lines().map(String::from).collect())
    }

    #[track_caller]
    pub fn assert_refused(&self, words: &[&str]) {
        assert_refused(load_with(&self.glb(), &[]), words);
    }

    /// The first primitive of the first mesh.
    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn set_attribute(&mut self, name: &str, accessor: usize) {
        self.primitive()["attributes"][name] = json!(accessor);
    }

    pub fn set_material(&mut self, material: Value) {
        self.primitive()["material"] = json!(self.add("materials", material));
    }

    /// A triangle whose base colour is the image file `bytes`.
    pub fn textured(bytes: &[u8]) -> Self {
        let mut file = Self::triangle();
        let uvs = file.floats(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
        file.set_attribute("TEXCOORD_0", uvs);
        let texture = file.texture(bytes);
        file.set_material(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": texture } } }));
        file
    }
}

pub fn first(scene: &Scene) -> &Primitive {
    &scene.meshes[0].primitives[0]
}

/// The absolute position of every corner of every triangle of every instance.
pub fn corners(scene: &Scene) -> Vec<DVec3> {
    let mut corners = Vec::new();
    for instance in &scene.instances {
        for primitive in &scene.meshes[instance.mesh as usize].primitives {
            let place = |position: Vec3| {
                instance.scene_from_mesh.transform_point3(position).as_dvec3() + scene.origin
            };
            corners.extend(primitive.indices.iter().map(|&index| place(primitive.positions[index as usize])));
        }
    }
    corners
}

#[track_caller]
pub fn assert_corners(scene: &Scene, expected: &[[f64; 3]]) {
    let found = corners(scene);
    let near = found.iter().zip(expected).all(|(found, &expected)| found.abs_diff_eq(expected.into(), 1e-4));
    assert!(near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

/// The same `cases` on every run, unless `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for others.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    let config =
        proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() };
    proptest::test_runner::contextualize_config(config)
}
