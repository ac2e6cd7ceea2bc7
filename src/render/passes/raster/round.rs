//! What one round of the rasteriser draws.

use crate::glsl;
use crate::render::recording::Bindings;
use std::ffi::CStr;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    Visibility,
    BlendedLayers,
    ShelterMap,
    SunMap,
}

/// The part that a round plays in occlusion culling (see `culling.glsl`).
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    Only,
    Early,
    Late,
}

pub(crate) struct Round {
    pub target: Target,
    pub phase: Phase,
    /// The camera is one, and a depth map has one for each cascade that is drawn.
    pub view_count: u32,
    /// Of the target, in pixels.
    pub size: [u32; 2],
    pub has_previous_pyramid: bool,
    /// The target, and what else only its rounds read.
    pub bindings: Bindings,
}

/// The rows of `bench` that a round's steps count toward.
pub(super) struct Labels {
    pub cull: &'static CStr,
    pub raster: &'static CStr,
    pub caps: &'static CStr,
    pub impostors: &'static CStr,
}

impl Round {
    pub(super) fn labels(&self) -> Labels {
        let all = |label| Labels { cull: label, raster: label, caps: label, impostors: label };
        let of_camera =
            Labels { cull: c"cull", raster: c"raster", caps: c"snow caps", impostors: c"impostors" };
        match (self.target, self.phase) {
            (Target::Visibility, Phase::Late) => {
                Labels { cull: c"cull late", raster: c"raster late", ..of_camera }
            }
            (Target::Visibility, _) => of_camera,
            (Target::BlendedLayers, _) => all(c"blended"),
            (Target::ShelterMap, _) => all(c"shelter maps"),
            (Target::SunMap, _) => all(c"shadow maps"),
        }
    }
}

impl From<Target> for u32 {
    fn from(target: Target) -> Self {
        match target {
            Target::Visibility => glsl::TARGET_VISIBILITY,
            Target::BlendedLayers => glsl::TARGET_BLENDED_LAYERS,
            Target::ShelterMap => glsl::TARGET_SHELTER_MAP,
            Target::SunMap => glsl::TARGET_SUN_MAP,
        }
    }
}

impl From<Phase> for u32 {
    fn from(phase: Phase) -> Self {
        match phase {
            Phase::Only => glsl::PHASE_ONLY,
            Phase::Early => glsl::PHASE_EARLY,
            Phase::Late => glsl::PHASE_LATE,
        }
    }
}
