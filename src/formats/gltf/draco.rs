//! Decodes primitives that Draco compressed.

use super::accessor::Accessor;
use super::data::Data;
use super::schema::{self, Component, Semantic};
use crate::formats::report::{Checked, Within, contain_panics};
use draco_core::decode_limits::DecodeLimits;
use draco_core::{DecoderBuffer, MeshDecoder};

/// Encoders add vertices at seams, so there may be this many for each that is declared, and some spare.
const MAX_VERTEX_GROWTH: u64 = 4;
const SPARE_VERTICES: u64 = 64;
const MAX_VERTEX_BYTES: u64 = 256;

/// A decoded primitive.
pub struct Decoded {
    pub indices: Vec<u32>,
    /// The values of each attribute, and how many make an element.
    attributes: Vec<(Semantic, Vec<f32>, usize)>,
}

impl Decoded {
    /// Decodes little more than the primitive's accessors declare.
    pub fn new(data: &Data, primitive: &schema::Primitive, draco: &schema::Draco) -> Checked<Self> {
        let indices = primitive.declared_indices(&data.document.accessors);
        let vertices = primitive.declared_vertices(&data.document.accessors).min(indices);
        let max_vertices = MAX_VERTEX_GROWTH * vertices + SPARE_VERTICES;
        let limits = DecodeLimits::default()
            .with_max_faces(indices)
            .with_max_points(max_vertices)
            .with_max_decoded_bytes(max_vertices * MAX_VERTEX_BYTES);
        let encoded = data.view(draco.buffer_view)?.read()?;
        let mut input = DecoderBuffer::new(&encoded).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        contain_panics(|| {
            let decoded = MeshDecoder::new().decode(&mut input, &mut mesh);
            decoded.map_err(|error| format!("its Draco data is corrupt: {error}"))
        })?;
        if mesh.num_points() as u64 > max_vertices {
            return Err("its Draco data holds more vertices than its accessors declare".into());
        }

        let read = |name: Semantic, id: schema::Int| {
            let Some(declared) = primitive.attributes.get(name) else { return Ok(None) };
            let declared = declared.pick(&data.document.accessors, "accessor")?;
            let attribute = mesh.attribute_by_unique_id(id.0).ok_or("the Draco data lacks it")?;
            let width = declared.shape.components();
            let mut values = attribute.read_f32s(mesh.num_points(), width);
            if declared.normalized || matches!(name, Semantic::Color(_) | Semantic::Weights(_)) {
                values.iter_mut().for_each(|value| *value /= declared.component_type.full_scale());
            }
            Ok(Some((name, values, width)))
        };
        let mut attributes = Vec::new();
        for (name, id) in draco.attributes.iter().filter(|&(name, _)| name != Semantic::Other) {
            attributes.extend(read(name, id).within(|| name)?);
        }
        Ok(Self { indices: mesh.faces().iter().flatten().map(|point| point.0).collect(), attributes })
    }

    pub fn attribute(&self, name: Semantic) -> Option<Accessor<'_>> {
        let (_, values, width) = self.attributes.iter().find(|(other, ..)| *other == name)?;
        Some(Accessor::packed(bytemuck::cast_slice(values), Component::F32, *width))
    }
}
