//! Impostors: small pictures of which triangle a ray hits, from hundreds of directions.
//!
//! A distant instance then costs one lookup for each pixel that it covers. Those pixels are shaded from
//! the real triangles, so the far city keeps its outline, its colours and its share of snow.
//!
//! All of it happens in the mesh's box, scaled to the cube from -1 to 1. A view looks through one face,
//! sheared by a slope along each of that face's sides. `impostor.glsl` reads the result.

use super::{MaterialSampler, MeshGeometry, canvas};
use crate::scene::Bounds;
use glam::{Affine3A, Mat3, Vec2, Vec3};
use rayon::prelude::*;

pub(crate) const SIDE: usize = 32;
pub(crate) const SLOPES: usize = 9;
pub(crate) const TEXELS: usize = 6 * SLOPES * SLOPES * SIDE * SIDE;

/// More triangles than this add nothing at this size.
const MAX_TRIANGLES: usize = 50_000;
/// A texel holds a triangle's number plus one, above eight bits of depth.
const MAX_NUMBERED: usize = (1 << 24) - 1;

/// The half size of the box, with some thickness even for a flat mesh.
pub(crate) fn half_size(bounds: &Bounds) -> Vec3 {
    bounds.half_size().max(Vec3::splat(bounds.half_size().max_element() * 1e-4))
}

/// All views of the mesh, or nothing if it cannot have an impostor.
pub(crate) fn bake(mesh: &MeshGeometry, sampler: &MaterialSampler) -> Vec<u32> {
    let cube_from_mesh = Affine3A::from_scale(half_size(&mesh.bounds).recip())
        * Affine3A::from_translation(-mesh.bounds.center());
    if mesh.triangles.len() > MAX_NUMBERED || !cube_from_mesh.is_finite() {
        return Vec::new();
    }
    let numbers = mesh.triangles_within(MAX_TRIANGLES);
    let mut texels = vec![0; TEXELS];
    texels.par_chunks_mut(SIDE * SIDE).enumerate().for_each(|(view, texels)| {
        let triangles = numbers.iter().map(|&number| (number, &mesh.triangles[number as usize]));
        let hits =
            canvas::draw(SIDE, canvas_from_cube(view) * cube_from_mesh, &mesh.vertices, triangles, sampler);
        for (texel, hit) in texels.iter_mut().zip(hits).filter(|(_, hit)| hit.triangle != u32::MAX) {
            *texel = (hit.triangle + 1) << 8 | u32::from((hit.depth * 127.5 + 128.0) as u8);
        }
    });
    texels
}

fn canvas_from_cube(view: usize) -> Affine3A {
    let (face, row, column) = (view / (SLOPES * SLOPES), view / SLOPES % SLOPES, view % SLOPES);
    let slope = Vec2::new(column as f32, row as f32) * 2.0 / (SLOPES - 1) as f32 - 1.0;
    let axis = |turn: usize| Vec3::AXES[(face / 2 + turn) % 3];
    let depth = if face % 2 == 0 { axis(0) } else { -axis(0) };
    let half = SIDE as f32 / 2.0;
    let across = |side: Vec3, slope: f32| (side - depth * slope) * half / (1.0 + slope.abs());
    let rows = Mat3::from_cols(across(axis(1), slope.x), across(axis(2), slope.y), depth).transpose();
    Affine3A::from_mat3_translation(rows, Vec3::new(half, half, 0.0))
}
