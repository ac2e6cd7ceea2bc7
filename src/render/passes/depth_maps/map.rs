//! Places the cascades of one depth map, and keeps those that still fit from frame to frame.

use super::area::Area;
use super::cascade::{Cascade, Coverage, MapRequest};
use crate::glsl::MAX_CASCADES;
use crate::scene::Bounds;
use glam::DVec3;
use std::ops::Range;

const LAYERS: usize = MAX_CASCADES as usize;
/// Neighbouring slices share a cascade if its texels get at most this much larger.
const MAX_SHARING_GROWTH: f64 = 1.2;
/// In the frame of a cut, so many runs of slices share one.
const RUNS_SHARING_AT_CUT: usize = 2;
/// A cascade is kept while its texels are at most this much larger than a new one's.
const MAX_KEPT_GROWTH: f64 = 1.4;
/// In metres. Less is rounding.
const MIN_ERROR: f64 = 1e-9;
/// After so many frames a cascade catches up even in a frame that redraws others.
const MAX_STALE_FRAMES: u32 = 30;

/// Neighbouring slices that share a cascade.
struct SliceRun {
    slices: Range<usize>,
    area: Area,
}

impl SliceRun {
    fn joined(runs: &[Self]) -> Option<Self> {
        let slices = runs.first()?.slices.start..runs.last()?.slices.end;
        Some(Self { slices, area: runs.iter().map(|run| run.area).reduce(Area::union)? })
    }
}

/// The layers whose cascades serve some run, and new cascades for the other runs.
struct Plan {
    is_kept: [bool; LAYERS],
    missing: Vec<Cascade>,
}

#[derive(Default)]
pub(super) struct Map {
    layers: [Option<Cascade>; LAYERS],
    bounds: Bounds,
    /// These two are of the last request.
    snow_height: f64,
    direction: Option<DVec3>,
}

impl Map {
    pub fn forget(&mut self) {
        self.layers = [None; LAYERS];
    }

    /// Marks the cascades that see `changed` as out of date.
    pub fn touch(&mut self, changed: &Bounds) {
        self.touch_where(|cascade| !changed.is_empty() && cascade.sees(changed));
    }

    /// Marks the cascades whose texels are smaller than so many metres as out of date.
    pub fn touch_finer_than(&mut self, texel_size: f64) {
        self.touch_where(|cascade| cascade.texel_size < texel_size);
    }

    fn touch_where(&mut self, is_stale: impl Fn(&Cascade) -> bool) {
        for cascade in self.layers.iter_mut().flatten().filter(|cascade| is_stale(cascade)) {
            cascade.stale_frames.get_or_insert(0);
        }
    }

    /// Returns the cascades that must be drawn, with their layers. It takes the lowest layers that are free.
    pub fn update(&mut self, request: &MapRequest) -> Vec<(usize, Cascade)> {
        if self.bounds != request.bounds {
            self.bounds = request.bounds;
            self.forget();
        }
        self.drop_stale(request);
        self.place(request)
    }

    /// With their layers.
    pub fn finest_first(&self) -> Vec<(usize, Cascade)> {
        let with_layer = |(layer, cascade): (usize, &Option<Cascade>)| Some((layer, (*cascade)?));
        let mut cascades: Vec<_> = self.layers.iter().enumerate().filter_map(with_layer).collect();
        cascades.sort_by(|(_, a), (_, b)| a.texel_size.total_cmp(&b.texel_size));
        cascades
    }

    /// Cascades that are off by a texel go at once. Of those that are off by less, or in which the world
    /// has changed, one goes at a time.
    fn drop_stale(&mut self, request: &MapRequest) {
        let is_snow_changing =
            std::mem::replace(&mut self.snow_height, request.snow_height) != request.snow_height;
        let mut has_dropped = false;
        for layer in &mut self.layers {
            let Some(cascade) = layer else { continue };
            let error = cascade.error(request);
            // Snow that goes on changing is not worth a turn for less than a texel.
            let lasting_error = if is_snow_changing { cascade.turning_error(request) } else { error };
            if lasting_error > MIN_ERROR || cascade.stale_frames.is_some() {
                cascade.stale_frames = Some(cascade.stale_frames.unwrap_or(0).saturating_add(1));
            }
            has_dropped |=
                layer.take_if(|cascade| cascade.is_partial || error > cascade.texel_size).is_some();
        }
        if let Some((layer, stale_frames)) = self.most_urgent()
            && request.may_catch_up
            && (!has_dropped || stale_frames > MAX_STALE_FRAMES)
        {
            self.layers[layer] = None;
        }
    }

    /// The layer whose turn it is, and for how many frames it has waited. The finer a cascade, the
    /// sooner its turn comes.
    fn most_urgent(&self) -> Option<(usize, u32)> {
        let mut most_urgent = None;
        let mut highest_urgency = 0.0;
        for ((layer, cascade), rank) in self.finest_first().into_iter().zip(1u32..) {
            let stale_frames = cascade.stale_frames.unwrap_or(0);
            let urgency = f64::from(stale_frames) / f64::from(rank);
            if stale_frames > 0 && urgency >= highest_urgency {
                highest_urgency = urgency;
                most_urgent = Some((layer, stale_frames));
            }
        }
        most_urgent
    }

    /// Gives each run of slices a cascade, and drops the rest. Returns the new ones.
    fn place(&mut self, request: &MapRequest) -> Vec<(usize, Cascade)> {
        let last_direction = self.direction.replace(request.direction).unwrap_or(request.direction);
        let error_per_frame = last_direction.distance(request.direction) * request.shadow_length;
        let serves_one_frame = |cascade: &Cascade| match request.coverage {
            Coverage::Whole => false,
            Coverage::PartialIfShortLived => error_per_frame > cascade.texel_size,
            Coverage::Partial => true,
        };
        let runs = slice_runs(request);
        let mut plan = self.plan(request, &runs);
        let kept_count = plan.is_kept.iter().filter(|&&is_kept| is_kept).count();
        if request.may_start_coarse && plan.missing.len() > kept_count {
            let shared: Vec<_> = runs.rchunks(RUNS_SHARING_AT_CUT).filter_map(SliceRun::joined).collect();
            plan = self.plan(request, &shared);
        }

        let Plan { is_kept, mut missing } = plan;
        missing.iter_mut().for_each(|cascade| cascade.is_partial = serves_one_frame(cascade));
        let mut missing = missing.into_iter();
        let mut placed = Vec::new();
        for layer in (0..LAYERS).filter(|&layer| !is_kept[layer]) {
            self.layers[layer] = missing.next();
            placed.extend(self.layers[layer].map(|cascade| (layer, cascade)));
        }
        placed
    }

    fn plan(&self, request: &MapRequest, runs: &[SliceRun]) -> Plan {
        let mut plan = Plan { is_kept: [false; LAYERS], missing: Vec::new() };
        for run in runs {
            let serves = |cascade: Cascade| {
                cascade.texel_size <= request.texel_size_for(&run.area) * MAX_KEPT_GROWTH
                    && cascade.holds(&request.slices.area(run.slices.clone(), &cascade.axes), request)
            };
            match self.layers.iter().position(|layer| layer.is_some_and(serves)) {
                Some(layer) => plan.is_kept[layer] = true,
                None => plan.missing.push(Cascade::around(&run.area, request)),
            }
        }
        plan
    }
}

/// How many layers a map needs for it.
pub(super) fn cascade_count(request: &MapRequest) -> u32 {
    slice_runs(request).len() as u32
}

fn slice_runs(request: &MapRequest) -> Vec<SliceRun> {
    let axes = request.axes();
    let mut runs: Vec<SliceRun> = Vec::new();
    for index in 0..request.slices.count() {
        let area = request.slices.area(index..index + 1, &axes);
        let can_share = |run: &SliceRun| {
            request.texel_size_for(&run.area.union(area))
                <= request.texel_size_for(&run.area) * MAX_SHARING_GROWTH
        };
        let is_last_run = runs.len() == request.max_cascades as usize;
        match runs.last_mut() {
            Some(run) if is_last_run || can_share(run) => {
                run.slices.end = index + 1;
                run.area = run.area.union(area);
            }
            _ => runs.push(SliceRun { slices: index..index + 1, area }),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Camera;
    use crate::render::passes::depth_maps::slices::Slices;
    use crate::render::view_camera::ViewCamera;
    use glam::{UVec2, Vec3};

    /// How many cascades a map draws for a camera at this x, and how many it then has.
    fn update_from(map: &mut Map, x: f64, may_start_coarse: bool) -> [usize; 2] {
        let bounds = Bounds { min: Vec3::new(-9000.0, 0.0, -9000.0), max: Vec3::new(9000.0, 30.0, 9000.0) };
        let camera = Camera::look_at([x, 2.0, 0.0], [1.5 * x, 2.0, 0.0]);
        let (viewpoint, _) =
            ViewCamera::from(&camera).resolve(DVec3::ZERO, &bounds, UVec2::new(1920, 1080)).unwrap();
        let request = MapRequest {
            slices: &Slices::new(&viewpoint, &bounds),
            bounds,
            direction: DVec3::new(0.3, 0.8, 0.5).normalize(),
            snow_height: 0.0,
            shadow_length: 10.0,
            side: 2048,
            needed_side: 2048,
            max_cascades: MAX_CASCADES,
            base_texel_size: None,
            may_catch_up: true,
            may_start_coarse,
            coverage: Coverage::Whole,
        };
        [map.update(&request).len(), map.finest_first().len()]
    }

    #[test]
    fn a_cut_draws_half_of_the_cascades_and_the_next_frame_the_rest() {
        let mut map = Map::default();
        let [_, all] = update_from(&mut map, -500.0, false);
        assert_eq!(all, LAYERS);
        assert_eq!(update_from(&mut map, 500.0, true), [all / 2; 2]);
        assert_eq!(update_from(&mut map, 500.0, false), [all / 2, all]);
        assert_eq!(update_from(&mut map, 500.0, true), [0, all]);
    }
}
