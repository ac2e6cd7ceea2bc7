//! Packs a mesh's clusters, triangles and vertices, and unpacks them again. `glsl/world/mesh.glsl` reads the result.
//!
//! Nothing is rounded, so no crack can open between pieces or meshes. The room is saved by short indices, by sharing
//! vertices among levels and materials, and by leaving out the attributes that a mesh lacks.

use super::layout::{Block, Layout, pack_run, to_blocks, unpack_run};
use crate::geometry::cluster::{Cluster, ClusterKind};
use crate::geometry::indexed_mesh::IndexedMesh;
use crate::geometry::renumber::distinct_vertices;
use crate::geometry::triangle::{Triangle, TriangleFlags, flag_if};
use crate::geometry::vertex::Vertex;
use crate::glsl::{self, ClusterRow, LevelRow};
use bytemuck::{cast, cast_slice};
use glam::UVec3;

type Triple = [u32; 3];

#[derive(Default)]
pub(crate) struct Body {
    pub layout: Layout,
    pub blocks: Vec<Block>,
}

impl Body {
    /// `clusters` are sorted by level. Vertices that no triangle uses are left out.
    pub(in crate::geometry) fn pack(
        vertices: &[Vertex],
        triangles: &[Triangle],
        clusters: &[Cluster],
    ) -> Self {
        let indices: Vec<u32> = triangles.iter().flat_map(|triangle| triangle.corners).collect();
        let (vertices, new_index_of) = distinct_vertices(vertices, &indices);
        let mut flags: Vec<u32> = triangles.iter().map(|triangle| triangle.flags.0).collect();
        flags.sort_unstable();
        flags.dedup();
        let levels = level_rows(clusters);
        let finest = clusters.iter().take_while(|cluster| cluster.level == 0);
        let layout = Layout {
            level_count: levels.len() as u32,
            cluster_count: clusters.len() as u32,
            flags_count: flags.len() as u32,
            triangle_count: triangles.len() as u32,
            finest_triangle_count: finest.map(|cluster| u32::from(cluster.triangle_count)).sum(),
            vertex_count: vertices.len() as u32,
            triples_per_vertex: vertices.iter().map(triples_needed).max().unwrap_or(1),
        };

        let corner_fields = |triangle: &Triangle| {
            let flags_number = flags.partition_point(|&other| other < triangle.flags.0) as u32;
            let flag_parts =
                UVec3::splat(flags_number) >> flag_shifts(&layout) & ((1 << layout.flag_bits()) - 1);
            UVec3::from(triangle.corners.map(|index| new_index_of[index as usize]))
                | flag_parts << layout.index_bits()
        };
        let mut words: Vec<u32> = cast_slice(&levels).to_vec();
        words.extend(
            clusters.iter().flat_map(|cluster| cast::<_, [u32; 16]>(cluster_row(cluster, triangles))),
        );
        words.resize(3 * layout.first_flags() as usize, 0);
        words.extend(flags.iter().flat_map(|&flags| [flags, 0, 0]));
        for of_triple in triangles.chunks(if layout.has_pairs() { 2 } else { 1 }) {
            let second = of_triple.get(1).map_or(UVec3::ZERO, corner_fields);
            words.extend((corner_fields(&of_triple[0]) | second << u16::BITS).to_array());
        }
        for vertex in &vertices {
            words.extend(triples_of(vertex)[..layout.triples_per_vertex as usize].as_flattened());
        }
        Self { layout, blocks: to_blocks(words) }
    }

    /// Its vertices are not welded.
    pub(in crate::geometry) fn unpack_mesh(&self) -> IndexedMesh {
        let layout = &self.layout;
        let triples: &[Triple] = cast_slice(&self.blocks);
        let flags = &triples[layout.first_flags() as usize..];
        let corners = &triples[layout.first_triangle() as usize..];
        let has_pairs = layout.has_pairs();
        let index_bits = layout.index_bits();
        let flag_shifts = flag_shifts(layout);
        let triangle = |number: usize| {
            let fields = match has_pairs {
                true => {
                    UVec3::from(corners[number / 2]) >> (u16::BITS * (number as u32 % 2))
                        & u32::from(u16::MAX)
                }
                false => UVec3::from(corners[number]),
            };
            let flags_number = (fields >> index_bits << flag_shifts).element_sum();
            let [flags, ..] = flags[flags_number as usize];
            Triangle { corners: (fields & ((1 << index_bits) - 1)).to_array(), flags: TriangleFlags(flags) }
        };
        let vertices =
            triples[layout.first_vertex() as usize..].chunks(layout.triples_per_vertex.max(1) as usize);
        IndexedMesh {
            vertices: vertices.take(layout.vertex_count as usize).map(vertex_of).collect(),
            triangles: (0..layout.triangle_count as usize).map(triangle).collect(),
        }
    }

    pub(in crate::geometry) fn unpack_clusters(&self) -> Vec<Cluster> {
        let bytes: &[u8] = cast_slice(&self.blocks);
        let (levels, rest) = bytes.split_at(self.layout.level_count as usize * size_of::<LevelRow>());
        let rows: &[ClusterRow] =
            cast_slice(&rest[..self.layout.cluster_count as usize * size_of::<ClusterRow>()]);
        let mut clusters = Vec::with_capacity(rows.len());
        for (row, level) in cast_slice::<_, LevelRow>(levels).iter().zip(0..) {
            let of_level = &rows[row.first_cluster as usize..][..row.cluster_count as usize];
            clusters.extend(of_level.iter().map(|row| cluster_of(row, level)));
        }
        clusters
    }
}

/// Where each corner's part stands in the number of a triangle's flags.
fn flag_shifts(layout: &Layout) -> UVec3 {
    UVec3::new(0, 1, 2) * layout.flag_bits()
}

fn triples_of(vertex: &Vertex) -> [Triple; 4] {
    let [u0, v0] = cast(vertex.uv0);
    let [u1, v1] = cast(vertex.uv1);
    let [red_green, blue_alpha] = cast(vertex.color);
    [cast(vertex.position), [vertex.normal, u0, v0], [red_green, blue_alpha, vertex.tangent], [u1, v1, 0]]
}

fn triples_needed(vertex: &Vertex) -> u32 {
    let [_, normal_and_uv0, ..] = triples_of(vertex);
    if vertex.uv1 != vertex.uv0 {
        4
    } else if vertex.has_color() || vertex.tangent != 0 {
        3
    } else if normal_and_uv0 != [0; 3] {
        2
    } else {
        1
    }
}

fn vertex_of(triples: &[Triple]) -> Vertex {
    let [normal, u0, v0] = triples.get(1).copied().unwrap_or_default();
    let [red_green, blue_alpha, tangent] = triples.get(2).copied().unwrap_or([u32::MAX, u32::MAX, 0]);
    let [u1, v1, _] = triples.get(3).copied().unwrap_or([u0, v0, 0]);
    Vertex {
        position: cast(triples[0]),
        normal,
        uv0: cast([u0, v0]),
        color: cast([red_green, blue_alpha]),
        uv1: cast([u1, v1]),
        tangent,
        weld: 0,
    }
}

fn level_rows(clusters: &[Cluster]) -> Vec<LevelRow> {
    let mut levels = Vec::new();
    let mut first_cluster = 0;
    for of_level in clusters.chunk_by(|a, b| a.level == b.level) {
        let cluster_count = of_level.len() as u32;
        levels.push(LevelRow {
            first_cluster,
            cluster_count,
            min_error: of_level.iter().map(|cluster| cluster.error).fold(f32::MAX, f32::min),
            max_parent_error: of_level.iter().map(|cluster| cluster.parent_error).fold(0.0, f32::max),
        });
        first_cluster += cluster_count;
    }
    levels
}

fn cluster_row(cluster: &Cluster, triangles: &[Triangle]) -> ClusterRow {
    let has_decals = triangles[cluster.triangles()].iter().any(|triangle| triangle.flags.decal_layer() > 0);
    let kind = match cluster.kind {
        ClusterKind::Solid => glsl::CLUSTER_SOLID,
        ClusterKind::SeeThrough => glsl::CLUSTER_SEE_THROUGH,
    };
    ClusterRow {
        center: cluster.center,
        kind_and_run: kind << glsl::CLUSTER_KIND_SHIFT
            | flag_if(has_decals, glsl::CLUSTER_HAS_DECALS)
            | pack_run(cluster.triangles()),
        half_size: cluster.half_size,
        errors: cluster.error.to_bits() | cluster.parent_error.to_bits() >> u16::BITS,
        sphere: cluster.sphere,
        parent_sphere: cluster.parent_sphere,
    }
}

fn cluster_of(row: &ClusterRow, level: u16) -> Cluster {
    let is_solid = row.kind_and_run >> glsl::CLUSTER_KIND_SHIFT == glsl::CLUSTER_SOLID;
    let triangles = unpack_run(row.kind_and_run & (glsl::CLUSTER_HAS_DECALS - 1));
    Cluster {
        center: row.center,
        first_triangle: triangles.start as u32,
        half_size: row.half_size,
        triangle_count: triangles.len() as u8,
        kind: if is_solid { ClusterKind::Solid } else { ClusterKind::SeeThrough },
        level,
        sphere: row.sphere,
        parent_sphere: row.parent_sphere,
        error: f32::from_bits(row.errors >> u16::BITS << u16::BITS),
        parent_error: f32::from_bits(row.errors << u16::BITS),
    }
}
