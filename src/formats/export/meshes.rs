//! Writes meshes.

use super::glb::{Glb, Usage};
use super::palette::Palette;
use crate::scene::{Bounds, Mesh, Primitive};
use serde_json::{Value, json};
use std::borrow::Cow;

/// The mesh's index in the file. It must have triangles, and `materials` is how many the file has.
pub fn add<'a>(
    glb: &mut Glb<'a>,
    mesh: &'a Mesh,
    materials: usize,
    palette: &Palette,
) -> Result<usize, String> {
    let mut primitives = Vec::new();
    for primitive in mesh.primitives.iter().filter(|primitive| !primitive.indices.is_empty()) {
        if !is_whole(primitive) || primitive.material as usize >= materials {
            return Err(format!("mesh {:?} has an index out of range or a broken attribute", mesh.name));
        }
        primitives.push(primitive_json(glb, primitive, palette));
    }
    Ok(glb.add("meshes", json!({ "name": mesh.name, "primitives": primitives })))
}

fn is_whole(primitive: &Primitive) -> bool {
    let Primitive { positions, normals, tangents, uv0, uv1, colors, indices, .. } = primitive;
    let lengths = [normals.len(), tangents.len(), uv0.len(), uv1.len(), colors.len()];
    lengths.iter().all(|&length| length == 0 || length == positions.len())
        && positions.iter().all(|position| position.is_finite())
        && indices.len().is_multiple_of(3)
        && indices.iter().all(|&index| (index as usize) < positions.len())
}

/// Many programs need normals, so a primitive without them gets a vertex and a flat normal at each corner.
fn primitive_json<'a>(glb: &mut Glb<'a>, primitive: &'a Primitive, palette: &Palette) -> Value {
    let corners = primitive.normals.is_empty().then_some(&primitive.indices[..]);
    let positions = spread(&primitive.positions, corners);
    let (normals, indices) = match corners {
        None => (Cow::from(&primitive.normals), Cow::from(&primitive.indices)),
        Some(corners) => {
            let flat = |&[a, b, c]: &[glam::Vec3; 3]| [(b - a).cross(c - a).normalize_or(glam::Vec3::Y); 3];
            (positions.as_chunks().0.iter().flat_map(flat).collect(), (0..corners.len() as u32).collect())
        }
    };
    let (uv0, colors) = match palette.uvs(primitive) {
        Some(uvs) => (spread(&uvs, corners).into_owned().into(), Cow::default()),
        None => (spread(&primitive.uv0, corners), spread(&primitive.colors, corners)),
    };
    let bounds = Bounds::around(positions.iter().copied());
    let mut position = glb.accessor(positions, Usage::Vertices);
    position["min"] = json!(bounds.min.to_array());
    position["max"] = json!(bounds.max.to_array());
    json!({
        "attributes": {
            "POSITION": glb.add("accessors", position),
            "NORMAL": glb.store(normals, Usage::Vertices),
            "TANGENT": glb.store(spread(&primitive.tangents, corners), Usage::Vertices),
            "TEXCOORD_0": glb.store(uv0, Usage::Vertices),
            "TEXCOORD_1": glb.store(spread(&primitive.uv1, corners), Usage::Vertices),
            "COLOR_0": glb.store(colors, Usage::Vertices),
        },
        "indices": glb.store(indices, Usage::Indices),
        "material": primitive.material,
    })
}

/// An attribute as it is, or with one value for each of `corners`.
fn spread<'a, T: Copy>(values: &'a [T], corners: Option<&[u32]>) -> Cow<'a, [T]> {
    match corners {
        Some(corners) if !values.is_empty() => corners.iter().map(|&index| values[index as usize]).collect(),
        _ => values.into(),
    }
}
