//! Turns the definitions of `.mtl` files into materials.

use super::library::Definition;
use super::maps::Map;
use crate::formats::gltf::{ImageCache, limits, pixel_bytes};
use crate::formats::linked_files::{LoadedImage, TextureName, load_textures};
use crate::formats::report::{Checked, name_of};
use crate::scene::{AlphaMode, Image, Material, Scene, Shader, Texture};
use glam::{DVec3, Vec3};
use image::imageops::{FilterType, resize};
use std::collections::HashMap;
use std::path::Path;

/// The colour of a material that gives none.
const DEFAULT_GREY: f32 = 0.8;
/// As for a glTF material, this keeps the light within a 16-bit float.
const MAX_EMISSIVE: f32 = 1e4;

/// Gives `scene` a material for each of `names`. One that is not defined is grey, and can still be overridden.
pub fn add(
    model: &Path,
    names: &[String],
    definitions: &HashMap<String, Definition>,
    cache: &ImageCache,
    scene: &mut Scene,
) -> Checked<()> {
    let used = || names.iter().map(|name| definitions.get(name));
    let files = used().flatten().flat_map(|definition| {
        maps_of(&definition.material)
            .into_iter()
            .flatten()
            .map(|map| (map.file, definition.library.as_path()))
    });
    let loaded = load_textures(model, files.collect(), cache, scene)?;
    let mut images = Images { loaded, cut_outs: HashMap::new(), cut_out_bytes: 0, scene };
    for (name, definition) in names.iter().zip(used()) {
        let mut material = plain(definition.map_or(&tobj::Material::default(), |it| &it.material));
        material.name = name_of(&Some(name.clone()));
        if let Some(definition) = definition {
            images.dress(&mut material, definition)?;
        }
        images.scene.materials.push(material);
    }
    Ok(())
}

/// Those of the colour, the opacity, the emitted light and the normals.
fn maps_of(source: &tobj::Material) -> [Option<Map<'_>>; 4] {
    let other = |keyword| source.unknown_param.get(keyword);
    let normals = other("norm").or(source.normal_texture.as_ref());
    [source.diffuse_texture.as_ref(), source.dissolve_texture.as_ref(), other("map_Ke"), normals]
        .map(|statement| statement.map(|text| Map::parse(text)))
}

/// The material without its textures.
fn plain(source: &tobj::Material) -> Material {
    let other = |keyword| source.unknown_param.get(keyword)?.parse::<f64>().ok();
    let fraction = |number: f64| number.clamp(0.0, 1.0) as f32;
    let color = |channels: [f64; 3]| DVec3::from(channels).as_vec3().max(Vec3::ZERO);

    let opacity = source.dissolve.or(other("Tr").map(|transparency| 1.0 - transparency));
    // Some writers mean the opposite by these, and nobody means a surface to be invisible.
    let opacity = opacity.map(fraction).filter(|&opacity| opacity > 0.0).unwrap_or(1.0);
    // The roughness that gives Blinn-Phong's highlight (Walter et al. 2007).
    let is_shiny = source.specular.is_some_and(|specular| specular != [0.0; 3]);
    let of_highlight = source.shininess.filter(|_| is_shiny).map(|it| (2.0 / (it.max(0.0) + 2.0)).powf(0.25));
    Material {
        base_color: source.diffuse.map_or(Vec3::splat(DEFAULT_GREY), color).min(Vec3::ONE).extend(opacity),
        emissive: source.emissive.map_or(Vec3::ZERO, color).min(Vec3::splat(MAX_EMISSIVE)),
        roughness: other("Pr").or(of_highlight).map_or(1.0, fraction),
        metallic: other("Pm").map_or(0.0, fraction),
        alpha: if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
        // The format has no word for it, so modellers do not mind which way a face is wound.
        double_sided: true,
        ..Material::default()
    }
}

struct Images<'a> {
    loaded: HashMap<TextureName<'a>, LoadedImage>,
    /// Those made of a colour's image, if any, and an opacity's.
    cut_outs: HashMap<(Option<u32>, u32), LoadedImage>,
    cut_out_bytes: u64,
    scene: &'a mut Scene,
}

impl<'a> Images<'a> {
    fn dress(&mut self, material: &mut Material, definition: &'a Definition) -> Checked<()> {
        let [mut color, opacity, emitted, normals] = maps_of(&definition.material).map(|map| {
            let map = map?;
            let image = self.loaded.get(&(map.file, definition.library.as_path()))?;
            Some((map.texture(image.index), image.has_holes))
        });
        if color.is_some() {
            // Writers put any `Kd` beside a texture, black included, and their programs ignore it.
            material.base_color = Vec3::ONE.extend(material.base_color.w);
        }
        if let Some((mask, _)) = opacity {
            let image = self.cut_out(color.map(|(texture, _)| texture.image), mask.image)?;
            let texture = color.map_or(mask, |(texture, _)| texture);
            color = Some((Texture { image: image.index, ..texture }, image.has_holes));
        }
        material.base_color_texture = color.map(|(texture, _)| texture);
        if material.alpha == AlphaMode::Opaque && color.is_some_and(|(_, has_holes)| has_holes) {
            material.alpha = LoadedImage::CUT_OUT;
            material.shader = if opacity.is_some() { Shader::Foliage } else { Shader::Building };
        }
        material.emissive_texture = emitted.map(|(texture, _)| texture);
        if emitted.is_some() && material.emissive == Vec3::ZERO {
            material.emissive = Vec3::ONE;
        }
        let normals = normals.map(|(texture, _)| texture);
        material.normal_texture = normals.filter(|it| is_normal_map(&self.scene.images[it.image as usize]));
        Ok(())
    }

    /// The colours of one image, with the alpha of another. If that has none, its brightness serves.
    fn cut_out(&mut self, color: Option<u32>, mask: u32) -> Checked<LoadedImage> {
        let key = (color, mask);
        if let Some(&known) = self.cut_outs.get(&key) {
            return Ok(known);
        }
        let image_at = |index: u32| &*self.scene.images[index as usize];
        let mask = image_at(mask);
        let white = || Image::from_pixel(mask.width(), mask.height(), [u8::MAX; 4].into());
        let mut image = color.map_or_else(white, |index| image_at(index).clone());
        self.cut_out_bytes += pixel_bytes(image.dimensions().into());
        limits::check_bytes(self.cut_out_bytes, limits::MAX_IMAGE_BYTES, "its cut-out textures")?;

        let has_alpha = mask.pixels().any(|pixel| pixel[3] < u8::MAX);
        let is_own_mask = color == Some(key.1);
        let channel = if has_alpha || is_own_mask { 3 } else { 1 };
        let mask = resize(mask, image.width(), image.height(), FilterType::Triangle);
        for (pixel, opacity) in image.pixels_mut().zip(mask.pixels()) {
            pixel[3] = opacity[channel];
        }
        let added = LoadedImage::add(image.into(), self.scene);
        self.cut_outs.insert(key, added);
        Ok(added)
    }
}

/// A bump map may hold normals, which are bluish, or heights, which are grey and are not drawn.
fn is_normal_map(image: &Image) -> bool {
    const MIN_BLUE_LEAD: u8 = 32;
    let bluish = image.pixels().filter(|pixel| pixel[2].saturating_sub(pixel[0]) >= MIN_BLUE_LEAD).count();
    bluish > image.pixels().len() / 2
}
