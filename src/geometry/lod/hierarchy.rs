//! Levels of detail as a graph of clusters (Cignoni et al. 2005; Karis et al. 2021).
//!
//! Each round puts neighbouring clusters in groups, simplifies each group with its border locked, and cuts
//! the result into clusters again. A building is a single group; a terrain has thousands.

use super::annexes::{Merged, merge_annexes};
use super::locks::Locks;
use super::simplify::{Simplified, simplify};
use crate::geometry::bvh::sort_into_leaves;
use crate::geometry::cluster::{CLUSTER_TRIANGLES, Cluster, ClusterKind, stored_error};
use crate::geometry::indexed_mesh::IndexedMesh;
use crate::geometry::material_sampler::MaterialSampler;
use crate::geometry::spatial_sort::sort_into_runs;
use crate::geometry::triangle::{Triangle, TriangleFlags};
use crate::geometry::vertex::{Vertex, position_adapter};
use crate::scene::Bounds;
use glam::{Vec3, Vec4};
use rayon::prelude::*;

const GROUP_CLUSTERS: usize = 32;
/// Up to this many clusters stay one group, which has no border to lock.
const MAX_UNDIVIDED_CLUSTERS: usize = 4 * GROUP_CLUSTERS;
const MAX_LEVELS: u16 = 24;
/// Even a perfect simplification errs by this share of its radius, so that an error of zero means full detail.
const MIN_RELATIVE_ERROR: f32 = 1e-6;

/// Indices of clusters.
type Group = Vec<usize>;

#[derive(Clone, Copy)]
pub(in crate::geometry) enum Style {
    /// Each level has half the triangles, so that few more are drawn than needed.
    Smooth,
    /// Each has a quarter, so that together they take a third of the memory. `up` is the mesh's vertical axis.
    Compact { up: usize },
}

pub(in crate::geometry) struct Hierarchy {
    pub vertices: Vec<Vertex>,
    /// Cluster after cluster.
    pub triangles: Vec<Triangle>,
    /// Level after level, the finest first.
    pub clusters: Vec<Cluster>,
    /// A level has about so many times fewer triangles than the one before.
    shrinkage: usize,
}

/// What is drawn in place of a group from farther away.
struct Parents {
    simplified: Simplified,
    clusters: Vec<Cluster>,
}

impl Parents {
    fn of(mut simplified: Simplified) -> Self {
        Self { clusters: sort_into_clusters(&mut simplified.piece), simplified }
    }
}

impl Hierarchy {
    pub fn build(mut mesh: IndexedMesh, locks: &Locks, style: Style, sampler: &MaterialSampler) -> Self {
        let (shrinkage, merged) = match style {
            Style::Smooth => (2, None),
            Style::Compact { up } => (4, merge_annexes(&mesh, &locks.is_locked, up, sampler)),
        };
        let clusters = sort_into_clusters(&mut mesh);
        for cluster in &clusters {
            sort_into_leaves(&mut mesh.triangles[cluster.triangles()], &mesh.vertices);
        }
        let mut hierarchy = Self { vertices: mesh.vertices, triangles: mesh.triangles, clusters, shrinkage };
        let mut roots: Vec<usize> = (0..hierarchy.clusters.len()).collect();
        if let Some(Merged { mesh, error }) = merged {
            let first_parent = hierarchy.clusters.len();
            let old_vertices = (0..hierarchy.vertices.len() as u32).collect();
            hierarchy.add_parents(&roots, Parents::of(Simplified { piece: mesh, old_vertices, error }), 1);
            roots = (first_parent..hierarchy.clusters.len()).collect();
        }
        let first_level = hierarchy.clusters.last().map_or(0, |last| last.level) + 1;
        for level in first_level..MAX_LEVELS {
            let count_before = hierarchy.clusters.len();
            roots = hierarchy.add_level(&roots, level, locks, sampler);
            if hierarchy.clusters.len() == count_before {
                break;
            }
        }
        hierarchy
    }

    /// Gives parents to the clusters that have none, where it can. Returns those that have none afterwards.
    fn add_level(
        &mut self,
        roots: &[usize],
        level: u16,
        locks: &Locks,
        sampler: &MaterialSampler,
    ) -> Vec<usize> {
        let groups = self.group(roots);
        let is_locked = self.lock_shared_welds(&groups, locks);
        let results: Vec<_> =
            groups.par_iter().map(|group| self.simplify(group, &is_locked, sampler)).collect();

        let first_new = self.clusters.len();
        let mut new_roots = Vec::new();
        for (group, parents) in groups.iter().zip(results) {
            match parents {
                Some(parents) => self.add_parents(group, parents, level),
                // It may do better among other neighbours.
                None => new_roots.extend(group),
            }
        }
        new_roots.extend(first_new..self.clusters.len());
        new_roots
    }

    fn triangles_of<'a>(&'a self, clusters: &'a [usize]) -> impl Iterator<Item = &'a Triangle> {
        clusters.iter().flat_map(|&cluster| &self.triangles[self.clusters[cluster].triangles()])
    }

    fn welds_of<'a>(&'a self, clusters: &'a [usize]) -> impl Iterator<Item = u32> {
        self.triangles_of(clusters).flat_map(|triangle| triangle.welds(&self.vertices))
    }

    fn group(&self, clusters: &[usize]) -> Vec<Group> {
        let Some(positions) =
            position_adapter(&self.vertices).filter(|_| clusters.len() > MAX_UNDIVIDED_CLUSTERS)
        else {
            return vec![clusters.to_vec()];
        };
        let welds: Vec<u32> = self.welds_of(clusters).collect();
        let weld_count = |&cluster: &usize| 3 * u32::from(self.clusters[cluster].triangle_count);
        let weld_counts: Vec<u32> = clusters.iter().map(weld_count).collect();
        let mut group_of = vec![0; clusters.len()];
        let group_count = meshopt::partition_clusters_with_positions(
            &mut group_of,
            &welds,
            &weld_counts,
            &positions,
            GROUP_CLUSTERS,
        );
        let mut groups = vec![Group::new(); group_count];
        for (&cluster, group) in clusters.iter().zip(group_of) {
            groups[group as usize].push(cluster);
        }
        groups
    }

    /// For each weld, whether it is locked for good, or more than one group uses it.
    fn lock_shared_welds(&self, groups: &[Group], locks: &Locks) -> Vec<bool> {
        let mut is_locked = locks.is_locked.clone();
        if groups.len() == 1 {
            return is_locked;
        }
        let mut first_user: Vec<Option<u32>> = vec![None; is_locked.len()];
        for (group, user) in groups.iter().zip(0..) {
            for weld in self.welds_of(group).map(|weld| weld as usize) {
                is_locked[weld] |= *first_user[weld].get_or_insert(user) != user;
            }
        }
        is_locked
    }

    fn simplify(&self, group: &[usize], is_locked: &[bool], sampler: &MaterialSampler) -> Option<Parents> {
        let triangles: Vec<_> = self.triangles_of(group).copied().collect();
        simplify(&self.vertices, triangles, is_locked, self.shrinkage, sampler).map(Parents::of)
    }

    fn add_parents(&mut self, children: &[usize], parents: Parents, level: u16) {
        // A parent's sphere and error hold its children's, so a parent is never chosen before them.
        let sphere = enclosing_sphere(children.iter().map(|&child| Vec4::from(self.clusters[child].sphere)));
        let inherited_error = children.iter().map(|&child| self.clusters[child].error).fold(0.0, f32::max);
        let min_error = (sphere.w * MIN_RELATIVE_ERROR).max(f32::MIN_POSITIVE);
        let error = stored_error(inherited_error.hypot(parents.simplified.error).max(min_error));
        let sphere = sphere.to_array();
        for &child in children {
            self.clusters[child].parent_sphere = sphere;
            self.clusters[child].parent_error = error;
        }
        for parent in parents.clusters {
            let first_triangle = parent.first_triangle + self.triangles.len() as u32;
            self.clusters.push(Cluster {
                first_triangle,
                sphere,
                parent_sphere: sphere,
                error,
                level,
                ..parent
            });
        }
        parents.simplified.append_to(&mut self.vertices, &mut self.triangles);
    }
}

/// Reorders the triangles into clusters, and returns those.
fn sort_into_clusters(mesh: &mut IndexedMesh) -> Vec<Cluster> {
    let mut solid = Vec::new();
    let mut see_through = Vec::new();
    for triangle in mesh.triangles.drain(..) {
        let of_kind =
            if triangle.flags.has(TriangleFlags::SEE_THROUGH) { &mut see_through } else { &mut solid };
        let corner_sum: Vec3 = triangle.positions(&mesh.vertices).iter().sum();
        of_kind.push((corner_sum, triangle));
    }
    let mut clusters = Vec::new();
    for (kind, mut of_kind) in [(ClusterKind::Solid, solid), (ClusterKind::SeeThrough, see_through)] {
        sort_into_runs(&mut of_kind, CLUSTER_TRIANGLES);
        for run in of_kind.chunks(CLUSTER_TRIANGLES) {
            let first = mesh.triangles.len();
            mesh.triangles.extend(run.iter().map(|(_, triangle)| triangle));
            let bounds =
                Bounds::around(run.iter().flat_map(|(_, triangle)| triangle.positions(&mesh.vertices)));
            clusters.push(Cluster::new(bounds, first..mesh.triangles.len(), kind));
        }
    }
    clusters
}

/// Spheres are a centre, and a radius in `w`.
fn enclosing_sphere(spheres: impl Iterator<Item = Vec4> + Clone) -> Vec4 {
    let extremes =
        spheres.clone().flat_map(|sphere| [sphere.truncate() - sphere.w, sphere.truncate() + sphere.w]);
    let center = Bounds::around(extremes).center();
    let radius = spheres.map(|sphere| sphere.truncate().distance(center) + sphere.w).fold(0.0, f32::max);
    center.extend(radius)
}
