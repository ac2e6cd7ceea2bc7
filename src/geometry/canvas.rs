//! A tiny orthographic rasteriser on the CPU, for baking impostors and judging simplified meshes.

use super::{MaterialSampler, Triangle, TriangleFlags, Vertex};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub depth: f32,
    /// The number that the triangle was drawn with; `u32::MAX` for none.
    pub triangle: u32,
}

/// The nearest hit in each pixel of a square, row by row. `canvas_from_mesh` gives pixels in x and y,
/// and depth in z.
pub(super) fn draw<'a>(
    side: usize,
    canvas_from_mesh: Affine3A,
    vertices: &[Vertex],
    triangles: impl Iterator<Item = (u32, &'a Triangle)>,
    sampler: &MaterialSampler,
) -> Vec<Hit> {
    let mut hits = vec![Hit { depth: f32::MAX, triangle: u32::MAX }; side * side];
    let handedness = canvas_from_mesh.matrix3.determinant().signum();
    for (number, triangle) in triangles {
        let corners = triangle.corners.map(|index| &vertices[index as usize]);
        let [a, b, c] = corners.map(|vertex| canvas_from_mesh.transform_point3a(vertex.position.into()));
        // Adding a half and truncating finds the first pixel centre at or after a coordinate.
        let (low, high) = ((a.min(b).min(c) + 0.5).as_uvec3(), (a.max(b).max(c) + 0.5).as_uvec3());
        let area = (b - a).xy().perp_dot((c - a).xy());
        let is_drawn = area * handedness < 0.0 || triangle.flags.has(TriangleFlags::DOUBLE_SIDED);
        if low.x == high.x || low.y == high.y || !is_drawn {
            continue;
        }
        for y in low.y as usize..side.min(high.y as usize) {
            for x in low.x as usize..side.min(high.x as usize) {
                let [to_a, to_b, to_c] =
                    [a, b, c].map(|it| it.xy() - Vec2::new(x as f32 + 0.5, y as f32 + 0.5));
                let weights = Vec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / area;
                let (depth, hit) = (weights.dot(Vec3::new(a.z, b.z, c.z)), &mut hits[y * side + x]);
                if weights.cmpge(Vec3::ZERO).all()
                    && depth < hit.depth
                    && (!triangle.flags.has(TriangleFlags::SEE_THROUGH)
                        || sampler.stops_ray(
                            triangle.flags,
                            &corners[0].painted(corners, weights),
                            dither(x, y),
                        ))
                {
                    *hit = Hit { depth, triangle: number };
                }
            }
        }
    }
    hits
}

/// Evenly spread numbers from 0 to 1 (Roberts 2018).
pub(super) fn dither(x: usize, y: usize) -> f32 {
    (0.5 + x as f32 * 0.754_877_7 + y as f32 * 0.569_840_3).fract()
}
