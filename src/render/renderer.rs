//! The renderer's state, and the calls that programs make.

use super::frames_in_flight::FramesInFlight;
use super::queues::{Capacities, Queues};
use super::shot::{Past, Sample, Shot};
use super::snow::SnowSet;
use super::tables::{Edit, Tables};
use super::targets::{Needs, Targets};
use super::user_shaders::UserShaders;
use super::variant::{Pipelines, feature};
use super::weather_maps::WeatherMaps;
use super::{FrameReport, InstanceId, Raster, RenderOptions};
use crate::geometry::check_scene;
use crate::gpu::{self, Buffer, DescriptorSet, PipelineLayout};
use crate::scene::Image;
use crate::{Camera, DeviceKind, Error, Gpu, Result, Scene, Settings, Snow, SnowModel};
use glam::{DVec3, UVec2};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

/// Shaders see absolute positions in a scene whose centre is within this many metres of zero.
const NEAR_ZERO: f64 = 100_000.0;

/// Draws one scene on one device.
pub struct Renderer {
    pub(super) gpu: Gpu,
    /// Whether shaders take the paths that suit lavapipe.
    pub(super) is_software: bool,
    pub(super) scene: Scene,
    pub(super) options: RenderOptions,
    /// The absolute position that is zero to shaders and snow patterns.
    pub(super) world_origin: DVec3,
    /// The length of the diagonal of the scene's bounds at load.
    pub(super) scene_size: f32,
    pub(super) removed: BTreeSet<InstanceId>,
    pub(super) user_shaders: UserShaders,
    pub(super) snow_set: SnowSet,
    pub(super) tables: Tables,
    pub(super) targets: Targets,
    pub(super) queues: Queues,
    pub(super) edits: Arc<Buffer>,
    pub(super) sets: [Arc<DescriptorSet>; 3],
    pub(super) pipelines: Pipelines,
    pub(super) maps: WeatherMaps,
    pub(super) past: Past,
    pub(super) frames: FramesInFlight,
    last_drawn: Option<Shot>,
    download: Option<Arc<Buffer>>,
}

impl Renderer {
    /// Builds the scene's levels of detail, impostors and snow caps, and uploads them.
    pub fn new(gpu: &Gpu, scene: Scene, options: RenderOptions) -> Result<Self> {
        options.check()?;
        scene.settings.check()?;
        check_scene(&scene)?;
        let user_shaders = UserShaders::compile(&scene.materials)?;
        let tables = Tables::new(gpu, &scene, &user_shaders)?;
        let snow_set = SnowSet::new(gpu, &scene.settings.snow)?;
        let targets = Targets::new(gpu, Needs::NOTHING)?;
        let queues = Queues::new(gpu, Capacities::for_scene(tables.slots.capacity()))?;
        let edits = Buffer::new(gpu, "instance edits", size_of::<Edit>() as u64)?;
        let sets = [
            snow_set.set.clone(),
            tables.descriptor_set(gpu)?,
            targets.descriptor_set(gpu, &queues, &edits)?,
        ];
        let (bounds, center) = (tables.slots.bounds, scene.origin + tables.slots.bounds.center().as_dvec3());
        Ok(Self {
            gpu: gpu.clone(),
            is_software: gpu.info().kind == DeviceKind::Software,
            world_origin: if center.length() > NEAR_ZERO { center } else { DVec3::ZERO },
            scene_size: if bounds.is_empty() { 100.0 } else { 2.0 * bounds.half_size().length() },
            removed: BTreeSet::new(),
            pipelines: Pipelines::new(PipelineLayout::new(gpu, &sets)?),
            maps: WeatherMaps::new(),
            past: Past::default(),
            frames: FramesInFlight::new(gpu)?,
            last_drawn: None,
            download: None,
            scene,
            options,
            user_shaders,
            snow_set,
            tables,
            targets,
            queues,
            edits,
            sets,
        })
    }

    /// The scene, with every change made through this renderer.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Snow and light. A change costs nothing until the next frame, which writes one small buffer.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.scene.settings
    }

    /// How it draws.
    pub fn options(&self) -> &RenderOptions {
        &self.options
    }

    /// Changes how it draws, from the next frame on.
    pub fn set_options(&mut self, options: RenderOptions) -> Result<()> {
        options.check()?;
        if options != self.options {
            self.options = options;
            self.forget_the_past();
        }
        Ok(())
    }

    /// The rasteriser in use: never [`Raster::Auto`].
    pub fn raster(&self) -> Raster {
        match (self.options.raster, self.gpu.info().kind) {
            (Raster::Auto, DeviceKind::Discrete | DeviceKind::Software) => Raster::Compute,
            (Raster::Auto, DeviceKind::Integrated | DeviceKind::Other) => Raster::Hardware,
            (chosen, _) => chosen,
        }
    }

    /// The files of the materials' own shaders, and those that they include.
    pub fn shader_files(&self) -> &[PathBuf] {
        &self.user_shaders.files
    }

    /// Compiles the materials' own shaders again. After an error the old ones stay in use.
    pub fn reload_shaders(&mut self) -> Result<()> {
        let new = UserShaders::compile(&self.scene.materials)?;
        for (_, number) in
            new.spirv.iter().zip(&self.user_shaders.spirv).zip(0..).filter(|((new, old), _)| new != old)
        {
            self.pipelines.forget_user_shader(number);
        }
        self.user_shaders = new;
        Ok(())
    }

    /// Queues a real-time frame at `time` seconds, and returns. Two frames can be in flight.
    /// Anti-aliasing, shadows and shelter build on the frames before.
    pub fn draw(&mut self, camera: &Camera, time: f64) -> Result<()> {
        let size = UVec2::from(self.options.size);
        let shot = Shot { camera: camera.clone(), time, origin: UVec2::ZERO, size, sample: Sample::InMotion };
        self.submit(&shot)?;
        self.last_drawn = Some(shot);
        Ok(())
    }

    /// Waits for all queued frames.
    pub fn finish(&mut self) -> Result<()> {
        self.frames.retire_all()
    }

    /// Waits for the last frame, and draws it again for as long as it overflows a queue.
    pub(crate) fn settle(&mut self) -> Result<()> {
        self.finish()?;
        while let Some(shot) = self.last_drawn.clone().filter(|_| self.frames.overflow.is_some()) {
            self.submit(&shot)?;
            self.finish()?;
        }
        Ok(())
    }

    pub(super) fn finished_picture(&mut self) -> Result<&Arc<gpu::Image>> {
        self.settle()?;
        let nothing = || Error::Input("nothing has been drawn with these options yet".into());
        self.past.viewpoint.map(|_| &self.targets.picture).ok_or_else(nothing)
    }

    /// The last frame drawn.
    pub fn read_image(&mut self) -> Result<Image> {
        let [width, height] = self.finished_picture()?.shape.size;
        let bytes = width as usize * height as usize * 4;
        let download = match self.download.take().filter(|buffer| buffer.size >= bytes as u64) {
            Some(buffer) => buffer,
            None => Buffer::on_host(&self.gpu, "picture read back", bytes as u64)?,
        };
        self.targets.picture.download(&download)?;
        let pixels = self.download.insert(download).with_bytes(|all| all[..bytes].to_vec());
        Ok(Image::from_raw(width, height, pixels).unwrap_or_default())
    }

    /// The frames that have finished since the last call, up to the latest 1,024. It never waits.
    pub fn take_reports(&mut self) -> Vec<FrameReport> {
        self.frames.poll();
        self.frames.reports.drain(..).collect()
    }

    fn forget_the_past(&mut self) {
        self.past.viewpoint = None;
        self.maps.forget();
    }

    /// Makes anew whatever no longer suits the next frame. Frames in flight hold on to the old.
    pub(super) fn refit(&mut self, snow: &Snow, size: UVec2) -> Result<()> {
        let gpu = &self.gpu.clone();
        if !self.snow_set.has_textures_of(snow) {
            self.snow_set = SnowSet::new(gpu, snow)?;
            self.sets[0] = self.snow_set.set.clone();
        }
        if self.tables.refresh(gpu, &self.scene)? {
            self.sets[1] = self.tables.descriptor_set(gpu)?;
            self.forget_the_past();
        }

        let shelter_maps = u32::from(snow.model == SnowModel::Natural) * (1 + u32::from(snow.melt > 0.0));
        let has_blending = self.tables.materials.features & feature::BLENDING != 0;
        let needs = Needs {
            size: size.into(),
            map_side: Needs::map_side(self.options.size),
            layers: 1 + u32::from(snow.model == SnowModel::Natural) + u32::from(has_blending),
            has_blending,
            is_full: self.options.is_full(),
            shelter_maps: shelter_maps.max(self.targets.needs.shelter_maps),
        };
        let edit_bytes = size_of_val(self.tables.edits.patches.as_slice()) as u64;
        let has_overflowed = self.frames.overflow.is_some();
        if needs == self.targets.needs && edit_bytes <= self.edits.size && !has_overflowed {
            return Ok(());
        }
        if needs != self.targets.needs {
            self.targets = Targets::new(gpu, needs)?;
            self.forget_the_past();
        }
        if edit_bytes > self.edits.size {
            self.edits = Buffer::new(gpu, "instance edits", edit_bytes * 2)?;
        }
        if has_overflowed {
            self.finish()?;
            if let Some(demand) = self.frames.overflow.take() {
                self.queues = self.queues.grown(gpu, &demand)?;
            }
            self.forget_the_past();
        }
        self.sets[2] = self.targets.descriptor_set(gpu, &self.queues, &self.edits)?;
        Ok(())
    }
}
