//! Finds the tiles that a change in the world affects.

use super::grid::{Grid, Tile};
use super::recipe::{MAX_SHADOW_LENGTH, Recipe};
use crate::glsl::{BLANKET_MARGIN, MAX_SHAPING_BLUR};
use crate::scene::Bounds;
use glam::Vec3Swizzles;

/// Around a tile's nodes, at all heights.
pub(super) fn area_of(grid: Grid, tile: Tile) -> Bounds {
    let margin = BLANKET_MARGIN as f64 * grid.spacing(tile.level) + f64::from(MAX_SHAPING_BLUR);
    let low = grid.corner(tile) - margin;
    let high = low + grid.tile_side(tile.level) + 2.0 * margin;
    Bounds { min: low.as_vec2().extend(f32::MIN).xzy(), max: high.as_vec2().extend(f32::MAX).xzy() }
}

/// Around all that can affect a tile.
pub(super) fn reach_of(grid: Grid, tile: Tile, recipe: Recipe) -> Bounds {
    let lengths = recipe.lengths(grid, tile.level);
    let shadows = if recipe.noon.is_some() { MAX_SHADOW_LENGTH * grid.scale } else { 0.0 };
    area_of(grid, tile).grown(lengths.apron() as f32 * lengths.spacing + shadows)
}

/// Tiles with a box each. Neighbours are close in the list, so that halving it halves the land.
pub(super) struct Reaches(Vec<(Tile, Bounds)>);

impl Reaches {
    pub fn new(reaches: impl Iterator<Item = (Tile, Bounds)>) -> Self {
        let mut reaches: Vec<_> = reaches.collect();
        reaches.sort_unstable_by_key(|(tile, _)| (tile.level, tile.index.to_array()));
        Self(reaches)
    }

    pub fn retain(&mut self, keeps: impl Fn(Tile) -> bool) {
        self.0.retain(|&(tile, _)| keeps(tile));
    }

    pub fn touched_by(&self, boxes: &[Bounds]) -> Vec<Tile> {
        let mut touched = Vec::new();
        find_touched(&self.0, boxes, &mut touched);
        touched
    }
}

fn find_touched(reaches: &[(Tile, Bounds)], boxes: &[Bounds], touched: &mut Vec<Tile>) {
    let around = reaches.iter().map(|&(_, reach)| reach).fold(Bounds::EMPTY, Bounds::union);
    let mut near = boxes.iter().copied().filter(|bounds| overlap(bounds, &around));
    match reaches {
        [] => {}
        [(tile, _)] => touched.extend(near.next().map(|_| *tile)),
        _ => {
            let near: Vec<_> = near.collect();
            if !near.is_empty() {
                let (first, second) = reaches.split_at(reaches.len() / 2);
                find_touched(first, &near, touched);
                find_touched(second, &near, touched);
            }
        }
    }
}

fn overlap(a: &Bounds, b: &Bounds) -> bool {
    // Without a branch, since few of thousands of boxes pass.
    (a.min.x <= b.max.x) & (a.max.x >= b.min.x) & (a.min.z <= b.max.z) & (a.max.z >= b.min.z)
}
