//! The buffer of a world's lamps. It is made when a frame first needs it, and again after any edit.

use super::crowd::rows_of;
use super::grid::Grid;
use crate::glsl::{self, LampRow};
use crate::gpu::{Buffer, BufferSlice, Encoder};
use crate::render::light::luminance;
use crate::scene::{Lamp, MAX_LAMPS};
use crate::{Error, Result, Scene};
use glam::Vec3;

const WORDS_PER_QUAD: usize = 4;

#[derive(Default)]
pub(crate) struct Lamps {
    /// `None` after an edit.
    has_lamps_by_day: Option<bool>,
    is_uploaded: bool,
    /// `None` if no lamp gives light.
    buffer: Option<Buffer<[u32; WORDS_PER_QUAD]>>,
    pub grid: glsl::LampGrid,
    pub has_spots: bool,
    /// How often they have been replaced.
    pub edits: u64,
}

impl Lamps {
    pub fn check(lamps: &[Lamp]) -> Result<()> {
        if lamps.len() > MAX_LAMPS {
            return Err(Error::Input(format!("a scene may have {MAX_LAMPS} lamps, not {}", lamps.len())));
        }
        let checked = lamps.iter().try_for_each(Lamp::check);
        checked.map_err(|fault| Error::Input(format!("a lamp's {} {}", fault.key, fault.problem)))
    }

    pub fn note_edit(&mut self) {
        *self = Self { edits: self.edits + 1, ..Self::default() };
    }

    /// `None` if none of them is on.
    pub fn buffer(&self, is_night: bool) -> Option<BufferSlice> {
        self.buffer.as_ref().filter(|_| is_night || self.has_lamps_by_day == Some(true)).map(Buffer::whole)
    }

    pub fn update(&mut self, encoder: &mut Encoder, scene: &Scene, is_night: bool) -> Result<()> {
        let has_lamps_by_day =
            *self.has_lamps_by_day.get_or_insert_with(|| scene.lamps.iter().any(|lamp| !lamp.night_only));
        if self.is_uploaded || !(is_night || has_lamps_by_day) {
            return Ok(());
        }
        let rows = rows_of(&scene.lamps, scene.origin);
        if !rows.is_empty() {
            self.upload(encoder, &rows)?;
        }
        self.has_spots = scene.lamps.iter().any(|lamp| lamp.spot.is_some());
        self.is_uploaded = true;
        Ok(())
    }

    /// The buffer holds the rows, then where each square's list starts, and then the lists.
    fn upload(&mut self, encoder: &mut Encoder, rows: &[LampRow]) -> Result<()> {
        let grid = Grid::over(rows);
        let lists = grid.lists(rows);
        let row_words: &[u32] = bytemuck::cast_slice(rows);
        // The last square's list ends where one more would start.
        let start_count = grid.size.element_product() as usize + 1;
        let mut end = (row_words.len() + start_count) as u32;
        let mut starts = vec![end];
        for count in lists.iter().flat_map(|lists| &lists.counts) {
            end += count;
            starts.push(end);
        }
        let words = [row_words, &starts].into_iter().chain(lists.iter().map(|lists| lists.lamps.as_slice()));
        let pieces: Vec<&[u8]> = words.map(bytemuck::cast_slice).collect();
        let quads = (end as usize).div_ceil(WORDS_PER_QUAD);
        let buffer = Buffer::new(encoder.gpu(), "lamps", quads)?;
        let staged = encoder.stage(&pieces)?;
        encoder.copy_buffer(&staged, &buffer.whole())?;
        self.buffer = Some(buffer);

        let color: Vec3 = rows.iter().map(|row| row.intensity).sum();
        self.grid = glsl::LampGrid {
            corner: grid.corner,
            size: grid.size,
            mean_color: color / luminance(color),
            square_side: grid.square_side,
            first_start: row_words.len() as u32,
            ..Default::default()
        };
        Ok(())
    }
}
