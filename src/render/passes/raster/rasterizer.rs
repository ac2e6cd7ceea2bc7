//! The rasteriser's queues, and the batches in which a round is drawn.

use super::batch::Batch;
use super::capacities::Capacities;
use super::programs::Programs;
use super::round::{Phase, Round, Target};
use super::usage::RasterUsage;
use crate::gpu::MEBIBYTE;
use crate::render::frame_info::FrameInfo;
use crate::render::passes::allowance::Allowance;
use crate::render::recording::{Bindings, Queues, QueuesInFrame, Recorder};
use crate::{Result, glsl};
use glam::UVec2;

/// Five for the picture and its maps, and three for each batch of the blanket, of which a frame can have 200.
const MAX_ROUNDS_PER_BATCH: u32 = 640;
const MIN_QUEUE_BYTES: u64 = 16 * MEBIBYTE;
const MAX_QUEUE_BYTES: u64 = 1024 * MEBIBYTE;

/// What the shaders declare for some targets only.
const TARGET_BINDINGS: [&str; 18] = [
    "visibility",
    "visibility_texels",
    "pyramid",
    "blended_layers",
    "blended_tail",
    "depth_map",
    "cascade_views",
    "depth_maps",
    "marked_pages",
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
        let is_heavy = grown.is_heavy();
        let Capacities { entries, batches } = self.capacities.insert(grown);

        // Drawing twice culls twice too, unless the queues still hold the only batch.
        let times_culled = if frame.uses_atomics64() || *batches == 1 { 1 } else { 2 };
        let queues =
            self.queues.begin_frame(frame.gpu(), entries, MAX_ROUNDS_PER_BATCH * *batches * times_culled)?;
        let vertices_per_cluster = 3 * glsl::CLUSTER_TRIANGLES;
        let block = recorder.uniform(&queues.block(vertices_per_cluster))?;
        Ok(RasterFrame {
            programs: &self.programs,
            bindings: queues.bindings(block).without(&TARGET_BINDINGS),
            camera_rounds: Vec::new(),
            kept_queues: &mut self.queues,
            queues,
            batches: *batches,
            is_heavy,
        })
    }
}

/// The rasteriser during one frame.
pub(crate) struct RasterFrame<'a> {
    programs: &'a Programs,
    queues: QueuesInFrame,
    bindings: Bindings,
    batches: u32,
    /// Each round gets a submission of its own.
    is_heavy: bool,
    kept_queues: &'a mut Queues,
    camera_rounds: Vec<(u32, Phase)>,
}

impl RasterFrame<'_> {
    pub fn end_frame(self, recorder: &mut Recorder) -> Result<RasterUsage> {
        let queues = self.kept_queues.end_frame(recorder.encoder, self.queues)?;
        recorder.watch(queues.clone());
        Ok(RasterUsage { queues, camera_rounds: self.camera_rounds })
    }

    /// Without 64-bit atomics, a round that writes words is drawn twice (see `word_writer.glsl`).
    pub fn draw(&mut self, frame: &FrameInfo, recorder: &mut Recorder, round: &Round) -> Result<()> {
        let mut constants = glsl::RoundConstants {
            phase: round.phase.into(),
            cell_count: frame.world.cell_count(),
            batch_count: self.batches,
            culls_frustum: frame.options.optimizations.frustum_culling.into(),
            has_previous_pyramid: round.has_previous_pyramid.into(),
            viewport: UVec2::from(round.size).as_vec2(),
            ..Default::default()
        };
        for batch in 0..self.batches {
            constants.batch = batch;
            constants.first_queue_head = self.queues.begin_round();
            if round.target == Target::Visibility {
                self.camera_rounds.push((constants.first_queue_head, round.phase));
            }
            self.draw_batch(frame, recorder, round, constants)?;
        }
        if frame.uses_atomics64() || !round.target.has_words() {
            return Ok(());
        }

        constants.writes_low_halves = true.into();
        // The queues hold only the last batch.
        if self.batches == 1 {
            constants.reuses_queues = true.into();
            return self.draw_batch(frame, recorder, round, constants);
        }
        for batch in 0..self.batches {
            constants.batch = batch;
            constants.first_queue_head = self.queues.begin_round();
            self.draw_batch(frame, recorder, round, constants)?;
        }
        Ok(())
    }

    /// It is culled first, unless its queues are filled already.
    fn draw_batch(
        &self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        round: &Round,
        constants: glsl::RoundConstants,
    ) -> Result<()> {
        let bindings = self.bindings.clone().and(&round.bindings);
        let batch =
            Batch { programs: self.programs, queues: &self.queues, frame, round, bindings, constants };
        if constants.reuses_queues == 0 {
            batch.cull(recorder)?;
        }
        batch.draw(recorder)?;
        // The blanket's many rounds each see a few tiles.
        if self.is_heavy && !round.target.makes_blanket() {
            recorder.end_submission();
        }
        Ok(())
    }
}
