//! Reads OpenStreetMap files. A reader gives elements, which are assembled into features and then set on the
//! map. GeoJSON shares the features and the meaning of tags.

mod blocks;
mod buildings;
mod chains;
mod colors;
mod cutting;
mod elements;
pub(super) mod features;
mod gzip;
pub(super) mod meaning;
mod multipolygons;
mod pbf;
mod placing;
mod roads;
pub(super) mod tags;
#[cfg(test)]
pub(super) mod tests;
mod values;
mod xml;

use super::report::Checked;
use super::uri::read_file;
use crate::place::PlaceFile;
use elements::Elements;
use std::io::BufReader;
use std::path::Path;

pub const CREDIT: &str = "© OpenStreetMap contributors";

/// Packed data may grow so many times, and by the allowance. Real maps grow 2 to 20 times, and bombs 1000.
const MAX_GROWTH: u64 = 100;
const GROWTH_ALLOWANCE_BYTES: u64 = 16 << 20;

pub fn read_pbf(path: &Path) -> Checked<Box<dyn PlaceFile>> {
    assemble(pbf::parse(&read_file(path, None)?)?, path)
}

pub fn read_xml(path: &Path) -> Checked<Box<dyn PlaceFile>> {
    // This refuses what is not a regular file.
    read_file(path, Some(0))?;
    let file = std::fs::File::open(path).map_err(|error| format!("cannot read the file: {error}"))?;
    assemble(xml::parse(BufReader::new(file))?, path)
}

pub fn read_gzipped_xml(path: &Path) -> Checked<Box<dyn PlaceFile>> {
    let packed = read_file(path, None)?;
    // Some browsers unpack a download, and keep its name.
    if !packed.starts_with(&gzip::MAGIC) {
        return read_xml(path);
    }
    assemble(xml::parse(BufReader::new(gzip::Unpacker::new(&packed)))?, path)
}

fn assemble(elements: Elements, path: &Path) -> Checked<Box<dyn PlaceFile>> {
    elements.into_features()?.into_file(path, CREDIT)
}

fn check_growth(packed_bytes: u64, unpacked_bytes: u64) -> Checked<()> {
    if unpacked_bytes > GROWTH_ALLOWANCE_BYTES + MAX_GROWTH * packed_bytes {
        return Err(format!(
            "it unpacks to more than the limit of {MAX_GROWTH} times its size, as a bomb does"
        ));
    }
    Ok(())
}
