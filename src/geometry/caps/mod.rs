//! Snow caps: the body of `natural` snow.
//!
//! Displacing a building would stretch its walls. A cap is a copy of its up-facing patches instead,
//! with a rounded rim along their borders. Its vertices lie on the mesh; `snow_cap.glsl` lifts them.

mod overhead;
mod patches;

use super::cluster::sort_into_runs;
use super::vertex::pack_direction;
use super::{CLUSTER_TRIANGLES, Cluster, ClusterKind, MaterialSampler, MeshGeometry};
use crate::scene::Bounds;
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec3};
use patches::{Face, Patches};

/// The rings of a rim, from the edge of the top down to the surface.
const RINGS: u32 = 4;

/// How an instance stands. Instances that stand alike share a cap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Orientation {
    /// How a tilted instance scales the mesh's axes, in powers of the root of two. This changes slopes.
    scales: [i8; 3],
    /// The world's up in those scaled axes, in sixths.
    up: [i8; 3],
    /// How much it is then stretched upward, in powers of two.
    stretch: i8,
}

impl Orientation {
    pub fn of(world_from_mesh: &Mat3) -> Self {
        // Nearly every instance stands upright, and this runs for each that moves.
        let Mat3 { x_axis, y_axis, z_axis } = *world_from_mesh;
        let (height, level) =
            (y_axis.y * y_axis.y, (x_axis.length_squared() + z_axis.length_squared()) / 2.0);
        let is_upright = [x_axis.y, y_axis.x, y_axis.z, z_axis.y] == [0.0; 4] && y_axis.y > 0.0;
        if is_upright && height < 4.0 * level && level < 4.0 * height {
            return Self { scales: [0; 3], up: [0, 6, 0], stretch: 0 };
        }
        let plain = Self::with_scales(world_from_mesh, [0; 3]);
        if plain.up.iter().filter(|&&it| it != 0).count() <= 1 {
            return plain;
        }
        let squares = Vec3::from([0, 1, 2].map(|axis| world_from_mesh.col(axis).length_squared()));
        let scales =
            (squares / squares.max_element()).to_array().map(|it| it.log2().round().max(-40.0) as i8);
        Self::with_scales(&(*world_from_mesh * Mat3::from_diagonal(axis_scales(scales).recip())), scales)
    }

    fn with_scales(world_from_scaled: &Mat3, scales: [i8; 3]) -> Self {
        let [east, up, south] = [0, 1, 2].map(|axis| world_from_scaled.row(axis));
        let level = (east.length_squared() + south.length_squared()) / 2.0;
        let stretch = (up.length_squared() / level).log2() / 2.0;
        // Truncating keeps the mild stretches of a city in one class.
        Self {
            scales,
            up: (up.normalize_or_zero() * 6.0).round().to_array().map(|it| it as i8),
            stretch: stretch as i8,
        }
    }

    /// Stands the mesh up in this way, with up along +Y. Level areas keep their size.
    fn upright_from_mesh(self) -> Mat3 {
        let up = Vec3::from(self.up.map(f32::from)).normalize_or(Vec3::Y);
        let stretch = (f32::from(self.stretch) + 0.5 * f32::from(self.stretch.signum())).exp2();
        let upright = Mat3::from_diagonal(Vec3::new(1.0, stretch, 1.0))
            * Mat3::from_quat(glam::Quat::from_rotation_arc(up, Vec3::Y))
            * Mat3::from_diagonal(axis_scales(self.scales));
        upright / upright.row(0).cross(upright.row(2)).length().sqrt()
    }
}

fn axis_scales(steps: [i8; 3]) -> Vec3 {
    Vec3::from(steps.map(|it| (f32::from(it) / 2.0).exp2()))
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct CapVertex {
    pub position: Vec3,
    /// The width of its patch: a narrow one holds less snow.
    pub width: f32,
    /// The normal of the surface beneath, for this face.
    pub normal: u32,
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

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct CapTriangle {
    pub corners: [u32; 3],
    /// The mesh's triangle beneath it, above three bits that mark creases opposite each corner.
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
        let mut builder = Builder { cap: Self::default(), patches: &patches, upright_from_mesh };
        patches.faces.iter().for_each(|face| builder.add(face));
        let mut cap = builder.cap;
        cap.merge_equal_vertices();
        cap.make_clusters(mesh.triangles.len());
        cap
    }

    fn merge_equal_vertices(&mut self) {
        if !self.vertices.is_empty() {
            let (count, remap) = meshopt::generate_vertex_remap(&self.vertices, None);
            self.vertices = meshopt::remap_vertex_buffer(&self.vertices, count, &remap);
            self.triangles.iter_mut().flat_map(|it| &mut it.corners).for_each(|it| *it = remap[*it as usize]);
        }
    }

    fn make_clusters(&mut self, first_number: usize) {
        let vertices = |triangle: &CapTriangle| triangle.corners.map(|index| self.vertices[index as usize]);
        let placed =
            |it: &CapTriangle| (vertices(it).iter().map(|vertex| vertex.position).sum::<Vec3>(), *it);
        let mut placed: Vec<_> = self.triangles.iter().map(placed).collect();
        // Patches of like width go together, since they drop out of sight together.
        let class =
            |(_, triangle): &(Vec3, CapTriangle)| (vertices(triangle)[0].width.log2() / 2.0).floor() as i32;
        placed.sort_by_cached_key(class);
        placed
            .chunk_by_mut(|a, b| class(a) == class(b))
            .for_each(|alike| sort_into_runs(alike, CLUSTER_TRIANGLES));
        for (run, first) in placed.chunks(CLUSTER_TRIANGLES).zip((first_number..).step_by(CLUSTER_TRIANGLES))
        {
            let of_run = || run.iter().flat_map(|(_, triangle)| vertices(triangle));
            let cluster = Cluster::new(
                Bounds::around(of_run().map(|it| it.position)),
                first..first + run.len(),
                ClusterKind::SnowCap,
            );
            self.clusters.push(Cluster { width: of_run().map(|it| it.width).fold(0.0, f32::max), ..cluster });
        }
        self.triangles = placed.into_iter().map(|(_, triangle)| triangle).collect();
    }
}

struct Builder<'a> {
    cap: Cap,
    patches: &'a Patches,
    upright_from_mesh: Mat3,
}

impl Builder<'_> {
    fn add(&mut self, face: &Face) {
        let creases = (0..3).filter(|&corner| face.is_crease[corner]).map(|corner| 1 << corner).sum::<u32>();
        let top = [0, 1, 2].map(|corner| self.vertex(face, corner, 0));
        self.cap.triangles.push(CapTriangle { corners: top, source: face.source << 3 | creases });
        for opposite in (0..3).filter(|&corner| face.is_border[corner]) {
            let ends = [(opposite + 1) % 3, (opposite + 2) % 3];
            // A rim that does not bulge is a plain wall from the second ring, which is then at the top.
            let bulges =
                ends.iter().any(|&corner| self.patches.points[face.points[corner]].outward != Vec3::ZERO);
            let mut above = ends.map(|corner| self.vertex(face, corner, u32::from(!bulges)));
            for ring in if bulges { 1 } else { RINGS - 1 }..RINGS {
                let below = ends.map(|corner| self.vertex(face, corner, ring));
                for corners in [[above[0], below[0], below[1]], [above[0], below[1], above[1]]] {
                    self.cap.triangles.push(CapTriangle { corners, source: face.source << 3 });
                }
                above = below;
            }
        }
    }

    fn vertex(&mut self, face: &Face, corner: usize, ring: u32) -> u32 {
        let point = &self.patches.points[face.points[corner]];
        let normal_in_mesh = |normal: Vec3| pack_direction(self.upright_from_mesh.transpose() * normal);
        let outward = point.outward.normalize_or(point.across_border.normalize_or(Vec3::X));
        self.cap.vertices.push(CapVertex {
            position: point.in_mesh,
            width: point.width,
            normal: normal_in_mesh(if face.is_smooth { point.normal } else { face.normal }),
            mean_normal: normal_in_mesh(point.normal),
            outward: pack_direction(self.upright_from_mesh.inverse() * outward),
            ring: ring as u8,
            is_feathered: point.is_feathered.into(),
            bulge: (point.outward.length() * 256.0) as u16,
        });
        self.cap.vertices.len() as u32 - 1
    }
}
