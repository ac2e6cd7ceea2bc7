//! Materials on the GPU, as `material.glsl` reads them.

use super::textures::{Place, Textures, Use};
use crate::gpu::{Buffer, Gpu};
use crate::render::user_shaders::UserShaders;
use crate::render::variant::feature;
use crate::scene::{AlphaMode, Material, Texture};
use crate::settings::ImageFile;
use crate::textures::{Encoding, sampler_bits};
use crate::{Result, Scene};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use std::sync::Arc;

const MAPS: usize = 7;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialRows {
    base_color: [f32; 4],
    snow: f32,
    alpha_cutoff: f32,
    flags: u32,
    shader: u32,
    emissive: Vec3,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    self_shadow: f32,
    snow_color: [f32; 4],
    snow_control: [f32; 4],
    maps: [MapRows; MAPS],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MapRows {
    basis: [f32; 4],
    offset: Vec2,
    size: [u16; 2],
    bits: u32,
}

pub(crate) struct Materials {
    pub buffer: Arc<Buffer>,
    pub textures: Textures,
    pub features: u32,
    /// The largest amount of snow on any.
    pub most_snow: f32,
}

impl Materials {
    pub fn new(gpu: &Gpu, scene: &Scene, user_shaders: &UserShaders) -> Result<Self> {
        let uses: Vec<Use> =
            scene.materials.iter().flat_map(|it| maps(scene, it)).flatten().map(|(_, image)| image).collect();
        // The textures' tables follow the materials in one buffer.
        let mut words = vec![0; scene.materials.len() * size_of::<MaterialRows>() / size_of::<u32>()];
        let (textures, places) = Textures::new(gpu, &uses, &mut words)?;
        let mut places = places.into_iter();
        let rows = scene.materials.iter().map(|material| {
            let maps = maps(scene, material)
                .map(|map| map.and_then(|(texture, _)| Some(map_rows(&texture, places.next()?))));
            material_rows(
                material,
                user_shaders.number_of(&material.shader),
                maps.map(|map| map.unwrap_or(MapRows::zeroed())),
            )
        });
        let rows: Vec<MaterialRows> = rows.collect();
        let row_words = bytemuck::cast_slice(&rows);
        words[..row_words.len()].copy_from_slice(row_words);
        words.resize(words.len().next_multiple_of(4), 0);
        Ok(Self {
            buffer: Buffer::filled(gpu, "materials", words.len(), words.into_iter())?,
            textures,
            features: features(scene, user_shaders),
            most_snow: scene.materials.iter().map(|material| material.snow.amount).fold(0.0, f32::max),
        })
    }
}

fn maps<'a>(scene: &'a Scene, it: &'a Material) -> [Option<(Texture, Use<'a>)>; MAPS] {
    let of_gltf = |texture: Option<Texture>, encoding| {
        texture.map(|it| (it, (&*scene.images[it.image as usize], encoding)))
    };
    let of_snow = |file: &'a Option<ImageFile>, encoding| {
        file.as_ref().map(|it| (Texture::default(), (&*it.pixels, encoding)))
    };
    [
        of_gltf(it.base_color_texture, Encoding::of_base_color(it.alpha)),
        of_gltf(it.metallic_roughness_texture, Encoding::Data),
        of_gltf(it.normal_texture, Encoding::Data),
        of_gltf(it.occlusion_texture, Encoding::Data),
        of_gltf(it.emissive_texture, Encoding::Srgb),
        of_snow(&it.snow.noise_texture, Encoding::Data),
        of_snow(&it.snow.texture, Encoding::Srgb),
    ]
}

fn map_rows(texture: &Texture, place: Place) -> MapRows {
    MapRows {
        basis: texture.transform.matrix2.to_cols_array(),
        offset: texture.transform.translation,
        size: place.size.map(|side| side as u16),
        bits: 1 | u32::from(texture.uv_set != 0) << 1 | sampler_bits(texture) << 2 | place.first_word << 10,
    }
}

fn material_rows(it: &Material, shader: u32, maps: [MapRows; MAPS]) -> MaterialRows {
    let cutoff = if let AlphaMode::Mask(cutoff) = it.alpha { Some(cutoff) } else { None };
    // In the order of their bits.
    let flags = [
        cutoff.is_some(),
        it.alpha == AlphaMode::Blend,
        it.unlit,
        it.snow.color.is_some(),
        it.snow.control.is_some(),
        it.snow.self_shadow.is_some(),
    ];
    MaterialRows {
        base_color: it.base_color.to_array(),
        snow: it.snow.amount,
        alpha_cutoff: cutoff.unwrap_or(0.0),
        flags: flags.iter().zip(0..).map(|(&is_set, bit)| u32::from(is_set) << bit).sum(),
        shader,
        emissive: it.emissive,
        metallic: it.metallic,
        roughness: it.roughness,
        normal_scale: it.normal_scale,
        occlusion_strength: it.occlusion_strength,
        self_shadow: it.snow.self_shadow.unwrap_or_default(),
        snow_color: it.snow.color.unwrap_or_default().extend(0.0).to_array(),
        snow_control: it.snow.control.unwrap_or_default().to_array(),
        maps,
    }
}

fn features(scene: &Scene, user_shaders: &UserShaders) -> u32 {
    let when = |is_used: bool, feature: u32| if is_used { feature } else { 0 };
    let of_materials = scene.materials.iter().map(|it| {
        let (snow, lighting) =
            (&it.snow, it.metallic_roughness_texture.or(it.occlusion_texture).or(it.emissive_texture));
        let has_own_textures = snow.noise_texture.is_some() || snow.texture.is_some();
        let has_own_values = snow.color.is_some() || snow.control.is_some() || snow.self_shadow.is_some();
        when(it.base_color_texture.is_some(), feature::COLOR_MAPS)
            | when(it.normal_texture.is_some(), feature::NORMAL_MAPS)
            | when(lighting.is_some(), feature::LIGHTING_MAPS)
            | when(has_own_textures || has_own_values, feature::SNOW_OVERRIDES)
            | when(snow.texture.is_some(), feature::SNOW_TEXTURE)
            | when(it.alpha == AlphaMode::Blend, feature::BLENDING)
    });
    let primitives = scene.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let of_meshes = primitives.map(|it| {
        when(!it.colors.is_empty(), feature::VERTEX_COLORS) | when(!it.uv1.is_empty(), feature::UV1)
    });
    of_materials
        .chain(of_meshes)
        .fold(when(!user_shaders.spirv.is_empty(), feature::USER_SHADERS), |all, some| all | some)
}
