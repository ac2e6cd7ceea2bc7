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
use crate::messages::progress;
use crate::scene::{Instance, Mesh};
use crate::{Result, Scene};
use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

/// Fewer are prepared in a moment, and kept in memory.
const MIN_CACHED_TRIANGLES: usize = 50_000;
/// Without a cache, more than this many go to a temporary file.
const MAX_TRIANGLES_IN_MEMORY: usize = 500_000;
const PROGRESS_STEPS: usize = 100;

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

impl<'a> Source<'a> {
    pub fn of(scene: &'a Scene, backdrops: &'a [u32]) -> Self {
        Self { meshes: &scene.meshes, instances: &scene.instances, backdrops, materials_from: scene }
    }
}

/// It gets the pieces of one mesh.
type OnMesh<'a> = &'a (dyn Fn(Vec<Arc<PackedPiece>>) + Sync);

pub(crate) struct PreparedMeshes {
    /// Mesh after mesh. Each has at least one.
    pub pieces: Vec<Arc<PackedPiece>>,
    /// The instances that must be drawn in front of another whose faces lie in the same plane as theirs, in order,
    /// each with a layer from 1 to 15. A triangle's own layer is added to that.
    pub decal_layers: Vec<(u32, u8)>,
}

impl PreparedMeshes {
    pub fn of(source: &Source, cache: Option<&Cache>) -> Self {
        Self::mesh_by_mesh(source, cache, &|_| ())
    }

    /// Each mesh that has to be built is also shown to `on_mesh`, as soon as it is whole.
    pub fn mesh_by_mesh(source: &Source, cache: Option<&Cache>, on_mesh: OnMesh) -> Self {
        let sampler = MaterialSampler::new(source.materials_from);
        let triangle_count: usize = source.meshes.iter().map(Mesh::triangle_count).sum();
        let cached = cache.filter(|_| triangle_count >= MIN_CACHED_TRIANGLES).and_then(|cache| {
            let key = Key::of(source);
            cache
                .open(key)
                .or_else(|| cache.fill(key, |writer| Self::build(source, &sampler, writer, on_mesh)))
        });
        cached.unwrap_or_else(|| {
            let file = (triangle_count > MAX_TRIANGLES_IN_MEMORY).then(tempfile::tempfile);
            Self::build(source, &sampler, &Writer::new(file.and_then(|file| file.ok())), on_mesh)
        })
    }

    /// For a mesh that is added by itself.
    pub fn of_mesh(mesh: &Mesh, materials_from: &Scene, sampler: &MaterialSampler) -> Self {
        let source =
            Source { meshes: std::slice::from_ref(mesh), instances: &[], backdrops: &[], materials_from };
        Self::build(&source, sampler, &Writer::default(), &|_| ())
    }

    pub(super) fn build(
        source: &Source,
        sampler: &MaterialSampler,
        writer: &Writer,
        on_mesh: OnMesh,
    ) -> Self {
        let all = ScenePieces::new(source.meshes, source.instances, source.backdrops, sampler);
        let contacts = drapes_between_meshes(&all);
        let first_instances = first_instances(source);
        let build_piece = |index: usize| {
            let piece = &all.list[index];
            // A mesh without instances is there to get some later, most likely upright.
            let orientation = first_instances[piece.mesh as usize]
                .map_or(Orientation::PLAIN, |instance| Orientation::of(&instance.scene_from_mesh.matrix3));
            let geometry = MeshGeometry::build(&all, index, &contacts[index], orientation, sampler);
            Arc::new(PackedPiece::new(piece.mesh, &geometry, orientation, piece.is_compact, sampler, writer))
        };

        // The largest first, so that the ground is there before what stands on it.
        let mut order: Vec<usize> = (0..all.list.len()).collect();
        order.sort_by_cached_key(|&index| Reverse(all.source_of(index).triangle_count()));
        let built: Vec<OnceLock<Arc<PackedPiece>>> = vec![OnceLock::new(); order.len()];
        let unbuilt: Vec<AtomicUsize> = all.of_meshes.iter().map(|pieces| pieces.len().into()).collect();
        map_in_turn(order.len(), |turn| {
            if turn > 0 && turn % order.len().div_ceil(PROGRESS_STEPS) == 0 {
                progress!("Preparing geometry: {}%", 100 * turn / order.len());
            }
            let index = order[turn];
            let piece = build_piece(index);
            built[index].get_or_init(|| piece);
            let mesh = all.list[index].mesh as usize;
            if unbuilt[mesh].fetch_sub(1, Ordering::AcqRel) == 1 {
                on_mesh(
                    all.of_meshes[mesh]
                        .clone()
                        .filter_map(|piece| built[piece as usize].get().cloned())
                        .collect(),
                );
            }
        });

        let pieces: Vec<_> = built.into_iter().filter_map(OnceLock::into_inner).collect();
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
    let prepared = PreparedMeshes::of(&Source::of(scene, &scene.backdrops()), None);
    Ok(prepared.pieces.iter().map(|piece| piece.summary.layout.triangle_count as usize).sum())
}
