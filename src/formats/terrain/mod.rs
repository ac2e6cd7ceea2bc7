//! Reads the heights of the land from SRTM and GeoTIFF files.

use super::report::Checked;
use crate::place::{Elevation, MapFrame};
use crate::scene::LatLon;
use std::path::Path;

/// One file's heights, with its voids filled.
pub struct TerrainFile {}

impl TerrainFile {
    pub fn read(_path: &Path) -> Checked<Self> {
        Err("not built yet".into())
    }

    pub fn middle(&self) -> Option<LatLon> {
        None
    }
}

/// Lays `files` on the map. Where they overlap, the finest wins.
pub fn elevation(_files: Vec<TerrainFile>, _frame: MapFrame) -> Elevation {
    Elevation {}
}
