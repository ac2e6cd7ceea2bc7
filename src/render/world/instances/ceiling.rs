//! How high the world reaches over each part of the land. Without it, a camera over a valley would count as
//! near the snow there, only because a mountain elsewhere is as high as it is.

use crate::scene::Bounds;
use glam::{UVec2, Vec2, Vec3Swizzles};

/// In metres. A lower world is taken to be as high as its box everywhere.
const MIN_WORLD_HEIGHT: f32 = 150.0;
const SQUARES_ACROSS: u32 = 512;
/// A larger area is not searched.
const MAX_SEARCHED_SQUARES: u32 = 64;
/// In metres. What is added later raises the ceiling everywhere, in such steps.
const RAISING_STEP: f32 = 16.0;

#[derive(Default)]
pub(crate) struct Ceiling {
    /// The highest y in each square, row by row. It is empty for a low world.
    squares: Vec<f32>,
    corner: Vec2,
    square_size: f32,
    /// Of all that has come or moved since the squares were filled.
    highest_added: f32,
    /// Grows whenever any answer may have changed.
    pub version: u32,
}

impl Ceiling {
    /// Starts over for a world in `bounds`. Returns whether it wants to be told the [boxes](Self::hold) in it.
    pub(super) fn reset(&mut self, bounds: Bounds) -> bool {
        let size = bounds.max - bounds.min;
        let is_tall = size.y > MIN_WORLD_HEIGHT;
        let count = if is_tall { SQUARES_ACROSS * SQUARES_ACROSS } else { 0 };
        *self = Self {
            version: self.version + u32::from(is_tall || !self.squares.is_empty()),
            squares: vec![bounds.min.y; count as usize],
            corner: bounds.min.xz(),
            square_size: size.max_element() / SQUARES_ACROSS as f32,
            highest_added: f32::MIN,
        };
        is_tall
    }

    /// Whether the parts of `bounds` would tell more than it does.
    pub(super) fn is_coarse(&self, bounds: &Bounds) -> bool {
        let size = bounds.max - bounds.min;
        size.xz().max_element() > self.square_size && size.y > RAISING_STEP
    }

    pub(super) fn hold(&mut self, bounds: &Bounds) {
        for index in self.squares_under(bounds) {
            self.squares[index] = self.squares[index].max(bounds.max.y);
        }
    }

    pub(super) fn note_added(&mut self, bounds: &Bounds) {
        if !self.squares.is_empty() && bounds.max.y > self.highest_added {
            self.highest_added = (bounds.max.y / RAISING_STEP).ceil() * RAISING_STEP;
            self.version += 1;
        }
    }

    /// Nothing over or under `area` is higher than this.
    pub fn over(&self, area: &Bounds) -> f32 {
        let [first, last] = self.span_of(area);
        if self.squares.is_empty()
            || (last.saturating_sub(first) + 1).element_product() > MAX_SEARCHED_SQUARES
        {
            return f32::MAX;
        }
        self.squares_under(area).map(|index| self.squares[index]).fold(self.highest_added, f32::max)
    }

    fn span_of(&self, bounds: &Bounds) -> [UVec2; 2] {
        let square_of = |point: Vec2| ((point - self.corner) / self.square_size).as_uvec2();
        [bounds.min.xz(), bounds.max.xz()].map(|point| square_of(point).min(UVec2::splat(SQUARES_ACROSS - 1)))
    }

    fn squares_under(&self, bounds: &Bounds) -> impl Iterator<Item = usize> + use<> {
        let [first, last] = self.span_of(bounds);
        (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| (y * SQUARES_ACROSS + x) as usize))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec3;

    #[test]
    fn a_valley_is_low_beside_a_mountain_until_something_flies_over_it() {
        let at = |x: f32, top: f32| Bounds { min: vec3(x, 0.0, 0.0), max: vec3(x + 50.0, top, 50.0) };
        let mut ceiling = Ceiling::default();
        assert!(ceiling.reset(at(0.0, 20.0).union(at(9000.0, 2000.0))));
        [at(0.0, 20.0), at(9000.0, 2000.0)].iter().for_each(|bounds| ceiling.hold(bounds));
        assert_eq!([10.0, 8990.0].map(|x| ceiling.over(&at(x, 0.0))), [20.0, 2000.0]);
        ceiling.note_added(&at(30.0, 300.0));
        assert!((300.0..=320.0).contains(&ceiling.over(&at(10.0, 0.0))));
    }
}
