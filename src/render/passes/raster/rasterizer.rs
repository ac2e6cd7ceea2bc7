//! The dispatches of a round: cells, instances and clusters are culled, and then drawn.

use super::capacities::Capacities;
use super::round::{Phase, Round, Target};
use super::usage::RasterUsage;
use crate::gpu::{MEBIBYTE, Program, Work};
use crate::render::frame_info::FrameInfo;
use crate::render::options::Raster;
use crate::render::passes::allowance::Allowance;
use crate::render::recording::{
    Bindings, Dispatch, Job, Queues, QueuesInFrame, Recorder, thread_per_item, workgroup_size,
};
use crate::render::shader::program;
use crate::{Result, glsl};
use glam::UVec2;
use std::ffi::CStr;
use std::sync::Arc;

/// Five for the picture and its maps, and three for each batch of the blanket, of which a frame can have 200.
const MAX_ROUNDS_PER_BATCH: u32 = 640;
const MIN_QUEUE_BYTES: u64 = 16 * MEBIBYTE;
const MAX_QUEUE_BYTES: u64 = 1024 * MEBIBYTE;

/// What the shaders declare for some targets only.
const TARGET_BINDINGS: [&str; 17] = [
    "visibility",
    "visibility_texels",
    "pyramid",
    "blended_layers",
    "blended_tail",
    "depth_map",
    "cascade_views",
    "depth_maps",
    "shelter_maps",
    "batch",
    "captured_words",
    "blanket",
    "blanket_tiles",
    "settled_nodes",
    "node_details",
    "surface_nodes",
    "block_summaries",
];

struct Programs {
    cull_cells: Arc<Program>,
    cull_instances: Arc<Program>,
    cull_clusters: Arc<Program>,
    raster_clusters: Arc<Program>,
    raster_tiles: Arc<Program>,
    raster_impostors: Arc<Program>,
    hardware: Arc<Program>,
    cull_blanket: Arc<Program>,
    trace_clusters: Arc<Program>,
    trace_strips: Arc<Program>,
    export_caps: Arc<Program>,
}

impl Default for Programs {
    fn default() -> Self {
        Self {
            cull_cells: program!("passes/raster/cull_cells.comp"),
            cull_instances: program!("passes/raster/cull_instances.comp"),
            cull_clusters: program!("passes/raster/cull_clusters.comp"),
            raster_clusters: program!("passes/raster/raster_clusters.comp"),
            raster_tiles: program!("passes/raster/raster_tiles.comp"),
            raster_impostors: program!("passes/raster/raster_impostors.comp"),
            hardware: program!("passes/raster/hardware.vert", "passes/raster/hardware.frag"),
            cull_blanket: program!("passes/raster/cull_blanket.comp"),
            trace_clusters: program!("passes/blanket/trace_clusters.comp"),
            trace_strips: program!("passes/blanket/trace_strips.comp"),
            export_caps: program!("passes/export_snow/export_caps.comp"),
        }
    }
}

#[derive(Default)]
pub(crate) struct Rasterizer {
    programs: Programs,
    queues: Queues,
    /// `None` before the first frame.
    pub capacities: Option<Capacities>,
    /// What the last frame would have started with.
    last_start: Option<Capacities>,
}

impl Rasterizer {
    /// Grows the queues to what finished frames asked of them.
    pub fn begin_frame(&mut self, frame: &FrameInfo, recorder: &mut Recorder) -> Result<RasterFrame<'_>> {
        let allowed_bytes = Allowance::of(frame).queue_bytes.clamp(MIN_QUEUE_BYTES, MAX_QUEUE_BYTES);
        let max_bytes = allowed_bytes.min(frame.gpu().limits().max_storage_buffer_range.into());
        // A buffer is padded by less than two entries.
        let max_entries = max_bytes / Queues::ENTRY_BYTES - 2;
        let start = Capacities::at_start(frame, max_entries);
        let old = self.capacities.get_or_insert_with(|| start.clone());
        let demand = self.queues.take_demand(&old.entries);
        if let Some(last_start) = self.last_start.replace(start.clone()) {
            old.start_new_queues(&last_start, &start);
        }
        let grown = old.grown(&demand, max_entries)?;
        let Capacities { entries, batches } = self.capacities.insert(grown);

        let queues = self.queues.begin_frame(frame.gpu(), entries, MAX_ROUNDS_PER_BATCH * *batches)?;
        let block = recorder.uniform(&queues.block(3 * glsl::CLUSTER_TRIANGLES))?;
        Ok(RasterFrame {
            programs: &self.programs,
            bindings: queues.bindings(block).without(&TARGET_BINDINGS),
            camera_rounds: Vec::new(),
            kept_queues: &mut self.queues,
            queues,
            batches: *batches,
        })
    }
}

/// The rasteriser during one frame.
pub(crate) struct RasterFrame<'a> {
    programs: &'a Programs,
    queues: QueuesInFrame,
    bindings: Bindings,
    batches: u32,
    kept_queues: &'a mut Queues,
    camera_rounds: Vec<(u32, Phase)>,
}

impl RasterFrame<'_> {
    pub fn end_frame(self, recorder: &mut Recorder) -> Result<RasterUsage> {
        let queues = self.kept_queues.end_frame(recorder.encoder, self.queues)?;
        recorder.watch(queues.clone());
        Ok(RasterUsage { queues, camera_rounds: self.camera_rounds })
    }

    pub fn draw(&mut self, frame: &FrameInfo, recorder: &mut Recorder, round: &Round) -> Result<()> {
        for batch in 0..self.batches {
            let constants = glsl::RoundConstants {
                first_queue_head: self.queues.begin_round(),
                view_count: round.view_count,
                phase: round.phase.into(),
                cell_count: frame.world.cell_count(),
                batch,
                batch_count: self.batches,
                culls_frustum: frame.options.optimizations.frustum_culling.into(),
                has_previous_pyramid: round.has_previous_pyramid.into(),
                viewport: UVec2::from(round.size).as_vec2(),
                ..Default::default()
            };
            if round.target == Target::Visibility {
                self.camera_rounds.push((constants.first_queue_head, round.phase));
            }
            let bindings = self.bindings.clone().and(&round.bindings);
            let batch =
                Batch { programs: self.programs, queues: &self.queues, frame, round, bindings, constants };
            batch.cull(recorder)?;
            batch.draw(recorder)?;
        }
        Ok(())
    }
}

/// One batch of one round.
struct Batch<'a> {
    programs: &'a Programs,
    queues: &'a QueuesInFrame,
    frame: &'a FrameInfo<'a>,
    round: &'a Round,
    bindings: Bindings,
    constants: glsl::RoundConstants,
}

impl Batch<'_> {
    fn dispatch(&self, label: &'static CStr, program: &Arc<Program>) -> Dispatch {
        Dispatch::new(label, program, self.bindings.clone())
            .specialize("TARGET", self.round.target)
            .specialize("TAKES_FAR_CELLS", false)
            .push(&self.constants)
    }

    /// `dispatch`, over the entries of a queue.
    fn job(&self, queue: u32, dispatch: Dispatch) -> Result<Job> {
        Ok((dispatch, self.queues.dispatch_for(self.constants.first_queue_head + queue)?))
    }

    fn drain(&self, recorder: &mut Recorder, queue: u32, dispatch: Dispatch) -> Result<()> {
        let (dispatch, work) = self.job(queue, dispatch)?;
        recorder.run(dispatch, work);
        Ok(())
    }

    fn has_impostors(&self) -> bool {
        let is_their_round = self.round.phase != Phase::Early
            && matches!(self.round.target, Target::Visibility | Target::ShelterMap | Target::SunMap);
        is_their_round
            && self.frame.world.features().impostors
            && self.frame.options.optimizations.uses_impostors()
    }

    fn has_snow(&self) -> bool {
        match self.round.target {
            Target::Visibility => self.round.phase != Phase::Early && self.frame.shows_snow_body(),
            Target::SunMap => self.frame.has_snow_body(),
            _ => false,
        }
    }

    fn has_blanket(&self) -> bool {
        self.has_snow() && self.round.blanket_tiles > 0
    }

    fn cull(&self, recorder: &mut Recorder) -> Result<()> {
        let label = self.round.labels().cull;
        let all_cells = thread_per_item(self.frame.gpu(), self.constants.cell_count);
        recorder.run(self.dispatch(label, &self.programs.cull_cells), all_cells);
        let mut jobs = vec![self.job(glsl::CELL_QUEUE, self.dispatch(label, &self.programs.cull_instances))?];
        if self.has_impostors() && self.frame.gpu().takes_software_paths() {
            let sift =
                self.dispatch(label, &self.programs.cull_instances).specialize("TAKES_FAR_CELLS", true);
            jobs.push(self.job(glsl::FAR_CELL_QUEUE, sift)?);
        }
        if self.has_blanket() {
            let columns = glsl::BLANKET_TILE_BLOCKS / workgroup_size(self.frame.gpu());
            let all_blocks = Work::Groups([columns, self.round.blanket_tiles, self.round.view_count]);
            jobs.push((self.dispatch(label, &self.programs.cull_blanket), all_blocks));
        }
        recorder.run_side_by_side(label, self.overlaps(), jobs);
        self.drain(recorder, glsl::CHUNK_QUEUE, self.dispatch(label, &self.programs.cull_clusters))
    }

    fn draw(&self, recorder: &mut Recorder) -> Result<()> {
        let labels = self.round.labels();
        if self.round.target == Target::CapExport {
            let export = self.dispatch(labels.snow, &self.programs.export_caps);
            let caps = glsl::FIRST_CLUSTER_QUEUE + glsl::CLUSTER_SNOW_CAP;
            return self.drain(recorder, caps, export.specialize("CLUSTER_KIND", glsl::CLUSTER_SNOW_CAP));
        }
        let kinds = [
            (self.round.target != Target::BlendedLayers, labels.raster, glsl::CLUSTER_SOLID),
            (self.frame.world.features().see_through, labels.raster, glsl::CLUSTER_SEE_THROUGH),
            (self.has_blanket(), labels.snow, glsl::CLUSTER_BLANKET),
            (self.has_snow(), labels.snow, glsl::CLUSTER_SNOW_CAP),
        ];
        let kinds = kinds.into_iter().filter(|&(is_drawn, ..)| is_drawn);
        let kinds =
            kinds.map(|(_, label, kind)| self.jobs_of_kind(label, kind)).collect::<Result<Vec<_>>>()?;
        let impostors = self.impostor_jobs()?;
        if !self.overlaps() {
            let in_turn = kinds.into_iter().flat_map(|(clusters, tiles)| [Some(clusters), tiles]).flatten();
            in_turn.chain(impostors).for_each(|(dispatch, work)| recorder.run(dispatch, work));
            return Ok(());
        }
        // The snow's threads take longest, so they start first.
        let (clusters, tiles): (Vec<_>, Vec<_>) = kinds.into_iter().rev().unzip();
        let mut tiles: Vec<_> = tiles.into_iter().flatten().collect();
        tiles.extend(impostors);
        recorder.run_side_by_side(labels.raster, true, clusters);
        recorder.run_side_by_side(labels.raster, true, tiles);
        Ok(())
    }

    fn is_hardware(&self) -> bool {
        // The snow must not depend on which rasteriser draws the picture.
        let is_chosen = self.frame.options.raster.on(self.frame.gpu().info().kind) == Raster::Hardware;
        is_chosen && !matches!(self.round.target, Target::BlanketLayers | Target::BlanketBorders)
    }

    /// All kinds write their target with atomics, so they can draw at once. The validation layer would take those for
    /// plain writes.
    fn overlaps(&self) -> bool {
        self.frame.overlaps_passes() && !self.is_hardware() && !self.frame.gpu().validates()
    }

    /// That which draws its clusters, and any that draws the tiles of their large triangles.
    fn jobs_of_kind(&self, label: &'static CStr, kind: u32) -> Result<(Job, Option<Job>)> {
        let of_kind = |program| self.dispatch(label, program).specialize("CLUSTER_KIND", kind);
        let clusters = glsl::FIRST_CLUSTER_QUEUE + kind;
        if self.is_hardware() {
            let draw = self.queues.draw_for(self.constants.first_queue_head + clusters, self.round.size)?;
            return Ok(((of_kind(&self.programs.hardware), draw), None));
        }
        let (for_clusters, for_tiles) = match self.round.target {
            Target::BlanketBorders => (&self.programs.trace_clusters, &self.programs.trace_strips),
            _ => (&self.programs.raster_clusters, &self.programs.raster_tiles),
        };
        let tiles = self.job(glsl::FIRST_TILE_QUEUE + kind, of_kind(for_tiles))?;
        Ok((self.job(clusters, of_kind(for_clusters))?, Some(tiles)))
    }

    fn impostor_jobs(&self) -> Result<Vec<Job>> {
        if !self.has_impostors() {
            return Ok(Vec::new());
        }
        let dispatch = self.dispatch(self.round.labels().impostors, &self.programs.raster_impostors);
        let mut jobs = vec![self.job(glsl::IMPOSTOR_QUEUE, dispatch.clone())?];
        if !self.frame.gpu().takes_software_paths() {
            jobs.push(self.job(glsl::FAR_CELL_QUEUE, dispatch.specialize("TAKES_FAR_CELLS", true))?);
        }
        Ok(jobs)
    }
}
