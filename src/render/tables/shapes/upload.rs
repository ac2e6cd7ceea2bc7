//! Writes the shapes into the tables that shaders read.

use super::{Mesh, Shapes};
use crate::geometry::caps::CapTriangle;
use crate::geometry::{Cluster, Level, Triangle, Vertex, impostor};
use crate::gpu::{Buffer, Gpu};
use crate::{Error, Result};
use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use std::sync::Arc;

/// A queue entry has this many bits for a cluster.
const CLUSTER_BITS: u32 = 26;

/// `Shape` in `tables.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ShapeRow {
    center: Vec3,
    first_impostor_texel: u32,
    half_size: Vec3,
    lod_radius: f32,
    first_triangle: u32,
    triangle_count: u32,
    first_cap_triangle: u32,
    /// Its first triangle, above a bit for whether it stands upright and hides its back faces.
    impostor: u32,
    first_level: u32,
    level_count: u32,
    first_cap_cluster: u32,
    cap_cluster_count: u32,
}

impl Shapes {
    /// Lays all meshes and caps end to end, with indices that count from the start of each table.
    pub fn upload(&self, gpu: &Gpu) -> Result<[Arc<Buffer>; 8]> {
        let geometries = || self.meshes.iter().map(|mesh| &mesh.geometry);
        let caps = || self.shapes.iter().map(|(_, cap)| cap);
        let first_vertex = starts(geometries().map(|it| it.vertices.len()));
        let first_cap_vertex = starts(caps().map(|it| it.vertices.len()));
        let first_weld = starts(geometries().map(|it| it.welds.len()));
        let first_level = starts(geometries().map(|it| it.levels.len()));
        let first_texel =
            starts(self.meshes.iter().map(|it| it.impostor.as_ref().map_or(0, |it| it.texels.len())));
        // In these two tables, the caps follow the meshes.
        let first_triangle =
            starts(geometries().map(|it| it.triangles.len()).chain(caps().map(|it| it.triangles.len())));
        let first_cluster =
            starts(geometries().map(|it| it.clusters.len()).chain(caps().map(|it| it.clusters.len())));
        if first_cluster.last() >= Some(&(1 << CLUSTER_BITS)) {
            return Err(Error::Input("the scene's meshes have too many triangles".into()));
        }

        let rows = self.shapes.iter().zip(self.meshes.len()..).map(|((index, cap), after_meshes)| {
            let Mesh { geometry, impostor, shapes, .. } = &self.meshes[*index];
            let shape = (after_meshes - self.meshes.len()) as u32;
            let is_upright = shapes.iter().any(|(orientation, it)| *it == shape && orientation.is_upright());
            let center = geometry.bounds.center();
            let spheres = geometry.clusters.iter().map(|it| Vec4::from(it.parent_sphere));
            ShapeRow {
                center,
                first_impostor_texel: if impostor.is_none() { u32::MAX } else { first_texel[*index] },
                half_size: impostor::half_size(&geometry.bounds),
                lod_radius: spheres.map(|it| it.truncate().distance(center) + it.w).fold(0.0, f32::max),
                first_triangle: first_triangle[*index],
                triangle_count: geometry.triangles.len() as u32,
                first_cap_triangle: first_triangle[after_meshes],
                impostor: impostor
                    .as_ref()
                    .map_or(0, |it| it.first_triangle << 1 | u32::from(it.hides_back_faces && is_upright)),
                first_level: first_level[*index],
                level_count: geometry.levels.len() as u32,
                first_cap_cluster: first_cluster[after_meshes],
                cap_cluster_count: cap.clusters.len() as u32,
            }
        });
        let levels = geometries().zip(&first_cluster).flat_map(|(it, first)| {
            it.levels.iter().map(move |level| Level { first_cluster: level.first_cluster + first, ..*level })
        });
        let clusters = geometries().flat_map(|it| &it.clusters).chain(caps().flat_map(|it| &it.clusters));
        let row = |corners: [u32; 3], first: u32, last: u32| {
            [corners[0] + first, corners[1] + first, corners[2] + first, last]
        };
        let of_meshes = geometries().zip(&first_vertex).flat_map(|(it, &first)| {
            it.triangles.iter().map(move |&Triangle { corners, flags }| row(corners, first, flags.0))
        });
        let of_caps = caps().zip(&first_cap_vertex).flat_map(|(it, &first)| {
            it.triangles.iter().map(move |&CapTriangle { corners, source }| row(corners, first, source))
        });
        let vertices = geometries().zip(&first_weld).flat_map(|(it, first)| {
            it.vertices.iter().map(move |vertex| Vertex { weld: vertex.weld + first, ..*vertex })
        });
        let total = |starts: &[u32]| starts.last().map_or(0, |&end| end as usize);
        Ok([
            Buffer::filled(gpu, "shapes", self.shapes.len(), rows)?,
            Buffer::filled(gpu, "levels", total(&first_level), levels)?,
            Buffer::filled(gpu, "clusters", total(&first_cluster), clusters.map(cluster_row))?,
            Buffer::filled(gpu, "triangles", total(&first_triangle), of_meshes.chain(of_caps))?,
            Buffer::filled(gpu, "vertices", total(&first_vertex), vertices)?,
            Buffer::filled(
                gpu,
                "cap vertices",
                total(&first_cap_vertex),
                caps().flat_map(|it| &it.vertices).copied(),
            )?,
            Buffer::filled(gpu, "welds", total(&first_weld), geometries().flat_map(|it| &it.welds).copied())?,
            Buffer::filled(
                gpu,
                "impostors",
                total(&first_texel),
                self.meshes.iter().flat_map(|it| &it.impostor).flat_map(|it| &it.texels).copied(),
            )?,
        ])
    }
}

/// `Cluster` in `tables.glsl`.
fn cluster_row(it: &Cluster) -> [[f32; 4]; 5] {
    let counts = u32::from(it.triangle_count) | (it.kind as u32) << 8;
    [
        it.center.extend(f32::from_bits(it.first_triangle)).to_array(),
        it.half_size.extend(f32::from_bits(counts)).to_array(),
        it.sphere,
        it.parent_sphere,
        [it.error, it.parent_error, it.width, 0.0],
    ]
}

/// Where each of these lengths starts when they are laid end to end, and then where the last ends.
fn starts(lengths: impl Iterator<Item = usize>) -> Vec<u32> {
    let ends = lengths.scan(0u32, |end, length| {
        *end = end.saturating_add(length as u32);
        Some(*end)
    });
    std::iter::once(0).chain(ends).collect()
}
