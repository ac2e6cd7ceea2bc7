//! Prepares, records and submits one frame.

use super::frame::Frame;
use super::frames_in_flight::Submitted;
use super::plan::Plan;
use super::queues::Queues;
use super::rounds::Routine;
use super::shaders::Shader;
use super::uniforms::{FrameBlock, SnowBlock, switch};
use super::variant::{Target, Variant, feature};
use super::view::{Depth, Viewpoint, farthest};
use super::weather_maps::Weather;
use super::{Raster, Renderer, flakes, sky, snow};
use crate::geometry::ClusterKind;
use crate::gpu::Buffer;
use crate::scene::Bounds;
use crate::{Camera, Error, Light, Result, Snow, SnowModel};
use bytemuck::Zeroable;
use glam::{DVec2, DVec3, UVec2};
use std::time::Instant;

/// How much of a frame in motion comes from the ones before.
const HISTORY_WEIGHT: f32 = 0.9;
/// In pixels, as in `snow_block.glsl`.
pub(super) const THINNEST_BODY: f64 = 0.7;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sample {
    InMotion,
    /// This sample of a still.
    OfStill(u32),
}

/// One frame's moment and point of view.
#[derive(Clone)]
pub(super) struct Shot {
    pub camera: Camera,
    pub time: f64,
    /// The part of the picture that is drawn.
    pub origin: UVec2,
    pub size: UVec2,
    pub sample: Sample,
}

/// What the next frame may build on.
#[derive(Default)]
pub(super) struct Past {
    /// `None` if there is no history.
    pub viewpoint: Option<Viewpoint>,
    jitter: DVec2,
    frame_count: u32,
    frames_in_history: u32,
}

impl Renderer {
    pub(super) fn submit(&mut self, shot: &Shot) -> Result<()> {
        self.scene.settings.check()?;
        if !shot.time.is_finite() {
            return Err(Error::Input(format!("the time {} is not a number of seconds", shot.time)));
        }
        let (snow, light) = self.scene.settings.at(shot.time);
        let refit_start = Instant::now();
        self.refit(&snow, shot.size)?;
        let refit_time = refit_start.elapsed();
        self.frames.retire(0)?;
        let started = Instant::now();

        let snow_block = snow::block(&snow, shot.time, self.tables.materials.most_snow);
        let bounds = self.tables.slots.bounds;
        let camera = Viewpoint::of_camera(
            &shot.camera,
            &self.scene,
            &bounds.grown(snow_block.reach.max_element()),
            self.options.size,
        )?;
        let mut block = self.frame_block(shot, &camera, &snow, &light);

        self.maps.touch(&std::mem::take(&mut self.tables.edits.touched));
        if shot.sample == Sample::OfStill(0) || !self.options.optimizations.map_cache {
            self.maps.forget();
        }
        let (needs, uses_lod) = (self.targets.needs, self.options.optimizations.lod);
        let weather =
            Weather { snow: &snow, block: &snow_block, bounds, scene_size: self.scene_size, needs, uses_lod };
        let (stale_shelter_views, stale_sun_views) = self.maps.update(&weather, &camera, &mut block);

        let frame = Frame {
            options: &self.options,
            routine: self.routine(&snow, &camera, &bounds.grown(snow_block.reach.x)),
            size: needs.size,
            layers: needs.layers,
            map_side: needs.map_side,
            stale_shelter_views,
            stale_sun_views,
            edit_count: self.tables.edits.patches.len() as u32,
            user_shader_count: self.user_shaders.spirv.len() as u32,
            flake_count: if needs.is_full { flakes::count(&snow) } else { 0 },
            is_in_motion: shot.sample == Sample::InMotion,
        };
        let plan = frame.plan();
        self.record(&plan, &snow_block, &block)?;
        let cpu = refit_time + started.elapsed();
        self.frames.slots[0].submitted =
            Some(Submitted { plan, capacities: self.queues.capacities, started, cpu });
        self.frames.slots.swap(0, 1);
        Ok(())
    }

    fn record(&mut self, plan: &Plan, snow_block: &SnowBlock, block: &FrameBlock) -> Result<()> {
        let pipelines = self.pipelines.get(plan.variants(), &self.user_shaders)?;
        let slot = &mut self.frames.slots[0];
        let commands = &mut slot.commands;
        commands.begin()?;
        commands.pass(c"upload");
        commands.write(&self.snow_set.block, snow_block);
        commands.write(&self.targets.block, block);
        commands.copy(&self.queues.empty_heads, &self.queues.heads, 0, Queues::head_bytes(plan));
        let edits = self.tables.edits.patches.as_slice();
        if !edits.is_empty() {
            let staging = match slot.edits.take().filter(|staging| staging.size >= self.edits.size) {
                Some(staging) => staging,
                None => Buffer::on_host(&self.gpu, "instance edits", self.edits.size)?,
            };
            staging
                .with_bytes(|bytes| bytes[..size_of_val(edits)].copy_from_slice(bytemuck::cast_slice(edits)));
            commands.copy(slot.edits.insert(staging), &self.edits, 0, size_of_val(edits) as u64);
        }
        self.tables.edits.patches.clear();
        commands.bind(&self.pipelines.layout, &self.sets);
        plan.record(commands, &pipelines, &self.queues);
        commands.pass(c"read counts");
        commands.copy(&self.queues.heads, &slot.heads, 0, Queues::head_bytes(plan));
        commands.submit()
    }

    fn routine(&self, snow: &Snow, camera: &Viewpoint, bounds: &Bounds) -> Routine {
        let has_caps = snow.model == SnowModel::Natural && snow.depth > 0.0;
        let (materials, optimizations) = (&self.tables.materials, self.options.optimizations);
        let of_frame = [
            (feature::SNOW_TEXTURE, snow.texture.is_some()),
            (feature::MELTING, snow.model == SnowModel::Natural && snow.melt > 0.0),
            (feature::WINDY, snow.model == SnowModel::Natural && snow::wind(snow) > 0.05),
            (feature::ORTHOGRAPHIC_CAMERA, matches!(camera.depth, Depth::Orthographic(_))),
        ];
        Routine {
            variant: Variant {
                shader: Shader::Shade,
                is_software: self.is_software,
                features: materials.features | bits(of_frame),
                texture_banks: materials.textures.bank_count(),
                snow_model: snow.model,
                shading: self.options.shading,
                show: self.options.show,
                target: Target::Camera,
                kind: ClusterKind::Solid,
                step: 0,
            },
            cell_count: self.tables.slots.cell_count() as u32,
            batches: self.queues.capacities.batches,
            uses_hardware: self.raster() == Raster::Hardware,
            has_impostors: self.tables.shapes.has_impostors && optimizations.lod && optimizations.impostors,
            has_see_through: self.tables.shapes.has_see_through,
            has_caps,
            camera_sees_caps: has_caps
                && f64::from(snow.depth) > THINNEST_BODY * camera.least_pixel_on(bounds),
        }
    }

    /// All of the frame's uniforms but the maps'. This frame then becomes the past.
    fn frame_block(&mut self, shot: &Shot, camera: &Viewpoint, snow: &Snow, light: &Light) -> FrameBlock {
        let (past, optimizations, ids) = (&self.past, self.options.optimizations, self.tables.slots.ids);
        let (sample_index, frames_in_history, most_weight) = match shot.sample {
            Sample::InMotion => {
                (past.frame_count, past.viewpoint.map_or(0, |_| past.frames_in_history), HISTORY_WEIGHT)
            }
            Sample::OfStill(index) => (index, index, 1.0),
        };
        let jitter = if self.options.is_full() { jitter(sample_index) } else { DVec2::ZERO };
        let viewpoint =
            Viewpoint { size: shot.size, center: camera.center - shot.origin.as_dvec2() + jitter, ..*camera };
        let (sun, bounds) = (light.sun.as_dvec3().normalize_or(DVec3::Y).as_vec3(), self.tables.slots.bounds);
        let eye_height = camera.eye.y as f32 - (bounds.center() - bounds.half_size()).y;
        let fall = if flakes::count(snow) > 0 { snow.fall } else { 0.0 };
        let switches = [
            (switch::FRUSTUM_CULLING, optimizations.frustum_culling),
            (switch::IMPOSTORS, optimizations.lod && optimizations.impostors),
            (switch::HAS_PREVIOUS_PYRAMID, past.viewpoint.is_some()),
        ];
        let mut block = FrameBlock {
            sky: sky::sky(light, sun, fall, eye_height, self.scene_size),
            previous_clip_from_relative: past
                .viewpoint
                .unwrap_or(viewpoint)
                .clip_from(camera.eye)
                .as_mat4()
                .to_cols_array(),
            queue_ranges: self.queues.capacities.ranges(),
            flake_offsets: flakes::offsets(
                &self.scene.settings,
                shot.camera.eye - self.world_origin,
                shot.time,
            ),
            world_from_relative: (shot.camera.eye - self.world_origin).as_vec3(),
            time: shot.time as f32,
            sun,
            sample_index,
            sun_color: light.sun_color,
            parity: past.frame_count % 2,
            ambient: light.ambient,
            history_weight: (frames_in_history as f32 / (frames_in_history as f32 + 1.0)).min(most_weight),
            background: light.background,
            farthest: farthest(camera.eye, &bounds) as f32,
            id_bits: ids.bits,
            narrow_bits: ids.narrow_bits,
            wide_bits: ids.wide_bits,
            wide_slots: ids.wide_slots,
            cell_count: self.tables.slots.cell_count() as u32,
            switches: bits(switches),
            jitter: (past.jitter - jitter).as_vec2(),
            ..FrameBlock::zeroed()
        };
        block.views[0] = viewpoint.uniform(optimizations.lod, 0);
        let (frame_count, frames_in_history) =
            (past.frame_count.wrapping_add(1), frames_in_history.saturating_add(1));
        self.past = Past { viewpoint: Some(viewpoint), jitter, frame_count, frames_in_history };
        block
    }
}

fn bits<const N: usize>(flags: [(u32, bool); N]) -> u32 {
    flags.iter().filter(|(_, is_on)| *is_on).map(|(bit, _)| bit).sum()
}

/// Offsets within a pixel that spread evenly for any count, the first being zero (Roberts 2018).
fn jitter(index: u32) -> DVec2 {
    (DVec2::new(0.754_877_666_2, 0.569_840_291_0) * f64::from(index % 1024) + 0.5).fract() - 0.5
}
