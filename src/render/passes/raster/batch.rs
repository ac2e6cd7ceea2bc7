//! The dispatches of one batch of a round: cells, instances and clusters are culled, and then drawn.

use super::programs::{Programs, Writers};
use super::round::{Phase, Round, Target};
use crate::gpu::{Attachments, Program, WORKGROUP_SIZE, Work};
use crate::render::frame_info::FrameInfo;
use crate::render::recording::{
    Bindings, Dispatch, Job, QueuesInFrame, Recorder, narrow_workgroup_size, thread_per_item,
};
use crate::{Result, glsl};
use std::ffi::CStr;
use std::sync::Arc;

pub(super) struct Batch<'a> {
    pub programs: &'a Programs,
    pub queues: &'a QueuesInFrame,
    pub frame: &'a FrameInfo<'a>,
    pub round: &'a Round,
    pub bindings: Bindings,
    pub constants: glsl::RoundConstants,
}

impl Batch<'_> {
    fn dispatch(&self, label: &'static CStr, program: &Arc<Program>) -> Dispatch {
        Dispatch::new(label, program, self.bindings.clone())
            .specialize("TARGET", self.round.target)
            .specialize("TAKES_FAR_CELLS", false)
            .specialize("DRAWS_INTO_ATTACHMENTS", self.round.attachments.is_some())
            .push(&self.constants)
    }

    /// For a shader whose workgroups each take one entry of a queue.
    fn narrow_dispatch(&self, label: &'static CStr, program: &Arc<Program>) -> Dispatch {
        self.dispatch(label, program).specialize(WORKGROUP_SIZE, narrow_workgroup_size(self.frame.gpu()))
    }

    /// The index of a queue's head in this batch.
    fn head_of(&self, queue: u32) -> u32 {
        self.constants.first_queue_head + queue
    }

    /// `dispatch`, over the entries of a queue.
    fn job(&self, queue: u32, dispatch: Dispatch) -> Result<Job> {
        Ok((dispatch, self.queues.dispatch_for(self.head_of(queue))?))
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

    pub fn cull(&self, recorder: &mut Recorder) -> Result<()> {
        let label = self.round.labels().cull;
        let all_cells = thread_per_item(self.constants.cell_count, self.round.view_count);
        recorder.run(self.dispatch(label, &self.programs.cull_cells), all_cells);
        let mut jobs =
            vec![self.job(glsl::CELL_QUEUE, self.narrow_dispatch(label, &self.programs.cull_instances))?];
        if self.has_impostors() && self.frame.gpu().takes_software_paths() {
            let sift = self
                .narrow_dispatch(label, &self.programs.cull_instances)
                .specialize("TAKES_FAR_CELLS", true);
            jobs.push(self.job(glsl::FAR_CELL_QUEUE, sift)?);
        }
        if self.has_blanket() {
            let columns = glsl::BLANKET_TILE_BLOCKS / glsl::USUAL_GROUP_SIZE;
            let all_blocks = Work::Groups([columns, self.round.blanket_tiles, self.round.view_count]);
            jobs.push((self.dispatch(label, &self.programs.cull_blanket), all_blocks));
        }
        recorder.run_side_by_side(label, self.overlaps(), jobs);
        self.drain(recorder, glsl::CHUNK_QUEUE, self.narrow_dispatch(label, &self.programs.cull_clusters))
    }

    pub fn draw(&self, recorder: &mut Recorder) -> Result<()> {
        let labels = self.round.labels();
        if self.round.target == Target::CapExport {
            let export = self.narrow_dispatch(labels.snow, &self.programs.export_caps);
            let caps = glsl::FIRST_CLUSTER_QUEUE + glsl::CLUSTER_SNOW_CAP;
            return self.drain(recorder, caps, export.specialize("CLUSTER_KIND", glsl::CLUSTER_SNOW_CAP));
        }
        let mut kinds = Vec::new();
        for (label, kind) in self.drawn_kinds() {
            match self.round.attachments.as_ref().filter(|_| kind != glsl::CLUSTER_SEE_THROUGH) {
                // Attachments give whole words, so the second drawing has nothing to add.
                Some(_) if self.constants.writes_low_halves != 0 => {}
                Some(attachments) => self.draw_into(attachments, recorder, label, kind)?,
                None => kinds.push(self.jobs_of_kind(label, kind)?),
            }
        }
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

    /// Each with its row of `bench`.
    fn drawn_kinds(&self) -> impl Iterator<Item = (&'static CStr, u32)> {
        let labels = self.round.labels();
        let has_see_through = match self.round.target {
            Target::Visibility => self.frame.has_see_through_clusters(),
            _ => self.frame.world.features().see_through,
        };
        let kinds = [
            (self.round.target != Target::BlendedLayers, labels.raster, glsl::CLUSTER_SOLID),
            (has_see_through, labels.raster, glsl::CLUSTER_SEE_THROUGH),
            (self.has_blanket(), labels.snow, glsl::CLUSTER_SHEETS),
            (self.has_blanket(), labels.snow, glsl::CLUSTER_PATCHES),
            (self.has_snow(), labels.snow, glsl::CLUSTER_SNOW_CAP),
        ];
        kinds.into_iter().filter(|&(is_drawn, ..)| is_drawn).map(|(_, label, kind)| (label, kind))
    }

    fn draw_into(
        &self,
        attachments: &Attachments,
        recorder: &mut Recorder,
        label: &'static CStr,
        kind: u32,
    ) -> Result<()> {
        let head = self.head_of(glsl::FIRST_CLUSTER_QUEUE + kind);
        let draw = self.dispatch(label, &self.programs.into_attachments).specialize("CLUSTER_KIND", kind);
        recorder.run(draw, self.queues.draw_for(head, self.round.size, Some(attachments.clone()))?);

        let layer = if kind == glsl::CLUSTER_SOLID { glsl::OPAQUE_LAYER } else { glsl::SNOW_LAYER };
        let bindings = self.bindings.clone().with("drawn_words", &attachments.ids);
        let merge = Dispatch::new(label, &self.programs.merge_words, bindings);
        recorder.run_filter(
            merge.push(&glsl::MergeConstants { layer, ..Default::default() }),
            self.round.size,
            1,
        );
        Ok(())
    }

    fn writers(&self) -> &Writers {
        if self.frame.uses_atomics64() { &self.programs.with_atomics64 } else { &self.programs.portable }
    }

    fn is_hardware(&self) -> bool {
        // The snow must not depend on which rasteriser draws the picture.
        self.frame.uses_graphics_pipeline() && !self.round.target.makes_blanket()
    }

    /// All kinds write their target with atomics, so they can draw at once. The validation layer would take those for
    /// plain writes.
    fn overlaps(&self) -> bool {
        self.frame.overlaps_passes() && !self.is_hardware() && !self.frame.gpu().validates()
    }

    /// The job that draws the clusters of one kind, and in compute a second for the tiles of their large triangles.
    fn jobs_of_kind(&self, label: &'static CStr, kind: u32) -> Result<(Job, Option<Job>)> {
        let of_kind = |program| self.dispatch(label, program).specialize("CLUSTER_KIND", kind);
        let clusters = glsl::FIRST_CLUSTER_QUEUE + kind;
        if self.is_hardware() {
            let draw = self.queues.draw_for(self.head_of(clusters), self.round.size, None)?;
            return Ok(((of_kind(&self.writers().hardware), draw), None));
        }
        let (for_clusters, for_tiles) = match self.round.target {
            Target::BlanketBorders => (&self.writers().trace_clusters, &self.writers().trace_strips),
            _ => (&self.writers().raster_clusters, &self.writers().raster_tiles),
        };
        let tiles = self.job(glsl::FIRST_TILE_QUEUE + kind, of_kind(for_tiles))?;
        let for_clusters = self.narrow_dispatch(label, for_clusters).specialize("CLUSTER_KIND", kind);
        Ok((self.job(clusters, for_clusters)?, Some(tiles)))
    }

    fn impostor_jobs(&self) -> Result<Vec<Job>> {
        if !self.has_impostors() {
            return Ok(Vec::new());
        }
        let dispatch = self.dispatch(self.round.labels().impostors, &self.writers().raster_impostors);
        let mut jobs = vec![self.job(glsl::IMPOSTOR_QUEUE, dispatch.clone())?];
        if !self.frame.gpu().takes_software_paths() {
            jobs.push(self.job(glsl::FAR_CELL_QUEUE, dispatch.specialize("TAKES_FAR_CELLS", true))?);
        }
        Ok(jobs)
    }
}
