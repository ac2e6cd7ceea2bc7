//! Finds the buildings at and near a point.

use crate::place::map::{Building, Rectangle};
use crate::place::polygon::Polygon;
use glam::DVec2;
use rstar::RTree;
use rstar::primitives::{self, GeomWithData};

pub struct Footprints<'a>(RTree<Entry<'a>>);

/// A footprint's box, with the number of its building and itself.
type Entry<'a> = GeomWithData<primitives::Rectangle<[f64; 2]>, (usize, &'a Polygon)>;

impl<'a> Footprints<'a> {
    pub fn new(buildings: &'a [Building]) -> Self {
        let entries = buildings.iter().enumerate().flat_map(|(number, building)| {
            let entry = move |footprint: &'a Polygon| {
                GeomWithData::new(
                    primitives::Rectangle::from_aabb(footprint.bounds().into()),
                    (number, footprint),
                )
            };
            building.footprints.iter().map(entry)
        });
        Self(RTree::bulk_load(entries.collect()))
    }

    /// Those whose box comes within `reach` of `point`, in x and in z.
    pub fn near(&self, point: DVec2, reach: f64) -> impl Iterator<Item = (usize, &'a Polygon)> {
        self.0
            .locate_in_envelope_intersecting(Rectangle::around([point]).grown(reach).into())
            .map(|entry| entry.data)
    }

    /// Those that `point` is in, with the numbers of their buildings.
    pub fn at(&self, point: DVec2) -> impl Iterator<Item = (usize, &'a Polygon)> {
        self.near(point, 0.0).filter(move |(_, footprint)| footprint.contains(point))
    }
}
