//! One file's heights, laid on the map.

use super::grid::HeightGrid;
use super::raster::Raster;
use crate::place::MapFrame;
use crate::place::map::Rectangle;
use glam::{DMat2, DVec2, USizeVec2};

/// In metres. Over this distance, a projection is linear to a few centimetres.
const LATTICE_STEP: f64 = 1000.0;
/// A file's box on the map is found from so many steps along each side.
const STEPS_OF_BOUNDS: u32 = 16;
/// In metres. Samples that are closer or farther apart are a mistake.
const SPACINGS: std::ops::RangeInclusive<f64> = 1e-3..=1e6;

pub struct Layer {
    grid: HeightGrid,
    lattice: Lattice,
    pub bounds: Rectangle,
    /// The metres from one column to the next, and from one row to the next.
    pixel_size: DVec2,
}

impl Layer {
    /// `None` if `raster` is off the map. It has no voids.
    pub fn new(raster: Raster, frame: MapFrame) -> Option<Self> {
        let bounds = bounds_of(&raster, frame)?;
        let lattice = Lattice::new(bounds, |point| raster.pixel_of(frame.to_lat_lon(point)))?;
        let step = |axis| lattice.pixel_at(bounds.center() + axis) - lattice.pixel_at(bounds.center());
        let map_from_pixel = DMat2::from_cols(step(DVec2::X), step(DVec2::Y)).inverse();
        let pixel_size = DVec2::new(map_from_pixel.x_axis.length(), map_from_pixel.y_axis.length());
        let is_sound = SPACINGS.contains(&pixel_size.x) && SPACINGS.contains(&pixel_size.y);
        is_sound.then_some(Self { grid: raster.grid, lattice, bounds, pixel_size })
    }

    /// The side of a square as large as a pixel, in metres.
    pub fn spacing(&self) -> f64 {
        self.pixel_size.element_product().sqrt()
    }

    /// The pixel at `point`, and its distance in metres beyond the outermost samples: negative within them,
    /// and never less than the distance to the bounds.
    pub fn locate(&self, point: DVec2) -> (DVec2, f64) {
        let pixel = self.lattice.pixel_at(point);
        let beyond = (-pixel).max(pixel - self.grid.last_pixel()) * self.pixel_size;
        let distance = beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0);
        let to_bounds = self.bounds.distance_to(point);
        (pixel, if to_bounds > 0.0 { distance.max(to_bounds) } else { distance })
    }

    /// Each sample covers the pixel around it.
    pub fn covers(&self, point: DVec2) -> bool {
        let reach = self.pixel_size.length() / 2.0;
        self.bounds.distance_to(point) <= reach && self.locate(point).1 <= reach
    }

    pub fn height_at(&self, pixel: DVec2) -> f64 {
        self.grid.height_at(pixel)
    }
}

/// The box around the part of `raster` that is on the map.
fn bounds_of(raster: &Raster, frame: MapFrame) -> Option<Rectangle> {
    let whole_map = Rectangle::around([DVec2::ZERO]).grown(MapFrame::MAX_DISTANCE);
    let last = raster.grid.last_pixel();
    let fractions = (0..=STEPS_OF_BOUNDS).map(|step| f64::from(step) / f64::from(STEPS_OF_BOUNDS));
    let pixels = fractions.clone().flat_map(|y| fractions.clone().map(move |x| last * DVec2::new(x, y)));
    let points: Vec<_> = pixels.map(|pixel| frame.to_map(raster.to_lat_lon(pixel)?)).collect();

    // A file as large as a continent may have few of those points on the map, or none.
    let is_inside = |pixel: DVec2| pixel.cmpge(DVec2::ZERO).all() && pixel.cmple(last).all();
    if points.contains(&None) && raster.pixel_of(frame.origin).is_some_and(is_inside) {
        return Some(whole_map);
    }
    Some(Rectangle::around(points.into_iter().flatten())).filter(|bounds| !bounds.is_empty())
}

/// The pixels at evenly spaced points of the map. Interpolating them is much faster than projecting.
struct Lattice {
    corner: DVec2,
    /// Two or more each way.
    size: USizeVec2,
    pixels: Vec<DVec2>,
}

impl Lattice {
    fn new(bounds: Rectangle, project: impl Fn(DVec2) -> Option<DVec2>) -> Option<Self> {
        let corner = (bounds.min / LATTICE_STEP).floor() * LATTICE_STEP;
        let size = ((bounds.max - corner) / LATTICE_STEP).as_usizevec2() + 2;
        let indices = (0..size.y).flat_map(|y| (0..size.x).map(move |x| USizeVec2::new(x, y)));
        let pixels = indices.map(|index| project(corner + index.as_dvec2() * LATTICE_STEP));
        Some(Self { corner, size, pixels: pixels.collect::<Option<_>>()? })
    }

    /// Beyond the lattice, its outermost cells go on.
    fn pixel_at(&self, point: DVec2) -> DVec2 {
        let position = (point - self.corner) / LATTICE_STEP;
        let cell = position.as_usizevec2().min(self.size - 2);
        let fraction = position - cell.as_dvec2();
        let along_row = |row: usize| {
            let index = row * self.size.x + cell.x;
            self.pixels[index].lerp(self.pixels[index + 1], fraction.x)
        };
        along_row(cell.y).lerp(along_row(cell.y + 1), fraction.y)
    }
}
