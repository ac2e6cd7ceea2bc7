//! The frame: which passes run, in which order, and what each takes from those before.

use super::chunk_request::ChunkRequest;
use super::frame_info::FrameInfo;
use super::light::sky::Sky;
use super::passes::blanket::Builder;
use super::passes::raster::{RasterUsage, Rasterizer};
use super::passes::{self, shade::Geometry};
use super::recording::{PassStore, Recorder};
use crate::Result;
use crate::gpu::Image;
use glam::DVec2;
use std::sync::Arc;

/// The passes of one view, with all that they keep from frame to frame.
#[derive(Default)]
pub(super) struct Passes {
    /// Several passes draw with it.
    pub rasterizer: Rasterizer,
    /// And several make tiles of the blanket with this.
    builder: Builder,
    all: PassStore,
}

/// What a frame leaves behind.
pub(super) struct FrameOutput {
    /// `None` until a still's last sample.
    pub color: Option<Arc<Image>>,
    /// For a caller's own projection.
    pub depth: Option<Arc<Image>>,
    /// For the first sample of a linear still.
    pub geometry: Option<Geometry>,
    pub exposure: f32,
    /// In the pixels of those images.
    pub jitter: DVec2,
    pub raster_usage: RasterUsage,
}

impl Passes {
    pub fn record(&mut self, frame: &FrameInfo, recorder: &mut Recorder) -> Result<FrameOutput> {
        let all = &mut self.all;
        let mut raster = self.rasterizer.begin_frame(frame, recorder)?;
        let sky = Sky::new(frame, recorder)?;

        let builder = &mut self.builder;
        let shown_blanket =
            all.get::<passes::blanket::BlanketPass>().record(frame, recorder, &mut raster, builder)?;
        let maps = all.get::<passes::depth_maps::DepthMapPass>().record(
            frame,
            recorder,
            &mut raster,
            &shown_blanket,
        )?;
        let visibility =
            all.get::<passes::visibility::VisibilityPass>().record(frame, recorder, &mut raster, &maps)?;
        all.get::<passes::snow_body::SnowBodyPass>().record(frame, recorder, &visibility, &maps)?;
        let blended =
            all.get::<passes::blended::BlendedPass>().record(frame, recorder, &mut raster, &visibility)?;
        let shadows = all.get::<passes::depth_maps::ShadowPass>();
        shadows.record(frame, recorder, &mut raster, &maps, &visibility, &blended)?;
        let mut probes =
            all.get::<passes::probes::ProbePass>().record(frame, recorder, &visibility, &maps, &sky)?;
        let flakes = all.get::<passes::flakes::FlakePass>().record(
            frame,
            recorder,
            &visibility,
            &maps,
            &sky,
            &mut probes.late_jobs,
        )?;
        let lights = probes.bindings.and(&maps.bindings).and(&sky.bindings);
        let shaded = all.get::<passes::shade::ShadePass>().record(
            frame,
            recorder,
            &visibility,
            &blended,
            &lights,
            probes.late_jobs,
        )?;
        let smooth = all.get::<passes::anti_alias::AntiAliasPass>().record(
            frame,
            recorder,
            &shaded,
            &visibility,
            &sky,
        )?;
        let bloom = all.get::<passes::bloom::BloomPass>().record(frame, recorder, &smooth, &sky)?;
        let color = all
            .get::<passes::tone_map::ToneMapPass>()
            .record(frame, recorder, &smooth, &flakes, bloom, &sky)?;
        let depth =
            all.get::<passes::export_depth::ExportDepthPass>().record(frame, recorder, &visibility)?;
        all.get::<passes::pick::PickPass>().record(frame, recorder, &visibility, &blended)?;
        let queries = all.get::<passes::query_snow::SnowQueryPass>();
        let answers = queries.record(frame, recorder, &mut raster, builder)?;
        let raster_usage = raster.end_frame(recorder)?;
        queries.hand_over(answers, &raster_usage.queues);

        Ok(FrameOutput {
            color,
            depth,
            geometry: shaded.geometry,
            exposure: sky.exposure,
            jitter: if frame.flips_rows() { frame.jitter.with_y(-frame.jitter.y) } else { frame.jitter },
            raster_usage,
        })
    }

    /// A frame for baking, which makes no picture.
    pub fn record_chunk(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        chunk: &ChunkRequest,
    ) -> Result<FrameOutput> {
        let mut raster = self.rasterizer.begin_frame(frame, recorder)?;
        let export = self.all.get::<passes::export_snow::ExportSnowPass>();
        export.record(frame, recorder, &mut raster, &mut self.builder, chunk)?;
        let raster_usage = raster.end_frame(recorder)?;
        Ok(FrameOutput {
            color: None,
            depth: None,
            geometry: None,
            exposure: 1.0,
            jitter: DVec2::ZERO,
            raster_usage,
        })
    }
}
