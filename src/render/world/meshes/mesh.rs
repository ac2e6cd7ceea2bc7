//! Where the parts of one mesh lie in the tables.

use crate::geometry::caps::Orientation;
use crate::geometry::{MeshGeometry, impostor};
use crate::render::world::tables::{Allocation, WordQuad};
use crate::scene::Bounds;
use crate::{Instance, glsl};
use glam::{Mat3A, Vec3A, Vec4};

pub(super) struct MeshRows {
    pub levels: Allocation,
    pub clusters: Allocation,
    pub triangles: Allocation,
    pub vertices: Allocation,
    pub welds: Allocation,
}

pub(super) struct Shape {
    pub orientation: Orientation,
    pub row: Allocation,
    pub cap_clusters: Allocation,
    pub cap_triangles: Allocation,
    pub cap_vertices: Allocation,
    pub cap_cluster_count: u32,
    pub cap_triangle_count: usize,
}

pub(super) struct PlacedImpostor {
    pub texels: Allocation,
    pub first_triangle: u32,
    pub hides_back_faces: bool,
}

pub(crate) struct GpuMesh {
    /// Kept for the caps and the impostor that later instances may call for.
    pub geometry: MeshGeometry,
    pub(super) rows: MeshRows,
    pub(super) shapes: Vec<Shape>,
    pub(super) impostor: Option<PlacedImpostor>,
    /// For rays; `None` until a frame sends any, and for a mesh that stops none.
    pub(super) tree: Option<Allocation>,
    pub(super) has_blending: bool,
    /// What its shapes have taken from the budget for tilted caps.
    pub(super) tilted_triangles: usize,
}

/// The room that an instance takes.
pub(crate) struct Extent {
    pub bounds: Bounds,
    /// Its longest side, or the largest float if it cannot be an impostor.
    pub impostor_size: f32,
}

impl GpuMesh {
    /// The row of its shape for this orientation, if it has one.
    pub fn shape_for(&self, orientation: Orientation) -> Option<u32> {
        self.shapes.iter().find(|shape| shape.orientation == orientation).map(|shape| shape.row.first())
    }

    /// The rows of its triangles at full detail.
    pub fn finest_triangle_rows(&self) -> std::ops::Range<u32> {
        let first = self.rows.triangles.first();
        first..first + self.geometry.finest_triangles().len() as u32
    }

    /// The bits that number the triangles of any of its shapes.
    pub fn triangle_bits(&self) -> u32 {
        let in_largest_cap = self.shapes.iter().map(|shape| shape.cap_triangle_count).max().unwrap_or(0);
        (self.geometry.triangles.len() + in_largest_cap).next_power_of_two().ilog2()
    }

    /// This runs for every instance, so it takes glam's SIMD types.
    pub fn extent(&self, instance: &Instance) -> Extent {
        // Twice the shaders' own limit for a flattened instance, so that rounding cannot make them disagree.
        const MIN_VOLUME_SHARE: f32 = 2e-3;
        // Shaders place vertices with other roundings than this box has.
        const ROUNDING: f32 = 4e-6;
        let own_bounds = &self.geometry.bounds;
        let basis = Mat3A::from(instance.scene_from_mesh.matrix3);
        let half_size = Vec3A::from(own_bounds.half_size());

        let rows = basis.transpose();
        let scales =
            (rows.x_axis * rows.x_axis + rows.y_axis * rows.y_axis + rows.z_axis * rows.z_axis).sqrt();
        let is_flattened = basis.determinant().abs() <= MIN_VOLUME_SHARE * scales.element_product();
        let can_be_impostor = self.impostor.is_some() && !is_flattened;
        let impostor_size = if can_be_impostor { 2.0 * (scales * half_size).max_element() } else { f32::MAX };

        let center =
            basis * Vec3A::from(own_bounds.center()) + Vec3A::from(instance.scene_from_mesh.translation);
        let mut reach = basis.abs() * half_size;
        reach += (center.abs() + reach).max_element() * ROUNDING;
        let placed = Bounds { min: (center - reach).into(), max: (center + reach).into() };
        Extent { bounds: if own_bounds.is_empty() { Bounds::EMPTY } else { placed }, impostor_size }
    }

    pub(super) fn shape_row(&self, shape: &Shape) -> glsl::ShapeRow {
        let MeshGeometry { bounds, clusters, triangles, levels, .. } = &self.geometry;
        let center = bounds.center();
        let spheres = clusters.iter().map(|cluster| Vec4::from(cluster.parent_sphere));
        let impostor = self.impostor.as_ref();
        let mut flags = if self.has_blending { glsl::SHAPE_HAS_BLENDING } else { 0 };
        if shape.orientation.is_upright() && impostor.is_some_and(|impostor| impostor.hides_back_faces) {
            flags |= glsl::SHAPE_HIDES_BACK_FACES;
        }
        glsl::ShapeRow {
            center,
            half_size: impostor::half_size(bounds),
            lod_radius: spheres
                .map(|sphere| sphere.truncate().distance(center) + sphere.w)
                .fold(0.0, f32::max),
            flags,
            first_triangle: self.rows.triangles.first(),
            triangle_count: triangles.len() as u32,
            first_level: self.rows.levels.first(),
            level_count: levels.len() as u32,
            first_cap_triangle: shape.cap_triangles.first(),
            first_cap_cluster: shape.cap_clusters.first(),
            cap_cluster_count: shape.cap_cluster_count,
            first_impostor_texel: impostor
                .map_or(glsl::NONE, |placed| placed.texels.first() * WordQuad::WORDS as u32),
            first_impostor_triangle: impostor.map_or(0, |placed| placed.first_triangle),
            tree_root: self.tree.as_ref().map_or(glsl::NONE, Allocation::first),
            ..Default::default()
        }
    }

    pub(super) fn into_allocations(self) -> Vec<Allocation> {
        let MeshRows { levels, clusters, triangles, vertices, welds } = self.rows;
        let mut all = vec![levels, clusters, triangles, vertices, welds];
        for shape in self.shapes {
            all.extend([shape.row, shape.cap_clusters, shape.cap_triangles, shape.cap_vertices]);
        }
        all.extend(self.impostor.map(|impostor| impostor.texels));
        all.extend(self.tree);
        all
    }
}
