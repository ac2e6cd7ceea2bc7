//! Shapes: a mesh with its impostor, and the snow cap for one way of standing.

use crate::geometry::caps::{Cap, CapTriangle, Stance};
use crate::geometry::{Kind, Level, MeshGeometry, Paints, Triangle, impostor};
use crate::gpu::{Buffer, Gpu};
use crate::scene::Bounds;
use crate::{Error, Instance, Result, Scene};
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat3A, Vec3, Vec3A};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

/// An impostor takes 2 MB and some milliseconds, so only the most used meshes get one.
const LEAST_IMPOSTOR_USES: usize = 24;
const MOST_IMPOSTORS: usize = 96;
/// Further ways of standing get no cap once the meshes that have one add up to this many triangles.
const MOST_TILTED_TRIANGLES: usize = 8_000_000;
/// A queue entry has this many bits for a cluster.
const CLUSTER_BITS: u32 = 26;

/// `Shape` in `tables.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ShapeRow {
    center: Vec3,
    first_impostor_texel: u32,
    half_size: Vec3,
    lod_radius: f32,
    first_triangle: u32,
    triangle_count: u32,
    first_cap_triangle: u32,
    padding: u32,
    first_level: u32,
    level_count: u32,
    first_cap_cluster: u32,
    cap_cluster_count: u32,
}

struct Mesh {
    geometry: MeshGeometry,
    impostor: Vec<u32>,
    shapes: Vec<(Stance, u32)>,
    /// Of any of its shapes, cap included.
    most_triangles: usize,
}

pub(crate) struct Shapes {
    meshes: Vec<Mesh>,
    /// The mesh and the cap of each shape.
    shapes: Vec<(usize, Cap)>,
    tilted_triangles: usize,
    /// Since the last upload.
    pub has_changed: bool,
    pub has_impostors: bool,
    pub has_see_through: bool,
}

impl Shapes {
    pub fn new(scene: &Scene) -> Self {
        let paints = Paints::new(scene);
        let mesh = |it| Mesh {
            geometry: MeshGeometry::build(it, &paints),
            impostor: Vec::new(),
            shapes: Vec::new(),
            most_triangles: 0,
        };
        let meshes: Vec<_> = scene.meshes.par_iter().map(mesh).collect();
        let has_see_through =
            meshes.iter().flat_map(|it| &it.geometry.clusters).any(|it| it.kind == Kind::SeeThrough as u8);
        let mut shapes = Self {
            meshes,
            shapes: Vec::new(),
            tilted_triangles: 0,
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
                .map(|mesh| (mesh, Stance::of(&Mat3::IDENTITY))),
        );
        shapes.add(&paints, stances);
        shapes.bake_impostors(scene);
        Self { has_changed: false, ..shapes }
    }

    fn add(&mut self, paints: &Paints, stances: impl IntoIterator<Item = (usize, Stance)>) {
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
        let cap = |mesh: usize, stance| Cap::build(&self.meshes[mesh].geometry, stance, paints);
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
        let paints = Paints::new(scene);
        let unbaked =
            ranked.into_par_iter().take(MOST_IMPOSTORS).filter(|(mesh, _)| mesh.impostor.is_empty());
        self.has_changed |=
            unbaked.map(|(mesh, _)| mesh.impostor = impostor::bake(&mesh.geometry, &paints)).count() > 0;
        self.has_impostors = self.meshes.iter().any(|mesh| !mesh.impostor.is_empty());
    }

    /// `None` if there is none for the way that it stands.
    pub fn find(&self, instance: &Instance) -> Option<u32> {
        let stance = Stance::of(&instance.scene_from_mesh.matrix3);
        self.meshes[instance.mesh as usize]
            .shapes
            .iter()
            .find(|(it, _)| *it == stance)
            .map(|(_, shape)| *shape)
    }

    pub fn add_missing<'a>(&mut self, scene: &Scene, instances: impl Iterator<Item = &'a Instance>) {
        let missing: BTreeSet<_> =
            instances.filter(|it| self.find(it).is_none()).map(mesh_and_stance).collect();
        if !missing.is_empty() {
            self.add(&Paints::new(scene), missing);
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
        let size = if mesh.impostor.is_empty() || is_flattened {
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

    /// Lays all meshes and caps end to end, with indices that count from the start of each table.
    pub fn upload(&self, gpu: &Gpu) -> Result<[Arc<Buffer>; 8]> {
        let geometries = || self.meshes.iter().map(|mesh| &mesh.geometry);
        let caps = || self.shapes.iter().map(|(_, cap)| cap);
        let first_vertex = starts(geometries().map(|it| it.vertices.len()));
        let first_cap_vertex = starts(caps().map(|it| it.vertices.len()));
        let first_weld = starts(geometries().map(|it| it.welds.len()));
        let first_level = starts(geometries().map(|it| it.levels.len()));
        let first_texel = starts(self.meshes.iter().map(|it| it.impostor.len()));
        // In these two tables, the caps follow the meshes.
        let first_triangle =
            starts(geometries().map(|it| it.triangles.len()).chain(caps().map(|it| it.triangles.len())));
        let first_cluster =
            starts(geometries().map(|it| it.clusters.len()).chain(caps().map(|it| it.clusters.len())));
        if first_cluster.last() >= Some(&(1 << CLUSTER_BITS)) {
            return Err(Error::Input("the scene's meshes have too many triangles".into()));
        }

        let rows = self.shapes.iter().zip(self.meshes.len()..).map(|((index, cap), after_meshes)| {
            let Mesh { geometry, impostor, .. } = &self.meshes[*index];
            let center = geometry.bounds.center();
            let spheres = geometry.clusters.iter().map(|it| glam::Vec4::from(it.parent_sphere));
            ShapeRow {
                center,
                first_impostor_texel: if impostor.is_empty() { u32::MAX } else { first_texel[*index] },
                half_size: impostor::half_size(&geometry.bounds),
                lod_radius: spheres.map(|it| it.truncate().distance(center) + it.w).fold(0.0, f32::max),
                first_triangle: first_triangle[*index],
                triangle_count: geometry.triangles.len() as u32,
                first_cap_triangle: first_triangle[after_meshes],
                padding: 0,
                first_level: first_level[*index],
                level_count: geometry.levels.len() as u32,
                first_cap_cluster: first_cluster[after_meshes],
                cap_cluster_count: cap.clusters.len() as u32,
            }
        });
        let levels = geometries().zip(&first_cluster).flat_map(|(it, first)| {
            it.levels.iter().map(move |level| Level { first_cluster: level.first_cluster + first, ..*level })
        });
        let clusters = geometries().flat_map(|it| &it.clusters).chain(caps().flat_map(|it| &it.clusters));
        let row = |corners: [u32; 3], first: u32, last: u32| {
            [corners[0] + first, corners[1] + first, corners[2] + first, last]
        };
        let of_meshes = geometries().zip(&first_vertex).flat_map(|(it, &first)| {
            it.triangles.iter().map(move |&Triangle { corners, surface }| row(corners, first, surface.0))
        });
        let of_caps = caps().zip(&first_cap_vertex).flat_map(|(it, &first)| {
            it.triangles.iter().map(move |&CapTriangle { corners, source }| row(corners, first, source))
        });
        let vertices = geometries().zip(&first_weld).flat_map(|(it, first)| {
            it.vertices
                .iter()
                .map(move |vertex| crate::geometry::Vertex { weld: vertex.weld + first, ..*vertex })
        });
        let total = |starts: &[u32]| starts.last().map_or(0, |&end| end as usize);
        Ok([
            Buffer::filled(gpu, "shapes", self.shapes.len(), rows)?,
            Buffer::filled(gpu, "levels", total(&first_level), levels)?,
            Buffer::filled(gpu, "clusters", total(&first_cluster), clusters.copied())?,
            Buffer::filled(gpu, "triangles", total(&first_triangle), of_meshes.chain(of_caps))?,
            Buffer::filled(gpu, "vertices", total(&first_vertex), vertices)?,
            Buffer::filled(
                gpu,
                "cap vertices",
                total(&first_cap_vertex),
                caps().flat_map(|it| &it.vertices).copied(),
            )?,
            Buffer::filled(gpu, "welds", total(&first_weld), geometries().flat_map(|it| &it.welds).copied())?,
            Buffer::filled(
                gpu,
                "impostors",
                total(&first_texel),
                self.meshes.iter().flat_map(|it| &it.impostor).copied(),
            )?,
        ])
    }
}

fn mesh_and_stance(instance: &Instance) -> (usize, Stance) {
    (instance.mesh as usize, Stance::of(&instance.scene_from_mesh.matrix3))
}

/// Where each of these lengths starts when they are laid end to end, and then where the last ends.
fn starts(lengths: impl Iterator<Item = usize>) -> Vec<u32> {
    let ends = lengths.scan(0u32, |end, length| {
        *end = end.saturating_add(length as u32);
        Some(*end)
    });
    std::iter::once(0).chain(ends).collect()
}
