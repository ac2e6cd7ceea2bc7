//! Mends the zeros and NaNs that exporters write for degenerate corners.

use super::limits::MAX_COORDINATE;
use crate::scene::Primitive;
use glam::{Vec2, Vec3, Vec4};

pub fn repair(primitive: &mut Primitive) {
    repair_normals(primitive);
    repair_tangents(primitive);
    for uv in primitive.uv0.iter_mut().chain(&mut primitive.uv1) {
        let in_range = uv.abs().cmple(Vec2::splat(MAX_COORDINATE));
        *uv = Vec2::select(in_range, *uv, Vec2::ZERO);
    }
    for color in &mut primitive.colors {
        *color = Vec4::select(color.is_nan_mask(), Vec4::ONE, *color).clamp(Vec4::ZERO, Vec4::ONE);
    }
}

/// A broken normal becomes the mean of its triangles'. If all are broken, the primitive is shaded flat.
fn repair_normals(primitive: &mut Primitive) {
    let Primitive { positions, normals, indices, .. } = primitive;
    for normal in normals.iter_mut() {
        *normal = unit(*normal).unwrap_or(Vec3::ZERO);
    }
    if normals.iter().all(|normal| *normal == Vec3::ZERO) {
        *normals = Vec::new();
    }
    if !normals.contains(&Vec3::ZERO) {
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
    let mend = |tangent: &Vec4| Some(unit(tangent.truncate())?.extend(1_f32.copysign(tangent.w)));
    let mended: Option<Vec<Vec4>> = primitive.tangents.iter().map(mend).collect();
    primitive.tangents = mended.filter(|_| !primitive.normals.is_empty()).unwrap_or_default();
}

/// In `f64`, where the square of any `f32` is exact enough.
fn unit(vector: Vec3) -> Option<Vec3> {
    Some(vector.as_dvec3().try_normalize()?.as_vec3())
}
