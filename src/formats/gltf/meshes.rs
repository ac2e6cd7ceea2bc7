//! Converts the meshes that the scene uses, in parallel.

use super::data::Data;
use super::materials::Materials;
use super::nodes::{Shape, Walk};
use super::pose::{Pose, Skin};
use super::{Checked, Within, label, limits, name_of, primitive, schema, warn_once};
use crate::scene::{Bounds, Mesh};
use glam::{DVec3, Vec3};
use rayon::prelude::*;
use std::collections::hash_map::{Entry, HashMap};

/// A mesh is recentred when it lies this many times its own size from its origin.
const FAR_SIZES: f32 = 8.0;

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

pub fn convert(data: &Data, walk: &Walk, materials: &Materials) -> Checked<Meshes> {
    let primitives = |shape: &Shape| &data.document.meshes[shape.mesh].primitives;
    let cost = |shape| {
        let parts = primitives(shape).iter();
        limits::total(parts.map(|part| primitive::decoded_bytes(data.document, part, shape.weights)))
    };
    let bytes = limits::total(walk.shapes.iter().map(cost));
    limits::check_bytes(bytes, limits::GEOMETRY_BYTES, "the meshes' vertices and indices")?;

    let mut skins = HashMap::new();
    for index in walk.shapes.iter().filter_map(|shape| shape.skin) {
        if let Entry::Vacant(entry) = skins.entry(index) {
            entry.insert(Skin::new(data, index, &walk.joints).within(|| format!("skin {}", index.0))?);
        }
    }
    let convert = |shape: &Shape| {
        // A skin on a mesh without joints has nothing to move.
        let has_joints = primitives(shape).iter().any(|part| part.attributes.contains_key("JOINTS_0"));
        let skin = shape.skin.filter(|_| has_joints).map(|index| &skins[&index]);
        convert_shape(data, shape.mesh, &Pose { weights: shape.weights, skin }, materials)
    };
    let converted: Vec<_> = walk.shapes.par_iter().map(convert).collect::<Checked<_>>()?;

    let (mut meshes, mut notes) = (Meshes::default(), Vec::new());
    for (mesh, anchor, mesh_notes) in converted {
        let drawn = !mesh.primitives.is_empty();
        meshes.anchors.push(drawn.then_some(Anchor { mesh: meshes.list.len() as u32, ..anchor }));
        meshes.list.extend(drawn.then_some(mesh));
        notes.extend(mesh_notes);
    }
    warn_once(data.path, notes);
    let skipped = walk.shapes.iter().flat_map(primitives).filter(|part| primitive::is_points_or_lines(part));
    if let count @ 1.. = skipped.count() {
        warn_once(data.path, [format!("points and lines are not drawn; primitives skipped: {count}")]);
    }
    Ok(meshes)
}

/// The mesh, how to place it, and warnings about it.
fn convert_shape(
    data: &Data,
    index: usize,
    pose: &Pose,
    materials: &Materials,
) -> Checked<(Mesh, Anchor, Vec<String>)> {
    let source = &data.document.meshes[index];
    let part = |number: usize| format!("{}, primitive {number}", label("mesh", index, &source.name));
    let convert = |(number, source): (usize, &schema::Primitive)| {
        primitive::convert(data, source, pose, materials).within(|| part(number))
    };
    let converted: Vec<_> = source.primitives.par_iter().enumerate().map(convert).collect::<Checked<_>>()?;

    let (mut mesh, mut notes) = (Mesh { name: name_of(&source.name), primitives: Vec::new() }, Vec::new());
    for (number, converted) in converted.into_iter().enumerate() {
        let Some((primitive, missing_set)) = converted else { continue };
        notes.extend(missing_set.map(|set| {
            let instead = if primitive.uv0.is_empty() { "one texel is used" } else { "UV set 0 is used" };
            format!("{}: a texture needs TEXCOORD_{set}, which is missing, so {instead}", part(number))
        }));
        mesh.primitives.push(primitive);
    }
    let (shift, bounds) = recenter(&mut mesh);
    let shift = shift.as_dvec3() + pose.skin.map_or(DVec3::ZERO, |skin| skin.origin);
    Ok((mesh, Anchor { mesh: 0, shift, skinned: pose.skin.is_some(), bounds }, notes))
}

/// Brings a mesh that is far from its own origin near to it. Returns where it was, and its new bounds.
fn recenter(mesh: &mut Mesh) -> (Vec3, Bounds) {
    let bounds = Bounds::around(mesh.primitives.iter().flat_map(|part| part.positions.iter().copied()));
    let size = 2.0 * bounds.half_size().max_element();
    if size < 1e-12 || bounds.center().length() <= FAR_SIZES * size {
        return (Vec3::ZERO, bounds);
    }
    // A shift in whole steps of a power of two rounds no vertex, so neighbouring tiles stay joined.
    let step = (size.log2().floor() - 2.0).exp2();
    let shift = (bounds.center() / step).round() * step;
    for position in mesh.primitives.iter_mut().flat_map(|part| &mut part.positions) {
        *position -= shift;
    }
    (shift, Bounds { min: bounds.min - shift, max: bounds.max - shift })
}
