//! Judges a simplified group by pictures of it, which catch what the simplifier's own measure misses.

use crate::geometry::canvas::Canvas;
use crate::geometry::indexed_mesh::IndexedMesh;
use crate::geometry::material_sampler::MaterialSampler;
use crate::geometry::triangle::{TriangleFlags, unit_normal};
use crate::scene::Bounds;
use glam::{Affine3A, Quat, Vec3, Vec4};

/// The pictures have from so many to so many texels on a side, by the number of triangles.
const MIN_SIDE: usize = 16;
const MAX_SIDE: usize = 64;
/// Pixel sizes are tried from this many texels up, each this much larger than the last.
const MIN_PIXEL_TEXELS: f32 = 0.5;
const PIXEL_GROWTH: f32 = 1.4;
/// Pictures are compared in square blocks of this many pixels.
const BLOCK_PIXELS: f32 = 6.0;
/// They differ if in some block this share is deeper or nearer by more than so many pixels,
const MAX_MOVED_SHARE: f32 = 0.25;
const MAX_MOVE_PIXELS: f32 = 2.0;
/// or the mean colour, coverage or normal has changed by this much.
const MAX_DRIFT: f32 = 0.2;

/// How a triangle looks, or how a texel's look has changed.
#[derive(Clone, Copy, Default)]
struct Look {
    color_and_coverage: Vec4,
    normal: Vec3,
}

#[derive(Clone, Copy)]
struct Texel {
    depth: f32,
    look: Look,
}

/// A piece, and the look of each of its triangles.
struct Model<'a> {
    piece: &'a IndexedMesh,
    looks: Vec<Look>,
}

/// The least pixel size, from `reported` up, at which the two look alike from all sides.
pub(super) fn picture_error(
    before: &IndexedMesh,
    after: &IndexedMesh,
    reported: f32,
    sampler: &MaterialSampler,
) -> f32 {
    let bounds = before.bounds();
    let side = (2 * before.triangles.len().isqrt()).clamp(MIN_SIDE, MAX_SIDE);
    let texel_size = 2.0 * bounds.half_size().length() / side as f32;
    let models = [before, after].map(|piece| Model::new(piece, sampler));

    let mut error = reported;
    for direction in (Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE }).corners() {
        let pixel_sizes = pixel_sizes_from(error / texel_size, side);
        if pixel_sizes.is_empty() {
            break;
        }
        let canvas_from_mesh = Affine3A::from_translation(Vec3::splat(side as f32 / 2.0))
            * Affine3A::from_scale(Vec3::splat(1.0 / texel_size))
            * Affine3A::from_quat(Quat::from_rotation_arc(direction.normalize(), Vec3::Z))
            * Affine3A::from_translation(-bounds.center());
        let pictures = models.each_ref().map(|model| model.draw(side, canvas_from_mesh, sampler));
        if let Some(largest) = pixel_sizes.iter().rfind(|&&pixel_size| differ(&pictures, side, pixel_size)) {
            error = largest * PIXEL_GROWTH * texel_size;
        }
    }
    error
}

/// In texels, up to the size at which one block fills the picture.
fn pixel_sizes_from(first: f32, side: usize) -> Vec<f32> {
    let sizes = std::iter::successors(Some(first.max(MIN_PIXEL_TEXELS)), |size| Some(size * PIXEL_GROWTH));
    sizes.take_while(|size| size * BLOCK_PIXELS <= side as f32).collect()
}

impl<'a> Model<'a> {
    fn new(piece: &'a IndexedMesh, sampler: &MaterialSampler) -> Self {
        let looks = piece.triangles.iter().map(|triangle| {
            let [first_corner, ..] = triangle.vertices(&piece.vertices);
            Look {
                color_and_coverage: sampler.color(triangle.flags, first_corner).with_w(1.0),
                normal: unit_normal(triangle.positions(&piece.vertices)),
            }
        });
        Self { piece, looks: looks.collect() }
    }

    fn draw(&self, side: usize, canvas_from_mesh: Affine3A, sampler: &MaterialSampler) -> Vec<Texel> {
        let canvas = Canvas::new(side, canvas_from_mesh);
        let vertices = &self.piece.vertices;
        let mut picture = vec![Texel { depth: f32::MAX, look: Look::default() }; side * side];
        for (triangle, &look) in self.piece.triangles.iter().zip(&self.looks) {
            let Some(projected) = canvas.project(triangle.positions(vertices)) else { continue };
            if !projected.faces_viewer && !triangle.flags.has(TriangleFlags::DOUBLE_SIDED) {
                continue;
            }
            projected.for_each_fragment(|fragment| {
                let texel = &mut picture[fragment.index];
                if fragment.depth < texel.depth && fragment.is_solid(triangle, vertices, sampler) {
                    *texel = Texel { depth: fragment.depth, look };
                }
            });
        }
        picture
    }
}

/// The changes in a block of texels, summed.
#[derive(Clone, Copy, Default)]
struct BlockChange {
    look: Look,
    moved_texels: f32,
}

impl BlockChange {
    fn add(&mut self, old: &Texel, new: &Texel, pixel_size: f32) {
        self.look.color_and_coverage += new.look.color_and_coverage - old.look.color_and_coverage;
        self.look.normal += new.look.normal - old.look.normal;
        self.moved_texels += f32::from((new.depth - old.depth).abs() > MAX_MOVE_PIXELS * pixel_size);
    }

    fn shows(&self, texel_count: f32) -> bool {
        let drift =
            self.look.color_and_coverage.abs().max_element().max(self.look.normal.abs().max_element());
        drift > MAX_DRIFT * texel_count || self.moved_texels > MAX_MOVED_SHARE * texel_count
    }
}

/// Whether the change from one picture to the other shows where a pixel is `pixel_size` texels wide.
fn differ([old, new]: &[Vec<Texel>; 2], side: usize, pixel_size: f32) -> bool {
    let block_side = (pixel_size * BLOCK_PIXELS).ceil() as usize;
    let block_differs = |left: usize, top: usize| {
        let mut change = BlockChange::default();
        for y in top..side.min(top + block_side) {
            let row = y * side + left..y * side + side.min(left + block_side);
            for (old, new) in old[row.clone()].iter().zip(&new[row]) {
                change.add(old, new, pixel_size);
            }
        }
        change.shows((block_side * block_side) as f32)
    };
    let starts = || (0..side).step_by(block_side);
    starts().any(|top| starts().any(|left| block_differs(left, top)))
}
