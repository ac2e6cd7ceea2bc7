//! Checks a scene before anything is built from it. Programs can make any scene, and no index in one
//! may reach the GPU unchecked.

use super::Surface;
use crate::scene::{Instance, MAX_INSTANCES, Material, Primitive, Scene};
use crate::{Error, Result};
use rayon::prelude::*;

/// Squares of coordinates must fit in `f32`.
const MOST_COORDINATE: f32 = 1e15;

pub(crate) fn check_scene(scene: &Scene) -> Result<()> {
    let limits = [
        ("instances", scene.instances.len(), MAX_INSTANCES),
        ("materials", scene.materials.len(), Surface::MATERIAL as usize / 4),
    ];
    if let Some((what, count, most)) = limits.into_iter().find(|(_, count, most)| count > most) {
        return Err(Error::Input(format!("the scene has {count} {what}; the limit is {most}")));
    }
    if !scene.origin.is_finite() {
        return Err(Error::Input("the scene's origin is not finite".into()));
    }
    for material in &scene.materials {
        check_material(scene, material)
            .map_err(|fault| Error::Input(format!("material {:?} {fault}", material.name)))?;
    }
    scene.meshes.par_iter().try_for_each(|mesh| {
        let checked = mesh.primitives.iter().try_for_each(|primitive| check_primitive(scene, primitive));
        checked.map_err(|fault| Error::Input(format!("mesh {:?} {fault}", mesh.name)))
    })?;
    scene.instances.par_iter().try_for_each(|instance| check_instance(scene, instance))
}

pub(crate) fn check_instance(scene: &Scene, instance: &Instance) -> Result<()> {
    let Some(mesh) = scene.meshes.get(instance.mesh as usize) else {
        return Err(Error::Input(format!(
            "an instance names mesh {}, of {}",
            instance.mesh,
            scene.meshes.len()
        )));
    };
    if !instance
        .scene_from_mesh
        .to_cols_array()
        .iter()
        .fold(true, |all, number| all & (number.abs() < MOST_COORDINATE))
    {
        return Err(Error::Input(format!("an instance of mesh {:?} has a NaN or huge transform", mesh.name)));
    }
    Ok(())
}

fn check_material(scene: &Scene, it: &Material) -> std::result::Result<(), &'static str> {
    let has_pixels = |image: u32| scene.images.get(image as usize).is_some_and(|image| !image.is_empty());
    if !it.textures().all(|texture| has_pixels(texture.image)) {
        return Err("names an image that is missing or empty");
    }
    if !(it.base_color.is_finite() && it.snow.amount.is_finite() && it.snow.amount >= 0.0) {
        return Err("has a NaN colour, or a NaN or negative amount of snow");
    }
    Ok(())
}

fn check_primitive(scene: &Scene, it: &Primitive) -> std::result::Result<(), &'static str> {
    let count = it.positions.len();
    let lengths = [it.normals.len(), it.tangents.len(), it.uv0.len(), it.uv1.len(), it.colors.len()];
    let faults = [
        (it.material as usize >= scene.materials.len(), "names a material that is missing"),
        (!it.indices.len().is_multiple_of(3), "has indices that are not whole triangles"),
        (it.indices.iter().any(|&index| index as usize >= count), "has an index past its vertices"),
        (lengths.iter().any(|&length| length != 0 && length != count), "has attributes of different lengths"),
        (
            !it.positions.iter().all(|it| it.abs().cmplt([MOST_COORDINATE; 3].into()).all()),
            "has a NaN or huge position",
        ),
        (!it.uv0.iter().chain(&it.uv1).all(|uv| uv.is_finite()), "has NaN or infinite texture coordinates"),
    ];
    faults.iter().find(|(is_found, _)| *is_found).map_or(Ok(()), |(_, fault)| Err(fault))
}
