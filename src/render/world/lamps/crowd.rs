//! Keeps a crowd of lamps affordable: it merges those that huddle, and ends each lamp's light where others outshine it.

use crate::glsl::LampRow;
use crate::render::light::luminance;
use crate::scene::{Lamp, Spot};
use glam::{DVec3, IVec3, Vec3};
use half::f16;
use rayon::prelude::*;

/// So few lamps all reach everywhere.
const MAX_UNCROWDED: usize = 48;
/// Lamps that shine all round are merged where more than so many stand in a cube of this side, in metres.
const MAX_IN_CUBE: usize = 2;
const CUBE_SIDE: f64 = 1.5;
/// Ranges are chosen so that about this many lamps reach a typical one.
const LAMPS_IN_RANGE: usize = 11;
/// The typical lamp is the median of so many.
const SAMPLED_LAMPS: usize = 33;

/// Their positions are relative to `origin`.
pub(super) fn rows_of(lamps: &[Lamp], origin: DVec3) -> Vec<LampRow> {
    let mut lamps: Vec<&Lamp> = lamps.iter().filter(|lamp| strength(lamp) > 0.0).collect();
    if lamps.len() <= MAX_UNCROWDED {
        return lamps.iter().map(|lamp| row_of(lamp, origin)).collect();
    }
    let cube_of = |lamp: &Lamp| {
        let cube: IVec3 = ((lamp.position - origin) / CUBE_SIDE).floor().as_ivec3();
        (cube.to_array(), lamp.spot.is_some(), lamp.night_only)
    };
    lamps.par_sort_by_cached_key(|lamp| cube_of(lamp));
    let mut rows = Vec::with_capacity(lamps.len());
    for huddle in lamps.chunk_by(|a, b| cube_of(a) == cube_of(b)) {
        if huddle.len() > MAX_IN_CUBE && huddle[0].spot.is_none() {
            rows.push(row_of(&merge(huddle), origin));
        } else {
            rows.extend(huddle.iter().map(|lamp| row_of(lamp, origin)));
        }
    }
    if rows.len() > MAX_UNCROWDED {
        let faintest = faintest_light(&rows);
        rows.iter_mut().for_each(|row| row.per_range_squared = faintest / luminance(row.intensity));
    }
    rows
}

fn strength(lamp: &Lamp) -> f32 {
    luminance(lamp.color) * lamp.intensity
}

/// One lamp in their middle, whose housing holds them all.
fn merge(lamps: &[&Lamp]) -> Lamp {
    let total: f64 = lamps.iter().map(|lamp| f64::from(strength(lamp))).sum();
    let position = lamps.iter().map(|lamp| lamp.position * f64::from(strength(lamp))).sum::<DVec3>() / total;
    let reaches = lamps.iter().map(|lamp| lamp.position.distance(position) as f32 + lamp.radius);
    let color = lamps.iter().map(|lamp| lamp.color * lamp.intensity).sum();
    Lamp { position, intensity: 1.0, color, radius: reaches.fold(0.0, f32::max), ..*lamps[0] }
}

/// In lux: the light that ends a lamp's range.
fn faintest_light(rows: &[LampRow]) -> f32 {
    let around = |sample: usize| {
        let position = rows[sample * rows.len() / SAMPLED_LAMPS].position;
        let light_of =
            |row: &LampRow| luminance(row.intensity) / row.position.distance_squared(position).max(1.0);
        let mut lights: Vec<f32> = rows.iter().map(light_of).collect();
        *lights.select_nth_unstable_by(LAMPS_IN_RANGE, |a, b| b.total_cmp(a)).1
    };
    let mut lights: Vec<f32> = (0..SAMPLED_LAMPS).into_par_iter().map(around).collect();
    *lights.select_nth_unstable_by(SAMPLED_LAMPS / 2, f32::total_cmp).1
}

fn row_of(lamp: &Lamp, origin: DVec3) -> LampRow {
    let (spot_axis, spot_offset) = lamp.spot.map_or((Vec3::ZERO, 1.0), cone_of);
    let halves = [lamp.radius, f32::from(u8::from(lamp.night_only))].map(f16::from_f32);
    LampRow {
        position: (lamp.position - origin).as_vec3(),
        per_range_squared: 0.0,
        intensity: lamp.color * lamp.intensity,
        radius_and_night_only: bytemuck::cast(halves),
        spot_axis,
        spot_offset,
    }
}

/// As KHR_lights_punctual recommends.
fn cone_of(spot: Spot) -> (Vec3, f32) {
    const MIN_EDGE: f32 = 1e-5;
    let [inner, outer] = [spot.inner_angle, spot.angle].map(|degrees| degrees.to_radians().cos());
    let scale = 1.0 / (inner - outer).max(MIN_EDGE);
    (spot.direction.normalize_or(Vec3::NEG_Y) * scale, -outer * scale)
}
