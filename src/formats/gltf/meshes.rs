//! Converts the meshes that the scene uses, in parallel.

use super::concat::defaults;
use super::data::Data;
use super::heap::make_room;
use super::materials::Materials;
use super::nodes::{Shape, Walk};
use super::pose::{Pose, Skin};
use super::schema::{self, Int, Semantic};
use super::{limits, primitive};
use crate::formats::report::{Checked, Within, label, name_of};
use crate::scene::batches::{BATCH, for_each_mut};
use crate::scene::{Bounds, Mesh, Primitive};
use glam::{DVec3, Vec3};
use rayon::prelude::*;
use std::collections::hash_map::{Entry, HashMap};

/// A mesh is recentred when it lies this many times its own size from its origin.
const FAR_SIZES: f32 = 8.0;
/// A smaller mesh is a point.
const MIN_SIZE: f32 = 1e-12;

/// The flat primitives of a model with this many triangles are made lean. In a smaller one that saves too little.
const MIN_LARGE_TRIANGLES: u64 = 100_000;
/// The shapes are shared out among the threads in at least this many jobs, so that all finish together.
const MIN_JOBS: usize = 1024;

/// How instances place a shape.
pub struct Anchor {
    /// An index into [`Meshes::list`].
    pub mesh: u32,
    /// Where the mesh's origin is in the file's coordinates: its node's, or the world's if it is skinned.
    pub shift: DVec3,
    pub skinned: bool,
    pub bounds: Bounds,
}

pub struct Meshes {
    pub list: Vec<Mesh>,
    /// One for each shape; `None` where it has no triangles.
    pub anchors: Vec<Option<Anchor>>,
}

pub fn convert(data: &Data, walk: &Walk, materials: &Materials) -> Checked<Meshes> {
    let document = data.document;
    let bytes = total_over_primitives(data, walk, |shape, source| {
        primitive::decoded_bytes(document, source, shape.weights(document))
    });
    limits::check_bytes(bytes, limits::MAX_GEOMETRY_BYTES, "the meshes' vertices and indices")?;
    let indices = total_over_primitives(data, walk, |_, source| source.declared_indices(&document.accessors));
    let is_model_large = indices / 3 >= MIN_LARGE_TRIANGLES;
    let converter = Converter { data, materials, skins: read_skins(data, walk)?, is_model_large };

    let count = walk.shapes.len();
    let mut meshes = Meshes { list: defaults(count), anchors: defaults(count) };
    let jobs = (&walk.shapes, &mut meshes.list, &mut meshes.anchors).into_par_iter();
    let convert = |_: &mut (), (shape, mesh, anchor): (&Shape, &mut Mesh, &mut Option<Anchor>)| {
        let mut warnings = Vec::new();
        (*mesh, *anchor) = converter.convert(shape, &mut warnings)?;
        Checked::Ok(warnings)
    };
    let join = |mut first: Vec<String>, second| {
        first.extend(second);
        Ok(first)
    };
    data.warn(
        jobs.with_max_len(count.div_ceil(MIN_JOBS))
            .map_init(make_room, convert)
            .try_reduce(Vec::new, join)?,
    );

    meshes.list.retain(|mesh| !mesh.primitives.is_empty());
    for (anchor, index) in meshes.anchors.iter_mut().flatten().zip(0..) {
        anchor.mesh = index;
    }
    let skipped = total_over_primitives(data, walk, |_, source| source.is_points_or_lines().into());
    if skipped > 0 {
        data.warn([format!("points and lines are not drawn; primitives skipped: {skipped}")]);
    }
    Ok(meshes)
}

fn total_over_primitives(
    data: &Data,
    walk: &Walk,
    amount: impl Fn(&Shape, &schema::Primitive) -> u64 + Sync,
) -> u64 {
    let of_shape = |shape: &Shape| {
        limits::total(data.document.meshes[shape.mesh].primitives.iter().map(|source| amount(shape, source)))
    };
    walk.shapes.par_iter().with_min_len(BATCH).map(of_shape).reduce(|| 0, u64::saturating_add)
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

struct Converter<'a> {
    data: &'a Data<'a>,
    materials: &'a Materials<'a>,
    skins: HashMap<Int, Skin>,
    is_model_large: bool,
}

impl Converter<'_> {
    /// A shape's mesh, and how to place it unless it is empty.
    fn convert(&self, shape: &Shape, warnings: &mut Vec<String>) -> Checked<(Mesh, Option<Anchor>)> {
        let source = &self.data.document.meshes[shape.mesh];
        // A skin on a mesh without joints has nothing to move.
        let has_joints = source.primitives.iter().any(|part| part.attributes.has(Semantic::Joints(0)));
        let skin = shape.skin.filter(|_| has_joints).map(|index| &self.skins[&index]);
        let pose = Pose { weights: shape.weights(self.data.document), skin };
        let part = |number: usize| format!("{}, primitive {number}", label("mesh", shape.mesh, &source.name));

        let mut primitives = vec![Primitive::default(); source.primitives.len()];
        let jobs = primitives.par_iter_mut().zip(&source.primitives[..]).enumerate();
        jobs.with_min_len(self.primitives_per_job(source)).try_for_each(
            |(number, (primitive, source))| {
                if source.is_drawn() {
                    let binding = self.materials.binding(source.material);
                    let converted =
                        primitive::convert(self.data, source, &pose, binding, self.is_model_large);
                    *primitive = converted.within(|| part(number))?;
                }
                Checked::Ok(())
            },
        )?;
        for (number, (primitive, source)) in primitives.iter().zip(&source.primitives).enumerate() {
            warnings.extend(self.warning(primitive, source).map(|text| format!("{}: {text}", part(number))));
        }
        primitives.retain(|primitive| !primitive.indices.is_empty());

        let mut mesh = Mesh { name: name_of(&source.name), primitives };
        let (shift, bounds) = recenter(&mut mesh);
        let shift = shift.as_dvec3() + skin.map_or(DVec3::ZERO, |skin| skin.origin);
        let anchor = Anchor { mesh: 0, shift, skinned: skin.is_some(), bounds };
        let is_empty = mesh.primitives.is_empty();
        Ok((mesh, (!is_empty).then_some(anchor)))
    }

    /// Sharing out a small mesh would take longer than converting it.
    fn primitives_per_job(&self, mesh: &schema::Mesh) -> usize {
        let indices = mesh.primitives.iter().map(|part| part.declared_indices(&self.data.document.accessors));
        if limits::total(indices) < BATCH as u64 { mesh.primitives.len() } else { 1 }
    }

    fn warning(&self, primitive: &Primitive, source: &schema::Primitive) -> Option<String> {
        if primitive.indices.is_empty() {
            return None;
        }
        let set = primitive::missing_uv_set(source, self.materials.binding(source.material))?;
        let instead = if primitive.uv0.is_empty() { "one texel is used" } else { "UV set 0 is used" };
        Some(format!("a texture needs TEXCOORD_{set}, which is missing, so {instead}"))
    }
}

/// Brings a mesh that is far from its own origin near to it. Returns where it was, and its new bounds.
fn recenter(mesh: &mut Mesh) -> (Vec3, Bounds) {
    // Every vertex is used, so this need not go through the indices.
    let bounds =
        mesh.union_over_primitives(|part| Bounds::around_each(&part.positions, |&point| Some(point)));
    let size = 2.0 * bounds.half_size().max_element();
    if size < MIN_SIZE || bounds.center().length() <= FAR_SIZES * size {
        return (Vec3::ZERO, bounds);
    }
    // A shift in whole steps of a power of two rounds no vertex, so neighbouring tiles stay joined.
    let step = size.log2().floor().exp2() / 4.0;
    let shift = (bounds.center() / step).round() * step;
    for part in &mut mesh.primitives {
        for_each_mut(&mut part.positions, |position| *position -= shift);
    }
    (shift, Bounds { min: bounds.min - shift, max: bounds.max - shift })
}
