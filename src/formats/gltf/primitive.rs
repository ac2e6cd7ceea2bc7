//! Converts one glTF primitive to checked, indexed triangles.

use super::accessor::Accessor;
use super::codes::{TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES};
use super::data::Data;
use super::draco::Decoded;
use super::flat;
use super::limits::{self, MAX_COORDINATE};
use super::materials::Binding;
use super::pose::Pose;
use super::repair::repair;
use super::schema::{self, Document, Semantic};
use super::texel_rules::cut_out;
use super::vertices::Vertices;
use crate::formats::report::{Checked, Within};
use crate::scene::Primitive;
use crate::scene::batches::{BATCH, first_out_of_range, for_each_mut};
use glam::Vec3;
use rayon::prelude::*;

/// What the limit on geometry counts for one attribute of a vertex, for an index and for a morph target.
const ATTRIBUTE_BYTES: u64 = 12;
const INDEX_BYTES: u64 = 4;
const TARGET_BYTES: u64 = 64;

/// A flat primitive is read and made lean in pieces of this many indices, so that it is never whole in memory.
const PIECE_INDICES: usize = 3 * 16_384;
/// A flat face with `n` corners has `3 * (n - 2)` indices, so a primitive with more for each vertex is smooth.
const MAX_FLAT_INDICES_PER_VERTEX: usize = 3;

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

/// It has no indices if it has no triangles. Only the primitives of a large model are made [lean](flat).
pub fn convert(
    data: &Data,
    source: &schema::Primitive,
    pose: &Pose,
    binding: &Binding,
    is_model_large: bool,
) -> Checked<Primitive> {
    let draco =
        source.extensions.draco.as_ref().map(|draco| Decoded::new(data, source, draco)).transpose()?;
    let vertices = Vertices::new(data, source, draco.as_ref())?;
    let indices = match &draco {
        Some(decoded) => decoded.indices.clone(),
        None => read_indices(data, source, vertices.count)?,
    };
    if indices.is_empty() {
        return Ok(Primitive::default());
    }

    let read = |indices| read_vertices(&vertices, indices, pose, binding);
    let mut primitive = if is_model_large && may_be_flat(&vertices, &indices) {
        read_lean(indices, read)?
    } else {
        read(indices)?
    };
    primitive.material = binding.material;
    repair(&mut primitive);
    for_each_mut(&mut primitive.colors, |color| color.w = cut_out(color.w, binding.vertex_cutoff));
    Ok(primitive)
}

/// A UV set that the material needs but the primitive lacks.
pub fn missing_uv_set(source: &schema::Primitive, binding: &Binding) -> Option<usize> {
    binding.uv_sets.into_iter().flatten().find(|&set| !source.attributes.has(uv_set(set)))
}

fn uv_set(number: usize) -> Semantic {
    Semantic::TexCoord(number.try_into().unwrap_or(u16::MAX))
}

/// Whether its faces seem to have vertices of their own. Tangents would need the normals.
fn may_be_flat(vertices: &Vertices, indices: &[u32]) -> bool {
    let attributes = &vertices.source.attributes;
    if attributes.has(Semantic::Tangent) {
        false
    } else if attributes.has(Semantic::Normal) {
        indices.len() < MAX_FLAT_INDICES_PER_VERTEX * vertices.count
    } else {
        indices.len() == vertices.count
    }
}

/// The primitive that `read` makes of `indices`, and lean if it is flat.
fn read_lean(indices: Vec<u32>, read: impl Fn(Vec<u32>) -> Checked<Primitive> + Sync) -> Checked<Primitive> {
    if indices.len() <= PIECE_INDICES {
        let mut primitive = read(indices)?;
        flat::try_to_make_lean(&mut primitive);
        return Ok(primitive);
    }
    let read_piece = |indices: &[u32]| {
        let mut piece = read(indices.to_vec()).ok()?;
        flat::try_to_make_lean(&mut piece).then_some(piece)
    };
    match indices.par_chunks(PIECE_INDICES).map(read_piece).collect() {
        Some(pieces) => Ok(flat::join(pieces, indices)),
        // It is smooth somewhere, or has a mistake that this will report.
        None => read(indices),
    }
}

/// The triangles of `indices` with just the vertices that they use, in `pose`.
fn read_vertices(
    all: &Vertices,
    mut indices: Vec<u32>,
    pose: &Pose,
    binding: &Binding,
) -> Checked<Primitive> {
    let vertices = all.used_by(&mut indices)?;
    let read_uvs = |place: usize| {
        let wanted = binding.uv_sets[place].map(uv_set);
        let found = wanted.filter(|&name| vertices.source.attributes.has(name));
        vertices.read(found.unwrap_or(uv_set(place)))
    };
    let mut primitive = Primitive {
        positions: vertices.read(Semantic::Position)?,
        normals: vertices.read(Semantic::Normal)?,
        tangents: vertices.read(Semantic::Tangent)?,
        uv0: read_uvs(0)?,
        uv1: read_uvs(1)?,
        colors: vertices
            .gather(vertices.attribute(Semantic::Color(0), &[4, 3])?.map(Accessor::normalized))?,
        indices,
        ..Primitive::default()
    };
    pose.apply(&vertices, &mut primitive)?;
    check_positions(&primitive.positions, &vertices)?;
    Ok(primitive)
}

/// Three for each triangle.
fn read_indices(data: &Data, source: &schema::Primitive, vertex_count: usize) -> Checked<Vec<u32>> {
    let indices = match source.indices {
        Some(index) => data.accessor(index).and_then(|accessor| accessor.indices()).within(|| "indices")?,
        None => (0..vertex_count as u32).into_par_iter().with_min_len(BATCH).collect(),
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
    let Some(bad) = first_out_of_range(positions, MAX_COORDINATE) else { return Ok(()) };
    Err(format!("POSITION: vertex {} is NaN, infinite or past {MAX_COORDINATE:e}", vertices.used.get(bad)))
}
