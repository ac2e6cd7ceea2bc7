//! Makes the triangles of a cap from the patches of a mesh.

use super::orientation::Orientation;
use super::patches::{Face, Patches};
use crate::geometry::cluster::{CLUSTER_TRIANGLES, Cluster, ClusterKind};
use crate::geometry::material_sampler::MaterialSampler;
use crate::geometry::mesh_geometry::MeshGeometry;
use crate::geometry::spatial_sort::sort_into_runs;
use crate::geometry::triangle::edge_opposite;
use crate::geometry::vertex::pack_direction;
use crate::glsl;
use crate::scene::Bounds;
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec3};

/// The rings of a rim run from the edge of the top down to the surface.
const TOP_RING: u8 = 0;
const SHOULDER_RING: u8 = 1;
const FOOT_RING: u8 = 3;
const BULGE_STEPS: f32 = glsl::RIM_BULGE_STEPS;
/// In metres. The blanket has a wide patch until that is a few pixels across. By then the curve of its rim is
/// too small to see, and on a still wider one so is all of the snow's body.
const MAX_ROUNDED_WIDTH: f32 = 4.0;
const MAX_CAPPED_WIDTH: f32 = 100.0;

/// It has no padding, since meshoptimizer compares vertices by their bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct CapVertex {
    pub position: Vec3,
    /// The width of its patch: a narrow one holds less snow.
    pub width: f32,
    /// The mean normal at this position.
    pub mean_normal: u32,
    /// The direction in which the rim faces and bulges.
    pub outward: u32,
    pub ring: u8,
    /// 1 where the snow thins out to nothing.
    pub is_feathered: u8,
    /// How far the rim bulges, in 256ths.
    pub bulge: u16,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CapTriangle {
    pub corners: [u32; 3],
    /// The mesh's triangle beneath it.
    pub source: u32,
}

#[derive(Default)]
pub(crate) struct Cap {
    pub vertices: Vec<CapVertex>,
    pub triangles: Vec<CapTriangle>,
    pub clusters: Vec<Cluster>,
}

impl Cap {
    pub fn build(mesh: &MeshGeometry, orientation: Orientation, sampler: &MaterialSampler) -> Self {
        let upright_from_mesh = orientation.upright_from_mesh();
        let patches = Patches::find(mesh, upright_from_mesh, sampler);
        let mut builder = Builder {
            cap: Self::default(),
            patches: &patches,
            mesh_from_upright: upright_from_mesh.inverse(),
            mesh_normal_from_upright: upright_from_mesh.transpose(),
        };
        for face in &patches.faces {
            let known_width = if orientation.is_shrunk { 0.0 } else { patches.points[face.points[0]].width };
            if known_width <= MAX_CAPPED_WIDTH {
                builder.add_top(face);
                let borders = (0..3).filter(|&edge| face.is_border[edge]);
                borders.for_each(|edge| builder.add_rim(face, edge, known_width <= MAX_ROUNDED_WIDTH));
            }
        }
        let mut cap = builder.cap;
        if cap.triangles.is_empty() {
            return cap;
        }
        cap.merge_equal_vertices();
        cap.sort_into_clusters(mesh.triangles.len());
        cap
    }

    fn merge_equal_vertices(&mut self) {
        let (distinct_count, remap) = meshopt::generate_vertex_remap(&self.vertices, None);
        self.vertices = meshopt::remap_vertex_buffer(&self.vertices, distinct_count, &remap);
        for triangle in &mut self.triangles {
            triangle.corners = triangle.corners.map(|index| remap[index as usize]);
        }
    }

    fn vertices_of(&self, triangle: &CapTriangle) -> [&CapVertex; 3] {
        triangle.corners.map(|index| &self.vertices[index as usize])
    }

    /// The cap's triangles are numbered from `first_number`.
    fn sort_into_clusters(&mut self, first_number: usize) {
        // Patches of like width go together, since they drop out of sight together.
        let mut placed = Vec::with_capacity(self.triangles.len());
        for triangle in &self.triangles {
            let [a, b, c] = self.vertices_of(triangle);
            placed.push((a.position + b.position + c.position, (width_class(a.width), *triangle)));
        }
        let class_of = |(_, (class, _)): &(Vec3, (i32, CapTriangle))| *class;
        placed.sort_by_key(class_of);
        for of_class in placed.chunk_by_mut(|a, b| class_of(a) == class_of(b)) {
            sort_into_runs(of_class, CLUSTER_TRIANGLES);
        }
        self.triangles = placed.into_iter().map(|(_, (_, triangle))| triangle).collect();

        let firsts = (first_number..).step_by(CLUSTER_TRIANGLES);
        let runs = self.triangles.chunks(CLUSTER_TRIANGLES).zip(firsts);
        self.clusters = runs.map(|(run, first)| self.cluster_of(run, first)).collect();
    }

    fn cluster_of(&self, run: &[CapTriangle], first_number: usize) -> Cluster {
        let vertices = || run.iter().flat_map(|triangle| self.vertices_of(triangle));
        let bounds = Bounds::around(vertices().map(|vertex| vertex.position));
        let width = vertices().map(|vertex| vertex.width).fold(0.0, f32::max);
        Cluster {
            width,
            ..Cluster::new(bounds, first_number..first_number + run.len(), ClusterKind::SnowCap)
        }
    }
}

/// Widths in a class are within a factor of four.
fn width_class(width: f32) -> i32 {
    (width.log2() / 2.0).floor() as i32
}

struct Builder<'a> {
    cap: Cap,
    patches: &'a Patches,
    mesh_from_upright: Mat3,
    mesh_normal_from_upright: Mat3,
}

impl Builder<'_> {
    fn add_top(&mut self, face: &Face) {
        let corners = [0, 1, 2].map(|corner| self.add_vertex(self.top_vertex(face, corner)));
        self.cap.triangles.push(CapTriangle { corners, source: face.source });
    }

    fn add_rim(&mut self, face: &Face, edge: usize, may_be_round: bool) {
        let ends = edge_opposite(edge);
        let bulges =
            ends.iter().any(|&corner| self.patches.points[face.points[corner]].outward != Vec3::ZERO);
        // A rim that does not bulge is a plain wall from its shoulder, which is then at the top.
        let rings: &[u8] = if bulges && may_be_round {
            &[TOP_RING, SHOULDER_RING, FOOT_RING - 1, FOOT_RING]
        } else if bulges {
            &[TOP_RING, FOOT_RING]
        } else {
            &[SHOULDER_RING, FOOT_RING]
        };
        let tops = ends.map(|corner| self.top_vertex(face, corner));
        let source = face.source;
        let mut above: Option<[u32; 2]> = None;
        for &ring in rings {
            let [start, end] = tops.map(|top| self.add_vertex(CapVertex { ring, ..top }));
            if let Some([start_above, end_above]) = above {
                self.cap.triangles.push(CapTriangle { corners: [start_above, start, end], source });
                self.cap.triangles.push(CapTriangle { corners: [start_above, end, end_above], source });
            }
            above = Some([start, end]);
        }
    }

    fn top_vertex(&self, face: &Face, corner: usize) -> CapVertex {
        let point = &self.patches.points[face.points[corner]];
        let outward = point.outward.normalize_or(point.across_border.normalize_or(Vec3::X));
        CapVertex {
            position: point.in_mesh,
            width: point.width,
            mean_normal: pack_direction(self.mesh_normal_from_upright * point.normal),
            outward: pack_direction(self.mesh_from_upright * outward),
            ring: TOP_RING,
            is_feathered: point.is_feathered.into(),
            bulge: (point.outward.length() * BULGE_STEPS) as u16,
        }
    }

    fn add_vertex(&mut self, vertex: CapVertex) -> u32 {
        self.cap.vertices.push(vertex);
        self.cap.vertices.len() as u32 - 1
    }
}
