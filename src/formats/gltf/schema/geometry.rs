//! The JSON of meshes and of the bytes behind them. A city has millions of each, so what is rare is boxed.

use super::attributes::{Attributes, Semantic};
use super::int::Int;
use crate::formats::gltf::codes;
use serde::Deserialize;

#[derive(Default, Deserialize)]
pub struct Mesh {
    pub name: Option<String>,
    #[serde(default)]
    pub primitives: Box<[Primitive]>,
    #[serde(default)]
    pub weights: Box<[f32]>,
}

#[derive(Deserialize)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Int>,
    pub material: Option<Int>,
    pub mode: Option<Int>,
    #[serde(default)]
    pub targets: Box<[Attributes]>,
    #[serde(default)]
    pub extensions: PrimitiveExtensions,
}

impl Primitive {
    pub fn mode(&self) -> usize {
        self.mode.map_or(codes::TRIANGLES, |mode| mode.get())
    }

    pub fn is_points_or_lines(&self) -> bool {
        self.mode() < codes::TRIANGLES
    }

    /// Whether it has triangles and positions. glTF says to skip a primitive without positions.
    pub fn is_drawn(&self) -> bool {
        !self.is_points_or_lines() && self.attributes.has(Semantic::Position)
    }

    /// How many vertices the JSON says that it has.
    pub fn declared_vertices(&self, accessors: &[Accessor]) -> u64 {
        self.attributes.get(Semantic::Position).map_or(0, |index| declared_count(accessors, index))
    }

    /// How many indices the JSON says that it has. Without any, each vertex is one.
    pub fn declared_indices(&self, accessors: &[Accessor]) -> u64 {
        self.indices.map_or(self.declared_vertices(accessors), |index| declared_count(accessors, index))
    }
}

fn declared_count(accessors: &[Accessor], index: Int) -> u64 {
    accessors.get(index.get()).map_or(0, |accessor| accessor.count.0.into())
}

#[derive(Default, Deserialize)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Box<Draco>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "draco"), expect(dead_code, reason = "only the decoder reads it"))]
pub struct Draco {
    pub buffer_view: Int,
    pub attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<Int>,
    pub inverse_bind_matrices: Option<Int>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<Int>,
    #[serde(default)]
    pub byte_offset: Int,
    pub component_type: Component,
    #[serde(default)]
    pub normalized: bool,
    pub count: Int,
    #[serde(rename = "type")]
    pub shape: Shape,
    pub sparse: Option<Box<Sparse>>,
}

impl Accessor {
    pub fn element_bytes(&self) -> usize {
        self.component_type.bytes() * self.shape.components()
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(try_from = "Int")]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    #[default]
    F32,
}

impl TryFrom<Int> for Component {
    type Error = String;

    fn try_from(code: Int) -> Result<Self, String> {
        Ok(match code.get() {
            codes::BYTE => Self::I8,
            codes::UNSIGNED_BYTE => Self::U8,
            codes::SHORT => Self::I16,
            codes::UNSIGNED_SHORT => Self::U16,
            codes::UNSIGNED_INT => Self::U32,
            codes::FLOAT => Self::F32,
            other => return Err(format!("{other} is not a component type")),
        })
    }
}

impl Component {
    pub fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The value that stands for 1 in a normalised accessor.
    pub fn full_scale(self) -> f32 {
        match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX as f32,
            Self::F32 => 1.0,
        }
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Shape {
    #[default]
    Scalar,
    Vec2,
    Vec3,
    Vec4,
    Mat2,
    Mat3,
    Mat4,
}

impl Shape {
    pub fn components(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Vec2 => 2,
            Self::Vec3 => 3,
            Self::Vec4 | Self::Mat2 => 4,
            Self::Mat3 => 9,
            Self::Mat4 => 16,
        }
    }
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: Int,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparsePart {
    pub buffer_view: Int,
    #[serde(default)]
    pub byte_offset: Int,
    pub component_type: Option<Component>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub buffer: Int,
    #[serde(default)]
    pub byte_offset: Int,
    pub byte_length: Int,
    #[serde(default)]
    pub byte_stride: Int,
    #[serde(default)]
    pub extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
pub struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<Box<Meshopt>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meshopt {
    pub buffer: Int,
    #[serde(default)]
    pub byte_offset: Int,
    pub byte_length: Int,
    pub byte_stride: Int,
    pub count: Int,
    pub mode: MeshoptMode,
    #[serde(default)]
    pub filter: MeshoptFilter,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum MeshoptMode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum MeshoptFilter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Buffer {
    pub uri: Option<String>,
    pub byte_length: Int,
}
