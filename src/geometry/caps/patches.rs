//! Finds the connected patches of a mesh that snow can lie on, with their borders and widths.

use super::overhead::Overhead;
use crate::geometry::union_find::UnionFind;
use crate::geometry::{MaterialSampler, MeshGeometry, TriangleFlags, area_normal, corners};
use crate::scene::AlphaMode;
use glam::{Mat3, Vec3};
use std::collections::HashMap;

/// Denser meshes carry a cap built on a coarser level of themselves.
const MAX_TRIANGLES: usize = 400_000;
/// The cosine of the steepest slope with a cap: 58 degrees.
const STEEPEST: f32 = 0.53;
/// The cosine of the sharpest bend between faces that is still shaded as a curve: 20 degrees.
const GENTLE_BEND: f32 = 0.94;

/// A triangle of a patch. Edges are numbered by the corner opposite.
pub(super) struct Face {
    pub source: u32,
    pub points: [usize; 3],
    pub normal: Vec3,
    pub is_border: [bool; 3],
    pub is_crease: [bool; 3],
    pub is_smooth: bool,
    corners: [Vec3; 3],
    in_mesh: [Vec3; 3],
    /// Equal where faces meet and carry equal amounts of snow.
    keys: [u64; 3],
}

impl Face {
    fn edge(&self, opposite: usize) -> [Vec3; 2] {
        [self.corners[(opposite + 1) % 3], self.corners[(opposite + 2) % 3]]
    }
}

/// A position of a patch.
#[derive(Clone, Default)]
pub(super) struct Point {
    pub in_mesh: Vec3,
    pub normal: Vec3,
    /// Where the rim bulges to: about one long at a free border, and zero against a wall.
    pub outward: Vec3,
    /// Away from the patch at any border, free or not.
    pub across_border: Vec3,
    pub width: f32,
    /// The mesh curves on from here, just too steep for snow. A rim would trace every triangle.
    pub is_feathered: bool,
}

pub(super) struct Patches {
    pub faces: Vec<Face>,
    pub points: Vec<Point>,
}

impl Patches {
    /// Directions and widths are in the upright space.
    pub fn find(mesh: &MeshGeometry, upright_from_mesh: Mat3, sampler: &MaterialSampler) -> Self {
        let numbers = mesh.triangles_within(MAX_TRIANGLES);
        let in_mesh = |number: u32| corners(&mesh.vertices, &mesh.triangles[number as usize]);
        let upright = |number: u32| in_mesh(number).map(|corner| upright_from_mesh * corner);
        let face = |&source: &u32| {
            let triangle = mesh.triangles[source as usize];
            let material = sampler.material(triangle.flags);
            let normal = area_normal(upright(source)).normalize_or_zero();
            let is_flipped = normal.y < 0.0 && triangle.flags.has(TriangleFlags::DOUBLE_SIDED);
            let order = if is_flipped { [0, 2, 1] } else { [0, 1, 2] };
            let normal = if is_flipped { -normal } else { normal };
            // A cap on a leaf card would show the card.
            let is_card = triangle.flags.has(TriangleFlags::SEE_THROUGH)
                && (material.alpha != AlphaMode::Blend || material.base_color_texture.is_some());
            let key = |corner: usize| {
                u64::from(mesh.vertices[triangle.corners[corner] as usize].weld) << 32
                    | u64::from(material.snow.amount.to_bits())
            };
            (normal.y > STEEPEST
                && material.snow.amount > 0.0
                && !is_card
                && !triangle.flags.has(TriangleFlags::BACKDROP))
            .then(|| Face {
                source,
                points: [0; 3],
                normal,
                is_border: [true; 3],
                is_crease: [false; 3],
                is_smooth: true,
                corners: order.map(|corner| upright(source)[corner]),
                in_mesh: order.map(|corner| in_mesh(source)[corner]),
                keys: order.map(key),
            })
        };
        let mut patches = Self { faces: numbers.iter().filter_map(face).collect(), points: Vec::new() };
        let patch_of = patches.connect();
        let overhead = Overhead::new(numbers.iter().map(|&number| upright(number)));
        // Probes stand this far off a surface, clear of rounding but within any real gap.
        let nudge = (mesh.bounds.half_size().length() * 5e-4)
            .min(0.01)
            .max(mesh.bounds.max.abs().max_element() * 1e-6);
        patches.measure(&patch_of, &overhead, nudge);
        let too_steep =
            numbers.iter().map(|&number| (number, area_normal(upright(number)).normalize_or_zero()));
        let too_steep = too_steep.filter(|(_, normal)| (0.2..=STEEPEST).contains(&normal.y));
        let welds =
            |number: u32| mesh.triangles[number as usize].corners.map(|it| mesh.vertices[it as usize].weld);
        patches.feather(
            too_steep.flat_map(|(number, normal)| welds(number).map(|weld| (weld, normal))).collect(),
        );
        patches.faces.retain(|face| patches.points[face.points[0]].width > 0.0);
        patches
    }

    /// Joins faces along shared edges, makes the points, and returns each face's patch.
    fn connect(&mut self) -> Vec<u32> {
        let ends = |face: &Face, edge: usize| (face.keys[(edge + 1) % 3], face.keys[(edge + 2) % 3]);
        let mut edges: Vec<_> = (0..self.faces.len() * 3)
            .map(|at| {
                let (from, to) = ends(&self.faces[at / 3], at % 3);
                (from.min(to), from.max(to), from < to, at)
            })
            .collect();
        edges.sort_unstable();
        let (mut patches, mut corners) = (UnionFind::new(self.faces.len()), UnionFind::new(edges.len()));
        let next = |at: usize, turn: usize| (at / 3 * 3 + (at + turn) % 3) as u32;
        // Sorted like this, an edge and its reverse are neighbours.
        for pair in
            edges.windows(2).filter(|it| (it[0].0, it[0].1) == (it[1].0, it[1].1) && it[0].2 != it[1].2)
        {
            let (a, b) = (pair[0].3, pair[1].3);
            patches.join(a as u32 / 3, b as u32 / 3);
            corners.join(next(a, 1), next(b, 2));
            corners.join(next(a, 2), next(b, 1));
            let bend = self.faces[a / 3].normal.dot(self.faces[b / 3].normal);
            for at in [a, b] {
                let face = &mut self.faces[at / 3];
                (face.is_border[at % 3], face.is_crease[at % 3]) = (false, bend < 0.999);
            }
        }

        self.points = vec![Point::default(); edges.len()];
        for (index, face) in self.faces.iter_mut().enumerate() {
            for corner in 0..3 {
                face.points[corner] = corners.find((index * 3 + corner) as u32) as usize;
                let [b, c] = face.edge(corner).map(|end| end - face.corners[corner]);
                let point = &mut self.points[face.points[corner]];
                point.in_mesh = face.in_mesh[corner];
                point.normal += face.normal * b.angle_between(c).max(1e-6);
            }
        }
        self.points.iter_mut().for_each(|point| point.normal = point.normal.normalize_or(Vec3::Y));
        for face in &mut self.faces {
            face.is_smooth =
                face.points.iter().all(|&point| self.points[point].normal.dot(face.normal) > GENTLE_BEND);
        }
        (0..self.faces.len() as u32).map(|face| patches.find(face)).collect()
    }

    /// `too_steep` holds, for a weld, the normal of a bare face that touches it.
    fn feather(&mut self, too_steep: HashMap<u32, Vec3>) {
        for (point, key) in self.faces.iter().flat_map(|face| face.points.into_iter().zip(face.keys)) {
            let point = &mut self.points[point];
            point.is_feathered =
                too_steep.get(&((key >> 32) as u32)).is_some_and(|it| it.dot(point.normal) > GENTLE_BEND);
        }
    }

    /// Sets each point's width and outward direction. A patch wholly inside a solid gets no width.
    fn measure(&mut self, patch_of: &[u32], overhead: &Overhead, nudge: f32) {
        #[derive(Clone, Default)]
        struct Measures {
            area: f32,
            perimeter: f32,
            is_reached: bool,
        }
        let mut patches = vec![Measures::default(); self.faces.len()];
        let is_buried = |point: Vec3| overhead.buries(point + Vec3::Y * nudge);
        for (face, &patch) in self.faces.iter().zip(patch_of) {
            let patch = &mut patches[patch as usize];
            let middle = face.corners.iter().sum::<Vec3>() / 3.0;
            patch.area += area_normal(face.corners).length() / 2.0;
            patch.is_reached = patch.is_reached || !is_buried(middle);
            for edge in (0..3).filter(|&edge| face.is_border[edge]) {
                let [from, to] = face.edge(edge);
                let outward = (to - from).cross(Vec3::Y).normalize_or_zero();
                let is_clear = |side: f32| {
                    let off_edge = outward.reject_from_normalized(face.normal) * side * nudge;
                    [0.2, 0.8].iter().any(|&along| !is_buried(from.lerp(to, along) + off_edge))
                };
                patch.perimeter += from.distance(to);
                let is_reached = is_clear(-2.0);
                patch.is_reached |= is_reached;
                // A rim that bulged into a wall could come out on its other side.
                let bulge = if is_reached && is_clear(2.0) { outward } else { Vec3::ZERO };
                for turn in [1, 2] {
                    let point = &mut self.points[face.points[(edge + turn) % 3]];
                    point.outward += bulge;
                    point.across_border += outward;
                }
            }
        }
        for (face, &patch) in self.faces.iter().zip(patch_of) {
            let Measures { area, perimeter, is_reached } = patches[patch as usize];
            // The short side of a rectangle with this area and perimeter.
            let spread = (perimeter * perimeter - 16.0 * area).max(0.0).sqrt();
            let width = if is_reached { (4.0 * area / (perimeter + spread)).min(area.sqrt()) } else { 0.0 };
            face.points.iter().for_each(|&point| self.points[point].width = width);
        }
        for point in &mut self.points {
            // Two edges in line sum to length 2, and a right angle to 1.41: corners reach a little further.
            let length = point.outward.length();
            let mitre = if length > 1.05 { (2.0 / length).min(1.25) } else { 1.0 };
            point.outward = if length > 0.1 { point.outward * mitre / length } else { Vec3::ZERO };
        }
    }
}
