//! What one round of the rasteriser draws.

use crate::glsl;
use crate::gpu::Attachments;
use crate::render::recording::Bindings;
use std::ffi::CStr;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    Visibility,
    BlendedLayers,
    ShelterMap,
    SunMap,
    BlanketLayers,
    BlanketBorders,
    CapExport,
}

impl Target {
    /// Whether its rounds write words of 64 bits. The texels of depth maps have 32.
    pub(super) fn has_words(self) -> bool {
        matches!(self, Self::Visibility | Self::BlendedLayers) || self.makes_blanket()
    }

    pub(super) fn makes_blanket(self) -> bool {
        matches!(self, Self::BlanketLayers | Self::BlanketBorders)
    }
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
    /// The tiles of the blanket to draw.
    pub blanket_tiles: u32,
    /// The target, and what else only its rounds read.
    pub bindings: Bindings,
    /// Solid triangles and snow go through these, if there are any.
    pub attachments: Option<Attachments>,
    /// The row of `bench` for all its steps. Those of the camera's rounds have several.
    pub label: Option<&'static CStr>,
}

/// The rows of `bench` that a round's steps count toward.
pub(super) struct Labels {
    pub cull: &'static CStr,
    pub raster: &'static CStr,
    pub snow: &'static CStr,
    pub impostors: &'static CStr,
}

impl Round {
    pub fn of_camera(target: Target, phase: Phase, size: [u32; 2], bindings: Bindings) -> Self {
        Self {
            target,
            phase,
            view_count: 1,
            size,
            has_previous_pyramid: false,
            blanket_tiles: 0,
            bindings,
            attachments: None,
            label: None,
        }
    }

    /// Of parallel views, none larger than `side`.
    pub fn of_maps(target: Target, view_count: u32, side: u32, bindings: Bindings) -> Self {
        Self { view_count, ..Self::of_camera(target, Phase::Only, [side; 2], bindings) }
    }

    pub fn labelled(self, label: &'static CStr) -> Self {
        Self { label: Some(label), ..self }
    }

    pub(super) fn labels(&self) -> Labels {
        let all = |label| Labels { cull: label, raster: label, snow: label, impostors: label };
        let of_camera =
            Labels { cull: c"cull", raster: c"raster", snow: c"snow raster", impostors: c"impostors" };
        match (self.label, self.phase) {
            (Some(label), _) => all(label),
            (None, Phase::Late) => Labels { cull: c"cull late", raster: c"raster late", ..of_camera },
            (None, _) => of_camera,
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
            Target::BlanketLayers => glsl::TARGET_BLANKET_LAYERS,
            Target::BlanketBorders => glsl::TARGET_BLANKET_BORDERS,
            Target::CapExport => glsl::TARGET_CAP_EXPORT,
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
