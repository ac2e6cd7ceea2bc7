//! The frame: which passes run, in which order, and what each takes from those before.

use super::frame_info::FrameInfo;
use super::light::sky::Sky;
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

        let maps = all.get::<passes::depth_maps::DepthMapPass>().record(frame, recorder, &mut raster)?;
        let visibility =
            all.get::<passes::visibility::VisibilityPass>().record(frame, recorder, &mut raster)?;
        all.get::<passes::snow_body::SnowBodyPass>().record(frame, recorder, &visibility, &maps);
        let blended =
            all.get::<passes::blended::BlendedPass>().record(frame, recorder, &mut raster, &visibility)?;
        let shaded = all.get::<passes::shade::ShadePass>().record(
            frame,
            recorder,
            &visibility,
            &blended,
            &maps,
            &sky,
        )?;
        let smooth = all.get::<passes::anti_alias::AntiAliasPass>().record(
            frame,
            recorder,
            &shaded,
            &visibility,
            &sky,
        )?;
        let flakes = all.get::<passes::flakes::FlakePass>().record(frame, recorder, &visibility, &maps)?;
        let color =
            all.get::<passes::tone_map::ToneMapPass>().record(frame, recorder, &smooth, &flakes, &sky)?;
        let depth =
            all.get::<passes::export_depth::ExportDepthPass>().record(frame, recorder, &visibility)?;
        all.get::<passes::pick::PickPass>().record(frame, recorder, &visibility, &blended)?;

        Ok(FrameOutput {
            color,
            depth,
            geometry: shaded.geometry,
            exposure: sky.exposure,
            jitter: if frame.flips_rows() { frame.jitter.with_y(-frame.jitter.y) } else { frame.jitter },
            raster_usage: raster.usage,
        })
    }
}
