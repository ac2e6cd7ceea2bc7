//! Shapes: a mesh with its impostor, and the snow cap for one way of standing.

mod upload;

use crate::geometry::caps::{Cap, Orientation};
use crate::geometry::{ClusterKind, MaterialSampler, MeshGeometry, build_meshes, decal_layers, impostor};
use crate::scene::Bounds;
use crate::{Instance, Scene};
use glam::{Mat3, Mat3A, Vec3, Vec3A};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// An impostor takes 2 MB and some milliseconds, so only the most used meshes get one.
const LEAST_IMPOSTOR_USES: usize = 24;
const MOST_IMPOSTORS: usize = 96;
/// Further ways of standing get no cap once the meshes that have one add up to this many triangles.
const MOST_TILTED_TRIANGLES: usize = 8_000_000;

struct Mesh {
    geometry: MeshGeometry,
    impostor: Option<impostor::Impostor>,
    shapes: Vec<(Orientation, u32)>,
    /// Of any of its shapes, cap included.
    most_triangles: usize,
}

pub(crate) struct Shapes {
    meshes: Vec<Mesh>,
    /// The mesh and the cap of each shape.
    shapes: Vec<(usize, Cap)>,
    tilted_triangles: usize,
    decal_layers: Vec<(u32, u8)>,
    /// Since the last upload.
    pub has_changed: bool,
    pub has_impostors: bool,
    pub has_see_through: bool,
}

impl Shapes {
    pub fn new(scene: &Scene) -> Self {
        let sampler = MaterialSampler::new(scene);
        let backdrops = scene.backdrops();
        let geometries = build_meshes(scene, &backdrops, &sampler);
        let decal_layers = decal_layers(scene, |mesh| &geometries[mesh as usize]);
        let mesh = |geometry| Mesh { geometry, impostor: None, shapes: Vec::new(), most_triangles: 0 };
        let meshes: Vec<_> = geometries.into_iter().map(mesh).collect();
        let has_see_through =
            meshes.iter().flat_map(|it| &it.geometry.clusters).any(|it| it.kind == ClusterKind::SeeThrough);
        let mut shapes = Self {
            meshes,
            shapes: Vec::new(),
            tilted_triangles: 0,
            decal_layers,
            has_changed: false,
            has_impostors: false,
            has_see_through,
        };

        let stances_of = |instances: &[Instance]| {
            let mut stances: Vec<_> = instances.iter().map(mesh_and_stance).collect();
            stances.dedup();
            stances.into_iter().collect::<BTreeSet<_>>()
        };
        let mut stances: BTreeSet<_> =
            scene.instances.par_chunks(1 << 14).flat_map_iter(stances_of).collect();
        // A mesh without instances is there to get some later, most likely upright.
        let used: BTreeSet<_> = stances.iter().map(|(mesh, _)| *mesh).collect();
        stances.extend(
            (0..scene.meshes.len())
                .filter(|mesh| !used.contains(mesh))
                .map(|mesh| (mesh, Orientation::of(&Mat3::IDENTITY))),
        );
        shapes.add(&sampler, stances);
        shapes.bake_impostors(scene);
        Self { has_changed: false, ..shapes }
    }

    fn add(&mut self, sampler: &MaterialSampler, stances: impl IntoIterator<Item = (usize, Orientation)>) {
        let mut wanted = Vec::new();
        for (index, stance) in stances {
            let mesh = &mut self.meshes[index];
            let is_first = mesh.shapes.is_empty();
            self.tilted_triangles += if is_first { 0 } else { mesh.geometry.triangles.len() };
            mesh.shapes.push((stance, (self.shapes.len() + wanted.len()) as u32));
            wanted.push((
                index,
                (is_first || self.tilted_triangles <= MOST_TILTED_TRIANGLES).then_some(stance),
            ));
        }
        let cap = |mesh: usize, stance| Cap::build(&self.meshes[mesh].geometry, stance, sampler);
        let shapes: Vec<_> = wanted
            .into_par_iter()
            .map(|(mesh, stance)| (mesh, stance.map(|it| cap(mesh, it)).unwrap_or_default()))
            .collect();
        for (mesh, cap) in &shapes {
            let mesh = &mut self.meshes[*mesh];
            mesh.most_triangles =
                mesh.most_triangles.max(mesh.geometry.triangles.len() + cap.triangles.len());
        }
        self.shapes.extend(shapes);
        self.has_changed = true;
    }

    pub fn bake_impostors(&mut self, scene: &Scene) {
        let mut uses = vec![0; self.meshes.len()];
        scene.instances.iter().for_each(|instance| uses[instance.mesh as usize] += 1);
        let mut ranked: Vec<_> =
            self.meshes.iter_mut().zip(uses).filter(|(_, uses)| *uses >= LEAST_IMPOSTOR_USES).collect();
        ranked.sort_by_key(|(_, uses)| std::cmp::Reverse(*uses));
        let sampler = MaterialSampler::new(scene);
        let unbaked = ranked.into_par_iter().take(MOST_IMPOSTORS).filter(|(mesh, _)| mesh.impostor.is_none());
        self.has_changed |=
            unbaked.map(|(mesh, _)| mesh.impostor = impostor::bake(&mesh.geometry, &sampler)).count() > 0;
        self.has_impostors = self.meshes.iter().any(|mesh| mesh.impostor.is_some());
    }

    /// `None` if there is none for the way that it stands.
    pub fn find(&self, instance: &Instance) -> Option<u32> {
        let stance = Orientation::of(&instance.scene_from_mesh.matrix3);
        self.meshes[instance.mesh as usize]
            .shapes
            .iter()
            .find(|(it, _)| *it == stance)
            .map(|(_, shape)| *shape)
    }

    /// The shape, with the decal layer of the instance with this number in the top four bits.
    pub fn find_with_layer(&self, number: u32, instance: &Instance) -> Option<u32> {
        let found = self.decal_layers.binary_search_by_key(&number, |&(instance, _)| instance);
        let layer = found.map_or(0, |index| self.decal_layers[index].1);
        Some(self.find(instance)? | u32::from(layer) << 28)
    }

    pub fn add_missing<'a>(&mut self, scene: &Scene, instances: impl Iterator<Item = &'a Instance>) {
        let missing: BTreeSet<_> =
            instances.filter(|it| self.find(it).is_none()).map(mesh_and_stance).collect();
        if !missing.is_empty() {
            self.add(&MaterialSampler::new(scene), missing);
        }
    }

    /// The bits that number the triangles of any shape of this mesh.
    pub fn triangle_bits(&self, mesh: usize) -> u32 {
        self.meshes[mesh].most_triangles.next_power_of_two().ilog2()
    }

    pub fn center(&self, mesh: usize) -> Vec3 {
        self.meshes[mesh].geometry.bounds.center()
    }

    /// The instance's box, and its longest side if it can be an impostor.
    pub fn extent(&self, instance: &Instance) -> (Bounds, f32) {
        // This runs for every instance, so it takes glam's SIMD types.
        let (mesh, basis) =
            (&self.meshes[instance.mesh as usize], Mat3A::from(instance.scene_from_mesh.matrix3));
        let (own, rows) = (&mesh.geometry.bounds, basis.transpose());
        let half_size = Vec3A::from(own.half_size());
        let scales =
            (rows.x_axis * rows.x_axis + rows.y_axis * rows.y_axis + rows.z_axis * rows.z_axis).sqrt();
        let is_flattened = basis.determinant().abs() <= 2e-3 * scales.element_product();
        let size = if mesh.impostor.is_none() || is_flattened {
            f32::MAX
        } else {
            2.0 * (scales * half_size).max_element()
        };
        let center = basis * Vec3A::from(own.center()) + Vec3A::from(instance.scene_from_mesh.translation);
        // Shaders place vertices with other roundings than this box has.
        let reach = basis.abs() * half_size;
        let reach = reach + (center.abs() + reach).max_element() * 4e-6;
        (
            if own.is_empty() {
                *own
            } else {
                Bounds { min: (center - reach).into(), max: (center + reach).into() }
            },
            size,
        )
    }
}

fn mesh_and_stance(instance: &Instance) -> (usize, Orientation) {
    (instance.mesh as usize, Orientation::of(&instance.scene_from_mesh.matrix3))
}
