//! Writes materials, textures and images. Each keeps its index.

use super::decompose::scale_and_angle;
use super::glb::{Glb, Usage};
use super::palette::Palette;
use crate::formats::gltf::codes;
use crate::scene::{AlphaMode, Image, Material, MinFilter, Scene, Shader, Texture, Wrap};
use glam::Affine2;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::Cursor;

pub fn add(glb: &mut Glb, scene: &Scene, palette: &Palette) -> Result<(), String> {
    let palette_image = palette.image();
    let images: Vec<&Image> = scene.images.iter().map(|image| &**image).chain(&palette_image).collect();
    let encoded: Vec<Vec<u8>> = images.par_iter().copied().map(encode_png).collect::<Result<_, _>>()?;
    for png in encoded {
        let view = glb.view(png.into(), Usage::Other);
        glb.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
    }
    let mut writer = Writer { glb, image_count: images.len(), textures: HashMap::new() };
    for (index, material) in (0..).zip(&scene.materials) {
        let mut material = material.clone();
        if let Some(texture) = palette.texture(index, scene.images.len() as u32) {
            material.base_color_texture = Some(texture);
        }
        writer.material(&material).map_err(|cause| format!("material {:?}: {cause}", material.name))?;
    }
    Ok(())
}

fn encode_png(image: &Image) -> Result<Vec<u8>, String> {
    let mut png = Vec::new();
    image.write_to(&mut Cursor::new(&mut png), image::ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(png)
}

struct Writer<'a, 'b> {
    glb: &'b mut Glb<'a>,
    image_count: usize,
    /// The file's textures, by image and sampler.
    textures: HashMap<(u32, Sampler), usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sampler {
    wrap: [Wrap; 2],
    nearest: bool,
    min_filter: MinFilter,
}

impl Sampler {
    fn to_json(self) -> Value {
        let [wrap_s, wrap_t] = self.wrap.map(|wrap| codes::code(codes::WRAPS, wrap));
        json!({
            "magFilter": if self.nearest { codes::NEAREST } else { codes::LINEAR },
            "minFilter": codes::code(codes::MIN_FILTERS, self.min_filter),
            "wrapS": wrap_s,
            "wrapT": wrap_t,
        })
    }
}

impl Writer<'_, '_> {
    fn material(&mut self, material: &Material) -> Result<(), String> {
        let strength = material.emissive.max_element().max(1.0);
        let (alpha_mode, cutoff) = match material.alpha {
            AlphaMode::Opaque => ("OPAQUE", None),
            AlphaMode::Mask(cutoff) => ("MASK", Some(cutoff.max(0.0))),
            AlphaMode::Blend => ("BLEND", None),
        };
        let occlusion = ("strength", material.occlusion_strength);
        let mut json = json!({
            "name": material.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": material.base_color.to_array(),
                "baseColorTexture": self.texture(material.base_color_texture, None)?,
                "metallicFactor": material.metallic,
                "roughnessFactor": material.roughness,
                "metallicRoughnessTexture": self.texture(material.metallic_roughness_texture, None)?,
            },
            "normalTexture": self.texture(material.normal_texture, Some(("scale", material.normal_scale)))?,
            "occlusionTexture": self.texture(material.occlusion_texture, Some(occlusion))?,
            "emissiveTexture": self.texture(material.emissive_texture, None)?,
            "emissiveFactor": (material.emissive / strength).to_array(),
            "alphaMode": alpha_mode,
            "alphaCutoff": cutoff,
            "doubleSided": material.double_sided,
        });
        if strength > 1.0 {
            self.glb.extend(
                &mut json,
                "KHR_materials_emissive_strength",
                json!({ "emissiveStrength": strength }),
            );
        }
        if material.unlit {
            self.glb.extend(&mut json, "KHR_materials_unlit", json!({}));
        }
        let shader = match material.shader {
            Shader::Ground => "ground",
            Shader::Foliage => "foliage",
            Shader::Building | Shader::File(_) | Shader::Source { .. } => "building",
        };
        let ours = json!({
            "shader": shader,
            "snow": material.snow.amount,
            "backdrop": material.backdrop,
            "nightOnly": material.night_only.then_some(true),
        });
        self.glb.extend(&mut json, "SNOWCITY_material", ours);
        self.glb.add("materials", json);
        Ok(())
    }

    /// Null if there is no texture. `factor` is a further member that goes with it.
    fn texture(&mut self, texture: Option<Texture>, factor: Option<(&str, f32)>) -> Result<Value, String> {
        let Some(Texture { image, uv_set, transform, wrap, nearest, min_filter }) = texture else {
            return Ok(Value::Null);
        };
        if image as usize >= self.image_count {
            return Err(format!("image {image} does not exist"));
        }
        let sampler = Sampler { wrap, nearest, min_filter };
        let index = *self.textures.entry((image, sampler)).or_insert_with(|| {
            let sampler = self.glb.add("samplers", sampler.to_json());
            self.glb.add("textures", json!({ "source": image, "sampler": sampler }))
        });
        let mut json = json!({ "index": index, "texCoord": uv_set });
        if let Some((name, value)) = factor {
            json[name] = json!(value);
        }
        if transform != Affine2::IDENTITY {
            let (scale, angle) = scale_and_angle(transform.matrix2);
            let offset = transform.translation;
            let moved = json!({ "offset": offset.to_array(), "rotation": -angle, "scale": scale.to_array() });
            self.glb.extend(&mut json, "KHR_texture_transform", moved);
        }
        Ok(json)
    }
}
