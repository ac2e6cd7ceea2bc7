//! Decides which maps a frame needs and what has put them out of date, and places their new cascades.

use super::cascade::{Coverage, MapRequest};
use super::drawing::{DepthMaps, StaleCascades};
use super::map::{Map, cascade_count};
use super::size::{KeptSide, MapSize};
use super::slices::Slices;
use crate::glsl::{self, MAX_CASCADES, MELT_MAP, SKY_MAP, SUN_MAP, WIND_MAP};
use crate::gpu::{Image, ImageDescription};
use crate::render::frame_info::{FrameInfo, Sample};
use crate::render::passes::allowance::Allowance;
use crate::render::passes::blanket::ShownBlanket;
use crate::render::passes::raster::{MapClearer, RasterFrame, Target};
use crate::render::recording::{CachedImage, Recorder};
use crate::render::snow::{is_melting, is_windy};
use crate::scene::Bounds;
use crate::{Result, SnowModel};
use ash::vk::Format;
use glam::Vec3;
use std::sync::Arc;

/// The texel of the finest shelter map, in metres. The fringe of shelter is about two of them wide.
const SHELTER_TEXEL_SIZE: f32 = 0.3;
/// A model of a metre or two needs a fringe to its own scale, so it spans at least this many texels.
const MIN_TEXELS_ACROSS_WORLD: f32 = 160.0;
/// Of buildings, in metres, or this share of a small scene's size.
const TYPICAL_HEIGHT: f32 = 12.0;
const TYPICAL_HEIGHT_SHARE: f32 = 0.25;
/// In metres. It keeps a world without extent from dividing by zero.
const MIN_LENGTH: f32 = 1e-9;
/// Shadows that lag are noticed sooner than shelter that does, which catches up in one frame of this many.
const SHELTER_TURN: u32 = 4;
/// A blanket that has not changed for so many frames has come to rest.
const SETTLING_FRAMES: u32 = 10;
/// Of snow that never rests, the cascades that are fine enough to show it are drawn again this often.
const RESTLESS_FRAMES: u32 = 32;

#[derive(Default)]
pub(crate) struct DepthMapPass {
    clear: MapClearer,
    shelter_image: CachedImage,
    sun_image: CachedImage,
    page_marks: CachedImage,
    side: KeptSide,
    maps: [Map; glsl::MAP_COUNT as usize],
    /// Those whose cascades are the shelter image's layers, in that order.
    shelter_numbers: Vec<u32>,
    /// The layers of each map: the most that it has needed so far.
    shelter_cascades: u32,
    sun_cascades: u32,
    /// Of the snow in the sun's map.
    snow_model: Option<SnowModel>,
    /// Since the blanket last changed; `None` once the sun's map knows of that.
    quiet_frames: Option<u32>,
}

/// For each map that a frame needs, with its number.
type Requests<'a> = Vec<(u32, MapRequest<'a>)>;

/// The cascades to draw anew into each image.
#[derive(Default)]
struct StaleViews {
    shelter: Vec<glsl::View>,
    sun: Vec<glsl::View>,
}

impl DepthMapPass {
    /// It draws the shelter at once, since the snow's caps ask for that. The shadows are left to their own pass.
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        raster: &mut RasterFrame,
        shown: &ShownBlanket,
    ) -> Result<DepthMaps> {
        self.note_changes(frame, shown);
        let blanket = &shown.blanket;
        let size = self.size(frame);
        let bounds = rounded_out(frame.world.solid_bounds().grown(frame.snow_block.reach.max_element()));
        let has_shadows = frame.daylight.sun_light != Vec3::ZERO;
        let has_maps = !frame.world.solid_bounds().is_empty() && (frame.has_natural_snow() || has_shadows);
        let slices = has_maps.then(|| Slices::new(&frame.camera, &bounds));
        let requests = slices
            .as_ref()
            .map_or_else(Vec::new, |slices| requests(frame, slices, bounds, size, has_shadows));
        let shelter_image =
            frame.has_natural_snow().then(|| self.shelter_image(recorder, size, &requests)).transpose()?;
        let sun_image =
            frame.options.is_full().then(|| self.sun_image(recorder, size, &requests)).transpose()?;

        let page_marks = sun_image.as_ref().map(|image| self.page_marks(recorder, image)).transpose()?;

        let mut block = glsl::DepthMapBlock { per_side: 1.0 / size.side as f32, ..Default::default() };
        let stale = self.place_cascades(frame, requests, &mut block);
        let bindings = blanket
            .bindings
            .clone()
            .with("depth_maps", recorder.uniform(&block)?)
            .with_optional("shelter_maps", shelter_image.as_ref())
            .with_optional("sun_maps", sun_image.as_ref())
            .with_optional("marked_pages", page_marks.as_ref());
        let stale_in = |image: Option<Arc<Image>>, target, views: Vec<glsl::View>, page_marks| {
            image.filter(|_| !views.is_empty()).map(|image| StaleCascades {
                target,
                image,
                views,
                page_marks,
            })
        };
        let page_marks = page_marks.filter(|_| block.partial_layers != 0);
        let stale_shadows = stale_in(sun_image, Target::SunMap, stale.sun, page_marks);
        let maps = DepthMaps { bindings, blanket_tiles: blanket.tile_count, stale_shadows };
        if let Some(shelter) = stale_in(shelter_image, Target::ShelterMap, stale.shelter, None) {
            shelter.draw(frame, recorder, raster, &self.clear, &maps)?;
        }
        Ok(maps)
    }

    fn note_changes(&mut self, frame: &FrameInfo, ShownBlanket { blanket, has_refined }: &ShownBlanket) {
        let keeps_maps = frame.previous_viewpoint.is_some() && frame.options.optimizations.map_cache;
        for map in &mut self.maps {
            if keeps_maps { map.touch(&frame.changed.bounds) } else { map.forget() }
        }
        let sun_map = &mut self.maps[SUN_MAP as usize];
        if self.snow_model.replace(frame.snow.model) != Some(frame.snow.model) {
            sun_map.forget();
        }
        // A moving camera redraws its cascades anyway. One at rest must end with those of the snow that it sees.
        let is_at_rest = frame.is_at_rest();
        let is_restless = blanket.has_changed && is_at_rest && frame.number.is_multiple_of(RESTLESS_FRAMES);
        if is_restless || *has_refined {
            sun_map.touch_finer_than(f64::from(frame.snow.depth) / 2.0);
        }
        self.quiet_frames = match self.quiet_frames {
            _ if blanket.has_changed => keeps_maps.then_some(0),
            _ if !is_at_rest => self.quiet_frames.map(|_| 0),
            Some(SETTLING_FRAMES) => {
                sun_map.touch(&frame.world.solid_bounds());
                None
            }
            counting => counting.map(|frames| frames + 1),
        };
    }

    /// Once there, a map's layers stay, so that weather which comes and goes costs no new image.
    fn size(&mut self, frame: &FrameInfo) -> MapSize {
        for (number, _) in shelter_directions(frame) {
            if !self.shelter_numbers.contains(&number) {
                self.shelter_numbers.push(number);
            }
        }
        let full = MapSize::full(frame.options.size);
        let shelter_maps = shelter_directions(frame).count() as u32;
        let max_bytes = Allowance::of(frame).map_bytes;
        let affordable = |size: MapSize| size.within(max_bytes, shelter_maps, frame.options.is_full());
        let size = affordable(full);
        if size.side < full.side && (frame.has_natural_snow() || frame.options.is_full()) {
            frame.gpu().note_lower_detail();
        }
        // But maps that are short of memory keep none that they do not need.
        if size != full && self.shelter_numbers.len() as u32 > shelter_maps {
            self.shelter_numbers = shelter_directions(frame).map(|(number, _)| number).collect();
            self.shelter_image.release();
        }
        let fits = |side| affordable(MapSize { side, ..size }) == MapSize { side, ..size };
        let side = match frame.sample {
            Sample::InMotion => self.side.follow(frame.options.size, size.side, fits),
            Sample::OfStill { .. } => self.side.set(size.side),
        };
        MapSize { side, ..size }
    }

    fn shelter_image(
        &mut self,
        recorder: &mut Recorder,
        size: MapSize,
        requests: &Requests,
    ) -> Result<Arc<Image>> {
        let shelters = requests.iter().filter(|(number, _)| *number != SUN_MAP);
        let needed = shelters.map(|(_, request)| cascade_count(request)).max().unwrap_or(0);
        let cascades = self.shelter_cascades.max(needed).clamp(1, size.shelter_cascades);
        let has_moved_layers = std::mem::replace(&mut self.shelter_cascades, cascades) != cascades;
        let description = map_description(size, self.shelter_numbers.len() as u32 * cascades);
        if has_moved_layers || !self.shelter_image.fits(description) {
            self.shelter_numbers.iter().for_each(|&number| self.maps[number as usize].forget());
        }
        self.shelter_image.get(recorder.encoder, "shelter maps", description)
    }

    fn sun_image(
        &mut self,
        recorder: &mut Recorder,
        size: MapSize,
        requests: &Requests,
    ) -> Result<Arc<Image>> {
        let sun = requests.iter().find(|(number, _)| *number == SUN_MAP);
        let needed = sun.map_or(0, |(_, request)| cascade_count(request));
        self.sun_cascades = self.sun_cascades.max(needed).max(1);
        let description = map_description(size, self.sun_cascades);
        if !self.sun_image.fits(description) {
            self.maps[SUN_MAP as usize].forget();
        }
        self.sun_image.get(recorder.encoder, "sun maps", description)
    }

    fn page_marks(&mut self, recorder: &mut Recorder, sun_image: &Image) -> Result<Arc<Image>> {
        let of_map = *sun_image.description();
        let size = of_map.size.map(|side| side >> glsl::PAGE_SIDE_BITS);
        self.page_marks.get(recorder.encoder, "marked pages", ImageDescription { size, ..of_map })
    }

    /// Fills in `block` with every cascade.
    fn place_cascades(
        &mut self,
        frame: &FrameInfo,
        requests: Requests,
        block: &mut glsl::DepthMapBlock,
    ) -> StaleViews {
        let mut stale = StaleViews::default();
        for (number, request) in requests {
            let bounds = request.bounds;
            let map = &mut self.maps[number as usize];
            let place = self.shelter_numbers.iter().position(|&own| own == number).unwrap_or(0);
            let first_layer = place as u32 * self.shelter_cascades;
            let views = if number == SUN_MAP { &mut stale.sun } else { &mut stale.shelter };
            for (layer, cascade) in map.update(&request) {
                block.partial_layers |= u32::from(cascade.is_partial) << layer;
                let viewpoint = cascade.viewpoint(&bounds);
                views.push(viewpoint.for_shaders(frame.options.optimizations, first_layer + layer as u32));
            }
            let cascades = map.finest_first();
            block.cascade_counts[number as usize] = cascades.len() as u32;
            let slots = &mut block.cascades[(number * MAX_CASCADES) as usize..];
            for (slot, (layer, cascade)) in slots.iter_mut().zip(cascades) {
                *slot = cascade.for_shaders(&bounds, frame.camera.eye, first_layer + layer as u32);
            }
        }
        stale
    }
}

/// The number of each map of the shelter image that the frame needs, and the direction toward its light.
fn shelter_directions(frame: &FrameInfo) -> impl Iterator<Item = (u32, Vec3)> + use<> {
    let sky = frame.has_natural_snow().then_some((SKY_MAP, Vec3::Y));
    let wind = is_windy(&frame.snow).then_some((WIND_MAP, frame.snow_block.direction));
    let melt = is_melting(&frame.snow).then_some((MELT_MAP, frame.snow_block.noon));
    [sky, wind, melt].into_iter().flatten()
}

fn requests<'a>(
    frame: &FrameInfo,
    slices: &'a Slices,
    bounds: Bounds,
    size: MapSize,
    has_shadows: bool,
) -> Requests<'a> {
    // A lower light counts as this high, or its shadows would be endless.
    const MIN_LIGHT_Y: f32 = 0.2;
    let has_shelter = frame.has_natural_snow();
    let is_shelters_turn = frame.number.is_multiple_of(SHELTER_TURN) || !has_shadows;
    let height = (frame.world.size() * TYPICAL_HEIGHT_SHARE).min(TYPICAL_HEIGHT);
    let base_texel_size =
        (frame.world.size() / MIN_TEXELS_ACROSS_WORLD).clamp(MIN_LENGTH, SHELTER_TEXEL_SIZE);
    let shelter_along = |direction: Vec3| MapRequest {
        slices,
        bounds,
        direction: direction.as_dvec3().normalize(),
        snow_height: 0.0,
        shadow_length: f64::from(height / direction.y.max(MIN_LIGHT_Y)),
        side: size.side,
        needed_side: size.side,
        max_cascades: size.shelter_cascades,
        base_texel_size: Some(base_texel_size.into()),
        may_catch_up: is_shelters_turn,
        may_start_coarse: frame.options.optimizations.map_cache
            && frame.may_refine_later()
            && frame.has_jumped(),
        coverage: Coverage::Whole,
    };

    let mut requests: Vec<_> =
        shelter_directions(frame).map(|(number, direction)| (number, shelter_along(direction))).collect();
    if has_shadows {
        let shadows = MapRequest {
            snow_height: snow_height(frame),
            needed_side: size.side.min(MapSize::full(frame.options.size).side),
            max_cascades: MAX_CASCADES,
            base_texel_size: None,
            coverage: shadow_coverage(frame),
            may_catch_up: !(is_shelters_turn && has_shelter),
            ..shelter_along(frame.sun())
        };
        requests.push((SUN_MAP, shadows));
    }
    requests
}

/// The samples of a still differ a little, and share one map.
fn shadow_coverage(frame: &FrameInfo) -> Coverage {
    match frame.sample {
        Sample::OfStill { .. } => Coverage::Whole,
        Sample::InMotion if frame.options.optimizations.map_cache => Coverage::PartialIfShortLived,
        Sample::InMotion => Coverage::Partial,
    }
}

/// How far the snow typically stands out of the meshes, in metres.
fn snow_height(frame: &FrameInfo) -> f64 {
    let natural = frame.snow.depth * (1.0 - frame.snow.melt);
    f64::from(if frame.has_natural_snow() { natural } else { frame.snow_block.reach.x })
}

fn map_description(size: MapSize, layers: u32) -> ImageDescription {
    ImageDescription::storage(Format::R32_UINT, [size.side; 2]).with_layers(layers)
}

/// The box on a coarse grid, so that deepening snow and moving instances seldom change it.
fn rounded_out(bounds: Bounds) -> Bounds {
    const STEPS_IN_HALF: f32 = 16.0;
    // A flat box still needs a step across its thickness.
    const MIN_STEP_SHARE: f32 = 1e-4;
    let min_step = bounds.half_size().max_element() * MIN_STEP_SHARE + MIN_LENGTH;
    let step = (bounds.half_size() / STEPS_IN_HALF).map(|side| side.max(min_step).log2().ceil().exp2());
    Bounds { min: ((bounds.min / step).ceil() - 1.0) * step, max: ((bounds.max / step).floor() + 1.0) * step }
}
