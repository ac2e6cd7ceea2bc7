//! Materials, their extensions, samplers and UV sets.

use crate::builder::*;
use crate::support::*;
use serde_json::{Value, json};
use snowcity::Scene;
use snowcity::glam::{Vec2, Vec3, Vec4};
use snowcity::scene::{AlphaMode, Material, Shader, Texture, Wrap};

const RED: [u8; 4] = [255, 0, 0, 255];

fn convert(material: Value) -> Material {
    let mut file = File::triangle();
    file.set_material(material);
    file.load().materials.remove(0)
}

fn texels(scene: &Scene, texture: Option<Texture>) -> Vec<[u8; 4]> {
    scene.images[texture.unwrap().image as usize].pixels().map(|pixel| pixel.0).collect()
}

#[test]
fn a_primitive_without_a_material_gets_gltfs_default() {
    let scene = File::triangle().load();
    assert_eq!(
        scene.materials[first(&scene).material as usize],
        Material { metallic: 1.0, ..Material::default() }
    );
}

#[test]
fn factors_and_flags_are_read() {
    let material = convert(json!({
        "name": "Leaves",
        "pbrMetallicRoughness": { "baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.5, "roughnessFactor": 7 },
        "emissiveFactor": [1, 0.5, 0],
        "alphaMode": "MASK",
        "doubleSided": true,
        "extensions": { "KHR_materials_unlit": {}, "KHR_materials_emissive_strength": { "emissiveStrength": 8 } },
    }));
    let expected = Material {
        name: "Leaves".into(),
        base_color: Vec4::new(0.1, 0.2, 0.3, 0.4),
        metallic: 0.5,
        roughness: 1.0,
        emissive: Vec3::new(8.0, 4.0, 0.0),
        alpha: AlphaMode::Mask(0.5),
        double_sided: true,
        unlit: true,
        shader: Shader::Foliage,
        ..Material::default()
    };
    assert_eq!(material, expected);
}

#[test]
fn each_texture_has_its_own_sampler_and_transform() {
    let mut file = File::textured(&png(&[RED]));
    file.add("samplers", json!({ "magFilter": 9728, "wrapS": 33071, "wrapT": 33648 }));
    let second = file.add("textures", json!({ "source": 0, "sampler": 0 }));
    let moved = json!({ "offset": [10, 20], "rotation": std::f64::consts::FRAC_PI_2, "scale": [2, 3], "texCoord": 1 });
    file.json["materials"][0]["normalTexture"] =
        json!({ "index": second, "scale": 0.5, "extensions": { "KHR_texture_transform": moved } });
    let scene = file.load();
    let material = &scene.materials[0];
    assert_eq!((scene.images.len(), material.base_color_texture), (1, Some(Texture::default())));
    let normal = material.normal_texture.unwrap();
    assert_eq!((normal.wrap, normal.nearest, normal.uv_set), ([Wrap::Clamp, Wrap::Mirror], true, 1));
    assert_eq!(material.normal_scale, 0.5);
    // u' = cos r * su * u + sin r * sv * v + ou, and v' = -sin r * su * u + cos r * sv * v + ov.
    assert!(normal.transform.transform_point2(Vec2::ONE).abs_diff_eq(Vec2::new(13.0, 18.0), 1e-5));
}

#[test]
fn a_missing_uv_set_warns_and_names_the_primitive() {
    let mut file = File::textured(&png(&[RED]));
    file.json["meshes"][0]["name"] = json!("Roof\u{1b}[2J");
    file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = json!(1);
    let (scene, warnings) = file.load_with_warnings();
    assert_eq!((scene.triangle_count(), first(&scene).uv0.len(), warnings.len()), (1, 3, 1));
    assert!(
        warnings[0].contains(r#"mesh 0 "Roof\u{1b}[2J", primitive 0: a texture needs TEXCOORD_1"#),
        "{warnings:?}"
    );
}

#[test]
fn higher_uv_sets_take_a_free_place_or_warn() {
    let mut file = File::textured(&png(&[RED]));
    let uvs = file.floats(&[[0.3, 0.3]; 3]);
    file.set_attribute("TEXCOORD_3", uvs);
    file.json["materials"][0]["emissiveTexture"] = json!({ "index": 0, "texCoord": 3 });
    let (scene, warnings) = file.load_with_warnings();
    assert_eq!((scene.materials[0].emissive_texture.unwrap().uv_set, warnings.len()), (1, 0));
    assert_eq!(first(&scene).uv1[0], Vec2::splat(0.3));

    file.json["materials"][0]["occlusionTexture"] = json!({ "index": 0, "texCoord": 2 });
    let (scene, warnings) = file.load_with_warnings();
    assert_eq!(scene.materials[0].occlusion_texture.unwrap().uv_set, 0);
    assert!(warnings[0].contains("more than two UV sets"), "{warnings:?}");
}

#[test]
fn glass_is_see_through_where_it_transmits() {
    let mut file = File::textured(&png(&[RED]));
    file.json["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] = json!(0);
    file.json["materials"][0]["extensions"]["KHR_materials_transmission"] = json!({});
    assert_eq!(file.load().materials[0].alpha, AlphaMode::Opaque);

    let wall_then_window = file.texture(&png(&[[0, 0, 0, 255], RED]));
    file.json["materials"][0]["extensions"]["KHR_materials_transmission"] =
        json!({ "transmissionFactor": 1, "transmissionTexture": { "index": wall_then_window } });
    let scene = file.load();
    assert_eq!(scene.materials[0].base_color.w, 1.0);
    assert_eq!(texels(&scene, scene.materials[0].base_color_texture), [RED, [255, 0, 0, 64]]);
}

#[test]
fn min_filters_are_read() {
    use snowcity::scene::MinFilter::*;
    let filters = [
        (9728, Nearest),
        (9729, Linear),
        (9984, NearestMipmapNearest),
        (9985, LinearMipmapNearest),
        (9986, NearestMipmapLinear),
        (9987, LinearMipmapLinear),
    ];
    for (code, filter) in filters {
        let mut file = File::textured(&png(&[RED]));
        file.json["textures"][0]["sampler"] = json!(file.add("samplers", json!({ "minFilter": code })));
        assert_eq!(file.load().materials[0].base_color_texture.unwrap().min_filter, filter);
    }
}

#[test]
fn specular_glossiness_factors_become_plaster_or_metal() {
    let old =
        |values: Value| convert(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": values } }));
    for specular in [0.0, 0.04, 1.0] {
        let plaster = old(
            json!({ "diffuseFactor": [0.5, 0.1, 0, 1], "specularFactor": ([specular; 3]), "glossinessFactor": 0.25 }),
        );
        assert_eq!((plaster.base_color, plaster.metallic), (Vec4::new(0.5, 0.1, 0.0, 1.0), 0.0));
        assert_eq!(plaster.roughness, 0.75);
    }
    let gold = old(json!({ "diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.75, 0.25] }));
    assert_eq!((gold.base_color, gold.metallic, gold.roughness), (Vec4::new(1.0, 0.75, 0.25, 1.0), 1.0, 0.0));
}

#[test]
fn specular_glossiness_textures_are_converted_texel_by_texel() {
    let mut file = File::textured(&png(&[[200, 100, 50, 128], [0, 0, 0, 255]]));
    let specular = file.texture(&png(&[[56, 56, 56, 55], [255, 220, 150, 255]]));
    file.json["materials"][0]["extensions"]["KHR_materials_pbrSpecularGlossiness"] =
        json!({ "diffuseTexture": { "index": 0 }, "specularGlossinessTexture": { "index": specular } });
    let scene = file.load();
    let material = &scene.materials[0];
    assert_eq!(texels(&scene, material.base_color_texture), [[200, 100, 50, 128], [255, 220, 150, 255]]);
    assert_eq!(texels(&scene, material.metallic_roughness_texture), [[255, 200, 0, 255], [255, 0, 255, 255]]);
    assert_eq!((scene.images.len(), material.metallic, material.roughness), (2, 1.0, 1.0));
}
