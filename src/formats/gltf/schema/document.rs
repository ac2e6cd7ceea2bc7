//! The JSON of the whole file, its nodes and its cameras.

use super::attributes::Attributes;
use super::geometry::{Accessor, Buffer, Mesh, Skin, View};
use super::int::Int;
use super::light::{LightUse, Lights};
use super::material::{Image, Material, Sampler, Texture};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a glTF object")]
pub struct Document {
    pub asset: Option<Asset>,
    pub extensions_required: Vec<String>,
    pub extensions: DocumentExtensions,
    pub scene: Option<Int>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub cameras: Vec<Camera>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub samplers: Vec<Sampler>,
    pub images: Vec<Image>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Asset {
    pub version: String,
    pub min_version: Option<String>,
    /// Not a string, so that a mistake in it refuses no model.
    #[cfg(feature = "places")]
    #[serde(default)]
    pub copyright: serde_json::Value,
}

#[derive(Default, Deserialize)]
pub struct DocumentExtensions {
    #[serde(rename = "CESIUM_RTC")]
    pub relative_to: Option<RelativeTo>,
    #[serde(default, rename = "KHR_lights_punctual")]
    pub punctual: Lights,
}

#[derive(Deserialize)]
pub struct RelativeTo {
    pub center: [f64; 3],
}

#[derive(Deserialize)]
pub struct Scene {
    #[serde(default)]
    pub nodes: Vec<Int>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Box<[Int]>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: [f64; 3],
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub mesh: Option<Int>,
    pub skin: Option<Int>,
    pub camera: Option<Int>,
    pub weights: Option<Box<[f32]>>,
    pub extensions: NodeExtensions,
}

impl Node {
    /// Whether it and its children are drawn, if its parent is.
    pub fn is_visible(&self) -> bool {
        self.extensions.visibility.as_ref().and_then(|visibility| visibility.visible).unwrap_or(true)
    }
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Box<Instancing>>,
    #[serde(default, rename = "KHR_lights_punctual")]
    pub punctual: LightUse,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Option<Visibility>,
}

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: Attributes,
}

#[derive(Deserialize)]
pub struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Deserialize)]
pub struct Camera {
    pub name: Option<String>,
    pub perspective: Option<Perspective>,
    pub orthographic: Option<Orthographic>,
    #[serde(default)]
    pub extensions: CameraExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CameraExtensions {
    #[serde(rename = "SNOWCITY_camera")]
    pub snowcity: SnowcityCamera,
}

/// What an exported camera keeps that glTF has no word for.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SnowcityCamera {
    pub shift: [f64; 2],
}

#[derive(Deserialize)]
pub struct Perspective {
    pub yfov: f64,
}

#[derive(Deserialize)]
pub struct Orthographic {
    pub ymag: f64,
}
