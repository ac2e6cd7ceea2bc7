//! The light of a frame that comes from outside the world.

pub(super) mod daylight;
pub(super) mod environment;
mod palette;
pub(super) mod sky;

use glam::{Vec3, vec3};

/// Of linear sRGB (ITU-R BT.709).
pub(super) fn luminance(color: Vec3) -> f32 {
    color.dot(vec3(0.2126, 0.7152, 0.0722))
}
