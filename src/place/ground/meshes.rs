//! Turns the ground into meshes.

use super::covers::Cover;
use super::surface::{Face, Ground, center_of};
use crate::city::models::Substance;
use crate::city::models::paint::{CANAL_WALL, COBBLES, PAVING, Paint, WATER, WINTER_GRASS};
use crate::place::map::Rectangle;
use crate::scene::{Instance, Mesh, Primitive, Scene};
use glam::{Affine3, DVec2, DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use spade::Triangulation;

pub const GROUND_MESH_NAME: &str = "added ground";
const MAX_FACES_PER_MESH: usize = 8192;
const LAWN: u32 = 0x66704A;
const ROCK: u32 = 0x6E675E;
/// Between these cosines to the vertical, land turns into rock.
const STEEPEST_SOIL: f32 = 0.85;
const FLATTEST_ROCK: f32 = 0.65;
/// Bare land in a town is this much like paving.
const TOWN_PAVING: f32 = 0.6;

/// Finding a centre follows several links, so it is done once.
type CenteredFace<'a> = (DVec2, Face<'a>);

impl Ground {
    /// What lies beyond the core is the scene's surroundings, and so is the core unless it `is_subject`.
    pub fn add_to(&self, scene: &mut Scene, is_subject: bool) {
        let faces = self.mesh.inner_faces().map(|face| (center_of(face), face));
        let is_inner = |&(center, _): &CenteredFace| is_subject && self.core.distance_to(center) == 0.0;
        let (mut inner, mut outer): (Vec<_>, Vec<_>) = faces.partition(is_inner);
        let normals = self.smooth_normals();
        for (faces, is_surroundings) in [(&mut inner, false), (&mut outer, true)] {
            let mut tiles = Vec::new();
            split(faces, &mut tiles);
            let meshes: Vec<Mesh> =
                tiles.par_iter().map(|tile| self.tile(tile, &normals, scene.origin)).collect();
            for mesh in meshes {
                let index = scene.meshes.len() as u32;
                scene.meshes.push(mesh);
                // With no transform of their own, neighbours round their shared corners alike.
                scene.instances.push(Instance { scene_from_mesh: Affine3::IDENTITY, mesh: index });
                scene.place.surroundings.extend(is_surroundings.then_some(index));
            }
        }
    }

    /// For each vertex, the normal of the land and that of the street.
    fn smooth_normals(&self) -> Vec<[Vec3; 2]> {
        let mut sums = vec![[Vec3::ZERO; 2]; self.mesh.num_vertices()];
        for face in self.mesh.inner_faces().filter(|face| !self.covers[face.index()].is_water()) {
            let cover = self.covers[face.index()];
            let [a, b, c] = face.vertices().map(|vertex| self.corner(vertex.fix(), cover));
            for vertex in face.vertices() {
                sums[vertex.index()][usize::from(cover == Cover::Street)] += (c - a).cross(b - a).as_vec3();
            }
        }
        sums.into_iter().map(|sums| sums.map(|sum| sum.normalize_or(Vec3::Y))).collect()
    }

    fn tile(&self, faces: &[CenteredFace], normals: &[[Vec3; 2]], origin: DVec3) -> Mesh {
        let mut tile = Tile::default();
        for (_, face) in faces {
            let cover = self.covers[face.index()];
            let [a, b, c] = face.vertices().map(|vertex| {
                let position = (self.corner(vertex.fix(), cover) - origin).as_vec3();
                let normal = if cover.is_water() {
                    Vec3::Y
                } else {
                    normals[vertex.index()][usize::from(cover == Cover::Street)]
                };
                Corner { position, normal, paint: paint_of(cover, normal) }
            });
            tile.add([a, c, b]);
            if cover.is_water() {
                self.add_banks(&mut tile, *face, origin);
            }
        }
        Mesh { name: GROUND_MESH_NAME.into(), primitives: tile.primitives }
    }

    /// Closes the steps from a face of water up to its neighbours.
    fn add_banks(&self, tile: &mut Tile, water: Face, origin: DVec3) {
        for edge in water.adjacent_edges().into_iter().filter(|edge| !edge.rev().is_outer_edge()) {
            let ends =
                |cover: Cover| edge.vertices().map(|end| (self.corner(end.fix(), cover) - origin).as_vec3());
            let [from, to] = ends(self.covers[water.index()]);
            let [above_from, above_to] = ends(self.covers[edge.rev().face().index()]);
            if above_from.y + above_to.y > from.y + to.y {
                let normal = (to - from).cross(Vec3::Y).normalize_or(Vec3::Y);
                let corner =
                    |position| Corner { position, normal, paint: Substance::Wall.painted(CANAL_WALL) };
                tile.add([from, to, above_to].map(corner));
                tile.add([from, above_to, above_from].map(corner));
            }
        }
    }
}

/// Halves `faces` across their longer side until each part fits in a mesh.
fn split<'a, 'b>(faces: &'a mut [CenteredFace<'b>], tiles: &mut Vec<&'a [CenteredFace<'b>]>) {
    if faces.len() <= MAX_FACES_PER_MESH {
        return tiles.extend((!faces.is_empty()).then_some(&*faces));
    }
    let axis = Rectangle::around(faces.iter().map(|&(center, _)| center)).size().max_position();
    let half = faces.len() / 2;
    faces.select_nth_unstable_by(half, |(a, _), (b, _)| a[axis].total_cmp(&b[axis]));
    let (first, second) = faces.split_at_mut(half);
    split(first, tiles);
    split(second, tiles);
}

fn paint_of(cover: Cover, normal: Vec3) -> Paint {
    let color = |srgb| Substance::Ground.painted(srgb).color;
    let rockiness = ((STEEPEST_SOIL - normal.y) / (STEEPEST_SOIL - FLATTEST_ROCK)).clamp(0.0, 1.0);
    let soil = |soil: Vec3| Paint { substance: Substance::Ground, color: soil.lerp(color(ROCK), rockiness) };
    match cover {
        Cover::Land => soil(color(WINTER_GRASS).lerp(color(PAVING), TOWN_PAVING)),
        Cover::Grass => soil(color(LAWN)),
        Cover::Square => Substance::Ground.painted(PAVING),
        Cover::Street => Substance::Street.painted(COBBLES),
        Cover::Still(_) | Cover::Flowing => Substance::Water.painted(WATER),
    }
}

#[derive(Clone, Copy)]
struct Corner {
    position: Vec3,
    normal: Vec3,
    paint: Paint,
}

#[derive(Default)]
struct Tile {
    primitives: Vec<Primitive>,
    /// Each vertex's number in its primitive, by its material and its bits.
    numbers: FxHashMap<(u32, [u32; 9]), u32>,
}

impl Tile {
    fn add(&mut self, corners: [Corner; 3]) {
        let material = corners[0].paint.substance as u32;
        let part = Primitive::of_material(&mut self.primitives, material);
        for Corner { position, normal, paint } in corners {
            let key = (material, bytemuck::cast([position, normal, paint.color]));
            let number = self.numbers.entry(key).or_insert_with(|| {
                part.positions.push(position);
                part.normals.push(normal);
                part.colors.push(paint.color.extend(1.0));
                part.positions.len() as u32 - 1
            });
            part.indices.push(*number);
        }
    }
}
