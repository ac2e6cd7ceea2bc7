//! Turns the surfaces of one object or template into triangles.

use super::looks::{Look, Materials, Painter};
use super::roles::Class;
use super::surfaces::{Surface, Surfaces};
use crate::formats::gltf::repair;
use crate::formats::polygons::{area_normal, bounds_of, triangulate_in_space};
use crate::scene::{Primitive, WorldBounds};
use glam::{DVec3, Vec2, Vec4};
use rustc_hash::{FxHashMap, FxHashSet};

/// A surface that stays within this share of its object's height from the lowest point is its base.
const BASE_SHARE: f64 = 0.02;

pub struct Mesher<'a> {
    pub painter: &'a Painter<'a>,
    /// With y up.
    pub vertices: &'a [DVec3],
    pub class: Class,
    /// Chooses the colours.
    pub seed: u64,
}

#[derive(Default)]
pub struct Triangles {
    /// What the positions are relative to.
    pub anchor: DVec3,
    pub bad_polygons: usize,
    parts: Vec<(Look, Primitive)>,
}

/// A primitive that is being filled.
struct Part {
    look: Look,
    primitive: Primitive,
    /// The index of each vertex, by the file's index and the bits of its texture coordinates and colour.
    known: FxHashMap<(u32, [u32; 2], [u32; 4]), u32>,
}

impl Mesher<'_> {
    pub fn mesh(&self, surfaces: &Surfaces, anchor: DVec3) -> Triangles {
        let bounds = bounds_of(surfaces.corners(self.vertices));
        let mut bad_polygons = surfaces.bad_polygons;
        let mut parts: Vec<Part> = Vec::new();
        let mut part_of_look = FxHashMap::default();
        let mut seen = FxHashSet::default();
        for surface in &surfaces.list {
            let rings = surface.positions(self.vertices);
            // A solid often comes with its surfaces once more, for their semantics.
            if !seen.insert(identity(&rings[0])) {
                continue;
            }
            let mut triangles = triangulate_in_space(&rings);
            if triangles.is_empty() {
                bad_polygons += 1;
                continue;
            }
            let normal_y = area_normal(&rings[0]).normalize().y;
            let role = surface.role.unwrap_or_else(|| self.class.role(normal_y, is_base(&rings[0], &bounds)));
            if role.is_upside_down(normal_y) {
                triangles.iter_mut().for_each(|triangle| triangle.reverse());
            }
            let (look, color) = self.painter.paint(surface, role, self.seed);
            let index = *part_of_look.entry(look).or_insert_with(|| {
                parts.push(Part { look, primitive: Primitive::default(), known: FxHashMap::default() });
                parts.len() - 1
            });
            parts[index].add(surface, &triangles, color, |vertex| self.vertices[vertex as usize] - anchor);
        }
        Triangles { anchor, bad_polygons, parts: parts.into_iter().map(Part::finish).collect() }
    }
}

/// The same for a ring through the same points, wherever it starts and whichever way it runs.
fn identity(ring: &[DVec3]) -> Vec<[u64; 3]> {
    let mut corners: Vec<_> = ring.iter().map(|corner| corner.to_array().map(f64::to_bits)).collect();
    corners.sort_unstable();
    corners.dedup();
    corners
}

fn is_base(ring: &[DVec3], object: &WorldBounds) -> bool {
    ring.iter().all(|corner| corner.y - object.min.y < BASE_SHARE * object.size().y)
}

impl Part {
    fn add(
        &mut self,
        surface: &Surface,
        triangles: &[[u32; 3]],
        color: Vec4,
        position: impl Fn(u32) -> DVec3,
    ) {
        let Self { look, primitive, known } = self;
        let vertices = surface.rings.concat();
        for &corner in triangles.as_flattened() {
            let vertex = vertices[corner as usize];
            let uv = look.is_textured().then(|| surface.uvs[corner as usize]);
            let uv_bits = uv.unwrap_or(Vec2::ZERO).to_array().map(f32::to_bits);
            let index =
                *known.entry((vertex, uv_bits, color.to_array().map(f32::to_bits))).or_insert_with(|| {
                    primitive.positions.push(position(vertex).as_vec3());
                    primitive.colors.push(color);
                    primitive.uv0.extend(uv);
                    primitive.positions.len() as u32 - 1
                });
            primitive.indices.push(index);
        }
    }

    fn finish(mut self) -> (Look, Primitive) {
        repair(&mut self.primitive);
        (self.look, self.primitive)
    }
}

impl Triangles {
    pub fn into_primitives(self, materials: &mut Materials) -> Vec<Primitive> {
        let with_material = |(look, primitive)| Primitive { material: materials.index_of(look), ..primitive };
        self.parts.into_iter().map(with_material).collect()
    }
}
