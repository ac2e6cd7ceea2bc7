//! The parts of CityJSON that are drawn. Bulky ones stay text until it is known that they are needed.

use crate::formats::report::name_of;
use crate::scene::Wrap;
use glam::{DVec3, Vec2};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// A whole CityJSON file, or one line of CityJSONSeq.
#[derive(Deserialize)]
#[serde(expecting = "a CityJSON object")]
pub struct Document<'a> {
    #[serde(rename = "type", default)]
    pub kind: String,
    #[serde(default)]
    pub version: Value,
    #[serde(default)]
    pub metadata: Value,
    pub transform: Option<Transform>,
    #[serde(rename = "CityObjects", default, borrow)]
    pub objects: BTreeMap<String, &'a RawValue>,
    #[serde(default)]
    pub vertices: Vec<Vertex>,
    pub appearance: Option<Appearance>,
    #[serde(rename = "geometry-templates", borrow)]
    pub templates: Option<Templates<'a>>,
}

impl Document<'_> {
    pub fn is_feature(&self) -> bool {
        self.kind == "CityJSONFeature"
    }

    /// The title and the maker, under their names of today or of version 1.0.
    pub fn credit(&self) -> String {
        const TITLE: &[&str] = &["/title", "/datasetTitle"];
        const MAKER: &[&str] = &[
            "/pointOfContact/organization",
            "/pointOfContact/contactName",
            "/datasetPointOfContact/organization",
            "/datasetPointOfContact/contactName",
        ];
        let text_at =
            |pointer: &&str| self.metadata.pointer(pointer)?.as_str().filter(|text| !text.is_empty());
        let parts: Vec<&str> =
            [TITLE, MAKER].iter().filter_map(|keys| keys.iter().find_map(text_at)).collect();
        name_of(&Some(parts.join(", ")))
    }
}

#[derive(Clone, Copy, Deserialize)]
pub struct Transform {
    pub scale: [f64; 3],
    pub translate: [f64; 3],
}

/// A coordinate that is `null` becomes NaN, which costs only the polygons that use it.
#[derive(Deserialize)]
#[serde(from = "[Option<f64>; 3]")]
pub struct Vertex(pub DVec3);

impl From<[Option<f64>; 3]> for Vertex {
    fn from(coordinates: [Option<f64>; 3]) -> Self {
        Self(coordinates.map(|coordinate| coordinate.unwrap_or(f64::NAN)).into())
    }
}

/// In the file v runs up, and here down.
#[derive(Deserialize)]
#[serde(from = "Vec<Option<f32>>")]
pub struct TextureVertex(pub Vec2);

impl From<Vec<Option<f32>>> for TextureVertex {
    fn from(coordinates: Vec<Option<f32>>) -> Self {
        let [u, v] = [0, 1].map(|axis| coordinates.get(axis).copied().flatten().unwrap_or(0.0));
        Self(Vec2::new(u, 1.0 - v))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Appearance {
    pub materials: Option<Vec<Material>>,
    pub textures: Option<Vec<Texture>>,
    pub vertices_texture: Option<Vec<TextureVertex>>,
    pub default_theme_material: Option<String>,
    pub default_theme_texture: Option<String>,
}

/// As in X3D, colours are sRGB from 0 to 1.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Material {
    pub diffuse_color: Option<Vec<f32>>,
    pub emissive_color: Option<Vec<f32>>,
    pub transparency: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Texture {
    #[serde(default)]
    pub image: String,
    wrap_mode: Option<String>,
}

impl Texture {
    pub fn wrap(&self) -> Wrap {
        match self.wrap_mode.as_deref() {
            Some("mirror") => Wrap::Mirror,
            Some("clamp" | "border") => Wrap::Clamp,
            _ => Wrap::Repeat,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Templates<'a> {
    #[serde(borrow)]
    pub templates: Vec<Geometry<'a>>,
    #[serde(rename = "vertices-templates")]
    pub vertices: Vec<Vertex>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CityObject<'a> {
    #[serde(rename = "type")]
    pub kind: String,
    pub parents: Option<Vec<String>>,
    pub children: Option<Vec<String>>,
    #[serde(borrow)]
    pub geometry: Option<Vec<Geometry<'a>>>,
}

#[derive(Deserialize)]
pub struct Geometry<'a> {
    #[serde(rename = "type")]
    pub kind: GeometryKind,
    /// A number in version 1.0, and text since.
    #[serde(default)]
    lod: Value,
    #[serde(borrow)]
    pub boundaries: Option<&'a RawValue>,
    #[serde(borrow)]
    pub semantics: Option<&'a RawValue>,
    #[serde(borrow)]
    pub material: Option<&'a RawValue>,
    #[serde(borrow)]
    pub texture: Option<&'a RawValue>,
    pub template: Option<usize>,
    /// Row by row.
    #[serde(rename = "transformationMatrix")]
    pub matrix: Option<Vec<f64>>,
}

impl Geometry<'_> {
    pub fn level_of_detail(&self) -> f64 {
        let from_text = || self.lod.as_str()?.trim_start_matches(char::is_alphabetic).parse().ok();
        self.lod.as_f64().or_else(from_text).unwrap_or(0.0)
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum GeometryKind {
    MultiPoint,
    MultiLineString,
    MultiSurface,
    CompositeSurface,
    Solid,
    MultiSolid,
    CompositeSolid,
    GeometryInstance,
}

impl GeometryKind {
    /// How many lists lie around each of its surfaces, if it has any.
    pub fn depth(self) -> Option<usize> {
        match self {
            Self::MultiPoint | Self::MultiLineString | Self::GeometryInstance => None,
            Self::MultiSurface | Self::CompositeSurface => Some(1),
            Self::Solid => Some(2),
            Self::MultiSolid | Self::CompositeSolid => Some(3),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Semantics<'a> {
    pub surfaces: Vec<Option<SemanticSurface>>,
    #[serde(borrow)]
    pub values: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct SemanticSurface {
    #[serde(rename = "type", default)]
    pub kind: String,
}

/// A geometry's materials or textures in one theme.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Theme<'a> {
    /// Nested as the surfaces are.
    #[serde(borrow)]
    pub values: Option<&'a RawValue>,
    /// One material for all surfaces.
    pub value: Option<usize>,
}

/// `None` if the text is not a `T`.
pub fn parsed<'a, T: Deserialize<'a>>(text: Option<&'a RawValue>) -> Option<T> {
    serde_json::from_str(text?.get()).ok()
}
