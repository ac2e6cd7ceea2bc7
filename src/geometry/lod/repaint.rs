//! Gives simplified triangles the look of the surface that they replace.
//!
//! Collapsing across a seam leaves triangles with corners from unrelated faces. On a palette texture
//! they would smear every swatch between. Each takes all its attributes from one old triangle instead.

use crate::geometry::indexed_mesh::IndexedMesh;
use crate::geometry::topology::islands;
use crate::geometry::triangle::{
    Triangle, TriangleFlags, area_normal, barycentrics, centroid, clamp_barycentrics, unit_normal,
};
use crate::geometry::vertex::{Vertex, interpolate};
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

/// At the apex of a fine cone, only this many triangles are considered as models.
const MAX_MODELS_AT_WELD: usize = 32;

/// The piece with the triangles `kept`, and new vertices after the old ones.
pub(super) fn repaint(old: &IndexedMesh, kept: &[[u32; 3]]) -> IndexedMesh {
    let island_of = islands(old);
    let flags_of = flags_of_vertices(old);
    let mut new = IndexedMesh { vertices: old.vertices.clone(), triangles: Vec::with_capacity(kept.len()) };
    let mut repainter = None;
    for &corners in kept {
        let [a, b, c] = corners.map(|vertex| island_of[vertex as usize]);
        let triangle = if a == b && a == c {
            // An island has one material. It is a decal only where all three corners are.
            let [a, b, c] = corners.map(|vertex| flags_of[vertex as usize]);
            Triangle { corners, flags: TriangleFlags(a.min(b).min(c)) }
        } else {
            repainter
                .get_or_insert_with(|| Repainter::new(old, &island_of))
                .repaint(corners, &mut new.vertices)
        };
        new.triangles.push(triangle);
    }
    new
}

/// For each vertex, the flags of the triangle there that has the highest decal layer.
fn flags_of_vertices(piece: &IndexedMesh) -> Vec<u32> {
    let mut flags_of = vec![0; piece.vertices.len()];
    for triangle in &piece.triangles {
        for vertex in triangle.corners.map(|vertex| vertex as usize) {
            flags_of[vertex] = flags_of[vertex].max(triangle.flags.0);
        }
    }
    flags_of
}

#[derive(Clone, Copy)]
struct UvRange {
    min: Vec2,
    max: Vec2,
}

impl UvRange {
    const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    fn include(&mut self, uv: Vec2) {
        self.min = self.min.min(uv);
        self.max = self.max.max(uv);
    }

    fn clamp(&self, uv: Vec2) -> Vec2 {
        uv.max(self.min).min(self.max)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Corner {
    weld: u32,
    triangle: u32,
}

struct Repainter<'a> {
    old: &'a IndexedMesh,
    island_of: &'a [u32],
    /// Of all old triangles, sorted by weld.
    corners: Vec<Corner>,
    /// Of each island, in both sets of texture coordinates.
    uv_ranges: Vec<[UvRange; 2]>,
    /// The vertex that an island has at a weld.
    vertex_at: FxHashMap<(u32, u32), u32>,
}

impl<'a> Repainter<'a> {
    fn new(old: &'a IndexedMesh, island_of: &'a [u32]) -> Self {
        let mut corners = Vec::with_capacity(3 * old.triangles.len());
        for (triangle, index) in old.triangles.iter().zip(0..) {
            corners.extend(triangle.welds(&old.vertices).map(|weld| Corner { weld, triangle: index }));
        }
        corners.sort_unstable();

        let mut uv_ranges = vec![[UvRange::EMPTY; 2]; old.vertices.len()];
        let mut vertex_at = FxHashMap::with_capacity_and_hasher(old.vertices.len(), Default::default());
        for ((vertex, &island), index) in old.vertices.iter().zip(island_of).zip(0..) {
            let [range0, range1] = &mut uv_ranges[island as usize];
            range0.include(vertex.uv0);
            range1.include(vertex.uv1);
            vertex_at.insert((island, vertex.weld), index);
        }
        Self { old, island_of, corners, uv_ranges, vertex_at }
    }

    fn repaint(&mut self, kept: [u32; 3], vertices: &mut Vec<Vertex>) -> Triangle {
        let kept = kept.map(|index| self.old.vertices[index as usize]);
        let model = self.most_alike(&kept);
        let island = self.island_of[model.corners[0] as usize];
        let model_vertices = model.vertices(&self.old.vertices);
        let corners = kept.map(|vertex| {
            *self.vertex_at.entry((island, vertex.weld)).or_insert_with(|| {
                vertices.push(painted_like(vertex, model_vertices, self.uv_ranges[island as usize]));
                vertices.len() as u32 - 1
            })
        });
        Triangle { corners, flags: model.flags }
    }

    /// Of the old triangles at these corners, the one that lies most nearly where the new one does.
    fn most_alike(&self, new: &[Vertex; 3]) -> Triangle {
        let positions = new.map(|vertex| vertex.position);
        let candidates = new.iter().flat_map(|vertex| self.triangles_at(vertex.weld));
        let scored =
            candidates.map(|triangle| (unlikeness(self.old.positions(triangle), positions), triangle));
        let best = scored.min_by(|(a, _), (b, _)| a.total_cmp(b)).map_or(0, |(_, triangle)| triangle);
        self.old.triangles[best as usize]
    }

    fn triangles_at(&self, weld: u32) -> impl Iterator<Item = u32> {
        let first = self.corners.partition_point(|corner| corner.weld < weld);
        let at_weld = self.corners[first..].iter().take_while(move |corner| corner.weld == weld);
        at_weld.take(MAX_MODELS_AT_WELD).map(|corner| corner.triangle)
    }
}

/// Textures carry on past the model triangle, but never past its island. The other attributes stop at its edge.
fn painted_like(vertex: Vertex, model: [&Vertex; 3], [range0, range1]: [UvRange; 2]) -> Vertex {
    let weights = barycentrics(model.map(|corner| corner.position), vertex.position);
    Vertex {
        uv0: range0.clamp(interpolate(model.map(|corner| corner.uv0), weights)),
        uv1: range1.clamp(interpolate(model.map(|corner| corner.uv1), weights)),
        ..vertex.with_attributes_of(model, clamp_barycentrics(weights))
    }
}

/// How far the new triangle's middle is from the old one, plus how far it has turned, as a length.
fn unlikeness(old: [Vec3; 3], new: [Vec3; 3]) -> f32 {
    let middle = centroid(new);
    let nearby = interpolate(old, clamp_barycentrics(barycentrics(old, middle)));
    let turn = 1.0 - unit_normal(old).dot(unit_normal(new));
    let size = area_normal(new).length().sqrt();
    middle.distance(nearby) + turn * size
}
