//! What depends on how a scene places its meshes: drapes and decals between instances.

use super::check::check_scene;
use super::decals::layer_instances;
use super::flatten::flatten;
use super::lod::drapes_between_meshes;
use super::material_sampler::MaterialSampler;
use super::mesh_geometry::MeshGeometry;
use super::overlap::MeshFaces;
use super::terrain::Terrain;
use crate::{Result, Scene};
use rayon::prelude::*;

/// Builds every mesh of a scene that has passed [`check_scene`]. `backdrops` is from [`Scene::backdrops`].
/// Where one mesh is draped on another, as a road is on terrain, both keep their full detail.
pub(crate) fn build_meshes(scene: &Scene, backdrops: &[u32], sampler: &MaterialSampler) -> Vec<MeshGeometry> {
    let is_backdrop = |index: usize| backdrops.binary_search(&(index as u32)).is_ok();
    let meshes = scene.meshes.par_iter().enumerate();
    let flat: Vec<_> = meshes.map(|(index, mesh)| flatten(mesh, is_backdrop(index), sampler)).collect();
    let terrains: Vec<_> = flat.par_iter().map(Terrain::of).collect();
    let contacts = drapes_between_meshes(&scene.instances, &flat, &terrains);
    (flat, terrains, contacts)
        .into_par_iter()
        .map(|(mesh, terrain, contacts)| MeshGeometry::from_flat(mesh, &terrain, &contacts, sampler))
        .collect()
}

/// The instances that must be drawn in front of another whose faces lie in the same plane as theirs, in order,
/// each with a layer from 1 to 15. A triangle's own layer is added to that.
pub(crate) fn decal_layers<'a>(
    scene: &Scene,
    geometry_of_mesh: impl Fn(u32) -> &'a MeshGeometry,
) -> Vec<(u32, u8)> {
    let meshes: Vec<_> = (0..scene.meshes.len() as u32).map(geometry_of_mesh).collect();
    let faces: Vec<_> = meshes
        .iter()
        .map(|mesh| MeshFaces {
            vertices: &mesh.vertices,
            triangles: mesh.finest_triangles(),
            bounds: mesh.bounds,
        })
        .collect();
    let is_planar = |mesh: usize| meshes[mesh].relief.is_planar();
    layer_instances(&scene.instances, &faces, is_planar)
}

/// Builds every mesh's levels of detail, as a renderer does at load, and counts the triangles of all levels.
#[doc(hidden)]
pub fn build_levels_of_detail(scene: &Scene) -> Result<usize> {
    check_scene(scene)?;
    let meshes = build_meshes(scene, &scene.backdrops(), &MaterialSampler::new(scene));
    Ok(meshes.iter().map(|mesh| mesh.triangles.len()).sum())
}
