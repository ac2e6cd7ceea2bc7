//! One table: a buffer that grows, an arena of its rows, and the writes that wait to be sent.

use super::rows::TableKind;
use crate::geometry::packed::Block;
use crate::glsl::{self, ScatterConstants, USUAL_GROUP_SIZE};
use crate::gpu::{
    Arguments, Buffer, BufferRegion, BufferSlice, Encoder, Gpu, MEBIBYTE, Program, UPLOAD_PIECE_BYTES,
    WORKGROUP_SIZE,
};
use crate::render::recording::thread_per_item;
use crate::{Error, Result};
use range_alloc::RangeAllocator;
use std::ops::Range;

pub(super) type Quad = [u32; 4];
const QUAD_BYTES: usize = size_of::<Quad>();

/// A GPU copies each region of a buffer on its own. Past this many, a shader is quicker.
const MAX_COPY_REGIONS: usize = 16;
/// A table that has to grow gets this share more than it had, within so many quads.
const GROWTH_DIVISOR: usize = 4;
const MIN_GROWTH_QUADS: usize = 1 << 14;
const MAX_GROWTH_QUADS: usize = 1 << 22;
/// Shaders count words in 32 bits.
const MAX_QUADS: usize = 1 << 30;

pub(super) struct Table {
    pub kind: &'static TableKind,
    pub buffer: Buffer<Quad>,
    arena: RangeAllocator<u32>,
    pub max_rows: usize,
    /// How many have been allocated.
    pub used_rows: usize,
    /// The buffer must hold this many before they are written.
    needed_rows: usize,
    /// The rows that wait, and where each run of them goes. No row is there twice.
    waiting_quads: Vec<Quad>,
    waiting_runs: Vec<Range<u32>>,
}

impl Table {
    pub fn new(gpu: &Gpu, kind: &'static TableKind) -> Result<Self> {
        let limits = gpu.limits();
        let readable_quads = match gpu.takes_software_paths() {
            true => limits.max_texel_buffer_elements as usize,
            false => limits.max_storage_buffer_range as usize / QUAD_BYTES,
        };
        let mut max_rows = readable_quads.min(MAX_QUADS) * QUAD_BYTES / kind.row_bytes;
        if kind.number == glsl::GEOMETRY_TABLE && gpu.takes_software_paths() {
            // It is read in triples too, and has more of those than quads.
            max_rows = max_rows * Block::QUADS as usize / Block::TRIPLES as usize;
        }
        Ok(Self {
            kind,
            buffer: Buffer::new(gpu, kind.name, 0)?,
            arena: RangeAllocator::new(0..max_rows as u32),
            max_rows,
            used_rows: 0,
            needed_rows: 0,
            waiting_quads: Vec::new(),
            waiting_runs: Vec::new(),
        })
    }

    fn quads_per_row(&self) -> usize {
        self.kind.row_bytes / QUAD_BYTES
    }

    /// lavapipe reads a very large table as texels, but cannot bind it as a storage buffer.
    fn fits_storage_binding(&self, gpu: &Gpu) -> bool {
        self.buffer.len() * QUAD_BYTES <= gpu.limits().max_storage_buffer_range as usize
    }

    pub fn allocate(&mut self, rows: usize) -> Result<Range<u32>> {
        if rows == 0 {
            return Ok(0..0);
        }
        let allocated =
            (rows <= self.max_rows).then(|| self.arena.allocate_range(rows as u32).ok()).flatten();
        let range = allocated.ok_or_else(|| self.too_large())?;
        self.require_rows(range.end as usize)?;
        self.used_rows += rows;
        Ok(range)
    }

    pub fn free(&mut self, rows: Range<u32>) {
        if !rows.is_empty() {
            self.used_rows -= rows.len();
            self.arena.free_range(rows);
        }
    }

    pub fn require_rows(&mut self, rows: usize) -> Result<()> {
        if rows > self.max_rows {
            return Err(self.too_large());
        }
        self.needed_rows = self.needed_rows.max(rows);
        Ok(())
    }

    fn too_large(&self) -> Error {
        let mebibytes = (self.max_rows * self.kind.row_bytes) as u64 / MEBIBYTE;
        Error::Input(format!(
            "the scene's {} take more than the {mebibytes} MiB that this device can read",
            self.kind.name
        ))
    }

    /// Forgets the room that was asked for but not made.
    pub fn cancel_growth(&mut self) {
        self.needed_rows = self.buffer.len() / self.quads_per_row();
    }

    pub fn must_grow(&self) -> bool {
        self.needed_rows * self.quads_per_row() > self.buffer.len()
    }

    /// Moves to a larger buffer. With room to spare, growing costs a constant for each row in the long run.
    pub fn grow(&mut self, encoder: &mut Encoder, with_room_to_spare: bool) -> Result<()> {
        let old_quads = self.buffer.len();
        let spare = if with_room_to_spare {
            (old_quads / GROWTH_DIVISOR).clamp(MIN_GROWTH_QUADS, MAX_GROWTH_QUADS)
        } else {
            0
        };
        let quads =
            (self.needed_rows * self.quads_per_row() + spare).min(self.max_rows * self.quads_per_row());
        let buffer = Buffer::new(encoder.gpu(), self.kind.name, quads)?;
        encoder.copy_buffer(&self.buffer.slice(0..old_quads)?, &buffer.whole())?;
        self.buffer = buffer;
        Ok(())
    }

    /// Whole rows, from index `first` on.
    pub fn push(&mut self, first: u32, rows: &[Quad]) {
        let end = first + (rows.len() / self.quads_per_row()) as u32;
        self.waiting_quads.extend_from_slice(rows);
        match self.waiting_runs.last_mut() {
            Some(run) if run.end == first => run.end = end,
            _ => self.waiting_runs.push(first..end),
        }
    }

    /// A row for each of `indices`.
    pub fn push_scattered(&mut self, indices: &[u32], rows: &[Quad]) {
        self.waiting_quads.extend_from_slice(rows);
        self.waiting_runs.extend(indices.iter().map(|&index| index..index + 1));
    }

    pub fn waiting_bytes(&self) -> usize {
        self.waiting_quads.len() * QUAD_BYTES
    }

    /// Sends the rows that wait.
    pub fn flush(&mut self, encoder: &mut Encoder, scatter: &Program) -> Result<()> {
        if self.waiting_runs.is_empty() {
            return Ok(());
        }
        let quads = encoder.stage(&[bytemuck::cast_slice(&self.waiting_quads)])?;
        if self.waiting_runs.len() > MAX_COPY_REGIONS && self.fits_storage_binding(encoder.gpu()) {
            self.scatter(encoder, scatter, quads)?;
        } else {
            self.copy_runs(encoder, &quads)?;
        }
        self.waiting_quads.clear();
        self.waiting_runs.clear();
        Ok(())
    }

    /// Gives back the host memory that a large upload took.
    pub fn trim(&mut self) {
        const KEPT_BYTES: usize = UPLOAD_PIECE_BYTES / 8;
        self.waiting_quads.shrink_to(KEPT_BYTES / QUAD_BYTES);
    }

    fn copy_runs(&self, encoder: &mut Encoder, quads: &BufferSlice) -> Result<()> {
        let row_bytes = self.kind.row_bytes as u64;
        let mut source_offset = 0;
        let mut regions = Vec::with_capacity(self.waiting_runs.len());
        for run in &self.waiting_runs {
            let bytes = run.len() as u64 * row_bytes;
            regions.push(BufferRegion {
                source_offset,
                target_offset: u64::from(run.start) * row_bytes,
                bytes,
            });
            source_offset += bytes;
        }
        encoder.copy_regions(quads, &self.buffer.whole(), &regions)
    }

    fn scatter(&self, encoder: &mut Encoder, program: &Program, quads: BufferSlice) -> Result<()> {
        let gpu = encoder.gpu().clone();
        let mut row_indices = Vec::with_capacity(self.waiting_quads.len() / self.quads_per_row());
        self.waiting_runs.iter().cloned().flatten().for_each(|index| row_indices.push(index));
        let resources = [
            ("row_indices", Some(encoder.stage(&[bytemuck::cast_slice(&row_indices)])?.into())),
            ("new_quads", Some(quads.into())),
            ("table_quads", Some(self.buffer.whole().into())),
        ];
        let quad_count = self.waiting_quads.len() as u32;
        let constants =
            ScatterConstants { quad_count, quads_per_row: self.quads_per_row() as u32, ..Default::default() };
        let pipeline =
            program.build(&gpu, &[], &|name| (name == WORKGROUP_SIZE).then_some(USUAL_GROUP_SIZE))?;
        let arguments = Arguments {
            shared_sets: &[],
            resources: &resources,
            push_constants: bytemuck::bytes_of(&constants),
        };
        encoder.run(&pipeline, &arguments, &thread_per_item(quad_count, 1))
    }
}
