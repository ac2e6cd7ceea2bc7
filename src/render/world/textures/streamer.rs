//! Has the finer levels of textures come and go, by how large they are seen.

use super::entry::{Entry, Serial};
use super::store::Textures;
use super::workers::{Made, Workers};
use crate::Result;
use crate::gpu::Uploader;
use crate::textures::{Atlas, Demand, Level, PlacedLevel, choose_level_counts};
use std::collections::HashSet;

/// The share of the atlas that levels are chosen for. The rest is gaps.
const FIRST_FILL: f64 = 0.85;
/// Where the gaps turn out larger, it shrinks by this factor.
const FILL_STEP: f64 = 0.93;
/// In motion it stays above this, since one awkward level is not worth the detail of all.
const MIN_FILL_IN_MOTION: f64 = 0.55;
/// Choosing takes a sort of all levels, so a moving view does it in one frame of this many.
const FRAMES_PER_CHOICE: u32 = 8;
/// A frame in motion uploads this much, and at most one tile more.
pub(super) const BYTES_PER_FRAME: usize = 2 << 20;

pub(crate) struct Streamer {
    fill: f64,
    frames_until_choice: u32,
    /// The textures that lack levels, with how many they are to have. Those that are seen largest come first.
    lacking: Vec<(Serial, usize)>,
    /// Whether a level has found no room since the last choice.
    was_crowded: bool,
    workers: Option<Workers>,
    /// The revision of the textures and their apparent sizes, if they lie as a still has laid them out for those.
    settled_for: Option<(u64, Vec<f32>)>,
    /// Since the last still.
    have_cut_outs_changed: bool,
    /// Whether the last choice was for the last frame's apparent sizes, and those sizes.
    is_current: bool,
    chosen_for: Vec<f32>,
}

impl Default for Streamer {
    fn default() -> Self {
        Self {
            fill: FIRST_FILL,
            frames_until_choice: 0,
            lacking: Vec::new(),
            was_crowded: false,
            workers: None,
            settled_for: None,
            have_cut_outs_changed: false,
            is_current: true,
            chosen_for: Vec::new(),
        }
    }
}

impl Streamer {
    /// Gives every texture its levels now. Returns whether a cut-out has had other levels since the last call.
    ///
    /// Filtering rounds by where a tile lies. So all are laid out anew, and a still does not depend on earlier frames.
    pub fn settle(
        &mut self,
        textures: &mut Textures,
        apparent_sizes: &[f32],
        uploader: &mut Uploader,
    ) -> Result<bool> {
        let sizes = textures.entries.values().map(|entry| entry.apparent_size(apparent_sizes));
        let situation = Some((textures.revision, sizes.collect()));
        if self.settled_for == situation {
            return Ok(false);
        }
        *self = Self {
            workers: self.workers.take(),
            have_cut_outs_changed: self.have_cut_outs_changed,
            ..Self::default()
        };
        let Some((atlas, layout)) = lay_out(textures, apparent_sizes) else { return Ok(false) };

        // A level that lies where it lay has not been written over, since no other can lie there.
        let mut in_place = HashSet::new();
        for ((&serial, entry), placed) in textures.entries.iter_mut().zip(layout) {
            let pairs = placed.iter().zip(&entry.placed).enumerate();
            in_place
                .extend(pairs.filter(|(_, (new, old))| new.lies_as(old)).map(|(index, _)| (serial, index)));
            self.have_cut_outs_changed |= is_cut_out(entry) && placed.len() != entry.placed.len();
            entry.texels.truncate(placed.len());
            entry.arriving = None;
            entry.placed = placed;
        }
        textures.atlas = atlas;
        let serials: Vec<Serial> = textures.entries.keys().copied().collect();
        textures.changed.extend(&serials);
        let filled = textures.fill(&serials, |serial, index| in_place.contains(&(serial, index)), uploader);
        filled.inspect_err(|_| textures.forget_levels())?;
        self.settled_for = situation;
        Ok(std::mem::take(&mut self.have_cut_outs_changed))
    }

    /// Whether later frames would have other levels, even if nothing moved.
    #[cfg(feature = "window")]
    pub fn expects_more(&self) -> bool {
        !self.is_current || !self.lacking.is_empty()
    }

    /// Takes one frame's step toward the levels that are wanted. It never waits.
    pub fn advance(
        &mut self,
        textures: &mut Textures,
        apparent_sizes: &[f32],
        uploader: &mut Uploader,
    ) -> Result<()> {
        self.settled_for = None;
        if self.frames_until_choice == 0 {
            self.frames_until_choice = FRAMES_PER_CHOICE;
            self.choose(textures, apparent_sizes);
            self.chosen_for = apparent_sizes.to_vec();
        }
        self.is_current = self.chosen_for == apparent_sizes;
        self.frames_until_choice -= 1;
        self.exchange_with_workers(textures)?;

        let mut bytes_left = BYTES_PER_FRAME;
        for (serial, level_count) in std::mem::take(&mut self.lacking) {
            if self.bring_levels(textures, serial, level_count, &mut bytes_left, uploader)? {
                self.lacking.push((serial, level_count));
            }
        }
        Ok(())
    }

    /// Drops the levels that are no longer wanted, and lists the textures that lack some.
    fn choose(&mut self, textures: &mut Textures, apparent_sizes: &[f32]) {
        if std::mem::take(&mut self.was_crowded) {
            self.fill = (self.fill * FILL_STEP).max(MIN_FILL_IN_MOTION);
        }
        let demands = demands(textures, apparent_sizes, |entry| entry.placed.len());
        let room = textures.atlas.bytes().scaled(self.fill);
        let level_counts = choose_level_counts(&demands, textures.atlas.format, room);

        let mut lacking = Vec::new();
        for ((&serial, entry), level_count) in textures.entries.iter_mut().zip(level_counts) {
            if level_count < entry.placed.len() {
                textures.changed.insert(serial);
                self.have_cut_outs_changed |= is_cut_out(entry);
            } else if level_count > entry.placed.len() {
                lacking.push((entry.apparent_size(apparent_sizes), serial, level_count));
            }
            entry.truncate(level_count, &mut textures.atlas);
        }
        lacking.sort_by(|(a, ..), (b, ..)| b.total_cmp(a));
        self.lacking = lacking.into_iter().map(|(_, serial, level_count)| (serial, level_count)).collect();
    }

    fn exchange_with_workers(&mut self, textures: &mut Textures) -> Result<()> {
        let workers = match &mut self.workers {
            Some(workers) => workers,
            none => none.insert(Workers::new()?),
        };
        for Made { texture, first_level, levels } in workers.take_finished() {
            // Meanwhile it may have been removed, or lost levels.
            if let Some(entry) =
                textures.entries.get_mut(&texture).filter(|entry| entry.texels.len() == first_level)
            {
                entry.texels.extend(levels);
            }
        }
        for &(serial, level_count) in &self.lacking {
            if let Some(entry) =
                textures.entries.get(&serial).filter(|entry| entry.texels.len() < level_count)
            {
                workers.ask_for(
                    serial,
                    &entry.source,
                    entry.texels.len()..level_count,
                    textures.atlas.format,
                );
            }
        }
        Ok(())
    }

    /// Uploads what a texture has ready, as far as `bytes_left` goes. Returns whether to try it again.
    fn bring_levels(
        &mut self,
        textures: &mut Textures,
        serial: Serial,
        level_count: usize,
        bytes_left: &mut usize,
        uploader: &mut Uploader,
    ) -> Result<bool> {
        let Some(entry) = textures.entries.get_mut(&serial) else { return Ok(false) };
        while *bytes_left > 0 && entry.placed.len() < level_count.min(entry.texels.len()) {
            let index = entry.placed.len();
            if entry.arriving.is_none() {
                let placed =
                    entry.source.levels().nth(index).and_then(|level| textures.atlas.insert(&[level])?.pop());
                entry.arriving = placed.map(|level| (level, 0));
            }
            let Some((level, sent_tiles)) = &mut entry.arriving else {
                self.was_crowded = true;
                return Ok(false);
            };
            let mut tiles = Vec::new();
            for tile in level.tiles(&entry.texels[index]).skip(*sent_tiles) {
                if *bytes_left == 0 {
                    break;
                }
                *bytes_left = bytes_left.saturating_sub(tile.bytes.len());
                tiles.push(tile);
            }
            textures.banks.upload(&tiles, uploader)?;
            *sent_tiles += tiles.len();
            if *sent_tiles == entry.texels[index].len() {
                entry.placed.extend(entry.arriving.take().map(|(level, _)| level));
                textures.changed.insert(serial);
                self.have_cut_outs_changed |= is_cut_out(entry);
            }
        }
        Ok(entry.placed.len() < level_count)
    }
}

fn is_cut_out(entry: &Entry) -> bool {
    entry.source.encoding.is_coverage()
}

fn demands<'a>(
    textures: &'a Textures,
    apparent_sizes: &[f32],
    kept_levels: fn(&Entry) -> usize,
) -> Vec<Demand<'a>> {
    let demand = |entry: &'a Entry| Demand {
        source: &entry.source,
        apparent_size: entry.apparent_size(apparent_sizes),
        kept_levels: kept_levels(entry),
    };
    textures.entries.values().map(demand).collect()
}

/// An atlas with as much detail as can be packed into it, and each texture's levels there.
/// `None` if even the tails do not pack this way, which leaves them best where they are.
fn lay_out(textures: &Textures, apparent_sizes: &[f32]) -> Option<(Atlas, Vec<Vec<PlacedLevel>>)> {
    let demands = demands(textures, apparent_sizes, |_| 0);
    let mut room = textures.atlas.bytes().scaled(FIRST_FILL);
    loop {
        let level_counts = choose_level_counts(&demands, textures.atlas.format, room);
        let chosen = || demands.iter().map(|demand| demand.source).zip(level_counts.iter().copied());
        let levels: Vec<Level> = chosen().flat_map(|(source, count)| source.levels().take(count)).collect();
        let mut atlas = textures.atlas.emptied();
        if let Some(placed) = atlas.insert(&levels) {
            let mut placed = placed.into_iter();
            return Some((
                atlas,
                level_counts.iter().map(|&count| placed.by_ref().take(count).collect()).collect(),
            ));
        }
        if chosen().all(|(source, count)| count == source.tail_len()) {
            return None;
        }
        room = room.scaled(FILL_STEP);
    }
}
