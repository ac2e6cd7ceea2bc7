//! Reads the heights of the land from SRTM and GeoTIFF files.

mod geo_keys;
mod geotiff;
mod srtm;
#[cfg(test)]
mod tests;

use super::report::{Checked, warn_once};
use super::uri::read_file;
use crate::place::{Elevation, Layer, MapFrame, Raster};
use crate::scene::LatLon;
use glam::DVec2;
use std::path::{Path, PathBuf};

/// In metres, from the deepest sea to the highest mountain. Writers mark voids with values beyond.
const HEIGHTS_ON_EARTH: std::ops::RangeInclusive<f64> = -11_500.0..=9000.0;

/// One file's heights, with its voids filled.
pub struct TerrainFile {
    raster: Raster,
    path: PathBuf,
}

impl TerrainFile {
    pub fn read(path: &Path) -> Checked<Self> {
        let bytes = read_file(path, None)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let mut raster = match bytes[..] {
            [] => return Err("the file is empty".into()),
            [b'I', b'I', ..] | [b'M', b'M', ..] => geotiff::parse(&bytes)?,
            [b'P', b'K', ..] => srtm::parse_zip(&bytes, &name)?,
            _ if name.contains(".hgt") && !name.ends_with(".gz") => srtm::parse(&bytes, &[&name])?,
            _ => return Err("this is not terrain: it is neither GeoTIFF, .hgt nor .hgt.zip".into()),
        };
        if raster.middle().is_none() {
            return Err("its coordinates are not on the Earth in its reference system".into());
        }
        if raster.grid.heights.iter().all(|height| height.is_nan()) {
            return Err("it has no heights: every sample is a void".into());
        }
        raster.grid.fill_voids();
        Ok(Self { raster, path: path.into() })
    }

    pub fn middle(&self) -> Option<LatLon> {
        self.raster.middle()
    }
}

/// Lays `files` on the map. Where they overlap, the finest wins.
pub fn elevation(files: Vec<TerrainFile>, frame: MapFrame) -> Elevation {
    let mut layers = Vec::new();
    let mut first_path = None;
    for TerrainFile { raster, path } in files {
        match Layer::new(raster, frame) {
            Some(layer) => {
                layers.push(layer);
                first_path.get_or_insert(path);
            }
            None => {
                let kilometres = MapFrame::MAX_DISTANCE / 1000.0;
                warn_once(
                    Some(&path),
                    [format!("it is left out, as it is not within {kilometres} km of the origin")],
                );
            }
        }
    }
    if first_path.is_some() && !layers.iter().any(|layer| layer.covers(DVec2::ZERO)) {
        let LatLon { latitude, longitude } = frame.origin;
        let message =
            format!("no terrain covers the origin [{latitude:.5}, {longitude:.5}], so its edge goes on");
        warn_once(first_path.as_deref(), [message]);
    }
    Elevation::new(layers)
}

/// A sample of the grid: NaN unless `metres` is a height on the Earth.
fn height_or_void(metres: f64) -> f32 {
    if HEIGHTS_ON_EARTH.contains(&metres) { metres as f32 } else { f32::NAN }
}
