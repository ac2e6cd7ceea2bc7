//! What a file has to draw, in degrees.

use super::meaning::{Area, Line, Point};
use super::placing;
use crate::formats::report::{Checked, about, warn_once};
use crate::place::{MapFrame, PlaceFile, Placed, Site, middle_of};
use crate::scene::LatLon;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Features {
    pub areas: Vec<AreaFeature>,
    pub lines: Vec<(Line, Vec<LatLon>)>,
    pub points: Vec<(Point, LatLon)>,
    /// What is wrong with each of those that could not be read.
    pub faults: Vec<String>,
}

pub struct AreaFeature {
    pub name: Name,
    /// It does not depend on the rest of the file.
    pub id: i64,
    pub area: Area,
    /// Rings may run either way, and need not repeat their first corner.
    pub outlines: Vec<Vec<LatLon>>,
    pub holes: Vec<Vec<LatLon>>,
    /// Whether the file lacks some of it.
    pub is_cut: bool,
}

/// How a message names a feature: `way 12`.
#[derive(Clone, Copy)]
pub struct Name(pub &'static str, pub i64);

impl Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.0, self.1)
    }
}

/// An id for what has none: the same for the same position, and far below those that editors give.
pub fn id_of_position(position: LatLon) -> i64 {
    const STEPS_PER_DEGREE: f64 = 1e7;
    let steps = |degrees: f64| (degrees * STEPS_PER_DEGREE).round() as i64;
    i64::MIN + (steps(position.latitude + 90.0) << 32) + steps(position.longitude + 180.0)
}

impl Features {
    pub fn joined(mut self, other: Self) -> Self {
        self.areas.extend(other.areas);
        self.lines.extend(other.lines);
        self.points.extend(other.points);
        self.faults.extend(other.faults);
        self
    }

    /// Refuses a file that has nothing to draw.
    pub fn into_file(self, path: &Path, credit: &str) -> Checked<Box<dyn PlaceFile>> {
        let Some(middle) = self.middle() else {
            return Err(match (self.faults.first(), self.areas.first()) {
                (Some(fault), _) => format!("it holds nothing that can be drawn: {fault}"),
                (_, Some(area)) => format!("it holds nothing that can be drawn: {} has no nodes", area.name),
                _ => "it holds no buildings, roads, water or greens to draw".into(),
            });
        };
        Ok(Box::new(MapFile { features: self, middle, path: path.into(), credit: credit.into() }))
    }

    /// That of the buildings if there are any, as rivers and railways run far out of a town.
    fn middle(&self) -> Option<LatLon> {
        let buildings = self.areas.iter().filter(|feature| matches!(feature.area, Area::Building { .. }));
        middle_of(buildings.flat_map(AreaFeature::corners)).or_else(|| middle_of(self.positions()))
    }

    fn positions(&self) -> impl Iterator<Item = LatLon> + Clone {
        let of_areas = self.areas.iter().flat_map(AreaFeature::corners);
        let of_lines = self.lines.iter().flat_map(|(_, path)| path.iter().copied());
        of_areas.chain(of_lines).chain(self.points.iter().map(|&(_, position)| position))
    }
}

impl AreaFeature {
    fn corners(&self) -> impl Iterator<Item = LatLon> + Clone {
        self.outlines.iter().flatten().copied()
    }
}

struct MapFile {
    features: Features,
    middle: LatLon,
    path: PathBuf,
    credit: String,
}

impl PlaceFile for MapFile {
    fn middle(&self) -> Option<LatLon> {
        Some(self.middle)
    }

    fn place(self: Box<Self>, site: &Site) -> Checked<Placed> {
        let Self { features, middle, path, credit } = *self;
        let warn = |message: String| tracing::warn!("{}", about(Some(&path), &message));
        let too_far = format!("more than {} km from the origin", MapFrame::MAX_DISTANCE / 1000.0);
        let whereabouts = format!("its middle is at [{:.5}, {:.5}]", middle.latitude, middle.longitude);

        let placing::Outcome { mut map, faults, points_off_map } = placing::place(&features, site);
        let faults: Vec<String> = features.faults.iter().cloned().chain(faults).collect();
        if placing::is_empty(&map) {
            match (site.radius, faults.first()) {
                _ if points_off_map == features.positions().count() => {
                    return Err(format!("all of it is {too_far}; {whereabouts}"));
                }
                (Some(radius), _) => {
                    warn(format!("nothing of it is within {radius} m of the origin; {whereabouts}"))
                }
                (None, Some(fault)) => return Err(format!("it holds nothing that can be drawn: {fault}")),
                (None, None) => {
                    return Err("it holds nothing that can be drawn: its lines have no length".into());
                }
            }
        }
        if points_off_map > 0 {
            warn(format!("{points_off_map} of its points are left out, as they are {too_far}"));
        }
        warn_once(Some(&path), faults);
        map.place.add_credit(&credit);
        map.sources.push(path);
        Ok(Placed::Map(Box::new(map)))
    }
}
