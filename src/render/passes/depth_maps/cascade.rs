//! One cascade of a depth map: where it lies, and how far it is out of date.

use super::area::Area;
use super::slices::Slices;
use crate::glsl;
use crate::render::viewpoint::{DepthRange, Viewpoint};
use crate::scene::Bounds;
use glam::{DMat3, DVec2, DVec3, UVec2};

/// The share of a map's side that is kept clear along each edge, for filtering and blending.
const BORDER: f64 = 0.04;
/// A new cascade reaches this share of its side further than it need, so that the camera can move a little.
const SLACK: f64 = 0.05;
const MIN_TEXEL_SIZE: f64 = 1e-9;

/// How much of a new cascade is drawn. A partial one serves a single frame (`glsl/passes/depth_maps/pages.glsl`).
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Coverage {
    Whole,
    /// Partial if the light turns so fast that the next frame will draw it again anyway.
    PartialIfShortLived,
    Partial,
}

/// What a frame asks of a map.
#[derive(Clone, Copy)]
pub(super) struct MapRequest<'a> {
    pub slices: &'a Slices,
    pub bounds: Bounds,
    /// Toward the light, normalised.
    pub direction: DVec3,
    /// How far the snow in the map stands out of the meshes.
    pub snow_height: f64,
    /// How far a shadow typically is from what casts it. Turning the direction moves it by this lever.
    pub shadow_length: f64,
    /// Of a layer, in texels.
    pub side: u32,
    /// New cascades are as sharp as in layers of this side. That is less where a larger picture has left its layers.
    pub needed_side: u32,
    /// The furthest slices share a cascade, if there would be more than this.
    pub max_cascades: u32,
    /// With one, texels are this size times a power of two, so a fringe looks the same from any distance.
    pub base_texel_size: Option<f64>,
    /// Whether it is this map's turn to redraw a cascade that is only a little out of date.
    pub may_catch_up: bool,
    /// Whether a map that has lost most of its cascades may leave every second one to the next frame.
    pub may_start_coarse: bool,
    pub coverage: Coverage,
}

impl MapRequest<'_> {
    /// Across the light, across it again, and toward it.
    pub fn axes(&self) -> DMat3 {
        let across = DVec3::X.reject_from_normalized(self.direction).normalize_or(DVec3::Z);
        DMat3::from_cols(across, self.direction.cross(across), self.direction)
    }

    /// In metres.
    pub fn texel_size_for(&self, area: &Area) -> f64 {
        let usable_texels = f64::from(self.needed_side) * (1.0 - 2.0 * (BORDER + SLACK));
        let needed = (area.size().max_element() / usable_texels).max(MIN_TEXEL_SIZE);
        self.base_texel_size.map_or(needed, |base| base * (needed / base).log2().ceil().max(0.0).exp2())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cascade {
    pub axes: DMat3,
    center: DVec2,
    size: UVec2,
    pub texel_size: f64,
    snow_height: f64,
    /// The frames for which it has been a little out of date.
    pub stale_frames: Option<u32>,
    /// Whether it is drawn only where the pixels of one frame need it.
    pub is_partial: bool,
}

impl Cascade {
    pub fn around(area: &Area, request: &MapRequest) -> Self {
        let texel_size = request.texel_size_for(area);
        let margins = 2.0 * (BORDER + SLACK) * f64::from(request.side);
        let texels = (area.size() / texel_size + margins).as_uvec2();
        Self {
            axes: request.axes(),
            // On a grid of its own texels, a cascade samples the world at the same points wherever it lies.
            center: (area.center() / texel_size).round() * texel_size,
            size: texels.map(|side| side.next_multiple_of(glsl::CASCADE_CLEAR_WIDTH).min(request.side)),
            texel_size,
            snow_height: request.snow_height,
            stale_frames: None,
            is_partial: false,
        }
    }

    fn area_within(&self, border_texels: f64) -> Area {
        let half_size = (self.size.as_dvec2() / 2.0 - border_texels) * self.texel_size;
        Area { min: self.center - half_size, max: self.center + half_size }
    }

    /// Whether `area` lies clear of its border.
    pub fn holds(&self, area: &Area, request: &MapRequest) -> bool {
        self.area_within(BORDER * f64::from(request.side)).contains(area)
    }

    pub fn sees(&self, bounds: &Bounds) -> bool {
        self.area_within(0.0)
            .overlaps(&Area::around(bounds.corners().map(|corner| corner.as_dvec3()), &self.axes))
    }

    /// How many metres its edges may be from where `request` would put them.
    pub fn error(&self, request: &MapRequest) -> f64 {
        self.turning_error(request) + 2.0 * (self.snow_height - request.snow_height).abs()
    }

    /// The part of that which comes from the light's direction.
    pub fn turning_error(&self, request: &MapRequest) -> f64 {
        self.axes.z_axis.distance(request.direction) * request.shadow_length
    }

    /// Looks along the light through all of `bounds` that lies in line with the cascade.
    pub fn viewpoint(&self, bounds: &Bounds) -> Viewpoint {
        const HALF_WITH_MARGIN: f64 = 0.51;
        const SPARE_TEXELS: f64 = 8.0;
        let [low, high] = self.heights_through(bounds);
        let half_range = (high - low).abs() * HALF_WITH_MARGIN + SPARE_TEXELS * self.texel_size;
        Viewpoint {
            eye: self.axes * self.center.extend((low + high) / 2.0),
            axes: self.axes,
            pixel_size: DVec2::splat(self.texel_size),
            size: self.size,
            center: self.size.as_dvec2() / 2.0,
            depth: DepthRange::Orthographic { near: -half_range, far: half_range },
        }
    }

    /// The lowest and the highest, toward the light.
    fn heights_through(&self, bounds: &Bounds) -> [f64; 2] {
        const MIN_RISE: f64 = 0.01;
        let toward = self.axes.z_axis;
        let heights = bounds.corners().map(|corner| corner.as_dvec3().dot(toward));
        let mut low = heights.into_iter().fold(f64::MAX, f64::min);
        let mut high = heights.into_iter().fold(f64::MIN, f64::max);
        // A wide, flat city is crossed in a short way, which keeps depths precise.
        if toward.y > MIN_RISE {
            let center_y = (self.axes * self.center.extend(0.0)).y;
            let reach = self.texel_size * f64::from(self.size.max_element());
            low = low.max((f64::from(bounds.min.y) - center_y - reach) / toward.y);
            high = high.min((f64::from(bounds.max.y) - center_y + reach) / toward.y);
        }
        [low, high]
    }

    /// How shaders read it, from positions relative to `eye`.
    pub fn for_shaders(&self, bounds: &Bounds, eye: DVec3, layer: u32) -> glsl::Cascade {
        let viewpoint = self.viewpoint(bounds);
        let clip_from_relative = viewpoint.clip_from(eye);
        let height_per_depth = -viewpoint.depth_per_metre().recip();
        glsl::Cascade {
            texel_x: clip_from_relative.row(0).as_vec4().into(),
            texel_y: clip_from_relative.row(1).as_vec4().into(),
            height: (clip_from_relative.row(2) * height_per_depth).as_vec4().into(),
            size: self.size.as_vec2(),
            texel_size: self.texel_size as f32,
            height_per_depth: height_per_depth as f32,
            layer: layer as f32,
            ..Default::default()
        }
    }
}
