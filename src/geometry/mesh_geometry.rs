//! A piece of a mesh at every level of detail, in the form in which it is worked on.

use super::bvh::sort_into_leaves;
use super::caps::Orientation;
use super::cluster::Cluster;
use super::decals;
use super::impostor::needs_exact_edges;
use super::lod::{Contacts, Hierarchy, Locks, Style};
use super::material_sampler::MaterialSampler;
use super::pieces::ScenePieces;
use super::terrain::Terrain;
use super::triangle::{Triangle, TriangleFlags};
use super::vertex::Vertex;
use crate::scene::Bounds;

#[derive(Default)]
pub(crate) struct MeshGeometry {
    pub(super) bounds: Bounds,
    /// Around what blocks sun and snow: all but backdrops.
    pub(super) solid_bounds: Bounds,
    pub(super) vertices: Vec<Vertex>,
    /// Cluster after cluster, the finest level first.
    pub(super) triangles: Vec<Triangle>,
    /// The neighbouring triangles of other pieces of its mesh.
    pub(super) halo: Vec<Triangle>,
    pub(super) clusters: Vec<Cluster>,
    pub(super) may_be_impostor: bool,
}

impl MeshGeometry {
    /// Triangles that lie on another mesh or under one, and vertices where the piece was cut, stay at every level.
    pub(super) fn build(
        pieces: &ScenePieces,
        piece: usize,
        contacts: &Contacts,
        orientation: Orientation,
        sampler: &MaterialSampler,
    ) -> Self {
        let (mut mesh, numbers, is_own) = pieces.flatten_with_halo(piece);
        let terrain = Terrain::of(&mesh, &pieces.mesh_bounds(piece));
        decals::layer_triangles(&mut mesh, &terrain.parts);

        let draped = contacts.draped.iter().map(|&number| numbers.partition_point(|&other| other < number));
        let of_halo = (0..is_own.len()).filter(|&index| !is_own[index]);
        let kept: Vec<u32> = draped.chain(of_halo.clone()).map(|index| index as u32).collect();
        let locks = Locks::find(&mesh, &terrain, &kept);
        let halo = of_halo.map(|index| mesh.triangles[index]).collect();
        let mut is_own = is_own.into_iter();
        mesh.triangles.retain(|_| is_own.next() == Some(true));

        let bounds = pieces.list[piece].bounds;
        let solid = mesh.triangles.iter().filter(|triangle| !triangle.flags.has(TriangleFlags::BACKDROP));
        let solid_bounds = Bounds::around(solid.flat_map(|triangle| triangle.positions(&mesh.vertices)));
        let may_be_impostor = contacts.is_scattered || !needs_exact_edges(&mesh, &bounds, &terrain);
        let up = orientation.up_axis();
        let style = if pieces.list[piece].is_compact { Style::Compact { up } } else { Style::Smooth };
        let Hierarchy { vertices, triangles, clusters, .. } = Hierarchy::build(mesh, &locks, style, sampler);
        Self { bounds, solid_bounds, vertices, triangles, halo, clusters, may_be_impostor }
    }

    #[cfg(test)]
    pub(super) fn of_whole_mesh(mesh: &crate::scene::Mesh, sampler: &MaterialSampler) -> Self {
        let pieces = ScenePieces::new(std::slice::from_ref(mesh), &[], &[], sampler);
        Self::build(&pieces, 0, &Contacts::default(), Orientation::PLAIN, sampler)
    }

    /// Drops the clusters that are drawn only where a pixel is smaller than `pixel_size`. Those that are drawn at
    /// that size become the finest.
    pub(super) fn coarsen(&mut self, pixel_size: f32) {
        self.clusters.retain(|cluster| pixel_size < cluster.parent_error);
        for cluster in self.clusters.iter_mut().filter(|cluster| cluster.error <= pixel_size) {
            sort_into_leaves(&mut self.triangles[cluster.triangles()], &self.vertices);
            cluster.error = 0.0;
            cluster.level = 0;
        }
        self.clusters.sort_by_key(|cluster| cluster.level);
        let mut kept = Vec::new();
        for cluster in &mut self.clusters {
            let first_triangle = kept.len() as u32;
            kept.extend_from_slice(&self.triangles[cluster.triangles()]);
            cluster.first_triangle = first_triangle;
        }
        self.triangles = kept;
    }

    /// The halo's triangles are numbered after its own.
    pub(super) fn triangle(&self, number: u32) -> &Triangle {
        let number = number as usize;
        self.triangles.get(number).unwrap_or_else(|| &self.halo[number - self.triangles.len()])
    }

    pub(super) fn finest_clusters(&self) -> impl Iterator<Item = &Cluster> {
        self.clusters.iter().take_while(|cluster| cluster.level == 0)
    }

    /// The triangles at full detail.
    pub(super) fn finest_triangles(&self) -> &[Triangle] {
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
