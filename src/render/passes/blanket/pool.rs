//! Keeps tiles on the GPU, and brings those that a frame wants up to date.

use super::batch::Job;
use super::builder::{Builder, LABEL};
use super::grid::{Grid, Tile};
use super::reach::{Reaches, area_of, reach_of};
use super::recipe::Recipe;
use super::table;
use crate::Result;
use crate::glsl::{self, BLANKET_LAYER_BLOCKS, BLANKET_LAYERS, BLANKET_NODES, BlanketTileRow};
use crate::gpu::{ImageDescription, Program, Work};
use crate::render::frame_info::FrameInfo;
use crate::render::passes::allowance::Allowance;
use crate::render::passes::raster::RasterFrame;
use crate::render::recording::{Bindings, CachedBuffer, CachedImage, Dispatch, Recorder, thread_per_pixel};
use crate::render::shader::program;
use crate::render::world::Revision;
use crate::scene::Bounds;
use ash::vk::Format;
use glam::Vec3;
use std::collections::HashMap;
use std::sync::Arc;

/// A frame can want this many. Their table then fits the 64 KiB that one command can write.
const MAX_TILES: usize = 640;
/// However short memory is, it gets this many.
const MIN_TILES: usize = 32;
/// Of a slot in all five images: three with a texel for each node, one for each column, and the summaries.
const TILE_BYTES: u64 = {
    const TEXEL_BYTES: u64 = 16;
    let columns = BLANKET_NODES.pow(2) as u32;
    let summaries = 2 * BLANKET_LAYER_BLOCKS * BLANKET_LAYERS;
    (3 * BLANKET_LAYERS * columns + columns + summaries) as u64 * TEXEL_BYTES
};
const TABLE_ROWS: usize = 4096;
/// The pool grows in steps of so many slots.
const SLOT_STEP: usize = 16;
/// These are shares of a tile's spacing, so about fractions of a pixel. Snow that is off by the first is raised again.
/// A tile that is off by the second waits its turn to be made again, and one that is off by the third cannot wait.
const MAX_RAISING_ERROR: f32 = 1.0 / 32.0;
const MAX_UNNOTICED_ERROR: f32 = 1.0 / 8.0;
const MAX_ERROR: f32 = 2.0;

/// The most that a pool can hold on this device.
pub(super) fn possible_tiles(frame: &FrameInfo) -> usize {
    MAX_TILES.min(frame.gpu().limits().max_image_array_layers as usize)
}

/// The most that the view has memory for.
pub(super) fn affordable_tiles(frame: &FrameInfo) -> usize {
    let tiles = (Allowance::of(frame).tile_bytes / TILE_BYTES) as usize;
    tiles.clamp(MIN_TILES, MAX_TILES)
}

/// What shaders that read the blanket bind.
#[derive(Clone)]
pub(crate) struct Blanket {
    pub bindings: Bindings,
    pub tile_count: u32,
    /// Whether any tile has been made or raised in this frame.
    pub has_changed: bool,
}

/// How soon tiles must follow a change of the weather, or of where things stand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Haste {
    Exact,
    /// The weather does not change, and tiles catch up a batch at a time.
    Settling,
    /// It goes on changing. Tiles follow once they are off by enough to show.
    Following {
        may_make_batch: bool,
    },
}

/// What a frame wants of a pool.
pub(crate) struct Order<'a> {
    /// Shaders get them in this order.
    pub tiles: &'a [Tile],
    /// One of the `THIN_SNOW_` constants.
    pub thin_snow: u32,
    pub(super) haste: Haste,
    pub min_level: u32,
    pub pixels_per_cell: f32,
    pub max_pixel_size: f32,
}

impl<'a> Order<'a> {
    /// For tiles of one level, as the weather is now.
    pub fn exact(tiles: &'a [Tile], thin_snow: u32, level: u32) -> Self {
        Self {
            tiles,
            thin_snow,
            haste: Haste::Exact,
            min_level: level,
            pixels_per_cell: 0.0,
            max_pixel_size: f32::MAX,
        }
    }
}

/// What the snow's height on a settled tile depends on.
#[derive(Clone, Copy, PartialEq)]
struct Raising {
    depth: f32,
    melt: f32,
    direction: Vec3,
    line: f32,
    line_width: f32,
}

impl Raising {
    /// Roughly, in metres.
    fn distance_to(self, other: Self) -> f32 {
        /// A place in the sun loses all its snow in this much melt.
        const FASTEST_MELT: f32 = 0.4;
        const DUNE_HEIGHT: f32 = 0.3;
        const STEEPEST_LINE: f32 = 5.0;
        let line_shift = (self.line - other.line).abs() + (self.line_width - other.line_width).abs();
        let share = (STEEPEST_LINE * line_shift / other.line_width.max(f32::EPSILON)).min(1.0)
            + (self.melt - other.melt).abs() / FASTEST_MELT
            + DUNE_HEIGHT * self.direction.distance(other.direction);
        (self.depth - other.depth).abs() + share * other.depth
    }
}

struct Resident {
    slot: u32,
    recipe: Recipe,
    raising: Option<Raising>,
    /// Whether something has moved there since. Its ids still hold, so it can be drawn until its turn comes.
    has_moved: bool,
    /// These count the pool's orders.
    made: u64,
    last_wanted: u64,
}

pub(crate) struct TilePool {
    lift_nodes: Arc<Program>,
    find_slopes: Arc<Program>,
    summarize_blocks: Arc<Program>,
    settled: CachedImage,
    details: CachedImage,
    thicknesses: CachedImage,
    surface: CachedImage,
    summaries: CachedImage,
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
            settled: CachedImage::default(),
            details: CachedImage::default(),
            thicknesses: CachedImage::default(),
            surface: CachedImage::default(),
            summaries: CachedImage::default(),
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

impl Blanket {
    /// Without any tile.
    pub fn empty(frame: &FrameInfo, recorder: &mut Recorder) -> Result<Self> {
        let grid = Grid::of(frame.world);
        let block = glsl::BlanketBlock {
            finest_spacing: grid.spacing(0) as f32,
            scale: grid.scale,
            ..Default::default()
        };
        let names = [
            "blanket_tiles",
            "settled_nodes",
            "node_details",
            "thicknesses",
            "surface_nodes",
            "block_summaries",
        ];
        let bindings = Bindings::default().without(&names).with("blanket", recorder.uniform(&block)?);
        Ok(Self { bindings, tile_count: 0, has_changed: false })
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
        self.residents
            .get(&tile)
            .is_some_and(|resident| resident.recipe.serves(recipe) && !resident.has_moved)
    }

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
        let min_count =
            urgent_count.max(usize::from(order.haste != Haste::Following { may_make_batch: false }));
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
    fn reserve(&mut self, frame: &FrameInfo, tile_count: usize) {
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
        let mut bindings = Bindings::default()
            .with("blanket", recorder.uniform(&block)?)
            .with("blanket_tiles", self.table.get(frame.gpu(), "blanket tiles", TABLE_ROWS)?.whole());

        let side = BLANKET_NODES as u32;
        let nodes = ImageDescription::storage(Format::R32G32B32A32_UINT, [side, side * BLANKET_LAYERS]);
        let columns = ImageDescription::storage(Format::R32G32B32A32_SFLOAT, [side; 2]);
        let summary_size = [2 * glsl::BLANKET_BLOCK_COLUMNS, glsl::BLANKET_BLOCK_ROWS * BLANKET_LAYERS];
        for (image, description, read_as, written_as) in [
            (&mut self.settled, nodes, "settled_nodes", "made_settled_nodes"),
            (&mut self.details, nodes, "node_details", "made_node_details"),
            (&mut self.thicknesses, columns, "thicknesses", "made_thicknesses"),
            (&mut self.surface, nodes, "surface_nodes", "made_surface_nodes"),
            (
                &mut self.summaries,
                ImageDescription { size: summary_size, ..nodes },
                "block_summaries",
                "made_summaries",
            ),
        ] {
            let image = image.get(
                recorder.encoder,
                "tiles of snow",
                description.with_layers(self.capacity as u32),
            )?;
            bindings = bindings.with(read_as, &image).with(written_as, &image);
        }
        Ok(bindings)
    }

    /// The tiles to make, and how many of them cannot wait. Those come first, and then the oldest.
    fn plan_jobs(&mut self, grid: Grid, recipe: Recipe, order: &Order) -> (Vec<Job>, usize) {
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
                _ if resident.recipe.serves(recipe) && !resident.has_moved => {}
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

    /// Writes the table, and raises the snow on the tiles that were last raised for other weather, if any.
    fn raise(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        order: &Order,
        bindings: &Bindings,
    ) -> Result<bool> {
        let raising = Raising {
            depth: frame.snow.depth,
            melt: frame.snow.melt,
            direction: frame.snow_block.direction,
            line: frame.snow.line,
            line_width: frame.snow.line_width,
        };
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
        let table = self.table.get(frame.gpu(), "blanket tiles", TABLE_ROWS)?;
        recorder.encoder.update_buffer(&table.whole(), bytemuck::cast_slice(&rows))?;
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
