//! Materials on the GPU. Each has the row of its index in the scene, and a row for each of its maps.

use super::features::Features;
use super::tables::Tables;
use super::textures::{TextureKey, Textures};
use super::user_shaders::UserShaders;
use crate::glsl::{self, MAPS_PER_MATERIAL, MaterialRow, TextureMapRow};
use crate::gpu::Uploader;
use crate::scene::{AlphaMode, Material, Texture};
use crate::settings::ImageFile;
use crate::textures::{Encoding, sampler_bits};
use crate::{Result, Scene};
use glam::UVec2;
use std::collections::{BTreeSet, HashMap};

/// One of a material's maps.
struct Map {
    texture: Texture,
    key: TextureKey,
}

type Maps = [Option<Map>; MAPS_PER_MATERIAL as usize];

pub(super) struct Materials {
    pub textures: Textures,
    /// The largest amount of snow that any has had.
    pub max_snow_amount: f32,
    added: BTreeSet<usize>,
    /// By the materials on the GPU that have textures.
    held: HashMap<usize, Vec<TextureKey>>,
    /// By those that have been removed since the last update.
    released: Vec<TextureKey>,
}

impl Materials {
    pub fn new(uploader: &mut Uploader) -> Result<Self> {
        let textures = Textures::new(uploader)?;
        Ok(Self {
            textures,
            max_snow_amount: 0.0,
            added: BTreeSet::new(),
            held: HashMap::new(),
            released: Vec::new(),
        })
    }

    pub fn note_added(&mut self, index: usize) {
        self.added.insert(index);
    }

    pub fn note_removed(&mut self, index: usize) {
        self.added.remove(&index);
        self.released.extend(self.held.remove(&index).unwrap_or_default());
    }

    pub fn update(
        &mut self,
        scene: &Scene,
        shaders: &UserShaders,
        features: &mut Features,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<()> {
        // First, so that the new ones find their room.
        for key in self.released.drain(..) {
            self.textures.release(&key, tables);
        }
        if self.added.is_empty() {
            return Ok(());
        }
        let added: Vec<(usize, Maps)> =
            self.added.iter().map(|&index| (index, maps_of(scene, &scene.materials[index]))).collect();
        let keys_of = |maps: &Maps| maps.iter().flatten().map(|map| map.key.clone()).collect::<Vec<_>>();
        let keys: Vec<&TextureKey> =
            added.iter().flat_map(|(_, maps)| maps).flatten().map(|map| &map.key).collect();
        self.textures.acquire(&keys, tables, uploader)?;
        for (index, maps) in &added {
            // An update that failed further on has acquired them once already.
            self.released.extend(self.held.insert(*index, keys_of(maps)).unwrap_or_default());
        }
        features.texture_banks = self.textures.bank_count();

        tables.all_or_nothing(|tables| {
            tables.require_rows::<MaterialRow>(scene.materials.len())?;
            tables.require_rows::<TextureMapRow>(scene.materials.len() * MAPS_PER_MATERIAL as usize)?;
            tables.grow(uploader)
        })?;
        for (index, maps) in &added {
            let material = &scene.materials[*index];
            let index = *index as u32;
            tables.write(uploader, index, [material_row(material, shaders.number_of(&material.shader))])?;
            tables.write(
                uploader,
                index * MAPS_PER_MATERIAL,
                maps.iter().map(|map| self.map_row(map.as_ref())),
            )?;
            features.add_material(material);
            self.max_snow_amount = self.max_snow_amount.max(material.snow.amount);
        }
        self.added.clear();
        Ok(())
    }

    fn map_row(&self, map: Option<&Map>) -> TextureMapRow {
        let Some(Map { texture, key }) = map else {
            return TextureMapRow { first_word: glsl::NONE, ..Default::default() };
        };
        TextureMapRow {
            uv_basis: texture.transform.matrix2.to_cols_array(),
            uv_offset: texture.transform.translation,
            uv_set: texture.uv_set,
            first_word: self.textures.first_word(key),
            size: UVec2::from(key.image.dimensions()).as_vec2(),
            sampler_bits: sampler_bits(texture),
            ..Default::default()
        }
    }
}

fn maps_of(scene: &Scene, material: &Material) -> Maps {
    let of_gltf = |texture: Option<Texture>, encoding| {
        texture.map(|texture| Map {
            texture,
            key: TextureKey { image: scene.images[texture.image as usize].clone(), encoding },
        })
    };
    let of_snow = |file: &Option<ImageFile>, encoding| {
        file.as_ref().map(|file| Map {
            texture: Texture::default(),
            key: TextureKey { image: file.pixels.clone(), encoding },
        })
    };
    let mut maps = Maps::default();
    let mut set = |number: u32, map| maps[number as usize] = map;
    set(glsl::COLOR_MAP, of_gltf(material.base_color_texture, Encoding::of_base_color(material.alpha)));
    set(glsl::METALLIC_ROUGHNESS_MAP, of_gltf(material.metallic_roughness_texture, Encoding::Data));
    set(glsl::NORMAL_MAP, of_gltf(material.normal_texture, Encoding::Data));
    set(glsl::OCCLUSION_MAP, of_gltf(material.occlusion_texture, Encoding::Data));
    set(glsl::EMISSIVE_MAP, of_gltf(material.emissive_texture, Encoding::Srgb));
    set(glsl::SNOW_NOISE_MAP, of_snow(&material.snow.noise_texture, Encoding::Data));
    set(glsl::SNOW_COLOR_MAP, of_snow(&material.snow.texture, Encoding::Srgb));
    maps
}

fn material_row(material: &Material, shader: u32) -> MaterialRow {
    let snow = &material.snow;
    let alpha_cutoff = if let AlphaMode::Mask(cutoff) = material.alpha { Some(cutoff) } else { None };
    let flags = [
        (glsl::MATERIAL_MASKED, alpha_cutoff.is_some()),
        (glsl::MATERIAL_BLENDED, material.alpha == AlphaMode::Blend),
        (glsl::MATERIAL_UNLIT, material.unlit),
        (glsl::MATERIAL_NIGHT_ONLY, material.night_only),
        (glsl::MATERIAL_OWN_SNOW_COLOR, snow.color.is_some()),
        (glsl::MATERIAL_OWN_SNOW_CONTROL, snow.control.is_some()),
        (glsl::MATERIAL_OWN_SELF_SHADOW, snow.self_shadow.is_some()),
    ];
    MaterialRow {
        base_color: material.base_color.to_array(),
        snow: snow.amount,
        alpha_cutoff: alpha_cutoff.unwrap_or(0.0),
        flags: flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).sum(),
        shader,
        emissive: material.emissive,
        metallic: material.metallic,
        roughness: material.roughness,
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        self_shadow: snow.self_shadow.unwrap_or_default(),
        snow_color: snow.color.unwrap_or_default(),
        snow_control: snow.control.unwrap_or_default().to_array(),
        ..Default::default()
    }
}
