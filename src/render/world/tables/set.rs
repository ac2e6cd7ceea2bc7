//! All tables together, and the descriptor set that binds them.
//!
//! To add rows: [`allocate`](Tables::allocate) them, [`grow`](Tables::grow), then [`write`](Tables::write).

use super::rows::{Row, TABLE_KINDS};
use super::table::{Quad, Table};
use crate::gpu::{
    Buffer, DescriptorSet, Gpu, Image, Program, Resource, Sampler, SetLayout, SlotKind, UPLOAD_PIECE_BYTES,
    Uploader,
};
use crate::render::shader::program;
use crate::{Result, glsl};
use std::ops::Range;
use std::sync::Arc;

/// Rows of one table.
#[derive(Clone)]
pub(crate) struct Allocation {
    table: u32,
    rows: Range<u32>,
}

impl Allocation {
    pub fn first(&self) -> u32 {
        self.rows.start
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
}

pub(crate) struct Tables {
    gpu: Gpu,
    /// By their numbers.
    tables: Vec<Table>,
    scatter: Arc<Program>,
    /// They are not given out again until the next flush, so that no row is written twice in one.
    freed: Vec<Allocation>,
    /// Since `all_or_nothing` began.
    allocated: Vec<Allocation>,
    layout: Arc<SetLayout>,
    /// `None` once a buffer or a bank has been replaced.
    set: Option<Arc<DescriptorSet>>,
}

impl Tables {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let mut tables = TABLE_KINDS.iter().map(|kind| Table::new(gpu, kind)).collect::<Result<Vec<_>>>()?;
        tables.sort_by_key(|table| table.kind.number);
        let storage = (0..glsl::TABLE_COUNT).map(|table| (table, SlotKind::Storage { bytes: 0 }));
        let texels =
            (0..glsl::TABLE_COUNT).map(|table| (glsl::FIRST_TEXEL_BINDING + table, SlotKind::Texels));
        let triples = [
            (glsl::TRIPLE_STORAGE_BINDING, SlotKind::Storage { bytes: 0 }),
            (
                glsl::TRIPLE_TEXEL_BINDING,
                if gpu.takes_software_paths() { SlotKind::Triples } else { SlotKind::Texels },
            ),
        ];
        let bank = SlotKind::Sampled { is_integer: false, is_array: true, has_sampler: true };
        let banks = (0..glsl::MAX_BANKS).map(|index| (glsl::FIRST_BANK_BINDING + index, bank));
        Ok(Self {
            gpu: gpu.clone(),
            tables,
            scatter: program!("world/scatter.comp"),
            freed: Vec::new(),
            allocated: Vec::new(),
            layout: SetLayout::shared(gpu, storage.chain(texels).chain(triples).chain(banks))?,
            set: None,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// If `work` fails, all that it allocated is freed again.
    pub fn all_or_nothing<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = work(self);
        let allocated = std::mem::take(&mut self.allocated);
        if result.is_err() {
            self.free(allocated);
            self.tables.iter_mut().for_each(Table::cancel_growth);
        }
        result
    }

    pub fn allocate<R: Row>(&mut self, rows: usize) -> Result<Allocation> {
        let allocation = Allocation { table: R::TABLE, rows: self.tables[R::TABLE as usize].allocate(rows)? };
        self.allocated.push(allocation.clone());
        Ok(allocation)
    }

    /// Allocates, grows and writes.
    pub fn add<R: Row>(&mut self, uploader: &mut Uploader, rows: Vec<R>) -> Result<Allocation> {
        self.all_or_nothing(|tables| {
            let allocation = tables.allocate::<R>(rows.len())?;
            tables.grow(uploader)?;
            tables.write_slice(uploader, allocation.first(), &rows)?;
            Ok(allocation)
        })
    }

    pub fn free(&mut self, allocations: impl IntoIterator<Item = Allocation>) {
        self.freed.extend(allocations);
    }

    /// In place of `allocate`, for a table whose rows have numbers of their own.
    pub fn require_rows<R: Row>(&mut self, rows: usize) -> Result<()> {
        self.tables[R::TABLE as usize].require_rows(rows)
    }

    pub fn max_rows<R: Row>(&self) -> usize {
        self.tables[R::TABLE as usize].max_rows
    }

    pub fn used_rows<R: Row>(&self) -> usize {
        self.tables[R::TABLE as usize].used_rows
    }

    pub fn must_grow<R: Row>(&self) -> bool {
        self.tables[R::TABLE as usize].must_grow()
    }

    /// Makes room for all that has been allocated.
    pub fn grow(&mut self, uploader: &mut Uploader) -> Result<()> {
        // Most worlds never change after loading.
        let with_room_to_spare = matches!(uploader, Uploader::InFrame(_));
        for table in self.tables.iter_mut().filter(|table| table.must_grow()) {
            self.set = None;
            uploader.record(|encoder| table.grow(encoder, with_room_to_spare))?;
        }
        Ok(())
    }

    /// Writes rows from index `first` on. Each may be written only once between two flushes.
    pub fn write<R: Row>(
        &mut self,
        uploader: &mut Uploader,
        first: u32,
        rows: impl IntoIterator<Item = R>,
    ) -> Result<()> {
        for (row, index) in rows.into_iter().zip(first..) {
            self.tables[R::TABLE as usize].push(index, bytemuck::cast_slice(&[row]));
            self.flush_if_full::<R>(uploader)?;
        }
        Ok(())
    }

    /// The same, but quicker for many rows.
    pub fn write_slice<R: Row>(&mut self, uploader: &mut Uploader, first: u32, rows: &[R]) -> Result<()> {
        let rows_per_piece = UPLOAD_PIECE_BYTES / size_of::<R>();
        for (piece, first) in rows.chunks(rows_per_piece).zip((first..).step_by(rows_per_piece)) {
            self.tables[R::TABLE as usize].push(first, bytemuck::cast_slice(piece));
            self.flush_if_full::<R>(uploader)?;
        }
        Ok(())
    }

    /// The same for rows that each have their own index.
    pub fn write_scattered<R: Row>(
        &mut self,
        uploader: &mut Uploader,
        indices: &[u32],
        rows: &[R],
    ) -> Result<()> {
        self.tables[R::TABLE as usize].push_scattered(indices, bytemuck::cast_slice(rows));
        self.flush_if_full::<R>(uploader)
    }

    fn flush_if_full<R: Row>(&mut self, uploader: &mut Uploader) -> Result<()> {
        let table = &mut self.tables[R::TABLE as usize];
        if table.waiting_bytes() < UPLOAD_PIECE_BYTES {
            return Ok(());
        }
        uploader.record(|encoder| table.flush(encoder, &self.scatter))
    }

    /// Sends all rows that wait.
    pub fn flush(&mut self, uploader: &mut Uploader) -> Result<()> {
        if self.tables.iter().any(|table| table.waiting_bytes() > 0) {
            uploader.record(|encoder| {
                self.tables.iter_mut().try_for_each(|table| table.flush(encoder, &self.scatter))
            })?;
            self.tables.iter_mut().for_each(Table::trim);
        }
        for Allocation { table, rows } in self.freed.drain(..) {
            self.tables[table as usize].free(rows);
        }
        Ok(())
    }

    pub fn bytes(&self) -> u64 {
        self.tables.iter().map(|table| (table.buffer.len() * size_of::<Quad>()) as u64).sum()
    }

    pub fn note_new_bank(&mut self) {
        self.set = None;
    }

    /// `banks` has an image for each binding.
    pub fn descriptor_set(&mut self, banks: impl Iterator<Item = Arc<Image>>) -> Result<Arc<DescriptorSet>> {
        if let Some(set) = &self.set {
            return Ok(set.clone());
        }
        // Shaders read each table in one of two ways, and the other must not be held to its limit.
        let unused = Buffer::<u32>::new(&self.gpu, "unused table", 0)?;
        let reads_texels = self.gpu.takes_software_paths();
        let table_if = |is_read: bool, table: u32| {
            Resource::from(if is_read { self.tables[table as usize].buffer.whole() } else { unused.whole() })
        };
        let all_if = |is_read: bool| (0..glsl::TABLE_COUNT).map(move |table| table_if(is_read, table));
        let triples = [!reads_texels, reads_texels].map(|is_read| table_if(is_read, glsl::GEOMETRY_TABLE));
        let banks = banks.map(|bank| Resource::Image(bank, Sampler::Atlas));
        let resources =
            all_if(!reads_texels).chain(all_if(reads_texels)).chain(triples).chain(banks).collect();
        Ok(self.set.insert(DescriptorSet::new(&self.layout, resources)?).clone())
    }
}
