//! Uploads what new meshes and instances call for: geometry, snow caps, impostors and trees.

use super::budget::Budget;
use super::order::{Delivery, Extras, Order, fulfil_all};
use super::piece::{GpuPiece, ImpostorState, PieceId, Rows, Shape};
use super::room::Room;
use crate::geometry::caps::Orientation;
use crate::geometry::packed::{Block, PackedPiece};
use crate::geometry::{MIN_COMMON_INSTANCES, MaterialSampler, PreparedMeshes, impostor};
use crate::glsl::{NodeRow, ShapeRow};
use crate::gpu::Uploader;
use crate::render::world::catalog::Catalog;
use crate::render::world::features::Features;
use crate::render::world::tables::Tables;
use crate::scene::Bounds;
use crate::{Error, Result};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// An impostor takes 2 MB and some milliseconds, so only the most used meshes get one.
const MAX_IMPOSTORS: usize = 96;
const IMPOSTOR_BYTES: u64 = (impostor::TEXELS * size_of::<u32>()) as u64;
/// Of the budget, for them and their meshes.
const MAX_IMPOSTOR_SHARE: f64 = 0.4;
/// Further orientations get no cap once the pieces that have one for them add up to this many triangles.
const MAX_TILTED_TRIANGLES: usize = 8_000_000;
/// About so much is fetched at a time, on all cores.
const BATCH_BYTES: u64 = 16 << 20;
/// The tree over the instances has fewer nodes than this for each.
pub(in crate::render::world) const NODES_PER_INSTANCE: f64 = 0.5;

#[derive(Default)]
pub(crate) struct Meshes {
    /// The pieces of each, by its index in the scene.
    meshes: Vec<Box<[GpuPiece]>>,
    /// Those that have been added, but not yet prepared.
    unprepared: BTreeSet<usize>,
    /// Those that have been prepared, but not yet looked at.
    new: Vec<u32>,
    /// Those that may have become common enough for an impostor.
    impostor_candidates: Vec<u32>,
    /// The pieces that may lack something on the GPU.
    incomplete: Vec<PieceId>,
    extras: Extras,
    /// Counts all changes but the streamer's swaps.
    revision: u64,
    budget: Budget,
    /// The table of shapes must hold this many.
    shape_rows: usize,
    /// For each piece with an impostor, what both take.
    impostor_bytes: BTreeMap<PieceId, u64>,
    /// For each mesh with tilted caps, what it takes from their budget.
    tilted_triangles: BTreeMap<u32, usize>,
}

impl Meshes {
    /// There are none for a mesh that has been removed.
    #[inline]
    pub fn pieces_of(&self, mesh: u32) -> &[GpuPiece] {
        self.meshes.get(mesh as usize).map_or(&[], |pieces| pieces)
    }

    fn piece_mut(&mut self, (mesh, piece): PieceId) -> Option<&mut GpuPiece> {
        self.meshes.get_mut(mesh as usize)?.get_mut(piece as usize)
    }

    fn ids_of(&self, mesh: u32) -> impl Iterator<Item = PieceId> + use<> {
        (0..self.pieces_of(mesh).len() as u32).map(move |piece| (mesh, piece))
    }

    pub fn bounds_of(&self, mesh: u32) -> Bounds {
        self.pieces_of(mesh).iter().map(|piece| piece.summary().bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// One more than the highest index.
    pub fn index_count(&self) -> u32 {
        self.meshes.len() as u32
    }

    /// What all take at full detail, with their impostors.
    pub fn full_bytes(&self) -> u64 {
        self.budget.wanted().bytes() + self.impostor_texel_bytes()
    }

    fn impostor_texel_bytes(&self) -> u64 {
        self.impostor_bytes.len() as u64 * IMPOSTOR_BYTES
    }

    /// Whether every piece is on the GPU at full detail, or else a streamer must choose.
    pub fn all_fit(&self) -> bool {
        self.budget.all_fit()
    }

    /// Whether they have ever been too large. If room has come free since, a streamer must still restore their detail.
    pub fn may_be_coarse(&self) -> bool {
        self.budget.has_been_exceeded
    }

    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn room(&self) -> Room {
        self.budget.for_plans()
    }

    pub(super) fn extras(&self) -> Extras {
        self.extras
    }

    /// Of each piece, mesh after mesh.
    pub(super) fn details(&self) -> Vec<usize> {
        self.meshes.iter().flatten().map(|piece| piece.detail().unwrap_or(0)).collect()
    }

    /// Makes room at once for meshes of so many triangles in all, since a table is there twice while it grows.
    #[cfg(feature = "window")]
    pub fn expect_triangles(&mut self, triangle_count: usize) {
        self.budget.expected = Room::typical_of(triangle_count);
    }

    pub fn note_added(&mut self, index: usize) {
        self.unprepared.insert(index);
    }

    pub fn add_prepared(&mut self, index: usize, pieces: &[Arc<PackedPiece>]) {
        if self.meshes.len() <= index {
            self.meshes.resize_with(index + 1, Box::default);
        }
        self.budget.present =
            self.budget.present + pieces.iter().map(|piece| Room::at_full_detail(&piece.summary)).sum();
        self.meshes[index] = pieces.iter().cloned().map(GpuPiece::new).collect();
        self.new.push(index as u32);
        self.revision += 1;
    }

    pub fn note_instance_count(&mut self, index: usize, count: u32) {
        if count == MIN_COMMON_INSTANCES {
            self.impostor_candidates.push(index as u32);
        }
    }

    pub fn remove(&mut self, index: usize, tables: &mut Tables) {
        self.unprepared.remove(&index);
        self.impostor_bytes.retain(|&(mesh, _), _| mesh != index as u32);
        self.tilted_triangles.remove(&(index as u32));
        for piece in self.meshes.get_mut(index).map(std::mem::take).unwrap_or_default() {
            self.budget.present = self.budget.present - Room::at_full_detail(piece.summary());
            tables.free(piece.into_allocations());
        }
        self.revision += 1;
    }

    /// All pieces get these from now on.
    pub fn require(&mut self, wanted: Extras) {
        let extras =
            Extras { trees: self.extras.trees || wanted.trees, welds: self.extras.welds || wanted.welds };
        if extras != self.extras {
            self.extras = extras;
            self.incomplete = (0..self.index_count()).flat_map(|mesh| self.ids_of(mesh)).collect();
        }
    }

    /// Cuts up and packs the meshes that have been added one by one.
    pub fn prepare(&mut self, catalog: &Catalog) {
        let scene = &catalog.scene;
        let sampler = MaterialSampler::new(scene);
        let prepare = |index: usize| (index, PreparedMeshes::of_mesh(&scene.meshes[index], scene, &sampler));
        let prepared: Vec<_> = std::mem::take(&mut self.unprepared).into_par_iter().map(prepare).collect();
        for (index, mesh) in prepared {
            self.add_prepared(index, &mesh.pieces);
        }
    }

    /// `missing_shapes` are the meshes and orientations of instances that have no shape yet. The meshes may take
    /// `budget` bytes. After a failure, the next call does what is left.
    pub fn update(
        &mut self,
        catalog: &Catalog,
        mut missing_shapes: Vec<(u32, Orientation)>,
        budget: u64,
        features: &mut Features,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<()> {
        for mesh in std::mem::take(&mut self.new) {
            features.add_mesh(self.pieces_of(mesh));
            self.incomplete.extend(self.ids_of(mesh));
            self.impostor_candidates.push(mesh);
            // Its cap is at hand, and it is there to get instances later.
            missing_shapes
                .extend(self.pieces_of(mesh).first().map(|piece| (mesh, piece.summary().orientation)));
        }
        self.add_shapes(missing_shapes, tables)?;
        self.choose_impostors(catalog, budget);
        if self.incomplete.is_empty() {
            return Ok(());
        }
        self.revision += 1;
        let readable =
            Room { blocks: tables.max_rows::<Block>() as u64, nodes: tables.max_rows::<NodeRow>() as u64 };
        self.budget.allow(budget.saturating_sub(self.impostor_texel_bytes()), readable);
        let orders = self.orders();
        self.make_room(&orders, catalog.scene.instances.len(), tables, uploader)?;
        self.upload(orders, &MaterialSampler::new(&catalog.scene), tables, uploader)?;
        self.incomplete.clear();
        features.impostors |= !self.impostor_bytes.is_empty();
        Ok(())
    }

    /// The stored cap is free. The others draw on the budget.
    fn add_shapes(&mut self, missing: Vec<(u32, Orientation)>, tables: &mut Tables) -> Result<()> {
        if missing.is_empty() {
            return Ok(());
        }
        let mut budget = MAX_TILTED_TRIANGLES - self.tilted_triangles.values().sum::<usize>();
        for (mesh, orientation) in missing {
            for id in self.ids_of(mesh) {
                let Some(piece) = self.piece_mut(id).filter(|piece| piece.shape_for(orientation).is_none())
                else {
                    continue;
                };
                let summary = piece.summary();
                let cost = if orientation == summary.orientation {
                    0
                } else {
                    summary.layout.triangle_count as usize
                };
                let gets_cap = cost <= budget;
                let row = tables.all_or_nothing(|tables| tables.allocate::<ShapeRow>(1))?;
                let shape_rows = row.first() as usize + 1;
                piece.shapes.reserve_exact(1);
                piece.shapes.push(Shape { orientation, gets_cap, row, cap: None });
                self.shape_rows = self.shape_rows.max(shape_rows);
                self.incomplete.push(id);
                if gets_cap && cost > 0 {
                    budget -= cost;
                    *self.tilted_triangles.entry(mesh).or_default() += cost;
                }
            }
        }
        Ok(())
    }

    fn choose_impostors(&mut self, catalog: &Catalog, budget: u64) {
        let instance_count = |&mesh: &u32| catalog.instance_count_of(mesh as usize);
        let mut candidates = std::mem::take(&mut self.impostor_candidates);
        candidates.retain(|mesh| instance_count(mesh) >= MIN_COMMON_INSTANCES);
        candidates.sort_by_key(|mesh| Reverse(instance_count(mesh)));
        let ids: Vec<PieceId> = candidates.into_iter().flat_map(|mesh| self.ids_of(mesh)).collect();
        for id @ (mesh, index) in ids {
            let piece = &mut self.meshes[mesh as usize][index as usize];
            let bytes = IMPOSTOR_BYTES + Room::at_full_detail(piece.summary()).bytes();
            let total = bytes + self.impostor_bytes.values().sum::<u64>();
            let fits = self.impostor_bytes.len() < MAX_IMPOSTORS
                && total as f64 <= MAX_IMPOSTOR_SHARE * budget as f64;
            if fits && piece.summary().may_be_impostor() && !piece.needs_full_detail() {
                piece.impostor = ImpostorState::Wanted;
                self.impostor_bytes.insert(id, bytes);
                self.incomplete.push(id);
            }
        }
    }

    /// A new piece of a world that does not fit starts at its coarsest.
    fn orders(&mut self) -> Vec<Order> {
        self.incomplete.par_sort_unstable();
        self.incomplete.dedup();
        let order = |&id @ (mesh, index): &PieceId| {
            let piece = self.pieces_of(mesh).get(index as usize)?;
            let first_detail = if self.all_fit() { 0 } else { piece.summary().detail_within(f32::MAX) };
            let detail = if piece.needs_full_detail() { 0 } else { piece.detail().unwrap_or(first_detail) };
            Some(piece.order(id, detail, self.extras))
        };
        self.incomplete.par_iter().filter_map(order).collect()
    }

    /// Grows the tables once, and not for each batch. Those of a world that does not fit get their final size.
    fn make_room(
        &self,
        orders: &[Order],
        instance_count: usize,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let added: Room = orders.iter().map(Order::room).sum();
        let used =
            Room { blocks: tables.used_rows::<Block>() as u64, nodes: tables.used_rows::<NodeRow>() as u64 };
        let mut needed = (used + added).max(self.budget.expected);
        if !self.all_fit() {
            if added.blocks > self.budget.allowed.blocks {
                return Err(tables.gpu().does_not_fit("the scene's coarsest geometry", added.bytes()));
            }
            needed = self.budget.allowed;
        }
        // The first trees leave room for the one over the instances.
        if used.nodes == 0 {
            needed.nodes += (NODES_PER_INSTANCE * instance_count as f64) as u64;
        }
        tables.all_or_nothing(|tables| {
            tables.require_rows::<ShapeRow>(self.shape_rows)?;
            tables.require_rows::<Block>(needed.blocks as usize)?;
            let nodes = if self.extras.trees { needed.nodes as usize } else { 0 };
            tables.require_rows::<NodeRow>(nodes.min(tables.max_rows::<NodeRow>()))?;
            tables.grow(uploader)
        })
    }

    /// Each batch is fetched while the one before is uploaded.
    fn upload(
        &mut self,
        orders: Vec<Order>,
        sampler: &MaterialSampler,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let mut orders = orders.into_iter().peekable();
        let mut ready = Vec::new();
        while orders.peek().is_some() || !ready.is_empty() {
            let mut batch = Vec::new();
            let mut bytes = 0;
            while let Some(order) = orders.next_if(|_| bytes < BATCH_BYTES) {
                bytes += order.whole_room().bytes();
                batch.push(order);
            }
            let mut fetched = Ok(Vec::new());
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| fetched = fulfil_all(batch, sampler));
                self.install(&ready, true, tables, uploader)
            })?;
            ready = fetched?;
        }
        Ok(())
    }

    /// Puts another version of a piece in its place. Returns false if there is no room for both.
    pub(super) fn swap(
        &mut self,
        delivery: &Delivery,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<bool> {
        match self.install(std::slice::from_ref(delivery), self.all_fit(), tables, uploader) {
            Err(Error::OutOfMemory) => Ok(false),
            result => result.map(|()| true),
        }
    }

    fn install(
        &mut self,
        deliveries: &[Delivery],
        may_grow: bool,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let all_rows = tables.all_or_nothing(|tables| {
            let all_rows: Vec<Rows> =
                deliveries.iter().map(|delivery| Rows::allocate(tables, delivery)).collect::<Result<_>>()?;
            if !may_grow && (tables.must_grow::<Block>() || tables.must_grow::<NodeRow>()) {
                return Err(Error::OutOfMemory);
            }
            tables.grow(uploader)?;
            deliveries
                .iter()
                .zip(&all_rows)
                .try_for_each(|(delivery, rows)| rows.write(delivery, tables, uploader))?;
            Ok(all_rows)
        })?;
        for (delivery, rows) in deliveries.iter().zip(all_rows) {
            let Some(piece) = self.piece_mut(delivery.order.id) else { continue };
            tables.free(piece.accept(delivery, rows));
            for shape in &piece.shapes {
                tables.write(uploader, shape.row.first(), piece.shape_row(shape))?;
            }
        }
        Ok(())
    }
}
