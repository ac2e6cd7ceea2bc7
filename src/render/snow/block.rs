//! The uniform block of `glsl/include/snow_block.glsl`.

use crate::{Snow, SnowModel, glsl};
use glam::{DVec3, Vec3, Vec3Swizzles};

/// How much deeper than the depth drifts get, as shares of it: in calm air, and for each unit of wind.
const CALM_DRIFT: f32 = 0.15;
const DRIFT_PER_WIND: f32 = 0.9;
const MAX_DRIFTING_WIND: f32 = 0.7;

/// A rim bulges by up to this share of the depth, and follows a slope up or down as it does.
const RIM_BULGE: f32 = 0.42;
const RIM_RISE: f32 = 1.5;
const RIM_DROP: f32 = 0.7;

/// `max_amount` is the largest amount of snow on any material.
pub(crate) fn block(snow: &Snow, time: f64, max_amount: f32) -> glsl::SnowBlock {
    let direction = snow.direction.as_dvec3().normalize_or(DVec3::Y).as_vec3();
    let wind = direction.xz().length();
    let drift = CALM_DRIFT + DRIFT_PER_WIND * wind.min(MAX_DRIFTING_WIND);
    let reach = match snow.model {
        SnowModel::Natural => Vec3::new((1.0 + drift).max(RIM_RISE), RIM_DROP, RIM_BULGE) * snow.depth,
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
        ..Default::default()
    }
}
