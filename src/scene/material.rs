//! Materials and their textures.

use crate::settings::ImageFile;
use glam::{Affine2, Vec3, Vec4};
use std::path::PathBuf;
use std::sync::Arc;

/// Eight-bit RGBA pixels, top row first.
pub type Image = image::RgbaImage;

/// What lies beyond the edge of a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// The edge's colour.
    Clamp,
    /// The texture's mirror image.
    Mirror,
}

/// How a texture is read where its texels are smaller than a pixel: glTF's `minFilter`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MinFilter {
    /// The nearest texel of the full image.
    Nearest,
    /// A mix of the nearest texels of the full image.
    Linear,
    /// The nearest texel of the nearest mipmap.
    NearestMipmapNearest,
    /// A mix of the nearest texels of the nearest mipmap.
    LinearMipmapNearest,
    /// The nearest texel of each of the two nearest mipmaps, mixed.
    NearestMipmapLinear,
    /// Trilinear filtering.
    #[default]
    LinearMipmapLinear,
}

/// An image and how a material reads it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Texture {
    /// An index into [`Scene::images`](super::Scene::images).
    pub image: u32,
    /// 0 or 1. A primitive without set 1 uses set 0.
    pub uv_set: u32,
    /// `KHR_texture_transform`.
    pub transform: Affine2,
    /// Along u, and along v.
    pub wrap: [Wrap; 2],
    /// Whether magnified texels stay square.
    pub nearest: bool,
    /// How it is minified.
    pub min_filter: MinFilter,
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Nothing: the surface is solid.
    #[default]
    Opaque,
    /// The surface is absent where alpha is below this cutoff.
    Mask(f32),
    /// The surface is see-through.
    Blend,
}

/// The GLSL `surface()` function of a material.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Shader {
    /// Walls and roofs.
    #[default]
    Building,
    /// Streets and terrain.
    Ground,
    /// Leaves and needles.
    Foliage,
    /// Your own `.glsl` file. It needs the `compiler` feature.
    File(PathBuf),
    /// Your own GLSL, from memory. It needs the `compiler` feature, and can include only snowcity's headers.
    Source {
        /// What error messages call it.
        name: String,
        /// The text that a `.glsl` file would hold.
        glsl: Arc<str>,
    },
}

/// A material's departures from the global [`Snow`](crate::Snow); `None` follows the global value.
#[derive(Clone, Debug, PartialEq)]
pub struct MaterialSnow {
    /// Scales cover and thickness; 0 keeps the material bare.
    pub amount: f32,
    /// Overrides `snow.color`.
    pub color: Option<Vec3>,
    /// Overrides `snow.control`.
    pub control: Option<Vec4>,
    /// Overrides `snow.self_shadow`.
    pub self_shadow: Option<f32>,
    /// Overrides `snow.noise_texture`.
    pub noise_texture: Option<ImageFile>,
    /// Overrides `snow.texture`.
    pub texture: Option<ImageFile>,
}

impl Default for MaterialSnow {
    fn default() -> Self {
        Self {
            amount: 1.0,
            color: None,
            control: None,
            self_shadow: None,
            noise_texture: None,
            texture: None,
        }
    }
}

/// A glTF metallic-roughness material, and the snow on it. The default is matte white.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// The name that a scene file's `[material.NAME]` matches.
    pub name: String,
    /// Linear RGBA.
    pub base_color: Vec4,
    /// sRGB colour, and alpha.
    pub base_color_texture: Option<Texture>,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// Roughness in green, metalness in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// Tangent-space normals.
    pub normal_texture: Option<Texture>,
    /// Scales the normal map's x and y.
    pub normal_scale: f32,
    /// Ambient occlusion in red.
    pub occlusion_texture: Option<Texture>,
    /// How much of the occlusion map applies.
    pub occlusion_strength: f32,
    /// Emitted light, linear RGB, with any strength multiplied in.
    pub emissive: Vec3,
    /// sRGB; multiplies `emissive`.
    pub emissive_texture: Option<Texture>,
    /// Whether it emits nothing by day, and comes on at dusk.
    pub night_only: bool,
    /// Solid, cut out or see-through.
    pub alpha: AlphaMode,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// `KHR_materials_unlit`: light does not affect it.
    pub unlit: bool,
    /// Whether it is drawn but blocks no sun or snow, as a sky dome is. `None` leaves that to its mesh's shape.
    pub backdrop: Option<bool>,
    /// Whether it is left out: not drawn, and in the way of nothing.
    pub hidden: bool,
    /// Its `surface()` function.
    pub shader: Shader,
    /// Its snow.
    pub snow: MaterialSnow,
}

impl Material {
    /// Its glTF textures.
    pub(crate) fn textures(&self) -> impl Iterator<Item = &Texture> {
        let slots = [
            &self.base_color_texture,
            &self.normal_texture,
            &self.emissive_texture,
            &self.metallic_roughness_texture,
            &self.occlusion_texture,
        ];
        slots.into_iter().flatten()
    }

    /// The same, from the one that shows most to the one that shows least.
    pub(crate) fn textures_mut(&mut self) -> impl Iterator<Item = &mut Texture> {
        self.texture_slots().into_iter().flatten()
    }

    pub(crate) fn texture_slots(&mut self) -> [&mut Option<Texture>; 5] {
        [
            &mut self.base_color_texture,
            &mut self.normal_texture,
            &mut self.emissive_texture,
            &mut self.metallic_roughness_texture,
            &mut self.occlusion_texture,
        ]
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            base_color_texture: None,
            metallic: 0.0,
            roughness: 1.0,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emissive: Vec3::ZERO,
            emissive_texture: None,
            night_only: false,
            alpha: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            backdrop: None,
            hidden: false,
            shader: Shader::Building,
            snow: MaterialSnow::default(),
        }
    }
}
