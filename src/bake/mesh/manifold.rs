//! Cuts a sheet apart where it touches itself, so that every edge of the solid gets exactly two triangles.

use super::sheet::{Sheet, edges};
use super::tolerance::Tolerance;
use crate::geometry::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn make_manifold(sheet: &mut Sheet, tolerance: Tolerance) {
    remove_fins(sheet);
    let mut fans = fans(&sheet.triangles);
    let mut is_taken = vec![false; sheet.vertices.len()];
    let mut vertex_of_fan = vec![None; 3 * sheet.triangles.len()];
    let mut triangles = sheet.triangles.clone();
    for (corner, index) in triangles.as_flattened_mut().iter_mut().enumerate() {
        *index = *vertex_of_fan[fans.find(corner as u32) as usize].get_or_insert_with(|| {
            if !std::mem::replace(&mut is_taken[*index as usize], true) {
                return *index;
            }
            // A copy steps back into its own triangle, or welding by position would join the two again.
            let mut copy = sheet.vertices[*index as usize];
            let [a, b, c] = sheet.corners(sheet.triangles[corner / 3]).map(|vertex| vertex.position);
            let step = ((a + b + c) / 3.0 - copy.position).normalize_or_zero() * tolerance.hair;
            copy.position += step;
            copy.foot += step;
            sheet.add(copy)
        });
    }
    sheet.triangles = triangles;
    sheet.remove_unused_vertices();
}

/// Removes copies of triangles, and the pairs that lie back to back, which simplifying leaves of narrow shapes.
fn remove_fins(sheet: &mut Sheet) {
    let lowest_first = |[a, b, c]: [u32; 3]| [a, b, c].min([b, c, a]).min([c, a, b]);
    let all: FxHashSet<[u32; 3]> = sheet.triangles.iter().copied().map(lowest_first).collect();
    let mut seen = FxHashSet::default();
    sheet
        .triangles
        .retain(|&[a, b, c]| !all.contains(&lowest_first([c, b, a])) && seen.insert(lowest_first([a, b, c])));
}

/// Joins the corners of triangles around each vertex, across the edges that have one triangle on each side.
fn fans(triangles: &[[u32; 3]]) -> UnionFind {
    // The corners at the ends of each edge; `None` if several triangles run along it in one direction.
    let mut corners_of: FxHashMap<[u32; 2], Option<[u32; 2]>> = FxHashMap::default();
    for (&triangle, first) in triangles.iter().zip((0..).step_by(3)) {
        for (edge, corners) in edges(triangle).into_iter().zip(edges([first, first + 1, first + 2])) {
            corners_of.entry(edge).and_modify(|shared| *shared = None).or_insert(Some(corners));
        }
    }
    let mut fans = UnionFind::new(3 * triangles.len());
    for (&[from, to], &corners) in &corners_of {
        // The twin joins the other end when its turn comes.
        if let Some([at_from, _]) = corners
            && let Some(&Some([_, twin_at_from])) = corners_of.get(&[to, from])
        {
            fans.join(at_from, twin_at_from);
        }
    }
    fans
}
