//! Coordinate reference systems, such as national grids.

use super::epsg;
use super::frame::geodetic;
use crate::formats::report::Checked;
use crate::messages::shortened;
use crate::scene::LatLon;
use glam::{DVec2, DVec3, Vec2Swizzles, Vec3Swizzles};
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;

const WGS_84: &str = "+proj=longlat +datum=WGS84";

/// Names without an EPSG code: OGC's for WGS 84, and those of the German surveys.
const OTHER_NAMES: [(&str, u32); 7] = [
    ("CRS84", 4326),
    ("ETRS89_UTM32", 25832),
    ("ETRS89_UTM33", 25833),
    ("DHDN_3GK2", 31466),
    ("DHDN_3GK3", 31467),
    ("DHDN_3GK4", 31468),
    ("DHDN_3GK5", 31469),
];

/// No grid reaches farther from its central meridian than this, in metres.
const TRANSVERSE_MERCATOR_REACH: f64 = 700_000.0;
const CONIC_REACH: f64 = 4_000_000.0;

/// Its coordinates are east and then north, in its own units; degrees if it is geographic.
pub struct Crs {
    code: u32,
    own: Proj,
    wgs_84: Proj,
    /// In metres.
    height_unit: f64,
}

/// Which way round a file has its first two coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AxisOrder {
    EastFirst,
    NorthFirst,
}

impl Crs {
    pub fn from_epsg(code: u32) -> Checked<Self> {
        let unknown = || format!("EPSG:{code} is not a known reference system");
        let definition = epsg::definition(code).ok_or_else(unknown)?;
        let parse = |text| Proj::from_proj_string(text).map_err(|error| format!("{}: {error}", unknown()));
        let own = parse(&definition)?;
        // A grid in feet has its heights in feet too, unless it says otherwise.
        let has_own_height_unit = own.is_latlong() || definition.contains("+vunits=");
        let height_unit = if has_own_height_unit { own.vto_meter() } else { own.to_meter() };
        Ok(Self { code, own, wgs_84: parse(WGS_84)?, height_unit })
    }

    /// Reads `EPSG:7415`, or an OGC URN or URL. A second code, as in `EPSG:2263+5703`, is that of the heights.
    pub fn from_name(name: &str) -> Checked<Self> {
        let upper_case = name.to_uppercase();
        if let Some(&(_, code)) = OTHER_NAMES.iter().find(|(other, _)| upper_case.contains(other)) {
            return Self::from_epsg(code);
        }
        let mut codes = upper_case.split([',', '+', '&']).filter_map(epsg_code);
        let unknown = || format!("{:?} is not a known reference system; give an EPSG code", shortened(name));
        let mut crs = Self::from_epsg(codes.next().ok_or_else(unknown)?)?;
        if let Some(vertical) = codes.next() {
            crs.height_unit = epsg::height_unit(vertical);
        }
        Ok(crs)
    }

    pub fn is_geographic(&self) -> bool {
        self.own.is_latlong()
    }

    pub fn to_lat_lon(&self, point: DVec2) -> Option<LatLon> {
        if !point.is_finite() {
            return None;
        }
        let point = if self.own.is_latlong() { point.map(f64::to_radians) } else { point };
        let (longitude, latitude) = transform_xy(&self.own, &self.wgs_84, point.x, point.y).ok()?;
        LatLon::new(latitude.to_degrees(), longitude.to_degrees())
    }

    pub fn coordinates_of(&self, point: LatLon) -> Option<DVec2> {
        let [longitude, latitude] = [point.longitude, point.latitude].map(f64::to_radians);
        let point = DVec2::from(transform_xy(&self.wgs_84, &self.own, longitude, latitude).ok()?);
        Some(if self.own.is_latlong() { point.map(f64::to_degrees) } else { point })
    }

    /// Where a point in space is, and its height in metres.
    pub fn locate(&self, point: DVec3) -> Option<(LatLon, f64)> {
        if self.own.is_geocent() {
            return point.is_finite().then(|| geodetic(point));
        }
        Some((self.to_lat_lon(point.xy())?, point.z * self.height_unit))
    }

    /// Files do not keep to the order that their system defines, so this goes by one of their points.
    /// `None` if it makes sense both ways round, and both are in use.
    pub fn axis_order(&self, point: DVec2) -> Option<AxisOrder> {
        let both_are_usual = self.is_geographic() || epsg::is_japanese_grid(self.code);
        match (self.reaches(point), self.reaches(point.yx())) {
            (false, true) => Some(AxisOrder::NorthFirst),
            (true, true) if both_are_usual => None,
            _ => Some(AxisOrder::EastFirst),
        }
    }

    fn reaches(&self, point: DVec2) -> bool {
        let from_meridian = (point.x * self.own.to_meter() - self.own.false_easting()).abs();
        match self.own.projname() {
            "tmerc" | "utm" => from_meridian <= TRANSVERSE_MERCATOR_REACH,
            "lcc" => from_meridian <= CONIC_REACH,
            _ => !self.is_geographic() || LatLon::new(point.y, point.x).is_some(),
        }
    }
}

/// The number at the end of a name from EPSG, or a number alone.
fn epsg_code(name: &str) -> Option<u32> {
    let name = name.trim().trim_end_matches('/');
    let authority = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_from_epsg = authority.is_empty() || authority.contains("EPSG");
    name[authority.len()..].parse().ok().filter(|_| is_from_epsg)
}
