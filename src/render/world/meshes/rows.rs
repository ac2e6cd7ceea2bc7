//! Turns geometry into rows, whose indices count from the start of each table.

use super::mesh::{MeshRows, Shape};
use crate::Result;
use crate::geometry::caps::{Cap, CapVertex, Orientation};
use crate::geometry::{Cluster, ClusterKind, MeshGeometry, Vertex};
use crate::glsl::{
    self, CapTriangleRow, CapVertexRow, ClusterRow, LevelRow, ShapeRow, TriangleRow, VertexRow,
};
use crate::gpu::Uploader;
use crate::render::world::tables::{Tables, WordQuad};
use glam::UVec3;

pub(super) fn allocate_mesh(tables: &mut Tables, geometry: &MeshGeometry) -> Result<MeshRows> {
    Ok(MeshRows {
        levels: tables.allocate::<LevelRow>(geometry.levels.len())?,
        clusters: tables.allocate::<ClusterRow>(geometry.clusters.len())?,
        triangles: tables.allocate::<TriangleRow>(geometry.triangles.len())?,
        vertices: tables.allocate::<VertexRow>(geometry.vertices.len())?,
        welds: tables.allocate::<WordQuad>(WordQuad::all_of(&geometry.welds).len())?,
    })
}

pub(super) fn write_mesh(
    tables: &mut Tables,
    uploader: &mut Uploader,
    geometry: &MeshGeometry,
    rows: &MeshRows,
) -> Result<()> {
    let levels = geometry.levels.iter().map(|level| LevelRow {
        first_cluster: rows.clusters.first() + level.first_cluster,
        cluster_count: level.cluster_count,
        min_error: level.min_error,
        max_parent_error: level.max_parent_error,
    });
    let triangles = geometry.triangles.iter().map(|triangle| TriangleRow {
        vertices: UVec3::from(triangle.corners) + rows.vertices.first(),
        flags: triangle.flags.0,
    });
    let first_weld = rows.welds.first() * WordQuad::WORDS as u32;
    let vertices = geometry.vertices.iter().map(|vertex| vertex_row(vertex, first_weld));
    tables.write(uploader, rows.levels.first(), levels)?;
    tables.write(uploader, rows.clusters.first(), geometry.clusters.iter().map(cluster_row))?;
    tables.write(uploader, rows.triangles.first(), triangles)?;
    tables.write(uploader, rows.vertices.first(), vertices)?;
    tables.write(uploader, rows.welds.first(), WordQuad::all_of(&geometry.welds))
}

pub(super) fn allocate_shape(tables: &mut Tables, orientation: Orientation, cap: &Cap) -> Result<Shape> {
    Ok(Shape {
        orientation,
        row: tables.allocate::<ShapeRow>(1)?,
        cap_clusters: tables.allocate::<ClusterRow>(cap.clusters.len())?,
        cap_triangles: tables.allocate::<CapTriangleRow>(cap.triangles.len())?,
        cap_vertices: tables.allocate::<CapVertexRow>(cap.vertices.len())?,
        cap_cluster_count: cap.clusters.len() as u32,
        cap_triangle_count: cap.triangles.len(),
    })
}

pub(super) fn write_cap(
    tables: &mut Tables,
    uploader: &mut Uploader,
    cap: &Cap,
    shape: &Shape,
) -> Result<()> {
    let triangles = cap.triangles.iter().map(|triangle| CapTriangleRow {
        vertices: UVec3::from(triangle.corners) + shape.cap_vertices.first(),
        source: triangle.source,
    });
    tables.write(uploader, shape.cap_clusters.first(), cap.clusters.iter().map(cluster_row))?;
    tables.write(uploader, shape.cap_triangles.first(), triangles)?;
    tables.write(uploader, shape.cap_vertices.first(), cap.vertices.iter().map(cap_vertex_row))
}

fn cluster_row(cluster: &Cluster) -> ClusterRow {
    ClusterRow {
        center: cluster.center,
        half_size: cluster.half_size,
        first_triangle: cluster.first_triangle,
        triangle_count: cluster.triangle_count.into(),
        sphere: cluster.sphere,
        parent_sphere: cluster.parent_sphere,
        error: cluster.error,
        parent_error: cluster.parent_error,
        cap_width: cluster.width,
        kind: match cluster.kind {
            ClusterKind::Solid => glsl::CLUSTER_SOLID,
            ClusterKind::SeeThrough => glsl::CLUSTER_SEE_THROUGH,
            ClusterKind::SnowCap => glsl::CLUSTER_SNOW_CAP,
        },
    }
}

fn vertex_row(vertex: &Vertex, first_weld: u32) -> VertexRow {
    VertexRow {
        position: vertex.position,
        normal: vertex.normal,
        uv0: vertex.uv0,
        color: bytemuck::cast(vertex.color),
        uv1: vertex.uv1,
        tangent: vertex.tangent,
        weld: first_weld + vertex.weld,
    }
}

fn cap_vertex_row(vertex: &CapVertex) -> CapVertexRow {
    let feathered = if vertex.is_feathered != 0 { glsl::RIM_FEATHERED } else { 0 };
    CapVertexRow {
        position: vertex.position,
        width: vertex.width,
        mean_normal: vertex.mean_normal,
        outward: vertex.outward,
        rim: u32::from(vertex.ring) | feathered | u32::from(vertex.bulge) << glsl::RIM_BULGE_SHIFT,
        ..Default::default()
    }
}
