//! Converts one glTF primitive to checked, indexed triangles.

use super::accessor::Accessor;
use super::codes::{TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES};
use super::data::Data;
use super::draco::Decoded;
use super::limits::{self, MAX_COORDINATE};
use super::materials::Materials;
use super::pose::Pose;
use super::repair::repair;
use super::schema::{self, Document};
use super::texel_rules::cut_out;
use super::vertices::Vertices;
use crate::formats::report::{Checked, Within};
use crate::scene::Primitive;
use glam::Vec3;

/// What the limit on geometry counts for one attribute of a vertex, for an index and for a morph target.
const ATTRIBUTE_BYTES: u64 = 12;
const INDEX_BYTES: u64 = 4;
const TARGET_BYTES: u64 = 64;

/// A bound on the bytes that [`convert`] decodes.
pub fn decoded_bytes(document: &Document, primitive: &schema::Primitive, weights: &[f32]) -> u64 {
    if !primitive.is_drawn() {
        return 0;
    }
    let indices = primitive.declared_indices(&document.accessors);
    let vertices = primitive.declared_vertices(&document.accessors).min(indices);
    let active_targets = primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0);
    let morphed_attributes: usize = active_targets.map(|(target, _)| target.len()).sum();
    let attributes = (primitive.attributes.len() + morphed_attributes) as u64;
    // Each index of a strip or a fan makes a triangle.
    let corners = if primitive.mode() == TRIANGLES { indices } else { 3 * indices };
    limits::total([
        vertices.saturating_mul(attributes * ATTRIBUTE_BYTES),
        corners * INDEX_BYTES,
        primitive.targets.len() as u64 * TARGET_BYTES,
    ])
}

pub struct Converted {
    pub primitive: Primitive,
    /// A UV set that the material needs but the primitive lacks.
    pub missing_uv_set: Option<usize>,
}

/// `None` if the primitive has no triangles.
pub fn convert(
    data: &Data,
    source: &schema::Primitive,
    pose: &Pose,
    materials: &Materials,
) -> Checked<Option<Converted>> {
    if !source.is_drawn() {
        return Ok(None);
    }
    let draco =
        source.extensions.draco.as_ref().map(|draco| Decoded::new(data, source, draco)).transpose()?;
    let mut vertices = Vertices::new(data, source, draco.as_ref())?;
    let mut indices = match &draco {
        Some(decoded) => decoded.indices.clone(),
        None => read_indices(data, source, vertices.count)?,
    };
    if indices.is_empty() {
        return Ok(None);
    }
    vertices.keep_used(&mut indices)?;

    let binding = materials.binding(source.material);
    let has_set = |set: &usize| source.attributes.contains_key(&format!("TEXCOORD_{set}"));
    let read_uvs = |place: usize| {
        let set = binding.uv_sets[place].filter(has_set).unwrap_or(place);
        vertices.read(&format!("TEXCOORD_{set}"))
    };
    let mut primitive = Primitive {
        positions: vertices.read("POSITION")?,
        normals: vertices.read("NORMAL")?,
        tangents: vertices.read("TANGENT")?,
        uv0: read_uvs(0)?,
        uv1: read_uvs(1)?,
        colors: vertices.gather(vertices.attribute("COLOR_0", &[4, 3])?.map(Accessor::normalized)),
        indices,
        material: binding.material,
    };
    pose.apply(&vertices, &mut primitive)?;
    check_positions(&primitive.positions, &vertices)?;
    repair(&mut primitive);
    for color in &mut primitive.colors {
        color.w = cut_out(color.w, binding.vertex_cutoff);
    }
    let missing_uv_set = binding.uv_sets.into_iter().flatten().find(|set| !has_set(set));
    Ok(Some(Converted { primitive, missing_uv_set }))
}

/// Three for each triangle.
fn read_indices(data: &Data, source: &schema::Primitive, vertex_count: usize) -> Checked<Vec<u32>> {
    let indices = match source.indices {
        Some(index) => data.accessor(index).and_then(|accessor| accessor.indices()).within(|| "indices")?,
        None => (0..vertex_count as u32).collect(),
    };
    // Every other triangle of a strip is turned round, so that all face the same way.
    let of_strip =
        |(number, &[a, b, c]): (usize, &[u32; 3])| if number % 2 == 0 { [a, b, c] } else { [a, c, b] };
    let of_fan = |&[_, b, c]: &[u32; 3]| [b, c, indices[0]];
    match source.mode() {
        TRIANGLES if indices.len().is_multiple_of(3) => Ok(indices),
        TRIANGLES => Err(format!("{} indices or vertices do not make whole triangles", indices.len())),
        TRIANGLE_STRIP => Ok(indices.array_windows().enumerate().flat_map(of_strip).collect()),
        TRIANGLE_FAN => Ok(indices.array_windows().flat_map(of_fan).collect()),
        mode => Err(format!("{mode} is not a primitive mode")),
    }
}

fn check_positions(positions: &[Vec3], vertices: &Vertices) -> Checked<()> {
    let in_range = |position: &Vec3| position.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
    let Some(bad) = positions.iter().position(|position| !in_range(position)) else { return Ok(()) };
    Err(format!("POSITION: vertex {} is NaN, infinite or past {MAX_COORDINATE:e}", vertices.used[bad]))
}
