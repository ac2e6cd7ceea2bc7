//! How many flakes fall, and how far they have fallen. `flakes.comp` draws them.

use crate::{Settings, Snow, SnowModel};
use glam::{DVec3, Vec3};

/// The side of each box of flakes in metres, and the speed of its flakes in metres a second.
const BOXES: [(f64, f64); 3] = [(7.0, 1.0), (20.0, 1.15), (56.0, 1.3)];
const MOST_IN_BOX: f32 = 24_000.0;

pub(super) fn count(snow: &Snow) -> u32 {
    if snow.model == SnowModel::Natural { (snow.fall * MOST_IN_BOX) as u32 } else { 0 }
}

/// For each box, its shift from `eye` as a share of its side, and that side.
pub(super) fn offsets(settings: &Settings, eye: DVec3, time: f64) -> [[f32; 4]; 3] {
    // Flakes have come with the wind of all the time before. Only today's would swing them about as it turns.
    let moments = if settings.keyframes.animates("snow.direction") { 32 } else { 1 };
    let direction =
        |moment: u32| settings.at(time * (f64::from(moment) + 0.5) / f64::from(moments)).0.direction;
    let mean = (0..moments).map(|moment| direction(moment).normalize_or(Vec3::Y)).sum::<Vec3>().as_dvec3()
        / f64::from(moments);
    BOXES.map(|(side, speed)| {
        ((-mean * speed * time - eye) / side).fract_gl().extend(side).as_vec4().to_array()
    })
}
