//! Transmission, and textures that are converted together though they lie differently.

use crate::builder::*;
use crate::support::*;
use proptest::prelude::*;
use serde_json::{Value, json};
use snowcity::Scene;
use snowcity::glam::{Vec2, Vec3, Vec4};
use snowcity::scene::{AlphaMode, Primitive, Texture};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];
/// Clear glass has an alpha of a quarter.
const CLEAR: u8 = 64;

fn glass(metallic: f32) -> Value {
    json!({
        "pbrMetallicRoughness": { "metallicFactor": metallic },
        "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } },
    })
}

fn load(material: Value) -> Scene {
    let mut file = File::triangle();
    file.set_material(material);
    file.load()
}

/// A unit square whose `TEXCOORD_n` are `uv_sets[n]` of x and y.
fn square(file: &mut File, uv_sets: &[fn(Vec2) -> Vec2]) -> Value {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    let mut attributes = json!({ "POSITION": file.floats(&corners.map(|corner| [corner.x, corner.y, 0.0])) });
    for (set, uv_at) in uv_sets.iter().enumerate() {
        attributes[format!("TEXCOORD_{set}")] =
            json!(file.floats(&corners.map(|corner| uv_at(corner).to_array())));
    }
    json!({ "attributes": attributes, "indices": file.indices(&[0, 1, 2, 0, 2, 3]), "material": 0 })
}

/// A texture of one row of square texels.
fn row(file: &mut File, texels: &[[u8; 4]]) -> Value {
    let index = file.texture(&png(texels));
    file.json["textures"][index]["sampler"] = json!(file.add("samplers", json!({ "magFilter": 9728 })));
    json!({ "index": index })
}

/// The nearest texel of `texture` at a point of a [`square`].
fn texel_at(scene: &Scene, square: &Primitive, texture: Option<Texture>, point: [f32; 2]) -> [u8; 4] {
    let texture = texture.unwrap();
    let uvs = [&square.uv0, &square.uv1][texture.uv_set as usize];
    let uv = uvs[0] + (uvs[1] - uvs[0]) * point[0] + (uvs[3] - uvs[0]) * point[1];
    let uv = texture.transform.transform_point2(uv).fract_gl();
    let image = &scene.images[texture.image as usize];
    image[((uv.x * image.width() as f32) as u32, (uv.y * image.height() as f32) as u32)].0
}

fn color_at(scene: &Scene, point: [f32; 2]) -> [u8; 4] {
    texel_at(scene, first(scene), scene.materials[0].base_color_texture, point)
}

#[test]
fn only_what_is_not_metal_transmits() {
    let alpha_of = |metallic| {
        let material = load(glass(metallic)).materials.remove(0);
        (material.alpha, material.base_color.w)
    };
    assert_eq!(alpha_of(0.0), (AlphaMode::Blend, 0.25));
    assert_eq!(alpha_of(0.5), (AlphaMode::Blend, 0.625));
    assert_eq!(alpha_of(1.0), (AlphaMode::Opaque, 1.0));

    let mut file = File::new();
    let primitive = square(&mut file, &[|point| point]);
    file.draw(primitive);
    let mut material = glass(1.0);
    material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = row(&mut file, &[[0, 0, 255, 255], BLACK]);
    file.add("materials", material);
    let scene = file.load();
    assert_eq!([0.25, 0.75].map(|x| color_at(&scene, [x, 0.5])[3]), [255, CLEAR]);
}

#[test]
fn masked_glass_is_cut_out_or_clear() {
    let masked = |alpha: f32| {
        let mut material = glass(0.0);
        material["alphaMode"] = json!("MASK");
        material["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 1, 1, alpha]);
        material
    };
    let gone = load(masked(0.4)).materials.remove(0);
    assert_eq!((gone.alpha, gone.base_color.w), (AlphaMode::Mask(0.5), 0.4));
    let there = load(masked(0.6)).materials.remove(0);
    assert_eq!((there.alpha, there.base_color.w), (AlphaMode::Blend, 0.25));

    // Times 0.8, these alphas are just under and just over the cutoff.
    for (mut material, expected) in [(masked(0.8), [0, 255]), (glass(0.0), [255, 255])] {
        let mut file = File::new();
        let mut primitive = square(&mut file, &[|point| point]);
        primitive["attributes"]["COLOR_0"] =
            json!(file.floats(&[0.6, 0.6, 0.65, 0.65].map(|alpha| [1.0, 1.0, 1.0, alpha])));
        file.draw(primitive);
        material["pbrMetallicRoughness"]["baseColorTexture"] =
            row(&mut file, &[[9, 9, 9, 155], [9, 9, 9, 165]]);
        file.add("materials", material);
        let scene = file.load();
        assert_eq!([0.25, 0.75].map(|x| color_at(&scene, [x, 0.5])[3]), expected);
        assert_eq!([0, 2].map(|vertex| (first(&scene).colors[vertex].w * 255.0) as u8), expected);
        assert_eq!(scene.materials[0].base_color.w, 0.25);
    }
}

#[test]
fn thick_glass_takes_its_volumes_colour() {
    let mut material = glass(0.0);
    material["extensions"]["KHR_materials_volume"] =
        json!({ "thicknessFactor": 4, "attenuationDistance": 2, "attenuationColor": [0, 0.5, 1] });
    assert_eq!(load(material).materials[0].base_color, Vec4::new(0.0, 0.25, 1.0, 0.625));
}

/// Ways to make the second texture's row run up the square while the first one's runs across it.
fn crosswise() -> [Value; 2] {
    let turned = json!({ "rotation": std::f64::consts::FRAC_PI_2 });
    [json!({ "texCoord": 1 }), json!({ "extensions": { "KHR_texture_transform": turned } })]
}

fn crosswise_square() -> File {
    let mut file = File::new();
    let primitive = square(&mut file, &[|point| point, |point| Vec2::new(point.y, point.x)]);
    file.draw(primitive);
    file
}

#[test]
fn a_transmission_texture_keeps_its_own_uv_set_and_transform() {
    for mut usage in crosswise() {
        let mut file = crosswise_square();
        let mut material = glass(0.0);
        material["pbrMetallicRoughness"]["baseColorTexture"] = row(&mut file, &[RED, GREEN]);
        usage["index"] = row(&mut file, &[BLACK, RED])["index"].take();
        material["extensions"]["KHR_materials_transmission"]["transmissionTexture"] = usage;
        file.add("materials", material);
        let scene = file.load();
        let found =
            [[0.49, 0.49], [0.51, 0.49], [0.49, 0.51], [0.51, 0.51]].map(|point| color_at(&scene, point));
        assert_eq!(found, [RED, GREEN, [255, 0, 0, CLEAR], [0, 255, 0, CLEAR]]);
    }
}

#[test]
fn a_specular_texture_keeps_its_own_uv_set_and_transform() {
    const GOLD: [u8; 4] = [255, 220, 150, 255];
    for mut usage in crosswise() {
        let mut file = crosswise_square();
        let diffuse = row(&mut file, &[RED, BLACK]);
        usage["index"] = row(&mut file, &[[0, 0, 0, 55], GOLD])["index"].take();
        let extension = json!({ "diffuseTexture": diffuse, "specularGlossinessTexture": usage });
        file.add("materials", json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": extension } }));
        let scene = file.load();
        let points = [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]];
        assert_eq!(points.map(|point| color_at(&scene, point)), [RED, BLACK, RED, GOLD]);
        let texture = scene.materials[0].metallic_roughness_texture;
        let found = points.map(|point| texel_at(&scene, first(&scene), texture, point));
        let roughness_and_metalness = found.map(|[_, roughness, metalness, _]| [roughness, metalness]);
        assert_eq!(roughness_and_metalness, [[200, 0], [200, 0], [0, 0], [0, 255]]);
    }
}

#[test]
fn walls_that_share_a_tiled_colour_keep_their_own_windows() {
    let mut file = File::new();
    let halves: [fn(Vec2) -> Vec2; 2] = [|point| point * 0.5, |point| point * 0.5 + 0.5];
    for half in halves {
        let primitive = square(&mut file, &[|point| point * 2.0, half]);
        file.draw(primitive);
    }
    let mut material = glass(0.0);
    material["pbrMetallicRoughness"]["baseColorTexture"] = row(&mut file, &[RED, GREEN]);
    let mut windows = row(&mut file, &[BLACK, RED]);
    windows["texCoord"] = json!(1);
    material["extensions"]["KHR_materials_transmission"]["transmissionTexture"] = windows;
    file.add("materials", material);

    let (scene, warnings) = file.load_with_warnings();
    assert_eq!(warnings, [""; 0]);
    let texture = scene.materials[0].base_color_texture;
    for (mesh, alpha) in scene.meshes.iter().zip([255, CLEAR]) {
        assert_eq!(mesh.primitives[0].positions[1], Vec3::X);
        let found = [0.1, 0.4, 0.6, 0.9].map(|x| texel_at(&scene, &mesh.primitives[0], texture, [x, 0.3]));
        assert_eq!(found.as_slice(), [[255, 0, 0, alpha], [0, 255, 0, alpha]].repeat(2));
    }
}

/// Only u is wild, which keeps the images small.
fn wild_pair() -> impl Strategy<Value = [f32; 2]> {
    let u = prop_oneof![4 => -2.0..2.0_f32, 1 => prop::sample::select(vec![0.0, 1e-30, 1e11, -3e38])];
    (u, -2.0..2.0_f32).prop_map(Into::into)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_uvs_and_scale_give_a_usable_texture(
        uvs in prop::array::uniform8(wild_pair()),
        scale in wild_pair(),
        uv_set in 0..2,
    ) {
        let mut file = crosswise_square();
        for (set, uvs) in uvs.chunks(4).enumerate() {
            let accessor = file.floats(uvs);
            file.set_attribute(&format!("TEXCOORD_{set}"), accessor);
        }
        let mut material = glass(0.0);
        material["pbrMetallicRoughness"]["baseColorTexture"] = row(&mut file, &[RED]);
        material["extensions"]["KHR_materials_transmission"]["transmissionTexture"] = json!({
            "index": file.texture(&png(&[RED, RED])),
            "texCoord": uv_set,
            "extensions": { "KHR_texture_transform": { "scale": scale } },
        });
        file.add("materials", material);
        let scene = file.load();
        let texture = scene.materials[0].base_color_texture.unwrap();
        prop_assert!(texture.transform.is_finite());
        prop_assert!(scene.images[texture.image as usize].pixels().all(|texel| texel.0 == [255, 0, 0, CLEAR]));
    }
}
