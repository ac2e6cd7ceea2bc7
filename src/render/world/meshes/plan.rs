//! Chooses the detail of each piece, for a world that does not fit its device.
//!
//! A piece needs the detail at which it errs by under a pixel, from where it is nearest to a camera. Which way the
//! camera looks does not count: shadows, snow and rays need what is behind it too, and so does its next turn.

use super::piece::PieceId;
use super::room::Room;
use crate::geometry::caps::Orientation;
use crate::geometry::packed::PackedPiece;
use crate::render::viewpoint::Viewpoint;
use crate::scene::Bounds;
use glam::Vec3;
use std::ops::Range;
use std::sync::Arc;

/// In metres. Where pixels are smaller, snow has a body and caps, which need the full detail.
const MIN_COARSE_PIXEL: f32 = 0.4;
/// In metres. A piece around the camera must be able to give way too.
const MIN_PIXEL: f32 = 1e-3;
/// The errors that are tried, in pixels: these powers of the step.
const ERROR_POWERS: Range<i32> = -32..160;
const ERROR_STEP: f32 = 1.189;
/// Of the room. The rest is for pieces that are there twice while they are swapped, and for gaps.
pub(super) const FILLED_SHARE: f64 = 0.85;

/// How much a pixel grows with each metre, where no camera says so: about as at 1080p.
const USUAL_PIXEL_GROWTH: f32 = 1e-3;

/// Where the world is seen from, or its snow is asked for. Positions are relative to the scene's origin.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lookout {
    /// A pixel grows by so much with each metre from there.
    Point { position: Vec3, pixel_growth: f32 },
    /// Of an orthographic camera. Pixels have one size within `radius` of its axis, and count as larger beyond.
    Beam { position: Vec3, direction: Vec3, radius: f32, pixel_size: f32 },
}

impl Lookout {
    /// For work that has no pixels, and needs all that is near.
    pub fn at(position: Vec3) -> Self {
        Self::Point { position, pixel_growth: USUAL_PIXEL_GROWTH }
    }

    pub(in crate::render) fn of_camera(camera: &Viewpoint) -> Self {
        let position = camera.eye.as_vec3();
        let pixel_size = camera.pixel_size.min_element() as f32;
        if !camera.is_orthographic() {
            return Self::Point { position, pixel_growth: pixel_size };
        }
        let to_top_left = camera.center.length();
        let to_bottom_right = (camera.size.as_dvec2() - camera.center).length();
        let radius = pixel_size * to_top_left.max(to_bottom_right) as f32;
        Self::Beam { position, direction: camera.forward().as_vec3(), radius, pixel_size }
    }

    fn pixel_size_on(&self, bounds: &Bounds) -> f32 {
        match *self {
            Self::Point { position, pixel_growth } => {
                let outside = (bounds.min - position).max(position - bounds.max).max(Vec3::ZERO);
                pixel_growth * outside.length()
            }
            Self::Beam { position, direction, radius, pixel_size } => {
                let from_axis = (bounds.center() - position).reject_from_normalized(direction).length();
                let outside = (from_axis - radius - bounds.half_size().length()).max(0.0);
                pixel_size + USUAL_PIXEL_GROWTH * outside
            }
        }
    }
}

/// A piece, and where it is.
pub(super) struct Candidate {
    pub id: PieceId,
    pub packed: Arc<PackedPiece>,
    pub caps: Vec<Orientation>,
    pub needs_full_detail: bool,
    /// Around all its instances.
    pub bounds: Bounds,
    /// The most that any of them enlarges it.
    pub scale: f32,
}

impl Candidate {
    /// The smallest that any of `lookouts` has on it.
    pub fn pixel_size(&self, lookouts: &[Lookout]) -> f32 {
        let sizes = lookouts.iter().map(|lookout| lookout.pixel_size_on(&self.bounds));
        sizes.filter(|_| !self.bounds.is_empty()).fold(f32::MAX, f32::min).max(MIN_PIXEL)
    }

    /// The coarsest whose error in the scene is within `allowed`.
    fn detail_within(&self, allowed: f32) -> usize {
        if self.needs_full_detail || allowed < MIN_COARSE_PIXEL {
            return 0;
        }
        self.packed.summary.detail_within(allowed / self.scale)
    }

    pub fn room_at(&self, detail: usize) -> Room {
        Room::of(&self.packed.summary.details[detail])
    }
}

pub(super) struct Plan {
    /// For each candidate.
    pub details: Vec<usize>,
    /// Some piece errs by more than a pixel.
    pub lowers_detail: bool,
}

impl Plan {
    /// All pieces get the same error in pixels: the least with which they fit. `pixel_sizes` has one for each.
    pub fn new(candidates: &[Candidate], pixel_sizes: &[f32], room: Room) -> Self {
        let details_at = |power: i32| {
            let pixels = ERROR_STEP.powi(power);
            candidates
                .iter()
                .zip(pixel_sizes)
                .map(move |(candidate, size)| candidate.detail_within(pixels * size))
        };
        let fits = |power: i32| {
            let needed =
                candidates.iter().zip(details_at(power)).map(|(candidate, detail)| candidate.room_at(detail));
            room.times(FILLED_SHARE).holds(needed.sum())
        };
        let powers: Vec<i32> = ERROR_POWERS.collect();
        let power = ERROR_POWERS.start + powers.partition_point(|&power| !fits(power)) as i32;
        Self { details: details_at(power).collect(), lowers_detail: power > 0 }
    }
}
