//! A grid of heights with its place on the Earth.

use super::grid::HeightGrid;
use crate::place::Crs;
use crate::place::frame::within_half_turn;
use crate::scene::LatLon;
use glam::{DAffine2, DVec2};

pub struct Raster {
    pub grid: HeightGrid,
    pub crs: Crs,
    /// Whether the coordinates of `crs` are degrees.
    pub is_geographic: bool,
    pub coordinates_from_pixel: DAffine2,
}

impl Raster {
    pub fn middle(&self) -> Option<LatLon> {
        self.to_lat_lon(self.grid.last_pixel() / 2.0)
    }

    pub fn to_lat_lon(&self, pixel: DVec2) -> Option<LatLon> {
        let mut coordinates = self.coordinates_from_pixel.transform_point2(pixel);
        if self.is_geographic {
            coordinates.x = within_half_turn(coordinates.x);
        }
        self.crs.to_lat_lon(coordinates)
    }

    pub fn pixel_of(&self, point: LatLon) -> Option<DVec2> {
        let mut coordinates = self.crs.coordinates_of(point)?;
        // Columns go on across the date line.
        if self.is_geographic {
            let middle = self.coordinates_from_pixel.transform_point2(self.grid.last_pixel() / 2.0);
            coordinates.x = middle.x + within_half_turn(coordinates.x - middle.x);
        }
        Some(self.coordinates_from_pixel.inverse().transform_point2(coordinates)).filter(|it| it.is_finite())
    }
}
