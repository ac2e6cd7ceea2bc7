//! The heights of the land, from terrain files.

mod grid;
mod layer;
mod raster;
#[cfg(test)]
mod tests;
mod voids;

pub use grid::HeightGrid;
pub use layer::Layer;
pub use raster::Raster;

use super::map::Rectangle;
use glam::{DVec2, FloatExt};

/// Files whose spacings differ by less are equals, as are SRTM's tiles at different latitudes.
const MAX_RATIO_OF_EQUALS: f64 = 1.3;
/// Beyond its edge, a finer file gives way to a coarser one over so many samples of the coarser.
const BLEND_SAMPLES: f64 = 3.0;

pub struct Elevation {
    /// From the finest to the coarsest.
    mosaics: Vec<Mosaic>,
}

impl Elevation {
    pub fn new(mut layers: Vec<Layer>) -> Self {
        layers.sort_by(|a, b| a.spacing().total_cmp(&b.spacing()));
        let mut mosaics: Vec<Mosaic> = Vec::new();
        for layer in layers {
            match mosaics.last_mut() {
                Some(mosaic) if layer.spacing() < mosaic.spacing * MAX_RATIO_OF_EQUALS => {
                    mosaic.layers.push(layer)
                }
                _ => mosaics.push(Mosaic { spacing: layer.spacing(), layers: vec![layer] }),
            }
        }
        Self { mosaics }
    }

    /// The y of the land at x and z. It is smooth and finite everywhere: beyond the data, its edge goes on.
    pub fn height_at(&self, point: DVec2) -> f64 {
        let Some((finest, coarser)) = self.mosaics.split_first() else { return 0.0 };
        let (mut height, mut distance) = finest.height_and_distance(point);
        for mosaic in coarser {
            if distance == 0.0 {
                break;
            }
            let (coarse_height, coarse_distance) = mosaic.height_and_distance(point);
            let share = smoothstep((distance - coarse_distance) / (BLEND_SAMPLES * mosaic.spacing));
            height = height.lerp(coarse_height, share);
            distance = distance.lerp(coarse_distance, share);
        }
        height
    }

    /// The metres between the finest samples at `point`, or infinity beyond the data.
    pub fn spacing_at(&self, point: DVec2) -> f64 {
        self.layers().find(|layer| layer.covers(point)).map_or(f64::INFINITY, Layer::spacing)
    }

    /// A box on the map around each file's data, and the metres between its samples.
    pub fn extents(&self) -> Vec<(Rectangle, f64)> {
        self.layers().map(|layer| (layer.bounds, layer.spacing())).collect()
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.mosaics.iter().flat_map(|mosaic| &mosaic.layers)
    }
}

/// One or more files of about the same spacing.
struct Mosaic {
    layers: Vec<Layer>,
    spacing: f64,
}

impl Mosaic {
    /// The height, and how far `point` is beyond the data. The file that it is deepest in, or nearest to,
    /// gives the height. Those within a sample of that have a share, which closes the seams.
    fn height_and_distance(&self, point: DVec2) -> (f64, f64) {
        if let [layer] = &self.layers[..] {
            let (pixel, distance) = layer.locate(point);
            return (layer.height_at(pixel), distance.max(0.0));
        }
        let may_be_within = |layer: &Layer, reach: f64| layer.bounds.distance_to(point) <= reach.max(0.0);
        let nearest = self.layers.iter().fold(f64::INFINITY, |nearest, layer| {
            if may_be_within(layer, nearest) { nearest.min(layer.locate(point).1) } else { nearest }
        });
        let (mut sum, mut total_weight) = (0.0, 0.0);
        for layer in self.layers.iter().filter(|layer| may_be_within(layer, nearest + self.spacing)) {
            let (pixel, distance) = layer.locate(point);
            let weight = smoothstep(1.0 - (distance - nearest) / self.spacing);
            sum += weight * layer.height_at(pixel);
            total_weight += weight;
        }
        (sum / total_weight, nearest.max(0.0))
    }
}

fn smoothstep(fraction: f64) -> f64 {
    let t = fraction.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
