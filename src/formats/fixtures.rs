//! The writers of tests/places, for the unit tests of the readers.

// Each kind of test uses a part of them.
#![allow(dead_code)]

#[path = "../../tests/places/pbf_writer.rs"]
pub mod pbf_writer;
#[path = "../../tests/places/tiff_writer.rs"]
pub mod tiff_writer;
#[path = "../../tests/places/writers.rs"]
pub mod writers;

use super::report::Checked;
use crate::place::MapFrame;
use crate::scene::LatLon;
use std::path::Path;

/// The map on which the writers' x and z are given.
pub fn frame() -> MapFrame {
    let [latitude, longitude] = writers::ORIGIN;
    MapFrame::new(LatLon { latitude, longitude })
}

/// What `read` makes of a file with this name and these contents.
pub fn read_as<T>(name: &str, contents: impl AsRef<[u8]>, read: fn(&Path) -> Checked<T>) -> T {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), contents).unwrap();
    read(&folder.path().join(name)).unwrap()
}
