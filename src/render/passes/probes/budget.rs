//! How many rays a frame may send, and how far they go.

use crate::render::frame_info::{FrameInfo, Sample};

/// A frame has about so many probes at most.
const PROBES_IN_STILL: f32 = 600_000.0;
const PROBES_IN_STILL_IN_SOFTWARE: f32 = 60_000.0;
const PROBES_IN_MOTION: f32 = 45_000.0;
const PROBES_IN_MOTION_IN_SOFTWARE: f32 = 7_000.0;
/// In pixels.
const MAX_SPACING_IN_STILL: u32 = 3;
/// A still's filter is wide enough to take in about this many paths, if its radius allows.
const PATHS_IN_FILTER: f32 = 900.0;
const MAX_FILTER_RADIUS: f32 = 8.0;

pub(crate) struct RayBudget {
    /// These two are in pixels.
    pub probe_spacing: u32,
    pub mirror_spacing: u32,
    /// These two count nodes and leaves: of all rays of a path, and of a ray on its own.
    pub path_steps: i32,
    pub ray_steps: i32,
    pub max_bounces: i32,
    /// In metres. Where pixels are larger, no ray is sent.
    pub max_pixel_size: f32,
    /// After exposure. A brighter path would be a speck that no filter hides.
    pub max_light: f32,
    /// A surface that mirrors less sends no ray.
    pub min_mirror_share: f32,
    /// These two are in probes.
    pub filter_radius: i32,
    pub lamp_filter_radius: f32,
}

impl RayBudget {
    pub fn of(frame: &FrameInfo) -> Self {
        // Of the whole picture, so that all tiles of a large one agree.
        let pixels = frame.camera.size.element_product() as f32;
        let spacing_for = |probes: f32| (pixels / probes).sqrt().ceil() as u32;
        let is_software = frame.gpu().takes_software_paths();
        match frame.sample {
            Sample::InMotion => {
                let probe_spacing =
                    spacing_for(if is_software { PROBES_IN_MOTION_IN_SOFTWARE } else { PROBES_IN_MOTION });
                Self {
                    probe_spacing,
                    mirror_spacing: probe_spacing.div_ceil(4),
                    path_steps: 88,
                    ray_steps: 72,
                    max_bounces: 4,
                    max_pixel_size: 2.0,
                    max_light: 8.0,
                    min_mirror_share: 0.06,
                    filter_radius: 4,
                    lamp_filter_radius: 2.0,
                }
            }
            Sample::OfStill { count, .. } => {
                let probes = if is_software { PROBES_IN_STILL_IN_SOFTWARE } else { PROBES_IN_STILL };
                let filter_radius = (PATHS_IN_FILTER / count as f32).sqrt().min(MAX_FILTER_RADIUS);
                Self {
                    probe_spacing: spacing_for(probes).min(MAX_SPACING_IN_STILL),
                    mirror_spacing: 1,
                    path_steps: 1000,
                    ray_steps: 300,
                    max_bounces: 24,
                    max_pixel_size: f32::MAX,
                    max_light: 4.0 * count as f32,
                    min_mirror_share: 0.015,
                    filter_radius: filter_radius as i32,
                    lamp_filter_radius: filter_radius / 3.0,
                }
            }
        }
    }

    /// From high above, all pixels are too large to send any.
    pub fn sends_any(&self, frame: &FrameInfo) -> bool {
        frame.min_pixel_size() < f64::from(self.max_pixel_size)
    }
}
