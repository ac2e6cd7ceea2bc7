//! Writes instances and cameras as nodes.

use super::decompose::{Parts, decompose};
use super::glb::{Glb, Usage};
use super::meshes;
use super::palette::Palette;
use crate::scene::{Camera, Projection, Scene};
use glam::{Affine3, DVec2, Mat3, Quat, Vec3};
use rayon::prelude::*;
use serde_json::{Value, json};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// The scale of a node whose instances are all mirrored.
const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);
/// Our cameras have no clipping planes, but glTF's must. In metres.
const PERSPECTIVE_NEAR: f64 = 0.1;
const ORTHOGRAPHIC_FAR: f64 = 1e6;

/// A transform in the parts that nodes have.
struct Pose {
    translation: Vec3,
    parts: Parts,
}

impl Pose {
    fn of(transform: &Affine3) -> Self {
        Self { translation: transform.translation, parts: decompose(transform.matrix3) }
    }

    fn is_mirrored(&self) -> bool {
        let scale = self.parts.scale;
        scale.cmpne(Vec3::ZERO).all() && scale.signum().element_product() < 0.0
    }

    /// The pose that gives this one under a node whose scale is [`MIRROR`].
    fn under_mirror(&self) -> Self {
        let Parts { rotation, scale, .. } = self.parts;
        // The mirror and the scale's negative sign cancel, and leave a rotation.
        let axes =
            Mat3::from_diagonal(MIRROR) * Mat3::from_quat(rotation) * Mat3::from_diagonal(scale.signum());
        let parts = Parts { rotation: Quat::from_mat3(&axes).normalize(), scale: scale.abs(), inner: None };
        Self { translation: self.translation * MIRROR, parts }
    }
}

/// Adds each mesh that is placed, with its instances, and then the cameras. It returns the root nodes.
pub fn add<'a>(glb: &mut Glb<'a>, scene: &'a Scene, palette: &Palette) -> Result<Vec<usize>, String> {
    let mut placed = Vec::new();
    for (mesh, transforms) in scene.meshes.iter().zip(transforms_by_mesh(scene)?) {
        if !transforms.is_empty()
            && let Some(index) = meshes::add(glb, mesh, &scene.materials, palette)?
        {
            placed.extend(place(glb, index, &transforms));
        }
    }
    // JSON numbers keep the origin in f64, and the f32 instances stay small.
    let children = (!placed.is_empty()).then_some(placed);
    let root = glb.add("nodes", json!({ "translation": scene.origin.to_array(), "children": children }));
    let mut roots = vec![root];
    roots.extend(scene.cameras.iter().map(|camera| add_camera(glb, camera)));
    Ok(roots)
}

fn transforms_by_mesh(scene: &Scene) -> Result<Vec<Vec<&Affine3>>, String> {
    let mut by_mesh = vec![Vec::new(); scene.meshes.len()];
    for (index, instance) in scene.instances.iter().enumerate() {
        match by_mesh.get_mut(instance.mesh as usize) {
            Some(transforms) if instance.scene_from_mesh.is_finite() => {
                transforms.push(&instance.scene_from_mesh)
            }
            _ => return Err(format!("instance {index} has no mesh, or its transform is not finite")),
        }
    }
    Ok(by_mesh)
}

/// The nodes that place one mesh.
fn place(glb: &mut Glb, mesh: usize, transforms: &[&Affine3]) -> Vec<usize> {
    let poses = transforms.par_iter().map(|transform| Pose::of(transform));
    let (sheared, unsheared): (Vec<Pose>, Vec<Pose>) = poses.partition(|pose| pose.parts.inner.is_some());
    // Engines choose the front face once for each node, from its own transform.
    let (mirrored, plain): (Vec<Pose>, Vec<Pose>) = unsheared.into_iter().partition(Pose::is_mirrored);

    let node = json!({ "mesh": mesh });
    let mut nodes = Vec::new();
    match &plain[..] {
        [] => {}
        [only] => nodes.push(add_node(glb, node.clone(), only)),
        all => nodes.push(add_instanced_node(glb, node.clone(), all)),
    }
    match &mirrored[..] {
        [] => {}
        [only] => nodes.push(add_node(glb, node, only)),
        all => {
            let poses: Vec<Pose> = all.par_iter().map(Pose::under_mirror).collect();
            nodes.push(add_instanced_node(glb, json!({ "mesh": mesh, "scale": MIRROR.to_array() }), &poses));
        }
    }
    // No single node may shear, but a stretched parent over a turned child does.
    for pose in &sheared {
        let inner = pose.parts.inner.map(|inner| inner.to_array());
        let child = glb.add("nodes", json!({ "mesh": mesh, "rotation": inner }));
        nodes.push(add_node(glb, json!({ "children": [child] }), pose));
    }
    nodes
}

fn add_node(glb: &mut Glb, mut node: Value, pose: &Pose) -> usize {
    node["translation"] = json!(pose.translation.to_array());
    node["rotation"] = json!(pose.parts.rotation.to_array());
    node["scale"] = json!(pose.parts.scale.to_array());
    glb.add("nodes", node)
}

fn add_instanced_node(glb: &mut Glb, mut node: Value, poses: &[Pose]) -> usize {
    let translations: Vec<Vec3> = poses.iter().map(|pose| pose.translation).collect();
    let rotations: Vec<Quat> = poses.iter().map(|pose| pose.parts.rotation).collect();
    let scales: Vec<Vec3> = poses.iter().map(|pose| pose.parts.scale).collect();
    let attributes = json!({
        "TRANSLATION": glb.store::<Vec3>(translations.into(), Usage::Other),
        "ROTATION": glb.store::<Quat>(rotations.into(), Usage::Other),
        "SCALE": glb.store::<Vec3>(scales.into(), Usage::Other),
    });
    glb.extend(&mut node, INSTANCING, json!({ "attributes": attributes }));
    glb.require(INSTANCING);
    glb.add("nodes", node)
}

fn add_camera(glb: &mut Glb, camera: &Camera) -> usize {
    let mut lens = match camera.projection {
        Projection::Perspective { fov } => {
            let perspective = json!({ "yfov": fov.to_radians(), "znear": PERSPECTIVE_NEAR });
            json!({ "type": "perspective", "perspective": perspective })
        }
        Projection::Orthographic { half_height } => {
            let half_width = half_height * Camera::DEFAULT_ASPECT;
            let orthographic =
                json!({ "xmag": half_width, "ymag": half_height, "znear": 0.0, "zfar": ORTHOGRAPHIC_FAR });
            json!({ "type": "orthographic", "orthographic": orthographic })
        }
    };
    lens["name"] = json!(camera.alias.as_ref().unwrap_or(&camera.name));
    if camera.shift != DVec2::ZERO {
        glb.extend(&mut lens, "SNOWCITY_camera", json!({ "shift": camera.shift.to_array() }));
    }
    let node = json!({
        "name": camera.name,
        "camera": glb.add("cameras", lens),
        "translation": camera.eye.to_array(),
        "rotation": camera.rotation.to_array(),
    });
    glb.add("nodes", node)
}
