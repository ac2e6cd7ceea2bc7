//! Makes one chunk of the snow, and copies it to the host for baking.

use super::blanket::{Builder, Grid, Order, Tile, TilePool};
use super::raster::{RasterFrame, Round, Target};
use crate::Result;
use crate::glsl::{self, BLANKET_NODES, ExportedNode, ExportedVertex};
use crate::gpu::Program;
use crate::render::chunk_request::{ChunkRequest, node_counts, total_nodes};
use crate::render::frame_info::FrameInfo;
use crate::render::recording::{CachedBuffer, Dispatch, Recorder, thread_per_pixel};
use crate::render::shader::program;
use crate::render::viewpoint::Viewpoint;
use glam::IVec2;
use std::ffi::CStr;
use std::sync::Arc;

const LABEL: &CStr = c"export snow";

pub(crate) struct ExportSnowPass {
    export_blanket: Arc<Program>,
    pool: TilePool,
    nodes: CachedBuffer<ExportedNode>,
    count: CachedBuffer<u32>,
    triangles: CachedBuffer<[ExportedVertex; 3]>,
}

impl Default for ExportSnowPass {
    fn default() -> Self {
        Self {
            export_blanket: program!("passes/export_snow/export_blanket.comp"),
            pool: TilePool::default(),
            nodes: CachedBuffer::default(),
            count: CachedBuffer::default(),
            triangles: CachedBuffer::default(),
        }
    }
}

impl ExportSnowPass {
    pub(in crate::render) fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        raster: &mut RasterFrame,
        builder: &mut Builder,
        chunk: &ChunkRequest,
    ) -> Result<()> {
        let level = chunk.level;
        let first_tile = Tile { index: chunk.first_index, level };
        let row = |z| (0..chunk.tile_counts.x).map(move |x| IVec2::new(x, z));
        let tiles = (0..chunk.tile_counts.y).flat_map(row);
        let tiles: Vec<_> = tiles.map(|offset| Tile { index: first_tile.index + offset, level }).collect();
        self.pool.note_changes(frame, false);
        let order = Order::exact(&tiles, glsl::THIN_SNOW_GATHERS, level);
        let blanket = self.pool.fill(frame, recorder, raster, builder, &order)?;

        let grid = Grid::of(frame.world);
        let node_counts = node_counts(chunk.tile_counts);
        let size = chunk.tile_counts.as_dvec2() * grid.tile_side(level);
        let block = glsl::ChunkBlock {
            first_tile: first_tile.index,
            node_counts,
            size: size.as_vec2(),
            capacity: chunk.readbacks.capacity() as u32,
            detail: chunk.detail,
        };
        let nodes = self.nodes.get(frame.gpu(), "exported nodes", total_nodes(chunk.tile_counts))?.whole();
        let count = self.count.get(frame.gpu(), "exported count", 1)?.whole();
        let triangles =
            self.triangles.get(frame.gpu(), "exported triangles", chunk.readbacks.capacity())?.whole();
        recorder.encoder.zero_buffer(&nodes)?;
        recorder.encoder.zero_buffer(&count)?;
        let bindings = blanket
            .bindings
            .with("chunk", recorder.uniform(&block)?)
            .with("exported_nodes", nodes.clone())
            .with("exported_count", count.clone())
            .with("exported_vertices", triangles.clone());
        let columns = thread_per_pixel([BLANKET_NODES as u32; 2], blanket.tile_count);
        recorder.run(Dispatch::new(LABEL, &self.export_blanket, bindings.clone()), columns);

        let center = grid.corner(first_tile) + size / 2.0;
        let from_above = Viewpoint::from_above(
            center,
            grid.spacing(level),
            node_counts.as_uvec2(),
            &frame.world.solid_bounds(),
        );
        let mut views = glsl::CascadeViewBlock::default();
        views.cascade_views[0] =
            glsl::View { impostor_pixel_size: 0.0, ..from_above.for_shaders(frame.options.optimizations, 0) };
        let bindings = bindings.with("cascade_views", recorder.uniform(&views)?);
        raster.draw(frame, recorder, &Round::of_maps(Target::CapExport, 1, 1, bindings).labelled(LABEL))?;

        let readbacks = chunk.readbacks.clone();
        recorder.copy(LABEL, move |encoder| {
            encoder.read_buffer(&nodes, &readbacks.nodes)?;
            encoder.read_buffer(&count, &readbacks.count)?;
            encoder.read_buffer(&triangles, &readbacks.triangles)
        });
        Ok(())
    }
}
