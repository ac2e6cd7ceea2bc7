//! Prepares the meshes of a scene, piece by piece, or finds them prepared in the cache.

use super::caps::Orientation;
use super::check::check_scene;
use super::decals::layer_instances;
use super::in_turn::map_in_turn;
use super::lod::drapes_between_meshes;
use super::material_sampler::MaterialSampler;
use super::mesh_geometry::MeshGeometry;
use super::packed::PackedPiece;
use super::pieces::ScenePieces;
use super::store::{Cache, Key, Writer};
use crate::scene::{Instance, Mesh};
use crate::{Result, Scene};
use std::sync::Arc;

/// Fewer are prepared in a moment, and kept in memory.
const MIN_CACHED_TRIANGLES: usize = 50_000;
/// Without a cache, more than this many go to a temporary file.
const MAX_TRIANGLES_IN_MEMORY: usize = 500_000;

/// Meshes that have passed [`check_mesh`](super::check_mesh), and all else that their geometry depends on.
pub(crate) struct Source<'a> {
    pub meshes: &'a [Mesh],
    /// Where one mesh is draped on another, as a road is on terrain, both keep their full detail.
    pub instances: &'a [Instance],
    /// From [`Scene::backdrops`].
    pub backdrops: &'a [u32],
    /// The scene whose materials the primitives name.
    pub materials_from: &'a Scene,
}

pub(crate) struct PreparedMeshes {
    /// Mesh after mesh. Each has at least one.
    pub pieces: Vec<Arc<PackedPiece>>,
    /// The instances that must be drawn in front of another whose faces lie in the same plane as theirs, in order,
    /// each with a layer from 1 to 15. A triangle's own layer is added to that.
    pub decal_layers: Vec<(u32, u8)>,
}

impl PreparedMeshes {
    pub fn of(source: &Source, cache: Option<&Cache>) -> Self {
        let sampler = MaterialSampler::new(source.materials_from);
        let triangle_count: usize = source.meshes.iter().map(Mesh::triangle_count).sum();
        let cached = cache.filter(|_| triangle_count >= MIN_CACHED_TRIANGLES).and_then(|cache| {
            let key = Key::of(source);
            cache.open(key).or_else(|| cache.fill(key, |writer| Self::build(source, &sampler, writer)))
        });
        cached.unwrap_or_else(|| {
            let file = (triangle_count > MAX_TRIANGLES_IN_MEMORY).then(tempfile::tempfile);
            Self::build(source, &sampler, &Writer::new(file.and_then(|file| file.ok())))
        })
    }

    /// For a mesh that is added by itself.
    pub fn of_mesh(mesh: &Mesh, materials_from: &Scene, sampler: &MaterialSampler) -> Self {
        let source =
            Source { meshes: std::slice::from_ref(mesh), instances: &[], backdrops: &[], materials_from };
        Self::build(&source, sampler, &Writer::default())
    }

    pub(super) fn build(source: &Source, sampler: &MaterialSampler, writer: &Writer) -> Self {
        let all = ScenePieces::new(source.meshes, source.instances, source.backdrops, sampler);
        let contacts = drapes_between_meshes(&all);
        let first_instances = first_instances(source);
        let pieces = map_in_turn(all.list.len(), |index| {
            let piece = &all.list[index];
            let geometry = MeshGeometry::build(&all, index, &contacts[index], sampler);
            // A mesh without instances is there to get some later, most likely upright.
            let orientation = first_instances[piece.mesh as usize]
                .map_or(Orientation::PLAIN, |instance| Orientation::of(&instance.scene_from_mesh.matrix3));
            Arc::new(PackedPiece::new(piece.mesh, &geometry, orientation, piece.is_compact, sampler, writer))
        });
        let top_layers: Vec<u8> = pieces.iter().map(|piece| piece.summary.top_decal_layer()).collect();
        Self { decal_layers: layer_instances(&all, &top_layers), pieces }
    }

    /// The pieces of each mesh.
    pub fn by_mesh(&self) -> impl Iterator<Item = &[Arc<PackedPiece>]> {
        self.pieces.chunk_by(|a, b| a.summary.mesh == b.summary.mesh)
    }
}

/// For each mesh.
fn first_instances<'a>(source: &Source<'a>) -> Vec<Option<&'a Instance>> {
    let mut firsts = vec![None; source.meshes.len()];
    for instance in source.instances {
        firsts[instance.mesh as usize].get_or_insert(instance);
    }
    firsts
}

/// Prepares every mesh, as a renderer does at load, and counts the triangles of all levels of detail.
#[doc(hidden)]
pub fn build_levels_of_detail(scene: &Scene) -> Result<usize> {
    check_scene(scene)?;
    let backdrops = &scene.backdrops();
    let source =
        Source { meshes: &scene.meshes, instances: &scene.instances, backdrops, materials_from: scene };
    let prepared = PreparedMeshes::of(&source, None);
    Ok(prepared.pieces.iter().map(|piece| piece.summary.layout.triangle_count as usize).sum())
}
