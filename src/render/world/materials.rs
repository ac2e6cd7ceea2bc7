//! Materials on the GPU. Each has the row of its index in the scene, and a row for each of its maps.

use super::features::Features;
use super::tables::Tables;
use super::textures::{Streamer, Textures};
use super::user_shaders::UserShaders;
use crate::glsl::{self, MAPS_PER_MATERIAL, MaterialRow, TextureMapRow};
use crate::gpu::Uploader;
use crate::scene::{AlphaMode, Material, Texture};
use crate::settings::ImageFile;
use crate::textures::{Encoding, Source, sampler_bits};
use crate::{Result, Scene};
use std::collections::{BTreeSet, HashMap, HashSet};

/// One of a material's maps.
struct TextureMap {
    texture: Texture,
    source: Source,
}

type TextureMaps = [Option<TextureMap>; MAPS_PER_MATERIAL as usize];

pub(super) struct Materials {
    pub textures: Textures,
    streamer: Streamer,
    /// The largest amount of snow that any has had.
    pub max_snow_amount: f32,
    added: BTreeSet<usize>,
    /// Those whose maps' rows are out of date.
    stale_maps: BTreeSet<usize>,
    /// The textures that each material has acquired.
    held: HashMap<usize, Vec<Source>>,
    /// The same for those that have been removed since the last update.
    released: Vec<(usize, Vec<Source>)>,
}

impl Materials {
    pub fn new(uploader: &mut Uploader) -> Result<Self> {
        Ok(Self {
            textures: Textures::new(uploader)?,
            streamer: Streamer::default(),
            max_snow_amount: 0.0,
            added: BTreeSet::new(),
            stale_maps: BTreeSet::new(),
            held: HashMap::new(),
            released: Vec::new(),
        })
    }

    pub fn note_added(&mut self, index: usize) {
        self.added.insert(index);
    }

    pub fn note_removed(&mut self, index: usize) {
        self.added.remove(&index);
        self.stale_maps.remove(&index);
        self.released.extend(self.held.remove_entry(&index));
    }

    /// What the textures of all the scene's materials take with every level. It packs them to find out, so it is
    /// not for every frame.
    pub fn texture_bytes(&self, scene: &Scene) -> u64 {
        let sources: Vec<Source> =
            scene.materials.iter().flat_map(|material| sources_of(scene, material)).collect();
        let mut seen = HashSet::new();
        let distinct: Vec<&Source> = sources.iter().filter(|&source| seen.insert(source)).collect();
        self.textures.full_bytes(&distinct)
    }

    /// The most that textures may take, those that are added later included. Call it before the first update.
    pub fn set_texture_budget(&mut self, bytes: u64) {
        self.textures.set_budget(bytes);
    }

    /// Whether the textures have outgrown their budget, so that they need [`stream`](Self::stream).
    pub fn streams_textures(&self) -> bool {
        self.textures.is_streamed()
    }

    #[cfg(feature = "window")]
    pub fn expects_more(&self) -> bool {
        self.streamer.expects_more()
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
        for (index, sources) in self.released.drain(..) {
            sources.iter().for_each(|source| self.textures.release(source, index, tables));
        }
        for &index in &self.added {
            let sources = sources_of(scene, &scene.materials[index]);
            sources.iter().for_each(|source| self.textures.acquire(source, index));
            self.held.insert(index, sources);
        }
        self.textures.upload_waiting(tables, uploader)?;
        features.texture_banks = self.textures.bank_count();

        if !self.added.is_empty() {
            tables.all_or_nothing(|tables| {
                tables.require_rows::<MaterialRow>(scene.materials.len())?;
                tables.require_rows::<TextureMapRow>(scene.materials.len() * MAPS_PER_MATERIAL as usize)?;
                tables.grow(uploader)
            })?;
        }
        for &index in &self.added {
            let material = &scene.materials[index];
            let row = material_row(material, shaders.number_of(&material.shader));
            tables.write(uploader, index as u32, [row])?;
            features.add_material(material);
            self.max_snow_amount = self.max_snow_amount.max(material.snow.amount);
        }
        self.stale_maps.append(&mut self.added);
        self.write_maps(scene, tables, uploader)
    }

    /// Gives the textures the levels that fit their budget best. Call it once a frame, after the update.
    ///
    /// `apparent_sizes` has for each material the largest diameter in pixels at which it is seen, or 0.
    /// If it `waits`, the result depends on nothing else, and up to the whole budget is uploaded. It then returns
    /// whether cut-outs have changed, and with them the snow and the shadows that earlier frames have made.
    pub fn stream(
        &mut self,
        scene: &Scene,
        apparent_sizes: &[f32],
        waits: bool,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<bool> {
        if !self.streams_textures() {
            return Ok(false);
        }
        // A row may be written only once between two flushes.
        tables.flush(uploader)?;
        let mut have_cut_outs_changed = false;
        if waits {
            have_cut_outs_changed = self.streamer.settle(&mut self.textures, apparent_sizes, uploader)?;
        } else {
            self.streamer.advance(&mut self.textures, apparent_sizes, uploader)?;
        }
        self.write_maps(scene, tables, uploader)?;
        tables.flush(uploader)?;
        Ok(have_cut_outs_changed)
    }

    /// Tells shaders of the levels that textures have gained or lost.
    fn write_maps(&mut self, scene: &Scene, tables: &mut Tables, uploader: &mut Uploader) -> Result<()> {
        self.textures.write_tables(&mut self.stale_maps, tables, uploader)?;
        for &index in &self.stale_maps {
            let maps = maps_of(scene, &scene.materials[index]);
            let rows = maps.iter().map(|map| self.map_row(map.as_ref()));
            tables.write(uploader, index as u32 * MAPS_PER_MATERIAL, rows)?;
        }
        self.stale_maps.clear();
        Ok(())
    }

    fn map_row(&self, map: Option<&TextureMap>) -> TextureMapRow {
        let Some(TextureMap { texture, source }) = map else {
            return TextureMapRow { first_word: glsl::NONE, ..Default::default() };
        };
        let (first_word, size) = self.textures.find(source);
        TextureMapRow {
            uv_basis: texture.transform.matrix2.to_cols_array(),
            uv_offset: texture.transform.translation,
            uv_set: texture.uv_set,
            first_word,
            size: size.as_vec2(),
            sampler_bits: sampler_bits(texture),
            ..Default::default()
        }
    }
}

fn sources_of(scene: &Scene, material: &Material) -> Vec<Source> {
    maps_of(scene, material).into_iter().flatten().map(|map| map.source).collect()
}

fn maps_of(scene: &Scene, material: &Material) -> TextureMaps {
    let of_gltf = |texture: Option<Texture>, encoding| {
        texture.map(|texture| TextureMap {
            texture,
            source: Source { image: scene.images[texture.image as usize].clone(), encoding },
        })
    };
    let of_snow = |file: &Option<ImageFile>, encoding| {
        file.as_ref().map(|file| TextureMap {
            texture: Texture::default(),
            source: Source { image: file.pixels.clone(), encoding },
        })
    };
    let mut maps = TextureMaps::default();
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
