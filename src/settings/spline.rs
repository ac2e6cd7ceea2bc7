//! The cubic curves of smooth keyframes, and how fast a value may pass through one.

use glam::{DVec2, DVec3, DVec4, Vec3Swizzles};
use std::ops::{Add, Mul, Sub};

/// A value passes a keyframe at most this many times as fast as its mean speed on either side. Below 3,
/// a cubic cannot overshoot; this is Steffen's choice.
const MAX_SPEED_RATIO: f64 = 2.0;

/// A value that keyframes can move.
pub(crate) trait Animated:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self>
{
    const ZERO: Self;

    /// This velocity at a keyframe, held back to suit the mean velocities `before` and `after` it.
    fn limited(self, before: Self, after: Self) -> Self;
}

/// A number stops where it turns round, and so never passes the values of its keyframes.
impl Animated for f64 {
    const ZERO: Self = 0.0;

    fn limited(self, before: Self, after: Self) -> Self {
        if before * after <= 0.0 {
            return 0.0;
        }
        let max_speed = MAX_SPEED_RATIO * before.abs().min(after.abs());
        self.abs().min(max_speed).copysign(after)
    }
}

/// Two separate numbers.
impl Animated for DVec2 {
    const ZERO: Self = Self::ZERO;

    fn limited(self, before: Self, after: Self) -> Self {
        Self::from_array(std::array::from_fn(|axis| self[axis].limited(before[axis], after[axis])))
    }
}

/// Four separate numbers.
impl Animated for DVec4 {
    const ZERO: Self = Self::ZERO;

    fn limited(self, before: Self, after: Self) -> Self {
        Self::from_array(std::array::from_fn(|axis| self[axis].limited(before[axis], after[axis])))
    }
}

/// A position. It swings through corners on the level, but its height does not overshoot into the ground.
impl Animated for DVec3 {
    const ZERO: Self = Self::ZERO;

    fn limited(self, before: Self, after: Self) -> Self {
        let max_speed = MAX_SPEED_RATIO * before.xz().length().min(after.xz().length());
        let level = self.xz().clamp_length_max(max_speed);
        Self::new(level.x, self.y.limited(before.y, after.y), level.y)
    }
}

pub(super) fn lerp<T: Animated>(from: T, to: T, share: f64) -> T {
    from * (1.0 - share) + to * share
}

/// The point at `share` along the cubic Bézier curve with these control points, by de Casteljau's steps.
pub(super) fn bezier<T: Animated>([a, b, c, d]: [T; 4], share: f64) -> T {
    let ab = lerp(a, b, share);
    let bc = lerp(b, c, share);
    let cd = lerp(c, d, share);
    lerp(lerp(ab, bc, share), lerp(bc, cd, share), share)
}
