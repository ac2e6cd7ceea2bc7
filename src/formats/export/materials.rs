//! Writes materials, textures and images. Each keeps its index.

use super::glb::{Glb, Usage};
use super::palette::Palette;
use crate::scene::{AlphaMode, Image, Material, Scene, Shader, Texture, Wrap};
use glam::Affine2;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::Cursor;

pub fn add(glb: &mut Glb, scene: &Scene, palette: &Palette) -> Result<(), String> {
    let palette_image = palette.image();
    let images: Vec<&Image> = scene.images.iter().map(|image| &**image).chain(&palette_image).collect();
    let encode = |image: &&Image| {
        let mut png = Vec::new();
        let written = image.write_to(&mut Cursor::new(&mut png), image::ImageFormat::Png);
        written.map(|()| png).map_err(|error| error.to_string())
    };
    for png in images.par_iter().map(encode).collect::<Result<Vec<_>, _>>()? {
        let view = glb.view(png.into(), Usage::Other);
        glb.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
    }
    let mut writer = Writer { glb, images: images.len(), textures: HashMap::new() };
    scene.materials.iter().zip(0..).try_for_each(|(material, index)| {
        let base_color_texture =
            palette.texture(index, scene.images.len() as u32).or(material.base_color_texture);
        let written = writer.material(&Material { base_color_texture, ..material.clone() });
        written.map_err(|cause| format!("material {:?}: {cause}", material.name))
    })
}

struct Writer<'a, 'b> {
    glb: &'b mut Glb<'a>,
    images: usize,
    /// The file's textures, by image and sampler.
    textures: HashMap<(u32, [Wrap; 2], bool), usize>,
}

impl Writer<'_, '_> {
    fn material(&mut self, material: &Material) -> Result<(), String> {
        let strength = material.emissive.max_element().max(1.0);
        let (alpha_mode, cutoff) = match material.alpha {
            AlphaMode::Opaque => ("OPAQUE", None),
            AlphaMode::Mask(cutoff) => ("MASK", Some(cutoff)),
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
        self.glb.extend(
            &mut json,
            "SNOWCITY_material",
            json!({ "shader": shader, "snow": material.snow.amount }),
        );
        self.glb.add("materials", json);
        Ok(())
    }

    /// Null if there is no texture. `factor` is a further member that goes with it.
    fn texture(&mut self, texture: Option<Texture>, factor: Option<(&str, f32)>) -> Result<Value, String> {
        let Some(Texture { image, uv_set, transform, wrap, nearest, .. }) = texture else {
            return Ok(Value::Null);
        };
        if image as usize >= self.images {
            return Err(format!("image {image} does not exist"));
        }
        let index = *self.textures.entry((image, wrap, nearest)).or_insert_with(|| {
            let [s, t] = wrap.map(|wrap| match wrap {
                Wrap::Repeat => 10497,
                Wrap::Clamp => 33071,
                Wrap::Mirror => 33648,
            });
            let filter = if nearest { 9728 } else { 9729 };
            let sampler = self.glb.add("samplers", json!({ "magFilter": filter, "wrapS": s, "wrapT": t }));
            self.glb.add("textures", json!({ "source": image, "sampler": sampler }))
        });
        let mut json = json!({ "index": index, "texCoord": uv_set });
        if let Some((name, value)) = factor {
            json[name] = json!(value);
        }
        if transform != Affine2::IDENTITY {
            let (scale, angle, offset) = transform.to_scale_angle_translation();
            let moved = json!({ "offset": offset.to_array(), "rotation": -angle, "scale": scale.to_array() });
            self.glb.extend(&mut json, "KHR_texture_transform", moved);
        }
        Ok(json)
    }
}
