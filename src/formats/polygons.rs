//! What the formats that hold polygons in map coordinates share: CityJSON and OBJ.

use crate::place::polygon::{Ring, edges_of, triangulate};
use crate::scene::{MAX_COORDINATE, WorldBounds};
use glam::{DVec2, DVec3};

/// The time to cut a polygon into triangles can grow with the square of these.
const MAX_CORNERS: usize = 20_000;
const MAX_HOLES: usize = 500;

/// False for NaN too.
pub fn is_in_range(point: DVec3) -> bool {
    point.abs().cmple(DVec3::splat(MAX_COORDINATE)).all()
}

/// The box around those of `points` that are in range.
pub fn bounds_of(points: impl IntoIterator<Item = DVec3>) -> WorldBounds {
    let in_range = points.into_iter().filter(|&point| is_in_range(point));
    in_range.map(WorldBounds::point).fold(WorldBounds::EMPTY, WorldBounds::union)
}

/// Toward the side from which `ring` runs counter-clockwise, and as long as its area. It need not be flat.
pub fn area_normal(ring: &[DVec3]) -> DVec3 {
    edges_of(ring).map(|[from, to]| (from - ring[0]).cross(to - ring[0])).sum::<DVec3>() / 2.0
}

/// Cuts an outline and its holes into triangles that face as the outline does. Their corners are numbered
/// through all `rings`. There are none if it has no area, too many corners or holes, or a corner out of range.
pub fn triangulate_in_space(rings: &[Vec<DVec3>]) -> Vec<[u32; 3]> {
    let corners = || rings.iter().flatten().copied();
    let Some(outline) = rings.first() else { return Vec::new() };
    let Some(normal) = area_normal(outline).try_normalize() else { return Vec::new() };
    let count = corners().count();
    if count > MAX_CORNERS || rings.len() - 1 > MAX_HOLES || !corners().all(is_in_range) {
        return Vec::new();
    }
    if count == 3 {
        return vec![[0, 1, 2]];
    }
    let right = normal.any_orthonormal_vector();
    let up = normal.cross(right);
    let in_plane = |corner: &DVec3| {
        let offset = corner - outline[0];
        DVec2::new(offset.dot(right), offset.dot(up))
    };
    let flat: Vec<Ring> = rings.iter().map(|ring| ring.iter().map(in_plane).collect()).collect();
    triangulate(&flat)
}
