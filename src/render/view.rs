//! A view: one camera's targets and history, from frame to frame.

use super::chunk_request::ChunkRequest;
use super::frame::{FrameOutput, Passes};
use super::frame_info::{FrameInfo, Output, PickRequest, PreviousFrame, Sample};
use super::light::daylight::Daylight;
use super::options::RenderOptions;
use super::passes::pick::PendingPick;
use super::recording::{Recorder, Scratch, Uniforms};
use super::report::{FrameReport, RecordedFrame, Reports};
use super::snow_query::{PendingSnow, SharedQuery};
use super::view_camera::ViewCamera;
use super::world::{Extras, Lookout, Revision, World};
use super::{snow, specialization};
use crate::gpu::{Encoder, Image, RawImage};
use crate::{Error, Result, Scene, SnowModel};
use glam::{DVec2, DVec3, UVec2};
use std::sync::Arc;
use std::time::Instant;

/// What the colour image of a [`View`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColorEncoding {
    /// The finished picture: `R8G8B8A8_UNORM`, whose bytes are sRGB. Alpha is straight.
    #[default]
    Srgb,
    /// Light before exposure and tone mapping: `R16G16B16A16_SFLOAT`. Alpha is premultiplied.
    Linear,
}

/// The images that [`View::record`] draws. The view's next frame draws over them.
#[derive(Clone, Copy, Debug)]
pub struct Targets {
    /// In the view's [`ColorEncoding`].
    pub color: RawImage,
    /// `D32_SFLOAT`, of the opaque surfaces and their snow. Only [`ViewCamera::Matrices`] gives it.
    pub depth: Option<RawImage>,
    /// By how many pixels anti-aliasing has shifted the depth image, along its columns and rows.
    pub jitter: [f32; 2],
    /// What snowcity multiplies linear light by before its tone curve.
    pub exposure: f32,
}

/// One frame to draw.
#[derive(Clone)]
pub(super) struct FrameRequest {
    pub camera: ViewCamera,
    pub time: f64,
    /// The part of the picture to draw.
    pub origin: UVec2,
    pub size: UVec2,
    pub sample: Sample,
    pub output: Output,
    /// With one, the frame makes that in place of a picture.
    pub chunk: Option<ChunkRequest>,
}

/// A camera's targets and history. One [`World`] can have any number of views, each with its own options.
pub struct View {
    options: RenderOptions,
    encoding: ColorEncoding,
    pub(super) passes: Passes,
    scratch: Scratch,
    uniforms: Uniforms,
    pub(super) reports: Reports,
    /// Of the world, as the last frame saw it.
    revision: Option<Revision>,
    previous: Option<PreviousFrame>,
    /// Whether the last frame's picture had other effects or another size. What it made of the world still holds.
    has_new_picture: bool,
    frame_count: u32,
    picks: Vec<PickRequest>,
    snow_queries: Vec<SharedQuery>,
    /// The last frame that made a picture with these options, and that picture.
    last_drawn: Option<(FrameRequest, Arc<Image>)>,
    /// Lets a test leave out the barrier before this pass, to see the validation layer object.
    #[cfg(test)]
    pub(super) unguarded_pass: Option<&'static std::ffi::CStr>,
}

impl View {
    /// Its images and pipelines are made by its first frame.
    pub fn new(options: RenderOptions) -> Result<Self> {
        options.check()?;
        Ok(Self {
            options,
            encoding: ColorEncoding::default(),
            passes: Passes::default(),
            scratch: Scratch::default(),
            uniforms: Uniforms::default(),
            reports: Reports::default(),
            revision: None,
            previous: None,
            has_new_picture: false,
            frame_count: 0,
            picks: Vec::new(),
            snow_queries: Vec::new(),
            last_drawn: None,
            #[cfg(test)]
            unguarded_pass: None,
        })
    }

    /// How it draws.
    pub fn options(&self) -> &RenderOptions {
        &self.options
    }

    /// Changes how it draws, from the next frame on. Shadows, shelter and snow outlast a change of size or effects.
    pub fn set_options(&mut self, options: RenderOptions) -> Result<()> {
        options.check()?;
        if options != self.options {
            let RenderOptions { size, effects, .. } = options;
            let old = std::mem::replace(&mut self.options, options);
            if self.options != (RenderOptions { size, effects, ..old }) {
                self.previous = None;
            }
            self.has_new_picture = true;
            self.last_drawn = None;
        }
        Ok(())
    }

    /// Chooses what [`record`](Self::record) leaves in the colour image.
    pub fn set_color_encoding(&mut self, encoding: ColorEncoding) {
        self.encoding = encoding;
    }

    /// Records a real-time frame at `time` seconds, with the world's changes before it. It neither submits
    /// nor waits. Barriers on both sides order it with all your other commands.
    pub fn record(
        &mut self,
        encoder: &mut Encoder,
        world: &mut World,
        camera: impl Into<ViewCamera>,
        time: f64,
    ) -> Result<Targets> {
        let output = match self.encoding {
            ColorEncoding::Srgb => Output::Srgb,
            ColorEncoding::Linear => Output::Linear,
        };
        let request = self.real_time_frame(camera.into(), time, output);
        encoder.barrier_with_caller();
        let recorded = self.record_frame(encoder, world, &request);
        encoder.barrier_with_caller();
        let FrameOutput { depth, exposure, jitter, .. } = recorded?;
        Ok(Targets {
            color: self.picture()?.raw(),
            depth: depth.map(|depth| depth.raw()),
            jitter: jitter.as_vec2().into(),
            exposure,
        })
    }

    /// Asks what a pixel shows in the view's next frame. Nothing waits for the answer.
    pub fn pick(&mut self, pixel: [u32; 2]) -> PendingPick {
        let pending = PendingPick::default();
        self.picks.push(pending.request(pixel.into()));
        pending
    }

    /// Asks for the snow at or under each of these absolute positions, wherever the camera looks. The view's next
    /// frames answer, and nothing waits for them. One is enough for points in a few dozen places.
    pub fn query_snow(&mut self, points: impl IntoIterator<Item = impl Into<DVec3>>) -> PendingSnow {
        let query = SharedQuery::new(points.into_iter().map(Into::into).collect());
        self.snow_queries.push(query.clone());
        PendingSnow(query)
    }

    /// The frames that have finished since the last call, up to the latest 1,024. It never waits.
    pub fn take_reports(&mut self) -> Vec<FrameReport> {
        self.reports.take()
    }

    pub(super) fn real_time_frame(&self, camera: ViewCamera, time: f64, output: Output) -> FrameRequest {
        let size = UVec2::from(self.options.size);
        FrameRequest {
            camera,
            time,
            origin: UVec2::ZERO,
            size,
            sample: Sample::InMotion,
            output,
            chunk: None,
        }
    }

    /// Whether it has drawn only one frame, which is the one most likely to have overflowed a queue.
    #[cfg(feature = "window")]
    pub(super) fn is_starting(&self) -> bool {
        self.frame_count == 1
    }

    /// True for a frame of another size, and for one that has no history to go by.
    pub(super) fn may_replace_images(&self, request: &FrameRequest) -> bool {
        self.previous.is_none_or(|previous| previous.viewpoint.size != request.size)
    }

    pub(super) fn last_drawn(&self) -> Result<&(FrameRequest, Arc<Image>)> {
        self.last_drawn
            .as_ref()
            .ok_or_else(|| Error::Input("nothing has been drawn with these options yet".into()))
    }

    pub(super) fn picture(&self) -> Result<&Arc<Image>> {
        self.last_drawn().map(|(_, picture)| picture)
    }

    pub(super) fn record_frame(
        &mut self,
        encoder: &mut Encoder,
        world: &mut World,
        request: &FrameRequest,
    ) -> Result<FrameOutput> {
        if !encoder.gpu().is_same_as(world.gpu()) {
            return Err(Error::Input("the world and the command buffer must share one Gpu".into()));
        }
        if !request.time.is_finite() {
            return Err(Error::Input(format!("the time {} is not a number of seconds", request.time)));
        }
        world.scene().settings.check()?;
        if self.revision.is_some_and(|revision| !revision.is_of(world.revision())) {
            // Pipelines and images belong to one world.
            *self = Self {
                encoding: self.encoding,
                picks: std::mem::take(&mut self.picks),
                snow_queries: std::mem::take(&mut self.snow_queries),
                ..Self::new(self.options.clone())?
            };
        }

        let started = Instant::now();
        let mut timer = self.reports.start_timer(encoder)?;
        timer.mark(encoder, Some("upload"));
        encoder.barrier();
        let daylight = self.upload(encoder, world, request)?;
        let frame = self.describe_frame(world, request, daylight)?;
        world.snow_set().write_block(encoder, &frame.snow_block)?;

        let constants = specialization::constants_of(&frame);
        let mut recorder = Recorder::new(
            encoder,
            &mut self.scratch,
            &mut self.uniforms,
            &frame.block(),
            frame.bindings(),
            constants,
        )?;
        #[cfg(test)]
        recorder.leave_unguarded(self.unguarded_pass);
        let output = match &request.chunk {
            None => self.passes.record(&frame, &mut recorder)?,
            Some(chunk) => self.passes.record_chunk(&frame, &mut recorder, chunk)?,
        };
        let queue_usages = recorder.finish(world.descriptor_sets(), &mut timer)?;

        let previous = PreviousFrame { viewpoint: frame.viewpoint, jitter: frame.jitter };
        self.previous = Some(previous);
        self.picks.clear();
        self.revision = Some(world.revision());
        self.frame_count = self.frame_count.wrapping_add(1);
        if let Some(color) = &output.color {
            self.last_drawn = Some((request.clone(), color.clone()));
        }
        let raster_usage = output.raster_usage.clone();
        let counts = Box::new(move || raster_usage.counts());
        let completion = encoder.completion().clone();
        self.reports.add(RecordedFrame {
            started,
            cpu: started.elapsed(),
            completion,
            timer,
            queue_usages,
            counts,
        });
        Ok(output)
    }

    /// What frames need of the meshes, beside their triangles and caps.
    pub(super) fn extras(&self, scene: &Scene, makes_picture: bool) -> Extras {
        Extras {
            trees: makes_picture && self.options.sends_rays(),
            welds: scene.settings.snow.model == SnowModel::Slope,
        }
    }

    /// Where a frame needs detail: at its camera, and where its snow is asked for.
    pub(super) fn lookouts(&self, world: &World, request: &FrameRequest) -> Result<Vec<Lookout>> {
        const MAX_QUERIED_PLACES: usize = 16;
        let origin = world.scene().origin;
        let (camera, _) = request.camera.resolve(origin, &world.bounds(), self.options.size.into())?;
        let position = camera.eye.as_vec3();
        let pixel_size = camera.pixel_size.min_element() as f32;
        let of_camera = if request.chunk.is_some() {
            Lookout::at(position)
        } else if camera.is_orthographic() {
            let radius = pixel_size
                * camera.center.length().max((camera.size.as_dvec2() - camera.center).length()) as f32;
            Lookout::Beam { position, direction: camera.forward().as_vec3(), radius, pixel_size }
        } else {
            Lookout::Point { position, pixel_growth: pixel_size }
        };
        let queried = self.snow_queries.iter().flat_map(|query| query.some_points(MAX_QUERIED_PLACES));
        Ok(queried.map(|point| Lookout::at((point - origin).as_vec3())).chain([of_camera]).collect())
    }

    /// Records the world's edits, and all else of it that the frame is the first to need.
    fn upload(&self, encoder: &mut Encoder, world: &mut World, request: &FrameRequest) -> Result<Daylight> {
        let (snow, light) = world.scene().settings.at(request.time);
        let makes_picture = request.chunk.is_none();
        let extras = self.extras(world.scene(), makes_picture);
        let has_waited = !makes_picture || matches!(request.sample, Sample::OfStill { .. });
        if world.streams() {
            world.look_from(self.lookouts(world, request)?);
        }
        world.upload_changes(encoder, &snow, request.time, extras, has_waited)?;
        if !self.options.is_full() {
            return Ok(Daylight { direction: snow::unit(light.sun), ..Daylight::default() });
        }
        world.upload_environment(encoder, &light)?;
        let daylight = Daylight::new(&light, &snow, world.environment());
        if makes_picture && self.options.effects.lamps {
            world.upload_lamps(encoder, daylight.night > 0.0)?;
        }
        Ok(daylight)
    }

    /// It takes the history out, so a frame that fails leaves none.
    fn describe_frame<'a>(
        &mut self,
        world: &'a World,
        request: &FrameRequest,
        daylight: Daylight,
    ) -> Result<FrameInfo<'a>> {
        let (snow, light) = world.scene().settings.at(request.time);
        let snow_block = snow::block(&snow, request.time, world.max_snow_amount(), world.shader_origin());
        let bounds = world.bounds().grown(snow_block.reach.max_element());
        let (camera, caller_projection) =
            request.camera.resolve(world.scene().origin, &bounds, self.options.size.into())?;
        let jitter =
            if self.options.is_full() { jitter(request.sample.index(self.frame_count)) } else { DVec2::ZERO };

        // A frame that overflowed a queue has left holes in all that it drew.
        let has_holes = self.reports.take_overflow();
        let starts_still = matches!(request.sample, Sample::OfStill { index: 0, .. });
        let trusts_earlier_frames = self.previous.is_some() && !has_holes;
        let previous = self.previous.take().filter(|previous| {
            let has_same_projection = previous.viewpoint.is_orthographic() == camera.is_orthographic();
            has_same_projection && !has_holes && !starts_still
        });
        let has_new_picture = std::mem::take(&mut self.has_new_picture);
        self.snow_queries.retain(SharedQuery::is_open);
        Ok(FrameInfo {
            world,
            options: self.options.clone(),
            output: request.output,
            sample: request.sample,
            number: self.frame_count,
            time: request.time,
            snow,
            light,
            snow_block,
            daylight,
            camera,
            viewpoint: camera.region(request.origin, request.size, jitter),
            jitter,
            caller_projection,
            trusts_earlier_frames,
            previous: previous.filter(|previous| !has_new_picture && previous.viewpoint.size == request.size),
            previous_viewpoint: previous.map(|previous| previous.viewpoint),
            changed: world.changed_since(self.revision),
            picks: self.picks.clone(),
            snow_queries: self.snow_queries.clone(),
        })
    }
}

/// Offsets within a pixel that spread evenly for any count, the first being zero: the R2 sequence (Roberts 2018).
fn jitter(index: u32) -> DVec2 {
    const STEPS: DVec2 = DVec2::new(0.754_877_666_2, 0.569_840_291_0);
    const PERIOD: u32 = 1024;
    (STEPS * f64::from(index % PERIOD) + 0.5).fract() - 0.5
}
