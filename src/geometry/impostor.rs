//! Impostors: small pictures of which triangle a ray hits, from hundreds of directions.
//!
//! A distant instance then costs one lookup for each pixel that it covers. Those pixels are shaded from
//! the real triangles, so the far city keeps its outline, its colours and its share of snow.
//!
//! All of it happens in the mesh's box, scaled to the cube from -1 to 1. A view looks through one face,
//! sheared by a slope along each of that face's sides. `impostor.glsl` reads the result.
//!
//! A camera sees only front faces, but both sides keep out sun and snow. So a texel holds two depths:
//!
//! | Bits | Hold |
//! |---|---|
//! | 0 to 7 | The depth of the nearest front face, at least 1; without one, that of the nearest back face |
//! | 8 to 13 | How much nearer the nearest face of either side is, in steps of 4 |
//! | 14 to 31 | One plus the front face's number, from [`Impostor::first_triangle`]; 0 without one |
//!
//! The whole texel is 0 where the ray hits nothing.

use super::canvas::Canvas;
use super::indexed_mesh::IndexedMesh;
use super::material_sampler::MaterialSampler;
use super::mesh_geometry::MeshGeometry;
use super::terrain::Terrain;
use super::triangle::TriangleFlags;
use crate::glsl;
use crate::scene::Bounds;
use glam::{Affine3A, Mat3, Vec2, Vec3};
use rayon::prelude::*;

pub(crate) const SIDE: usize = glsl::IMPOSTOR_SIDE as usize;
pub(crate) const SLOPES: usize = glsl::IMPOSTOR_SLOPES as usize;
pub(crate) const TEXELS: usize = 6 * FACE_TEXELS;
pub(crate) const NEARER_SHIFT: u32 = glsl::IMPOSTOR_DEPTH_BITS;
pub(crate) const NEARER_STEP: u32 = glsl::IMPOSTOR_LEAD_UNIT;
pub(crate) const TRIANGLE_SHIFT: u32 = glsl::IMPOSTOR_TRIANGLE_SHIFT;

const VIEW_TEXELS: usize = SIDE * SIDE;
const FACE_TEXELS: usize = SLOPES * SLOPES * VIEW_TEXELS;
const MAX_NEARER_STEPS: u32 = (1 << (TRIANGLE_SHIFT - NEARER_SHIFT)) - 1;
const MAX_TRIANGLE_CODE: u32 = u32::MAX >> TRIANGLE_SHIFT;

/// More triangles than this add nothing at this size.
const MAX_TRIANGLES: usize = 50_000;
/// The box of a flat mesh is this thick, as a share of its longest side.
const MIN_THICKNESS: f32 = 1e-4;
/// Each decal layer counts as this much nearer, as a share of the longest side.
const DECAL_LIFT: f32 = 1e-4;
/// A back face that is nearer than a front face by less than this, in the cube, only touches it.
const TOUCHING_DEPTH: f32 = 1e-3;
/// A flat mesh fills its box if it covers this share of it.
const MIN_FILLED_SHARE: f32 = 0.999;

pub(crate) struct Impostor {
    pub texels: Vec<u32>,
    pub first_triangle: u32,
    /// No view from above the mesh's horizon sees a back face first. Upright instances then give the same
    /// depth maps without their back faces.
    pub hides_back_faces: bool,
}

/// The half size of the box, with some thickness even for a flat mesh.
pub(crate) fn half_size(bounds: &Bounds) -> Vec3 {
    bounds.half_size().max(Vec3::splat(bounds.half_size().max_element() * MIN_THICKNESS))
}

/// All views of the mesh; `None` if they could not stand in for it.
pub(crate) fn bake(mesh: &MeshGeometry, sampler: &MaterialSampler) -> Option<Impostor> {
    let cube_from_mesh = Affine3A::from_scale(half_size(&mesh.bounds).recip())
        * Affine3A::from_translation(-mesh.bounds.center());
    let has_backdrop = mesh.triangles.iter().any(|triangle| triangle.flags.has(TriangleFlags::BACKDROP));
    if !cube_from_mesh.is_finite() || has_backdrop || !mesh.may_be_impostor {
        return None;
    }
    let numbers = mesh.triangles_within(MAX_TRIANGLES);
    let first_triangle = *numbers.first()?;
    if numbers.last()? - first_triangle >= MAX_TRIANGLE_CODE {
        return None;
    }

    let baker = Baker { mesh, sampler, cube_from_mesh, numbers: &numbers };
    let mut texels = vec![0; TEXELS];
    let view_pairs = texels.par_chunks_mut(2 * FACE_TEXELS).enumerate().flat_map(|(axis, both_faces)| {
        // The opposite face, with the opposite slopes, has the same rays from their other ends.
        let (face, opposite_face) = both_faces.split_at_mut(FACE_TEXELS);
        let pairs = face.par_chunks_mut(VIEW_TEXELS).zip(opposite_face.par_chunks_mut(VIEW_TEXELS).rev());
        pairs.enumerate().map(move |(index, (ahead, back))| (View::new(axis, index), [ahead, back]))
    });
    let shows_back_faces =
        view_pairs.map(|(view, texels)| baker.bake_pair(view, texels)).reduce(|| false, |a, b| a || b);
    Some(Impostor { texels, first_triangle, hides_back_faces: !shows_back_faces })
}

/// An impostor's outline and depth are right to a pixel only, which would crack tiles and bury roads.
/// It is exact for a flat rectangle, and nothing abuts the edge of a cut-out card.
pub(super) fn needs_exact_edges(mesh: &IndexedMesh, bounds: &Bounds, terrain: &Terrain) -> bool {
    let size = 2.0 * bounds.half_size();
    let is_flat = size.min_element() <= size.max_element() * MIN_THICKNESS;
    let largest_side_area = (size.x * size.y).max(size.y * size.z).max(size.z * size.x);
    let is_rectangle = is_flat && terrain.relief.area >= largest_side_area * MIN_FILLED_SHARE;
    let is_card = mesh.triangles.iter().all(|triangle| triangle.flags.has(TriangleFlags::SEE_THROUGH));
    (terrain.relief.is_bare_sheet() || terrain.ground.is_some()) && !is_rectangle && !is_card
}

/// Parallel rays along an axis of the cube, sheared by a slope along each of the next two.
#[derive(Clone, Copy)]
struct View {
    axis: usize,
    slope: Vec2,
}

impl View {
    fn new(axis: usize, index: usize) -> Self {
        let column_and_row = Vec2::new((index % SLOPES) as f32, (index / SLOPES) as f32);
        Self { axis, slope: column_and_row * 2.0 / (SLOPES - 1) as f32 - 1.0 }
    }

    /// Ahead, and along the picture's x and y.
    fn axes(self) -> [Vec3; 3] {
        [0, 1, 2].map(|turn| Vec3::AXES[(self.axis + turn) % 3])
    }

    fn direction(self) -> Vec3 {
        let [ahead, x, y] = self.axes();
        ahead + x * self.slope.x + y * self.slope.y
    }

    fn canvas_from_cube(self) -> Affine3A {
        let [ahead, x, y] = self.axes();
        let half_side = SIDE as f32 / 2.0;
        let sheared = |side: Vec3, slope: f32| (side - ahead * slope) * half_side / (1.0 + slope.abs());
        let rows = Mat3::from_cols(sheared(x, self.slope.x), sheared(y, self.slope.y), ahead);
        Affine3A::from_mat3_translation(rows.transpose(), Vec3::new(half_side, half_side, 0.0))
    }
}

/// What one ray has hit so far.
#[derive(Clone, Copy)]
struct Hits {
    /// As in a texel: 0 without a front face.
    front_code: u32,
    front_depth: f32,
    /// The front depth less its decal's lift.
    front_rank: f32,
    /// Of either side.
    nearest_depth: f32,
}

impl Hits {
    const NONE: Self =
        Self { front_code: 0, front_depth: f32::MAX, front_rank: f32::MAX, nearest_depth: f32::MAX };

    fn add(&mut self, depth: f32, lift: f32, is_front: bool, code: u32) {
        self.nearest_depth = self.nearest_depth.min(depth);
        if is_front && depth - lift < self.front_rank {
            *self = Self { front_code: code, front_depth: depth, front_rank: depth - lift, ..*self };
        }
    }

    fn starts_with_back_face(&self) -> bool {
        self.nearest_depth < self.front_depth - TOUCHING_DEPTH
    }

    fn texel(&self) -> u32 {
        if self.nearest_depth == f32::MAX {
            return 0;
        }
        let nearest = depth_byte(self.nearest_depth);
        if self.front_code == 0 {
            return nearest;
        }
        let front = depth_byte(self.front_depth);
        let nearer_steps = ((front - nearest + NEARER_STEP / 2) / NEARER_STEP).min(MAX_NEARER_STEPS);
        (self.front_code << TRIANGLE_SHIFT) | (nearer_steps << NEARER_SHIFT) | front
    }
}

/// From -1..1 to the nearest of 0..255, but never 0, which is a miss.
fn depth_byte(depth: f32) -> u32 {
    let byte = (depth * 127.5 + 128.0) as u8;
    u32::from(byte.max(1))
}

struct Baker<'a> {
    mesh: &'a MeshGeometry,
    sampler: &'a MaterialSampler<'a>,
    cube_from_mesh: Affine3A,
    /// The triangles to draw, in rising order.
    numbers: &'a [u32],
}

impl Baker<'_> {
    /// Fills a view and its opposite. Returns whether one that looks down or level sees a back face first.
    fn bake_pair(&self, view: View, texels: [&mut [u32]; 2]) -> bool {
        let directions = [view.direction(), -view.direction()];
        let mut shows_back_faces = false;
        for ((texels, hits), direction) in texels.into_iter().zip(&self.trace(view)).zip(directions) {
            for (texel, hits) in texels.iter_mut().zip(hits) {
                *texel = hits.texel();
            }
            shows_back_faces |= direction.y <= 0.0 && hits.iter().any(Hits::starts_with_back_face);
        }
        shows_back_faces
    }

    /// The hits of the view's rays, and of the same rays run backward.
    fn trace(&self, view: View) -> [[Hits; VIEW_TEXELS]; 2] {
        let vertices = &self.mesh.vertices;
        let canvas = Canvas::new(SIDE, view.canvas_from_cube() * self.cube_from_mesh);
        let half_size = half_size(&self.mesh.bounds);
        let lift_per_layer = DECAL_LIFT * half_size.max_element() / half_size[view.axis];
        let mut ahead = [Hits::NONE; VIEW_TEXELS];
        let mut back = [Hits::NONE; VIEW_TEXELS];
        for &number in self.numbers {
            let triangle = &self.mesh.triangles[number as usize];
            let Some(projected) = canvas.project(triangle.positions(vertices)) else { continue };
            let code = number - self.numbers[0] + 1;
            let lift = f32::from(triangle.flags.decal_layer()) * lift_per_layer;
            let is_double_sided = triangle.flags.has(TriangleFlags::DOUBLE_SIDED);
            projected.for_each_fragment(|fragment| {
                if fragment.is_solid(triangle, vertices, self.sampler) {
                    ahead[fragment.index].add(
                        fragment.depth,
                        lift,
                        projected.faces_viewer || is_double_sided,
                        code,
                    );
                    back[fragment.index].add(
                        -fragment.depth,
                        lift,
                        !projected.faces_viewer || is_double_sided,
                        code,
                    );
                }
            });
        }
        [ahead, back]
    }
}
