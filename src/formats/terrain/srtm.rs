//! Reads SRTM's tiles: a degree square of big-endian heights, from the north-west, placed by its name.

use super::height_or_void;
use crate::formats::report::{Checked, Within};
use crate::place::{Crs, HeightGrid, Raster};
use glam::{DAffine2, DVec2, USizeVec2};
use std::io::{Cursor, Read};

/// The samples along a side, at 3 and at 1 arc second. Neighbours share their edges.
const SIDES: [usize; 2] = [1201, 3601];
pub const WGS_84: u32 = 4326;

/// The first of `names` that names a tile counts. They are in lower case.
pub fn parse(bytes: &[u8], names: &[&str]) -> Checked<Raster> {
    let side = side_of(bytes.len() as u64)?;
    let south_west = names.iter().find_map(|name| corner_in(name));
    let south_west = south_west.ok_or("its name must say where it is, as N43E007.hgt does")?;
    let heights = bytes.as_chunks().0.iter().map(|&sample| height_or_void(i16::from_be_bytes(sample).into()));
    let step = DVec2::new(1.0, -1.0) / (side - 1) as f64;
    Ok(Raster {
        grid: HeightGrid { size: USizeVec2::splat(side), heights: heights.collect() },
        crs: Crs::from_epsg(WGS_84)?,
        is_geographic: true,
        coordinates_from_pixel: DAffine2::from_scale_angle_translation(step, 0.0, south_west + DVec2::Y),
    })
}

pub fn parse_zip(bytes: &[u8], zip_name: &str) -> Checked<Raster> {
    let corrupt = |error: &dyn std::error::Error| format!("the zip archive is truncated or corrupt: {error}");
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| corrupt(&error))?;
    let paths = archive.file_names_raw().map(|path| String::from_utf8_lossy(path).to_ascii_lowercase());
    let names = paths.map(|path| path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned());
    // macOS adds a hidden twin of each file.
    let is_tile = |name: &str| name.ends_with(".hgt") && !name.starts_with("._");
    let tiles: Vec<_> = names.enumerate().filter(|(_, name)| is_tile(name)).collect();
    let [(index, name)] = &tiles[..] else {
        return Err(format!("the zip archive holds {} .hgt files, not one; unpack it", tiles.len()));
    };

    let entry = archive.by_index(*index).map_err(|error| corrupt(&error))?;
    let length = entry.size();
    side_of(length).within(|| name)?;
    let mut unpacked = Vec::new();
    // One byte more reaches the checksum, or shows that the length is a lie.
    entry.take(length + 1).read_to_end(&mut unpacked).map_err(|error| corrupt(&error))?;
    if unpacked.len() as u64 != length {
        return Err(format!("{name} does not unpack to the {length} bytes that the archive declares"));
    }
    parse(&unpacked, &[name, zip_name])
}

fn side_of(length: u64) -> Checked<usize> {
    let length_of = |side: usize| (side * side * size_of::<i16>()) as u64;
    SIDES.into_iter().find(|&side| length_of(side) == length).ok_or_else(|| {
        let [coarse, fine] = SIDES.map(length_of);
        let verdict = if length < fine { "it is truncated, or no SRTM tile" } else { "it is too large" };
        format!("{verdict}: it has {length} bytes, and a tile has {coarse} or {fine}")
    })
}

/// The longitude and latitude that something like "n43e007" in `name` stands for.
fn corner_in(name: &str) -> Option<DVec2> {
    let degrees = |text: &[u8], [positive, negative]: [u8; 2]| {
        let (&letter, digits) = text.split_first()?;
        let number = f64::from(str::from_utf8(digits).ok()?.parse::<u8>().ok()?);
        (letter == positive).then_some(number).or((letter == negative).then_some(-number))
    };
    name.as_bytes().windows("n43e007".len()).find_map(|code| {
        let (latitude, longitude) = code.split_at("n43".len());
        let corner = DVec2::new(degrees(longitude, *b"ew")?, degrees(latitude, *b"ns")?);
        ((-180.0..180.0).contains(&corner.x) && (-90.0..90.0).contains(&corner.y)).then_some(corner)
    })
}
