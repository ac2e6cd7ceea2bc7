//! Converts the meshes that the scene uses, in parallel.

use super::data::Data;
use super::materials::Materials;
use super::nodes::{Shape, Walk};
use super::pose::{Pose, Skin};
use super::schema::{self, Int};
use super::{limits, primitive};
use crate::formats::report::{Checked, Within, label, name_of};
use crate::scene::{Bounds, Mesh};
use glam::{DVec3, Vec3};
use rayon::prelude::*;
use std::collections::hash_map::{Entry, HashMap};

/// A mesh is recentred when it lies this many times its own size from its origin.
const FAR_SIZES: f32 = 8.0;
/// A smaller mesh is a point.
const MIN_SIZE: f32 = 1e-12;

/// How instances place a shape.
pub struct Anchor {
    /// An index into [`Meshes::list`].
    pub mesh: u32,
    /// Where the mesh's origin is in the file's coordinates: its node's, or the world's if it is skinned.
    pub shift: DVec3,
    pub skinned: bool,
    pub bounds: Bounds,
}

#[derive(Default)]
pub struct Meshes {
    pub list: Vec<Mesh>,
    /// One for each shape; `None` where it has no triangles.
    pub anchors: Vec<Option<Anchor>>,
}

/// A shape's mesh, which may be empty, with how to place it and warnings about it.
struct Converted {
    mesh: Mesh,
    anchor: Anchor,
    warnings: Vec<String>,
}

pub fn convert(data: &Data, walk: &Walk, materials: &Materials) -> Checked<Meshes> {
    let primitives = |shape: &Shape| data.document.meshes[shape.mesh].primitives.iter();
    let decoded_bytes = |shape: &Shape| {
        limits::total(
            primitives(shape).map(|source| primitive::decoded_bytes(data.document, source, shape.weights)),
        )
    };
    let bytes = limits::total(walk.shapes.iter().map(decoded_bytes));
    limits::check_bytes(bytes, limits::MAX_GEOMETRY_BYTES, "the meshes' vertices and indices")?;

    let skins = read_skins(data, walk)?;
    let convert = |shape: &Shape| {
        // A skin on a mesh without joints has nothing to move.
        let has_joints = primitives(shape).any(|source| source.attributes.contains_key("JOINTS_0"));
        let skin = shape.skin.filter(|_| has_joints).map(|index| &skins[&index]);
        convert_shape(data, shape.mesh, &Pose { weights: shape.weights, skin }, materials)
    };
    let converted: Vec<Converted> = walk.shapes.par_iter().map(convert).collect::<Checked<_>>()?;

    let mut meshes = Meshes::default();
    let mut all_warnings = Vec::new();
    for Converted { mesh, anchor, warnings } in converted {
        if mesh.primitives.is_empty() {
            meshes.anchors.push(None);
        } else {
            meshes.anchors.push(Some(Anchor { mesh: meshes.list.len() as u32, ..anchor }));
            meshes.list.push(mesh);
        }
        all_warnings.extend(warnings);
    }
    data.warn(all_warnings);
    let skipped =
        walk.shapes.iter().flat_map(primitives).filter(|source| source.is_points_or_lines()).count();
    if skipped > 0 {
        data.warn([format!("points and lines are not drawn; primitives skipped: {skipped}")]);
    }
    Ok(meshes)
}

fn read_skins(data: &Data, walk: &Walk) -> Checked<HashMap<Int, Skin>> {
    let mut skins = HashMap::new();
    for index in walk.shapes.iter().filter_map(|shape| shape.skin) {
        if let Entry::Vacant(entry) = skins.entry(index) {
            entry.insert(Skin::new(data, index, &walk.joints).within(|| format!("skin {}", index.0))?);
        }
    }
    Ok(skins)
}

fn convert_shape(data: &Data, index: usize, pose: &Pose, materials: &Materials) -> Checked<Converted> {
    let source = &data.document.meshes[index];
    let part = |number: usize| format!("{}, primitive {number}", label("mesh", index, &source.name));
    let convert = |(number, source): (usize, &schema::Primitive)| {
        primitive::convert(data, source, pose, materials).within(|| part(number))
    };
    let converted: Vec<_> = source.primitives.par_iter().enumerate().map(convert).collect::<Checked<_>>()?;

    let mut mesh = Mesh { name: name_of(&source.name), primitives: Vec::new() };
    let mut warnings = Vec::new();
    for (number, converted) in converted.into_iter().enumerate() {
        let Some(primitive::Converted { primitive, missing_uv_set }) = converted else { continue };
        if let Some(set) = missing_uv_set {
            let instead = if primitive.uv0.is_empty() { "one texel is used" } else { "UV set 0 is used" };
            warnings.push(format!(
                "{}: a texture needs TEXCOORD_{set}, which is missing, so {instead}",
                part(number)
            ));
        }
        mesh.primitives.push(primitive);
    }
    let (shift, bounds) = recenter(&mut mesh);
    let shift = shift.as_dvec3() + pose.skin.map_or(DVec3::ZERO, |skin| skin.origin);
    let anchor = Anchor { mesh: 0, shift, skinned: pose.skin.is_some(), bounds };
    Ok(Converted { mesh, anchor, warnings })
}

/// Brings a mesh that is far from its own origin near to it. Returns where it was, and its new bounds.
fn recenter(mesh: &mut Mesh) -> (Vec3, Bounds) {
    let bounds = Bounds::around(mesh.primitives.iter().flat_map(|part| part.positions.iter().copied()));
    let size = 2.0 * bounds.half_size().max_element();
    if size < MIN_SIZE || bounds.center().length() <= FAR_SIZES * size {
        return (Vec3::ZERO, bounds);
    }
    // A shift in whole steps of a power of two rounds no vertex, so neighbouring tiles stay joined.
    let step = size.log2().floor().exp2() / 4.0;
    let shift = (bounds.center() / step).round() * step;
    for position in mesh.primitives.iter_mut().flat_map(|part| &mut part.positions) {
        *position -= shift;
    }
    (shift, Bounds { min: bounds.min - shift, max: bounds.max - shift })
}
