//! Removes the triangles that a sheet can do without.

use super::sheet::{Seam, Sheet};
use super::tolerance::Tolerance;
use meshopt::SimplifyOptions;

/// meshoptimizer limits a mean error, and the largest is a few times that.
const ERROR_SHARE: f32 = 0.4;
/// With fewer, a part would have no volume.
const TRIANGLES_OF_ICICLE: usize = 3;

/// Thin snow may move less than thick, but meshoptimizer takes one limit for all. So there is a round for each
/// power of two, from the finest, and each round locks the vertices that it is too coarse for.
pub fn simplify(sheet: &mut Sheet, tolerance: Tolerance) {
    if sheet.triangles.len() <= TRIANGLES_OF_ICICLE {
        return;
    }
    let mut halvings = halvings_of_detail(sheet, tolerance);
    let positions = sheet.positions();
    let mut indices = sheet.triangles.as_flattened().to_vec();
    let mut locks: Vec<bool> = sheet.vertices.iter().map(|vertex| vertex.seam == Seam::Corner).collect();
    while let Some(round) = indices.iter().filter_map(|&index| halvings[index as usize]).max() {
        let error = ERROR_SHARE * tolerance.detail / 2f32.powi(round.into());
        let options = SimplifyOptions::ErrorAbsolute | SimplifyOptions::Sparse;
        indices = meshopt::simplify_with_locks_decoder(&indices, &positions, &locks, 0, error, options, None);
        for (lock, own_round) in locks.iter_mut().zip(&mut halvings) {
            *lock |= own_round.take_if(|own_round| *own_round >= round).is_some();
        }
    }
    sheet.triangles = indices.as_chunks().0.to_vec();
    sheet.remove_unused_vertices();
}

/// For each vertex, how often the detail is halved to give its tolerance. The thickest snow beside it counts, or
/// the lower edge of every rim would be thin snow.
fn halvings_of_detail(sheet: &Sheet, tolerance: Tolerance) -> Vec<Option<u8>> {
    let own: Vec<f32> = sheet.vertices.iter().map(|vertex| vertex.thickness()).collect();
    let mut thickest = own.clone();
    for triangle in &sheet.triangles {
        let [a, b, c] = triangle.map(|corner| own[corner as usize]);
        for &corner in triangle {
            thickest[corner as usize] = thickest[corner as usize].max(a).max(b).max(c);
        }
    }
    let halvings = |thickness: f32| (tolerance.detail / tolerance.at(thickness)).log2().round() as u8;
    thickest.into_iter().map(halvings).map(Some).collect()
}
