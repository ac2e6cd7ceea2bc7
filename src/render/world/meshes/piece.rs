//! Where the parts of one piece lie in the tables.

use super::order::{Delivery, Extras, Order};
use crate::geometry::caps::{CapLayout, Orientation};
use crate::geometry::impostor;
use crate::geometry::packed::{Block, Layout, PackedPiece, Summary};
use crate::glsl::{self, NodeRow};
use crate::gpu::Uploader;
use crate::render::world::tables::{Allocation, Tables, WordQuad};
use crate::scene::Bounds;
use crate::{Instance, Result};
use glam::{Mat3A, Vec3A};
use std::sync::Arc;

/// The index of a mesh in the scene, and that of one of its pieces.
pub(super) type PieceId = (u32, u32);

pub(crate) struct GpuPiece {
    pub packed: Arc<PackedPiece>,
    /// `None` only until the first upload.
    version: Option<Version>,
    pub(super) shapes: Vec<Shape>,
    pub(super) impostor: ImpostorState,
}

/// What is on the GPU of one of the piece's details.
struct Version {
    detail: usize,
    layout: Layout,
    body: Allocation,
    /// These two are `None` until a frame needs them.
    tree: Option<Allocation>,
    welds: Option<Allocation>,
}

pub(super) struct Shape {
    pub orientation: Orientation,
    /// Otherwise the budget for tilted caps was spent.
    pub gets_cap: bool,
    pub row: Allocation,
    /// Only the full detail has one.
    pub cap: Option<(CapLayout, Allocation)>,
}

#[derive(Default)]
pub(super) enum ImpostorState {
    #[default]
    None,
    Wanted,
    Placed {
        texels: Allocation,
        first_triangle: u32,
        hides_back_faces: bool,
    },
}

/// The space that an instance fills in the scene.
pub(crate) struct Extent {
    pub bounds: Bounds,
    /// Its longest side, or the largest float if it cannot be an impostor.
    pub impostor_size: f32,
}

/// The rows for all that a delivery holds.
pub(super) struct Rows {
    body: Allocation,
    caps: Vec<Allocation>,
    tree: Allocation,
    welds: Allocation,
    impostor: Allocation,
}

impl Rows {
    pub fn allocate(tables: &mut Tables, delivery: &Delivery) -> Result<Self> {
        let Delivery { body, caps, tree, welds, impostor, .. } = delivery;
        let quads = |words: &[u32]| WordQuad::all_of(words).len();
        Ok(Self {
            body: tables.allocate::<Block>(body.as_ref().map_or(0, |body| body.blocks.len()))?,
            caps: caps
                .iter()
                .map(|(_, cap)| tables.allocate::<Block>(cap.blocks.len()))
                .collect::<Result<_>>()?,
            tree: tables.allocate::<NodeRow>(tree.as_ref().map_or(0, Vec::len))?,
            welds: tables.allocate::<WordQuad>(welds.as_deref().map_or(0, quads))?,
            impostor: tables
                .allocate::<WordQuad>(impostor.as_ref().map_or(0, |baked| quads(&baked.texels)))?,
        })
    }

    pub fn write(&self, delivery: &Delivery, tables: &mut Tables, uploader: &mut Uploader) -> Result<()> {
        let Delivery { body, caps, tree, welds, impostor, .. } = delivery;
        if let Some(body) = body {
            tables.write_slice(uploader, self.body.first(), &body.blocks)?;
        }
        for ((_, cap), blocks) in caps.iter().zip(&self.caps) {
            tables.write_slice(uploader, blocks.first(), &cap.blocks)?;
        }
        tables.write_slice(uploader, self.tree.first(), tree.as_deref().unwrap_or_default())?;
        tables.write(uploader, self.welds.first(), WordQuad::all_of(welds.as_deref().unwrap_or_default()))?;
        let texels = impostor.as_ref().map(|baked| baked.texels.as_slice());
        tables.write(uploader, self.impostor.first(), WordQuad::all_of(texels.unwrap_or_default()))
    }
}

impl GpuPiece {
    pub(super) fn new(packed: Arc<PackedPiece>) -> Self {
        Self { packed, version: None, shapes: Vec::new(), impostor: ImpostorState::None }
    }

    pub fn summary(&self) -> &Summary {
        &self.packed.summary
    }

    /// The index of the one that is on the GPU.
    pub(super) fn detail(&self) -> Option<usize> {
        self.version.as_ref().map(|version| version.detail)
    }

    /// An impostor names triangles of the full detail.
    pub(super) fn needs_full_detail(&self) -> bool {
        !matches!(self.impostor, ImpostorState::None)
    }

    pub(super) fn cap_orientations(&self) -> impl Iterator<Item = Orientation> {
        self.shapes.iter().filter(|shape| shape.gets_cap).map(|shape| shape.orientation)
    }

    /// For all that it lacks at a detail.
    pub(super) fn order(&self, id: PieceId, detail: usize, extras: Extras) -> Order {
        let mut order =
            Order::whole(id, self.packed.clone(), detail, self.cap_orientations().collect(), extras);
        order.impostor = matches!(self.impostor, ImpostorState::Wanted);
        if let Some(version) = self.version.as_ref().filter(|version| version.detail == detail) {
            let has_cap = |shape: &&Shape| shape.cap.is_some();
            order.body = false;
            order.caps.retain(|&wanted| {
                self.shapes.iter().filter(has_cap).all(|shape| shape.orientation != wanted)
            });
            order.extras.trees &= version.tree.is_none();
            order.extras.welds &= version.welds.is_none();
        }
        order
    }

    /// Takes what has been written to `rows` into use. Returns the rows that it no longer needs.
    pub(super) fn accept(&mut self, delivery: &Delivery, rows: Rows) -> Vec<Allocation> {
        let mut replaced = Vec::new();
        if let Some(body) = &delivery.body {
            replaced = self.take_version();
            let detail = delivery.order.detail;
            self.version =
                Some(Version { detail, layout: body.layout, body: rows.body, tree: None, welds: None });
        }
        if let Some(version) = &mut self.version {
            if delivery.tree.is_some() {
                version.tree.get_or_insert(rows.tree);
            }
            if delivery.welds.is_some() {
                version.welds.get_or_insert(rows.welds);
            }
        }
        for ((orientation, cap), blocks) in delivery.caps.iter().zip(rows.caps) {
            if let Some(shape) = self.shapes.iter_mut().find(|shape| shape.orientation == *orientation) {
                shape.cap = Some((cap.layout, blocks));
            }
        }
        if delivery.order.impostor {
            // An impostor only saves time, so one that cannot be made is not tried again.
            self.impostor =
                delivery.impostor.as_ref().map_or(ImpostorState::None, |baked| ImpostorState::Placed {
                    texels: rows.impostor,
                    first_triangle: baked.first_triangle,
                    hides_back_faces: baked.hides_back_faces,
                });
        }
        replaced
    }

    fn take_version(&mut self) -> Vec<Allocation> {
        let caps = self.shapes.iter_mut().filter_map(|shape| shape.cap.take()).map(|(_, blocks)| blocks);
        let version = self.version.take().map(|Version { body, tree, welds, .. }| [Some(body), tree, welds]);
        caps.chain(version.into_iter().flatten().flatten()).collect()
    }

    pub(super) fn into_allocations(mut self) -> Vec<Allocation> {
        let mut all = self.take_version();
        all.extend(self.shapes.into_iter().map(|shape| shape.row));
        if let ImpostorState::Placed { texels, .. } = self.impostor {
            all.push(texels);
        }
        all
    }

    /// The row of its shape for this orientation, if it has one.
    pub fn shape_for(&self, orientation: Orientation) -> Option<u32> {
        self.shapes.iter().find(|shape| shape.orientation == orientation).map(|shape| shape.row.first())
    }

    /// The bits that number the triangles of any of its shapes, at any detail.
    pub fn triangle_bits(&self) -> u32 {
        let Summary { layout, orientation, cap, .. } = self.summary();
        let largest_cap = CapLayout { cluster_count: 0, face_count: layout.finest_triangle_count };
        let cap_of = |shape: &Shape| match &shape.cap {
            Some((placed, _)) => *placed,
            None if shape.orientation == *orientation => *cap,
            None => largest_cap,
        };
        let caps =
            self.shapes.iter().filter(|shape| shape.gets_cap).map(|shape| cap_of(shape).triangle_numbers());
        caps.fold(layout.triangle_count, u32::max).next_power_of_two().ilog2()
    }

    /// This runs for every instance, so it takes glam's SIMD types.
    pub fn extent(&self, instance: &Instance) -> Extent {
        // Twice the shaders' own limit for a flattened instance, so that rounding cannot make them disagree.
        const MIN_VOLUME_SHARE: f32 = 2e-3;
        // Shaders place vertices with other roundings than this box has.
        const ROUNDING: f32 = 4e-6;
        let own_bounds = &self.summary().bounds;
        let basis = Mat3A::from(instance.scene_from_mesh.matrix3);
        let half_size = Vec3A::from(own_bounds.half_size());

        let rows = basis.transpose();
        let scales =
            (rows.x_axis * rows.x_axis + rows.y_axis * rows.y_axis + rows.z_axis * rows.z_axis).sqrt();
        let is_flattened = basis.determinant().abs() <= MIN_VOLUME_SHARE * scales.element_product();
        let can_be_impostor = matches!(self.impostor, ImpostorState::Placed { .. }) && !is_flattened;
        let impostor_size = if can_be_impostor { 2.0 * (scales * half_size).max_element() } else { f32::MAX };

        let center =
            basis * Vec3A::from(own_bounds.center()) + Vec3A::from(instance.scene_from_mesh.translation);
        let mut reach = basis.abs() * half_size;
        reach += (center.abs() + reach).max_element() * ROUNDING;
        let placed = Bounds { min: (center - reach).into(), max: (center + reach).into() };
        Extent { bounds: if own_bounds.is_empty() { Bounds::EMPTY } else { placed }, impostor_size }
    }

    /// The words of `PackedMesh` in `mesh.glsl`, and how many of its triangles are the finest.
    pub fn mesh_words(&self) -> ([u32; 4], u32) {
        let Some(Version { layout, body, .. }) = &self.version else { return Default::default() };
        let starts = [layout.first_triangle(), layout.first_vertex(), layout.first_flags()];
        let [triangles, vertices, flags] = starts.map(|start| body.first() * Block::TRIPLES + start);
        ([triangles, vertices, flags, layout.format()], layout.finest_triangle_count)
    }

    /// `None` before the first upload.
    pub(super) fn shape_row(&self, shape: &Shape) -> Option<glsl::ShapeRow> {
        let summary = self.summary();
        let version = self.version.as_ref()?;
        let ([first_triangle, first_vertex, first_flags, format], _) = self.mesh_words();
        let first_word = |quads: &Allocation| quads.first() * WordQuad::WORDS as u32;
        let mut row = glsl::ShapeRow {
            center: summary.bounds.center(),
            half_size: impostor::half_size(&summary.bounds),
            lod_radius: summary.lod_radius,
            first_triangle,
            first_vertex,
            first_flags,
            flags: format | if summary.has_blending() { glsl::SHAPE_HAS_BLENDING } else { 0 },
            first_level: version.body.first() * Block::QUADS,
            level_count: version.layout.level_count,
            first_impostor_texel: glsl::NONE,
            tree_root: version
                .tree
                .as_ref()
                .filter(|tree| !tree.is_empty())
                .map_or(glsl::NONE, Allocation::first),
            first_weld: version.welds.as_ref().map_or(0, first_word),
            ..Default::default()
        };
        if let Some((cap, blocks)) = &shape.cap {
            row.first_cap_cluster = blocks.first() * Block::QUADS;
            row.cap_cluster_count = cap.cluster_count;
            row.first_cap_face = row.first_cap_cluster + cap.first_face();
        }
        if let ImpostorState::Placed { texels, first_triangle, hides_back_faces } = &self.impostor {
            row.first_impostor_texel = first_word(texels);
            row.first_impostor_triangle = *first_triangle;
            if *hides_back_faces && shape.orientation.is_upright() {
                row.flags |= glsl::SHAPE_HIDES_BACK_FACES;
            }
        }
        Some(row)
    }
}
