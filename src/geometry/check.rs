//! Checks a scene before anything is built from it. Programs can make any scene, and no index in one
//! may reach the GPU unchecked.

use super::triangle::TriangleFlags;
use crate::scene::batches;
use crate::scene::{Instance, MAX_INSTANCES, Material, Mesh, Primitive, Scene};
use crate::{Error, Result};
use glam::{Affine3, Vec3};
use rayon::prelude::*;

pub(crate) const MAX_MATERIALS: usize = TriangleFlags::MATERIAL_MASK as usize / 4;
/// Squares of coordinates must fit in `f32`.
const MAX_COORDINATE: f32 = 1e15;

#[doc(hidden)]
pub fn check_scene(scene: &Scene) -> Result<()> {
    let limits = [
        ("instances", scene.instances.len(), MAX_INSTANCES),
        ("materials", scene.materials.len(), MAX_MATERIALS),
    ];
    if let Some((what, count, most)) = limits.into_iter().find(|(_, count, most)| count > most) {
        return Err(Error::Input(format!("the scene has {count} {what}; the limit is {most}")));
    }
    if !scene.origin.is_finite() {
        return Err(Error::Input("the scene's origin is not finite".into()));
    }
    scene.materials.iter().try_for_each(|material| check_material(scene, material))?;
    scene.meshes.par_iter().try_for_each(|mesh| check_mesh(scene, mesh))?;
    scene.instances.par_iter().try_for_each(|instance| check_instance(scene, instance))
}

#[inline]
pub(crate) fn check_instance(scene: &Scene, instance: &Instance) -> Result<()> {
    let Affine3 { matrix3, translation } = instance.scene_from_mesh;
    let is_possible =
        [matrix3.x_axis, matrix3.y_axis, matrix3.z_axis, translation].into_iter().all(is_in_range);
    if is_possible && (instance.mesh as usize) < scene.meshes.len() {
        Ok(())
    } else {
        Err(bad_instance(scene, instance.mesh))
    }
}

#[cold]
fn bad_instance(scene: &Scene, mesh: u32) -> Error {
    Error::Input(match scene.meshes.get(mesh as usize) {
        Some(mesh) => format!("an instance of mesh {:?} has a NaN or huge transform", mesh.name),
        None => format!("an instance names mesh {mesh}, of {}", scene.meshes.len()),
    })
}

pub(crate) fn check_material(scene: &Scene, material: &Material) -> Result<()> {
    match material_fault(scene, material) {
        Some(fault) => Err(Error::Input(format!("material {:?} {fault}", material.name))),
        None => Ok(()),
    }
}

pub(crate) fn check_mesh(scene: &Scene, mesh: &Mesh) -> Result<()> {
    match mesh.par_primitives().find_map_first(|primitive| primitive_fault(scene, primitive)) {
        Some(fault) => Err(Error::Input(format!("mesh {:?} {fault}", mesh.name))),
        None => Ok(()),
    }
}

fn material_fault(scene: &Scene, material: &Material) -> Option<&'static str> {
    let has_pixels = |image: u32| scene.images.get(image as usize).is_some_and(|image| !image.is_empty());
    if !material.textures().all(|texture| has_pixels(texture.image)) {
        return Some("names an image that is missing or empty");
    }
    let snow = material.snow.amount;
    if !(material.base_color.is_finite() && snow.is_finite() && snow >= 0.0) {
        return Some("has a NaN colour, or a NaN or negative amount of snow");
    }
    if !material.snow.is_in_range() {
        return Some("has an amount of snow above 100, or an override outside its setting's range");
    }
    None
}

fn primitive_fault(scene: &Scene, primitive: &Primitive) -> Option<&'static str> {
    let Primitive { positions, normals, tangents, uv0, uv1, colors, indices, material } = primitive;
    if *material as usize >= scene.materials.len() {
        return Some("names a material that is missing");
    }
    if !indices.len().is_multiple_of(3) {
        return Some("has indices that are not whole triangles");
    }
    let vertex_count = u32::try_from(positions.len()).unwrap_or(u32::MAX);
    if !batches::all(indices, |&index| index < vertex_count) {
        return Some("has an index past its vertices");
    }
    let lengths = [normals.len(), tangents.len(), uv0.len(), uv1.len(), colors.len()];
    if lengths.iter().any(|&length| length != 0 && length != positions.len()) {
        return Some("has attributes of different lengths");
    }
    if batches::first_out_of_range(positions, MAX_COORDINATE).is_some() {
        return Some("has a NaN or huge position");
    }
    if ![uv0, uv1].iter().all(|uvs| batches::all(uvs, |uv| uv.is_finite())) {
        return Some("has NaN or infinite texture coordinates");
    }
    None
}

/// False for NaN too.
#[inline]
fn is_in_range(vector: Vec3) -> bool {
    vector.abs().cmplt(Vec3::splat(MAX_COORDINATE)).all()
}
