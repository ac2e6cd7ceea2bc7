//! Keeps track of the textures in use, and uploads those that are new.

use super::banks::{Banks, pieces};
use super::entry::{Entry, Serial};
use super::storage::{Storage, full_bytes, share_out, tail_bytes};
use crate::gpu::{Gpu, Image, UPLOAD_PIECE_BYTES, Uploader};
use crate::render::world::tables::{Tables, WordQuad};
use crate::textures::{Atlas, Level, LevelTexels, PlacedLevel, Source, Tile, table_len, table_of};
use crate::{Result, glsl};
use glam::UVec2;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

/// Mipmaps are made for so many bytes of images at a time, so that they add little to the peak of memory.
const PIECE_BYTES_PER_THREAD: usize = UPLOAD_PIECE_BYTES / 2;

pub(crate) struct Textures {
    pub(super) gpu: Gpu,
    budget: u64,
    pub(super) storage: Storage,
    pub(super) atlas: Atlas,
    pub(super) banks: Banks,
    pub(super) entries: BTreeMap<Serial, Entry>,
    serials: HashMap<Source, Serial>,
    next_serial: Serial,
    /// Those that have no level on the GPU yet.
    waiting: BTreeSet<Serial>,
    /// Those whose tables and materials do not yet say which levels they have.
    pub(super) changed: BTreeSet<Serial>,
    /// Counts the times that textures have come or gone.
    pub(super) revision: u64,
}

impl Textures {
    pub fn new(uploader: &mut Uploader) -> Result<Self> {
        uploader.record(|encoder| {
            let gpu = encoder.gpu().clone();
            let budget = gpu.world_budget();
            Ok(Self {
                budget,
                storage: Storage::Exact,
                atlas: Storage::Exact.atlas(&gpu, &[], budget),
                banks: Banks::new(encoder)?,
                entries: BTreeMap::new(),
                serials: HashMap::new(),
                next_serial: 0,
                waiting: BTreeSet::new(),
                changed: BTreeSet::new(),
                revision: 0,
                gpu,
            })
        })
    }

    /// It takes effect when the atlas is next laid out, which is at once if that has no bank yet.
    pub fn set_budget(&mut self, bytes: u64) {
        self.budget = bytes;
        if self.atlas.banks().is_empty() {
            self.atlas = self.storage.atlas(&self.gpu, &self.sources(), bytes);
        }
    }

    /// What these would take with all their levels.
    pub fn full_bytes(&self, sources: &[&Source]) -> u64 {
        full_bytes(&self.gpu, sources)
    }

    /// What its banks take.
    pub fn bytes(&self) -> u64 {
        self.atlas.bytes().total()
    }

    /// Whether textures get only their tails, and the rest from a [`Streamer`](super::Streamer).
    pub fn is_streamed(&self) -> bool {
        self.storage == Storage::Streamed
    }

    pub fn bank_count(&self) -> u32 {
        self.banks.count() as u32
    }

    /// One for each binding.
    pub fn banks(&self) -> impl Iterator<Item = Arc<Image>> {
        self.banks.bindings()
    }

    /// Where a texture's table starts among the words, and the size of the finest level that it has.
    pub fn find(&self, source: &Source) -> (u32, UVec2) {
        let found = || {
            let entry = self.entries.get(self.serials.get(source)?)?;
            Some((entry.words.as_ref()?.first() * WordQuad::WORDS as u32, entry.placed.last()?.size))
        };
        found().unwrap_or((glsl::NONE, UVec2::ZERO))
    }

    /// Notes that a material reads a texture.
    pub fn acquire(&mut self, source: &Source, material: usize) {
        let serial = *self.serials.entry(source.clone()).or_insert_with(|| {
            self.next_serial += 1;
            self.waiting.insert(self.next_serial);
            self.next_serial
        });
        self.entries.entry(serial).or_insert_with(|| Entry::new(source.clone())).users.insert(material);
    }

    /// Notes that it no longer does.
    pub fn release(&mut self, source: &Source, material: usize, tables: &mut Tables) {
        let Some(&serial) = self.serials.get(source) else { return };
        let Some(entry) = self.entries.get_mut(&serial) else { return };
        entry.users.remove(&material);
        if entry.users.is_empty() {
            entry.truncate(0, &mut self.atlas);
            tables.free(entry.words.take());
            self.entries.remove(&serial);
            self.serials.remove(source);
            self.waiting.remove(&serial);
            self.changed.remove(&serial);
            self.revision += 1;
        }
    }

    /// Uploads the textures that have been acquired. After a failure the next call tries again.
    pub fn upload_waiting(&mut self, tables: &mut Tables, uploader: &mut Uploader) -> Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        self.waiting.iter().try_for_each(|serial| self.entries[serial].source.check())?;
        self.revision += 1;
        let mut levels = self.find_room(tables)?.into_iter();
        let waiting: Vec<Serial> = self.waiting.iter().copied().collect();
        for serial in &waiting {
            let Some(entry) = self.entries.get_mut(serial) else { continue };
            let level_count = self.storage.first_levels(&entry.source).len();
            entry.placed = levels.by_ref().take(level_count).collect();
        }
        let result = self.upload_new(&waiting, tables, uploader);
        match result {
            Ok(()) => self.changed.append(&mut self.waiting),
            Err(_) => self.undo_placing(tables),
        }
        if self.is_streamed() {
            self.gpu.note_lower_detail();
        }
        result
    }

    /// For the first levels of all waiting textures. Where there is none, all are stored anew in a smaller way.
    fn find_room(&mut self, tables: &mut Tables) -> Result<Vec<PlacedLevel>> {
        if self.is_streamed() && self.is_lopsided() {
            self.start_over(Storage::Streamed, tables);
        }
        loop {
            let sources = self.waiting.iter().map(|serial| &self.entries[serial].source);
            let levels: Vec<Level> = sources.flat_map(|source| self.storage.first_levels(source)).collect();
            if let Some(placed) = self.atlas.insert(&levels) {
                return Ok(placed);
            }
            let is_last_resort = self.is_streamed() && self.banks.count() == 0;
            if is_last_resort {
                let bytes = tail_bytes(&self.sources(), self.atlas.format).total();
                // So that the others are as before, once those that are too many have been removed.
                self.start_over(Storage::Exact, tables);
                return Err(self.gpu.does_not_fit("the coarsest levels of the textures", bytes));
            }
            self.start_over(self.storage.next(&self.gpu), tables);
        }
    }

    /// Whether colours or data have far less of a fixed atlas than is now their due.
    fn is_lopsided(&self) -> bool {
        let has = self.atlas.bytes();
        let due = share_out(has.total(), &self.sources(), self.atlas.format);
        2 * has.srgb < due.srgb || 2 * has.linear < due.linear
    }

    /// Drops all banks, and has every texture wait for new ones.
    fn start_over(&mut self, storage: Storage, tables: &mut Tables) {
        self.forget_levels();
        if storage != self.storage {
            self.entries.values_mut().for_each(|entry| entry.texels.clear());
        }
        self.storage = storage;
        self.atlas = storage.atlas(&self.gpu, &self.sources(), self.budget);
        self.banks.close(tables);
    }

    /// Empties the atlas, and has every texture wait to be uploaded again.
    pub(super) fn forget_levels(&mut self) {
        self.atlas = self.atlas.emptied();
        for (&serial, entry) in &mut self.entries {
            entry.placed.clear();
            entry.arriving = None;
            self.waiting.insert(serial);
        }
    }

    fn undo_placing(&mut self, tables: &mut Tables) {
        // A bank that cannot be made must not stay in the atlas.
        if self.banks.count() < self.atlas.banks().len() {
            return self.start_over(Storage::Exact, tables);
        }
        for serial in &self.waiting {
            self.entries.entry(*serial).and_modify(|entry| entry.truncate(0, &mut self.atlas));
        }
    }

    fn sources(&self) -> Vec<&Source> {
        self.entries.values().map(|entry| &entry.source).collect()
    }

    fn upload_new(&mut self, serials: &[Serial], tables: &mut Tables, uploader: &mut Uploader) -> Result<()> {
        self.banks.open(self.atlas.banks(), tables, uploader)?;
        let mut tableless: Vec<_> = self.entries.values_mut().filter(|entry| entry.words.is_none()).collect();
        let allocations = tables.all_or_nothing(|tables| {
            let allocate = |entry: &&mut Entry| {
                let words = table_len(entry.source.size(), entry.source.levels().len());
                tables.allocate::<WordQuad>(words.div_ceil(WordQuad::WORDS))
            };
            let allocations = tableless.iter().map(allocate).collect::<Result<Vec<_>>>()?;
            tables.grow(uploader)?;
            Ok(allocations)
        })?;
        for (entry, words) in tableless.iter_mut().zip(allocations) {
            entry.words = Some(words);
        }
        self.fill(serials, |_, _| false, uploader)
    }

    /// Makes and uploads the texels of these textures' placed levels, but for those that are `in_place` already.
    pub(super) fn fill(
        &mut self,
        serials: &[Serial],
        in_place: impl Fn(Serial, usize) -> bool,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let format = self.atlas.format;
        let piece_bytes = PIECE_BYTES_PER_THREAD * rayon::current_num_threads();
        for piece in pieces(serials, |serial| self.entries[serial].source.image.len(), piece_bytes) {
            let missing_texels = |serial: &Serial| {
                let entry = &self.entries[serial];
                entry.source.texels(entry.texels.len()..entry.placed.len(), format)
            };
            let made: Vec<Vec<LevelTexels>> = piece.par_iter().map(missing_texels).collect();
            for (&serial, levels) in piece.iter().zip(made) {
                self.entries.entry(serial).and_modify(|entry| entry.texels.extend(levels));
            }

            let mut tiles: Vec<Tile> = Vec::new();
            for &serial in piece {
                let Entry { placed, texels, .. } = &self.entries[&serial];
                let levels =
                    placed.iter().zip(texels).enumerate().filter(|&(index, _)| !in_place(serial, index));
                tiles.extend(levels.flat_map(|(_, (level, texels))| level.tiles(texels)));
            }
            self.banks.upload(&tiles, uploader)?;
            if !self.is_streamed() {
                for &serial in piece {
                    self.entries.entry(serial).and_modify(|entry| entry.texels.clear());
                }
            }
        }
        Ok(())
    }

    /// Writes the tables of the textures that have changed, and adds their users to `materials`.
    pub fn write_tables(
        &mut self,
        materials: &mut BTreeSet<usize>,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<()> {
        for entry in self.changed.iter().filter_map(|serial| self.entries.get(serial)) {
            let Some(words) = &entry.words else { continue };
            tables.write(uploader, words.first(), WordQuad::all_of(&table_of(&entry.placed)))?;
            materials.extend(&entry.users);
        }
        self.changed.clear();
        Ok(())
    }
}
