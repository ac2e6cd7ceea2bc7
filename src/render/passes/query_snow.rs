//! Tells a caller how high and how deep the snow is at any points.

use super::blanket::{Builder, Grid, Order, Recipe, Tile, TilePool};
use super::raster::RasterFrame;
use crate::Result;
use crate::glsl::{self, SnowAnswer, SnowQuery};
use crate::gpu::{Buffer, Program, Readback};
use crate::render::frame_info::FrameInfo;
use crate::render::recording::{Dispatch, QueueUsage, Recorder, thread_per_item};
use crate::render::shader::program;
use crate::render::snow_query::{Part, SharedQuery, Uptake};
use glam::{DVec3, Vec3Swizzles};
use std::collections::HashMap;
use std::ffi::CStr;
use std::sync::Arc;

const LABEL: &CStr = c"snow queries";
/// Queries use this level of the blanket, or the finest that the depth allows.
const LEVEL: u32 = 1;
/// A frame makes at most so many tiles for them, and uses so many with those that it kept. Other points wait.
const MAX_NEW_TILES: usize = 32;
const MAX_TILES: usize = 96;
const MAX_POINTS: usize = 1 << 20;

pub(crate) struct SnowQueryPass {
    program: Arc<Program>,
    pool: TilePool,
    /// Of the frames that made the pool's tiles, and are not yet known to have been whole.
    unconfirmed: Vec<Arc<QueueUsage>>,
}

impl Default for SnowQueryPass {
    fn default() -> Self {
        Self {
            program: program!("passes/query_snow/query_snow.comp"),
            pool: TilePool::default(),
            unconfirmed: Vec::new(),
        }
    }
}

/// The points that one frame answers.
#[derive(Default)]
struct Plan {
    tiles: Vec<Tile>,
    index_of_tile: HashMap<Tile, u32>,
    new_tile_count: usize,
    queries: Vec<SnowQuery>,
}

/// Answers that lack only the frame's verdict on its queues.
#[derive(Default)]
pub(crate) struct RecordedAnswers(Vec<(SharedQuery, Part)>);

impl SnowQueryPass {
    pub(in crate::render) fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        raster: &mut RasterFrame,
        builder: &mut Builder,
    ) -> Result<RecordedAnswers> {
        self.pool.note_changes(frame, false);
        let mut plan = Plan::default();
        let level = Recipe::of(&frame.snow).min_level(Grid::of(frame.world)).max(LEVEL);
        let mut shares = Vec::new();
        for query in &frame.snow_queries {
            let first_answer = plan.queries.len();
            let points = query.take_points(|point| self.add_point(frame, &mut plan, point, level));
            if !points.is_empty() {
                shares.push((query, first_answer, points));
            }
        }
        if plan.queries.is_empty() {
            return Ok(RecordedAnswers::default());
        }

        let answers = self.dispatch(frame, recorder, raster, builder, &plan, level)?;
        let part = |first_answer, points| Part {
            points,
            answers: answers.clone(),
            first_answer,
            origin_y: frame.world.scene().origin.y,
            has_snow: frame.has_natural_snow(),
            usages: Vec::new(),
        };
        let parts = shares.into_iter().map(|(query, first, points)| (query.clone(), part(first, points)));
        Ok(RecordedAnswers(parts.collect()))
    }

    /// `usage` is that of the rasteriser in the same frame.
    pub(in crate::render) fn hand_over(&mut self, answers: RecordedAnswers, usage: &Arc<QueueUsage>) {
        self.unconfirmed.retain(|usage| !usage.has_finished());
        if !answers.0.is_empty() {
            self.unconfirmed.push(usage.clone());
        }
        for (query, part) in answers.0 {
            query.add_part(Part { usages: self.unconfirmed.clone(), ..part });
        }
    }

    fn add_point(&self, frame: &FrameInfo, plan: &mut Plan, point: DVec3, level: u32) -> Uptake {
        let grid = Grid::of(frame.world);
        let position = point - frame.world.scene().origin;
        let bounds = frame.world.solid_bounds();
        let x_and_z = position.xz().as_vec2();
        let is_over_world = x_and_z.cmpge(bounds.min.xz()).all() && x_and_z.cmple(bounds.max.xz()).all();
        if !is_over_world || position.y.is_nan() {
            return Uptake::Outside;
        }
        let tile = grid.tile_at(position.xz(), level);
        if !plan.index_of_tile.contains_key(&tile) {
            let is_new = !self.pool.holds(tile, Recipe::of(&frame.snow));
            if plan.tiles.len() == MAX_TILES || (is_new && plan.new_tile_count == MAX_NEW_TILES) {
                return Uptake::Deferred;
            }
            plan.new_tile_count += usize::from(is_new);
            plan.index_of_tile.insert(tile, plan.tiles.len() as u32);
            plan.tiles.push(tile);
        }
        let in_tile = (position.xz() - grid.corner(tile)).as_vec2() + grid.offset();
        // Far above the world, a float could not tell the heights of the snow apart.
        let height = (position.y as f32).min(bounds.max.y + grid.scale);
        if plan.queries.len() >= MAX_POINTS {
            return Uptake::Deferred;
        }
        let query = SnowQuery { position: in_tile.extend(height).xzy(), tile: plan.index_of_tile[&tile] };
        plan.queries.push(query);
        Uptake::Taken
    }

    fn dispatch(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        raster: &mut RasterFrame,
        builder: &mut Builder,
        plan: &Plan,
        level: u32,
    ) -> Result<Arc<Readback>> {
        let order = Order::exact(&plan.tiles, glsl::THIN_SNOW_STAYS, level);
        let blanket = self.pool.fill(frame, recorder, raster, builder, &order)?;
        let count = plan.queries.len();
        let queries = Buffer::<SnowQuery>::new(frame.gpu(), "snow queries", count)?;
        let answers = Buffer::<SnowAnswer>::new(frame.gpu(), "snow answers", count)?;
        let staged = recorder.encoder.stage(&[bytemuck::cast_slice(&plan.queries)])?;
        recorder.encoder.copy_buffer(&staged, &queries.whole())?;

        let bindings = blanket.bindings.with("queries", queries.whole()).with("answers", answers.whole());
        let constants = glsl::QueryConstants { count: count as u32, ..Default::default() };
        let dispatch = Dispatch::new(LABEL, &self.program, bindings).push(&constants);
        recorder.run(dispatch, thread_per_item(constants.count, 1));
        let readback = Readback::new(frame.gpu(), "snow answers read back", count * size_of::<SnowAnswer>())?;
        let target = readback.clone();
        recorder.copy(LABEL, move |encoder| encoder.read_buffer(&answers.whole(), &target));
        Ok(readback)
    }
}
