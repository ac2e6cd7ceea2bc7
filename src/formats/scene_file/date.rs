//! `light.date`, which sets the sun once the scene's place is known.

use super::field::Field;
use crate::Result;
use crate::messages::refusal;
use crate::scene::{LatLon, Scene};
use glam::Vec3;
use toml_edit::Datetime;

pub const DATE: &str = "light.date";
/// The setting that a date sets.
pub const SUN: &str = "light.sun";

pub struct Date {
    /// With a day, a time and an offset.
    moment: Datetime,
    /// The line or the argument that gives it.
    written_at: String,
}

impl Date {
    /// `None` for `""`, which takes a date away.
    pub fn read(field: &Field) -> Result<Option<Self>> {
        if field.text() == Some("") {
            return Ok(None);
        }
        let expected = "a date and time with its offset from UTC, such as 2027-01-04T15:30:00+02:00";
        let moment = field.datetime().filter(|moment| moment.offset.is_some());
        Ok(Some(Self { moment: moment.ok_or_else(|| field.must_be(expected))?, written_at: field.place() }))
    }

    pub fn set_sun(&self, scene: &mut Scene) -> Result<()> {
        let failed = |cause: &str| refusal(format!("{}: {DATE} {cause}", self.written_at));
        let no_place = "needs a place: a model that has one, or `place.origin = [latitude, longitude]`";
        let place = scene.place.origin.ok_or_else(|| failed(no_place))?;
        let sun = toward_sun(self.moment, place).ok_or_else(|| failed("must be before the year 3000"))?;
        scene.settings.light.sun = sun;
        scene.recipe.sun_of_date = Some(sun);
        Ok(())
    }
}

/// Where the sun is seen, by NREL's Solar Position Algorithm (Reda and Andreas 2003).
#[cfg(feature = "places")]
fn toward_sun(moment: Datetime, place: LatLon) -> Option<Vec3> {
    use solar_positioning::time::JulianDate;
    use solar_positioning::{Location, RefractionCorrection, SolarPositions, delta_t};
    use toml_edit::Offset;
    const SECONDS_PER_DAY: f64 = 86_400.0;

    let (day, time) = (moment.date?, moment.time?);
    let offset_minutes = if let Offset::Custom { minutes } = moment.offset? { minutes } else { 0 };
    let minutes = 60.0 * f64::from(time.hour) + f64::from(time.minute) - f64::from(offset_minutes);
    let seconds = 60.0 * minutes + f64::from(time.second);
    let delta_t = delta_t::estimate_from_date(day.year.into(), day.month.into()).ok()?;
    let midnight =
        JulianDate::from_utc(day.year.into(), day.month.into(), day.day.into(), 0, 0, 0.0, delta_t);
    let instant = JulianDate::new(midnight.ok()?.julian_date() + seconds / SECONDS_PER_DAY, delta_t).ok()?;

    let location = Location { latitude: place.latitude, longitude: place.longitude };
    let refraction = Some(RefractionCorrection::standard());
    let sun = SolarPositions::new().at_from_julian(instant, location, 0.0, refraction).ok()?;
    // The azimuth runs from north through east.
    let (east, north) = sun.azimuth().to_radians().sin_cos();
    let (up, level) = sun.elevation_angle().to_radians().sin_cos();
    Some(glam::dvec3(east * level, up, -north * level).as_vec3())
}

/// Without the feature no scene has a place, so nothing asks.
#[cfg(not(feature = "places"))]
fn toward_sun(_: Datetime, _: LatLon) -> Option<Vec3> {
    None
}
