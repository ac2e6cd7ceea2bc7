//! Presses meshes into the snow, and lets falling snow fill the marks.

use super::pages::{PAGE_SIDE, Pages};
use super::tree::Quad;
use crate::glsl::{self, PAGE_COUNT, PAGE_TEXELS, Stamp};
use crate::gpu::{Arguments, Buffer, BufferSlice, DescriptorSet, Encoder, Program, WORKGROUP_SIZE, Work};
use crate::render::recording::narrow_workgroup_size;
use crate::render::shader::program;
use crate::render::world::meshes::Meshes;
use crate::scene::Bounds;
use crate::{Instance, Result, Snow};
use glam::{Affine3, IVec2, Mat4, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// In metres a second, while `snow.fall` is 1.
const FILLING_SPEED: f64 = 0.002;
/// The rest are metres. Marks rise in these steps, so that their tiles seldom change.
const FILLING_STEP: f64 = 0.002;
/// So much snow fills any mark.
const MAX_FILLING: f32 = 10.0;
/// An instance presses all along its way in such steps, unless it has jumped.
const SWEEP_STEP: f32 = 0.04;
const MAX_SWEEP: f32 = 2.5;
/// Of a mesh that is pressed. It covers a quarter of the pages.
const MAX_SIDE: f32 = 62.0;
/// Views are told of the presses in such a square together, since they test each box against their tiles.
const SQUARE_SIDE: f32 = 8.0;
const MAX_GROUPS_PER_STAMP: u32 = 64;
/// In one dispatch: every device has this many workgroups along an axis.
const MAX_STAMPS: usize = u16::MAX as usize;
/// Its row, and a word for each texel.
const QUADS_PER_PAGE: usize = 1 + (PAGE_TEXELS * PAGE_TEXELS) as usize * size_of::<u32>() / size_of::<Quad>();

pub(crate) struct Presses {
    program: Arc<Program>,
    /// For the next frame.
    waiting: Vec<Instance>,
    /// The instances that press as they move, by index, and where each last did.
    movers: BTreeMap<usize, Option<Affine3>>,
    pages: Option<Pages>,
    buffer: Option<Buffer<Quad>>,
    /// Around all marks that are not yet filled.
    marked: Bounds,
    /// In metres, since the first mark.
    fallen: f64,
    fallen_at_last_mark: f32,
    /// The latest frame's time, and the depth then.
    last_weather: Option<(f64, f32)>,
}

impl Default for Presses {
    fn default() -> Self {
        Self {
            program: program!("world/press.comp"),
            waiting: Vec::new(),
            movers: BTreeMap::new(),
            pages: None,
            buffer: None,
            marked: Bounds::EMPTY,
            fallen: 0.0,
            fallen_at_last_mark: 0.0,
            last_weather: None,
        }
    }
}

impl Presses {
    pub fn press(&mut self, shape: Instance) {
        self.waiting.push(shape);
    }

    pub fn set_mover(&mut self, index: usize, presses: bool) {
        if presses {
            self.movers.entry(index).or_default();
        } else {
            self.movers.remove(&index);
        }
    }

    /// Its index may name another mesh by the next frame.
    pub fn note_mesh_removed(&mut self, index: usize) {
        self.waiting.retain(|shape| shape.mesh as usize != index);
    }

    /// `None` until something has been pressed.
    pub fn buffer(&self) -> Option<BufferSlice> {
        self.buffer.as_ref().map(Buffer::whole)
    }

    /// In metres.
    pub fn fallen(&self) -> f32 {
        ((self.fallen / FILLING_STEP).floor() * FILLING_STEP) as f32
    }

    /// Fills the marks with the snow that has fallen up to `time`, or by which it has deepened. Returns a box around
    /// them if they have changed.
    pub fn fill(&mut self, snow: &Snow, time: f64) -> Option<Bounds> {
        let (last_time, last_depth) = self.last_weather.replace((time, snow.depth))?;
        if self.marked.is_empty() {
            return None;
        }
        let before = self.fallen();
        let from_flakes = FILLING_SPEED * f64::from(snow.fall) * (time - last_time).max(0.0);
        self.fallen += from_flakes.max((snow.depth - last_depth).into()).min(MAX_FILLING.into());
        let marked = self.marked;
        if self.fallen() - self.fallen_at_last_mark >= MAX_FILLING {
            self.marked = Bounds::EMPTY;
        }
        (self.fallen() != before).then_some(marked)
    }

    /// Adds the way that each mover has come since the last frame.
    pub(in crate::render::world) fn follow_movers(&mut self, instances: &[Instance], meshes: &Meshes) {
        for (&index, last) in &mut self.movers {
            let Instance { scene_from_mesh: now, mesh } = instances[index];
            let before = last.replace(now);
            let bounds = meshes.bounds_of(mesh);
            if before == Some(now) || bounds.is_empty() {
                continue;
            }
            let before = before.unwrap_or(now);
            let way_of = |corner| before.transform_point3(corner).distance(now.transform_point3(corner));
            let way = bounds.corners().map(way_of).into_iter().fold(0.0, f32::max);
            let steps = if way > MAX_SWEEP { 1 } else { (way / SWEEP_STEP) as u32 + 1 };
            let shares = (1..=steps).map(|step| step as f32 / steps as f32);
            self.waiting
                .extend(shares.map(|share| Instance { scene_from_mesh: blend(before, now, share), mesh }));
        }
    }

    /// Records all presses that wait, and returns boxes around the snow that they change. After a failure they go on waiting.
    pub(in crate::render::world) fn record(
        &mut self,
        encoder: &mut Encoder,
        meshes: &Meshes,
        shared_sets: &[Arc<DescriptorSet>],
    ) -> Result<Vec<Bounds>> {
        if self.waiting.is_empty() {
            return Ok(Vec::new());
        }
        let buffer = match &self.buffer {
            Some(buffer) => buffer.whole(),
            None => {
                let quads = PAGE_COUNT as usize * QUADS_PER_PAGE;
                self.buffer.insert(Buffer::new(encoder.gpu(), "pressed marks", quads)?).whole()
            }
        };
        let fallen = self.fallen();
        let pages = self.pages.get_or_insert_default();
        let (stamps, mut changed) = stamps_of(&self.waiting, fallen, pages, meshes);
        self.marked = changed.iter().copied().fold(self.marked, Bounds::union);
        self.fallen_at_last_mark = fallen;
        changed.extend(&pages.lost);

        if pages.has_new_rows {
            let rows = encoder.stage(&[bytemuck::cast_slice(&pages.rows)])?;
            encoder.copy_buffer(&rows, &buffer.narrow(0..size_of_val(pages.rows.as_slice()) as u64)?)?;
        }
        let clears: Vec<_> =
            pages.new_slots.iter().map(|&slot| Stamp { slot, ..Default::default() }).collect();
        for batch in clears.chunks(MAX_STAMPS).chain(stamps.chunks(MAX_STAMPS)) {
            dispatch(&self.program, encoder, batch, &buffer, shared_sets)?;
        }
        pages.finish_round();
        self.waiting.clear();
        Ok(changed)
    }
}

/// One for each press and page, and a box around the presses in each square.
fn stamps_of(
    shapes: &[Instance],
    fallen: f32,
    pages: &mut Pages,
    meshes: &Meshes,
) -> (Vec<Stamp>, Vec<Bounds>) {
    let mut stamps = Vec::new();
    let mut boxes: FxHashMap<IVec2, Bounds> = FxHashMap::default();
    let pieces_of = |shape: Instance| meshes.pieces_of(shape.mesh).iter().map(move |piece| (shape, piece));
    for (Instance { scene_from_mesh, .. }, piece) in shapes.iter().copied().flat_map(pieces_of) {
        let bounds = piece.summary().bounds.transformed(&scene_from_mesh).grown(glsl::PRESS_MARGIN);
        if bounds.is_empty() {
            continue;
        }
        let half_size = bounds.half_size().xz().min(glam::Vec2::splat(MAX_SIDE / 2.0));
        let page_at = |sign: f32| ((bounds.center().xz() + sign * half_size) / PAGE_SIDE).floor().as_ivec2();
        let [first, last] = [-1.0, 1.0].map(page_at);
        let (mesh, triangle_count) = piece.mesh_words();
        for index in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z))) {
            let Some(slot) = pages.slot_for(index) else { continue };
            let corner = (index.as_vec2() * PAGE_SIDE).extend(fallen).xzy();
            let page_from_mesh = Mat4::from(Affine3::from_translation(-corner) * scene_from_mesh);
            stamps.push(Stamp {
                x_from_mesh: page_from_mesh.row(0).into(),
                y_from_mesh: page_from_mesh.row(1).into(),
                z_from_mesh: page_from_mesh.row(2).into(),
                mesh,
                triangle_count,
                slot,
                ..Default::default()
            });
        }
        let around = boxes.entry((bounds.center().xz() / SQUARE_SIDE).floor().as_ivec2()).or_default();
        *around = around.union(bounds);
    }
    (stamps, boxes.into_values().collect())
}

fn dispatch(
    program: &Program,
    encoder: &mut Encoder,
    stamps: &[Stamp],
    buffer: &BufferSlice,
    shared_sets: &[Arc<DescriptorSet>],
) -> Result<()> {
    let gpu = encoder.gpu().clone();
    let constant = |name: &str| match name {
        WORKGROUP_SIZE => Some(narrow_workgroup_size(&gpu)),
        "IS_SOFTWARE" => Some(gpu.takes_software_paths().into()),
        _ => None,
    };
    let pipeline = program.build(&gpu, shared_sets, &constant)?;
    let resources = [
        ("stamps", Some(encoder.stage(&[bytemuck::cast_slice(stamps)])?.into())),
        ("press_words", Some(buffer.clone().into())),
    ];
    let rows = stamps.iter().map(|stamp| stamp.triangle_count).fold(1, u32::max).min(MAX_GROUPS_PER_STAMP);
    encoder.barrier();
    let arguments = Arguments { shared_sets, resources: &resources, push_constants: &[] };
    encoder.run(&pipeline, &arguments, &Work::Groups([stamps.len() as u32, rows, 1]))
}

/// Near enough for the small turns between two frames.
fn blend(from: Affine3, to: Affine3, share: f32) -> Affine3 {
    let translation = Vec3::lerp(from.translation, to.translation, share);
    Affine3 { matrix3: from.matrix3 * (1.0 - share) + to.matrix3 * share, translation }
}
