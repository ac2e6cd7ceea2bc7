//! Writes zones and tracks as tables.

use super::lists::{Entry, rewrite_list};
use super::paths::relative;
use crate::Result;
use crate::messages::refusal;
use crate::scene::{Area, Fault, Growth, MAX_COORDINATE, Shape, Track, Zone, pair_up};
use glam::DVec2;
use std::fmt::Display;
use std::path::Path;
use toml_edit::{DocumentMut, Item, Table};

const POINTS_PER_LINE: usize = 4;

/// Turns the document's shapes from `old` into `new`. The table of each that stays is left as it is.
/// Paths start from `folder`.
pub fn write_shapes(document: &mut DocumentMut, old: &[Shape], new: &[Shape], folder: &Path) -> Result<()> {
    for name in ["zone", "track"] {
        let of_list = |shapes: &[Shape]| -> Vec<Shape> {
            shapes.iter().filter(|shape| list_name(shape) == name).cloned().collect()
        };
        let (old, new) = (of_list(old), of_list(new));
        if old == new {
            continue;
        }
        let entry = |(shape, partner): (&Shape, Option<usize>)| match partner {
            Some(index) => Ok(Entry::Kept(index)),
            None => table_of(shape, folder).map(Entry::New),
        };
        let entries = new.iter().zip(pair_up(&new, &old)).map(entry).collect::<Result<_>>()?;
        rewrite_list(document, name, entries);
    }
    Ok(())
}

fn list_name(shape: &Shape) -> &'static str {
    match shape {
        Shape::Zone { .. } => "zone",
        Shape::Track(_) => "track",
    }
}

fn table_of(shape: &Shape, folder: &Path) -> Result<Table> {
    let table = match shape {
        Shape::Zone { zone, mask_file } => {
            zone_table(zone, mask_file.as_deref().map(|file| relative(file, folder)))
        }
        Shape::Track(track) => track_table(track),
    };
    table
        .map_err(|Fault { key, problem }| refusal(format!("not saved: {}.{key} {problem}", list_name(shape))))
}

fn zone_table(zone: &Zone, mask_path: Option<String>) -> std::result::Result<Table, Fault> {
    zone.check()?;
    let mut table = Table::new();
    match &zone.area {
        Area::Path { points, width } => {
            table["path"] = points_item(points);
            table["width"] = item(width);
        }
        Area::Polygon(points) => table["polygon"] = points_item(points),
        Area::Mask { corners: [first, second], .. } => {
            let problem = "was made in code and has no file; save it as a PNG, and load it from a [[zone]]";
            table["mask"] = mask_path.ok_or(Fault { key: "mask", problem: problem.into() })?.into();
            table["area"] = item(list_text(&[first.x, first.y, second.x, second.y]));
        }
    }
    add_heights(&mut table, zone.heights);
    let plain = Zone::new(Area::Polygon(Vec::new()));
    if zone.snow != plain.snow {
        table["snow"] = item(zone.snow);
    }
    if zone.feather != plain.feather {
        table["feather"] = item(zone.feather);
    }
    if zone.banks != plain.banks {
        table["banks"] = zone.banks.into();
    }
    Ok(table)
}

fn track_table(track: &Track) -> std::result::Result<Table, Fault> {
    track.check()?;
    let mut table = Table::new();
    table["kind"] = track.kind.name().into();
    table["path"] = points_item(&track.path);
    add_heights(&mut table, track.heights);
    if let Some(Growth { start, speed }) = track.growth {
        table["start"] = start.into();
        table["speed"] = item(speed);
    }
    Ok(table)
}

fn add_heights(table: &mut Table, heights: Option<[f64; 2]>) {
    if let Some(heights) = heights {
        // Code may leave one end open, with infinity.
        table["heights"] = item(list_text(&heights.map(|y| y.clamp(-MAX_COORDINATE, MAX_COORDINATE))));
    }
}

fn points_item(points: &[DVec2]) -> Item {
    let texts: Vec<String> = points.iter().map(|point| list_text(&point.to_array())).collect();
    let lines: Vec<String> = texts.chunks(POINTS_PER_LINE).map(|line| line.join(", ")).collect();
    match &lines[..] {
        [line] => item(format!("[{line}]")),
        _ => item(format!("[\n    {},\n]", lines.join(",\n    "))),
    }
}

fn list_text(numbers: &[f64]) -> String {
    let texts: Vec<String> = numbers.iter().map(f64::to_string).collect();
    format!("[{}]", texts.join(", "))
}

/// Rust prints the fewest digits that read back as the same number. In range, that is valid TOML.
fn item(text: impl Display) -> Item {
    text.to_string().parse().unwrap_or_default()
}
