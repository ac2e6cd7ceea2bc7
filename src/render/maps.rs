//! Places the cascades of a depth map, and keeps those that still fit from frame to frame.
//!
//! Three maps work this way: shelter along the snow's direction, and two along the sun's. One of those
//! casts shadows. The other says where snow melts, so it must not hold the snow.

use super::cascades::{Area, Slices};
use super::uniforms::{Cascades, MOST_CASCADES, View};
use super::view::{Depth, Viewpoint};
use crate::scene::Bounds;
use bytemuck::Zeroable;
use glam::{DMat3, DMat4, DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};

/// The share of a cascade's side that shaders use. The rest is for filtering and blending.
const USABLE: f64 = 0.92;
/// A new cascade is this much wider than it need be, so that the camera can move a little.
const SLACK: f64 = 1.1;

/// What a frame asks of a map.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub slices: &'a Slices,
    pub bounds: Bounds,
    pub direction: Vec3,
    pub side: u32,
    /// With one, texels are this size times a power of two, so a fringe looks the same from any distance.
    pub least_texel: Option<f64>,
}

#[derive(Clone, Copy)]
struct Cascade {
    center: DVec2,
    texel: f64,
    /// Frames since something moved in it; `None` while it is up to date.
    stale_for: Option<u32>,
}

pub(super) struct Map {
    /// The number of its first view, and of its first layer in its image.
    first_view: usize,
    first_layer: usize,
    layers: [Option<Cascade>; MOST_CASCADES],
    /// What the layers were drawn for.
    drawn_for: (Vec3, Bounds, u32),
}

impl Map {
    pub fn new(first_view: usize, first_layer: usize) -> Self {
        Self { first_view, first_layer, layers: [None; MOST_CASCADES], drawn_for: Default::default() }
    }

    pub fn forget(&mut self) {
        self.layers = [None; MOST_CASCADES];
    }

    /// Columns across the light, across it again, and toward it.
    fn axes(&self) -> DMat3 {
        let toward = self.drawn_for.0.as_dvec3().normalize_or(DVec3::Y);
        // Unlike an arbitrary basis, this one turns smoothly as the direction leaves the vertical.
        DMat3::from_quat(glam::DQuat::from_rotation_arc(DVec3::Y, toward))
            * DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y)
    }

    fn area(&self, cascade: &Cascade, share: f64) -> Area {
        let half = cascade.texel * f64::from(self.drawn_for.2) * share / 2.0;
        Area { min: cascade.center - half, max: cascade.center + half }
    }

    /// Marks the cascades that see `changed`.
    pub fn touch(&mut self, changed: &Bounds) {
        let light_from_scene = self.axes().transpose();
        let changed =
            Area::around(changed.corners().map(|corner| (light_from_scene * corner.as_dvec3()).xy()));
        self.layers = self.layers.map(|layer| {
            layer.map(|it| Cascade {
                stale_for: it.stale_for.or(self.area(&it, 1.0).overlaps(&changed).then_some(0)),
                ..it
            })
        });
    }

    /// Fills in the map's views, and returns how to read it and a bit for each view that must be drawn.
    pub fn update(
        &mut self,
        request: &Request,
        eye: DVec3,
        views: &mut [View],
        uses_lod: bool,
    ) -> (Cascades, u32) {
        let wanted = (request.direction, request.bounds, request.side);
        if std::mem::replace(&mut self.drawn_for, wanted) != wanted {
            self.forget();
        }
        let (order, mut fresh) = self.place(request);
        fresh |= self.refresh_stalest(&order);

        let light_from_scene = self.axes().transpose();
        let (eye_in_light, side) = (light_from_scene * eye, f64::from(request.side));
        // Texels count down the picture, so y is flipped.
        let light_from_relative =
            DMat4::from_mat3(DMat3::from_diagonal(DVec3::new(1.0, -1.0, 1.0)) * light_from_scene);
        let mut cascades = Cascades {
            light_from_relative: light_from_relative.as_mat4().to_cols_array(),
            count: order.len() as u32,
            side: side as f32,
            ..Cascades::zeroed()
        };
        for (index, (layer, cascade)) in
            order.iter().filter_map(|&it| Some((it, self.layers[it]?))).enumerate()
        {
            let (viewpoint, image_layer) = (self.viewpoint(&cascade), (self.first_layer + layer) as u32);
            views[self.first_view + layer] = viewpoint.uniform(uses_lod, image_layer);
            let offset =
                (eye_in_light.xy() - cascade.center) * DVec2::new(1.0, -1.0) / cascade.texel + side / 2.0;
            cascades.texel_from_light[index] =
                [offset.x, offset.y, cascade.texel.recip(), cascade.texel].map(|it| it as f32);
            let (at_eye, per_metre) = viewpoint.depth_terms();
            let base = (light_from_scene * viewpoint.eye).z - eye_in_light.z + at_eye / per_metre;
            cascades.height_from_depth[index] =
                [-per_metre.recip() as f32, base as f32, image_layer as f32, 0.0];
        }
        (cascades, fresh << self.first_view)
    }

    /// Finds a layer for each slice. Returns them from the finest, and a bit for each that is new.
    fn place(&mut self, request: &Request) -> (Vec<usize>, u32) {
        let texel_for = |area: &Area| {
            let needed = (area.longest_side() * SLACK / (f64::from(request.side) * USABLE - 16.0)).max(1e-9);
            request.least_texel.map_or(needed, |least| least * (needed / least).log2().ceil().max(0.0).exp2())
        };
        // Neighbouring slices share a cascade where that costs no sharpness.
        let mut areas: Vec<Area> = Vec::new();
        for area in request.slices.areas(self.axes().transpose()) {
            match areas.last_mut() {
                Some(last) if texel_for(&last.union(area)) <= texel_for(last) * 1.2 => {
                    *last = last.union(area)
                }
                _ => areas.push(area),
            }
        }

        let (mut taken, mut fresh) = (0u32, 0);
        let kept_layer = |area: &Area| {
            let fits =
                |it: Cascade| self.area(&it, USABLE).contains(area) && it.texel <= texel_for(area) * 1.4;
            let layer = (0..MOST_CASCADES).find(|&layer| self.layers[layer].is_some_and(fits))?;
            taken |= 1 << layer;
            Some(layer)
        };
        let kept: Vec<_> = areas.iter().map(kept_layer).collect();
        for (area, _) in areas.iter().zip(kept).filter(|(_, kept)| kept.is_none()) {
            let (layer, texel) = (taken.trailing_ones() as usize, texel_for(area));
            // On a grid of its own texels, a cascade samples the world at the same points wherever it lies.
            let center = ((area.min + area.max) / (2.0 * texel)).round() * texel;
            self.layers[layer] = Some(Cascade { center, texel, stale_for: None });
            (taken, fresh) = (taken | 1 << layer, fresh | 1 << layer);
        }
        let mut order: Vec<usize> = (0..MOST_CASCADES).filter(|layer| taken & 1 << layer != 0).collect();
        let texel = |layer: usize| self.layers[layer].map_or(0.0, |it| it.texel);
        order.sort_by(|&a, &b| texel(a).total_cmp(&texel(b)));
        (order, fresh)
    }

    /// While instances move, one cascade a frame follows them. The finer it is, the sooner its turn comes.
    fn refresh_stalest(&mut self, order: &[usize]) -> u32 {
        let mut stalest = None;
        for (rank, &layer) in order.iter().enumerate() {
            if let Some(Cascade { stale_for: Some(frames), .. }) = &mut self.layers[layer] {
                *frames += 1;
                stalest = stalest.max(Some((*frames * 840 / (rank as u32 + 1), layer)));
            }
        }
        let Some((_, layer)) = stalest else { return 0 };
        self.layers[layer] = self.layers[layer].map(|it| Cascade { stale_for: None, ..it });
        1 << layer
    }

    /// Looks along the light through all of the scene that lies in line with the cascade.
    fn viewpoint(&self, cascade: &Cascade) -> Viewpoint {
        let (axes, (_, bounds, side)) = (self.axes(), self.drawn_for);
        let heights = bounds.corners().map(|corner| corner.as_dvec3().dot(axes.z_axis));
        let (mut low, mut high) =
            heights.iter().fold((f64::MAX, f64::MIN), |(low, high), it| (it.min(low), it.max(high)));
        // A wide, flat city is crossed in a short way, which keeps depths precise.
        if axes.z_axis.y > 0.01 {
            let (base, reach) = ((axes * cascade.center.extend(0.0)).y, cascade.texel * f64::from(side));
            low = low.max((f64::from(bounds.min.y) - base - reach) / axes.z_axis.y);
            high = high.min((f64::from(bounds.max.y) - base + reach) / axes.z_axis.y);
        }
        let half_range = (high - low).abs() * 0.51 + cascade.texel;
        Viewpoint {
            eye: axes * cascade.center.extend((low + high) / 2.0),
            axes,
            pixel_size: cascade.texel,
            size: UVec2::splat(side),
            center: DVec2::splat(f64::from(side) / 2.0),
            depth: Depth::Orthographic([-half_range, half_range]),
        }
    }
}
