//! Bounding volumes, and where on the Earth they are.

use super::schema::BoundingVolume;
use crate::place::{Site, earth_centred, geodetic};
use crate::scene::LatLon;
use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3Swizzles};
use std::f64::consts::{PI, TAU};

/// In metres. What is farther above or below the ellipsoid is not in Earth-centred coordinates.
const MAX_ALTITUDE: f64 = 10_000.0;
/// In metres. The corners of a larger volume say little of where its data is.
const MAX_OUTLINED_SIZE: f64 = 100_000.0;

/// The corners of the cube from -1 to 1.
fn cube_corners() -> impl Iterator<Item = DVec3> {
    (0..8).map(|index| DVec3::from([1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 })))
}

/// Whether something within `reach` of an Earth-centred point is near the ground.
pub fn is_on_earth(center: DVec3, reach: f64) -> bool {
    let (_, height) = geodetic(center);
    height.abs() <= MAX_ALTITUDE + reach
}

#[derive(Clone, Copy)]
pub enum Volume {
    /// Longitudes in x and latitudes in y, in radians.
    Region { south_west: DVec2, size: DVec2 },
    /// What makes it from the cube from -1 to 1.
    Box(DAffine3),
    /// It could be anywhere.
    Unknown,
}

impl Volume {
    /// A sphere becomes the box around it.
    pub fn new(source: &BoundingVolume, world_from_tile: &DAffine3) -> Self {
        if let Some(&[west, south, east, north, ..]) = source.region.as_deref() {
            let crosses_date_line = east < west;
            let width = if crosses_date_line { east - west + TAU } else { east - west };
            return Self::Region {
                south_west: DVec2::new(west, south),
                size: DVec2::new(width, north - south),
            };
        }
        let (center, half_axes) = match (source.oriented_box.as_deref(), source.sphere.as_deref()) {
            (Some([x, y, z, axes @ ..]), _) if axes.len() == 9 => {
                ([*x, *y, *z], DMat3::from_cols_slice(axes))
            }
            (_, Some(&[x, y, z, radius])) => ([x, y, z], DMat3::IDENTITY * radius),
            _ => return Self::Unknown,
        };
        Self::Box(*world_from_tile * DAffine3::from_mat3_translation(half_axes, center.into()))
    }

    /// The part that begins at `start` and has `share` of each side. Both go from 0 to 1.
    pub fn part(&self, start: DVec3, share: DVec3) -> Self {
        match *self {
            Self::Region { south_west, size } => {
                Self::Region { south_west: south_west + size * start.xy(), size: size * share.xy() }
            }
            Self::Box(whole) => {
                let center = 2.0 * start + share - 1.0;
                Self::Box(whole * DAffine3::from_translation(center) * DAffine3::from_scale(share))
            }
            Self::Unknown => Self::Unknown,
        }
    }

    /// Points around it on the Earth; none if it is not there.
    pub fn outline(&self) -> Vec<LatLon> {
        let (center, corners): (DVec3, Vec<DVec3>) = match *self {
            Self::Region { south_west, size } => {
                let at = |share: f64| earth_centred(lat_lon(south_west + size * share), 0.0);
                (at(0.5), vec![at(0.0), at(1.0)])
            }
            Self::Box(shape) => {
                (shape.translation, cube_corners().map(|corner| shape.transform_point3(corner)).collect())
            }
            Self::Unknown => return Vec::new(),
        };
        if !is_on_earth(center, 0.0) {
            return Vec::new();
        }
        let near_corners = corners.into_iter().filter(|corner| corner.distance(center) <= MAX_OUTLINED_SIZE);
        near_corners.chain([center]).map(|point| geodetic(point).0).collect()
    }

    /// Whether it is known to lie beyond the site's radius.
    pub fn is_outside(&self, site: &Site) -> bool {
        let origin = site.frame.origin;
        let from_origin = |point: DVec3| point - earth_centred(origin, 0.0);
        match *self {
            _ if site.radius.is_none() => false,
            Self::Region { south_west, size } => {
                let center = south_west + size / 2.0;
                let mut to_origin =
                    DVec2::new(origin.longitude, origin.latitude).map(f64::to_radians) - center;
                to_origin.x = (to_origin.x + PI).rem_euclid(TAU) - PI;
                let nearest = center + to_origin.min(size / 2.0).max(-size / 2.0);
                let distance = from_origin(earth_centred(lat_lon(nearest), 0.0)).length();
                !site.includes(DVec2::X * distance, 0.0)
            }
            Self::Box(shape) => {
                let half_diagonals = || cube_corners().map(|corner| shape.transform_vector3(corner));
                let map_from_earth = site.frame.rotation_at(origin);
                let on_map = |offset: DVec3| (map_from_earth * offset).xz();
                let reach = half_diagonals().map(DVec3::length).fold(0.0, f64::max);
                let reach_on_map = half_diagonals().map(|offset| on_map(offset).length()).fold(0.0, f64::max);
                is_on_earth(shape.translation, reach)
                    && !site.includes(on_map(from_origin(shape.translation)), reach_on_map)
            }
            Self::Unknown => false,
        }
    }
}

fn lat_lon(radians: DVec2) -> LatLon {
    LatLon { latitude: radians.y.to_degrees(), longitude: radians.x.to_degrees() }
}
