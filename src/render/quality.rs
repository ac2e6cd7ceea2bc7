//! Trades resolution and effects for speed.

use super::options::{Effects, RenderOptions};
use glam::UVec2;

/// How much of the picture is given up for speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Quality {
    /// In the window, what keeps a moving view responsive. Elsewhere, high.
    #[default]
    Auto,
    /// Half the width and height, and of the effects only lamps.
    Low,
    /// Three quarters of the width and height, without reflections and lamp glow.
    Medium,
    /// All of the picture.
    High,
}

/// What is left of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reduction {
    /// Of the width and of the height.
    pub scale: f64,
    /// Those that may stay on.
    pub effects: Effects,
}

impl Reduction {
    /// It sends no rays. Lamps stay, or a night would be black.
    pub const LOW: Self = Self { scale: 0.5, effects: Effects { lamps: true, ..Effects::NONE } };
    const MEDIUM: Self =
        Self { scale: 0.75, effects: Effects { reflections: false, lamp_glow: false, ..Effects::ALL } };
    pub const NONE: Self = Self { scale: 1.0, effects: Effects::ALL };

    pub fn of(quality: Quality) -> Self {
        match quality {
            Quality::Low => Self::LOW,
            Quality::Medium => Self::MEDIUM,
            Quality::Auto | Quality::High => Self::NONE,
        }
    }

    pub fn apply(self, options: &RenderOptions) -> RenderOptions {
        let scaled = UVec2::from(options.size).as_dvec2() * self.scale;
        let (wanted, allowed) = (options.effects, self.effects);
        let effects = Effects {
            bounce: wanted.bounce && allowed.bounce,
            lamps: wanted.lamps && allowed.lamps,
            lamp_shadows: wanted.lamp_shadows && allowed.lamp_shadows,
            lamp_glow: wanted.lamp_glow && allowed.lamp_glow,
            reflections: wanted.reflections && allowed.reflections,
            bloom: wanted.bloom && allowed.bloom,
        };
        RenderOptions { size: scaled.ceil().as_uvec2().into(), effects, ..options.clone() }
    }
}

impl RenderOptions {
    /// These options with the smaller size and the fewer effects of `quality`. A presenter stretches the picture.
    pub fn at_quality(&self, quality: Quality) -> Self {
        Reduction::of(quality).apply(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quality_only_takes_away_and_leaves_a_pixel() {
        let effects = Effects { lamps: false, ..Effects::ALL };
        let options = RenderOptions { size: [1280, 1], effects, ..Default::default() };
        assert_eq!(options.at_quality(Quality::High), options);
        assert_eq!(options.at_quality(Quality::Auto), options);
        let medium = options.at_quality(Quality::Medium);
        assert_eq!((medium.size, medium.effects.bounce, medium.effects.lamps), ([960, 1], true, false));
        let low = options.at_quality(Quality::Low);
        assert_eq!((low.size, low.effects), ([640, 1], Effects::NONE));
    }
}
