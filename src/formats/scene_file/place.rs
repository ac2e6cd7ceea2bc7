//! The `[place]` and `[terrain]` tables.

use super::field::Field;
use crate::Result;
use crate::scene::LatLon;
use std::path::PathBuf;

#[derive(Default, PartialEq)]
pub struct PlaceTable {
    pub origin: Option<LatLon>,
    /// In metres.
    pub radius: Option<f64>,
}

#[derive(PartialEq)]
pub enum Terrain {
    Files(Vec<PathBuf>),
    /// Endless level ground at this y.
    Level(f64),
}

impl PlaceTable {
    pub fn read(&mut self, table: &Field) -> Result<()> {
        for field in table.fields()? {
            match field.name {
                "origin" => {
                    let origin =
                        field.numbers().and_then(|[latitude, longitude]| LatLon::new(latitude, longitude));
                    let expected = "[latitude, longitude] in degrees, within ±90 and ±180";
                    self.origin = Some(origin.ok_or_else(|| field.must_be(expected))?);
                }
                "radius" => {
                    let is_allowed = |radius| (1.0..=500_000.0).contains(&radius);
                    self.radius = Some(field.number_where("from 1 to 500000 metres", is_allowed)?);
                }
                _ => return Err(field.unknown(["origin", "radius"])),
            }
        }
        Ok(())
    }
}

impl Terrain {
    /// `None` if the table is empty.
    pub fn read(table: &Field) -> Result<Option<Self>> {
        let mut terrain = None;
        for field in table.fields()? {
            let given = match field.name {
                "file" => Self::Files(field.paths()?),
                "level" => {
                    Self::Level(field.number_where("a y within 1e6 metres of zero", |y| y.abs() <= 1e6)?)
                }
                _ => return Err(field.unknown(["file", "level"])),
            };
            if terrain.replace(given).is_some() {
                return Err(field.error("the terrain has either a `file` or a `level`, not both"));
            }
        }
        Ok(terrain)
    }
}
