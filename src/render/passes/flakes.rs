//! Draws the falling flakes into an image of how much they hide.

use super::depth_maps::DepthMaps;
use super::visibility::Visibility;
use crate::glsl::{self, FLAKE_BOXES, FLAKE_THREADS};
use crate::gpu::{Image, ImageDescription, Program, Work};
use crate::render::frame_info::FrameInfo;
use crate::render::light::sky::Sky;
use crate::render::recording::{Bindings, CachedImage, Dispatch, Job, Recorder};
use crate::render::shader::program;
use crate::{Result, Settings};
use ash::vk::Format;
use glam::{DVec3, Vec3};
use std::sync::Arc;

/// A box of flakes that repeats through the world.
struct FlakeBox {
    /// In metres.
    side: f64,
    /// In metres a second.
    speed: f64,
}

const BOXES: [FlakeBox; FLAKE_BOXES as usize] = [
    FlakeBox { side: 7.0, speed: 1.0 },
    FlakeBox { side: 20.0, speed: 1.15 },
    FlakeBox { side: 56.0, speed: 1.3 },
];
const MAX_FLAKES_IN_BOX: f32 = 24_000.0;
/// So many threads share a flake's rows, or a GPU would stand idle while a few finish the largest.
const THREADS_PER_FLAKE: u32 = 6;

pub(crate) struct Flakes {
    /// `None` if no flake falls. Its reader must empty it.
    pub cover: Option<Arc<Image>>,
}

pub(crate) struct FlakePass {
    program: Arc<Program>,
    cover: CachedImage,
}

impl Default for FlakePass {
    fn default() -> Self {
        Self { program: program!("passes/flakes/flakes.comp"), cover: CachedImage::default() }
    }
}

impl FlakePass {
    /// The drawing is left to `late_jobs`.
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        visibility: &Visibility,
        maps: &DepthMaps,
        sky: &Sky,
        late_jobs: &mut Vec<Job>,
    ) -> Result<Flakes> {
        let count = (frame.snow.fall * MAX_FLAKES_IN_BOX) as u32;
        if count == 0 || !frame.has_flakes() || !frame.is_last_sample() {
            return Ok(Flakes { cover: None });
        }
        let description = ImageDescription::storage(Format::R32_UINT, frame.size());
        let is_new = !self.cover.fits(description);
        let cover = self.cover.get(recorder.encoder, "flake cover", description)?;
        if is_new {
            recorder.encoder.zero_image(&cover)?;
        }

        let bindings = Bindings::default()
            .with("flake_cover", &cover)
            .with("flakes", recorder.uniform(&flake_block(frame))?)
            .and(&visibility.bindings)
            .and(&maps.bindings)
            .and(&sky.bindings);
        let threads_per_flake = if frame.gpu().takes_software_paths() { 1 } else { THREADS_PER_FLAKE };
        let groups = [count.div_ceil(FLAKE_THREADS), FLAKE_BOXES, threads_per_flake];
        late_jobs.push((Dispatch::new(c"flakes", &self.program, bindings), Work::Groups(groups)));
        Ok(Flakes { cover: Some(cover) })
    }
}

fn flake_block(frame: &FrameInfo) -> glsl::FlakeBlock {
    let direction = mean_direction(&frame.world.scene().settings, frame.time);
    let boxes = BOXES.map(|FlakeBox { side, speed }| {
        let fallen = -direction * speed * frame.time;
        let shift = ((fallen - frame.eye_in_world()) / side).fract_gl();
        glsl::FlakeBox { shift: shift.as_vec3(), side: side as f32 }
    });
    let flutter_phase = (frame.time / f64::from(glsl::FLUTTER_PERIOD)).rem_euclid(1.0) as f32;
    glsl::FlakeBlock { boxes, flutter_phase, ..Default::default() }
}

/// Flakes have come with the wind of all the time before. Only the present one would swing them about as it turns.
fn mean_direction(settings: &Settings, time: f64) -> DVec3 {
    const MOMENTS_OF_A_TURNING_WIND: u32 = 32;
    let moments = if settings.keyframes.animates("snow.direction") { MOMENTS_OF_A_TURNING_WIND } else { 1 };
    let direction_at = |moment: u32| {
        let (snow, _) = settings.at(time * (f64::from(moment) + 0.5) / f64::from(moments));
        snow.direction.normalize_or(Vec3::Y)
    };
    (0..moments).map(direction_at).sum::<Vec3>().as_dvec3() / f64::from(moments)
}
