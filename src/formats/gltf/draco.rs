//! Decodes primitives that Draco compressed.

use super::accessor::Accessor;
use super::data::Data;
use super::schema::{self, Component};
use super::{Checked, Within, contain_panics};
use draco_core::decode_limits::DecodeLimits;
use draco_core::{DecoderBuffer, MeshDecoder};
use std::collections::BTreeMap;

/// A decoded primitive.
pub struct Decoded<'a> {
    pub indices: Vec<u32>,
    /// The values of each attribute, and how many make an element.
    attributes: BTreeMap<&'a str, (Vec<f32>, usize)>,
}

impl<'a> Decoded<'a> {
    /// Decodes little more than the `vertices` and `corners` that the accessors declare. Encoders add
    /// vertices at seams, so the declared number may be somewhat low.
    pub fn new(
        data: &Data,
        primitive: &schema::Primitive,
        draco: &'a schema::Draco,
        (vertices, corners): (u64, u64),
    ) -> Checked<Self> {
        let most_vertices = 4 * vertices.min(corners) + 64;
        let limits = DecodeLimits::default()
            .with_max_faces(corners)
            .with_max_points(most_vertices)
            .with_max_decoded_bytes(most_vertices * 256);
        let mut input = DecoderBuffer::new(data.view(draco.buffer_view)?).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        contain_panics(|| {
            let decoded = MeshDecoder::new().decode(&mut input, &mut mesh);
            decoded.map_err(|error| format!("its Draco data is corrupt: {error}"))
        })?;
        if mesh.num_points() as u64 > most_vertices {
            return Err("its Draco data holds more vertices than its accessors declare".into());
        }

        let read = |name: &String, id: schema::Int| {
            let Some(declared) = primitive.attributes.get(name) else { return Ok(None) };
            let declared = declared.pick(&data.document.accessors, "accessor")?;
            let attribute = mesh.attribute_by_unique_id(id.0 as u32).ok_or("the Draco data lacks it")?;
            let width = declared.shape.components();
            let mut values = attribute.read_f32s(mesh.num_points(), width);
            if declared.normalized || name.starts_with("COLOR") || name.starts_with("WEIGHTS") {
                values.iter_mut().for_each(|value| *value /= declared.component_type.full_scale());
            }
            Ok(Some((values, width)))
        };
        let mut attributes = BTreeMap::new();
        for (name, &id) in draco.attributes.iter().filter(|(name, _)| !name.starts_with('_')) {
            attributes.extend(read(name, id).within(|| name)?.map(|values| (name.as_str(), values)));
        }
        Ok(Self { indices: mesh.faces().iter().flatten().map(|point| point.0).collect(), attributes })
    }

    pub fn attribute(&self, name: &str) -> Option<Accessor<'_>> {
        let (values, width) = self.attributes.get(name)?;
        Some(Accessor::packed(bytemuck::cast_slice(values), Component::F32, *width))
    }
}
