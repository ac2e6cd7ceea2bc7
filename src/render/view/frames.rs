//! How a view records a frame: it uploads the world's edits, describes the frame, and has the passes record it.

use super::{FrameRequest, View};
use crate::gpu::Encoder;
use crate::render::frame::FrameOutput;
use crate::render::frame_info::{FrameInfo, PreviousFrame, Sample};
use crate::render::light::daylight::Daylight;
use crate::render::recording::Recorder;
use crate::render::report::RecordedFrame;
use crate::render::snow_query::SharedQuery;
use crate::render::world::{Extras, Lookout, World};
use crate::render::{snow, specialization};
use crate::{Error, Result, Scene, SnowModel};
use glam::DVec2;
use std::time::Instant;

impl View {
    pub(in crate::render) fn record_frame(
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
            self.start_over()?;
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

        self.previous = Some(PreviousFrame { viewpoint: frame.viewpoint, jitter: frame.jitter });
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

    /// Keeps only what the caller has set or asked for.
    fn start_over(&mut self) -> Result<()> {
        *self = Self {
            encoding: self.encoding,
            picks: std::mem::take(&mut self.picks),
            snow_queries: std::mem::take(&mut self.snow_queries),
            ..Self::new(self.options.clone())?
        };
        Ok(())
    }

    /// What frames need of the meshes, beside their triangles and caps.
    pub(in crate::render) fn extras(&self, scene: &Scene, makes_picture: bool) -> Extras {
        Extras {
            trees: makes_picture && self.options.sends_rays(),
            welds: scene.settings.snow.model == SnowModel::Slope,
        }
    }

    /// Where a frame needs detail: at its camera, and where its snow is asked for.
    pub(in crate::render) fn lookouts(&self, world: &World, request: &FrameRequest) -> Result<Vec<Lookout>> {
        const MAX_QUERIED_PLACES: usize = 16;
        let origin = world.scene().origin;
        let (camera, _) = request.camera.resolve(origin, &world.bounds(), self.options.size.into())?;
        let of_camera = if request.makes_picture() {
            Lookout::of_camera(&camera)
        } else {
            Lookout::at(camera.eye.as_vec3())
        };
        let queried = self.snow_queries.iter().flat_map(|query| query.some_points(MAX_QUERIED_PLACES));
        Ok(queried.map(|point| Lookout::at((point - origin).as_vec3())).chain([of_camera]).collect())
    }

    /// Records the world's edits, and all else of it that the frame is the first to need.
    fn upload(&self, encoder: &mut Encoder, world: &mut World, request: &FrameRequest) -> Result<Daylight> {
        let (snow, light) = world.scene().settings.at(request.time);
        let makes_picture = request.makes_picture();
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
