//! The part of glTF's JSON that a still scene needs.
//!
//! The `gltf` crate is not used here because it reads node transforms as `f32`, which moves a
//! georeferenced building by decimetres.

mod geometry;
mod material;

pub use geometry::*;
pub use material::*;

use serde::Deserialize;
use std::collections::BTreeMap;

/// A count, offset or index. glTF lets files write these as `3.0` or `3e0` too.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, Hash)]
#[serde(try_from = "f64")]
pub struct Int(pub usize);

impl TryFrom<f64> for Int {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = number as u32;
        if f64::from(whole) == number {
            Ok(Self(whole as usize))
        } else {
            Err(format!("{number:?} is not a whole number from 0 to {}", u32::MAX))
        }
    }
}

impl Int {
    /// The item of `list` that this index names; `kind` is what a message calls it.
    pub fn pick<'a, T>(self, list: &'a [T], kind: &str) -> Result<&'a T, String> {
        list.get(self.0).ok_or_else(|| format!("{kind} {} does not exist; there are {}", self.0, list.len()))
    }
}

/// Accessors by attribute name.
pub type Attributes = BTreeMap<String, Int>;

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
pub struct Asset {
    pub version: String,
}

#[derive(Default, Deserialize)]
pub struct DocumentExtensions {
    #[serde(rename = "CESIUM_RTC")]
    pub relative_to: Option<RelativeTo>,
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
    pub children: Vec<Int>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: [f64; 3],
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub mesh: Option<Int>,
    pub skin: Option<Int>,
    pub camera: Option<Int>,
    pub weights: Option<Vec<f32>>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Box<Instancing>>,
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
}

#[derive(Deserialize)]
pub struct Perspective {
    pub yfov: f64,
}

#[derive(Deserialize)]
pub struct Orthographic {
    pub ymag: f64,
}
