//! One texture: who reads it, and how much of it is there.

use crate::render::world::tables::Allocation;
use crate::textures::{Atlas, LevelTexels, PlacedLevel, Source};
use std::collections::BTreeSet;

/// Counts textures in the order in which they came. That order decides where they lie, so it must not vary.
pub(super) type Serial = u64;

/// Its lists of levels start with the single texel.
pub(super) struct Entry {
    pub source: Source,
    /// Indices of materials.
    pub users: BTreeSet<usize>,
    /// For its table, with room for all its levels.
    pub words: Option<Allocation>,
    /// The levels that shaders read. It is empty until the texture has been uploaded.
    pub placed: Vec<PlacedLevel>,
    /// The next level, while it is uploaded over several frames, and how many of its tiles have been.
    pub arriving: Option<(PlacedLevel, usize)>,
    /// While levels come and go, those that are wanted are kept here too, so that moving one is a mere copy.
    pub texels: Vec<LevelTexels>,
}

impl Entry {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            users: BTreeSet::new(),
            words: None,
            placed: Vec::new(),
            arriving: None,
            texels: Vec::new(),
        }
    }

    /// Gives back all levels past so many. Later uploads are ordered after the frames that still read them.
    pub fn truncate(&mut self, level_count: usize, atlas: &mut Atlas) {
        if self.placed.len() >= level_count
            && let Some((level, _)) = self.arriving.take()
        {
            atlas.remove(level);
        }
        let kept = self.placed.len().min(level_count);
        self.placed.drain(kept..).for_each(|level| atlas.remove(level));
        self.texels.truncate(level_count);
    }

    /// The largest of its materials'.
    pub fn apparent_size(&self, of_materials: &[f32]) -> f32 {
        self.users.iter().filter_map(|&material| of_materials.get(material).copied()).fold(0.0, f32::max)
    }
}
