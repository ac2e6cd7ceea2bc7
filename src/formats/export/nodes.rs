//! Writes instances and cameras as nodes.

use super::decompose::{Parts, decompose};
use super::glb::{Glb, Usage};
use super::meshes;
use super::palette::Palette;
use crate::scene::{Camera, Instance, Projection, Scene};
use glam::{Quat, Vec3};
use rayon::prelude::*;
use serde_json::{Value, json};

pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// Adds each mesh that is placed, with its instances, and then the cameras.
pub fn add<'a>(glb: &mut Glb<'a>, scene: &'a Scene, palette: &Palette) -> Result<(), String> {
    let mut by_mesh = vec![Vec::new(); scene.meshes.len()];
    for (index, instance) in scene.instances.iter().enumerate() {
        let list = by_mesh.get_mut(instance.mesh as usize).filter(|_| instance.scene_from_mesh.is_finite());
        list.ok_or_else(|| format!("instance {index} has no mesh, or its transform is not finite"))?
            .push(instance);
    }
    let mut placed = Vec::new();
    for (mesh, instances) in scene.meshes.iter().zip(by_mesh) {
        if !instances.is_empty() && mesh.triangle_count() > 0 {
            let index = meshes::add(glb, mesh, scene.materials.len(), palette)?;
            placed.extend(place(glb, index, &instances));
        }
    }
    // JSON numbers keep the origin in f64, and the f32 instances stay small.
    let children = (!placed.is_empty()).then_some(placed);
    let mut roots =
        vec![glb.add("nodes", json!({ "translation": scene.origin.to_array(), "children": children }))];
    roots.extend(scene.cameras.iter().map(|camera| add_camera(glb, camera)));
    glb.add("scenes", json!({ "nodes": roots }));
    Ok(())
}

/// The nodes that place one mesh.
fn place(glb: &mut Glb, mesh: usize, instances: &[&Instance]) -> Vec<usize> {
    let split = |instance: &&Instance| {
        (instance.scene_from_mesh.translation, decompose(instance.scene_from_mesh.matrix3))
    };
    let (plain, sheared): (Vec<_>, Vec<_>) =
        instances.par_iter().map(split).partition(|(_, parts)| parts.inner.is_none());
    let mut nodes = Vec::new();
    match &plain[..] {
        [] => {}
        [only] => nodes.push(add_node(glb, only, json!({ "mesh": mesh }))),
        all => {
            let attributes = json!({
                "TRANSLATION": glb.store::<Vec3>(all.iter().map(|(at, _)| *at).collect(), Usage::Other),
                "ROTATION": glb.store::<Quat>(all.iter().map(|(_, parts)| parts.rotation).collect(), Usage::Other),
                "SCALE": glb.store::<Vec3>(all.iter().map(|(_, parts)| parts.scale).collect(), Usage::Other),
            });
            let mut node = json!({ "mesh": mesh });
            glb.extend(&mut node, INSTANCING, json!({ "attributes": attributes }));
            nodes.push(glb.add("nodes", node));
        }
    }
    // No single node may shear, but a stretched parent over a turned child does.
    for placement in &sheared {
        let child = glb.add(
            "nodes",
            json!({ "mesh": mesh, "rotation": placement.1.inner.map(|inner| inner.to_array()) }),
        );
        nodes.push(add_node(glb, placement, json!({ "children": [child] })));
    }
    nodes
}

fn add_node(glb: &mut Glb, (translation, parts): &(Vec3, Parts), mut node: Value) -> usize {
    node["translation"] = json!(translation.to_array());
    node["rotation"] = json!(parts.rotation.to_array());
    node["scale"] = json!(parts.scale.to_array());
    glb.add("nodes", node)
}

fn add_camera(glb: &mut Glb, camera: &Camera) -> usize {
    let mut lens = match camera.projection {
        Projection::Perspective { fov } => {
            json!({ "type": "perspective", "perspective": { "yfov": fov.to_radians(), "znear": 0.1 } })
        }
        Projection::Orthographic { half_height } => json!({
            "type": "orthographic",
            "orthographic": { "xmag": half_height * 16.0 / 9.0, "ymag": half_height, "znear": 0.0, "zfar": 1e6 },
        }),
    };
    lens["name"] = json!(camera.alias.as_ref().unwrap_or(&camera.name));
    let node = json!({
        "name": camera.name,
        "camera": glb.add("cameras", lens),
        "translation": camera.eye.to_array(),
        "rotation": camera.rotation.to_array(),
    });
    glb.add("nodes", node)
}
