//! Chooses the point that a loaded scene's 32-bit positions count from.

use glam::DVec3;

/// A scene whose middle is within this many metres of zero keeps zero as its origin.
const NEAR_ZERO: f64 = 1000.0;

/// The [origin](crate::Scene::origin) for a scene around `middle`.
pub fn origin_near(middle: DVec3) -> DVec3 {
    if middle.length() > NEAR_ZERO { middle.round() } else { DVec3::ZERO }
}
