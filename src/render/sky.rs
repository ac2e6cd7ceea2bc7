//! The colours of sun and sky for a height of the sun. `sky.glsl` spreads them over the dome.

use super::uniforms::Sky;
use crate::Light;
use bytemuck::Zeroable;
use glam::Vec3;

/// The sine of the sun's height, then zenith, horizon, glow, the light from the whole sky, and exposure.
/// The colours are chosen by eye, in units where a white wall under the noon sun is 4.
type Mood = (f32, [[f32; 3]; 4], f32);
const MOODS: [Mood; 6] = [
    (-0.30, [[0.004, 0.008, 0.024], [0.016, 0.024, 0.05], [0.0, 0.0, 0.0], [0.022, 0.034, 0.075]], 2.0),
    (-0.08, [[0.015, 0.035, 0.12], [0.10, 0.11, 0.22], [0.30, 0.10, 0.03], [0.075, 0.11, 0.24]], 1.5),
    (0.00, [[0.035, 0.08, 0.24], [0.27, 0.24, 0.36], [1.1, 0.36, 0.05], [0.13, 0.18, 0.37]], 1.15),
    (0.12, [[0.08, 0.20, 0.54], [0.72, 0.62, 0.72], [2.0, 0.85, 0.15], [0.29, 0.39, 0.67]], 0.78),
    (0.35, [[0.18, 0.50, 1.30], [1.55, 1.72, 2.05], [1.6, 1.0, 0.35], [0.62, 0.84, 1.26]], 0.43),
    (0.70, [[0.26, 0.72, 1.90], [2.10, 2.50, 3.05], [1.2, 1.0, 0.6], [0.80, 1.08, 1.60]], 0.305),
];
/// How much of red, green and blue one thickness of atmosphere takes out of sunlight.
const EXTINCTION: Vec3 = Vec3::new(0.035, 0.11, 0.24);
/// At `light.haze` 1, in metres.
const VISIBILITY: f32 = 8000.0;

/// `sun` is normalised. `fall` thickens the haze, and `scene_size` scales ambient occlusion to small models.
pub(super) fn sky(light: &Light, sun: Vec3, fall: f32, eye_height: f32, scene_size: f32) -> Sky {
    let after = MOODS.partition_point(|mood| mood.0 < sun.y).clamp(1, MOODS.len() - 1);
    let (low, high) = (MOODS[after - 1], MOODS[after]);
    let share = ((sun.y - low.0) / (high.0 - low.0)).clamp(0.0, 1.0);
    let [zenith, horizon, glow, from_above] =
        std::array::from_fn(|i| Vec3::from(low.1[i]).lerp(high.1[i].into(), share));

    let air_mass = 1.05 / (sun.y.max(0.0) + 0.05);
    let sun_light = (-EXTINCTION * air_mass).exp() * 4.0 * (sun.y * 30.0 + 0.5).clamp(0.0, 1.0);
    let on_ground = sun_light * sun.y.max(0.0) + from_above;
    // Past the last mood the ground still brightens, and snow would lose its detail.
    let exposure = (low.2 + (high.2 - low.2) * share).min(1.08 / on_ground.y);
    Sky {
        sun_light,
        haze_density: light.haze * (1.0 + 3.0 * fall * fall) / VISIBILITY,
        zenith,
        eye_height,
        horizon,
        exposure: exposure * light.exposure.exp2(),
        glow,
        contact_radius: (scene_size / 12.0).min(2.5),
        from_above,
        from_below: sun_light * sun.y.max(0.0) * 0.3 + from_above * 0.55,
        ..Sky::zeroed()
    }
}
