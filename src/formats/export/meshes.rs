//! Writes meshes.

use super::glb::{Glb, Usage};
use super::palette::Palette;
use crate::scene::{Bounds, Material, Mesh, Primitive};
use glam::{Vec2, Vec3};
use serde_json::{Value, json};
use std::borrow::Cow;

/// The mesh's index in the file, or `None` if it has no triangles that are shown.
pub fn add<'a>(
    glb: &mut Glb<'a>,
    mesh: &'a Mesh,
    materials: &[Material],
    palette: &Palette,
) -> Result<Option<usize>, String> {
    let mut primitives = Vec::new();
    for primitive in mesh.primitives.iter().filter(|primitive| !primitive.indices.is_empty()) {
        let Some(material) = materials.get(primitive.material as usize).filter(|_| is_whole(primitive))
        else {
            return Err(format!("mesh {:?} has an index out of range or a broken attribute", mesh.name));
        };
        if !material.hidden {
            primitives.push(add_primitive(glb, primitive, material, palette));
        }
    }
    if primitives.is_empty() {
        return Ok(None);
    }
    Ok(Some(glb.add("meshes", json!({ "name": mesh.name, "primitives": primitives }))))
}

pub fn is_whole(primitive: &Primitive) -> bool {
    let Primitive { positions, normals, tangents, uv0, uv1, colors, indices, .. } = primitive;
    let lengths = [normals.len(), tangents.len(), uv0.len(), uv1.len(), colors.len()];
    lengths.iter().all(|&length| length == 0 || length == positions.len())
        && positions.iter().all(|position| position.is_finite())
        && indices.len().is_multiple_of(3)
        && indices.iter().all(|&index| (index as usize) < positions.len())
}

/// Many programs need normals, so a primitive without them gets a vertex and a flat normal at each corner.
pub fn add_primitive<'a>(
    glb: &mut Glb<'a>,
    primitive: &'a Primitive,
    material: &Material,
    palette: &Palette,
) -> Value {
    let corners = primitive.normals.is_empty().then_some(&primitive.indices[..]);
    let positions = spread(&primitive.positions, corners);
    let normals =
        if corners.is_some() { flat_normals(&positions).into() } else { Cow::from(&primitive.normals) };
    let indices =
        if corners.is_some() { (0..positions.len() as u32).collect() } else { Cow::from(&primitive.indices) };

    let mut uv0 = spread(&primitive.uv0, corners);
    let mut uv1 = spread(&primitive.uv1, corners);
    let mut colors = spread(&primitive.colors, corners);
    if let Some(palette_uvs) = palette.uvs(primitive) {
        uv0 = spread(&palette_uvs, corners).into_owned().into();
        colors = Cow::default();
    }
    // glTF demands every set that a texture reads, and no gap before it. These stand-ins are the ones we draw with.
    if uv0.is_empty() && (material.textures().next().is_some() || !uv1.is_empty()) {
        uv0 = vec![Vec2::ZERO; positions.len()].into();
    }
    if uv1.is_empty() && material.textures().any(|texture| texture.uv_set == 1) {
        uv1 = uv0.clone();
    }
    json!({
        "attributes": {
            "POSITION": add_positions(glb, positions),
            "NORMAL": glb.store(normals, Usage::Vertices),
            "TANGENT": glb.store(spread(&primitive.tangents, corners), Usage::Vertices),
            "TEXCOORD_0": glb.store(uv0, Usage::Vertices),
            "TEXCOORD_1": glb.store(uv1, Usage::Vertices),
            "COLOR_0": glb.store(colors, Usage::Vertices),
        },
        "indices": glb.store(indices, Usage::Indices),
        "material": primitive.material,
    })
}

/// The accessor of positions must also give their bounds.
fn add_positions<'a>(glb: &mut Glb<'a>, positions: Cow<'a, [Vec3]>) -> usize {
    let bounds = Bounds::around(positions.iter().copied());
    let mut accessor = glb.accessor(positions, Usage::Vertices);
    accessor["min"] = json!(bounds.min.to_array());
    accessor["max"] = json!(bounds.max.to_array());
    glb.add("accessors", accessor)
}

/// A normal for each of `corners`, which come three to a triangle.
fn flat_normals(corners: &[Vec3]) -> Vec<Vec3> {
    let normal = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).normalize_or(Vec3::Y);
    corners.as_chunks().0.iter().flat_map(|triangle| [normal(triangle); 3]).collect()
}

/// An attribute as it is, or with one value for each of `corners`.
fn spread<'a, T: Copy>(values: &'a [T], corners: Option<&[u32]>) -> Cow<'a, [T]> {
    match corners {
        Some(corners) if !values.is_empty() => corners.iter().map(|&index| values[index as usize]).collect(),
        _ => values.into(),
    }
}
