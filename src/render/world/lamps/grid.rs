//! Lists, for each square of a grid over the land, the lamps that reach it.

use crate::glsl::LampRow;
use crate::render::light::luminance;
use crate::scene::Bounds;
use glam::{IVec2, Vec2, Vec3Swizzles};
use rayon::prelude::*;

/// A square is this share of the typical range wide, or so wide that there are no more than this many along a side.
const SQUARES_PER_RANGE: f32 = 2.0;
const MAX_SQUARES_ALONG: f32 = 1024.0;
/// In metres: the side of the one square of lamps that all reach everywhere.
const ONLY_SQUARE_SIDE: f32 = 64.0;
/// A square keeps the brightest lamps, up to this many.
const MAX_LISTED: usize = 64;
/// All lists together are about this long at most. With the rows, that fits what every device can read.
const MAX_WORDS: f32 = 24e6;

pub(super) struct Grid {
    pub corner: Vec2,
    pub size: IVec2,
    pub square_side: f32,
}

/// For some squares in order: the numbers of their lamps, and how many each has.
#[derive(Default)]
pub(super) struct Lists {
    pub lamps: Vec<u32>,
    pub counts: Vec<u32>,
}

fn range_of(row: &LampRow) -> f32 {
    row.per_range_squared.sqrt().recip()
}

impl Grid {
    /// There must be some lamps.
    pub fn over(rows: &[LampRow]) -> Self {
        let mut ranges: Vec<f32> = rows.iter().map(range_of).collect();
        let typical_range = *ranges.select_nth_unstable_by(rows.len() / 2, f32::total_cmp).1;
        if !typical_range.is_finite() {
            return Self { corner: Vec2::ZERO, size: IVec2::ONE, square_side: ONLY_SQUARE_SIDE };
        }
        let bounds = Bounds::around(rows.iter().map(|row| row.position)).grown(typical_range);
        let extent = (bounds.max - bounds.min).xz();
        // Wider squares list each lamp less often. One is listed in about this many.
        let squares_per_range = SQUARES_PER_RANGE.min((MAX_WORDS / rows.len() as f32).sqrt() / 2.0 - 0.5);
        let square_side = (typical_range / squares_per_range).max(extent.max_element() / MAX_SQUARES_ALONG);
        Self { corner: bounds.min.xz(), size: (extent / square_side).as_ivec2() + 1, square_side }
    }

    fn square_at(&self, position: Vec2) -> IVec2 {
        ((position - self.corner) / self.square_side).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    /// For each row of squares.
    pub fn lists(&self, rows: &[LampRow]) -> Vec<Lists> {
        let mut near_rows = vec![Vec::new(); self.size.y as usize];
        for (row, number) in rows.iter().zip(0..) {
            let [first, last] =
                [-1.0, 1.0].map(|side| self.square_at(row.position.xz() + side * range_of(row)));
            near_rows[first.y as usize..=last.y as usize].iter_mut().for_each(|near| near.push(number));
        }
        near_rows.par_iter().enumerate().map(|(z, near)| self.lists_of_row(rows, z, near)).collect()
    }

    fn lists_of_row(&self, rows: &[LampRow], z: usize, near: &[u32]) -> Lists {
        let half_side = self.square_side / 2.0;
        let middle_of = |x: usize| self.corner + (Vec2::new(x as f32, z as f32) + 0.5) * self.square_side;
        let gap_to =
            |x: usize, row: &LampRow| ((row.position.xz() - middle_of(x)).abs() - half_side).max(Vec2::ZERO);
        let mut squares = vec![Vec::new(); self.size.x as usize];
        for &number in near {
            let row = &rows[number as usize];
            let half_chord = Vec2::X * (range_of(row).powi(2) - gap_to(0, row).y.powi(2)).max(0.0).sqrt();
            let [first, last] =
                [-half_chord, half_chord].map(|offset| self.square_at(row.position.xz() + offset).x);
            squares[first as usize..=last as usize].iter_mut().for_each(|square| square.push(number));
        }

        let mut lists = Lists::default();
        for (x, mut square) in squares.into_iter().enumerate() {
            if square.len() > MAX_LISTED {
                let light_of = |&number: &u32| {
                    let row = &rows[number as usize];
                    luminance(row.intensity) / (gap_to(x, row).length() + half_side).powi(2)
                };
                square.select_nth_unstable_by(MAX_LISTED, |a, b| light_of(b).total_cmp(&light_of(a)));
                square.truncate(MAX_LISTED);
            }
            lists.counts.push(square.len() as u32);
            lists.lamps.extend(square);
        }
        lists
    }
}
