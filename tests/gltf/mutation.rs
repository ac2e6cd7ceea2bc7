//! Mutates valid files. Each result must be refused, or be a scene that is safe to give to the GPU.
//!
//! For a long run, set `PROPTEST_CASES`, and `SNOWCITY_CORPUS` to a folder of small `.glb` files.

use crate::builder::*;
use crate::samples;
use crate::support::*;
use base64::Engine;
use image::{ImageFormat, Rgb, RgbImage};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use snowcity::{Error, Scene};
use std::sync::LazyLock;

static SEEDS: LazyLock<Vec<File>> = LazyLock::new(|| {
    let noise = || RgbImage::from_fn(9, 9, |x, y| Rgb([x * 28, y * 28, x * y * 3].map(|value| value as u8)));
    let images =
        [encode(noise(), ImageFormat::Jpeg), encode(noise(), ImageFormat::WebP), samples::ktx2([9; 4])];
    let mut seeds = vec![samples::everything(); 5];
    seeds.extend([samples::meshopt("TRIANGLES"), samples::meshopt("INDICES"), samples::draco()]);
    seeds.extend(images.map(|bytes| File::textured(&bytes)));
    for entry in
        std::env::var_os("SNOWCITY_CORPUS").into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap())
    {
        let bytes = std::fs::read(entry.unwrap().path()).unwrap();
        let parts = gltf::Glb::from_slice(&bytes).unwrap();
        seeds.push(File {
            json: serde_json::from_slice(&parts.json).unwrap(),
            binary: parts.bin.unwrap().into(),
        });
    }
    seeds
});

#[derive(Clone, Debug)]
enum Mutation {
    Set(Index, Value),
    /// Moves a number by a little.
    Nudge(Index, i8),
    Remove(Index),
    /// Copies one part of the JSON over another.
    Copy(Index, Index),
    /// Overwrites bytes of the buffer.
    Write(Index, Vec<u8>),
}

fn mutation() -> impl Strategy<Value = Mutation> {
    let odd = json!([
        -1,
        0.5,
        1e-40,
        255,
        65536,
        1e6,
        2147483647,
        4294967295_u32,
        1e19,
        1e39,
        -1e300,
        5120,
        5121,
        5122,
        5123,
        5125,
        5126,
        null,
        true,
        "",
        "SCALAR",
        "VEC4",
        "MAT4",
        "BLEND",
        "INDICES",
        "COLOR",
        [],
        {},
        [0, 0, 0],
        [0, 0, 0, 0],
    ]);
    let value =
        prop_oneof![(0..12).prop_map(Value::from), prop::sample::select(odd.as_array().unwrap().clone())];
    let floats = prop::sample::select(vec![f32::NAN, f32::INFINITY, f32::MAX, 1e11, 1e-40, 0.0]);
    let bytes =
        prop_oneof![prop::collection::vec(any::<u8>(), 1..3), floats.prop_map(|at| at.to_le_bytes().into())];
    let at = any::<Index>;
    prop_oneof![
        3 => (at(), value).prop_map(|(at, value)| Mutation::Set(at, value)),
        2 => (at(), -4..=4_i8).prop_map(|(at, by)| Mutation::Nudge(at, by)),
        1 => at().prop_map(Mutation::Remove),
        1 => (at(), at()).prop_map(|(from, to)| Mutation::Copy(from, to)),
        4 => (at(), bytes).prop_map(|(at, bytes)| Mutation::Write(at, bytes)),
    ]
}

/// A JSON pointer to each part of `value`.
fn pointers(value: &Value, here: String, all: &mut Vec<String>) {
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, part)| pointers(part, format!("{here}/{key}"), all))
        }
        Value::Array(items) => {
            items.iter().zip(0..).for_each(|(part, i)| pointers(part, format!("{here}/{i}"), all))
        }
        _ => {}
    }
    all.push(here);
}

fn mutate(file: &mut File, mutation: Mutation) {
    let mut all = Vec::new();
    pointers(&file.json, String::new(), &mut all);
    let json = &mut file.json;
    match mutation {
        Mutation::Set(at, value) => *json.pointer_mut(at.get::<String>(&all)).unwrap() = value,
        Mutation::Nudge(at, by) => {
            let part = json.pointer_mut(at.get::<String>(&all)).unwrap();
            if let Some(number) = part.as_f64() {
                *part = json!(number + f64::from(by));
            }
        }
        Mutation::Remove(at) => {
            let (parent, key) = at.get::<String>(&all).rsplit_once('/').unwrap_or_default();
            match (json.pointer_mut(parent).unwrap(), key.parse()) {
                (Value::Object(members), _) => drop(members.remove(key)),
                (Value::Array(items), Ok(index)) => drop(items.remove(index)),
                _ => {}
            }
        }
        Mutation::Copy(from, to) => {
            *json.pointer_mut(to.get::<String>(&all)).unwrap() =
                json.pointer(from.get::<String>(&all)).unwrap().clone()
        }
        Mutation::Write(at, bytes) => {
            let start = at.index(file.binary.len()) / bytes.len() * bytes.len();
            file.binary[start..].iter_mut().zip(bytes).for_each(|(old, new)| *old = new);
        }
    }
}

/// What the renderer relies on.
fn assert_sound(scene: &Scene) {
    assert!(scene.origin.is_finite());
    assert!(scene.cameras.iter().all(|camera| camera.eye.is_finite() && camera.rotation.is_normalized()));
    assert!(
        scene
            .instances
            .iter()
            .all(|at| at.scene_from_mesh.is_finite() && (at.mesh as usize) < scene.meshes.len())
    );
    for part in scene.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        let count = part.positions.len();
        assert!(
            part.indices.len().is_multiple_of(3)
                && part.indices.iter().all(|&index| (index as usize) < count)
        );
        let lengths =
            [part.normals.len(), part.tangents.len(), part.uv0.len(), part.uv1.len(), part.colors.len()];
        assert!(lengths.iter().all(|&length| length == 0 || length == count));
        assert!(
            part.positions.iter().all(|at| at.is_finite())
                && part.normals.iter().all(|at| at.is_normalized())
        );
        assert!(part.uv0.iter().chain(&part.uv1).all(|uv| uv.is_finite()));
        assert!(part.tangents.iter().chain(&part.colors).all(|value| value.is_finite()));
        assert!((part.material as usize) < scene.materials.len());
    }
    for at in &scene.materials {
        let factors = [at.metallic, at.roughness, at.normal_scale, at.occlusion_strength];
        assert!(
            at.base_color.is_finite()
                && at.emissive.is_finite()
                && factors.iter().all(|value| value.is_finite())
        );
        let maps = [at.normal_texture, at.occlusion_texture, at.metallic_roughness_texture];
        for texture in maps.iter().chain([&at.base_color_texture, &at.emissive_texture]).flatten() {
            assert!(
                (texture.image as usize) < scene.images.len()
                    && texture.uv_set < 2
                    && texture.transform.is_finite()
            );
        }
    }
    assert!(scene.images.iter().all(|image| !image.is_empty()));
}

fn check(bytes: &[u8]) {
    match load_with(bytes, &[]) {
        Ok(scene) => assert_sound(&scene),
        Err(Error::Input(message)) => assert!(message.contains(NAME) && !message.contains(char::is_control)),
        Err(other) => panic!("{other}"),
    }
}

/// A `.gltf` with its buffer inline.
fn text(file: &File) -> Vec<u8> {
    let mut json = file.json.clone();
    if let Some(Value::Object(buffer)) = json.pointer_mut("/buffers/0") {
        let encoded = base64::engine::general_purpose::STANDARD.encode(&file.binary);
        buffer.insert("uri".into(), json!(format!("data:;base64,{encoded}")));
    }
    json.to_string().into_bytes()
}

/// A seed, and mutations of it.
pub fn mutated_file() -> impl Strategy<Value = File> {
    (any::<Index>(), prop::collection::vec(mutation(), 1..4)).prop_map(|(seed, mutations)| {
        let mut file = seed.get(&SEEDS).clone();
        mutations.into_iter().for_each(|mutation| mutate(&mut file, mutation));
        file
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn mutated_structure_is_loaded_or_refused(file in mutated_file(), binary: bool) {
        check(&if binary { file.glb() } else { text(&file) });
    }

    #[test]
    fn mutated_bytes_are_loaded_or_refused(seed: Index, binary: bool, at: Index, header: bool, byte: u8) {
        let file = seed.get(&SEEDS);
        let mut bytes = if binary { file.glb() } else { text(file) };
        let at = at.index(if header && binary { 20 } else { bytes.len() });
        bytes[at] = byte;
        check(&bytes);
    }
}
