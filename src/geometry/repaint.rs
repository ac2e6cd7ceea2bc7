//! Gives simplified triangles the look of the surface that they replace.
//!
//! Collapsing across a seam leaves triangles with corners from unrelated faces. On a palette texture
//! they would smear every swatch between. Each takes all its attributes from one old triangle instead.

use super::simplify::Piece;
use super::union_find::UnionFind;
use super::{Triangle, Vertex, area_normal, corners};
use crate::scene::Bounds;
use glam::Vec3;
use std::collections::HashMap;

/// The piece with the triangles `kept`, and new vertices after the old ones.
pub(super) fn repaint(old: &Piece, kept: &[[u32; 3]]) -> Piece {
    let mut islands = UnionFind::new(old.vertices.len());
    let mut user_of = vec![0; old.vertices.len()];
    for (index, Triangle { corners: [a, b, c], .. }) in old.triangles.iter().enumerate() {
        islands.join(*a, *b);
        islands.join(*a, *c);
        [a, b, c].into_iter().for_each(|&corner| user_of[corner as usize] = index);
    }
    let island_of: Vec<u32> = (0..old.vertices.len() as u32).map(|vertex| islands.find(vertex)).collect();

    let (mut new, mut repainter) = (Piece { vertices: old.vertices.clone(), triangles: Vec::new() }, None);
    for &corners in kept {
        let triangle = if corners.iter().all(|&it| island_of[it as usize] == island_of[corners[0] as usize]) {
            Triangle { corners, flags: old.triangles[user_of[corners[0] as usize]].flags }
        } else {
            repainter
                .get_or_insert_with(|| Repainter::new(old, &island_of))
                .repaint(corners, &mut new.vertices)
        };
        new.triangles.push(triangle);
    }
    new
}

struct Repainter<'a> {
    old: &'a Piece,
    island_of: &'a [u32],
    /// Pairs of a weld and a triangle that touches it, sorted.
    touching: Vec<(u32, usize)>,
    /// The extent of each island in both sets of texture coordinates.
    extents: Vec<[Bounds; 2]>,
    /// The vertex that an island has at a weld.
    vertex_at: HashMap<(u32, u32), u32>,
}

impl<'a> Repainter<'a> {
    fn new(old: &'a Piece, island_of: &'a [u32]) -> Self {
        let welds =
            |(index, it): (usize, &Triangle)| it.corners.map(|at| (old.vertices[at as usize].weld, index));
        let mut touching: Vec<_> = old.triangles.iter().enumerate().flat_map(welds).collect();
        touching.sort_unstable();
        let (mut extents, mut vertex_at) = (vec![[Bounds::EMPTY; 2]; old.vertices.len()], HashMap::new());
        for ((vertex, &island), index) in old.vertices.iter().zip(island_of).zip(0..) {
            for (extent, uv) in extents[island as usize].iter_mut().zip([vertex.uv0, vertex.uv1]) {
                *extent = extent.union(Bounds::around([uv.extend(0.0)]));
            }
            vertex_at.insert((island, vertex.weld), index);
        }
        Self { old, island_of, touching, extents, vertex_at }
    }

    fn repaint(&mut self, kept: [u32; 3], vertices: &mut Vec<Vertex>) -> Triangle {
        let kept = kept.map(|index| self.old.vertices[index as usize]);
        let model = self.most_alike(&kept);
        let island = self.island_of[model.corners[0] as usize];
        let model_vertices = model.corners.map(|index| &self.old.vertices[index as usize]);
        let corners = kept.map(|vertex| {
            *self.vertex_at.entry((island, vertex.weld)).or_insert_with(|| {
                let weights = barycentrics(model_vertices.map(|it| it.position), vertex.position);
                // Textures carry on past the old triangle, but never past its island.
                let carried_on = vertex.painted(model_vertices, weights);
                let [uv0, uv1] = std::array::from_fn(|set| {
                    let extent = self.extents[island as usize][set];
                    [carried_on.uv0, carried_on.uv1][set]
                        .max(extent.min.truncate())
                        .min(extent.max.truncate())
                });
                vertices.push(Vertex { uv0, uv1, ..vertex.painted(model_vertices, inside(weights)) });
                vertices.len() as u32 - 1
            })
        });
        Triangle { corners, flags: model.flags }
    }

    /// Of the old triangles at these corners, the one that lies most nearly where the new one does.
    fn most_alike(&self, new: &[Vertex; 3]) -> Triangle {
        let points = new.map(|vertex| vertex.position);
        let (middle, normal) = (points.iter().sum::<Vec3>() / 3.0, area_normal(points));
        let size = normal.length().sqrt();
        let unlikeness = |triangle: &Triangle| {
            let [a, b, c] = corners(&self.old.vertices, triangle);
            let weights = inside(barycentrics([a, b, c], middle));
            let turn = 1.0 - area_normal([a, b, c]).normalize_or_zero().dot(normal.normalize_or_zero());
            middle.distance(a * weights.x + b * weights.y + c * weights.z) + turn * size
        };
        let around = |vertex: &Vertex| {
            let (weld, first) = (vertex.weld, self.touching.partition_point(|pair| pair.0 < vertex.weld));
            self.touching[first..].iter().take_while(move |pair| pair.0 == weld).take(32)
        };
        let candidates = new.iter().flat_map(around).map(|pair| self.old.triangles[pair.1]);
        let best = candidates.map(|it| (unlikeness(&it), it)).min_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(self.old.triangles[0], |(_, triangle)| triangle)
    }
}

/// The weights of the corners that give the point of their plane nearest to `point`.
fn barycentrics([a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let normal = area_normal([a, b, c]);
    let weight = |from: Vec3, to: Vec3| area_normal([from, to, point]).dot(normal) / normal.length_squared();
    Some(Vec3::new(weight(b, c), weight(c, a), weight(a, b))).filter(|it| it.is_finite()).unwrap_or(Vec3::X)
}

fn inside(weights: Vec3) -> Vec3 {
    let weights = weights.max(Vec3::ZERO);
    weights / weights.element_sum().max(f32::MIN_POSITIVE)
}
