//! A piece that has been prepared: a few facts at hand, and the bulk in a store.

use super::body::Body;
use super::details::{DETAILS, Detail, details_of};
use super::layout::{Block, Layout};
use crate::Result;
use crate::geometry::caps::{Cap, CapLayout, Orientation};
use crate::geometry::material_sampler::MaterialSampler;
use crate::geometry::mesh_geometry::MeshGeometry;
use crate::geometry::store::{Record, Store, Writer};
use crate::geometry::triangle::{Triangle, TriangleFlags, flag_if};
use crate::geometry::vertex::{Vertex, weld};
use crate::geometry::{bvh, welds};
use crate::glsl::NodeRow;
use crate::scene::{AlphaMode, Bounds};
use bytemuck::{Pod, Zeroable, cast_slice};
use glam::Vec4;

/// Its body and then its cap; its tree for rays; its halo; and boxes around its parts.
pub(in crate::geometry) const RECORDS: usize = 4;
const CLUSTERS_PER_BOX: usize = 4;

const HAS_BLENDING: u32 = 1;
const MAY_BE_IMPOSTOR: u32 = 2;
const IS_COMPACT: u32 = 4;
const HAS_COLORS: u32 = 8;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Summary {
    pub mesh: u32,
    pub bounds: Bounds,
    /// Around what blocks sun and snow: all but backdrops.
    pub solid_bounds: Bounds,
    /// From the middle of its bounds, this holds all its clusters' spheres.
    pub lod_radius: f32,
    pub layout: Layout,
    halo: Layout,
    /// The one that the stored cap is for.
    pub orientation: Orientation,
    pub cap: CapLayout,
    /// From the finest to the coarsest.
    pub details: [Detail; DETAILS],
    /// What any of its triangles has.
    triangle_flags: u32,
    top_decal_layer: u32,
    traits: u32,
}

impl Summary {
    pub fn has_triangles_that_are(&self, flag: u32) -> bool {
        self.triangle_flags & flag != 0
    }

    /// The index of the coarsest detail that errs by no more than this.
    pub fn detail_within(&self, error: f32) -> usize {
        let coarsest = self.details.iter().rfind(|detail| detail.error <= error);
        // The last may be repeated.
        self.details.iter().position(|detail| Some(detail) == coarsest).unwrap_or(0)
    }

    pub fn top_decal_layer(&self) -> u8 {
        self.top_decal_layer as u8
    }

    pub fn may_be_impostor(&self) -> bool {
        self.traits & MAY_BE_IMPOSTOR != 0
    }

    pub fn has_colors(&self) -> bool {
        self.traits & HAS_COLORS != 0
    }

    pub fn has_blending(&self) -> bool {
        self.traits & HAS_BLENDING != 0
    }
}

pub(crate) struct PackedPiece {
    pub summary: Summary,
    pub(in crate::geometry) records: [Record; RECORDS],
    pub(in crate::geometry) store: Store,
}

impl PackedPiece {
    pub(in crate::geometry) fn new(
        mesh: u32,
        geometry: &MeshGeometry,
        orientation: Orientation,
        is_compact: bool,
        sampler: &MaterialSampler,
        writer: &Writer,
    ) -> Self {
        let body = Body::pack(&geometry.vertices, &geometry.triangles, &geometry.clusters);
        let halo = Body::pack(&geometry.vertices, &geometry.halo, &[]);
        let cap = Cap::build(geometry, orientation, sampler);
        let tree = bvh::build_for_mesh(geometry, is_compact);
        let body_and_cap = [body.blocks.as_slice(), &cap.blocks].concat();
        let full = Detail { error: 0.0, blocks: body_and_cap.len() as u32, nodes: tree.len() as u32 };

        let flags = || geometry.triangles.iter().map(|triangle| triangle.flags);
        let is_blended = |flags: TriangleFlags| {
            flags.has(TriangleFlags::SEE_THROUGH) && sampler.material(flags).alpha == AlphaMode::Blend
        };
        let summary = Summary {
            mesh,
            bounds: geometry.bounds,
            solid_bounds: geometry.solid_bounds,
            lod_radius: lod_radius(geometry),
            layout: body.layout,
            halo: halo.layout,
            orientation,
            cap: cap.layout,
            details: details_of(geometry, &body.layout, full),
            triangle_flags: flags().fold(0, |all, flags| all | flags.0),
            top_decal_layer: flags().map(|flags| flags.decal_layer().into()).max().unwrap_or(0),
            traits: flag_if(flags().any(is_blended), HAS_BLENDING)
                | flag_if(geometry.may_be_impostor, MAY_BE_IMPOSTOR)
                | flag_if(is_compact, IS_COMPACT)
                | flag_if(geometry.vertices.iter().any(Vertex::has_color), HAS_COLORS),
        };
        let boxes = boxes_of(geometry);
        let (store, records) = writer.write([
            cast_slice(&body_and_cap),
            cast_slice(&tree),
            cast_slice(&halo.blocks),
            cast_slice(&boxes),
        ]);
        Self { summary, records, store }
    }

    /// At full detail.
    pub fn read_body_and_cap(&self) -> Result<(Body, Cap)> {
        let [record, ..] = &self.records;
        let Summary { layout, cap, .. } = self.summary;
        let mut blocks: Vec<Block> = self.store.read(record)?;
        let cap = Cap { layout: cap, blocks: blocks.split_off(layout.block_count() as usize) };
        Ok((Body { layout, blocks }, cap))
    }

    /// At full detail.
    pub fn read_tree(&self) -> Result<Vec<NodeRow>> {
        let [_, record, ..] = &self.records;
        self.store.read(record)
    }

    /// Together they hold it, more tightly than its bounds do.
    pub fn read_boxes(&self) -> Result<Vec<Bounds>> {
        let [.., record] = &self.records;
        let boxes = self.store.read(record)?;
        Ok(if boxes.is_empty() { vec![self.summary.solid_bounds] } else { boxes })
    }

    /// The form in which caps, impostors and coarser versions are made.
    pub fn unpack(&self) -> Result<MeshGeometry> {
        let [_, _, halo_record, _] = &self.records;
        let (body, _) = self.read_body_and_cap()?;
        let mut mesh = body.unpack_mesh();
        let halo = Body { layout: self.summary.halo, blocks: self.store.read(halo_record)? }.unpack_mesh();
        let own_vertices = mesh.vertices.len() as u32;
        let after_own = |triangle: Triangle| Triangle {
            corners: triangle.corners.map(|index| index + own_vertices),
            ..triangle
        };
        mesh.vertices.extend(halo.vertices);
        weld(&mut mesh.vertices);
        Ok(MeshGeometry {
            bounds: self.summary.bounds,
            solid_bounds: self.summary.solid_bounds,
            vertices: mesh.vertices,
            triangles: mesh.triangles,
            halo: halo.triangles.into_iter().map(after_own).collect(),
            clusters: body.unpack_clusters(),
            may_be_impostor: self.summary.may_be_impostor(),
        })
    }

    /// A coarser version, and its tree if that is asked for.
    pub fn coarsened(&self, detail: &Detail, with_tree: bool) -> Result<(Body, Option<Vec<NodeRow>>)> {
        let mut geometry = self.unpack()?;
        geometry.coarsen(detail.error);
        let tree = with_tree.then(|| bvh::build_for_mesh(&geometry, self.summary.traits & IS_COMPACT != 0));
        Ok((Body::pack(&geometry.vertices, &geometry.triangles, &geometry.clusters), tree))
    }

    /// What the `slope` model needs for a version.
    pub fn welds(&self, body: &Body) -> Result<Vec<u32>> {
        Ok(welds::normal_lists(&self.unpack()?, &body.unpack_mesh().vertices))
    }
}

fn lod_radius(geometry: &MeshGeometry) -> f32 {
    let center = geometry.bounds.center();
    let spheres = geometry.clusters.iter().map(|cluster| Vec4::from(cluster.parent_sphere));
    spheres.map(|sphere| sphere.truncate().distance(center) + sphere.w).fold(0.0, f32::max)
}

/// None for a piece of a few clusters.
fn boxes_of(geometry: &MeshGeometry) -> Vec<Bounds> {
    let boxes: Vec<Bounds> = geometry.finest_clusters().map(|cluster| cluster.bounds()).collect();
    let around = |some: &[Bounds]| some.iter().copied().fold(Bounds::EMPTY, Bounds::union);
    if boxes.len() > CLUSTERS_PER_BOX {
        boxes.chunks(CLUSTERS_PER_BOX).map(around).collect()
    } else {
        Vec::new()
    }
}
