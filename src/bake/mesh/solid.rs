//! Closes a sheet with an underside and walls.

use super::lift::Floor;
use super::sheet::{Seam, Sheet, weld_by_position};
use super::tolerance::Tolerance;
use crate::scene::Primitive;
use glam::Vec3;

/// How far the normal at the foot of a wall leans down.
const WALL_FOOT_LEAN: f32 = 0.5;

/// A face that is turned further from the exported normal lies beyond a crease, as where snow meets a wall.
const MIN_SMOOTH_COSINE: f32 = 0.5;

/// A closed mesh. The first half of its vertices are the sheet's, and the second half are their floors.
pub struct Solid {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    normals: Vec<Vec3>,
}

impl Solid {
    /// The underside has the sheet's triangles turned over, so the two have the same border whatever the sheet is.
    pub fn close(sheet: &Sheet, border: &[[u32; 2]], floors: &[Floor], tolerance: Tolerance) -> Self {
        let below = |index: u32| index + sheet.vertices.len() as u32;
        let tops = sheet.vertices.iter().zip(floors).map(|(vertex, floor)| {
            let clear_of_floor = floor.position + Vec3::Y * tolerance.hair;
            if vertex.thickness() < clear_of_floor.distance(vertex.foot) {
                clear_of_floor
            } else {
                vertex.position
            }
        });
        let positions: Vec<Vec3> = tops.chain(floors.iter().map(|floor| floor.position)).collect();
        let underside: Vec<[u32; 3]> =
            sheet.triangles.iter().map(|&[a, b, c]| [c, b, a].map(below)).collect();
        let wall = |&[from, to]: &[u32; 2]| [[to, from, below(from)], [to, below(from), below(to)]];
        let walls: Vec<[u32; 3]> = border.iter().flat_map(wall).collect();

        // The exported normals would smear each small bend over the large triangles beside it. Only seams need them.
        let is_smooth = |index: u32, face: Vec3| {
            sheet.vertices[index as usize].normal.dot(face.normalize_or_zero()) > MIN_SMOOTH_COSINE
        };
        let of_top = vertex_normals(&positions, &sheet.triangles, is_smooth);
        let top_normals = sheet.vertices.iter().zip(of_top).map(|(vertex, own)| {
            let is_own_used = vertex.seam == Seam::None && own != Vec3::ZERO;
            if is_own_used { own } else { vertex.normal.normalize_or(Vec3::Y) }
        });
        let of_walls = vertex_normals(&positions, &walls, |_, _| true).split_off(floors.len());
        let floor_normals =
            of_walls.iter().map(|wall| (wall - Vec3::Y * WALL_FOOT_LEAN).normalize_or(Vec3::NEG_Y));
        let normals = top_normals.chain(floor_normals).collect();
        Self { positions, normals, triangles: [&sheet.triangles[..], &underside, &walls].concat() }
    }

    pub fn append_to(mut self, primitive: &mut Primitive) {
        weld_by_position(&mut self.triangles, bytemuck::cast_slice(&self.positions));
        let mut new_indices = vec![None; self.positions.len()];
        for &old in self.triangles.as_flattened() {
            let new = *new_indices[old as usize].get_or_insert_with(|| {
                primitive.positions.push(self.positions[old as usize]);
                primitive.normals.push(self.normals[old as usize]);
                primitive.positions.len() as u32 - 1
            });
            primitive.indices.push(new);
        }
    }
}

/// The mean of the faces that count for each vertex, weighted by area; zero if none does.
fn vertex_normals(
    positions: &[Vec3],
    triangles: &[[u32; 3]],
    counts: impl Fn(u32, Vec3) -> bool,
) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        let face = (b - a).cross(c - a);
        triangle.iter().filter(|&&index| counts(index, face)).for_each(|&index| sums[index as usize] += face);
    }
    sums.into_iter().map(Vec3::normalize_or_zero).collect()
}
