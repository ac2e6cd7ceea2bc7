//! Converts one glTF primitive to checked, indexed triangles.

use super::accessor::Accessor;
use super::data::Data;
use super::materials::Materials;
use super::pose::Pose;
use super::schema::{self, Document, Int};
use super::{Checked, Within, draco, limits};
use crate::scene::Primitive;
use glam::{Vec2, Vec3, Vec4};

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

fn mode(primitive: &schema::Primitive) -> usize {
    primitive.mode.map_or(TRIANGLES, |mode| mode.0)
}

pub fn is_points_or_lines(primitive: &schema::Primitive) -> bool {
    mode(primitive) < TRIANGLES
}

/// Whether it has triangles and positions. glTF says to skip a primitive without positions.
pub fn is_drawn(primitive: &schema::Primitive) -> bool {
    !is_points_or_lines(primitive) && primitive.attributes.contains_key("POSITION")
}

/// How many vertices and indices its accessors declare.
fn declared_counts(document: &Document, primitive: &schema::Primitive) -> (u64, u64) {
    let count = |index: &Int| document.accessors.get(index.0).map_or(0, |accessor| accessor.count.0 as u64);
    let vertices = primitive.attributes.get("POSITION").map_or(0, count);
    (vertices, primitive.indices.as_ref().map_or(vertices, count))
}

/// A bound on the bytes that [`convert`] decodes.
pub fn decoded_bytes(document: &Document, primitive: &schema::Primitive, weights: &[f32]) -> u64 {
    if !is_drawn(primitive) {
        return 0;
    }
    let (vertices, indices) = declared_counts(document, primitive);
    let targets = primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0);
    let attributes = primitive.attributes.len() + targets.map(|(target, _)| target.len()).sum::<usize>();
    let index_bytes = if mode(primitive) == TRIANGLES { 4 } else { 12 };
    let vertex_bytes = vertices.min(indices).saturating_mul(attributes as u64 * 12);
    limits::total([vertex_bytes, indices * index_bytes, primitive.targets.len() as u64 * 64])
}

/// Reads attributes for the vertices that a primitive's triangles use.
///
/// Exporters often give hundreds of primitives one shared accessor, so the others must not be copied.
pub struct Vertices<'a> {
    data: &'a Data<'a>,
    pub source: &'a schema::Primitive,
    draco: Option<&'a draco::Decoded<'a>>,
    /// The elements of each accessor.
    count: usize,
    /// Those of them that triangles use, in order.
    pub used: Vec<u32>,
}

impl<'a> Vertices<'a> {
    fn find(&self, name: &str) -> Checked<Option<Accessor<'a>>> {
        let plain = || self.source.attributes.get(name).map(|&index| self.data.accessor(index));
        self.draco.and_then(|decoded| decoded.attribute(name)).map(Ok).or_else(plain).transpose()
    }

    /// The attribute `name`, if the primitive has it, with one of the numbers of components in `widths`.
    pub fn attribute(&self, name: &str, widths: &[usize]) -> Checked<Option<Accessor<'a>>> {
        let checked = || self.find(name)?.map(|all| all.shaped(self.count, widths)).transpose();
        checked().within(|| name)
    }

    /// A morph target's offsets.
    pub fn offsets(&self, index: Int) -> Checked<Accessor<'a>> {
        self.data.accessor(index)?.shaped(self.count, &[3])
    }

    fn gather<T: From<[f32; N]>, const N: usize>(&self, all: Option<Accessor>) -> Vec<T> {
        all.map_or(Vec::new(), |all| self.used.iter().map(|&index| all.get(index as usize).into()).collect())
    }

    fn read<T: From<[f32; N]>, const N: usize>(&self, name: &str) -> Checked<Vec<T>> {
        Ok(self.gather(self.attribute(name, &[N])?))
    }
}

/// The triangles, if there are any, and a UV set that the material needs but the primitive lacks.
pub fn convert(
    data: &Data,
    source: &schema::Primitive,
    pose: &Pose,
    materials: &Materials,
) -> Checked<Option<(Primitive, Option<usize>)>> {
    if !is_drawn(source) {
        return Ok(None);
    }
    let decode = |draco| draco::Decoded::new(data, source, draco, declared_counts(data.document, source));
    let draco = source.extensions.draco.as_ref().map(decode).transpose()?;
    let mut vertices = Vertices { data, source, draco: draco.as_ref(), count: 0, used: Vec::new() };
    vertices.count = vertices.find("POSITION").within(|| "POSITION")?.map_or(0, |all| all.count);

    let mut indices = match (&draco, source.indices) {
        (Some(decoded), _) => decoded.indices.clone(),
        (None, None) => triangulate((0..vertices.count as u32).collect(), mode(source))?,
        (None, Some(index)) => triangulate(
            data.accessor(index).and_then(|all| all.indices()).within(|| "indices")?,
            mode(source),
        )?,
    };
    match indices.iter().copied().max() {
        None => return Ok(None),
        Some(last) if last as usize >= vertices.count => {
            return Err(format!("index {last} is out of range; there are {} vertices", vertices.count));
        }
        Some(_) => vertices.used = compact(&mut indices, vertices.count),
    }

    let binding = materials.binding(source.material);
    let has_set = |set: &usize| source.attributes.contains_key(&format!("TEXCOORD_{set}"));
    let uv = |slot: usize| {
        vertices.read(&format!("TEXCOORD_{}", binding.uv_sets[slot].filter(has_set).unwrap_or(slot)))
    };
    let mut primitive = Primitive {
        positions: vertices.read("POSITION")?,
        normals: vertices.read("NORMAL")?,
        tangents: vertices.read("TANGENT")?,
        uv0: uv(0)?,
        uv1: uv(1)?,
        colors: vertices.gather(vertices.attribute("COLOR_0", &[4, 3])?.map(Accessor::normalized)),
        indices,
        material: binding.material,
    };
    pose.apply(&vertices, &mut primitive)?;

    let in_range = |position: &Vec3| position.abs().cmple(Vec3::splat(limits::COORDINATE)).all();
    if let Some(bad) = primitive.positions.iter().position(|position| !in_range(position)) {
        let vertex = vertices.used[bad];
        return Err(format!("POSITION: vertex {vertex} is NaN, infinite or past {:e}", limits::COORDINATE));
    }
    repair(&mut primitive);
    Ok(Some((primitive, binding.uv_sets.into_iter().flatten().find(|set| !has_set(set)))))
}

fn triangulate(indices: Vec<u32>, mode: usize) -> Checked<Vec<u32>> {
    let triples = indices.windows(3);
    match mode {
        TRIANGLES if indices.len().is_multiple_of(3) => Ok(indices),
        TRIANGLES => Err(format!("{} indices or vertices do not make whole triangles", indices.len())),
        STRIP => Ok(triples.enumerate().flat_map(|(i, at)| [at[0], at[1 + i % 2], at[2 - i % 2]]).collect()),
        FAN => Ok(triples.flat_map(|at| [at[1], at[2], indices[0]]).collect()),
        _ => Err(format!("{mode} is not a primitive mode")),
    }
}

/// Renumbers `indices` to leave out unused vertices, and returns the old number of each that is left.
fn compact(indices: &mut [u32], vertex_count: usize) -> Vec<u32> {
    if vertex_count > 8 * indices.len() {
        // A table of all vertices would cost more than the primitive itself.
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        indices.iter_mut().for_each(|index| *index = used.partition_point(|other| other < index) as u32);
        return used;
    }
    let mut table = vec![0; vertex_count];
    indices.iter().for_each(|&index| table[index as usize] = 1);
    let used: Vec<u32> = (0..vertex_count as u32).filter(|&index| table[index as usize] == 1).collect();
    if used.len() < vertex_count {
        used.iter().zip(0..).for_each(|(&old, new)| table[old as usize] = new);
        indices.iter_mut().for_each(|index| *index = table[*index as usize]);
    }
    used
}

/// In `f64`, where the square of any `f32` is exact enough.
fn unit(vector: Vec3) -> Option<Vec3> {
    Some(vector.as_dvec3().try_normalize()?.as_vec3())
}

/// Mends the zeros and NaNs that exporters write for degenerate corners.
fn repair(primitive: &mut Primitive) {
    let Primitive { positions, normals, tangents, uv0, uv1, colors, indices, .. } = primitive;
    normals.iter_mut().for_each(|normal| *normal = unit(*normal).unwrap_or_default());
    if normals.iter().all(|normal| *normal == Vec3::ZERO) {
        *normals = Vec::new();
    } else if normals.contains(&Vec3::ZERO) {
        let mut sums = vec![Vec3::ZERO; normals.len()];
        for triangle in indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| positions[index as usize]);
            triangle.iter().for_each(|&index| sums[index as usize] += (b - a).cross(c - a));
        }
        for (normal, sum) in normals.iter_mut().zip(sums).filter(|(normal, _)| **normal == Vec3::ZERO) {
            *normal = unit(sum).unwrap_or(Vec3::Y);
        }
    }

    let mend = |tangent: &Vec4| Some(unit(tangent.truncate())?.extend(1_f32.copysign(tangent.w)));
    let usable = tangents.iter().map(mend).collect::<Option<_>>().filter(|_| !normals.is_empty());
    *tangents = usable.unwrap_or_default();

    for uv in uv0.iter_mut().chain(uv1) {
        *uv = Vec2::select(uv.abs().cmple(Vec2::splat(limits::COORDINATE)), *uv, Vec2::ZERO);
    }
    for color in colors {
        *color = Vec4::select(color.is_nan_mask(), Vec4::ONE, *color).clamp(Vec4::ZERO, Vec4::ONE);
    }
}
