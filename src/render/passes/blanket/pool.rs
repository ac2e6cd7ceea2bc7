//! Keeps tiles on the GPU, and brings those that a frame wants up to date.

use super::batch::TileJob;
use super::builder::{Builder, LABEL};
use super::grid::{Grid, Tile};
use super::images::{TileImages, affordable_tiles, possible_tiles};
use super::order::{Haste, Order};
use super::raising::Raising;
use super::reach::{Reaches, area_of, reach_of};
use super::recipe::Recipe;
use super::table;
use crate::Result;
use crate::glsl::{self, BLANKET_LAYER_BLOCKS, BLANKET_NODES, BlanketTileRow};
use crate::gpu::{BufferSlice, Program, Work};
use crate::render::frame_info::FrameInfo;
use crate::render::passes::raster::RasterFrame;
use crate::render::recording::{Bindings, CachedBuffer, Dispatch, Recorder, thread_per_pixel};
use crate::render::shader::program;
use crate::render::world::Revision;
use crate::scene::Bounds;
use std::collections::HashMap;
use std::sync::Arc;

/// They hold the list of tiles, its hash table, and a list of those to raise.
const TABLE_ROWS: usize = 4096;
/// The pool grows in steps of so many slots.
const SLOT_STEP: usize = 16;
/// These are shares of a tile's spacing, so about fractions of a pixel. Snow that is off by the first is raised again.
/// A tile that is off by the second waits its turn to be made again, and one that is off by the third cannot wait.
const MAX_RAISING_ERROR: f32 = 1.0 / 32.0;
const MAX_UNNOTICED_ERROR: f32 = 1.0 / 8.0;
const MAX_ERROR: f32 = 2.0;

/// What shaders that read the blanket bind.
#[derive(Clone)]
pub(crate) struct Blanket {
    pub bindings: Bindings,
    pub tile_count: u32,
    /// Whether any tile has been made or raised in this frame.
    pub has_changed: bool,
}

impl Blanket {
    /// Without any tile.
    pub fn empty(frame: &FrameInfo, recorder: &mut Recorder) -> Result<Self> {
        let grid = Grid::of(frame.world);
        let block = glsl::BlanketBlock {
            finest_spacing: grid.spacing(0) as f32,
            scale: grid.scale,
            ..Default::default()
        };
        let bindings = Bindings::default()
            .without(&["blanket_tiles"])
            .without(&TileImages::NAMES)
            .with("blanket", recorder.uniform(&block)?);
        Ok(Self { bindings, tile_count: 0, has_changed: false })
    }
}

/// A tile that the pool holds.
struct Resident {
    slot: u32,
    recipe: Recipe,
    /// `None` if it must be raised before it is read.
    raising: Option<Raising>,
    /// Whether something has moved there since. Its ids still hold, so it can be drawn until its turn comes.
    has_moved: bool,
    /// These count the pool's orders.
    made: u64,
    last_wanted: u64,
}

impl Resident {
    /// Whether making it again would change nothing.
    fn is_exact_for(&self, recipe: Recipe) -> bool {
        self.recipe.serves(recipe) && !self.has_moved
    }
}

pub(crate) struct TilePool {
    lift_nodes: Arc<Program>,
    find_slopes: Arc<Program>,
    summarize_blocks: Arc<Program>,
    images: TileImages,
    table: CachedBuffer<BlanketTileRow>,
    /// As the table holds it.
    list: Vec<BlanketTileRow>,
    residents: HashMap<Tile, Resident>,
    capacity: usize,
    order_count: u64,
    /// Of the world's zones, tracks and marks as the last frame saw them, with its time.
    last_shaping: Option<(Revision, f64)>,
    was_reshaping: bool,
    /// Boxes around the changes to those that no tile knows of yet.
    reshaped: Vec<Bounds>,
}

impl Default for TilePool {
    fn default() -> Self {
        Self {
            lift_nodes: program!("passes/blanket/lift_nodes.comp"),
            find_slopes: program!("passes/blanket/find_slopes.comp"),
            summarize_blocks: program!("passes/blanket/summarize_blocks.comp"),
            images: TileImages::default(),
            table: CachedBuffer::default(),
            list: Vec::new(),
            residents: HashMap::new(),
            capacity: 0,
            order_count: 0,
            last_shaping: None,
            was_reshaping: false,
            reshaped: Vec::new(),
        }
    }
}

impl TilePool {
    /// Drops the tiles that no longer match the world. Every frame must call it, wanting tiles or not.
    /// With `may_lag`, marks that go on changing are put off to a later frame.
    pub fn note_changes(&mut self, frame: &FrameInfo, may_lag: bool) {
        if !frame.trusts_earlier_frames {
            self.residents.clear();
            self.list.clear();
        }
        self.note_reshaping(frame, may_lag);
        if frame.changed.moved.is_empty() && frame.changed.replaced.is_empty() {
            return;
        }
        let grid = Grid::of(frame.world);
        let reaches =
            self.residents.iter().map(|(&tile, resident)| (tile, reach_of(grid, tile, resident.recipe)));
        let mut reaches = Reaches::new(reaches);
        for tile in reaches.touched_by(&frame.changed.replaced) {
            self.residents.remove(&tile);
        }
        reaches.retain(|tile| self.residents.get(&tile).is_some_and(|resident| !resident.has_moved));
        for tile in reaches.touched_by(&frame.changed.moved) {
            self.residents.entry(tile).and_modify(|resident| resident.has_moved = true);
        }
    }

    /// Tiles with other zones, tracks or marks need only be raised again.
    fn note_reshaping(&mut self, frame: &FrameInfo, may_lag: bool) {
        let last = self.last_shaping.replace((frame.world.reshaping_revision(), frame.time));
        let Some((revision, time)) = last.filter(|_| !self.residents.is_empty()) else { return };
        let reshaped = frame.world.reshaped_since(revision, [time, frame.time]);
        let is_reshaping = !reshaped.is_empty();
        let goes_on = std::mem::replace(&mut self.was_reshaping, is_reshaping) && is_reshaping;
        self.reshaped.extend(reshaped);
        if self.reshaped.is_empty() || (may_lag && goes_on) {
            return;
        }
        let grid = Grid::of(frame.world);
        let raised = self.residents.iter().filter(|(_, resident)| resident.raising.is_some());
        let areas = Reaches::new(raised.map(|(&tile, _)| (tile, area_of(grid, tile))));
        for tile in areas.touched_by(&std::mem::take(&mut self.reshaped)) {
            self.residents.entry(tile).and_modify(|resident| resident.raising = None);
        }
    }

    /// Whether an order of this tile would cost nothing.
    pub fn holds(&self, tile: Tile, recipe: Recipe) -> bool {
        self.residents.get(&tile).is_some_and(|resident| resident.is_exact_for(recipe))
    }

    /// Whether it has this tile, for whatever weather.
    pub(super) fn has_made(&self, tile: Tile) -> bool {
        self.residents.contains_key(&tile)
    }

    /// Makes and raises what `order` lacks, and returns the blanket of just its tiles.
    pub fn fill(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        raster: &mut RasterFrame,
        builder: &mut Builder,
        order: &Order,
    ) -> Result<Blanket> {
        if order.tiles.is_empty() {
            return Blanket::empty(frame, recorder);
        }
        self.order_count += 1;
        self.reserve(frame, order.tiles.len());
        let bindings = self.bindings(frame, recorder, order)?;
        let recipe = Recipe::of(&frame.snow);
        let (jobs, urgent_count) = self.plan_jobs(Grid::of(frame.world), recipe, order);

        // Tiles that may wait fill up the last batch, or have one to themselves.
        let may_make_batch = order.haste != Haste::Following { may_make_batch: false };
        let min_count = urgent_count.max(usize::from(may_make_batch));
        let mut made_count = 0;
        while made_count < min_count.min(jobs.len()) {
            made_count += builder.make_batch(frame, recorder, raster, &jobs[made_count..], &bindings)?;
        }
        for &(tile, slot) in &jobs[..made_count] {
            let count = self.order_count;
            self.residents.insert(
                tile,
                Resident { slot, recipe, raising: None, has_moved: false, made: count, last_wanted: count },
            );
        }
        let has_changed = self.raise(frame, recorder, order, &bindings)?;
        Ok(Blanket { bindings, tile_count: order.tiles.len() as u32, has_changed })
    }

    /// A moving camera wants more tiles at times, and growing loses them all. So it grows by more than it must.
    pub(super) fn reserve(&mut self, frame: &FrameInfo, tile_count: usize) {
        let max_capacity = affordable_tiles(frame).min(possible_tiles(frame)).max(tile_count);
        // A pool also shrinks, to make room for a world that has grown.
        if !(tile_count..=max_capacity).contains(&self.capacity) {
            self.capacity = (tile_count + tile_count / 3).next_multiple_of(SLOT_STEP).min(max_capacity);
            self.residents.clear();
        }
    }

    fn bindings(&mut self, frame: &FrameInfo, recorder: &mut Recorder, order: &Order) -> Result<Bindings> {
        let grid = Grid::of(frame.world);
        let block = glsl::BlanketBlock {
            grid_offset: grid.offset(),
            finest_spacing: grid.spacing(0) as f32,
            scale: grid.scale,
            tile_count: order.tiles.len() as u32,
            hash_bits: table::hash_bits(order.tiles.len()),
            min_level: order.min_level,
            pixels_per_cell: order.pixels_per_cell,
            max_pixel_size: order.max_pixel_size,
            ..Default::default()
        };
        let bindings = Bindings::default()
            .with("blanket", recorder.uniform(&block)?)
            .with("blanket_tiles", self.table_buffer(frame)?);
        Ok(bindings.and(&self.images.bindings(recorder, self.capacity as u32)?))
    }

    fn table_buffer(&mut self, frame: &FrameInfo) -> Result<BufferSlice> {
        Ok(self.table.get(frame.gpu(), "blanket tiles", TABLE_ROWS)?.whole())
    }

    /// The tiles to make, and how many of them cannot wait. Those come first, and then the oldest.
    fn plan_jobs(&mut self, grid: Grid, recipe: Recipe, order: &Order) -> (Vec<TileJob>, usize) {
        let mut missing = Vec::new();
        let mut urgent = Vec::new();
        let mut stale = Vec::new();
        for &tile in order.tiles {
            let Some(resident) = self.residents.get_mut(&tile) else {
                missing.push(tile);
                continue;
            };
            resident.last_wanted = self.order_count;
            let error = resident.recipe.error(recipe) / grid.spacing(tile.level) as f32;
            let job = (tile, resident.slot);
            match order.haste {
                _ if resident.is_exact_for(recipe) => {}
                Haste::Following { .. } if error < MAX_UNNOTICED_ERROR && !resident.has_moved => {}
                Haste::Following { .. } | Haste::Settling if error < MAX_ERROR => {
                    stale.push((resident.made, job))
                }
                _ => urgent.push(job),
            }
        }
        if !missing.is_empty() {
            let slots = self.vacate(missing.len());
            urgent.extend(missing.into_iter().zip(slots));
        }
        // Regions of one size pack best.
        urgent.sort_by_key(|(tile, _)| tile.level);
        stale.sort_by_key(|&(made, (tile, _))| (made, tile.level));
        let urgent_count = urgent.len();
        urgent.extend(stale.into_iter().map(|(_, job)| job));
        (urgent, urgent_count)
    }

    /// Returns so many slots: free ones, and then those of the tiles that were wanted longest ago.
    fn vacate(&mut self, count: usize) -> Vec<u32> {
        let mut slots: Vec<_> = (0..self.capacity as u32).map(|slot| (0, slot, None)).collect();
        for (&tile, resident) in &self.residents {
            slots[resident.slot as usize] = (resident.last_wanted, resident.slot, Some(tile));
        }
        slots.sort_by_key(|&(last_wanted, slot, _)| (last_wanted, slot));
        slots.truncate(count);
        for tile in slots.iter().filter_map(|&(_, _, tile)| tile) {
            self.residents.remove(&tile);
        }
        slots.into_iter().map(|(_, slot, _)| slot).collect()
    }

    /// Writes the table, and raises the snow on the tiles that were last raised for other weather.
    /// Returns whether there were any.
    fn raise(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        order: &Order,
        bindings: &Bindings,
    ) -> Result<bool> {
        let raising = Raising::of(frame);
        let grid = Grid::of(frame.world);
        let mut list = Vec::with_capacity(order.tiles.len());
        let mut unraised = Vec::new();
        for &tile in order.tiles {
            let Some(resident) = self.residents.get_mut(&tile) else { continue };
            list.push(table::row(tile, resident.slot));
            let max_error = MAX_RAISING_ERROR * grid.spacing(tile.level) as f32;
            let will_do = |own: Raising| match order.haste {
                Haste::Following { .. } => own.distance_to(raising) < max_error,
                Haste::Exact | Haste::Settling => own == raising,
            };
            if !resident.raising.is_some_and(will_do) {
                resident.raising = Some(raising);
                unraised.push(table::row(tile, resident.slot));
            }
        }
        let words = bytemuck::cast_slice::<_, u32>;
        if unraised.is_empty() && words(&list) == words(&self.list) {
            return Ok(false);
        }
        let rows = [list.as_slice(), &table::hash_table(&list), &unraised].concat();
        recorder.encoder.update_buffer(&self.table_buffer(frame)?, bytemuck::cast_slice(&rows))?;
        self.list = list;
        if unraised.is_empty() {
            return Ok(false);
        }

        let constants = glsl::RaiseConstants {
            world_from_scene: (frame.eye_in_world() - frame.camera.eye).as_vec3(),
            first_tile: (rows.len() - unraised.len()) as u32,
        };
        let dispatch = |program| Dispatch::new(LABEL, program, bindings.clone()).push(&constants);
        let count = unraised.len() as u32;
        let columns = thread_per_pixel([BLANKET_NODES as u32; 2], count);
        recorder.run(dispatch(&self.lift_nodes), columns.clone());
        recorder.run(dispatch(&self.find_slopes).specialize("THIN_SNOW", order.thin_snow), columns);
        let blocks = Work::Groups([BLANKET_LAYER_BLOCKS / glsl::SUMMARIES_PER_GROUP, 1, count]);
        recorder.run(dispatch(&self.summarize_blocks), blocks);
        Ok(true)
    }
}
