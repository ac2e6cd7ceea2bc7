//! Judges a simplified group by pictures of it, which catch what the simplifier's own measure misses.

use super::canvas::{self, Hit};
use super::simplify::Piece;
use super::{MaterialSampler, area_normal, corners};
use crate::scene::Bounds;
use glam::{Affine3A, Quat, Vec3, Vec4};

/// Pictures are compared in square blocks of this many pixels.
const BLOCK_PIXELS: f32 = 6.0;
/// They differ if, in some block, this share is more than two pixels deeper or nearer,
const WRONG_SHARE: f32 = 0.25;
/// or the mean colour, coverage or normal has changed by this much.
const MAX_DRIFT: f32 = 0.2;

/// A triangle's colour with a coverage of 1, and its normal.
type Look = (Vec4, Vec3);

/// How one texel has changed.
struct Change {
    depth: f32,
    color_and_coverage: Vec4,
    normal: Vec3,
}

/// The least pixel size, from `reported` up, at which the two look alike from all sides.
pub(super) fn picture_error(before: &Piece, after: &Piece, reported: f32, sampler: &MaterialSampler) -> f32 {
    let bounds = Bounds::around(before.vertices.iter().map(|vertex| vertex.position));
    let side = (2 * before.triangles.len().isqrt()).clamp(16, 64);
    let texel = 2.0 * bounds.half_size().length() / side as f32;
    let pieces = [before, after].map(|piece| (piece, looks(piece, sampler)));
    let directions = Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE }.corners();
    directions.iter().fold(reported, |error, direction| {
        let sizes = std::iter::successors(Some((error / texel).max(0.5)), |size| Some(size * 1.4));
        let mut sizes = sizes.take_while(|size| size * BLOCK_PIXELS <= side as f32).peekable();
        if sizes.peek().is_none() {
            return error;
        }
        let canvas_from_mesh = Affine3A::from_translation(Vec3::splat(side as f32 / 2.0))
            * Affine3A::from_scale(Vec3::splat(1.0 / texel))
            * Affine3A::from_quat(Quat::from_rotation_arc(direction.normalize(), Vec3::Z))
            * Affine3A::from_translation(-bounds.center());
        let [before, after] = pieces.each_ref().map(|(piece, looks)| {
            let hits =
                canvas::draw(side, canvas_from_mesh, &piece.vertices, (0..).zip(&piece.triangles), sampler);
            hits.into_iter().map(|Hit { depth, triangle }| {
                (depth, looks.get(triangle as usize).copied().unwrap_or_default())
            })
        });
        let change = |(old, new): ((f32, Look), (f32, Look))| Change {
            depth: (new.0 - old.0).abs(),
            color_and_coverage: new.1.0 - old.1.0,
            normal: new.1.1 - old.1.1,
        };
        let changes: Vec<Change> = before.zip(after).map(change).collect();
        sizes.filter(|&size| differ(&changes, side, size)).last().map_or(error, |size| size * 1.4 * texel)
    })
}

fn looks(piece: &Piece, sampler: &MaterialSampler) -> Vec<Look> {
    let look = |triangle: &super::Triangle| {
        let color = sampler.color(triangle.flags, &piece.vertices[triangle.corners[0] as usize]);
        (color.with_w(1.0), area_normal(corners(&piece.vertices, triangle)).normalize_or_zero())
    };
    piece.triangles.iter().map(look).collect()
}

/// Whether the changes show where a pixel is `size` texels wide.
fn differ(changes: &[Change], side: usize, size: f32) -> bool {
    let block = (size * BLOCK_PIXELS).ceil() as usize;
    let across = side.div_ceil(block);
    let mut sums = vec![[Vec4::ZERO; 2]; across * across];
    for (y, row) in changes.chunks(side).enumerate() {
        for (sum, run) in sums[y / block * across..].iter_mut().zip(row.chunks(block)) {
            for change in run {
                let wrong = f32::from(change.depth > size * 2.0) * MAX_DRIFT / WRONG_SHARE;
                *sum = [sum[0] + change.color_and_coverage, sum[1] + change.normal.extend(wrong)];
            }
        }
    }
    sums.as_flattened().iter().any(|sum| sum.abs().max_element() > MAX_DRIFT * (block * block) as f32)
}
