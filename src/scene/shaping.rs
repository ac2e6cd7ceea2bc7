//! Zones and tracks: where people have cleared, heaped and trodden the snow. Positions are absolute x and z.

use super::fault::{Fault, MAX_COORDINATE, check_range, require};
use glam::DVec2;
use image::GrayImage;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The most points that a scene's zones and tracks may have together.
pub const MAX_SHAPING_POINTS: usize = 2_000_000;
/// The most pixels that its masks may have together.
pub const MAX_MASK_PIXELS: usize = 32 << 20;

/// These are metres.
const WIDTHS: RangeInclusive<f32> = 0.01..=1000.0;
const FEATHERS: RangeInclusive<f32> = 0.0..=1000.0;
const SNOW_SCALES: RangeInclusive<f32> = 0.0..=4.0;
const SPEEDS: RangeInclusive<f32> = 0.001..=1000.0;

/// A place where the snow is shallower or deeper. Where zones overlap, the later one wins.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    /// Where it is.
    pub area: Area,
    /// It shapes only the snow on surfaces between these two y. `None` is all.
    pub heights: Option<[f64; 2]>,
    /// Scales the depth, from 0 to 4.
    pub snow: f32,
    /// The width of its edge, in metres.
    pub feather: f32,
    /// Whether the snow that it takes away is heaped along its edges.
    pub banks: bool,
}

/// The outline of a [`Zone`].
#[derive(Clone, Debug, PartialEq)]
pub enum Area {
    /// A line with round ends. One point is a disc.
    Path {
        /// Along its middle.
        points: Vec<DVec2>,
        /// In metres.
        width: f32,
    },
    /// In either order. Where it crosses itself, what lies within an odd number of its edges is inside.
    Polygon(Vec<DVec2>),
    /// White is inside, black outside, and grey between.
    Mask {
        /// Its top left corner lies at the first of `corners`.
        image: Arc<GrayImage>,
        /// Two opposite corners of the rectangle that it covers.
        corners: [DVec2; 2],
    },
}

/// The marks of something that has passed.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// What has left it.
    pub kind: TrackKind,
    /// Along its middle, in the direction of travel.
    pub path: Vec<DVec2>,
    /// It lies on all surfaces between these two y. `None` is the lowest that takes snow.
    pub heights: Option<[f64; 2]>,
    /// `None` is whole at all times.
    pub growth: Option<Growth>,
}

/// What leaves a [`Track`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TrackKind {
    /// A print every 0.7 m, left and right in turn.
    Feet,
    /// Two ruts, 0.25 m wide and 1.5 m apart.
    Tyres,
    /// Two grooves, 0.07 m wide and 0.5 m apart.
    Sledge,
}

/// How a [`Track`] grows along its path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Growth {
    /// In seconds.
    pub start: f64,
    /// In metres a second.
    pub speed: f32,
}

impl Zone {
    /// Cleared, with an edge of 10 cm and no banks.
    pub fn new(area: Area) -> Self {
        Self { area, heights: None, snow: 0.0, feather: 0.1, banks: false }
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        match &self.area {
            Area::Path { points, width } => {
                check_points("path", points, 1)?;
                check_range("width", *width, WIDTHS)?;
            }
            Area::Polygon(points) => check_points("polygon", points, 3)?,
            Area::Mask { image, corners } => {
                check_points("area", corners, 2)?;
                let has_size = (corners[1] - corners[0]).abs().min_element() >= f64::from(*WIDTHS.start());
                require(has_size, "area", "must have a width and a length")?;
                require(image.width().min(image.height()) > 0, "mask", "has no pixels")?;
            }
        }
        check_heights(self.heights)?;
        check_range("snow", self.snow, SNOW_SCALES)?;
        check_range("feather", self.feather, FEATHERS)
    }
}

impl Area {
    /// Those of its path or polygon, or a mask's two corners.
    pub fn points(&self) -> &[DVec2] {
        match self {
            Self::Path { points, .. } | Self::Polygon(points) => points,
            Self::Mask { corners, .. } => corners,
        }
    }
}

impl Track {
    /// Whole, and on the lowest snow.
    pub fn new(kind: TrackKind, path: Vec<DVec2>) -> Self {
        Self { kind, path, heights: None, growth: None }
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        check_points("path", &self.path, 2)?;
        require(self.path.iter().any(|&point| point != self.path[0]), "path", "must have a length")?;
        if let Some(Growth { start, speed }) = self.growth {
            require(start.is_finite(), "start", "must be a number of seconds")?;
            check_range("speed", speed, SPEEDS)?;
        }
        check_heights(self.heights)
    }
}

impl TrackKind {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Feet, Self::Tyres, Self::Sledge];

    /// The name in scene files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Feet => "feet",
            Self::Tyres => "tyres",
            Self::Sledge => "sledge",
        }
    }
}

fn check_points(key: &'static str, points: &[DVec2], min_count: usize) -> Result<(), Fault> {
    let noun = if min_count == 1 { "point" } else { "points" };
    require(points.len() >= min_count, key, &format!("needs at least {min_count} {noun}"))?;
    let are_near = points.iter().all(|point| point.abs().cmple(DVec2::splat(MAX_COORDINATE)).all());
    require(are_near, key, "must have finite numbers within 1e10 m of zero")
}

fn check_heights(heights: Option<[f64; 2]>) -> Result<(), Fault> {
    require(heights.is_none_or(|[low, high]| low <= high), "heights", "must be two numbers, the lower first")
}
