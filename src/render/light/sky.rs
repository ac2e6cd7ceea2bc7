//! The sky's uniform block. `glsl/light/sky.glsl` spreads its colours over the dome.

use super::daylight::{smoothstep, snowfall};
use crate::render::frame_info::FrameInfo;
use crate::render::recording::{Bindings, Recorder};
use crate::render::snow::unit;
use crate::{Result, glsl};
use glam::DVec2;

/// These two are at `light.haze` 1, in metres: how far light gets in fine weather, and in the heaviest snowfall.
const VISIBILITY: f32 = 6500.0;
const BLIZZARD_VISIBILITY: f32 = 260.0;
/// Between these values of `snow.fall`, the flakes thicken into fog.
const THICKENING: [f32; 2] = [0.3, 1.0];
/// In cells of the coarsest noise a second.
const CLOUD_SPEED: f64 = 0.01;

/// The sky and the lamps of one frame.
pub(crate) struct Sky {
    pub bindings: Bindings,
    pub exposure: f32,
}

impl Sky {
    pub fn new(frame: &FrameInfo, recorder: &mut Recorder) -> Result<Self> {
        let block = sky_block(frame);
        let environment = frame.environment();
        let bindings = Bindings::default()
            .with("sky", recorder.uniform(&block)?)
            .with_optional("environment_picture", environment.map(|map| map.picture.clone()))
            .with_optional("environment_light", environment.map(|map| map.without_sun.clone()))
            .with_quads(frame.gpu(), ["lamp_quads", "lamp_texels"], frame.lamps());
        Ok(Self { bindings, exposure: block.exposure })
    }
}

fn sky_block(frame: &FrameInfo) -> glsl::SkyBlock {
    let daylight = &frame.daylight;
    let fog = smoothstep(THICKENING, snowfall(&frame.snow)).powi(2);
    let bounds = frame.world.solid_bounds();
    let foot_of_scene = (bounds.center() - bounds.half_size()).y;
    glsl::SkyBlock {
        sun_light: daylight.sun_light,
        zenith: daylight.zenith,
        horizon: daylight.horizon,
        glow: daylight.glow,
        from_above: daylight.from_above,
        from_below: daylight.from_below,
        sideways_x: daylight.sideways[0],
        sideways_z: daylight.sideways[1],
        cloudiness: daylight.cloudiness,
        overcast: daylight.overcast,
        night: daylight.night,
        moonlight: daylight.moonlight,
        lamp_scale: daylight.lamp_scale,
        toward_sun: unit(frame.light.sun),
        environment_turn: frame.light.environment_turn / 360.0,
        exposure: daylight.exposure * frame.light.exposure.exp2(),
        haze_density: frame.light.haze * (1.0 / VISIBILITY + fog / BLIZZARD_VISIBILITY),
        eye_height: frame.camera.eye.y as f32 - foot_of_scene,
        cloud_drifts: cloud_drifts(frame.time),
    }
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
