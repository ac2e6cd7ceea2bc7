//! Tells quickly on which side of many outlines a point is.

use super::polygon::{Polygon, corners_of, share_nearest};
use glam::DVec2;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};

/// Lines with an inside and an outside. The side of a point is that of the nearest line, so they need not be
/// closed: a coast that the edge of a map has cut goes straight on.
pub struct Border(RTree<GeomWithData<Line<[f64; 2]>, Edge>>);

#[derive(Clone, Copy)]
struct Edge {
    /// Its line's number.
    line: usize,
    /// Toward the inside at its two ends, where it is the sum of both edges' normals (Bærentzen and Aanæs 2005).
    end_normals: [DVec2; 2],
}

impl Border {
    /// The polygons must not overlap.
    pub fn of_polygons(polygons: &[Polygon]) -> Self {
        let rings = polygons.iter().enumerate().flat_map(|(number, polygon)| {
            polygon
                .rings
                .iter()
                .map(move |ring| (number, corners_of(ring).chain(corners_of(ring).take(1)).collect()))
        });
        Self::new(rings)
    }

    /// The inside is where `edge.perp()` points.
    pub fn of_lines(lines: &[Vec<DVec2>]) -> Self {
        let corners = |line: &[DVec2]| {
            let last = line.len() - 1;
            let is_closed = line[0] == line[last];
            let before = |index: usize| index.checked_sub(1).unwrap_or(if is_closed { last - 1 } else { 0 });
            let after = |index: usize| {
                if index < last {
                    index + 1
                } else if is_closed {
                    1
                } else {
                    last
                }
            };
            (0..=last).map(|index| [line[before(index)], line[index], line[after(index)]]).collect()
        };
        Self::new(lines.iter().map(|line| corners(line)).enumerate())
    }

    /// Each point of a line comes between the one before and the one after.
    fn new(lines: impl Iterator<Item = (usize, Vec<[DVec2; 3]>)>) -> Self {
        let normal = |[before, corner, after]: [DVec2; 3]| {
            ((corner - before).normalize_or_zero() + (after - corner).normalize_or_zero()).perp()
        };
        let mut edges = Vec::new();
        for (line, corners) in lines {
            for &[from, to] in corners.array_windows() {
                let edge = Edge { line, end_normals: [normal(from), normal(to)] };
                edges.push(GeomWithData::new(Line::new(from[1].into(), to[1].into()), edge));
            }
        }
        Self(RTree::bulk_load(edges))
    }

    /// The number of the polygon or line that `point` is inside of.
    pub fn around(&self, point: DVec2) -> Option<usize> {
        let nearest = self.0.nearest_neighbor(point.into())?;
        let [from, to] = [nearest.geom().from, nearest.geom().to].map(DVec2::from);
        let inwardness = match share_nearest([from, to], point) {
            0.0 => nearest.data.end_normals[0].dot(point - from),
            1.0 => nearest.data.end_normals[1].dot(point - to),
            _ => (to - from).perp_dot(point - from),
        };
        (inwardness > 0.0).then_some(nearest.data.line)
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.around(point).is_some()
    }
}
