//! Mends the zeros and NaNs that exporters write for degenerate corners.

use super::limits::MAX_COORDINATE;
use crate::scene::Primitive;
use crate::scene::batches::{BATCH, for_each_mut};
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

pub fn repair(primitive: &mut Primitive) {
    repair_normals(primitive);
    repair_tangents(primitive);
    for uvs in [&mut primitive.uv0, &mut primitive.uv1] {
        for_each_mut(uvs, |uv| {
            let in_range = uv.abs().cmple(Vec2::splat(MAX_COORDINATE));
            *uv = Vec2::select(in_range, *uv, Vec2::ZERO);
        });
    }
    for_each_mut(&mut primitive.colors, |color| {
        *color = Vec4::select(color.is_nan_mask(), Vec4::ONE, *color).clamp(Vec4::ZERO, Vec4::ONE);
    });
}

/// A broken normal becomes the mean of its triangles'. If all are broken, the primitive is shaded flat.
fn repair_normals(primitive: &mut Primitive) {
    let Primitive { positions, normals, indices, .. } = primitive;
    for_each_mut(normals, |normal| *normal = unit(*normal).unwrap_or(Vec3::ZERO));
    if normals.iter().all(|normal| *normal == Vec3::ZERO) {
        *normals = Vec::new();
    }
    if !normals.par_chunks(BATCH).any(|batch| batch.contains(&Vec3::ZERO)) {
        return;
    }
    let mut sums = vec![Vec3::ZERO; normals.len()];
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        for &index in triangle {
            sums[index as usize] += (b - a).cross(c - a);
        }
    }
    for (normal, sum) in normals.iter_mut().zip(sums) {
        if *normal == Vec3::ZERO {
            *normal = unit(sum).unwrap_or(Vec3::Y);
        }
    }
}

/// One broken tangent drops them all, and so does a lack of normals.
fn repair_tangents(primitive: &mut Primitive) {
    let Primitive { normals, tangents, .. } = primitive;
    let mend = |tangent: Vec4| Some(unit(tangent.truncate())?.extend(1_f32.copysign(tangent.w)));
    for_each_mut(tangents, |tangent| *tangent = mend(*tangent).unwrap_or(Vec4::ZERO));
    if normals.is_empty() || tangents.par_chunks(BATCH).any(|batch| batch.contains(&Vec4::ZERO)) {
        *tangents = Vec::new();
    }
}

/// In `f64`, where the square of any `f32` is exact enough.
fn unit(vector: Vec3) -> Option<Vec3> {
    Some(vector.as_dvec3().try_normalize()?.as_vec3())
}
