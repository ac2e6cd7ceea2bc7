//! Finds where a surface lies just above uneven ground, as a road does.
//!
//! The gap is a few centimetres, and from afar a pixel is a metre. Simplifying either of the two by a pixel would
//! push the ground through the road, so both keep their triangles there. The rest of the ground is simplified.

use crate::geometry::indexed_mesh::IndexedMesh;
use crate::geometry::overlap::{FaceIndex, MeshFaces, Pair, Placed, Role, Search, TouchingInstances};
use crate::geometry::terrain::{Ground, Terrain};
use crate::scene::{Bounds, Instance};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

/// The cosine of the widest angle between a face and the ground that it is draped on: 30 degrees.
const MIN_COSINE: f32 = 0.866;
const MAX_TESTS: usize = 8192;
/// A mesh that is no higher than this share of its length may be a street with all that stands in it.
const MAX_LOW_HEIGHT: f32 = 0.1;
/// What lies on a mesh is looked for on this many of its copies, which stand for the others.
const MAX_COPIES: usize = 256;

fn drape_search(max_gap: f32) -> Search {
    Search { max_gap, min_cosine: MIN_COSINE, max_tests: MAX_TESTS }
}

/// The triangles of the mesh that lie on its ground, and those of the ground beneath them.
pub(super) fn drapes_within_mesh(mesh: &IndexedMesh, ground: &Ground) -> Vec<u32> {
    let is_ground = |triangle: u32| ground.has_triangle[triangle as usize];
    let surface_of = |triangle: u32| {
        (ground.parts.part_of[triangle as usize], mesh.triangles[triangle as usize].flags.material())
    };
    // Each pair is of two surfaces, so one surface need not search. The first of the ground is usually the largest.
    let triangles = 0..mesh.triangles.len() as u32;
    let first_surface = triangles.clone().find(|&triangle| is_ground(triangle)).map(surface_of);
    let others: Vec<u32> =
        triangles.filter(|&triangle| Some(surface_of(triangle)) != first_surface).collect();
    if others.is_empty() {
        return Vec::new();
    }

    let index = FaceIndex::new(&mesh.vertices, &mesh.triangles);
    let draped_with = |&triangle: &u32| {
        let mut draped = Vec::new();
        let Some(face) = index.face(triangle, None) else { return draped };
        index.search(&face, None, drape_search(ground.drape_gap), |overlap| {
            let other = overlap.other.index;
            if surface_of(other) != surface_of(triangle) && (is_ground(other) || is_ground(triangle)) {
                draped.push(other);
            }
            ControlFlow::Continue(())
        });
        if !draped.is_empty() {
            draped.push(triangle);
        }
        draped
    };
    others.par_iter().flat_map_iter(draped_with).collect()
}

/// How the instances of one mesh meet others.
#[derive(Clone, Default)]
pub(in crate::geometry) struct Contacts {
    /// Its triangles that lie on another instance's ground, or are ground under another instance.
    pub draped: Vec<u32>,
    /// It is ground that is scattered, as mounds are: no copy has a neighbour to crack from, or a road to bury.
    pub is_scattered: bool,
}

/// One for each mesh.
pub(in crate::geometry) fn drapes_between_meshes(
    instances: &[Instance],
    meshes: &[IndexedMesh],
    terrains: &[Terrain],
) -> Vec<Contacts> {
    let faces: Vec<_> = meshes
        .par_iter()
        .map(|mesh| MeshFaces { vertices: &mesh.vertices, triangles: &mesh.triangles, bounds: mesh.bounds() })
        .collect();
    let touching = TouchingInstances {
        instances,
        meshes: &faces,
        roles: terrains.iter().zip(&faces).map(|(terrain, mesh)| role(terrain, &mesh.bounds)).collect(),
        gaps: terrains
            .iter()
            .map(|terrain| terrain.ground.as_ref().map_or(0.0, |ground| ground.drape_gap))
            .collect(),
    };
    let pairs = touching.pairs();
    let mut contacts = vec![Contacts::default(); meshes.len()];
    let mut is_placed = vec![false; meshes.len()];
    for mesh in instances.iter().map(|instance| instance.mesh as usize) {
        // A single copy says nothing of where later ones will go.
        contacts[mesh].is_scattered = is_placed[mesh] && terrains[mesh].ground.is_some();
        is_placed[mesh] = true;
    }
    for instance in pairs.iter().flat_map(|pair| [pair.larger, pair.smaller]) {
        contacts[instances[instance as usize].mesh as usize].is_scattered = false;
    }

    let pairs = without_many_copies(pairs, instances);
    for of_pair in touching.examine(&pairs, |larger, smaller| drapes_of_pair(larger, smaller, terrains)) {
        for DrapedTriangles { mesh, triangles } in of_pair {
            contacts[mesh].draped.extend(triangles);
        }
    }
    contacts
}

/// A tile and its road may be repeated all over a scene, and would give the same triangles each time.
fn without_many_copies(mut pairs: Vec<Pair>, instances: &[Instance]) -> Vec<Pair> {
    let mut copies_of_meshes: HashMap<[u32; 2], HashSet<u32>> = HashMap::new();
    pairs.retain(|pair| {
        let meshes = [pair.larger, pair.smaller].map(|number| instances[number as usize].mesh);
        let copies = copies_of_meshes.entry(meshes).or_default();
        if copies.len() < MAX_COPIES {
            copies.insert(pair.larger);
        }
        copies.contains(&pair.larger)
    });
    pairs
}

/// Houses and trees only stand on the ground, and there may be millions.
fn role(terrain: &Terrain, bounds: &Bounds) -> Role {
    let size = bounds.half_size();
    let is_low = size.min_element() <= MAX_LOW_HEIGHT * size.max_element();
    if terrain.ground.is_some() {
        Role::Sought
    } else if terrain.relief.lies_flat() || is_low {
        Role::Partner
    } else {
        Role::Ignored
    }
}

struct DrapedTriangles {
    mesh: usize,
    triangles: Vec<u32>,
}

fn drapes_of_pair(larger: &Placed, smaller: &Placed, terrains: &[Terrain]) -> Option<[DrapedTriangles; 2]> {
    let is_ground = |placed: &Placed, triangle: u32| {
        terrains[placed.mesh].ground.as_ref().is_some_and(|ground| ground.has_triangle[triangle as usize])
    };
    let gap = larger.gap.max(smaller.gap);
    let mut draped =
        [larger, smaller].map(|placed| DrapedTriangles { mesh: placed.mesh, triangles: Vec::new() });
    let [of_larger, of_smaller] = &mut draped;
    for face in larger.faces_near(smaller, gap) {
        smaller.index.search(&face, Some(smaller.placement), drape_search(gap), |overlap| {
            if is_ground(larger, face.index) || is_ground(smaller, overlap.other.index) {
                of_larger.triangles.push(face.index);
                of_smaller.triangles.push(overlap.other.index);
            }
            ControlFlow::Continue(())
        });
    }
    for DrapedTriangles { triangles, .. } in [&mut *of_larger, of_smaller] {
        triangles.sort_unstable();
        triangles.dedup();
    }
    (!of_larger.triangles.is_empty()).then_some(draped)
}
