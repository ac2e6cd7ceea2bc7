//! Lamps: lights that are points, and shine all round or in a cone.

use super::fault::{Fault, MAX_COORDINATE, check_range, require};
use glam::{DAffine3, DVec3, Vec3};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// The most lamps that a scene may hold.
pub const MAX_LAMPS: usize = 8_000_000;

/// In candela. The brightest searchlights have about this much.
const INTENSITIES: RangeInclusive<f32> = 0.0..=1e9;
const COLOR_CHANNELS: RangeInclusive<f32> = 0.0..=100.0;
/// In metres.
const RADII: RangeInclusive<f32> = 0.0..=1000.0;
/// In degrees.
const SPOT_ANGLES: RangeInclusive<f32> = 0.01..=180.0;
/// A spot's inner angle over its outer one, where none is given.
const DEFAULT_INNER_SHARE: f32 = 0.8;

/// A point that gives light. It has no shape of its own to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// In absolute coordinates.
    pub position: DVec3,
    /// In candela.
    pub intensity: f32,
    /// Linear RGB; multiplies `intensity`.
    pub color: Vec3,
    /// `None` shines all round.
    pub spot: Option<Spot>,
    /// Of its housing, in metres. Nothing within it shadows the lamp.
    pub radius: f32,
    /// Whether it is off by day, and comes on at dusk.
    pub night_only: bool,
}

/// The cone that a [`Lamp`] shines in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The cone's axis, away from the lamp. It may have any length but zero.
    pub direction: Vec3,
    /// No light goes beyond this many degrees from the axis.
    pub angle: f32,
    /// The light is full within this many degrees from the axis.
    pub inner_angle: f32,
}

impl Lamp {
    /// White, all round and always on, with `intensity` candela.
    pub fn new(position: impl Into<DVec3>, intensity: f32) -> Self {
        let position = position.into();
        Self { position, intensity, color: Vec3::ONE, spot: None, radius: 0.0, night_only: false }
    }

    /// The lamp of a model that is moved, turned and evenly scaled. As in glTF, its intensity stays.
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        let scale = transform.matrix3.x_axis.length();
        let turned = |direction: Vec3| (transform.transform_vector3(direction.as_dvec3()) / scale).as_vec3();
        Self {
            position: transform.transform_point3(self.position),
            spot: self.spot.map(|spot| Spot { direction: turned(spot.direction), ..spot }),
            radius: (f64::from(self.radius) * scale).min(f64::from(*RADII.end())) as f32,
            ..*self
        }
    }

    /// Each of `unwanted` takes one lamp that equals it out of `lamps`, if there is any.
    pub(crate) fn all_but(lamps: &[Self], unwanted: &[Self]) -> Vec<Self> {
        let place_of = |lamp: &Self| lamp.position.to_array().map(f64::to_bits);
        let mut by_place: FxHashMap<_, Vec<&Self>> = FxHashMap::default();
        unwanted.iter().for_each(|lamp| by_place.entry(place_of(lamp)).or_default().push(lamp));
        let mut take_match = |lamp: &Self| {
            let there = by_place.get_mut(&place_of(lamp))?;
            Some(there.swap_remove(there.iter().rposition(|&other| other == lamp)?))
        };
        lamps.iter().copied().filter(|lamp| take_match(lamp).is_none()).collect()
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        let is_near = self.position.abs().cmple(DVec3::splat(MAX_COORDINATE)).all();
        require(is_near, "position", "must have finite numbers within 1e10 m of zero")?;
        check_range("intensity", self.intensity, INTENSITIES)?;
        for channel in self.color.to_array() {
            check_range("color", channel, COLOR_CHANNELS)?;
        }
        check_range("radius", self.radius, RADII)?;
        self.spot.as_ref().map_or(Ok(()), Spot::check)
    }
}

impl Spot {
    /// A cone of `angle` degrees from its axis, whose light fades over the last fifth of that.
    pub fn new(direction: Vec3, angle: f32) -> Self {
        Self { direction, angle, inner_angle: angle * DEFAULT_INNER_SHARE }
    }

    fn check(&self) -> Result<(), Fault> {
        require(self.direction.try_normalize().is_some(), "direction", "must be finite and not zero")?;
        check_range("angle", self.angle, SPOT_ANGLES)?;
        check_range("inner_angle", self.inner_angle, 0.0..=self.angle)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unwanted_lamps_go_once_each_whatever_has_become_of_the_others() {
        let [a, b, c] = [1.0, 2.0, 3.0].map(|x| Lamp::new([x, 0.0, 0.0], 10.0));
        let dimmed_a = Lamp { intensity: 5.0, ..a };
        assert_eq!(Lamp::all_but(&[c, dimmed_a, b, c], &[a, b, c]), [dimmed_a, c]);
    }
}
