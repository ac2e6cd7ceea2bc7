//! Finds the connected patches of a mesh that snow can lie on, with their borders and widths.

use super::overhead::Overhead;
use crate::geometry::material_sampler::MaterialSampler;
use crate::geometry::mesh_geometry::MeshGeometry;
use crate::geometry::topology::{HalfEdge, sorted_half_edges};
use crate::geometry::triangle::{TriangleFlags, area, centroid, edge_opposite, unit_normal};
use crate::geometry::union_find::UnionFind;
use crate::scene::{AlphaMode, Bounds};
use glam::{Mat3, Vec3};
use rustc_hash::FxHashMap;

/// Denser meshes carry a cap built on a coarser level of themselves.
const MAX_TRIANGLES: usize = 400_000;
/// The cosine of the steepest slope with a cap: 58 degrees.
const MIN_CAP_COSINE: f32 = 0.53;
/// The cosine of the steepest slope that a cap thins out toward: 78 degrees.
const MIN_FEATHER_COSINE: f32 = 0.2;
/// The cosine of the sharpest bend between faces that is still a curve: 20 degrees.
const MIN_SMOOTH_COSINE: f32 = 0.94;
/// What a piece has of a patch may be a small part of it. Wider than this, it is taken for land, which needs no cap.
const MAX_CUT_WIDTH: f32 = 16.0;
/// Even the sharpest corner of a face adds this much to its point's normal.
const MIN_CORNER_ANGLE: f32 = 1e-6;
/// Where along a border it is probed for walls, and how many nudges to its side.
const PROBES_ALONG_EDGE: [f32; 2] = [0.2, 0.8];
const PROBE_NUDGES: f32 = 2.0;

/// Faces are joined where they meet and carry equal amounts of snow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CornerKey {
    weld: u32,
    snow_bits: u32,
}

/// A triangle of a patch. Edges are numbered by the corner opposite.
pub(super) struct Face {
    /// The mesh's triangle.
    pub source: u32,
    /// Indices into [`Patches::points`].
    pub points: [usize; 3],
    pub normal: Vec3,
    pub is_border: [bool; 3],
    /// It lies on the back of its triangle, so its last two corners are swapped.
    pub is_flipped: bool,
    corners: [Vec3; 3],
    keys: [CornerKey; 3],
}

impl Face {
    /// `None` if no cap lies on that triangle.
    fn new(
        mesh: &MeshGeometry,
        source: u32,
        mut corners: [Vec3; 3],
        sampler: &MaterialSampler,
    ) -> Option<Self> {
        let triangle = mesh.triangle(source);
        let mut normal = unit_normal(corners);
        let mut vertices = triangle.vertices(&mesh.vertices);
        let is_flipped = normal.y < 0.0 && triangle.flags.has(TriangleFlags::DOUBLE_SIDED);
        if is_flipped {
            normal = -normal;
            corners.swap(1, 2);
            vertices.swap(1, 2);
        }
        let material = sampler.material(triangle.flags);
        // A cap on a leaf card would show the card.
        let is_plain_glass = material.alpha == AlphaMode::Blend && material.base_color_texture.is_none();
        let is_card = triangle.flags.has(TriangleFlags::SEE_THROUGH) && !is_plain_glass;
        (normal.y > MIN_CAP_COSINE && material.snow.amount > 0.0 && !is_card).then(|| Self {
            source,
            points: [0; 3],
            normal,
            is_border: [true; 3],
            corners,
            is_flipped,
            keys: vertices
                .map(|vertex| CornerKey { weld: vertex.weld, snow_bits: material.snow.amount.to_bits() }),
        })
    }

    fn edge(&self, opposite: usize) -> [Vec3; 2] {
        edge_opposite(opposite).map(|corner| self.corners[corner])
    }

    fn angle_at(&self, corner: usize) -> f32 {
        let [to_next, to_previous] = self.edge(corner).map(|end| end - self.corners[corner]);
        to_next.angle_between(to_previous).max(MIN_CORNER_ANGLE)
    }
}

/// A position of a patch.
#[derive(Clone, Default)]
pub(super) struct Point {
    pub normal: Vec3,
    /// Where the rim bulges to: about one long at a free border, and zero against a wall.
    pub outward: Vec3,
    /// Away from the patch at any border, free or not.
    pub across_border: Vec3,
    pub width: f32,
    /// The mesh curves on from here, just too steep for snow. A rim would trace every triangle.
    pub is_feathered: bool,
}

#[derive(Clone, Default)]
struct PatchSize {
    area: f32,
    perimeter: f32,
    /// False while all of it seems to be inside a solid.
    is_reached: bool,
    /// It goes on in another piece of its mesh.
    is_cut: bool,
}

impl PatchSize {
    /// The short side of a rectangle with this area and perimeter.
    fn width(&self) -> f32 {
        let discriminant = (self.perimeter * self.perimeter - 16.0 * self.area).max(0.0);
        let short_side = 4.0 * self.area / (self.perimeter + discriminant.sqrt());
        short_side.min(self.area.sqrt())
    }
}

pub(super) struct Patches {
    pub faces: Vec<Face>,
    pub points: Vec<Point>,
}

impl Patches {
    /// Directions and widths are in the upright space.
    pub fn find(mesh: &MeshGeometry, upright_from_mesh: Mat3, sampler: &MaterialSampler) -> Self {
        let mut numbers = mesh.triangles_within(MAX_TRIANGLES);
        let own_count = mesh.triangles.len() as u32;
        numbers.extend((own_count..).take(mesh.halo.len()));
        numbers.retain(|&number| !mesh.triangle(number).flags.has(TriangleFlags::BACKDROP));
        let upright = |number: u32| {
            mesh.triangle(number).positions(&mesh.vertices).map(|corner| upright_from_mesh * corner)
        };
        let faces = numbers.iter().filter_map(|&number| Face::new(mesh, number, upright(number), sampler));
        let mut patches = Self { faces: faces.collect(), points: Vec::new() };
        if patches.faces.is_empty() {
            return patches;
        }

        let patch_of = patches.connect();
        let overhead = Overhead::new(numbers.iter().map(|&number| upright(number)));
        patches.measure(&patch_of, &overhead, nudge(&mesh.solid_bounds), own_count);

        let mut steep_normal_at = FxHashMap::default();
        for &number in &numbers {
            let normal = unit_normal(upright(number));
            if (MIN_FEATHER_COSINE..=MIN_CAP_COSINE).contains(&normal.y) {
                steep_normal_at
                    .extend(mesh.triangle(number).welds(&mesh.vertices).map(|weld| (weld, normal)));
            }
        }
        patches.feather(&steep_normal_at);
        patches.faces.retain(|face| face.source < own_count && patches.points[face.points[0]].width > 0.0);
        patches
    }

    /// Joins faces along shared edges, makes the points, and returns each face's patch.
    fn connect(&mut self) -> Vec<u32> {
        let edges = sorted_half_edges(self.faces.iter().map(|face| face.keys));
        let mut patches = UnionFind::new(self.faces.len());
        // Corners are numbered three to a face.
        let mut corners = UnionFind::new(3 * self.faces.len());
        let ends = |edge: &HalfEdge<_>| {
            edge_opposite(edge.opposite.into()).map(|corner| 3 * edge.face + corner as u32)
        };
        for [a, b] in edges.array_windows().filter(|[a, b]| a.is_twin_of(b)) {
            patches.join(a.face, b.face);
            let [start_of_a, end_of_a] = ends(a);
            let [start_of_b, end_of_b] = ends(b);
            corners.join(start_of_a, end_of_b);
            corners.join(end_of_a, start_of_b);
            for edge in [a, b] {
                self.faces[edge.face as usize].is_border[usize::from(edge.opposite)] = false;
            }
        }
        self.make_points(&corners.lowest_members());
        patches.lowest_members()
    }

    fn make_points(&mut self, point_of_corner: &[u32]) {
        self.points = vec![Point::default(); point_of_corner.len()];
        for (face, points) in self.faces.iter_mut().zip(point_of_corner.as_chunks::<3>().0) {
            face.points = points.map(|point| point as usize);
            for corner in 0..3 {
                let point = &mut self.points[face.points[corner]];
                point.normal += face.normal * face.angle_at(corner);
            }
        }
        for point in &mut self.points {
            point.normal = point.normal.normalize_or(Vec3::Y);
        }
    }

    /// `steep_normal_at` holds, for a weld, the normal of a bare face that touches it.
    fn feather(&mut self, steep_normal_at: &FxHashMap<u32, Vec3>) {
        for face in &self.faces {
            for (point, key) in face.points.into_iter().zip(face.keys) {
                let point = &mut self.points[point];
                let steep_normal = steep_normal_at.get(&key.weld);
                point.is_feathered =
                    steep_normal.is_some_and(|normal| normal.dot(point.normal) > MIN_SMOOTH_COSINE);
            }
        }
    }

    /// Sets each point's width and outward direction. A patch wholly inside a solid gets no width, and nor
    /// does open land that goes on in the halo, whose triangles are numbered from `own_count`.
    fn measure(&mut self, patch_of: &[u32], overhead: &Overhead, nudge: f32, own_count: u32) {
        let mut sizes = vec![PatchSize::default(); self.faces.len()];
        let is_buried = |point: Vec3| overhead.buries(point + Vec3::Y * nudge);
        for (face, &patch) in self.faces.iter().zip(patch_of) {
            let size = &mut sizes[patch as usize];
            size.area += area(face.corners);
            size.is_cut |= face.source >= own_count;
            size.is_reached = size.is_reached || !is_buried(centroid(face.corners));
            for edge in (0..3).filter(|&edge| face.is_border[edge]) {
                let [from, to] = face.edge(edge);
                let outward = (to - from).cross(Vec3::Y).normalize_or_zero();
                let step_out = outward.reject_from_normalized(face.normal) * PROBE_NUDGES * nudge;
                let is_clear = |step: Vec3| {
                    PROBES_ALONG_EDGE.iter().any(|&along| !is_buried(from.lerp(to, along) + step))
                };
                let is_reached = is_clear(-step_out);
                size.perimeter += from.distance(to);
                size.is_reached |= is_reached;
                // A rim that bulged into a wall could come out on its other side.
                let bulge = if is_reached && is_clear(step_out) { outward } else { Vec3::ZERO };
                for corner in edge_opposite(edge) {
                    let point = &mut self.points[face.points[corner]];
                    point.outward += bulge;
                    point.across_border += outward;
                }
            }
        }
        for (face, &patch) in self.faces.iter().zip(patch_of) {
            let size = &sizes[patch as usize];
            let is_open_land = size.is_cut && size.width() > MAX_CUT_WIDTH;
            let width = if size.is_reached && !is_open_land { size.width() } else { 0.0 };
            face.points.iter().for_each(|&point| self.points[point].width = width);
        }
        for point in &mut self.points {
            point.outward = mitre(point.outward);
        }
    }
}

/// Probes stand this far off a surface, clear of rounding but within any real gap.
fn nudge(bounds: &Bounds) -> f32 {
    const SHARE_OF_RADIUS: f32 = 5e-4;
    const MAX_METRES: f32 = 0.01;
    const ROUNDING: f32 = 1e-6;
    let by_size = (bounds.half_size().length() * SHARE_OF_RADIUS).min(MAX_METRES);
    by_size.max(bounds.max.abs().max_element() * ROUNDING)
}

/// The bulge at a point, from the sum of its edges' unit directions. Two edges in line sum to length 2, and
/// a right angle to 1.41: corners reach a little further.
fn mitre(sum: Vec3) -> Vec3 {
    const MIN_LENGTH: f32 = 0.1;
    const MAX_LENGTH_OF_ONE_EDGE: f32 = 1.05;
    const MAX_MITRE: f32 = 1.25;
    let length = sum.length();
    if length <= MIN_LENGTH {
        return Vec3::ZERO;
    }
    let reach = if length > MAX_LENGTH_OF_ONE_EDGE { (2.0 / length).min(MAX_MITRE) } else { 1.0 };
    sum * reach / length
}
