//! All that the passes may know of a frame.

use super::light::daylight::Daylight;
use super::light::environment::EnvironmentMap;
use super::options::{Raster, RenderOptions};
use super::recording::Bindings;
use super::snow_query::SharedQuery;
use super::view_camera::CallerProjection;
use super::viewpoint::Viewpoint;
use super::world::{Changed, World};
use crate::gpu::{BufferSlice, Gpu, Readback};
use crate::{Light, Snow, SnowModel, glsl};
use glam::{DVec2, DVec3, UVec2, Vec3};
use std::sync::{Arc, Mutex};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sample {
    /// A real-time frame, which builds on those before.
    InMotion,
    /// One of a still's, which builds only on its earlier samples.
    OfStill { index: u32, count: u32 },
}

/// What the frame's colour image holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Output {
    Srgb,
    Linear,
    /// With images of depth, normals and snow beside it.
    LinearWithGeometry,
}

/// What a frame leaves for the next to build on.
#[derive(Clone, Copy)]
pub(super) struct PreviousFrame {
    pub viewpoint: Viewpoint,
    pub jitter: DVec2,
}

/// A pixel whose surface a caller wants to know. The pick pass says where the answer will be.
#[derive(Clone)]
pub(super) struct PickRequest {
    pub pixel: UVec2,
    /// A frame that fails is recorded again, and then replaces it.
    pub answer: Arc<Mutex<Option<PickAnswer>>>,
}

pub(super) struct PickAnswer {
    /// `None` for a pixel outside the picture.
    pub surface: Option<Arc<Readback>>,
    /// In absolute coordinates.
    pub eye: DVec3,
    /// Of the world, as the frame saw it.
    pub generation: u64,
}

pub(super) struct FrameInfo<'a> {
    pub world: &'a World,
    pub options: RenderOptions,
    pub output: Output,
    pub sample: Sample,
    /// Counts the view's frames.
    pub number: u32,
    /// In seconds.
    pub time: f64,
    /// These four are as they are at that time.
    pub snow: Snow,
    pub light: Light,
    pub snow_block: glsl::SnowBlock,
    pub daylight: Daylight,
    /// Of the whole picture, without jitter.
    pub camera: Viewpoint,
    /// Of the part that is drawn, shifted by `jitter` pixels.
    pub viewpoint: Viewpoint,
    pub jitter: DVec2,
    pub caller_projection: Option<CallerProjection>,
    /// `None` if no picture that earlier frames drew may be used.
    pub previous: Option<PreviousFrame>,
    /// `None` if their depth maps and their choice of snow tiles may not be either. Those outlast a resize.
    pub previous_viewpoint: Option<Viewpoint>,
    /// What has changed in the world since then.
    pub changed: Arc<Changed>,
    /// Whether what they made of the world holds, even if their pictures do not: none failed or had holes.
    pub trusts_earlier_frames: bool,
    pub picks: Vec<PickRequest>,
    pub snow_queries: Vec<SharedQuery>,
}

impl FrameInfo<'_> {
    pub fn gpu(&self) -> &Gpu {
        self.world.gpu()
    }

    /// Of the part of the picture that is drawn.
    pub fn size(&self) -> [u32; 2] {
        self.viewpoint.size.into()
    }

    pub fn pixel_count(&self) -> usize {
        self.viewpoint.size.element_product() as usize
    }

    /// Toward the sun, normalised, or toward what stands in for it.
    pub fn sun(&self) -> Vec3 {
        self.daylight.direction
    }

    pub fn environment(&self) -> Option<&EnvironmentMap> {
        self.world.environment().filter(|_| self.options.is_full())
    }

    /// `None` if no lamp lights the picture.
    pub fn lamps(&self) -> Option<BufferSlice> {
        let shows_lamps = self.options.is_full() && self.options.effects.lamps;
        self.world.lamps().buffer(self.daylight.night > 0.0).filter(|_| shows_lamps)
    }

    pub fn has_lamp_shadows(&self) -> bool {
        self.options.effects.lamp_shadows && self.lamps().is_some()
    }

    pub fn has_lamp_glow(&self) -> bool {
        self.options.effects.lamp_glow && self.light.haze > 0.0 && self.lamps().is_some()
    }

    /// lavapipe runs one dispatch at a time anyway.
    pub fn overlaps_passes(&self) -> bool {
        self.options.optimizations.overlap && !self.gpu().takes_software_paths()
    }

    pub fn uses_atomics64(&self) -> bool {
        self.options.optimizations.atomics64 && self.gpu().has_atomics64()
    }

    pub fn uses_graphics_pipeline(&self) -> bool {
        self.options.raster.on(self.gpu().info().kind) == Raster::Hardware
    }

    /// Whether the camera's solid triangles go into real attachments, which spares drawing them twice.
    pub fn draws_into_attachments(&self) -> bool {
        self.uses_graphics_pipeline() && !self.uses_atomics64()
    }

    /// Whether the camera's rounds queue anything as see-through. With attachments, decals count.
    pub fn has_see_through_clusters(&self) -> bool {
        let features = self.world.features();
        features.see_through || (features.decals && self.draws_into_attachments())
    }

    pub fn has_bounce(&self) -> bool {
        self.options.is_full() && self.options.effects.bounce
    }

    pub fn has_probes(&self) -> bool {
        self.has_bounce() || self.has_lamp_shadows()
    }

    pub fn has_reflections(&self) -> bool {
        self.options.is_full() && self.options.effects.reflections
    }

    /// The eye in the coordinates that materials and patterns see.
    pub fn eye_in_world(&self) -> DVec3 {
        self.world.scene().origin + self.camera.eye - self.world.shader_origin()
    }

    pub fn has_natural_snow(&self) -> bool {
        self.snow.model == SnowModel::Natural
    }

    pub fn has_snow_body(&self) -> bool {
        self.has_natural_snow() && self.snow.depth > 0.0
    }

    /// Whether the snow is deep enough to stand out by enough of some pixel.
    pub fn shows_snow_body(&self) -> bool {
        let pixel_size = self.camera.pixel_size_near(&self.world.bounds().grown(self.snow_block.reach.x));
        self.has_snow_body() && f64::from(self.snow.depth) > f64::from(glsl::MIN_BODY_PIXELS) * pixel_size
    }

    /// In metres. No pixel that shows the world or its snow is smaller.
    pub fn min_pixel_size(&self) -> f64 {
        self.camera.min_pixel_size_on(&self.world.bounds().grown(self.snow_block.reach.max_element()))
    }

    /// Whether all pixels are too large for the snow's body and its fine detail.
    pub fn is_distant(&self) -> bool {
        self.min_pixel_size() >= f64::from(glsl::DISTANT_PIXEL_SIZE) && !self.shows_snow_body()
    }

    pub fn has_flakes(&self) -> bool {
        self.has_natural_snow() && self.options.is_full() && self.snow.fall > 0.0
    }

    /// Of the part that is drawn.
    pub fn unjittered_viewpoint(&self) -> Viewpoint {
        Viewpoint { center: self.viewpoint.center - self.jitter, ..self.viewpoint }
    }

    /// Whether the camera is where it was in the last frame.
    pub fn is_at_rest(&self) -> bool {
        self.previous_viewpoint.is_some_and(|previous| previous.has_pose_of(&self.camera))
    }

    /// Whether it has gone so far since then that it may be in another light altogether.
    pub fn has_jumped(&self) -> bool {
        /// In metres, and as a share of its height.
        const MAX_STEP: f64 = 2.0;
        const MAX_STEP_PER_HEIGHT: f64 = 0.1;
        let height = self.camera.eye.y - f64::from(self.world.solid_bounds().min.y);
        let max_step = MAX_STEP.max(MAX_STEP_PER_HEIGHT * height);
        self.previous_viewpoint.is_some_and(|previous| previous.eye.distance(self.camera.eye) > max_step)
    }

    /// Whether detail that comes into view may arrive over the next frames, as anti-aliasing and bounce do. At rest,
    /// a long frame does not show.
    pub fn may_refine_later(&self) -> bool {
        let is_moving = self.previous_viewpoint.is_some() && !self.is_at_rest();
        self.sample == Sample::InMotion && self.options.is_full() && is_moving
    }

    /// Whether this frame makes a picture, as all do but a still's early samples.
    pub fn is_last_sample(&self) -> bool {
        match self.sample {
            Sample::InMotion => true,
            Sample::OfStill { index, count } => index + 1 == count,
        }
    }

    /// Whether the caller wants the bottom row first.
    pub fn flips_rows(&self) -> bool {
        self.caller_projection.is_some_and(|projection| projection.flips_rows)
    }

    /// The buffers that any pass may read.
    pub fn bindings(&self) -> Bindings {
        Bindings::default()
            .with_quads(self.gpu(), ["shaping_quads", "shaping_texels"], self.world.shaping().buffer())
            .with_quads(self.gpu(), ["press_quads", "press_texels"], self.world.presses().buffer())
    }

    /// The uniform block that every pass reads.
    pub fn block(&self) -> glsl::FrameBlock {
        let previous = self.previous.map_or(self.viewpoint, |previous| previous.viewpoint);
        glsl::FrameBlock {
            camera: self.viewpoint.for_shaders(self.options.optimizations, 0),
            previous_clip_from_relative: previous.clip_from(self.camera.eye).as_mat4().to_cols_array(),
            ids: self.world.id_layout(),
            shaping: self.world.shaping().info(self.time, self.world.presses().fallen()),
            lamps: self.world.lamps().grid,
            tree_roots: self.world.tree_roots().into(),
            world_from_relative: self.eye_in_world().as_vec3(),
            time: self.time as f32,
            sun: self.sun(),
            sample_index: self.sample.index(self.number),
            parity: self.number % 2,
        }
    }
}

impl Sample {
    /// What picks the jitter and the taps of noisy effects.
    pub fn index(self, frame_number: u32) -> u32 {
        match self {
            Self::InMotion => frame_number,
            Self::OfStill { index, .. } => index,
        }
    }
}
