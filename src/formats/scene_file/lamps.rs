//! `[[lamp]]` tables.

use super::field::Field;
use super::keys::{Keys, read_number};
use crate::Result;
use crate::scene::{Lamp, Spot};
use crate::settings::Kind;

const KEYS: [&str; 8] =
    ["position", "intensity", "color", "direction", "angle", "inner_angle", "radius", "night_only"];
/// Any of these makes a lamp a spot.
const SPOT_KEYS: [&str; 3] = ["direction", "angle", "inner_angle"];

pub fn read_lamps(list: &Field) -> Result<Vec<Lamp>> {
    list.tables().into_iter().map(read_lamp).collect()
}

fn read_lamp(table: Field) -> Result<Lamp> {
    let keys = Keys::of(table, &KEYS)?;
    let position = keys.required("position")?.point()?;
    let intensity = read_number(keys.required("intensity")?)?;
    let mut lamp = Lamp::new(position, intensity);
    lamp.color = keys.optional("color", |field| field.vector(Kind::Color))?.unwrap_or(lamp.color);
    lamp.spot = read_spot(&keys)?;
    lamp.radius = keys.optional("radius", read_number)?.unwrap_or(lamp.radius);
    lamp.night_only = keys.optional("night_only", Field::boolean)?.unwrap_or(lamp.night_only);
    lamp.check().map_err(|fault| keys.refusal(fault))?;
    Ok(lamp)
}

fn read_spot(keys: &Keys) -> Result<Option<Spot>> {
    let Some(given) = SPOT_KEYS.into_iter().find_map(|name| keys.get(name)) else { return Ok(None) };
    let direction = keys.companion(given, "direction")?.vector(Kind::Direction)?;
    let angle = read_number(keys.companion(given, "angle")?)?;
    let mut spot = Spot::new(direction, angle);
    spot.inner_angle = keys.optional("inner_angle", read_number)?.unwrap_or(spot.inner_angle);
    Ok(Some(spot))
}
