//! Writes baked snow.

use super::glb::Glb;
use super::meshes;
use super::palette::Palette;
use crate::bake::BakedSnow;
use crate::scene::Material;
use glam::Vec4;
use serde_json::json;

const NAME: &str = "Snow";
const ROUGHNESS: f32 = 0.8;

/// Adds the snow, and returns the node that holds all of it. It uses no extension.
pub fn add<'a>(glb: &mut Glb<'a>, snow: &'a BakedSnow) -> Result<usize, String> {
    let surface = json!({
        "baseColorFactor": snow.color.extend(1.0).clamp(Vec4::ZERO, Vec4::ONE).to_array(),
        "metallicFactor": 0.0,
        "roughnessFactor": ROUGHNESS,
    });
    let material = glb.add("materials", json!({ "name": NAME, "pbrMetallicRoughness": surface }));
    let mut children = Vec::new();
    for (mesh, number) in snow.meshes.iter().zip(1..) {
        let name = format!("{NAME} {number}");
        if mesh.primitive.indices.is_empty() || !meshes::is_whole(&mesh.primitive) {
            return Err(format!(
                "mesh {name:?} is empty, or has an index out of range or a broken attribute"
            ));
        }
        let mut primitive =
            meshes::add_primitive(glb, &mesh.primitive, &Material::default(), &Palette::default());
        primitive["material"] = json!(material);
        let index = glb.add("meshes", json!({ "name": name, "primitives": [primitive] }));
        children.push(glb.add(
            "nodes",
            json!({ "name": name, "mesh": index, "translation": mesh.translation.to_array() }),
        ));
    }
    let children = (!children.is_empty()).then_some(children);
    Ok(glb.add("nodes", json!({ "name": NAME, "translation": snow.origin.to_array(), "children": children })))
}
