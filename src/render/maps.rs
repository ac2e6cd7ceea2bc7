//! Places the cascades of a depth map, and keeps those that still fit from frame to frame.

use super::cascades::{Area, Slices};
use super::uniforms::{self, FrameBlock, MOST_CASCADES};
use super::view::{Depth, Viewpoint};
use crate::scene::Bounds;
use bytemuck::Zeroable;
use glam::{DMat3, DVec2, DVec3, UVec2, Vec3Swizzles};

/// The share of a map's side that is kept clear along each edge, for filtering and blending.
const BORDER: f64 = 0.04;
/// A new cascade reaches this share of its side further than it need, so that the camera can move a little.
const SLACK: f64 = 0.05;

/// What a frame asks of a map.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub slices: &'a Slices,
    pub bounds: Bounds,
    pub direction: DVec3,
    /// How far the snow in the map stands out of the meshes.
    pub snow_height: f64,
    /// How far a shadow typically is from what casts it. Turning the direction moves it by this lever.
    pub throw: f64,
    pub side: u32,
    /// With one, texels are this size times a power of two, so a fringe looks the same from any distance.
    pub least_texel: Option<f64>,
    pub uses_lod: bool,
    /// Whether it is this map's turn to redraw a cascade that is only a little out of date.
    pub may_catch_up: bool,
}

impl Request<'_> {
    fn texel_for(&self, area: &Area) -> f64 {
        let needed =
            (area.size().max_element() / (f64::from(self.side) * (1.0 - 2.0 * (BORDER + SLACK)))).max(1e-9);
        self.least_texel.map_or(needed, |least| least * (needed / least).log2().ceil().max(0.0).exp2())
    }
}

#[derive(Clone, Copy)]
struct Cascade {
    /// Across the light, across it again, and toward it.
    axes: DMat3,
    center: DVec2,
    size: UVec2,
    texel: f64,
    snow_height: f64,
    /// The frames for which it has been a little out of date.
    stale_for: Option<u32>,
}

impl Cascade {
    fn around(area: &Area, axes: DMat3, request: &Request) -> Self {
        let (texel, side) = (request.texel_for(area), f64::from(request.side));
        let size = (area.size() / texel + 2.0 * (BORDER + SLACK) * side)
            .as_uvec2()
            .map(|it| it.next_multiple_of(64).min(request.side));
        // On a grid of its own texels, a cascade samples the world at the same points wherever it lies.
        let center = ((area.min + area.max) / (2.0 * texel)).round() * texel;
        Self { axes, center, size, texel, snow_height: request.snow_height, stale_for: None }
    }

    fn area(&self, border: f64) -> Area {
        let half = (self.size.as_dvec2() / 2.0 - border) * self.texel;
        Area { min: self.center - half, max: self.center + half }
    }

    /// How far its edges may be from where `request` would put them.
    fn error(&self, request: &Request) -> f64 {
        self.axes.z_axis.distance(request.direction) * request.throw
            + 2.0 * (self.snow_height - request.snow_height).abs()
    }

    /// Looks along the light through all of `bounds` that lies in line with the cascade.
    fn viewpoint(&self, bounds: &Bounds) -> Viewpoint {
        let toward = self.axes.z_axis;
        let heights = bounds.corners().map(|corner| corner.as_dvec3().dot(toward));
        let (mut low, mut high) =
            heights.iter().fold((f64::MAX, f64::MIN), |(low, high), it| (it.min(low), it.max(high)));
        // A wide, flat city is crossed in a short way, which keeps depths precise.
        if toward.y > 0.01 {
            let (base, reach) =
                ((self.axes * self.center.extend(0.0)).y, self.texel * f64::from(self.size.max_element()));
            low = low.max((f64::from(bounds.min.y) - base - reach) / toward.y);
            high = high.min((f64::from(bounds.max.y) - base + reach) / toward.y);
        }
        let half_range = (high - low).abs() * 0.51 + 8.0 * self.texel;
        Viewpoint {
            eye: self.axes * self.center.extend((low + high) / 2.0),
            axes: self.axes,
            pixel_size: self.texel,
            size: self.size,
            center: self.size.as_dvec2() / 2.0,
            depth: Depth::Orthographic([-half_range, half_range]),
        }
    }
}

pub(super) struct Map {
    /// `SHELTER_MAP`, `MELT_MAP` or `SUN_MAP` in `frame.glsl`.
    number: usize,
    first_layer: usize,
    layers: [Option<Cascade>; MOST_CASCADES],
    bounds: Bounds,
}

impl Map {
    pub fn new(number: usize, first_layer: usize) -> Self {
        Self { number, first_layer, layers: [None; MOST_CASCADES], bounds: Bounds::EMPTY }
    }

    pub fn forget(&mut self) {
        self.layers = [None; MOST_CASCADES];
    }

    /// Marks the cascades that see `changed` as out of date.
    pub fn touch(&mut self, changed: &Bounds) {
        for cascade in self.layers.iter_mut().flatten() {
            let seen = Area::around(
                changed.corners().map(|corner| (cascade.axes.transpose() * corner.as_dvec3()).xy()),
            );
            cascade.stale_for = cascade.stale_for.or(cascade.area(0.0).overlaps(&seen).then_some(0));
        }
    }

    /// Fills in the map's views and cascades. Returns a bit for each view that must be drawn.
    pub fn update(&mut self, request: &Request, eye: DVec3, block: &mut FrameBlock) -> u32 {
        if std::mem::replace(&mut self.bounds, request.bounds) != request.bounds {
            self.forget();
        }
        self.drop_stalest(request);
        let fresh = self.place(request);

        let first = self.number * MOST_CASCADES;
        let cascades = self.finest_first();
        block.cascade_counts[self.number] = cascades.len() as u32;
        for (index, (layer, cascade)) in cascades.into_iter().enumerate() {
            let (viewpoint, image_layer) =
                (cascade.viewpoint(&self.bounds), (self.first_layer + layer) as u32);
            block.views[1 + first + layer] = viewpoint.uniform(request.uses_lod, image_layer);
            let (clip, height_per_depth) = (viewpoint.clip_from(eye), -viewpoint.depth_terms().1.recip());
            let rows = [clip.row(0), clip.row(1), clip.row(2) * height_per_depth];
            let [texel_x, texel_y, height] = rows.map(|row| row.as_vec4().to_array());
            block.cascades[first + index] = uniforms::Cascade {
                texel_x,
                texel_y,
                height,
                size: cascade.size.as_vec2(),
                texel_size: cascade.texel as f32,
                height_per_depth: height_per_depth as f32,
                layer: image_layer as f32,
                ..Zeroable::zeroed()
            };
        }
        fresh << (1 + first)
    }

    fn finest_first(&self) -> Vec<(usize, Cascade)> {
        let mut cascades: Vec<_> =
            self.layers.iter().enumerate().filter_map(|(layer, it)| Some((layer, (*it)?))).collect();
        cascades.sort_by(|a, b| a.1.texel.total_cmp(&b.1.texel));
        cascades
    }

    /// Cascades that are off by a texel go at once. Of those that are off by less, or in which instances
    /// have moved, one goes at a time; the finer it is, the sooner its turn comes.
    fn drop_stalest(&mut self, request: &Request) {
        let (mut stalest, mut has_dropped) = (None, false);
        for (rank, (layer, mut cascade)) in self.finest_first().into_iter().enumerate() {
            let error = cascade.error(request);
            cascade.stale_for = cascade.stale_for.or((error > 1e-9).then_some(0)).map(|frames| frames + 1);
            stalest = stalest
                .max(cascade.stale_for.map(|frames| (frames * 840 / (rank as u32 + 1), frames, layer)));
            self.layers[layer] = Some(cascade).filter(|_| error <= cascade.texel);
            has_dropped |= self.layers[layer].is_none();
        }
        if let Some((_, _, layer)) =
            stalest.filter(|&(_, frames, _)| request.may_catch_up && (!has_dropped || frames > 30))
        {
            self.layers[layer] = None;
        }
    }

    /// Gives each slice of the view a cascade, and drops the rest. Returns a bit for each new layer.
    fn place(&mut self, request: &Request) -> u32 {
        let across = DVec3::X.reject_from_normalized(request.direction).normalize_or(DVec3::Z);
        let axes = DMat3::from_cols(across, request.direction.cross(across), request.direction);
        // Neighbouring slices share a cascade where that costs no sharpness.
        let mut runs: Vec<(std::ops::Range<usize>, Area)> = Vec::new();
        for index in 0..request.slices.count() {
            let area = request.slices.area(index..index + 1, &axes);
            match runs.last_mut() {
                Some((run, last))
                    if request.texel_for(&last.union(area)) <= request.texel_for(last) * 1.2 =>
                {
                    (run.end, *last) = (index + 1, last.union(area));
                }
                _ => runs.push((index..index + 1, area)),
            }
        }

        let (mut kept, mut fresh) = (0u32, 0);
        runs.retain(|(run, area)| {
            let fits = |it: Cascade| {
                it.texel <= request.texel_for(area) * 1.4
                    && it
                        .area(BORDER * f64::from(request.side))
                        .contains(&request.slices.area(run.clone(), &it.axes))
            };
            let layer = self.layers.iter().position(|it| it.is_some_and(fits));
            kept |= layer.map_or(0, |layer| 1 << layer);
            layer.is_none()
        });
        let mut new = runs.iter().map(|(_, area)| Cascade::around(area, axes, request));
        for layer in (0..MOST_CASCADES).filter(|layer| kept & 1 << layer == 0) {
            self.layers[layer] = new.next();
            fresh |= u32::from(self.layers[layer].is_some()) << layer;
        }
        fresh
    }
}
