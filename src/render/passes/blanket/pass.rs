//! The blanket of a camera's frame.

use super::batch::share_of_batch;
use super::builder::Builder;
use super::grid::{Grid, Tile};
use super::order::{Haste, Order};
use super::pool::{Blanket, TilePool};
use super::recipe::Recipe;
use super::selection::{Scope, Selection};
use super::stand_ins::with_stand_ins;
use crate::Result;
use crate::glsl::THIN_SNOW_SINKS;
use crate::render::frame_info::{FrameInfo, Sample};
use crate::render::passes::raster::RasterFrame;
use crate::render::recording::Recorder;

/// A batch costs the same for one tile as for dozens, so a moving camera gets new ones only this often.
const MAX_SELECTION_AGE: u32 = 8;
/// Likewise, tiles follow a changing weather in one frame of this many.
const BATCH_INTERVAL: u32 = 4;
/// A change from one frame to the next is a jump if its [`Recipe::error`] is more than this share of the depth.
const MAX_GRADUAL_CHANGE: f32 = 0.04;

pub(crate) struct ShownBlanket {
    pub blanket: Blanket,
    /// Whether the last of the stand-ins has given way in this frame.
    pub has_refined: bool,
}

#[derive(Default)]
pub(crate) struct BlanketPass {
    pool: TilePool,
    selection: Option<Selection>,
    /// In frames.
    selection_age: u32,
    /// The last frame's tiles, and whether any of them stood in for finer ones.
    shown: Vec<Tile>,
    had_stand_ins: bool,
    /// With its melt.
    last_weather: Option<(Recipe, f32)>,
    was_moving: bool,
}

impl BlanketPass {
    pub fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        raster: &mut RasterFrame,
        builder: &mut Builder,
    ) -> Result<ShownBlanket> {
        // Pixels carve the newest marks themselves, so the nodes can follow in turns.
        let may_lag = follows_last_frame(frame) && !frame.number.is_multiple_of(BATCH_INTERVAL);
        self.pool.note_changes(frame, may_lag);
        let haste = self.haste(frame);
        // Flakes ask it whether they are indoors.
        if !frame.has_snow_body() && !frame.has_flakes() {
            self.shown.clear();
            return Ok(ShownBlanket { blanket: Blanket::empty(frame, recorder)?, has_refined: false });
        }

        self.selection_age = self.selection_age.saturating_add(1);
        let selection = match self.selection.take().filter(|selection| self.may_keep(frame, selection)) {
            Some(selection) => selection,
            None => {
                self.selection_age = 0;
                Selection::new(Scope::of(frame), frame.unjittered_viewpoint(), frame.world.ceiling())
            }
        };
        let has_refined = self.choose_shown(frame, &selection.tiles);
        let selection = self.selection.insert(selection);
        if selection.lacks_memory() {
            frame.gpu().note_lower_detail();
        }
        // A selection may have been made for the smaller pixels of a larger picture.
        let pixel_growth = frame.camera.pixel_size.y / selection.camera.pixel_size.y;
        let order = Order {
            tiles: &self.shown,
            thin_snow: THIN_SNOW_SINKS,
            haste,
            min_level: selection.scope.min_level,
            pixels_per_cell: (selection.pixels_per_cell / pixel_growth) as f32,
            max_pixel_size: selection.scope.max_pixel_size * pixel_growth as f32,
        };
        let blanket = self.pool.fill(frame, recorder, raster, builder, &order)?;
        Ok(ShownBlanket { blanket, has_refined })
    }

    /// Returns whether the last of the stand-ins has just given way.
    fn choose_shown(&mut self, frame: &FrameInfo, wanted: &[Tile]) -> bool {
        // Growing loses the tiles that are made, so it comes before asking for those.
        self.pool.reserve(frame, wanted.len());
        let recipe = Recipe::of(&frame.snow);
        let grid = Grid::of(frame.world);
        let cost = |tile: Tile| {
            if self.pool.has_made(tile) { 0.0 } else { share_of_batch(&recipe.lengths(grid, tile.level)) }
        };
        self.shown = if frame.may_refine_later() {
            with_stand_ins(wanted, &self.shown, cost)
        } else {
            wanted.to_vec()
        };
        let has_stand_ins = self.shown.len() < wanted.len();
        std::mem::replace(&mut self.had_stand_ins, has_stand_ins) && !has_stand_ins
    }

    fn haste(&mut self, frame: &FrameInfo) -> Haste {
        let recipe = Recipe::of(&frame.snow);
        let weather = (recipe, frame.snow.melt);
        // One edit is followed at once. Things that go on moving get a batch in every frame.
        let is_moving = !frame.changed.moved.is_empty();
        let starts_moving = is_moving && !self.was_moving;
        self.was_moving = is_moving;
        let builds_on_last_frame = follows_last_frame(frame) && !starts_moving;
        match self.last_weather.replace(weather).filter(|_| builds_on_last_frame) {
            Some(last) if last == weather => Haste::Settling,
            Some((last, _)) if last.error(recipe) < MAX_GRADUAL_CHANGE * frame.snow.depth => {
                Haste::Following { may_make_batch: is_moving || frame.number.is_multiple_of(BATCH_INTERVAL) }
            }
            _ => Haste::Exact,
        }
    }

    fn may_keep(&self, frame: &FrameInfo, selection: &Selection) -> bool {
        let camera = frame.unjittered_viewpoint();
        let is_at_rest = camera.has_pose_of(&selection.camera);
        let is_fresh = is_at_rest || self.selection_age < MAX_SELECTION_AGE;
        frame.previous_viewpoint.is_some()
            && selection.scope == Scope::of(frame)
            && is_fresh
            && selection.covers(&camera)
    }
}

/// False for a still, and for a real-time frame without a history.
fn follows_last_frame(frame: &FrameInfo) -> bool {
    frame.sample == Sample::InMotion && frame.previous_viewpoint.is_some()
}
