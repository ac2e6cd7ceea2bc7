//! `[[zone]]` and `[[track]]` tables.

use super::field::Field;
use super::keys::{Keys, read_number};
use super::masks::Masks;
use crate::Result;
use crate::messages::{shortened, suggestion};
use crate::scene::{Area, Growth, MAX_COORDINATE, MAX_SHAPING_POINTS, Shape, Track, TrackKind, Zone};
use glam::dvec2;
use std::path::PathBuf;

const ZONE_KEYS: [&str; 9] =
    ["path", "width", "polygon", "mask", "area", "heights", "snow", "feather", "banks"];
const TRACK_KEYS: [&str; 5] = ["kind", "path", "heights", "start", "speed"];
/// A zone has one of these.
const OUTLINE_KEYS: [&str; 3] = ["path", "polygon", "mask"];
/// The keys that go with one kind of outline, and that outline.
const COMPANION_KEYS: [(&str, &str); 2] = [("width", "path"), ("area", "mask")];

/// The zones and tracks of a scene file.
#[derive(Default)]
pub struct Shapes {
    /// One for each table, in the file's order within each kind.
    pub list: Vec<Shape>,
    pub masks: Masks,
    point_count: usize,
}

impl Shapes {
    pub fn read_zones(&mut self, list: &Field) -> Result<()> {
        for table in list.tables() {
            let keys = Keys::of(table, &ZONE_KEYS)?;
            let outline = outline_of(&keys)?;
            let (area, mask_file) = self.read_area(&keys, outline)?;
            let zone = read_zone(&keys, area)?;
            self.add(Shape::Zone { zone, mask_file }, outline)?;
        }
        Ok(())
    }

    pub fn read_tracks(&mut self, list: &Field) -> Result<()> {
        for table in list.tables() {
            let keys = Keys::of(table, &TRACK_KEYS)?;
            let kind = read_kind(keys.required("kind")?)?;
            let path = keys.required("path")?;
            let track = Track {
                kind,
                path: path.points()?,
                heights: keys.optional("heights", read_heights)?,
                growth: read_growth(&keys)?,
            };
            track.check().map_err(|fault| keys.refusal(fault))?;
            self.add(Shape::Track(track), path)?;
        }
        Ok(())
    }

    /// A mask comes with its file.
    fn read_area(&mut self, keys: &Keys, outline: &Field) -> Result<(Area, Option<PathBuf>)> {
        match outline.name {
            "path" => {
                let width = read_number(keys.companion(outline, "width")?)?;
                Ok((Area::Path { points: outline.points()?, width }, None))
            }
            "polygon" => Ok((Area::Polygon(outline.points()?), None)),
            _ => {
                let area = keys.companion(outline, "area")?;
                let [x0, z0, x1, z1] = area.numbers().ok_or_else(|| area.must_be("[x0, z0, x1, z1]"))?;
                let (image, file) = self.masks.read(outline)?;
                Ok((Area::Mask { image, corners: [dvec2(x0, z0), dvec2(x1, z1)] }, Some(file)))
            }
        }
    }

    fn add(&mut self, shape: Shape, outline: &Field) -> Result<()> {
        self.point_count += shape.points().len();
        if self.point_count > MAX_SHAPING_POINTS {
            let limit = format!("all zones and tracks together may have {MAX_SHAPING_POINTS} points");
            return Err(outline.error(format!("{}: {limit}", outline.key)));
        }
        self.list.push(shape);
        Ok(())
    }
}

fn outline_of<'k, 'a>(keys: &'k Keys<'a>) -> Result<&'k Field<'a>> {
    let mut outlines = keys.fields.iter().filter(|field| OUTLINE_KEYS.contains(&field.name));
    let outline =
        outlines.next().ok_or_else(|| keys.table.error("this zone has no `path`, `polygon` or `mask`"))?;
    if let Some(second) = outlines.next() {
        let cause = format!("this zone already has a `{}`; give each its own [[zone]]", outline.name);
        return Err(second.error(format!("{}: {cause}", second.key)));
    }
    for (name, owner) in COMPANION_KEYS {
        if let Some(stray) = keys.get(name).filter(|_| outline.name != owner) {
            return Err(stray.error(format!("{} goes with a `{owner}`, not a `{}`", stray.key, outline.name)));
        }
    }
    Ok(outline)
}

fn read_zone(keys: &Keys, area: Area) -> Result<Zone> {
    let mut zone = Zone::new(area);
    zone.heights = keys.optional("heights", read_heights)?;
    zone.snow = keys.optional("snow", read_number)?.unwrap_or(zone.snow);
    zone.feather = keys.optional("feather", read_number)?.unwrap_or(zone.feather);
    zone.banks = keys.optional("banks", Field::boolean)?.unwrap_or(zone.banks);
    zone.check().map_err(|fault| keys.refusal(fault))?;
    Ok(zone)
}

fn read_kind(field: &Field) -> Result<TrackKind> {
    let name = field.text().ok_or_else(|| field.must_be("\"feet\", \"tyres\" or \"sledge\""))?;
    TrackKind::ALL.into_iter().find(|kind| kind.name() == name).ok_or_else(|| {
        let hint = suggestion(name, TrackKind::ALL.map(TrackKind::name));
        field.error(format!("{}: there is no kind {:?}; {hint}", field.key, shortened(name)))
    })
}

fn read_growth(keys: &Keys) -> Result<Option<Growth>> {
    let Some(start) = keys.get("start") else {
        return Ok(keys.optional("speed", read_number)?.map(|speed| Growth { start: 0.0, speed }));
    };
    Ok(Some(Growth {
        start: start.number().ok_or_else(|| start.must_be("a number of seconds"))?,
        speed: read_number(keys.companion(start, "speed")?)?,
    }))
}

fn read_heights(field: &Field) -> Result<[f64; 2]> {
    let heights = field.numbers().filter(|heights| heights.iter().all(|y| y.abs() <= MAX_COORDINATE));
    heights.ok_or_else(|| field.must_be(format!("[low, high] within {MAX_COORDINATE:e} metres of zero")))
}
