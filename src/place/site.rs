//! The two steps of loading a place. The origin depends on the files, so all are read before any is placed.

use super::frame::MapFrame;
use super::map::Map;
use crate::formats::report::Checked;
use crate::scene::{LatLon, Scene};
use glam::DVec2;

/// The part of the Earth that a scene shows.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub frame: MapFrame,
    /// In metres around the origin; `None` is all of the map.
    pub radius: Option<f64>,
}

impl Site {
    /// Whether a thing that reaches `reach` metres around `point` is wanted.
    pub fn includes(&self, point: DVec2, reach: f64) -> bool {
        self.radius.is_none_or(|radius| point.length() <= radius + reach)
    }
}

/// A file that has been read, but is not on the map yet.
pub trait PlaceFile: Send {
    /// The middle of its data, unless it names no place on the Earth.
    fn middle(&self) -> Option<LatLon>;

    /// Sets what it holds within the site upright around the site's origin.
    fn place(self: Box<Self>, site: &Site) -> Checked<Placed>;
}

pub enum Placed {
    /// Meshes at their own heights.
    Model(Box<Scene>),
    /// Outlines, from which a town is built once the ground is known.
    Map(Box<Map>),
}
