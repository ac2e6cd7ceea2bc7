//! Packs the patches of a mesh into the faces and clusters of a cap. `glsl/snow/cap_faces.glsl` unpacks them.

use super::orientation::Orientation;
use super::patches::{Face, Patches, Point};
use crate::geometry::cluster::CLUSTER_TRIANGLES;
use crate::geometry::material_sampler::MaterialSampler;
use crate::geometry::mesh_geometry::MeshGeometry;
use crate::geometry::packed::{Block, pack_run, to_blocks};
use crate::geometry::spatial_sort::sort_into_runs;
use crate::geometry::triangle::{centroid, edge_opposite, flag_if};
use crate::geometry::vertex::pack_direction_in;
use crate::glsl::{self, CapClusterRow, CapFaceRow};
use crate::scene::Bounds;
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, UVec3, Vec3};

/// In metres. The blanket has a wide patch until that is a few pixels across. By then the curve of its rim is
/// too small to see, and on a still wider one so is all of the snow's body.
const MAX_ROUNDED_WIDTH: f32 = 4.0;
const MAX_CAPPED_WIDTH: f32 = 100.0;
const MAX_SOURCE: u32 = u32::MAX >> glsl::CAP_WIDTH_BITS;

/// Its clusters come first, and then its faces.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct CapLayout {
    pub cluster_count: u32,
    pub face_count: u32,
}

impl CapLayout {
    /// In quads.
    pub fn first_face(&self) -> u32 {
        self.cluster_count * (size_of::<CapClusterRow>() / size_of::<[u32; 4]>()) as u32
    }

    /// More than the number of any of its triangles.
    pub fn triangle_numbers(&self) -> u32 {
        self.face_count << glsl::CAP_PART_BITS
    }
}

#[derive(Default)]
pub(crate) struct Cap {
    pub layout: CapLayout,
    pub blocks: Vec<Block>,
}

/// A face on its way into a cluster.
struct PackedFace {
    row: CapFaceRow,
    bounds: Bounds,
    width: f32,
    /// Of its top and rims.
    triangle_count: usize,
}

impl Cap {
    pub fn build(mesh: &MeshGeometry, orientation: Orientation, sampler: &MaterialSampler) -> Self {
        let upright_from_mesh = orientation.upright_from_mesh();
        let patches = Patches::find(mesh, upright_from_mesh, sampler);
        let packer = Packer {
            points: &patches.points,
            mesh_from_upright: upright_from_mesh.inverse(),
            mesh_normal_from_upright: upright_from_mesh.transpose(),
        };
        let mut placed = Vec::with_capacity(patches.faces.len());
        for face in patches.faces.iter().filter(|face| face.source <= MAX_SOURCE) {
            let known_width =
                if orientation.is_shrunk() { 0.0 } else { patches.points[face.points[0]].width };
            if known_width <= MAX_CAPPED_WIDTH {
                let corners = mesh.triangle(face.source).positions(&mesh.vertices);
                placed
                    .push((centroid(corners), packer.pack(face, corners, known_width <= MAX_ROUNDED_WIDTH)));
            }
        }
        let faces = sort_for_clusters(placed);
        let clusters = clusters_of(&faces);
        let rows: Vec<CapFaceRow> = faces.iter().map(|face| face.row).collect();
        Self {
            layout: CapLayout { cluster_count: clusters.len() as u32, face_count: rows.len() as u32 },
            blocks: to_blocks([bytemuck::cast_slice(&clusters), bytemuck::cast_slice(&rows)].concat()),
        }
    }
}

/// Faces of like width go together, since they drop out of sight together. So do those with as many triangles.
fn sort_for_clusters(mut placed: Vec<(Vec3, PackedFace)>) -> Vec<PackedFace> {
    let class_of = |(_, face): &(Vec3, PackedFace)| (width_class(face.width), face.triangle_count);
    placed.sort_by_cached_key(class_of);
    for of_class in placed.chunk_by_mut(|a, b| class_of(a) == class_of(b)) {
        let (_, triangle_count) = class_of(&of_class[0]);
        sort_into_runs(of_class, CLUSTER_TRIANGLES / triangle_count);
    }
    placed.into_iter().map(|(_, face)| face).collect()
}

/// Widths in a class are within a factor of four.
fn width_class(width: f32) -> i32 {
    (width.log2() / 2.0).floor() as i32
}

/// A cluster gives each of its faces as many threads as the one with the most triangles needs.
fn clusters_of(faces: &[PackedFace]) -> Vec<CapClusterRow> {
    let mut clusters = Vec::new();
    let mut first = 0;
    while first < faces.len() {
        let mut count = 0;
        let mut per_face = 0;
        for face in &faces[first..] {
            let most = face.triangle_count.max(per_face);
            if most * (count + 1) > CLUSTER_TRIANGLES {
                break;
            }
            per_face = most;
            count += 1;
        }
        let members = &faces[first..first + count];
        let bounds = members.iter().map(|face| face.bounds).fold(Bounds::EMPTY, Bounds::union);
        clusters.push(CapClusterRow {
            center: bounds.center(),
            half_size: bounds.half_size(),
            faces: pack_run(first..first + count) << glsl::CAP_PART_BITS | per_face as u32,
            width: members.iter().map(|face| face.width).fold(0.0, f32::max),
        });
        first += count;
    }
    clusters
}

struct Packer<'a> {
    points: &'a [Point],
    mesh_from_upright: Mat3,
    mesh_normal_from_upright: Mat3,
}

impl Packer<'_> {
    fn pack(&self, face: &Face, in_mesh: [Vec3; 3], may_be_round: bool) -> PackedFace {
        let points = face.points.map(|point| &self.points[point]);
        let borders = || (0..3).filter(|&edge| face.is_border[edge]);
        let bulges = borders().flat_map(edge_opposite).any(|corner| points[corner].outward != Vec3::ZERO);
        let is_round = may_be_round && bulges;
        let per_border = if is_round { glsl::ROUND_RIM_TRIANGLES } else { glsl::PLAIN_RIM_TRIANGLES };

        let of_face = flag_if(is_round, glsl::CAP_ROUND) | flag_if(face.is_flipped, glsl::CAP_FLIPPED);
        let corner_word = |corner: usize| {
            self.pack_point(points[corner])
                | flag_if(face.is_border[corner], glsl::CAP_FACES_BORDER)
                | of_face
        };
        let width = points[0].width;
        PackedFace {
            row: CapFaceRow {
                corners: UVec3::from([0, 1, 2].map(corner_word)),
                source_and_width: face.source << glsl::CAP_WIDTH_BITS | pack_width(width),
            },
            bounds: Bounds::around(in_mesh),
            width,
            triangle_count: 1 + borders().count() * per_border as usize,
        }
    }

    /// All faces at a point get the same bits, so they stay together when they are lifted.
    fn pack_point(&self, point: &Point) -> u32 {
        const MAX_BULGE_STEPS: f32 = 3.0;
        let normal = pack_direction_in(self.mesh_normal_from_upright * point.normal, glsl::CAP_NORMAL_BITS);
        let outward = point.outward.normalize_or(point.across_border.normalize_or(Vec3::X));
        let outward = pack_direction_in(self.mesh_from_upright * outward, glsl::CAP_OUTWARD_BITS);
        let bulge =
            (1.0 + (point.outward.length() - 1.0) / glsl::CAP_BULGE_STEP).round().clamp(0.0, MAX_BULGE_STEPS);
        normal
            | outward << (2 * glsl::CAP_NORMAL_BITS)
            | (bulge as u32) << glsl::CAP_BULGE_SHIFT
            | flag_if(point.is_feathered, glsl::CAP_FEATHERED)
    }
}

fn pack_width(width: f32) -> u32 {
    const CODES: f32 = (1 << glsl::CAP_WIDTH_BITS) as f32;
    (width.log2() * glsl::CAP_WIDTH_STEPS + CODES / 2.0).round().clamp(0.0, CODES - 1.0) as u32
}
