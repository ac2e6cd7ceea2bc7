//! Finds common ground for textures that lie on a surface in different ways.
//!
//! A chart is the rectangle of one UV set that a material's triangles use, cut into texels. Every texture can be
//! read at each of those texels: directly if it uses that set, and else through the triangle that covers the texel.

use crate::scene::{Primitive, Texture};
use glam::{Affine2, Mat2, UVec2, Vec2};

/// Enough texels to place the edges of a tiny texture.
const MIN_SIDE: f32 = 256.0;
/// A chart is no larger than this, or than its largest texture.
const MAX_SIDE: u32 = 4096;
/// The side of the grid on which a chart is tested for overlaps.
const PROBE_SIDE: u32 = 512;
/// Two triangles contradict each other where they give one point UVs that are this far apart.
const UV_TOLERANCE: f32 = 0.02;
/// A triangle claims this many cells around itself, which filtering will read.
const GUTTER: f32 = 2.0;
/// About the most cells that all triangles together may visit; heaps of large ones get a coarser grid.
const MAX_VISITS: f32 = 1e8;

/// A texture, and the size of its image.
pub struct Layer {
    pub texture: Texture,
    pub size: UVec2,
}

/// A triangle in the chart's UV set.
struct Triangle {
    corners: [Vec2; 3],
    /// To the other UV set.
    other_from_own: Affine2,
}

pub struct Chart {
    pub uv_set: u32,
    /// In texels.
    pub size: UVec2,
    /// The share of the triangles on which the other UV set will be misread.
    pub misread_share: f32,
    /// The lowest and highest UV.
    min: Vec2,
    max: Vec2,
    /// Empty if no texture reads the other UV set.
    triangles: Vec<Triangle>,
}

impl Chart {
    /// The chart in whichever UV set of the `layers` serves best. The first layer's wins a tie.
    pub fn best(layers: &[Layer], primitives: &[&Primitive]) -> Self {
        let first_set = layers[0].texture.uv_set;
        let first = Self::new(first_set, layers, primitives);
        if first.misread_share == 0.0 {
            return first;
        }
        let second = Self::new(1 - first_set, layers, primitives);
        if second.misread_share < first.misread_share { second } else { first }
    }

    /// The texture transform that lays the chart's image on the surface.
    pub fn image_from_uv(&self) -> Affine2 {
        Affine2::from_scale((self.max - self.min).recip()) * Affine2::from_translation(-self.min)
    }

    fn new(uv_set: u32, layers: &[Layer], primitives: &[&Primitive]) -> Self {
        let (min, max) = uv_bounds(primitives, uv_set);
        let mut chart =
            Self { uv_set, size: UVec2::ONE, misread_share: 0.0, min, max, triangles: Vec::new() };
        if layers.iter().any(|layer| layer.texture.uv_set != uv_set) {
            chart.add_triangles(primitives);
        }
        chart.cut_into_texels(layers);
        chart
    }

    fn add_triangles(&mut self, primitives: &[&Primitive]) {
        let mut count = 0;
        let mut misread = 0;
        for (own, other) in
            uv_triangles(primitives, self.uv_set).zip(uv_triangles(primitives, 1 - self.uv_set))
        {
            count += 1;
            let other_from_own = from_unit_triangle(other) * inverse_or_nan(from_unit_triangle(own));
            if other_from_own.is_finite() {
                self.triangles.push(Triangle { corners: own, other_from_own });
            } else if inverse_or_nan(from_unit_triangle(other)).is_finite() {
                // It has no area here, but it has in the other set.
                misread += 1;
            }
        }
        misread += self.count_overlaps();
        self.misread_share = misread as f32 / count.max(1) as f32;
    }

    /// How many triangles lie under another that maps to the other UV set differently.
    fn count_overlaps(&self) -> usize {
        let probe = Coverage::on_grid(self, UVec2::splat(PROBE_SIDE));
        let is_misread = |triangle: &&Triangle| {
            let middle = triangle.corners.iter().sum::<Vec2>() / 3.0;
            probe.other_uv(middle).distance(triangle.other_from_own.transform_point2(middle)) > UV_TOLERANCE
        };
        self.triangles.iter().filter(is_misread).count()
    }

    /// Makes the texels as fine as the finest layer's. They line up with those of a layer without a transform.
    fn cut_into_texels(&mut self, layers: &[Layer]) {
        let extent = self.max - self.min;
        let finest = layers.iter().map(|layer| self.density(layer)).fold(extent.recip(), Vec2::max);
        let density = finest * (MIN_SIDE / (finest * extent)).ceil();
        let first = (self.min * density).floor();
        let last = (self.max * density).ceil();
        let snapped_min = first / density;
        let snapped_max = last / density;
        if (snapped_max - snapped_min).to_array().into_iter().all(f32::is_normal) {
            self.min = snapped_min;
            self.max = snapped_max;
        }
        let max_size = layers.iter().map(|layer| layer.size).fold(UVec2::splat(MAX_SIDE), UVec2::max);
        self.size = (last - first).as_uvec2().clamp(UVec2::ONE, max_size);
    }

    /// How many of a layer's texels one unit of the chart's u, and of its v, crosses.
    fn density(&self, layer: &Layer) -> Vec2 {
        let texels_from_uv = Mat2::from_diagonal(layer.size.as_vec2()) * layer.texture.transform.matrix2;
        let stretch = |matrix: Mat2| Vec2::new(matrix.x_axis.length(), matrix.y_axis.length());
        if layer.texture.uv_set == self.uv_set {
            return stretch(texels_from_uv);
        }
        let mut weighted_sum = Vec2::ZERO;
        let mut total_area = f32::MIN_POSITIVE;
        for triangle in &self.triangles {
            let area = from_unit_triangle(triangle.corners).matrix2.determinant().abs();
            weighted_sum += area * stretch(texels_from_uv * triangle.other_from_own.matrix2);
            total_area += area;
        }
        weighted_sum / total_area
    }
}

/// A grid over a chart that says which triangle covers each cell.
pub struct Coverage<'a> {
    chart: &'a Chart,
    size: UVec2,
    cell_from_uv: Affine2,
    /// Indices into the chart's triangles, row by row. Empty if it has none.
    owners: Vec<u32>,
}

impl<'a> Coverage<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        Self::on_grid(chart, chart.size)
    }

    /// `TEXCOORD_0` and `TEXCOORD_1` at the middle of one of the chart's texels.
    pub fn uvs_at(&self, texel: UVec2) -> [Vec2; 2] {
        let Chart { min, max, size, uv_set, .. } = *self.chart;
        let own = min + (max - min) * (texel.as_vec2() + 0.5) / size.as_vec2();
        let other = self.other_uv(own);
        if uv_set == 0 { [own, other] } else { [other, own] }
    }

    fn on_grid(chart: &'a Chart, wanted_size: UVec2) -> Self {
        let cell_from_uv = |size: UVec2| Affine2::from_scale(size.as_vec2()) * chart.image_from_uv();
        let cells_in_box = |triangle: &Triangle| {
            let [a, b, c] = triangle.corners.map(|uv| cell_from_uv(wanted_size).transform_point2(uv));
            (a.max(b).max(c) - a.min(b).min(c) + 2.0 * GUTTER).element_product()
        };
        let visits: f32 = chart.triangles.iter().map(cells_in_box).sum();
        let shrink = (MAX_VISITS / visits).sqrt().min(1.0);
        let size = (wanted_size.as_vec2() * shrink).as_uvec2().max(UVec2::ONE);

        let mut coverage = Self { chart, size, cell_from_uv: cell_from_uv(size), owners: Vec::new() };
        if !chart.triangles.is_empty() {
            coverage.rasterize();
        }
        coverage
    }

    /// Gives each cell to the triangle that it is deepest inside, or nearest to.
    fn rasterize(&mut self) {
        let mut depths = vec![f32::NEG_INFINITY; self.size.element_product() as usize];
        self.owners = vec![0; depths.len()];
        for (owner, triangle) in (0..).zip(&self.chart.triangles) {
            let [a, b, c] = triangle.corners.map(|uv| self.cell_from_uv.transform_point2(uv));
            let first = (a.min(b).min(c) - GUTTER).as_uvec2();
            let end = (a.max(b).max(c) + GUTTER).ceil().as_uvec2().min(self.size);
            for y in first.y..end.y {
                for x in first.x..end.x {
                    let cell = UVec2::new(x, y);
                    let depth = depth_inside([a, b, c], cell.as_vec2() + 0.5);
                    let index = self.index(cell);
                    if depth > depths[index] {
                        depths[index] = depth;
                        self.owners[index] = owner;
                    }
                }
            }
        }
    }

    fn index(&self, cell: UVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    fn other_uv(&self, own: Vec2) -> Vec2 {
        let cell = self.cell_from_uv.transform_point2(own).as_uvec2().min(self.size - 1);
        match self.owners.get(self.index(cell)) {
            Some(&owner) => self.chart.triangles[owner as usize].other_from_own.transform_point2(own),
            None => own,
        }
    }
}

/// The corners of each triangle in one UV set. As in drawing, set 0 stands in for a missing set 1.
fn uv_triangles(primitives: &[&Primitive], uv_set: u32) -> impl Iterator<Item = [Vec2; 3]> {
    primitives.iter().flat_map(move |primitive| {
        let uvs = if uv_set == 1 && !primitive.uv1.is_empty() { &primitive.uv1 } else { &primitive.uv0 };
        let uv = |index: u32| uvs.get(index as usize).copied().unwrap_or_default();
        primitive.indices.as_chunks().0.iter().map(move |triangle| triangle.map(uv))
    })
}

/// The lowest and the highest UV, at least a little apart.
fn uv_bounds(primitives: &[&Primitive], uv_set: u32) -> (Vec2, Vec2) {
    const MIN_EXTENT: f32 = 1e-4;
    let uvs = || uv_triangles(primitives, uv_set).flatten();
    let min = uvs().reduce(Vec2::min).unwrap_or_default();
    let max = uvs().reduce(Vec2::max).unwrap_or_default();
    (min, max.max(min + MIN_EXTENT * min.abs().max(Vec2::ONE)))
}

/// The map that takes (0, 0), (1, 0) and (0, 1) to these corners.
fn from_unit_triangle([a, b, c]: [Vec2; 3]) -> Affine2 {
    Affine2::from_cols(b - a, c - a, a)
}

fn inverse_or_nan(map: Affine2) -> Affine2 {
    if map.matrix2.determinant().is_normal() { map.inverse() } else { Affine2::NAN }
}

/// How far `point` is from the nearest edge's line; negative outside the triangle.
fn depth_inside([a, b, c]: [Vec2; 3], point: Vec2) -> f32 {
    let winding = (b - a).perp_dot(c - a).signum();
    let depth = |from: Vec2, to: Vec2| winding * (to - from).normalize_or_zero().perp_dot(point - from);
    depth(a, b).min(depth(b, c)).min(depth(c, a))
}
