//! Cuts parts off a sheet.

use super::sheet::{Sheet, Vertex, edges};
use super::tolerance::Tolerance;
use glam::{Vec2, Vec3Swizzles, vec3};
use rustc_hash::FxHashMap;

/// Where snow thins out to nothing, the sheet dips under the surface. This ends it on the line where it does.
pub fn remove_buried(sheet: &mut Sheet, tolerance: Tolerance) {
    clip(sheet, |vertex| if vertex.is_plumb(tolerance.hair) { vertex.height() } else { vertex.thickness() });
}

/// Keeps what lies between two corners in x and z.
pub fn to_rectangle(sheet: &mut Sheet, [min, max]: [Vec2; 2]) {
    for axis in 0..2 {
        clip(sheet, |vertex| vertex.position.xz()[axis] - min[axis]);
        clip(sheet, |vertex| max[axis] - vertex.position.xz()[axis]);
    }
    // A rim can hang in from a roof outside.
    for vertex in &mut sheet.vertices {
        let inside = vertex.foot.xz().max(min).min(max);
        vertex.foot = vec3(inside.x, vertex.foot.y, inside.y);
    }
}

/// Keeps the side on which `distance` is positive (Sutherland and Hodgman 1974).
fn clip(sheet: &mut Sheet, distance: impl Fn(&Vertex) -> f32) {
    let distances: Vec<f32> = sheet.vertices.iter().map(distance).collect();
    let distance_of = |index: u32| distances[index as usize];
    let mut crossings: FxHashMap<[u32; 2], u32> = FxHashMap::default();
    let mut kept = Vec::with_capacity(sheet.triangles.len());
    let mut polygon = Vec::new();
    for triangle in std::mem::take(&mut sheet.triangles) {
        if triangle.iter().all(|&corner| distance_of(corner) <= 0.0) {
            continue;
        }
        if triangle.iter().all(|&corner| distance_of(corner) >= 0.0) {
            kept.push(triangle);
            continue;
        }
        polygon.clear();
        for [from, to] in edges(triangle) {
            if distance_of(from) >= 0.0 {
                polygon.push(from);
            }
            let [inner, outer] = if distance_of(from) > distance_of(to) { [from, to] } else { [to, from] };
            if distance_of(inner) > 0.0 && distance_of(outer) < 0.0 {
                polygon.push(*crossings.entry([inner, outer]).or_insert_with(|| {
                    let share = distance_of(inner) / (distance_of(inner) - distance_of(outer));
                    sheet.add(sheet.vertices[inner as usize].lerp(&sheet.vertices[outer as usize], share))
                }));
            }
        }
        kept.extend((2..polygon.len()).map(|last| [polygon[0], polygon[last - 1], polygon[last]]));
    }
    sheet.triangles = kept;
}
