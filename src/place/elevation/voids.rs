//! Fills the voids of a grid by push-pull: each takes its height from a grid of half the size.

use super::grid::HeightGrid;
use glam::USizeVec2;

/// How often the heights of voids are averaged with their neighbours, at each size.
const SMOOTHING_PASSES: usize = 4;

impl HeightGrid {
    /// Leaves a grid that has no height at all as it is.
    pub fn fill_voids(&mut self) {
        let is_void: Vec<bool> = self.heights.iter().map(|height| height.is_nan()).collect();
        if !is_void.contains(&true) || !is_void.contains(&false) {
            return;
        }
        let mut coarse = self.halved();
        coarse.fill_voids();
        self.set_voids(&is_void, |_, pixel| coarse.get(pixel.x / 2, pixel.y / 2));
        for _ in 0..SMOOTHING_PASSES {
            self.set_voids(&is_void, Self::mean_of_neighbours);
        }
    }

    /// Each sample is the mean of those of four that have a height.
    fn halved(&self) -> Self {
        let size = (self.size + 1) / 2;
        let mut heights = Vec::with_capacity(size.element_product());
        for row in (0..self.size.y).step_by(2) {
            for column in (0..self.size.x).step_by(2) {
                let next = USizeVec2::new(column + 1, row + 1).min(self.size - 1);
                let four = [(column, row), (next.x, row), (column, next.y), (next.x, next.y)];
                let known = four.iter().map(|&(x, y)| self.get(x, y)).filter(|height| !height.is_nan());
                let (sum, count) = known.fold((0.0, 0.0), |(sum, count), height| (sum + height, count + 1.0));
                // 0 / 0 is a void again.
                heights.push(sum / count);
            }
        }
        Self { size, heights }
    }

    fn set_voids(&mut self, is_void: &[bool], height: impl Fn(&Self, USizeVec2) -> f32) {
        for (row, voids) in is_void.chunks(self.size.x).enumerate() {
            for column in (0..voids.len()).filter(|&column| voids[column]) {
                self.heights[row * self.size.x + column] = height(self, USizeVec2::new(column, row));
            }
        }
    }

    fn mean_of_neighbours(&self, pixel: USizeVec2) -> f32 {
        let before = pixel.saturating_sub(USizeVec2::ONE);
        let after = (pixel + 1).min(self.size - 1);
        let in_row = self.get(before.x, pixel.y) + self.get(after.x, pixel.y);
        let in_column = self.get(pixel.x, before.y) + self.get(pixel.x, after.y);
        (in_row + in_column) / 4.0
    }
}
