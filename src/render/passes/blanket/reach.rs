//! Finds the tiles that a change in the world affects.

use super::grid::{Grid, Tile};
use super::recipe::{MAX_SHADOW_LENGTH, Recipe};
use crate::glsl::BLANKET_MARGIN;
use crate::scene::Bounds;
use glam::Vec3Swizzles;

/// Around all that can affect a tile.
pub(super) fn reach_of(grid: Grid, tile: Tile, recipe: Recipe) -> Bounds {
    let lengths = recipe.lengths(grid, tile.level);
    let shadows = if recipe.noon.is_some() { MAX_SHADOW_LENGTH * grid.scale } else { 0.0 };
    let margin = (lengths.apron() + BLANKET_MARGIN) as f32 * lengths.spacing + shadows;
    let low = grid.corner(tile).as_vec2() - margin;
    let high = low + grid.tile_side(tile.level) as f32 + 2.0 * margin;
    Bounds { min: low.extend(f32::MIN).xzy(), max: high.extend(f32::MAX).xzy() }
}

/// Visits each tile whose reach overlaps any of `boxes`. It halves the list, so neighbours should be close in it.
pub(super) fn for_each_touched(reaches: &[(Tile, Bounds)], boxes: &[Bounds], visit: &mut impl FnMut(Tile)) {
    let around = reaches.iter().map(|&(_, reach)| reach).fold(Bounds::EMPTY, Bounds::union);
    let mut near = boxes.iter().copied().filter(|bounds| overlap(bounds, &around));
    match reaches {
        [] => {}
        [(tile, _)] => {
            if near.next().is_some() {
                visit(*tile);
            }
        }
        _ => {
            let near: Vec<_> = near.collect();
            if !near.is_empty() {
                let (first, second) = reaches.split_at(reaches.len() / 2);
                for_each_touched(first, &near, visit);
                for_each_touched(second, &near, visit);
            }
        }
    }
}

fn overlap(a: &Bounds, b: &Bounds) -> bool {
    a.min.cmple(b.max).all() && a.max.cmpge(b.min).all()
}
