//! What a map says of a town. Points are x and z in metres; `None` is what the map leaves open.

use super::polygon::Polygon;
use crate::scene::Place;
use glam::{DVec2, Vec3};
use std::path::PathBuf;

#[derive(Default)]
pub struct Map {
    pub buildings: Vec<Building>,
    /// Pieces that are drawn in place of the building that they stand in.
    pub parts: Vec<Building>,
    /// None is underground.
    pub roads: Vec<Road>,
    /// Pedestrian areas and car parks.
    pub squares: Vec<Polygon>,
    pub waters: Vec<Water>,
    pub streams: Vec<Stream>,
    /// The sea is on the right of each, as seen from above.
    pub coasts: Vec<Vec<DVec2>>,
    pub greens: Vec<Green>,
    /// Those of rows too.
    pub trees: Vec<Tree>,
    pub lamps: Vec<DVec2>,
    /// Its credits.
    pub place: Place,
    pub sources: Vec<PathBuf>,
}

impl Map {
    pub fn append(&mut self, other: Self) {
        self.buildings.extend(other.buildings);
        self.parts.extend(other.parts);
        self.roads.extend(other.roads);
        self.squares.extend(other.squares);
        self.waters.extend(other.waters);
        self.streams.extend(other.streams);
        self.coasts.extend(other.coasts);
        self.greens.extend(other.greens);
        self.trees.extend(other.trees);
        self.lamps.extend(other.lamps);
        self.place.include(&other.place, 1);
        self.sources.extend(other.sources);
    }

    /// A box around its buildings and roads, or else around all that it has.
    pub fn bounds(&self) -> Rectangle {
        let footprints = self.buildings.iter().chain(&self.parts).flat_map(|building| &building.footprints);
        let roads = self.roads.iter().flat_map(|road| road.path.iter().copied());
        let built = Rectangle::around(footprints.flat_map(Polygon::corners).chain(roads));
        if !built.is_empty() {
            return built;
        }
        let waters = self.waters.iter().map(|water| &water.area);
        let areas = self.greens.iter().map(|green| &green.area).chain(waters).chain(&self.squares);
        let lines = self.streams.iter().map(|stream| &stream.path).chain(&self.coasts).flatten();
        let points = self.trees.iter().map(|tree| &tree.position).chain(&self.lamps).chain(lines).copied();
        Rectangle::around(areas.flat_map(Polygon::corners).chain(points))
    }
}

/// Heights are metres above the ground.
#[derive(Clone, Debug, Default)]
pub struct Building {
    /// Seeds what the map leaves open, so that it does not depend on the rest of the file.
    pub id: i64,
    /// One, or several for a multipolygon.
    pub footprints: Vec<Polygon>,
    pub kind: BuildingKind,
    /// Of its top, with the roof.
    pub height: Option<f32>,
    /// Of its underside.
    pub min_height: Option<f32>,
    /// The storeys under the roof, counted from the ground.
    pub levels: Option<f32>,
    /// How many of them are left out below.
    pub min_level: Option<f32>,
    /// Linear. It is the colour of the material, where only that is given.
    pub wall_color: Option<Vec3>,
    pub roof: Roof,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum BuildingKind {
    #[default]
    Unknown,
    House,
    Apartments,
    /// Shops, offices and hotels.
    Commercial,
    /// Schools, stations, museums and the like.
    Civic,
    /// Factories, warehouses, barns and hangars.
    Hall,
    Worship,
    /// Garages, huts and kiosks.
    Shed,
    /// A roof without walls.
    Canopy,
    /// Monuments, chimneys, columns and tanks, which have no windows.
    Monument,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Roof {
    pub shape: Option<RoofShape>,
    /// From the eaves to the top.
    pub height: Option<f32>,
    pub levels: Option<f32>,
    /// Of its slope, in degrees.
    pub angle: Option<f32>,
    /// A unit vector down its main slope.
    pub direction: Option<DVec2>,
    /// Whether its ridge runs along the shorter side.
    pub is_across: bool,
    pub color: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RoofShape {
    Flat,
    Gabled,
    Hipped,
    HalfHipped,
    /// Cones too.
    Pyramidal,
    Skillion,
    Gambrel,
    Mansard,
    Round,
    Dome,
    Onion,
}

#[derive(Clone, Debug)]
pub struct Road {
    /// Two or more points. Roads that meet have exactly the same point there.
    pub path: Vec<DVec2>,
    pub kind: RoadKind,
    /// Given, or plausible for its class and lanes.
    pub width: f32,
    /// 0 on the ground. A bridge has 1, and one that passes over other bridges more.
    pub bridge_layer: u8,
    pub is_lit: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RoadKind {
    Street,
    /// Driveways, alleys and farm tracks.
    Lane,
    /// For people on foot or on bicycles.
    Path,
    Railway,
}

#[derive(Clone, Debug)]
pub struct Water {
    pub area: Polygon,
    /// Whether it is a river or canal, which need not be level.
    pub flows: bool,
}

/// A waterway that is mapped as a line.
#[derive(Clone, Debug)]
pub struct Stream {
    pub path: Vec<DVec2>,
    pub width: f32,
}

#[derive(Clone, Debug)]
pub struct Green {
    pub area: Polygon,
    pub kind: GreenKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GreenKind {
    /// Lawns, fields and pitches.
    Grass,
    /// Parks, cemeteries, orchards and scrub, which have some trees.
    Park,
    Wood(Option<Leaves>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leaves {
    Needles,
    Broad,
}

#[derive(Clone, Copy, Debug)]
pub struct Tree {
    pub position: DVec2,
    pub height: Option<f32>,
    pub leaves: Option<Leaves>,
}

/// A box on the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    pub min: DVec2,
    pub max: DVec2,
}

impl From<Rectangle> for rstar::AABB<[f64; 2]> {
    fn from(rectangle: Rectangle) -> Self {
        Self::from_corners(rectangle.min.into(), rectangle.max.into())
    }
}

impl Rectangle {
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |so_far, point| so_far.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn center(&self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    pub fn size(&self) -> DVec2 {
        self.max - self.min
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// In the order of an outline.
    pub fn corners(&self) -> [DVec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.max.with_x(self.min.x)]
    }

    /// It is zero inside.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        (self.min - point).max(point - self.max).max(DVec2::ZERO).length()
    }
}
