//! The colours of sun and sky for a height of the sun. `glsl/light/sky.glsl` spreads them over the dome.

use crate::render::frame_info::FrameInfo;
use crate::render::recording::{Bindings, Recorder};
use crate::{Result, glsl};
use glam::{DVec2, Vec3, vec3};

/// A white wall that faces the sun shows this, before the air takes its share.
const SUN_STRENGTH: f32 = 4.0;
/// How much of red, green and blue one thickness of atmosphere takes out of sunlight.
const EXTINCTION: Vec3 = vec3(0.035, 0.11, 0.24);
/// At `light.haze` 1, in metres.
const VISIBILITY: f32 = 8000.0;
/// How many times denser the haze gets in the heaviest snowfall, on top of its own.
const SNOWFALL_HAZE: f32 = 3.0;
/// The shares of sun and sky that the ground sends back up.
const SUN_BOUNCE: f32 = 0.3;
const SKY_BOUNCE: f32 = 0.55;
/// Level snow is exposed to no more than this, or it would lose its detail.
const MAX_EXPOSED_GROUND: f32 = 1.08;
/// In cells of the coarsest noise a second.
const CLOUD_SPEED: f64 = 0.01;

/// The sky at one height of the sun. The colours are chosen by eye.
#[derive(Clone, Copy)]
struct SkyKeyframe {
    /// The sine of the sun's height.
    sun_y: f32,
    zenith: Vec3,
    horizon: Vec3,
    glow: Vec3,
    from_above: Vec3,
    exposure: f32,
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
    fn at(sun_y: f32) -> Self {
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

/// The sky of one frame.
pub(crate) struct Sky {
    pub bindings: Bindings,
    pub exposure: f32,
}

impl Sky {
    pub fn new(frame: &FrameInfo, recorder: &mut Recorder) -> Result<Self> {
        let block = sky_block(frame);
        Ok(Self {
            bindings: Bindings::default().with("sky", recorder.uniform(&block)?),
            exposure: block.exposure,
        })
    }
}

fn sky_block(frame: &FrameInfo) -> glsl::SkyBlock {
    let sun_y = frame.sun().y;
    let SkyKeyframe { zenith, horizon, glow, from_above, exposure, .. } = SkyKeyframe::at(sun_y);
    let sun_light = sunlight_through_air(sun_y);
    let sun_on_ground = sun_light * sun_y.max(0.0);
    let exposure = exposure.min(MAX_EXPOSED_GROUND / (sun_on_ground + from_above).y);

    let snowfall = if frame.has_natural_snow() { frame.snow.fall } else { 0.0 };
    let bounds = frame.world.solid_bounds();
    let foot_of_scene = (bounds.center() - bounds.half_size()).y;
    glsl::SkyBlock {
        sun_light,
        zenith,
        horizon,
        glow,
        from_above,
        from_below: sun_on_ground * SUN_BOUNCE + from_above * SKY_BOUNCE,
        exposure: exposure * frame.light.exposure.exp2(),
        haze_density: frame.light.haze * (1.0 + SNOWFALL_HAZE * snowfall * snowfall) / VISIBILITY,
        eye_height: frame.camera.eye.y as f32 - foot_of_scene,
        cloudiness: frame.snow.fall,
        cloud_drifts: cloud_drifts(frame.time),
        ..Default::default()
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

fn cloud_drifts(time: f64) -> [glsl::CloudDrift; glsl::CLOUD_OCTAVES as usize] {
    // The noise repeats after this many cells.
    const PERIOD: f64 = (1u64 << 32) as f64;
    let turn = DVec2::new(glsl::CLOUD_TURN_REAL.into(), glsl::CLOUD_TURN_IMAGINARY.into());
    let mut drift = DVec2::splat(time * CLOUD_SPEED);
    std::array::from_fn(|_| {
        let within_period = drift.rem_euclid(DVec2::splat(PERIOD));
        drift = turn.rotate(drift);
        glsl::CloudDrift { whole_cells: within_period.as_uvec2(), fraction: within_period.fract().as_vec2() }
    })
}
