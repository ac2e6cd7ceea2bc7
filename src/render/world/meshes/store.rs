//! Builds and uploads what new meshes and instances call for: geometry, snow caps and impostors.

use super::mesh::{GpuMesh, PlacedImpostor};
use super::rows::{allocate_mesh, allocate_shape, write_cap, write_mesh};
use crate::Result;
use crate::geometry::caps::{Cap, Orientation};
use crate::geometry::{MaterialSampler, MeshGeometry, bvh, impostor};
use crate::glsl::NodeRow;
use crate::gpu::Uploader;
use crate::render::world::catalog::Catalog;
use crate::render::world::features::Features;
use crate::render::world::tables::{Tables, WordQuad};
use glam::Mat3;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// An impostor takes 2 MB and some milliseconds, so only the most used meshes get one.
const MIN_IMPOSTOR_INSTANCES: u32 = 24;
const MAX_IMPOSTORS: usize = 96;
/// Further orientations get no cap once the meshes that have one for them add up to this many triangles.
const MAX_TILTED_TRIANGLES: usize = 8_000_000;

#[derive(Default)]
pub(crate) struct Meshes {
    /// By their index in the scene.
    meshes: Vec<Option<GpuMesh>>,
    /// With their geometry, where that has been built already.
    added: BTreeMap<usize, Option<MeshGeometry>>,
    /// Those that may have become common enough for an impostor.
    impostor_candidates: BTreeSet<usize>,
    /// Those whose shapes' rows must be written.
    with_stale_shapes: BTreeSet<usize>,
    without_tree: BTreeSet<usize>,
    impostor_count: usize,
    tilted_triangles: usize,
}

impl Meshes {
    pub fn get(&self, index: u32) -> Option<&GpuMesh> {
        self.meshes.get(index as usize)?.as_ref()
    }

    /// One more than the highest index.
    pub fn index_count(&self) -> u32 {
        self.meshes.len() as u32
    }

    pub fn note_added(&mut self, index: usize, geometry: Option<MeshGeometry>) {
        self.added.insert(index, geometry);
    }

    pub fn note_instance_count(&mut self, index: usize, count: u32) {
        if count == MIN_IMPOSTOR_INSTANCES {
            self.impostor_candidates.insert(index);
        }
    }

    pub fn remove(&mut self, index: usize, tables: &mut Tables) {
        self.added.remove(&index);
        self.without_tree.remove(&index);
        if let Some(mesh) = self.meshes.get_mut(index).and_then(Option::take) {
            self.impostor_count -= usize::from(mesh.impostor.is_some());
            self.tilted_triangles -= mesh.tilted_triangles;
            tables.free(mesh.into_allocations());
        }
    }

    /// `missing_shapes` are the meshes and orientations of instances that have no shape yet.
    pub fn update(
        &mut self,
        catalog: &Catalog,
        mut missing_shapes: BTreeSet<(usize, Orientation)>,
        features: &mut Features,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let sampler = MaterialSampler::new(&catalog.scene);
        // A mesh without instances is there to get some later, most likely upright.
        let unplaced = self.added.keys().filter(|&&index| catalog.instance_count_of(index) == 0);
        missing_shapes.extend(unplaced.map(|&index| (index, Orientation::of(&Mat3::IDENTITY))));
        self.impostor_candidates.extend(self.added.keys());

        self.add_geometry(catalog, &sampler, features, tables, uploader)?;
        self.add_shapes(missing_shapes, &sampler, tables, uploader)?;
        self.add_impostors(catalog, &sampler, tables, uploader)?;
        features.impostors |= self.impostor_count > 0;
        self.write_stale_shapes(tables, uploader)
    }

    /// Gives every mesh its tree for rays. The tables must have been flushed since the last update.
    pub fn add_trees(&mut self, tables: &mut Tables, uploader: &mut Uploader) -> Result<()> {
        if self.without_tree.is_empty() {
            return Ok(());
        }
        let build = |&index: &usize| Some((index, bvh::build_for_mesh(&self.get(index as u32)?.geometry)));
        let built = self.without_tree.par_iter().filter_map(build);
        let trees: Vec<_> = built.filter(|(_, nodes)| !nodes.is_empty()).collect();
        let placed = tables.all_or_nothing(|tables| {
            let allocations = trees.iter().map(|(_, nodes)| tables.allocate::<NodeRow>(nodes.len()));
            let allocations = allocations.collect::<Result<Vec<_>>>()?;
            tables.grow(uploader)?;
            let mut placed = Vec::new();
            for ((index, nodes), allocation) in trees.into_iter().zip(allocations) {
                tables.write(uploader, allocation.first(), nodes)?;
                placed.push((index, allocation));
            }
            Ok(placed)
        })?;
        self.without_tree.clear();
        for (index, tree) in placed {
            let Some(mesh) = &mut self.meshes[index] else { continue };
            mesh.tree = Some(tree);
            self.with_stale_shapes.insert(index);
        }
        self.write_stale_shapes(tables, uploader)
    }

    fn write_stale_shapes(&mut self, tables: &mut Tables, uploader: &mut Uploader) -> Result<()> {
        for mesh in self.with_stale_shapes.iter().filter_map(|&index| self.get(index as u32)) {
            for shape in &mesh.shapes {
                tables.write(uploader, shape.row.first(), [mesh.shape_row(shape)])?;
            }
        }
        self.with_stale_shapes.clear();
        Ok(())
    }

    fn add_geometry(
        &mut self,
        catalog: &Catalog,
        sampler: &MaterialSampler,
        features: &mut Features,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<()> {
        if self.added.is_empty() {
            return Ok(());
        }
        let scene = &catalog.scene;
        let mut added: Vec<_> = self.added.iter_mut().collect();
        let built: Vec<(&MeshGeometry, Features)> = added
            .par_iter_mut()
            .map(|(index, geometry)| {
                let mesh = &scene.meshes[**index];
                let geometry = geometry.get_or_insert_with(|| MeshGeometry::build(mesh, false, sampler));
                (&*geometry, Features::of_mesh(mesh, geometry, &scene.materials))
            })
            .collect();
        let rows = tables.all_or_nothing(|tables| {
            let rows = built
                .iter()
                .map(|(geometry, _)| allocate_mesh(tables, geometry))
                .collect::<Result<Vec<_>>>()?;
            tables.grow(uploader)?;
            for ((geometry, _), rows) in built.iter().zip(&rows) {
                write_mesh(tables, uploader, geometry, rows)?;
            }
            Ok(rows)
        })?;

        let mesh_features: Vec<Features> = built.into_iter().map(|(_, features)| features).collect();
        self.meshes.resize_with(scene.meshes.len(), || None);
        for (((index, geometry), rows), of_mesh) in
            std::mem::take(&mut self.added).into_iter().zip(rows).zip(mesh_features)
        {
            features.add_mesh(&of_mesh);
            self.without_tree.insert(index);
            self.meshes[index] = Some(GpuMesh {
                geometry: geometry.unwrap_or_default(),
                rows,
                shapes: Vec::new(),
                impostor: None,
                tree: None,
                has_blending: of_mesh.blending,
                tilted_triangles: 0,
            });
        }
        Ok(())
    }

    fn add_shapes(
        &mut self,
        missing: BTreeSet<(usize, Orientation)>,
        sampler: &MaterialSampler,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<()> {
        if missing.is_empty() {
            return Ok(());
        }
        let orders = self.order_caps(missing);
        let build = |order: &CapOrder| match self.get(order.mesh as u32) {
            Some(mesh) if order.gets_cap => Cap::build(&mesh.geometry, order.orientation, sampler),
            _ => Cap::default(),
        };
        let caps: Vec<Cap> = orders.par_iter().map(build).collect();
        let shapes = tables.all_or_nothing(|tables| {
            let allocate = |(order, cap): (&CapOrder, &Cap)| allocate_shape(tables, order.orientation, cap);
            let shapes = orders.iter().zip(&caps).map(allocate).collect::<Result<Vec<_>>>()?;
            tables.grow(uploader)?;
            for (cap, shape) in caps.into_iter().zip(&shapes) {
                write_cap(tables, uploader, &cap, shape)?;
            }
            Ok(shapes)
        })?;

        for (order, shape) in orders.into_iter().zip(shapes) {
            let Some(mesh) = &mut self.meshes[order.mesh] else { continue };
            mesh.shapes.push(shape);
            mesh.tilted_triangles += order.tilted_triangles;
            self.tilted_triangles += order.tilted_triangles;
            self.with_stale_shapes.insert(order.mesh);
        }
        Ok(())
    }

    /// A mesh's first shape always gets its cap. The others draw on the budget.
    fn order_caps(&self, missing: BTreeSet<(usize, Orientation)>) -> Vec<CapOrder> {
        let mut orders: Vec<CapOrder> = Vec::new();
        let mut budget = MAX_TILTED_TRIANGLES - self.tilted_triangles;
        for (index, orientation) in missing {
            let Some(mesh) = self.get(index as u32) else { continue };
            let is_first = mesh.shapes.is_empty() && orders.last().is_none_or(|last| last.mesh != index);
            let cost = if is_first { 0 } else { mesh.geometry.triangles.len() };
            let gets_cap = cost <= budget;
            let tilted_triangles = if gets_cap { cost } else { 0 };
            budget -= tilted_triangles;
            orders.push(CapOrder { mesh: index, orientation, gets_cap, tilted_triangles });
        }
        orders
    }

    fn add_impostors(
        &mut self,
        catalog: &Catalog,
        sampler: &MaterialSampler,
        tables: &mut Tables,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let lacks_one = |&index: &usize| self.get(index as u32).is_some_and(|mesh| mesh.impostor.is_none());
        let is_common = |&index: &usize| catalog.instance_count_of(index) >= MIN_IMPOSTOR_INSTANCES;
        let mut chosen: Vec<usize> =
            self.impostor_candidates.iter().copied().filter(is_common).filter(lacks_one).collect();
        // An impostor only saves time, so one that fails is not tried again.
        self.impostor_candidates.clear();
        chosen.sort_by_key(|&index| Reverse(catalog.instance_count_of(index)));
        chosen.truncate(MAX_IMPOSTORS - self.impostor_count);
        if chosen.is_empty() {
            return Ok(());
        }

        let bake = |index: usize| Some((index, impostor::bake(&self.get(index as u32)?.geometry, sampler)?));
        let baked: Vec<_> = chosen.into_par_iter().filter_map(bake).collect();
        let placed = tables.all_or_nothing(|tables| {
            let quads = baked.iter().map(|(_, impostor)| WordQuad::all_of(&impostor.texels).len());
            let allocations =
                quads.map(|quads| tables.allocate::<WordQuad>(quads)).collect::<Result<Vec<_>>>()?;
            tables.grow(uploader)?;
            let mut placed = Vec::new();
            for ((index, impostor), texels) in baked.into_iter().zip(allocations) {
                tables.write(uploader, texels.first(), WordQuad::all_of(&impostor.texels))?;
                let impostor::Impostor { first_triangle, hides_back_faces, .. } = impostor;
                placed.push((index, PlacedImpostor { texels, first_triangle, hides_back_faces }));
            }
            Ok(placed)
        })?;

        for (index, impostor) in placed {
            let Some(mesh) = &mut self.meshes[index] else { continue };
            mesh.impostor = Some(impostor);
            self.impostor_count += 1;
            self.with_stale_shapes.insert(index);
        }
        Ok(())
    }
}

/// A shape that is about to be made.
struct CapOrder {
    mesh: usize,
    orientation: Orientation,
    gets_cap: bool,
    /// What it takes from the budget.
    tilted_triangles: usize,
}
