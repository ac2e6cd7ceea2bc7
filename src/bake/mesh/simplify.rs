//! Removes the triangles that a sheet can do without.

use super::sheet::{Seam, Sheet, Vertex};
use super::tolerance::Tolerance;
use meshopt::SimplifyOptions;

/// meshoptimizer limits a mean error, and the largest is a few times that.
const ERROR_SHARE: f32 = 0.4;
/// With fewer, a part would have no volume.
const TRIANGLES_OF_ICICLE: usize = 3;

pub fn simplify(sheet: &mut Sheet, tolerance: Tolerance) {
    if sheet.triangles.len() <= TRIANGLES_OF_ICICLE {
        return;
    }
    let thickness = sheet.vertices.iter().map(Vertex::thickness).sum::<f32>() / sheet.vertices.len() as f32;
    let error = ERROR_SHARE * tolerance.at(thickness);
    let locks: Vec<bool> = sheet.vertices.iter().map(|vertex| vertex.seam == Seam::Corner).collect();
    let indices = meshopt::simplify_with_locks_decoder(
        sheet.triangles.as_flattened(),
        &sheet.positions(),
        &locks,
        0,
        error,
        SimplifyOptions::ErrorAbsolute,
        None,
    );
    sheet.triangles = indices.as_chunks().0.to_vec();
    sheet.remove_unused_vertices();
}
