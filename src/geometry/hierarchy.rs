//! Levels of detail as a graph of clusters (Cignoni et al. 2005; Karis et al. 2021).
//!
//! Each round puts neighbouring clusters in groups, halves each group with its border locked, and cuts
//! the result into clusters again. A building is a single group; a terrain has thousands.

use super::cluster::{enclosing, sort_into_runs};
use super::simplify::{Simplified, simplify};
use super::{
    CLUSTER_TRIANGLES, Cluster, ClusterKind, Level, MaterialSampler, MeshGeometry, Triangle, Vertex, corners,
    vertex,
};
use crate::scene::Bounds;
use glam::{Vec3, Vec4};
use rayon::prelude::*;

const GROUP_CLUSTERS: usize = 32;
const MAX_LEVELS: u16 = 24;

pub(super) fn build(mesh: &mut MeshGeometry, mut triangles: Vec<Triangle>, sampler: &MaterialSampler) {
    mesh.clusters = make_clusters(&mesh.vertices, &mut triangles);
    mesh.triangles = triangles;
    let mut pending: Vec<usize> = (0..mesh.clusters.len()).collect();
    for level in 1..MAX_LEVELS {
        let groups = group(mesh, &pending);
        let is_locked = shared_welds(mesh, &groups);
        let halve = |group: &Vec<usize>| {
            let triangles: Vec<_> = triangles_of(mesh, group).copied().collect();
            let mut simplified = simplify(&mesh.vertices, &triangles, &is_locked, sampler)?;
            let clusters = make_clusters(&simplified.piece.vertices, &mut simplified.piece.triangles);
            Some((simplified, clusters))
        };
        let results: Vec<_> = groups.par_iter().map(halve).collect();
        let first_new = mesh.clusters.len();
        pending.clear();
        for (group, simplified) in groups.iter().zip(results) {
            match simplified {
                Some((simplified, parents)) => replace(mesh, group, simplified, &parents, level),
                // It may do better among other neighbours.
                None => pending.extend(group),
            }
        }
        if mesh.clusters.len() == first_new {
            break;
        }
        pending.extend(first_new..mesh.clusters.len());
    }
    mesh.levels = levels(&mesh.clusters);
}

fn triangles_of<'a>(mesh: &'a MeshGeometry, clusters: &'a [usize]) -> impl Iterator<Item = &'a Triangle> {
    clusters.iter().flat_map(|&cluster| &mesh.triangles[mesh.clusters[cluster].triangles()])
}

fn welds_of<'a>(mesh: &'a MeshGeometry, clusters: &'a [usize]) -> impl Iterator<Item = u32> {
    triangles_of(mesh, clusters).flat_map(|it| it.corners).map(|corner| mesh.vertices[corner as usize].weld)
}

/// Reorders the triangles into clusters.
fn make_clusters(vertices: &[Vertex], triangles: &mut Vec<Triangle>) -> Vec<Cluster> {
    let placed = |triangle: &Triangle| (corners(vertices, triangle).iter().sum::<Vec3>(), *triangle);
    let kinds = [ClusterKind::Solid, ClusterKind::SeeThrough].map(|kind| {
        let mut of_kind: Vec<_> = triangles.iter().filter(|it| it.flags.kind() == kind).map(placed).collect();
        sort_into_runs(&mut of_kind, CLUSTER_TRIANGLES);
        (kind, of_kind)
    });
    triangles.clear();
    let mut clusters = Vec::new();
    for (kind, of_kind) in kinds {
        for run in of_kind.chunks(CLUSTER_TRIANGLES) {
            let bounds = Bounds::around(run.iter().flat_map(|(_, triangle)| corners(vertices, triangle)));
            clusters.push(Cluster::new(bounds, triangles.len()..triangles.len() + run.len(), kind));
            triangles.extend(run.iter().map(|(_, triangle)| triangle));
        }
    }
    clusters
}

fn group(mesh: &MeshGeometry, clusters: &[usize]) -> Vec<Vec<usize>> {
    let Some(positions) = vertex::positions(&mesh.vertices).filter(|_| clusters.len() > 4 * GROUP_CLUSTERS)
    else {
        return vec![clusters.to_vec()];
    };
    let welds: Vec<u32> = welds_of(mesh, clusters).collect();
    let counts: Vec<u32> =
        clusters.iter().map(|&cluster| u32::from(mesh.clusters[cluster].triangle_count) * 3).collect();
    let mut group_of = vec![0; clusters.len()];
    let count = meshopt::partition_clusters_with_positions(
        &mut group_of,
        &welds,
        &counts,
        &positions,
        GROUP_CLUSTERS,
    );
    let mut groups = vec![Vec::new(); count];
    clusters.iter().zip(group_of).for_each(|(&cluster, group)| groups[group as usize].push(cluster));
    groups
}

/// For each weld, whether more than one group uses it.
fn shared_welds(mesh: &MeshGeometry, groups: &[Vec<usize>]) -> Vec<bool> {
    let (mut last_user, mut is_shared) =
        (vec![u32::MAX; mesh.vertices.len()], vec![false; mesh.vertices.len()]);
    for (group, user) in groups.iter().zip(0..) {
        for weld in welds_of(mesh, group) {
            let last = std::mem::replace(&mut last_user[weld as usize], user);
            is_shared[weld as usize] |= last != u32::MAX && last != user;
        }
    }
    is_shared
}

/// Adds the simplified triangles as the parents of `group`.
fn replace(
    mesh: &mut MeshGeometry,
    group: &[usize],
    simplified: Simplified,
    parents: &[Cluster],
    level: u16,
) {
    // A parent's sphere and error hold its children's, so a parent is never chosen before them.
    let sphere = enclosing(group.iter().map(|&child| Vec4::from(mesh.clusters[child].sphere))).to_array();
    let inherited = group.iter().map(|&child| mesh.clusters[child].error).fold(0.0, f32::max);
    let error = inherited.hypot(simplified.error).max(sphere[3] * 1e-6).max(f32::MIN_POSITIVE);
    for &child in group {
        (mesh.clusters[child].parent_sphere, mesh.clusters[child].parent_error) = (sphere, error);
    }
    for parent in parents {
        let first_triangle = parent.first_triangle + mesh.triangles.len() as u32;
        mesh.clusters.push(Cluster {
            first_triangle,
            sphere,
            parent_sphere: sphere,
            error,
            level,
            ..*parent
        });
    }
    mesh.triangles.extend(simplified.move_vertices_to(&mut mesh.vertices));
}

fn levels(clusters: &[Cluster]) -> Vec<Level> {
    let mut end = 0;
    let level = |clusters: &[Cluster]| {
        let cluster_count = clusters.len() as u32;
        end += cluster_count;
        Level {
            first_cluster: end - cluster_count,
            cluster_count,
            min_error: clusters.iter().map(|it| it.error).fold(f32::MAX, f32::min),
            max_parent_error: clusters.iter().map(|it| it.parent_error).fold(0.0, f32::max),
        }
    };
    clusters.chunk_by(|a, b| a.level == b.level).map(level).collect()
}
