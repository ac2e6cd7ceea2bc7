//! Lays the Earth flat around an origin.

use crate::scene::LatLon;
use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

/// The ellipsoid of WGS 84, in metres.
const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const POLAR_RADIUS: f64 = 6_356_752.314_245;
const RADII: DVec3 = DVec3::new(EQUATORIAL_RADIUS, EQUATORIAL_RADIUS, POLAR_RADIUS);
const ECCENTRICITY_SQUARED: f64 = 1.0 - POLAR_RADIUS * POLAR_RADIUS / (EQUATORIAL_RADIUS * EQUATORIAL_RADIUS);

/// A map in metres, with +x east and +y (the scene's z) south: the ellipsoid as seen from straight above the
/// origin. Lengths on it are short by 0.01% at 100 km.
#[derive(Clone, Copy, Debug)]
pub struct MapFrame {
    pub origin: LatLon,
    /// The origin's Earth-centred position.
    center: DVec3,
    /// Turns Earth-centred directions to east, up and south at the origin.
    map_from_earth: DMat3,
}

impl MapFrame {
    /// In metres. The map ends here, where its lengths are short by 0.3%.
    pub const MAX_DISTANCE: f64 = 500_000.0;

    pub fn new(origin: LatLon) -> Self {
        Self { origin, center: earth_centred(origin, 0.0), map_from_earth: local_axes(origin).transpose() }
    }

    /// The x and z of `point`, unless it is off the map.
    pub fn to_map(self, point: LatLon) -> Option<DVec2> {
        let offset = earth_centred(point, 0.0) - self.center;
        (offset.length() <= Self::MAX_DISTANCE).then(|| (self.map_from_earth * offset).xz())
    }

    /// The point of the Earth at x and z, which must be on the map.
    pub fn to_lat_lon(self, point: DVec2) -> LatLon {
        let earth_from_map = self.map_from_earth.transpose();
        // Where the ellipsoid is a unit sphere, this is a ray down onto it.
        let start = (self.center + earth_from_map * DVec3::new(point.x, 0.0, point.y)) / RADII;
        let down = (-earth_from_map.y_axis / RADII).normalize();
        let to_closest = -start.dot(down);
        let half_chord = (1.0 - (start + down * to_closest).length_squared()).max(0.0).sqrt();
        geodetic((start + down * (to_closest - half_chord)) * RADII).0
    }

    /// Where an Earth-centred point is in the scene. Its y is its height above the ellipsoid.
    pub fn position_of(&self, earth_centred: DVec3) -> Option<DVec3> {
        let (point, height) = geodetic(earth_centred);
        self.to_map(point).map(|map| DVec3::new(map.x, height, map.y))
    }

    /// Turns Earth-centred directions at `point` into the scene's, so that what is upright there is +Y.
    pub fn rotation_at(&self, point: LatLon) -> DMat3 {
        let up = self.map_from_earth * local_axes(point).y_axis;
        DMat3::from_quat(glam::DQuat::from_rotation_arc(up, DVec3::Y)) * self.map_from_earth
    }
}

/// East, up and south at `point`, as Earth-centred directions.
fn local_axes(point: LatLon) -> DMat3 {
    let (sin_latitude, cos_latitude) = point.latitude.to_radians().sin_cos();
    let (sin_longitude, cos_longitude) = point.longitude.to_radians().sin_cos();
    let east = DVec3::new(-sin_longitude, cos_longitude, 0.0);
    let up = DVec3::new(cos_latitude * cos_longitude, cos_latitude * sin_longitude, sin_latitude);
    DMat3::from_cols(east, up, east.cross(up))
}

/// The ECEF coordinates (EPSG:4978) of what is `height` metres above the ellipsoid at `point`.
pub fn earth_centred(point: LatLon, height: f64) -> DVec3 {
    let up = local_axes(point).y_axis;
    let on_ellipsoid = RADII * RADII * up / (RADII * up).length();
    on_ellipsoid + up * height
}

/// The inverse of [`earth_centred`], by Bowring's formula (1976). Near the ground it is right to a micrometre.
pub fn geodetic(position: DVec3) -> (LatLon, f64) {
    let from_axis = position.xy().length();
    let (sin, cos) = (position.z * EQUATORIAL_RADIUS).atan2(from_axis * POLAR_RADIUS).sin_cos();
    let second_eccentricity_squared = ECCENTRICITY_SQUARED / (1.0 - ECCENTRICITY_SQUARED);
    let north = position.z + second_eccentricity_squared * POLAR_RADIUS * sin.powi(3);
    let out = from_axis - ECCENTRICITY_SQUARED * EQUATORIAL_RADIUS * cos.powi(3);
    let point = LatLon {
        latitude: north.atan2(out).to_degrees(),
        longitude: position.y.atan2(position.x).to_degrees(),
    };
    (point, (position - earth_centred(point, 0.0)).dot(local_axes(point).y_axis))
}

/// The middle of the box around `points`, also across the date line. It leaves out those that are off the map
/// around their median, such as a node at 0°, 0°.
pub fn middle_of(points: impl Iterator<Item = LatLon> + Clone) -> Option<LatLon> {
    const MAX_VOTERS: usize = 1001;
    let step = points.clone().count().div_ceil(MAX_VOTERS).max(1);
    let mut voters: Vec<LatLon> = points.clone().step_by(step).collect();
    voters.sort_by(|a, b| a.latitude.total_cmp(&b.latitude));
    let median = *voters.get(voters.len() / 2)?;

    let reach = (MapFrame::MAX_DISTANCE / EQUATORIAL_RADIUS).to_degrees();
    let reach = DVec2::new(reach, reach / median.latitude.to_radians().cos());
    let offset = |point: LatLon| {
        DVec2::new(point.latitude - median.latitude, within_half_turn(point.longitude - median.longitude))
    };
    let near = points.map(offset).filter(|offset| offset.abs().cmple(reach).all());
    let (low, high) = near.fold((DVec2::ZERO, DVec2::ZERO), |(low, high), it| (low.min(it), high.max(it)));
    let middle = low.midpoint(high);
    LatLon::new(median.latitude + middle.x, within_half_turn(median.longitude + middle.y))
}

pub(super) fn within_half_turn(degrees: f64) -> f64 {
    degrees - 360.0 * (degrees / 360.0).round()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minute_of_arc_has_its_textbook_length() {
        let frame = MapFrame::new(LatLon { latitude: 45.0, longitude: 7.0 });
        let north = frame.to_map(LatLon { latitude: 45.0 + 1.0 / 60.0, longitude: 7.0 }).unwrap();
        let east = frame.to_map(LatLon { latitude: 45.0, longitude: 7.0 + 1.0 / 60.0 }).unwrap();
        assert!(north.abs_diff_eq(DVec2::new(0.0, -111_132.0 / 60.0), 0.05), "{north}");
        assert!((east.x - 78_847.0 / 60.0).abs() < 0.05, "{east}");
    }

    #[test]
    fn the_map_and_the_earth_agree_both_ways() {
        for (latitude, longitude) in [(60.17, 24.94), (-33.9, 151.2), (0.0, 180.0), (89.99, -70.0)] {
            let frame = MapFrame::new(LatLon { latitude, longitude });
            for point in [DVec2::ZERO, DVec2::new(1500.0, -900.0), DVec2::new(-90_000.0, 200_000.0)] {
                let above = earth_centred(frame.to_lat_lon(point), 2500.0);
                let position = frame.position_of(above).unwrap();
                assert!(position.abs_diff_eq(DVec3::new(point.x, 2500.0, point.y), 1e-3), "{position}");
            }
        }
    }

    #[test]
    fn the_middle_crosses_the_date_line_and_ignores_null_island() {
        let points = [(-16.0, 179.9), (-16.2, -179.7), (-16.1, 179.95), (0.0, 0.0)];
        let middle = middle_of(points.iter().map(|&(latitude, longitude)| LatLon { latitude, longitude }));
        let middle = middle.unwrap();
        assert!((middle.latitude + 16.1).abs() + (middle.longitude + 179.9).abs() < 1e-9, "{middle:?}");
    }
}
