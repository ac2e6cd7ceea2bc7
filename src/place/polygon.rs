//! Polygons with holes.

use super::map::Rectangle;
use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

/// Corners in order. The first is not repeated at the end.
pub type Ring = Vec<DVec2>;

/// An outline and then its holes. No edges cross. The inside is where `edge.perp()` points, so the outline's
/// [`signed_area`] is positive and a hole's negative.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygon {
    pub rings: Vec<Ring>,
}

impl Polygon {
    /// What lies within an odd number of `rings`. They may run either way, cross and repeat points, but must be
    /// finite. Rings without area give nothing.
    pub fn from_rings(rings: &[Ring]) -> Vec<Self> {
        Self::filled(rings, FillRule::EvenOdd)
    }

    /// What any of `polygons` covers.
    pub fn union<'a>(polygons: impl IntoIterator<Item = &'a Self>) -> Vec<Self> {
        Self::filled(polygons.into_iter().flat_map(|polygon| &polygon.rings), FillRule::NonZero)
    }

    fn filled<'a>(rings: impl IntoIterator<Item = &'a Ring>, rule: FillRule) -> Vec<Self> {
        let contours: Vec<_> = rings.into_iter().map(|ring| to_arrays(ring)).collect();
        Self::from_shapes(contours.simplify_shape(rule))
    }

    fn from_shapes(shapes: Vec<Vec<Vec<[f64; 2]>>>) -> Vec<Self> {
        let ring = |contour: Vec<[f64; 2]>| contour.into_iter().map(DVec2::from).collect();
        shapes.into_iter().map(|shape| Self { rings: shape.into_iter().map(ring).collect() }).collect()
    }

    pub fn outline(&self) -> &[DVec2] {
        self.rings.first().map_or(&[], Vec::as_slice)
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec2> + Clone {
        self.rings.iter().flatten().copied()
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> + Clone {
        self.rings.iter().flat_map(|ring| edges_of(ring))
    }

    pub fn area(&self) -> f64 {
        self.rings.iter().map(|ring| signed_area(ring)).sum()
    }

    pub fn bounds(&self) -> Rectangle {
        Rectangle::around(self.outline().iter().copied())
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let crosses_ray = |&[a, b]: &[DVec2; 2]| {
            (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
        };
        self.edges().filter(crosses_ray).count() % 2 == 1
    }
}

fn to_arrays(points: &[DVec2]) -> Vec<[f64; 2]> {
    points.iter().map(DVec2::to_array).collect()
}

/// The last one leads back to the first corner.
pub fn edges_of<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + Clone {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// The shoelace formula.
pub fn signed_area(ring: &[DVec2]) -> f64 {
    edges_of(ring).map(|[from, to]| (from - ring[0]).perp_dot(to - ring[0])).sum::<f64>() / 2.0
}

/// Cuts an outline and its holes, which may run either way, into triangles with a positive [`signed_area`].
/// Their corners are numbered through all `rings`.
pub fn triangulate(rings: &[Ring]) -> Vec<[u32; 3]> {
    let corners: Vec<DVec2> = rings.concat();
    let ends = rings.iter().scan(0, |end, ring| {
        *end += ring.len() as u32;
        Some(*end)
    });
    let hole_starts: Vec<u32> = ends.take(rings.len().saturating_sub(1)).collect();
    let mut indices = Vec::new();
    earcut::Earcut::new().earcut(corners.iter().map(DVec2::to_array), &hole_starts, &mut indices);
    let wound = |&[a, b, c]: &[u32; 3]| {
        let area = signed_area(&[a, b, c].map(|index| corners[index as usize]));
        if area < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    indices.as_chunks().0.iter().map(wound).collect()
}
