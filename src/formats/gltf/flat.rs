//! Makes flat-shaded primitives lean.
//!
//! Converters give each triangle three vertices of its own, only to write its normal three times. Without normals
//! it is shaded the same, and can share its vertices. That leaves under a third of the bytes.

use super::concat::{concat, split_mut};
use crate::scene::Primitive;
use bytemuck::Pod;
use glam::{Vec3, Vec3A};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::mem::take;

/// In radians. A normal that is turned by this much changes the light on a face by one 8-bit step at most.
const MAX_ANGLE: f32 = 1.0 / 255.0;
/// A sliver is at least this many times as long as it is wide.
const SLIVER_ASPECT: f32 = 100.0;
/// Rounding moves a corner by up to this share of its largest coordinate.
const ROUNDING: f32 = 2.0 * f32::EPSILON;

/// If the normals only repeat those of the faces, drops them and merges equal vertices. Says whether they did.
///
/// The primitive has no tangents, which would need its normals.
pub fn try_to_make_lean(primitive: &mut Primitive) -> bool {
    if !primitive.normals.is_empty() && !has_face_normals(primitive) {
        return false;
    }
    primitive.normals = Vec::new();
    weld(primitive);
    true
}

fn has_face_normals(primitive: &Primitive) -> bool {
    primitive.indices.as_chunks().0.iter().all(|&[a, b, c]| {
        let corner = |index: u32| Vec3A::from(primitive.positions[index as usize]);
        let normal = |index: u32| primitive.normals[index as usize];
        is_flat([corner(a), corner(b), corner(c)], [normal(a), normal(b), normal(c)])
    })
}

fn is_flat([a, b, c]: [Vec3A; 3], normals: [Vec3; 3]) -> bool {
    let area_normal = (b - a).cross(c - a);
    // Nothing is drawn of a triangle without area, and exporters give it any normal.
    if area_normal == Vec3A::ZERO {
        return true;
    }
    // A gently curved surface is close to its faces too, but would show them in a reflection.
    if normals[0] != normals[1] || normals[0] != normals[2] {
        return false;
    }
    // For small angles, this distance is the angle. It is NaN if there is no direction.
    let angle = area_normal.normalize().distance(Vec3A::from(normals[0]).normalize());
    angle <= MAX_ANGLE || angle <= sliver_angle([a, b, c], area_normal.length())
}

/// How far rounding can turn a sliver, which covers next to nothing. Zero for any other triangle.
fn sliver_angle([a, b, c]: [Vec3A; 3], double_area: f32) -> f32 {
    let length = a.distance(b).max(b.distance(c)).max(c.distance(a));
    let width = double_area / length;
    if width * SLIVER_ASPECT > length {
        return 0.0;
    }
    let largest_coordinate = a.abs().max(b.abs()).max(c.abs()).max_element();
    MAX_ANGLE + ROUNDING * largest_coordinate / width
}

/// Merges the vertices that are equal in every attribute.
fn weld(primitive: &mut Primitive) {
    let Primitive { positions, uv0, uv1, colors, indices, .. } = primitive;
    let mut classes = Classes { of_vertex: vec![0; positions.len()], count: 1 };
    classes.tell_apart::<3>(bytemuck::cast_slice(positions));
    classes.tell_apart::<2>(bytemuck::cast_slice(uv0));
    classes.tell_apart::<2>(bytemuck::cast_slice(uv1));
    classes.tell_apart::<4>(bytemuck::cast_slice(colors));

    classes.merge(positions);
    classes.merge(uv0);
    classes.merge(uv1);
    classes.merge(colors);
    for index in indices {
        *index = classes.of_vertex[*index as usize];
    }
}

/// Groups of vertices that are equal so far, numbered in the order of their first members.
struct Classes {
    of_vertex: Vec<u32>,
    count: usize,
}

impl Classes {
    /// Splits the classes by the bits of one more attribute, if the vertices have it.
    fn tell_apart<const N: usize>(&mut self, attribute: &[[u32; N]]) {
        if attribute.is_empty() {
            return;
        }
        let mut known = FxHashMap::with_capacity_and_hasher(attribute.len(), Default::default());
        for (class, &value) in self.of_vertex.iter_mut().zip(attribute) {
            let next = known.len() as u32;
            *class = *known.entry((*class, value)).or_insert(next);
        }
        self.count = known.len();
    }

    /// Leaves one value of `attribute` for each class.
    fn merge<T: Pod>(&self, attribute: &mut Vec<T>) {
        if attribute.is_empty() {
            return;
        }
        let mut merged = vec![T::zeroed(); self.count];
        for (&class, &value) in self.of_vertex.iter().zip(attribute.iter()) {
            merged[class as usize] = value;
        }
        *attribute = merged;
    }
}

/// One primitive of lean `pieces`. It takes over `indices`, which are as many as all of theirs.
pub fn join(mut pieces: Vec<Primitive>, mut indices: Vec<u32>) -> Primitive {
    let mut first_vertices = Vec::new();
    let mut vertex_count = 0;
    for piece in &pieces {
        first_vertices.push(vertex_count);
        vertex_count += piece.positions.len() as u32;
    }
    let places = split_mut(&mut indices, pieces.iter().map(|piece| piece.indices.len()));
    (places, &pieces, first_vertices).into_par_iter().for_each(|(place, piece, first_vertex)| {
        for (index, in_piece) in place.iter_mut().zip(&piece.indices) {
            *index = first_vertex + in_piece;
        }
    });
    Primitive {
        positions: concat(pieces.iter_mut().map(|piece| take(&mut piece.positions)).collect()),
        uv0: concat(pieces.iter_mut().map(|piece| take(&mut piece.uv0)).collect()),
        uv1: concat(pieces.iter_mut().map(|piece| take(&mut piece.uv1)).collect()),
        colors: concat(pieces.iter_mut().map(|piece| take(&mut piece.colors)).collect()),
        indices,
        ..Primitive::default()
    }
}
