//! Places the probes, traces their rays, and filters what those find.

use super::budget::RayBudget;
use crate::gpu::{Image, ImageDescription, Program, Resource, Sampler};
use crate::render::frame_info::{FrameInfo, Sample};
use crate::render::light::daylight::Daylight;
use crate::render::light::luminance;
use crate::render::light::sky::Sky;
use crate::render::passes::depth_maps::DepthMaps;
use crate::render::passes::visibility::Visibility;
use crate::render::recording::{
    Bindings, CachedImage, Dispatch, Job, Recorder, thread_per_pixel, thread_per_pixel_in_bands,
};
use crate::render::shader::program;
use crate::{Result, glsl};
use ash::vk::Format;
use glam::{IVec2, UVec2};
use std::sync::Arc;

/// In motion, a probe's light is the mean of so many frames: while nothing changes, and while things move.
const SETTLED_FRAMES: f32 = 48.0;
const FRAMES_WHILE_MOVING: f32 = 12.0;
/// After a swing, or when the light jumps, the mean is so short that shading waits for the new rays.
const FRAMES_AFTER_SWING: f32 = 3.0;
const MIN_FRAMES_FOR_LATE_RAYS: f32 = 4.0;
/// The daylight may change by about this share within the frames of a mean.
const MAX_LAG: f32 = 0.15;
/// A mean of no more frames is blurred further.
const UNSETTLED_FRAMES: f32 = 6.0;
/// A camera that turns by more than this many radians in a frame has swung.
const MAX_TURN: f64 = 0.15;

const PLACED: [&str; 2] = ["placed_bounce", "placed_lamps"];

/// What later passes read: `probes`, `probe_surfaces`, `probe_bounce`, `probe_lamps` and `lamp_glow`.
pub(crate) struct Probes {
    pub bindings: Bindings,
    /// Rays for the next frame. They may run beside any later pass that does not read what they write.
    pub late_jobs: Vec<Job>,
}

/// The two images that `probes.glsl` describes.
#[derive(Default)]
struct LightImages {
    bounce: CachedImage,
    lamps: CachedImage,
}

type BounceAndLamps = [Arc<Image>; 2];

impl LightImages {
    fn get(&mut self, recorder: &mut Recorder, size: [u32; 2]) -> Result<BounceAndLamps> {
        let description = ImageDescription::storage(Format::R16G16B16A16_SFLOAT, size);
        let bounce = self.bounce.get(recorder.encoder, "probe bounce", description)?;
        Ok([bounce, self.lamps.get(recorder.encoder, "probe lamps", description)?])
    }
}

fn bind(names: [&'static str; 2], light: &BounceAndLamps) -> Bindings {
    Bindings::default().with(names[0], &light[0]).with(names[1], &light[1])
}

/// What the probes' light depends on, beside the world's shapes.
#[derive(Clone, Copy)]
struct Lighting {
    daylight: Daylight,
    has_lamp_shadows: bool,
    lamp_edits: u64,
}

pub(crate) struct ProbePass {
    place: Arc<Program>,
    trace_bounce: Arc<Program>,
    trace_lamp_shadows: Arc<Program>,
    filter: Arc<Program>,
    lamp_glow: Arc<Program>,
    /// The last frame's, and the one that it read. They swap in each frame.
    surfaces: CachedImage,
    older_surfaces: CachedImage,
    /// In the order in which light passes through them.
    placed: LightImages,
    gathered: LightImages,
    half_filtered: LightImages,
    filtered: LightImages,
    glow: CachedImage,
    /// Of the last frame, if that was in motion and had probes.
    last_lighting: Option<Lighting>,
}

impl Default for ProbePass {
    fn default() -> Self {
        Self {
            place: program!("passes/probes/place_probes.comp"),
            trace_bounce: program!("passes/probes/trace_bounce.comp"),
            trace_lamp_shadows: program!("passes/probes/trace_lamp_shadows.comp"),
            filter: program!("passes/probes/filter_probes.comp"),
            lamp_glow: program!("passes/probes/lamp_glow.comp"),
            surfaces: CachedImage::default(),
            older_surfaces: CachedImage::default(),
            placed: LightImages::default(),
            gathered: LightImages::default(),
            half_filtered: LightImages::default(),
            filtered: LightImages::default(),
            glow: CachedImage::default(),
            last_lighting: None,
        }
    }
}

impl ProbePass {
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        visibility: &Visibility,
        maps: &DepthMaps,
        sky: &Sky,
    ) -> Result<Probes> {
        let block = self.block(frame, sky);
        let size = block.size.as_uvec2().into();
        let mut bindings = Bindings::default().with("probes", recorder.uniform(&block)?).without(&[
            "probe_surfaces",
            "probe_bounce",
            "probe_lamps",
            "lamp_glow",
        ]);
        let inputs = bindings.clone().and(&visibility.bindings).and(&maps.bindings).and(&sky.bindings);
        let mut late_jobs = Vec::new();
        if places_probes(frame) {
            let gathered = self.gathered.get(recorder, size)?;
            let (surfaces, placed) = self.place(recorder, &inputs, &gathered)?;
            bindings = bindings.with("probe_surfaces", &surfaces);
            let tracing = inputs.clone().with("probe_surfaces", &surfaces).and(&bind(PLACED, &placed));

            // Rays keep few threads busy for long. With a history, shading need not wait for them.
            let shading_waits = block.max_frames < MIN_FRAMES_FOR_LATE_RAYS;
            late_jobs = self.rays(frame, &tracing, &gathered);
            if shading_waits {
                recorder.run_side_by_side(c"rays", frame.overlaps_passes(), std::mem::take(&mut late_jobs));
            }
            let filtered =
                self.filter(recorder, &bindings, if shading_waits { &gathered } else { &placed })?;
            bindings = bindings.and(&bind(["probe_bounce", "probe_lamps"], &filtered));
        }
        if frame.has_lamp_glow() {
            let description = ImageDescription::storage(Format::R16G16B16A16_SFLOAT, size);
            let glow = self.glow.get(recorder.encoder, "lamp glow", description)?;
            let dispatch = Dispatch::new(c"lamp glow", &self.lamp_glow, inputs.with("made_glow", &glow));
            recorder.run(dispatch, thread_per_pixel(size, 1));
            bindings = bindings.with("lamp_glow", Resource::Image(glow, Sampler::Linear));
        }
        Ok(Probes { bindings, late_jobs })
    }

    fn block(&mut self, frame: &FrameInfo, sky: &Sky) -> glsl::ProbeBlock {
        let budget = RayBudget::of(frame);
        let spacing = budget.probe_spacing;
        // A still visits every pixel in turn. In motion, probes that stay put keep their history.
        let (pixel_in_square, unsettled_frames) = match frame.sample {
            Sample::InMotion => (UVec2::splat(spacing / 2), UNSETTLED_FRAMES),
            Sample::OfStill { index, .. } => (UVec2::new(index, index + index / spacing) % spacing, 0.0),
        };
        let previous_eye = frame.previous.map_or(frame.camera.eye, |previous| previous.viewpoint.eye);
        // An environment's units may be far from those of the screen.
        let max_light =
            if frame.environment().is_some() { f32::MAX } else { budget.max_light / sky.exposure };
        glsl::ProbeBlock {
            size: IVec2::from(frame.size().map(|side| side.div_ceil(spacing) as i32)),
            pixel_in_square: pixel_in_square.as_ivec2(),
            previous_from_relative: (frame.camera.eye - previous_eye).as_vec3(),
            spacing: spacing as i32,
            max_frames: self.frames_in_mean(frame),
            max_pixel_size: budget.max_pixel_size,
            max_light: max_light.min(half::f16::MAX.to_f32() / 2.0),
            path_steps: budget.path_steps,
            ray_steps: budget.ray_steps,
            max_bounces: budget.max_bounces,
            filter_radius: budget.filter_radius,
            lamp_filter_radius: budget.lamp_filter_radius,
            unsettled_frames,
            ..Default::default()
        }
    }

    /// The faster the light changes, the fewer.
    fn frames_in_mean(&mut self, frame: &FrameInfo) -> f32 {
        let keeps_history = frame.sample == Sample::InMotion && places_probes(frame);
        let now = Lighting {
            daylight: frame.daylight,
            has_lamp_shadows: frame.has_lamp_shadows(),
            lamp_edits: frame.world.lamps().edits,
        };
        let before = std::mem::replace(&mut self.last_lighting, keeps_history.then_some(now));
        let (Some(before), Some(previous)) = (before, frame.previous) else { return 1.0 };
        if !keeps_history || frame.has_jumped() || before.has_lamp_shadows != now.has_lamp_shadows {
            return 1.0;
        }
        let has_swung = previous.viewpoint.forward().distance(frame.camera.forward()) > MAX_TURN;
        let is_at_rest = frame.changed.bounds.is_empty() && before.lamp_edits == now.lamp_edits;
        let max_frames = match (has_swung, is_at_rest) {
            (true, _) => FRAMES_AFTER_SWING,
            (false, false) => FRAMES_WHILE_MOVING,
            (false, true) => SETTLED_FRAMES,
        };
        (MAX_LAG / change_between(&before.daylight, &now.daylight)).clamp(1.0, max_frames)
    }

    /// Returns the probes' surfaces, and the light that the last frame has `gathered` for them.
    fn place(
        &mut self,
        recorder: &mut Recorder,
        inputs: &Bindings,
        gathered: &BounceAndLamps,
    ) -> Result<(Arc<Image>, BounceAndLamps)> {
        let size = gathered[0].description().size;
        let description = ImageDescription::storage(Format::R32G32B32A32_UINT, size);
        std::mem::swap(&mut self.surfaces, &mut self.older_surfaces);
        let surfaces = self.surfaces.get(recorder.encoder, "probe surfaces", description)?;
        let previous = self.older_surfaces.get(recorder.encoder, "probe surfaces", description)?;
        let placed = self.placed.get(recorder, size)?;
        let bindings = bind(["previous_bounce", "previous_lamps"], gathered)
            .with("previous_surfaces", &previous)
            .with("made_surfaces", &surfaces)
            .and(&bind(PLACED, &placed))
            .and(inputs);
        recorder.run(Dispatch::new(c"probes", &self.place, bindings), thread_per_pixel(size, 1));
        Ok((surfaces, placed))
    }

    fn rays(&self, frame: &FrameInfo, bindings: &Bindings, [bounce, lamps]: &BounceAndLamps) -> Vec<Job> {
        const MAX_PATHS_IN_SUBMISSION: u32 = 200_000;
        let each_probe = thread_per_pixel_in_bands(bounce.description().size, MAX_PATHS_IN_SUBMISSION);
        let into = |image| bindings.clone().with("gathered_light", image);
        let mut rays = vec![(Dispatch::new(c"bounce", &self.trace_bounce, into(bounce)), each_probe.clone())];
        if frame.has_lamp_shadows() {
            let dispatch = Dispatch::new(c"lamp shadows", &self.trace_lamp_shadows, into(lamps));
            rays.push((dispatch, each_probe));
        }
        rays
    }

    fn filter(
        &mut self,
        recorder: &mut Recorder,
        probes: &Bindings,
        noisy: &BounceAndLamps,
    ) -> Result<BounceAndLamps> {
        let size = noisy[0].description().size;
        let half_filtered = self.half_filtered.get(recorder, size)?;
        let filtered = self.filtered.get(recorder, size)?;
        for (from, to, along_columns) in [(noisy, &half_filtered, false), (&half_filtered, &filtered, true)] {
            let bindings =
                bind(["noisy_bounce", "noisy_lamps"], from).and(&bind(["smooth_bounce", "smooth_lamps"], to));
            let dispatch = Dispatch::new(c"probes", &self.filter, bindings.and(probes));
            recorder.run_filter(dispatch.specialize("ALONG_COLUMNS", along_columns), size, 1);
        }
        Ok(filtered)
    }
}

fn places_probes(frame: &FrameInfo) -> bool {
    frame.has_probes() && RayBudget::of(frame).sends_any(frame)
}

/// Roughly, as a share of the light.
fn change_between(a: &Daylight, b: &Daylight) -> f32 {
    let of_sun = (a.direction * luminance(a.sun_light)).distance(b.direction * luminance(b.sun_light));
    let of_sky = a.from_above.distance(b.from_above) + a.sideways[0].distance(b.sideways[0]);
    let whole = luminance(a.sun_light + a.from_above).min(luminance(b.sun_light + b.from_above));
    (of_sun + of_sky) / whole.max(f32::EPSILON) + (a.night - b.night).abs()
}
