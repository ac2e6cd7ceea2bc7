//! The pieces of all the meshes of a scene, and where its instances place them.

use super::halo::halo_of;
use super::piece::{MIN_COMMON_INSTANCES, Piece};
use super::source::SourceMesh;
use crate::geometry::flatten::{Keep, flatten};
use crate::geometry::indexed_mesh::IndexedMesh;
use crate::geometry::material_sampler::MaterialSampler;
use crate::scene::{Bounds, Instance, Mesh};
use glam::Affine3;
use rayon::prelude::*;
use std::ops::Range;

/// Meshes that are not common are cut into small pieces if they have more triangles than this between them.
const MAX_UNCUT_TRIANGLES: usize = 250_000;

pub(in crate::geometry) struct ScenePieces<'a> {
    pub instances: &'a [Instance],
    sources: Vec<SourceMesh<'a>>,
    /// Mesh after mesh.
    pub list: Vec<Piece>,
    /// For each mesh, its part of the list.
    pub of_meshes: Vec<Range<u32>>,
    /// Instances and pieces. An instance's own index is the number of the placement of its first piece; these follow.
    later_placements: Vec<(u32, u32)>,
}

/// One piece of one instance.
#[derive(Clone, Copy)]
pub(in crate::geometry) struct Placement<'a> {
    pub instance: u32,
    pub piece: usize,
    pub scene_from_mesh: &'a Affine3,
}

impl<'a> ScenePieces<'a> {
    /// `backdrops` are the sorted indices of the meshes that are such.
    pub fn new(
        meshes: &'a [Mesh],
        instances: &'a [Instance],
        backdrops: &[u32],
        sampler: &MaterialSampler,
    ) -> Self {
        let source_of =
            |(index, mesh)| SourceMesh::new(mesh, backdrops.binary_search(&(index as u32)).is_ok(), sampler);
        let sources: Vec<_> = meshes.par_iter().enumerate().map(source_of).collect();

        let mut uses = vec![0; meshes.len()];
        instances.iter().for_each(|instance| uses[instance.mesh as usize] += 1);
        let is_rare = |mesh: usize| (1..MIN_COMMON_INSTANCES).contains(&uses[mesh]);
        let rare_triangles: usize =
            (0..meshes.len()).filter(|&mesh| is_rare(mesh)).map(|mesh| sources[mesh].triangle_count()).sum();
        let cut = |(mesh, source)| {
            Piece::cut(source, mesh as u32, is_rare(mesh) && rare_triangles > MAX_UNCUT_TRIANGLES)
        };
        let list: Vec<Piece> = sources.par_iter().enumerate().flat_map_iter(cut).collect();

        let mut of_meshes: Vec<Range<u32>> = Vec::with_capacity(meshes.len());
        for of_mesh in list.chunk_by(|a, b| a.mesh == b.mesh) {
            let first = of_meshes.last().map_or(0, |last| last.end);
            of_meshes.push(first..first + of_mesh.len() as u32);
        }
        let later_of = |(index, instance): (usize, &Instance)| {
            of_meshes[instance.mesh as usize].clone().skip(1).map(move |piece| (index as u32, piece))
        };
        let later_placements = instances.par_iter().enumerate().flat_map_iter(later_of).collect();
        Self { instances, sources, list, of_meshes, later_placements }
    }

    pub fn source_of(&self, piece: usize) -> &SourceMesh<'a> {
        &self.sources[self.list[piece].mesh as usize]
    }

    /// All the pieces of a piece's mesh.
    fn siblings(&self, piece: usize) -> &[Piece] {
        let Range { start, end } = self.of_meshes[self.list[piece].mesh as usize];
        &self.list[start as usize..end as usize]
    }

    /// Around all of a piece's mesh.
    pub fn mesh_bounds(&self, piece: usize) -> Bounds {
        self.siblings(piece).iter().map(|sibling| sibling.bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// A piece to search in, and the numbers that its triangles have in their mesh.
    pub fn flatten_positions(&self, piece: usize) -> (IndexedMesh, Vec<u32>) {
        let numbers = self.list[piece].numbers(self.source_of(piece));
        (flatten(self.source_of(piece), &numbers, Keep::Positions), numbers)
    }

    /// A piece to work on, with its halo. The last list says which triangles are its own.
    pub fn flatten_with_halo(&self, piece: usize) -> (IndexedMesh, Vec<u32>, Vec<bool>) {
        let source = self.source_of(piece);
        let own = self.list[piece].numbers(source).into_iter().map(|number| (number, true));
        let halo = halo_of(&self.list[piece], self.siblings(piece), source)
            .into_iter()
            .map(|number| (number, false));
        let mut all: Vec<_> = own.chain(halo).collect();
        all.sort();
        let (numbers, is_own): (Vec<u32>, Vec<bool>) = all.into_iter().unzip();
        (flatten(source, &numbers, Keep::AllAttributes), numbers, is_own)
    }

    pub fn placement_count(&self) -> u32 {
        (self.instances.len() + self.later_placements.len()) as u32
    }

    pub fn placement(&self, number: u32) -> Placement<'a> {
        let (instance, piece) = match self.instances.get(number as usize) {
            Some(instance) => (number, self.of_meshes[instance.mesh as usize].start),
            None => self.later_placements[number as usize - self.instances.len()],
        };
        let scene_from_mesh = &self.instances[instance as usize].scene_from_mesh;
        Placement { instance, piece: piece as usize, scene_from_mesh }
    }
}
