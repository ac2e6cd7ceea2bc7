//! Polygons with holes.

use super::map::Rectangle;
use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::mesh::float::stroke::offset::StrokeOffset;
use i_overlay::mesh::float::style::{LineCap, LineJoin, StrokeStyle};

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

    /// What lies within half of `width` of `path`. Its ends are square, and reach that far too.
    pub fn along(path: &[DVec2], width: f32) -> Vec<Self> {
        /// In radians. Sharper corners are cut off.
        const MIN_MITRE_ANGLE: f64 = 1.8;
        let style = StrokeStyle::new(f64::from(width))
            .line_join(LineJoin::Miter(MIN_MITRE_ANGLE))
            .start_cap(LineCap::Square)
            .end_cap(LineCap::Square);
        Self::from_shapes(to_arrays(path).stroke(style, false))
    }

    /// What none of `others` covers.
    pub fn without<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> Vec<Self> {
        let own = contours(&self.rings);
        let others = contours(others.into_iter().flat_map(|polygon| &polygon.rings));
        Self::from_shapes(own.overlay(&others, OverlayRule::Difference, FillRule::NonZero))
    }

    /// Drops the corners that lie within about `tolerance` of a straight edge.
    pub fn simplified(&self, tolerance: f64) -> Self {
        Self { rings: self.rings.iter().map(|ring| simplified(ring, tolerance)).collect() }
    }

    /// Each corner, moved so that its edges are `margin` farther out.
    pub fn grown(&self, margin: f64) -> Self {
        /// A needle's tip moves by at most this many margins.
        const MAX_MITRE: f64 = 2.0;
        let grown_ring = |ring: &Ring| {
            let moved = |[before, corner, after]: [DVec2; 3]| {
                let inward = [corner - before, after - corner].map(|edge| edge.normalize_or_zero().perp());
                corner - mitre(inward).clamp_length_max(MAX_MITRE) * margin
            };
            corners_of(ring).map(moved).collect()
        };
        Self { rings: self.rings.iter().map(grown_ring).collect() }
    }

    /// Some point inside it.
    pub fn inner_point(&self) -> Option<DVec2> {
        let corners = self.rings.concat();
        let triangles =
            triangulate(&self.rings).into_iter().map(|it| it.map(|index| corners[index as usize]));
        let largest = triangles.max_by(|a, b| signed_area(a).total_cmp(&signed_area(b)))?;
        Some(largest.iter().sum::<DVec2>() / 3.0)
    }

    fn filled<'a>(rings: impl IntoIterator<Item = &'a Ring>, rule: FillRule) -> Vec<Self> {
        Self::from_shapes(contours(rings).simplify_shape(rule))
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

fn contours<'a>(rings: impl IntoIterator<Item = &'a Ring>) -> Vec<Vec<[f64; 2]>> {
    rings.into_iter().map(|ring| to_arrays(ring)).collect()
}

fn to_arrays(points: &[DVec2]) -> Vec<[f64; 2]> {
    points.iter().map(DVec2::to_array).collect()
}

/// The last one leads back to the first corner.
pub fn edges_of<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + Clone {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Each corner, between the one before and the one after.
pub fn corners_of(ring: &[DVec2]) -> impl Iterator<Item = [DVec2; 3]> {
    let count = ring.len();
    (0..count).map(move |index| [ring[(index + count - 1) % count], ring[index], ring[(index + 1) % count]])
}

/// How a corner moves when both of its edges move by their unit `normals`.
pub fn mitre(normals: [DVec2; 2]) -> DVec2 {
    let sum = normals[0] + normals[1];
    sum * 2.0 / sum.length_squared().max(f64::MIN_POSITIVE)
}

fn simplified(ring: &[DVec2], tolerance: f64) -> Ring {
    /// So that the work stays linear.
    const MAX_RUN: usize = 16;
    let sharpness = |[before, corner, after]: [DVec2; 3]| signed_area(&[before, corner, after]).abs();
    let sharpest = corners_of(ring).map(sharpness).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
    let Some((start, _)) = sharpest else { return Ring::new() };
    let at = |index: usize| ring[(start + index) % ring.len()];
    let mut kept = vec![at(0)];
    let mut last_kept = 0;
    for index in 1..ring.len() {
        let shortcut = [at(last_kept), at(index + 1)];
        let is_near = |skipped| nearest_on(shortcut, at(skipped)).distance(at(skipped)) < tolerance;
        if index - last_kept > MAX_RUN || !(last_kept + 1..=index).all(is_near) {
            kept.push(at(index));
            last_kept = index;
        }
    }
    if kept.len() >= 3 { kept } else { ring.into() }
}

/// How far along `segment` it comes nearest to `point`, from 0 to 1.
pub fn share_nearest([from, to]: [DVec2; 2], point: DVec2) -> f64 {
    let length_squared = from.distance_squared(to).max(f64::MIN_POSITIVE);
    ((point - from).dot(to - from) / length_squared).clamp(0.0, 1.0)
}

pub fn nearest_on(segment: [DVec2; 2], point: DVec2) -> DVec2 {
    segment[0].lerp(segment[1], share_nearest(segment, point))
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
