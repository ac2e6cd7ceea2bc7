//! Joins a chunk's squares and loose triangles into one sheet.

use super::grid::NodeId;
use super::quadtree;
use super::sheet::{Seam, Sheet, Vertex};
use super::tolerance::Tolerance;
use crate::bake::chunk::Chunk;
use crate::geometry::unpack_direction;
use crate::glsl::{ExportedVertex, NO_KEY};
use glam::vec3;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Key(u32),
    Position([u32; 3]),
}

pub fn sheet_of(chunk: &Chunk, tolerance: Tolerance) -> Sheet {
    let mut welder = Welder {
        chunk,
        sheet: Sheet::default(),
        of_node: vec![None; chunk.nodes.len()],
        of_others: FxHashMap::with_capacity_and_hasher(chunk.triangles.len(), FxBuildHasher),
    };
    let shared = chunk.triangles.iter().flatten().filter_map(|vertex| chunk.node_with_key(vertex.key));
    let squares = quadtree::triangulate(chunk, shared, tolerance);
    let mut triangles: Vec<[u32; 3]> =
        squares.iter().map(|corners| corners.map(|id| welder.node(id))).collect();
    // The GPU's threads add triangles in any order, and the mesh must not depend on that.
    let mut loose: Vec<&[ExportedVertex; 3]> = chunk.triangles.iter().collect();
    loose
        .sort_by_cached_key(|corners| (corners[0].key, FxBuildHasher.hash_one(bytemuck::bytes_of(*corners))));
    triangles.extend(loose.into_iter().map(|corners| corners.each_ref().map(|corner| welder.loose(corner))));

    let sheet = welder.sheet;
    let is_finite = |vertex: &&Vertex| vertex.position.is_finite() && vertex.foot.is_finite();
    triangles.retain(|&triangle| sheet.corners(triangle).iter().all(is_finite));
    Sheet { triangles, ..sheet }
}

/// Gives each vertex its index in the sheet.
struct Welder<'a> {
    chunk: &'a Chunk,
    sheet: Sheet,
    of_node: Vec<Option<u32>>,
    of_others: FxHashMap<Identity, u32>,
}

impl Welder<'_> {
    fn node(&mut self, id: NodeId) -> u32 {
        *self.of_node[self.chunk.index(id)].get_or_insert_with(|| {
            let node = self.chunk.node(id);
            let place = id.at.as_vec2() * self.chunk.spacing;
            self.sheet.add(Vertex {
                position: vec3(place.x, node.top, place.y),
                foot: vec3(place.x, node.support, place.y),
                normal: unpack_direction(node.normal),
                seam: Seam::None,
            })
        })
    }

    fn loose(&mut self, vertex: &ExportedVertex) -> u32 {
        let &ExportedVertex { position, foot, normal, key } = vertex;
        let add =
            || self.sheet.add(Vertex { position, foot, normal: unpack_direction(normal), seam: Seam::None });
        if let Some(id) = self.chunk.node_with_key(key) {
            return *self.of_node[self.chunk.index(id)].get_or_insert_with(add);
        }
        let identity = match key {
            NO_KEY => Identity::Position(position.to_array().map(f32::to_bits)),
            key => Identity::Key(key),
        };
        *self.of_others.entry(identity).or_insert_with(add)
    }
}
