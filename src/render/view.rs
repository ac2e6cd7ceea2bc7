//! A view: one camera's targets and history, from frame to frame.

mod frames;

use super::chunk_request::ChunkRequest;
use super::frame::{FrameOutput, Passes};
use super::frame_info::{Output, PickRequest, PreviousFrame, Sample};
use super::options::RenderOptions;
use super::passes::pick::PendingPick;
use super::recording::{Scratch, Uniforms};
use super::report::{FrameReport, Reports};
use super::snow_query::{PendingSnow, SharedQuery};
use super::view_camera::ViewCamera;
use super::world::{Revision, World};
use crate::gpu::{Encoder, Image, RawImage};
use crate::{Error, Result};
use glam::{DVec3, UVec2};
use std::sync::Arc;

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

impl FrameRequest {
    pub fn makes_picture(&self) -> bool {
        self.chunk.is_none()
    }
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
}
