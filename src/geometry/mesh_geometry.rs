//! A mesh as the GPU draws it.

use super::cluster::{Cluster, Level};
use super::flatten::flatten;
use super::indexed_mesh::IndexedMesh;
use super::lod::{Contacts, Hierarchy, Locks};
use super::material_sampler::MaterialSampler;
use super::terrain::{Relief, Terrain};
use super::triangle::{Triangle, TriangleFlags};
use super::vertex::Vertex;
use super::{decals, welds::NormalLists};
use crate::scene::{Bounds, Mesh};

/// A mesh at every level of detail.
#[derive(Default)]
pub(crate) struct MeshGeometry {
    pub bounds: Bounds,
    /// Around what blocks sun and snow: all but backdrops.
    pub solid_bounds: Bounds,
    pub vertices: Vec<Vertex>,
    /// Cluster after cluster, the finest level first.
    pub triangles: Vec<Triangle>,
    pub clusters: Vec<Cluster>,
    pub levels: Vec<Level>,
    /// For each position, a count and that many distinct normals; [`Vertex::weld`] points here.
    pub welds: Vec<u32>,
    pub(super) relief: Relief,
    pub(super) has_ground: bool,
    pub(super) is_scattered: bool,
}

impl MeshGeometry {
    /// Builds one mesh, which must have passed [`check_mesh`](super::check_mesh). For all the meshes of a scene,
    /// [`build_meshes`](super::build_meshes) also sees which are draped on which.
    pub fn build(mesh: &Mesh, is_backdrop: bool, sampler: &MaterialSampler) -> Self {
        let flat = flatten(mesh, is_backdrop, sampler);
        let terrain = Terrain::of(&flat);
        Self::from_flat(flat, &terrain, &Contacts::default(), sampler)
    }

    /// Triangles that lie on another mesh, or under one, stay as they are at every level.
    pub(super) fn from_flat(
        mut mesh: IndexedMesh,
        terrain: &Terrain,
        contacts: &Contacts,
        sampler: &MaterialSampler,
    ) -> Self {
        let bounds = mesh.bounds();
        let solid = mesh.triangles.iter().filter(|triangle| !triangle.flags.has(TriangleFlags::BACKDROP));
        let solid_bounds = Bounds::around(solid.flat_map(|triangle| triangle.positions(&mesh.vertices)));

        decals::layer_triangles(&mut mesh);
        let normal_lists = NormalLists::new(&mesh);
        let locks = Locks::find(&mesh, terrain, &contacts.draped);
        let Hierarchy { mut vertices, triangles, clusters } = Hierarchy::build(mesh, &locks, sampler);
        for vertex in &mut vertices {
            vertex.weld = normal_lists.start_of_weld[vertex.weld as usize];
        }
        Self {
            bounds,
            solid_bounds,
            vertices,
            triangles,
            levels: Level::all_of(&clusters),
            clusters,
            welds: normal_lists.words,
            relief: terrain.relief,
            has_ground: terrain.ground.is_some(),
            is_scattered: contacts.is_scattered,
        }
    }

    pub fn finest_clusters(&self) -> impl Iterator<Item = &Cluster> {
        self.clusters.iter().take_while(|cluster| cluster.level == 0)
    }

    /// The triangles at full detail.
    pub fn finest_triangles(&self) -> &[Triangle] {
        &self.triangles[..self.finest_clusters().last().map_or(0, |cluster| cluster.triangles().end)]
    }

    /// The numbers, in order, of the finest whole version of the mesh with at most `max_count` triangles, or
    /// else of the coarsest.
    pub(super) fn triangles_within(&self, max_count: usize) -> Vec<u32> {
        let drawn_at = |pixel_size: f32| {
            self.clusters
                .iter()
                .filter(move |cluster| cluster.is_drawn_at(pixel_size))
                .map(Cluster::triangles)
        };
        let mut errors: Vec<f32> = self.clusters.iter().map(|cluster| cluster.error).collect();
        errors.sort_unstable_by(f32::total_cmp);
        let too_fine =
            errors.partition_point(|&error| drawn_at(error).map(|run| run.len()).sum::<usize>() > max_count);
        let error = errors.get(too_fine).or(errors.last()).copied().unwrap_or(0.0);
        drawn_at(error).flatten().map(|number| number as u32).collect()
    }
}
