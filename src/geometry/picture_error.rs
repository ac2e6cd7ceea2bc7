//! Judges a simplified group by pictures of it, which catch what the simplifier's own measure misses.

use super::Paints;
use super::canvas::{self, Hit};
use super::simplify::Piece;
use crate::scene::Bounds;
use glam::{Affine3A, Quat, Vec3};

const SIDE: usize = 64;
/// Two pictures differ if this share of some square of four by four pixels is wrong.
const WRONG_SHARE: f32 = 0.4;

/// The least pixel size, from `reported` up, at which the two look alike from all sides.
pub(super) fn picture_error(before: &Piece, after: &Piece, reported: f32, paints: &Paints) -> f32 {
    let bounds = Bounds::around(before.vertices.iter().map(|vertex| vertex.position));
    let texel = 2.0 * bounds.half_size().length() / SIDE as f32;
    let directions = Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE }.corners();
    directions.iter().fold(reported, |error, direction| {
        let canvas_from_mesh = Affine3A::from_translation(Vec3::splat(SIDE as f32 / 2.0))
            * Affine3A::from_scale(Vec3::splat(1.0 / texel))
            * Affine3A::from_quat(Quat::from_rotation_arc(direction.normalize(), Vec3::Z))
            * Affine3A::from_translation(-bounds.center());
        let draw =
            |it: &Piece| canvas::draw(SIDE, canvas_from_mesh, &it.vertices, (0..).zip(&it.triangles), paints);
        let (before, after) = (draw(before), draw(after));
        let sizes = std::iter::successors(Some((error / texel).max(0.5)), |size| Some(size * 1.4));
        let wrong =
            sizes.take_while(|&size| size * 4.0 <= SIDE as f32 && differ(&before, &after, size)).last();
        wrong.map_or(error, |size| size * 1.4 * texel)
    })
}

/// Whether they differ for a pixel that is `size` texels wide.
fn differ(before: &[Hit], after: &[Hit], size: f32) -> bool {
    let block = (size * 4.0).ceil() as usize;
    let across = SIDE.div_ceil(block);
    let mut wrong = vec![0; across * across];
    for (at, (before, after)) in before.iter().zip(after).enumerate() {
        if (before.depth - after.depth).abs() > size * 2.0 {
            wrong[at / SIDE / block * across + at % SIDE / block] += 1;
        }
    }
    wrong.iter().any(|&count| count > 2 && count as f32 > WRONG_SHARE * (block * block) as f32)
}
