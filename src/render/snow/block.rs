//! The uniform block of `glsl/include/snow_block.glsl`.

use crate::{Snow, SnowModel, glsl};
use glam::{DVec3, Vec3, Vec3Swizzles};

/// How much deeper than the depth drifts get, as a share of it.
const DRIFT: f32 = 0.65;
/// These are sines of the direction's tilt. Less wind than the first is calm, and more than the second drifts no more.
const MIN_WIND: f32 = 0.03;
const FULL_DRIFT_WIND: f32 = 0.12;

/// A rim bulges by up to this share of the depth, and follows a slope up or down as it does.
const RIM_BULGE: f32 = 0.42;
const RIM_RISE: f32 = 1.5;
const RIM_DROP: f32 = 0.7;

/// A setting's direction, normalised however long it is.
pub(crate) fn unit(direction: Vec3) -> Vec3 {
    direction.as_dvec3().normalize_or(DVec3::Y).as_vec3()
}

pub(crate) fn is_windy(snow: &Snow) -> bool {
    snow.model == SnowModel::Natural && unit(snow.direction).xz().length() > MIN_WIND
}

pub(crate) fn is_melting(snow: &Snow) -> bool {
    snow.model == SnowModel::Natural && snow.melt > 0.0
}

/// `max_amount` is the most times as deep that a material and a zone make the snow.
pub(crate) fn block(snow: &Snow, time: f64, max_amount: f32, shader_origin: DVec3) -> glsl::SnowBlock {
    let direction = unit(snow.direction);
    let wind = direction.xz().length();
    let drift = DRIFT * ((wind - MIN_WIND) / (FULL_DRIFT_WIND - MIN_WIND)).clamp(0.0, 1.0);
    let reach = match snow.model {
        SnowModel::Natural => Vec3::new(RIM_RISE + drift, RIM_DROP, RIM_BULGE) * snow.depth,
        SnowModel::Slope => Vec3::splat(2.0 * snow.thickness * snow.level),
        SnowModel::Noise | SnowModel::None => Vec3::ZERO,
    };
    glsl::SnowBlock {
        direction,
        depth: snow.depth,
        color: snow.color,
        melt: snow.melt,
        control: snow.control.to_array(),
        reach: reach * max_amount,
        fall: snow.fall,
        count: snow.count.at(time),
        self_shadow: snow.self_shadow,
        level: snow.level,
        thickness: snow.thickness,
        wind,
        drift,
        noon: unit(snow.noon),
        line: (f64::from(snow.line) - shader_origin.y) as f32,
        line_width: snow.line_width,
        ..Default::default()
    }
}
