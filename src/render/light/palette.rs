//! The colours of a clear sky for each height of the sun.

use glam::{Vec3, vec3};

/// The sky at one height of the sun. The colours are chosen by eye.
#[derive(Clone, Copy)]
pub(super) struct SkyKeyframe {
    /// The sine of the sun's height.
    sun_y: f32,
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub glow: Vec3,
    pub from_above: Vec3,
    pub exposure: f32,
}

const NIGHT: SkyKeyframe = SkyKeyframe {
    sun_y: -0.30,
    zenith: vec3(0.004, 0.008, 0.024),
    horizon: vec3(0.016, 0.024, 0.05),
    glow: Vec3::ZERO,
    from_above: vec3(0.022, 0.034, 0.075),
    exposure: 2.0,
};
const TWILIGHT: SkyKeyframe = SkyKeyframe {
    sun_y: -0.08,
    zenith: vec3(0.015, 0.035, 0.12),
    horizon: vec3(0.10, 0.11, 0.22),
    glow: vec3(0.30, 0.10, 0.03),
    from_above: vec3(0.075, 0.11, 0.24),
    exposure: 1.5,
};
const SUNSET: SkyKeyframe = SkyKeyframe {
    sun_y: 0.0,
    zenith: vec3(0.035, 0.08, 0.24),
    horizon: vec3(0.27, 0.24, 0.36),
    glow: vec3(1.1, 0.36, 0.05),
    from_above: vec3(0.13, 0.18, 0.37),
    exposure: 1.15,
};
const EVENING: SkyKeyframe = SkyKeyframe {
    sun_y: 0.12,
    zenith: vec3(0.08, 0.20, 0.54),
    horizon: vec3(0.72, 0.62, 0.72),
    glow: vec3(2.0, 0.85, 0.15),
    from_above: vec3(0.29, 0.39, 0.67),
    exposure: 0.78,
};
const AFTERNOON: SkyKeyframe = SkyKeyframe {
    sun_y: 0.35,
    zenith: vec3(0.18, 0.50, 1.30),
    horizon: vec3(1.55, 1.72, 2.05),
    glow: vec3(1.6, 1.0, 0.35),
    from_above: vec3(0.62, 0.84, 1.26),
    exposure: 0.43,
};
const NOON: SkyKeyframe = SkyKeyframe {
    sun_y: 0.70,
    zenith: vec3(0.26, 0.72, 1.90),
    horizon: vec3(2.10, 2.50, 3.05),
    glow: vec3(1.2, 1.0, 0.6),
    from_above: vec3(0.80, 1.08, 1.60),
    exposure: 0.305,
};
const KEYFRAMES: [SkyKeyframe; 6] = [NIGHT, TWILIGHT, SUNSET, EVENING, AFTERNOON, NOON];

impl SkyKeyframe {
    pub fn at(sun_y: f32) -> Self {
        let next = KEYFRAMES.partition_point(|keyframe| keyframe.sun_y < sun_y).clamp(1, KEYFRAMES.len() - 1);
        let low = KEYFRAMES[next - 1];
        let high = KEYFRAMES[next];
        let share = ((sun_y - low.sun_y) / (high.sun_y - low.sun_y)).clamp(0.0, 1.0);
        Self {
            sun_y,
            zenith: low.zenith.lerp(high.zenith, share),
            horizon: low.horizon.lerp(high.horizon, share),
            glow: low.glow.lerp(high.glow, share),
            from_above: low.from_above.lerp(high.from_above, share),
            exposure: low.exposure + (high.exposure - low.exposure) * share,
        }
    }
}
