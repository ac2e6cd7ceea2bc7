//! Turns meshes into what the GPU draws: clusters at several levels of detail, impostors and snow caps.
//! Nothing here knows Vulkan.

mod canvas;
pub(crate) mod caps;
mod check;
mod cluster;
mod hierarchy;
pub(crate) mod impostor;
mod material_sampler;
mod picture_error;
mod repaint;
mod simplify;
mod union_find;
mod vertex;
mod welds;

#[allow(unused_imports)]
pub(crate) use check::{check_instance, check_material, check_mesh, check_scene};
pub(crate) use cluster::{CLUSTER_TRIANGLES, Cluster, ClusterKind, Level, sort_into_runs};
pub(crate) use material_sampler::MaterialSampler;
pub(crate) use vertex::{Triangle, TriangleFlags, Vertex};

use crate::scene::{Bounds, Mesh, Scene};
use glam::Vec3;
use rayon::prelude::*;

/// A mesh at every level of detail.
#[derive(Default)]
pub(crate) struct MeshGeometry {
    pub bounds: Bounds,
    /// Without backdrops.
    #[allow(dead_code)]
    pub solid_bounds: Bounds,
    pub vertices: Vec<Vertex>,
    /// Cluster after cluster, the finest level first.
    pub triangles: Vec<Triangle>,
    pub clusters: Vec<Cluster>,
    pub levels: Vec<Level>,
    /// For each position, a count and that many distinct normals; [`Vertex::weld`] points here.
    pub welds: Vec<u32>,
}

impl MeshGeometry {
    /// The mesh must have passed [`check_scene`].
    pub fn build(mesh: &Mesh, is_backdrop: bool, sampler: &MaterialSampler) -> Self {
        let (vertices, triangles) = vertex::flatten(mesh, is_backdrop, sampler);
        let (welds, list_of_weld) = welds::normal_lists(&vertices, &triangles);
        let bounds = Bounds::around(vertices.iter().map(|vertex| vertex.position));
        let solid = triangles.iter().filter(|triangle| !triangle.flags.has(TriangleFlags::BACKDROP));
        let solid_bounds = Bounds::around(solid.flat_map(|triangle| corners(&vertices, triangle)));
        let mut geometry = Self { bounds, solid_bounds, vertices, welds, ..Self::default() };
        hierarchy::build(&mut geometry, triangles, sampler);
        for vertex in &mut geometry.vertices {
            vertex.weld = list_of_weld[vertex.weld as usize];
        }
        geometry
    }

    /// The indices of the finest whole version of the mesh with at most `most` triangles, or else the coarsest.
    fn triangles_within(&self, most: usize) -> Vec<u32> {
        let cut =
            |error: f32| self.clusters.iter().filter(move |it| it.error <= error && error < it.parent_error);
        let mut errors: Vec<f32> = self.clusters.iter().map(|cluster| cluster.error).collect();
        errors.sort_unstable_by(f32::total_cmp);
        let too_fine =
            errors.partition_point(|&error| cut(error).map(|it| it.triangles().len()).sum::<usize>() > most);
        let error = errors.get(too_fine).or(errors.last()).copied().unwrap_or(0.0);
        cut(error).flat_map(Cluster::triangles).map(|index| index as u32).collect()
    }
}

fn corners(vertices: &[Vertex], triangle: &Triangle) -> [Vec3; 3] {
    let [a, b, c] = triangle.corners;
    [vertices[a as usize].position, vertices[b as usize].position, vertices[c as usize].position]
}

/// Perpendicular to the triangle, and as long as twice its area.
fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// Builds every mesh's levels of detail, as a renderer does at load, and counts the triangles of all levels.
#[doc(hidden)]
pub fn build_levels_of_detail(scene: &Scene) -> crate::Result<usize> {
    check_scene(scene)?;
    let sampler = MaterialSampler::new(scene);
    Ok(scene.meshes.par_iter().map(|mesh| MeshGeometry::build(mesh, false, &sampler).triangles.len()).sum())
}
