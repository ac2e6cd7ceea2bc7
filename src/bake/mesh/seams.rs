//! Keeps the borders of neighbouring chunks together. Each chunk simplifies the line that they share in the same
//! way, so neither needs the other.

use super::sheet::{Seam, Sheet, Vertex, edges, unpaired};
use super::tolerance::Tolerance;
use glam::{Vec2, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

/// The share of its tolerance by which a vertex of a seam may move.
const STRAIGHTNESS: f32 = 0.5;

/// Marks the corners of the seams around a chunk of size `extent`, and moves the vertices between them into line.
pub fn straighten(sheet: &mut Sheet, extent: Vec2, tolerance: Tolerance) {
    for axis in 0..2 {
        for side in [0.0, extent[axis]] {
            let is_on_side = |vertex: &Vertex| (vertex.foot.xz()[axis] - side).abs() < tolerance.hair;
            for mut line in border_lines(sheet, is_on_side) {
                // The neighbour runs along it the other way, and ties must be broken alike.
                if side > 0.0 {
                    line.reverse();
                }
                straighten_line(&mut sheet.vertices, &line, tolerance);
            }
        }
    }
}

/// The stretches of the sheet's border whose vertices are all wanted.
fn border_lines(sheet: &Sheet, is_wanted: impl Fn(&Vertex) -> bool) -> Vec<Vec<u32>> {
    let wanted: Vec<bool> = sheet.vertices.iter().map(is_wanted).collect();
    let all_edges = sheet.triangles.iter().copied().flat_map(edges);
    let border = unpaired(all_edges.filter(|&[from, to]| wanted[from as usize] && wanted[to as usize]));
    let mut next: FxHashMap<u32, u32> = border.iter().map(|&[from, to]| (from, to)).collect();
    let reached: FxHashSet<u32> = next.values().copied().collect();
    let starts = border.iter().map(|&[from, _]| from).filter(|from| !reached.contains(from));
    starts.map(|start| std::iter::successors(Some(start), |vertex| next.remove(vertex)).collect()).collect()
}

/// Douglas and Peucker 1973.
fn straighten_line(vertices: &mut [Vertex], line: &[u32], tolerance: Tolerance) {
    let &[first, ref between @ .., last] = line else { return };
    let [start, end] = [first, last].map(|index| {
        vertices[index as usize].seam = Seam::Corner;
        vertices[index as usize]
    });
    let excess = |&index: &u32| {
        let vertex = &vertices[index as usize];
        let error = vertex.position.distance(nearest_on_segment(&start, &end, vertex).position);
        error / (STRAIGHTNESS * tolerance.at(vertex.thickness()))
    };
    let worst = between.iter().map(excess).zip(1..).max_by(|(a, _), (b, _)| a.total_cmp(b));
    if let Some((_, corner)) = worst.filter(|&(excess, _)| excess > 1.0) {
        straighten_line(vertices, &line[..=corner], tolerance);
        straighten_line(vertices, &line[corner..], tolerance);
        return;
    }
    for &index in between {
        let vertex = &mut vertices[index as usize];
        let moved = nearest_on_segment(&start, &end, vertex);
        let shift = (moved.position - vertex.position).with_y(0.0);
        let foot = if vertex.is_plumb(tolerance.hair) { vertex.foot + shift } else { vertex.foot };
        *vertex = Vertex { foot, seam: Seam::Straight, ..moved };
    }
}

fn nearest_on_segment(start: &Vertex, end: &Vertex, vertex: &Vertex) -> Vertex {
    let along = end.position - start.position;
    let share = (vertex.position - start.position).dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
    start.lerp(end, share.clamp(0.0, 1.0))
}
