//! A tiny orthographic rasteriser on the CPU, for baking impostors and judging simplified meshes.

use super::material_sampler::MaterialSampler;
use super::triangle::{Triangle, TriangleFlags};
use super::vertex::Vertex;
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec3A, Vec3Swizzles};

/// A square of pixels. It keeps none itself: callers decide what to do with each fragment.
pub(super) struct Canvas {
    side: u32,
    canvas_from_mesh: Affine3A,
    is_mirrored: bool,
}

/// A triangle on a canvas.
pub(super) struct Projected {
    corners: [Vec3A; 3],
    signed_area: f32,
    /// The pixels whose centres it may cover; `end` is past the last.
    first: UVec2,
    end: UVec2,
    side: u32,
    /// Whether its front is toward lower depths.
    pub faces_viewer: bool,
}

/// A pixel that a triangle covers.
pub(super) struct Fragment {
    /// Counted row by row.
    pub index: usize,
    pub depth: f32,
    pixel: UVec2,
    weights: Vec3,
}

impl Canvas {
    /// `canvas_from_mesh` gives pixels in x and y, and depth in z.
    pub fn new(side: usize, canvas_from_mesh: Affine3A) -> Self {
        Self {
            side: side as u32,
            canvas_from_mesh,
            is_mirrored: canvas_from_mesh.matrix3.determinant() < 0.0,
        }
    }

    /// `None` if it lies between the centres of pixels.
    #[inline]
    pub fn project(&self, [a, b, c]: [Vec3; 3]) -> Option<Projected> {
        let a = self.canvas_from_mesh.transform_point3a(a.into());
        let b = self.canvas_from_mesh.transform_point3a(b.into());
        let c = self.canvas_from_mesh.transform_point3a(c.into());
        // Adding a half and truncating finds the first pixel centre at or after a coordinate.
        let first = (a.min(b).min(c) + 0.5).xy().as_uvec2();
        let end = (a.max(b).max(c) + 0.5).xy().as_uvec2().min(UVec2::splat(self.side));
        if first.x >= end.x || first.y >= end.y {
            return None;
        }
        let signed_area = (b - a).xy().perp_dot((c - a).xy());
        let faces_viewer = (signed_area < 0.0) != self.is_mirrored;
        let projected =
            Projected { corners: [a, b, c], signed_area, first, end, side: self.side, faces_viewer };
        (signed_area != 0.0).then_some(projected)
    }
}

impl Projected {
    #[inline]
    pub fn for_each_fragment(&self, mut visit: impl FnMut(Fragment)) {
        let [a, b, c] = self.corners;
        for y in self.first.y..self.end.y {
            for x in self.first.x..self.end.x {
                let pixel = UVec2::new(x, y);
                let center = pixel.as_vec2() + 0.5;
                let to_a = a.xy() - center;
                let to_b = b.xy() - center;
                let to_c = c.xy() - center;
                let areas = Vec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b));
                let weights = areas / self.signed_area;
                if weights.cmpge(Vec3::ZERO).all() {
                    let depth = weights.dot(Vec3::new(a.z, b.z, c.z));
                    visit(Fragment { index: (y * self.side + x) as usize, depth, pixel, weights });
                }
            }
        }
    }
}

impl Fragment {
    /// Whether alpha leaves anything of the triangle here. Blended ones are dithered.
    #[inline]
    pub fn is_solid(&self, triangle: &Triangle, vertices: &[Vertex], sampler: &MaterialSampler) -> bool {
        if !triangle.flags.has(TriangleFlags::SEE_THROUGH) {
            return true;
        }
        let point = Vertex::default().with_attributes_of(triangle.vertices(vertices), self.weights);
        sampler.stops_ray(triangle.flags, &point, dither(self.pixel.as_vec2()))
    }
}

/// Evenly spread numbers from 0 to 1: the R2 sequence (Roberts 2018).
fn dither(pixel: Vec2) -> f32 {
    const STEPS: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
    (0.5 + pixel.x * STEPS.x + pixel.y * STEPS.y).fract()
}
