//! How much light sun, moon and sky give, and the exposure that suits it.

use super::environment::EnvironmentMap;
use super::luminance;
use super::palette::SkyKeyframe;
use crate::render::snow::unit;
use crate::{Light, Snow, SnowModel};
use glam::{Quat, Vec3, vec3};
use std::f32::consts::PI;

/// A white wall that faces the sun shows this, before the air takes its share.
const SUN_STRENGTH: f32 = 4.0;
/// How much of red, green and blue one thickness of atmosphere takes out of sunlight.
const EXTINCTION: Vec3 = vec3(0.035, 0.11, 0.24);
/// The shares of sun and sky that the land sends back up.
const SUN_BOUNCE: f32 = 0.3;
const SKY_BOUNCE: f32 = 0.55;
/// Level snow is exposed to no more than this, or it would lose its detail.
const MAX_EXPOSED_GROUND: f32 = 0.94;

/// Far brighter than it is, as an eye that has got used to the night sees it.
const MOONLIGHT: Vec3 = vec3(0.034, 0.046, 0.07);
/// It stands opposite the sun, this much over its level distance.
const MOON_RISE: f32 = 0.6;
/// Between these sines of the sun's height, the moon comes out, and lamps and windows come on.
const MOONRISE: [f32; 2] = [-0.05, -0.25];
const DUSK: [f32; 2] = [0.1, 0.01];
/// The same for the light on level ground under an environment.
const DARKNESS: [f32; 2] = [0.3, 0.1];
/// So many lux on a white surface show as 1 after exposure. An eye adapts by more, but then lamps would be lost by day.
const WHITE_LUX_BY_DAY: f32 = 4000.0;
const WHITE_LUX_AT_NIGHT: f32 = 26.0;
const DAY_AND_NIGHT: [f32; 2] = [0.3, -0.1];

/// Between these values of `light.clouds` the deck closes, and between these of `snow.fall` the clouds gather.
const CLOSING_DECK: [f32; 2] = [0.5, 1.0];
const HEAVY_SNOWFALL: [f32; 2] = [0.3, 0.85];
/// The share of the sun's light on the ground that gets through a closed deck, and the tint of all that does.
const THROUGH_DECK: f32 = 0.3;
const DECK_TINT: Vec3 = vec3(0.93, 1.0, 1.12);
/// Its zenith and its horizon show this share of its light, so that white roofs stand out against it.
const DECK_ZENITH: f32 = 0.66;
const DECK_HORIZON: f32 = 0.74;
/// The exposure makes up for this power of the light that clouds take.
const ADAPTATION: f32 = 0.85;

/// In the units of `glsl/light/sky.glsl`, whose block says what each is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Daylight {
    /// Toward what casts the shadows: the sun, the moon or an environment's sun.
    pub direction: Vec3,
    pub sun_light: Vec3,
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub glow: Vec3,
    pub from_above: Vec3,
    pub from_below: Vec3,
    pub sideways: [Vec3; 2],
    pub cloudiness: f32,
    pub overcast: f32,
    pub night: f32,
    pub moonlight: f32,
    pub lamp_scale: f32,
    /// Without `light.exposure`.
    pub exposure: f32,
}

/// From 0 to 1, as `value` goes from the first of `ends` to the second.
pub(super) fn smoothstep([start, end]: [f32; 2], value: f32) -> f32 {
    let share = ((value - start) / (end - start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Only `natural` snow has flakes.
pub(super) fn snowfall(snow: &Snow) -> f32 {
    if snow.model == SnowModel::Natural { snow.fall } else { 0.0 }
}

impl Daylight {
    pub fn new(light: &Light, snow: &Snow, environment: Option<&EnvironmentMap>) -> Self {
        match environment {
            Some(environment) => Self::of_environment(environment, light.environment_turn),
            None => {
                let cloudiness = light.clouds.max(smoothstep(HEAVY_SNOWFALL, snowfall(snow)));
                Self::of_clear_sky(unit(light.sun)).under_clouds(cloudiness).exposed(unit(light.sun).y)
            }
        }
    }

    fn sun_on_ground(&self) -> Vec3 {
        self.sun_light * self.direction.y.max(0.0)
    }

    fn on_ground(&self) -> f32 {
        luminance(self.sun_on_ground() + self.from_above)
    }

    fn of_clear_sky(sun: Vec3) -> Self {
        let SkyKeyframe { zenith, horizon, glow, from_above, exposure, .. } = SkyKeyframe::at(sun.y);
        let moonlight = smoothstep(MOONRISE, sun.y);
        let moon = (-sun).with_y(0.0).normalize_or(Vec3::NEG_Z).with_y(MOON_RISE).normalize();
        let (direction, sun_light) =
            if moonlight > 0.0 { (moon, MOONLIGHT * moonlight) } else { (sun, sunlight_through_air(sun.y)) };
        let night = smoothstep(DUSK, sun.y);
        Self {
            direction,
            sun_light,
            zenith,
            horizon,
            glow,
            from_above,
            night,
            moonlight,
            exposure,
            ..Self::default()
        }
    }

    fn under_clouds(self, cloudiness: f32) -> Self {
        let overcast = smoothstep(CLOSING_DECK, cloudiness);
        // At dusk and at night the deck keeps some of the sky's blue.
        let tint = DECK_TINT.lerp(self.from_above / luminance(self.from_above), self.night / 2.0);
        let deck = tint * luminance(self.from_above + THROUGH_DECK * self.sun_on_ground());
        let clouded = Self {
            sun_light: self.sun_light * (1.0 - overcast).powi(2),
            zenith: self.zenith.lerp(deck * DECK_ZENITH, overcast),
            horizon: self.horizon.lerp(deck * DECK_HORIZON, overcast),
            glow: self.glow * (1.0 - overcast),
            from_above: self.from_above.lerp(deck, overcast),
            cloudiness,
            overcast,
            ..self
        };
        let exposure = self.exposure.min(MAX_EXPOSED_GROUND / self.on_ground());
        let gain = (self.on_ground() / clouded.on_ground()).powf(ADAPTATION * (1.0 - self.night));
        Self { exposure: exposure * gain, ..clouded }
    }

    fn exposed(self, sun_y: f32) -> Self {
        let adaptation = smoothstep(DAY_AND_NIGHT, sun_y);
        let white_lux = WHITE_LUX_BY_DAY * (WHITE_LUX_AT_NIGHT / WHITE_LUX_BY_DAY).powf(adaptation);
        let from_below = self.sun_on_ground() * SUN_BOUNCE + self.from_above * SKY_BOUNCE;
        Self { from_below, lamp_scale: 1.0 / (white_lux * self.exposure), ..self }
    }

    fn of_environment(environment: &EnvironmentMap, degrees: f32) -> Self {
        let turn = Quat::from_rotation_y(degrees.to_radians());
        let light = &environment.light;
        let sideways = |axis: Vec3| light.gradient * (turn.inverse() * axis);
        let daylight = Self {
            direction: turn * light.sun_direction,
            sun_light: light.sun_light,
            horizon: light.horizon,
            from_above: (light.mean + light.gradient.y_axis).max(Vec3::ZERO),
            from_below: (light.mean - light.gradient.y_axis).max(Vec3::ZERO),
            sideways: [Vec3::X, Vec3::Z].map(sideways),
            lamp_scale: 1.0 / PI,
            ..Self::default()
        };
        let on_ground = daylight.on_ground();
        Self { night: smoothstep(DARKNESS, on_ground), exposure: on_ground.recip().min(1.0), ..daylight }
    }
}

/// Beer's law, through more air the lower the sun.
fn sunlight_through_air(sun_y: f32) -> Vec3 {
    // The earth's curve keeps the path finite at the horizon.
    const CURVATURE: f32 = 0.05;
    // The disc sets over this range of `sun_y`.
    const DISC_HEIGHT: f32 = 1.0 / 30.0;
    let air_mass = (1.0 + CURVATURE) / (sun_y.max(0.0) + CURVATURE);
    let above_horizon = (sun_y / DISC_HEIGHT + 0.5).clamp(0.0, 1.0);
    (-EXTINCTION * air_mass).exp() * SUN_STRENGTH * above_horizon
}
