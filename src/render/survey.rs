//! Goes over an area chunk by chunk, and hands the snow on each to baking.

use super::chunk_request::{ChunkReadbacks, ChunkRequest, node_counts};
use super::frame_info::Output;
use super::options::{RenderOptions, Shading};
use super::passes::blanket::{CORNERS, Grid, Recipe, Tile};
use super::recording::QueueUsage;
use super::submitter::Submitter;
use super::view::{FrameRequest, View};
use super::world::World;
use crate::bake::Chunk;
use crate::glsl::{ExportedNode, ExportedVertex};
use crate::scene::Projection;
use crate::{Camera, Error, Result};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use std::collections::VecDeque;
use std::sync::Arc;

/// Along a side of a chunk.
const CHUNK_TILES: i32 = 8;
/// Nodes may be this many times the detail apart. That just allows 12.5 cm at the default of 2 cm.
const SPACING_PER_DETAIL: f64 = 6.26;
/// Triangles beside the sheets, that a chunk has room for at first.
const FIRST_CAPACITY: usize = 1 << 16;
/// So many fit the 128 MiB that every device can bind. A chunk with more is made in parts.
const MAX_CAPACITY: usize = 1 << 20;

pub(super) struct Survey<'a> {
    pub submitter: &'a mut Submitter,
    pub world: &'a mut World,
    pub detail: f32,
    pub time: f64,
}

/// A chunk's first tile, and its tiles along x and z.
type Place = (Tile, IVec2);

struct Submitted {
    place: Place,
    readbacks: ChunkReadbacks,
    usage: Arc<QueueUsage>,
}

/// A view that draws no picture worth the name, for work that needs only the world.
pub(super) fn blind_view() -> Result<View> {
    View::new(RenderOptions { size: [1, 1], shading: Shading::Unlit, ..Default::default() })
}

impl Survey<'_> {
    /// `area` is the least and the greatest x and z, relative to the scene's origin.
    pub fn run(mut self, area: [DVec2; 2], mut visit: impl FnMut(Chunk) -> Result<()>) -> Result<()> {
        let mut view = blind_view()?;
        let mut places = self.places(area);
        let mut capacity = FIRST_CAPACITY;
        let mut spare = None;
        let mut running: Option<Submitted> = None;
        while !places.is_empty() || running.is_some() {
            // The GPU makes the next chunk while this one is read.
            let next = places.pop_front().map(|place| self.submit(&mut view, place, capacity, spare.take()));
            let Some(done) = std::mem::replace(&mut running, next.transpose()?) else { continue };
            if running.is_some() {
                self.submitter.finish_all_but_last()?
            } else {
                self.submitter.finish()?
            }

            let count = done.readbacks.count.read(|words: &[u32]| words[0] as usize).ok_or_else(unread)?;
            if count > MAX_CAPACITY {
                places.extend(quarters(done.place)?);
            } else if count > done.readbacks.capacity() || done.usage.has_overflowed() {
                capacity = capacity.max(count + count / 4).min(MAX_CAPACITY);
                places.push_front(done.place);
            } else {
                visit(self.read(&done, count)?)?;
            }
            spare = Some(done.readbacks);
        }
        Ok(())
    }

    fn places(&self, [low, high]: [DVec2; 2]) -> VecDeque<Place> {
        let grid = Grid::of(self.world);
        let (snow, _) = self.world.scene().settings.at(self.time);
        let level = grid.level_within(SPACING_PER_DETAIL * f64::from(self.detail));
        let level = level.max(Recipe::of(&snow).min_level(grid));
        let first = grid.tile_at(low, level).index;
        let last = grid.tile_at(high, level).index;
        let starts = |axis: usize| (first[axis]..=last[axis]).step_by(CHUNK_TILES as usize);
        let indices = starts(1).flat_map(|z| starts(0).map(move |x| IVec2::new(x, z)));
        indices
            .map(|index| (Tile { index, level }, (last - index + 1).min(IVec2::splat(CHUNK_TILES))))
            .collect()
    }

    fn submit(
        &mut self,
        view: &mut View,
        place @ (tile, tile_counts): Place,
        capacity: usize,
        spare: Option<ChunkReadbacks>,
    ) -> Result<Submitted> {
        /// So small a picture has pixels that all snow stands out of.
        const HALF_HEIGHT: f64 = 1e-6;
        let readbacks = ChunkReadbacks::new(self.world.gpu(), tile_counts, capacity, spare)?;
        let chunk = ChunkRequest {
            first_index: tile.index,
            level: tile.level,
            tile_counts,
            detail: self.detail,
            readbacks: readbacks.clone(),
        };
        // Shaders give positions relative to the eye.
        let eye = self.world.scene().origin + Grid::of(self.world).corner(tile).extend(0.0).xzy();
        let projection = Projection::Orthographic { half_height: HALF_HEIGHT };
        let camera = Camera { projection, ..Camera::look_at(eye, eye - DVec3::Y) };
        let request = FrameRequest {
            chunk: Some(chunk),
            ..view.real_time_frame((&camera).into(), self.time, Output::Srgb)
        };
        self.world.forget_lookouts();
        self.submitter.wait_for_detail(self.world, view, &request)?;
        let output = self.submitter.draw(self.world, view, &request)?;
        Ok(Submitted { place, readbacks, usage: output.raster_usage.queues })
    }

    fn read(&self, done: &Submitted, triangle_count: usize) -> Result<Chunk> {
        let grid = Grid::of(self.world);
        let (tile, tile_counts) = done.place;
        let copy_triangles = |all: &[[ExportedVertex; 3]]| all[..triangle_count].to_vec();
        Ok(Chunk {
            corner: grid.corner(tile),
            spacing: grid.spacing(tile.level) as f32,
            size: node_counts(tile_counts).as_uvec2(),
            nodes: done.readbacks.nodes.read(<[ExportedNode]>::to_vec).ok_or_else(unread)?,
            triangles: done.readbacks.triangles.read(copy_triangles).ok_or_else(unread)?,
        })
    }
}

fn quarters((first, tile_counts): Place) -> Result<impl Iterator<Item = Place>> {
    if tile_counts == IVec2::ONE {
        return Err(Error::Input(
            "the scene has too many small parts for so coarse a detail; choose a finer one".into(),
        ));
    }
    let half = (tile_counts + 1) / 2;
    let quarter = move |corner: IVec2| {
        (Tile { index: first.index + corner * half, ..first }, half.min(tile_counts - corner * half))
    };
    Ok(CORNERS.into_iter().map(quarter).filter(|(_, counts)| counts.min_element() > 0))
}

fn unread() -> Error {
    Error::Device("the snow could not be read back".into())
}
