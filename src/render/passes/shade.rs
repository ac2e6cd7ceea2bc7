//! Shades each pixel once: the opaque layer, and then the blended ones over it, from back to front.

use super::blended::BlendedLayers;
use super::probes::RayBudget;
use super::reflections::Reflections;
use super::visibility::Visibility;
use crate::gpu::{Image, ImageDescription, ImageUsage, Program};
use crate::render::frame_info::{FrameInfo, Output, Sample};
use crate::render::recording::{
    Bindings, CachedImage, Dispatch, Job, Queues, QueuesInFrame, Recorder, grown_capacities, thread_per_pixel,
};
use crate::render::shader::program;
use crate::render::viewpoint::farthest;
use crate::{Result, glsl};
use ash::vk::Format;
use std::sync::Arc;

/// Ambient occlusion looks this far, in metres, or this share of a small scene's size.
const MAX_OCCLUSION_REACH: f32 = 2.5;
const OCCLUSION_REACH_SHARE: f32 = 1.0 / 12.0;
/// In motion the probes are too few to darken a corner, so this much of it is kept beside them.
const OCCLUSION_IN_MOTION: f32 = 0.5;
/// The users' shaders start with this many queue entries between them, or else one for every pixel each.
const FIRST_QUEUE_ENTRIES: u64 = 1 << 22;

#[derive(Clone)]
pub(crate) enum Color {
    /// Linear light, as `glsl/light/radiance.glsl` describes it.
    Radiance(Arc<Image>),
    /// The finished picture.
    Picture(Arc<Image>),
}

/// What is at the centre of each pixel.
#[derive(Clone)]
pub(crate) struct Geometry {
    pub normal_and_distance: Arc<Image>,
    pub snow_cover_and_depth: Arc<Image>,
}

pub(crate) struct Shaded {
    pub color: Color,
    pub geometry: Option<Geometry>,
}

pub(crate) struct ShadePass {
    program: Arc<Program>,
    reflections: Reflections,
    color: CachedImage,
    normal_and_distance: CachedImage,
    snow_cover_and_depth: CachedImage,
    /// Of the pixels for each user's shader.
    queues: Queues,
    capacities: Vec<u64>,
}

impl Default for ShadePass {
    fn default() -> Self {
        Self {
            program: program!("passes/shade/shade.comp"),
            reflections: Reflections::default(),
            color: CachedImage::default(),
            normal_and_distance: CachedImage::default(),
            snow_cover_and_depth: CachedImage::default(),
            queues: Queues::default(),
            capacities: Vec::new(),
        }
    }
}

impl ShadePass {
    /// `lights` are the depth maps, the sky and the probes. `late_jobs` run beside the reflections.
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        visibility: &Visibility,
        blended: &BlendedLayers,
        lights: &Bindings,
        mut late_jobs: Vec<Job>,
    ) -> Result<Shaded> {
        let color = self.color_target(frame, recorder, blended)?;
        let geometry = self.geometry_targets(frame, recorder)?;
        let mut queues = self.pixel_queues(frame, 1 + blended.count)?;

        let mut bindings = Bindings::default().without(&[
            "radiance_image",
            "picture",
            "queue_layout",
            "queue_heads",
            "queue_entries",
        ]);
        bindings = match &color {
            Color::Radiance(image) => bindings.with("radiance_image", image),
            Color::Picture(image) => bindings.with("picture", image),
        };
        if let Some(queues) = &queues {
            bindings = bindings.and(&recorder.bind_queues(queues)?);
        }
        let bindings = bindings
            .with_optional(
                "normal_and_distance_image",
                geometry.as_ref().map(|images| &images.normal_and_distance),
            )
            .with_optional(
                "snow_cover_and_depth_image",
                geometry.as_ref().map(|images| &images.snow_cover_and_depth),
            )
            .with("shade", recorder.uniform(&shade_block(frame))?)
            .and(&visibility.bindings)
            .and(&blended.bindings)
            .with_optional("mirrors", Reflections::mirrors(frame, recorder)?)
            .and(lights);

        let opaque = None;
        for blended_layer in [opaque].into_iter().chain((0..blended.count).rev().map(Some)) {
            let first_queue_head = queues.as_mut().map_or(0, QueuesInFrame::begin_round);
            let dispatch = |label, program, user_shader| {
                let constants = glsl::ShadeConstants {
                    first_queue_head,
                    user_shader,
                    blended_layer: blended_layer.unwrap_or(0),
                    ..Default::default()
                };
                Dispatch::new(label, program, bindings.clone())
                    .specialize("SHADES_BLENDED", blended_layer.is_some())
                    .specialize("WRITES_PICTURE", matches!(color, Color::Picture(_)))
                    .specialize("WRITES_GEOMETRY", geometry.is_some() && blended_layer.is_none())
                    .push(&constants)
            };
            recorder.run(dispatch(c"shade", &self.program, 0), thread_per_pixel(frame.size(), 1));
            if let Some(queues) = &queues {
                for (number, program) in frame.world.user_shaders().programs() {
                    recorder.run(
                        dispatch(c"user shaders", program, number),
                        queues.dispatch_for(first_queue_head + number)?,
                    );
                }
            }
            if blended_layer.is_none() {
                self.reflections.record(frame, recorder, &bindings, std::mem::take(&mut late_jobs))?;
            }
        }
        if let Some(queues) = queues {
            let usage = self.queues.end_frame(recorder.encoder, queues)?;
            recorder.watch(usage);
        }
        Ok(Shaded { color, geometry })
    }

    fn color_target(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        blended: &BlendedLayers,
    ) -> Result<Color> {
        let is_full = frame.options.is_full();
        let needs_later_passes =
            is_full || blended.count > 0 || frame.output != Output::Srgb || frame.flips_rows();
        if !needs_later_passes {
            let picture = self.color.get(recorder.encoder, "picture", picture_description(frame))?;
            return Ok(Color::Picture(picture));
        }
        let has_unlit_layer = is_full && frame.world.features().unlit_materials;
        let description = ImageDescription::storage(Format::R16G16B16A16_SFLOAT, frame.size());
        let description = description.with_layers(1 + u32::from(has_unlit_layer));
        Ok(Color::Radiance(self.color.get(recorder.encoder, "radiance", description)?))
    }

    /// Only a still's first sample goes through the centres of the pixels.
    fn geometry_targets(&mut self, frame: &FrameInfo, recorder: &mut Recorder) -> Result<Option<Geometry>> {
        if frame.output != Output::LinearWithGeometry
            || matches!(frame.sample, Sample::OfStill { index: 1.., .. })
        {
            return Ok(None);
        }
        let description = ImageDescription::storage(Format::R32G32B32A32_SFLOAT, frame.size());
        Ok(Some(Geometry {
            normal_and_distance: self.normal_and_distance.get(
                recorder.encoder,
                "normals and distances",
                description,
            )?,
            snow_cover_and_depth: self.snow_cover_and_depth.get(
                recorder.encoder,
                "snow cover and depth",
                description,
            )?,
        }))
    }

    /// A queue for each user's shader, with a round for each layer. `None` without such shaders.
    fn pixel_queues(&mut self, frame: &FrameInfo, layers: u32) -> Result<Option<QueuesInFrame>> {
        let count = frame.world.user_shaders().number_count();
        if count == 0 {
            return Ok(None);
        }
        let pixels = frame.pixel_count() as u64;
        let max_total = u64::from(frame.gpu().limits().max_storage_buffer_range) / Queues::ENTRY_BYTES / 2;
        let demand = self.queues.take_demand(&self.capacities);
        self.capacities = grown_capacities(&self.capacities, &demand);
        if self.capacities.iter().sum::<u64>() > max_total {
            // Shaders that filled the picture at different times need not keep that room.
            self.capacities = grown_capacities(&vec![0; demand.len()], &demand);
        } else {
            self.capacities.resize(count, 0);
            let first_share = FIRST_QUEUE_ENTRIES / count as u64;
            self.capacities
                .iter_mut()
                .for_each(|capacity| *capacity = (*capacity).max(first_share).min(pixels));
        }
        self.capacities.resize(count, 0);
        self.queues.begin_frame(frame.gpu(), &self.capacities, layers).map(Some)
    }
}

/// Of the finished picture.
pub(super) fn picture_description(frame: &FrameInfo) -> ImageDescription {
    ImageDescription::storage(Format::R8G8B8A8_UNORM, frame.size()).with_usage(ImageUsage::ColorAttachment)
}

fn shade_block(frame: &FrameInfo) -> glsl::ShadeBlock {
    glsl::ShadeBlock {
        sun_color: frame.light.sun_color,
        ambient: frame.light.ambient,
        background: frame.light.background,
        farthest: farthest(frame.camera.eye, &frame.world.bounds()) as f32,
        occlusion_reach: (frame.world.size() * OCCLUSION_REACH_SHARE).min(MAX_OCCLUSION_REACH),
        occlusion_beside_probes: if frame.sample == Sample::InMotion { OCCLUSION_IN_MOTION } else { 0.0 },
        user_shader_count: frame.world.user_shaders().number_count() as u32,
        min_mirror_share: RayBudget::of(frame).min_mirror_share,
        ..Default::default()
    }
}
