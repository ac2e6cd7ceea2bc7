//! Finds where a surface lies just above uneven ground, as a road does.
//!
//! The gap is a few centimetres, and from afar a pixel is a metre. Simplifying either of the two by a pixel would
//! push the ground through the road, so both keep their triangles there. The rest of the ground is simplified.

use crate::geometry::in_turn::map_in_turn;
use crate::geometry::indexed_mesh::IndexedMesh;
use crate::geometry::overlap::{FaceIndex, Indexed, Pair, Placed, Role, Search, TouchingInstances};
use crate::geometry::pieces::ScenePieces;
use crate::geometry::terrain::{Laying, Terrain};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

/// The cosine of the widest angle between a face and the ground that it is draped on: 30 degrees.
const MIN_COSINE: f32 = 0.866;
const MAX_TESTS: usize = 8192;
/// What lies on a mesh is looked for on this many of its copies, which stand for the others.
const MAX_COPIES: usize = 256;

fn drape_search(max_gap: f32) -> Search {
    Search { max_gap, min_cosine: MIN_COSINE, max_tests: MAX_TESTS }
}

/// Whether two faces that lie on each other must both stay as they are.
fn are_draped(layings: [Laying; 2]) -> bool {
    layings.contains(&Laying::Ground) && !layings.contains(&Laying::Stands)
}

/// The triangles of the mesh that lie on its ground, and those of the ground beneath them.
pub(super) fn drapes_within_mesh(mesh: &IndexedMesh, terrain: &Terrain) -> Vec<u32> {
    let Some(ground) = &terrain.ground else { return Vec::new() };
    let is_ground = |triangle: u32| terrain.layings[triangle as usize] == Laying::Ground;
    let may_lie = |triangle: u32| terrain.layings[triangle as usize] != Laying::Stands;
    let surface_of = |triangle: u32| {
        (terrain.parts.part_of[triangle as usize], mesh.triangles[triangle as usize].flags.material())
    };
    // Each pair is of two surfaces, so one surface need not search. The first of the ground is usually the largest.
    let triangles = 0..mesh.triangles.len() as u32;
    let first_surface = triangles.clone().find(|&triangle| is_ground(triangle)).map(surface_of);
    let others: Vec<u32> = triangles
        .filter(|&triangle| may_lie(triangle) && Some(surface_of(triangle)) != first_surface)
        .collect();
    if others.is_empty() {
        return Vec::new();
    }

    let index = FaceIndex::new(&mesh.vertices, &mesh.triangles);
    let draped_with = |&triangle: &u32| {
        let mut draped = Vec::new();
        let Some(face) = index.face(triangle, None) else { return draped };
        index.search(&face, None, drape_search(ground.drape_gap), |overlap| {
            let other = overlap.other.index;
            let is_drape = are_draped([triangle, other].map(|index| terrain.layings[index as usize]));
            if is_drape && surface_of(other) != surface_of(triangle) {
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

/// How the instances of one piece meet others.
#[derive(Clone, Default)]
pub(in crate::geometry) struct Contacts {
    /// The numbers of its triangles that lie on another instance's ground, or are ground under another instance.
    pub draped: Vec<u32>,
    /// It is ground that is scattered, as mounds are: no copy has a neighbour to crack from, or a road to bury.
    pub is_scattered: bool,
}

/// What the search needs to know of a piece.
struct Survey {
    role: Role,
    drape_gap: f32,
    /// Runs of its triangles: the number of the first of each, and what all in it are.
    layings: Vec<(u32, Laying)>,
}

impl Survey {
    fn of(pieces: &ScenePieces, piece: usize) -> Self {
        let (mesh, numbers) = pieces.flatten_positions(piece);
        let terrain = Terrain::of(&mesh, &pieces.mesh_bounds(piece));
        let role = role(&terrain);
        let mut layings: Vec<_> = numbers.into_iter().zip(terrain.layings).collect();
        layings.dedup_by_key(|&mut (_, laying)| laying);
        layings.shrink_to_fit();
        Self { role, drape_gap: terrain.ground.map_or(0.0, |ground| ground.drape_gap), layings }
    }

    fn laying_of(&self, number: u32) -> Laying {
        let (_, laying) = self.layings[self.layings.partition_point(|&(first, _)| first <= number) - 1];
        laying
    }
}

/// One for each piece.
pub(in crate::geometry) fn drapes_between_meshes(pieces: &ScenePieces) -> Vec<Contacts> {
    let mut contacts = vec![Contacts::default(); pieces.list.len()];
    if pieces.instances.len() < 2 {
        return contacts;
    }
    let surveys = map_in_turn(pieces.list.len(), |piece| Survey::of(pieces, piece));
    let touching = TouchingInstances {
        pieces,
        roles: surveys.iter().map(|survey| survey.role).collect(),
        gaps: surveys.iter().map(|survey| survey.drape_gap).collect(),
    };
    let pairs = touching.pairs();
    let mut is_placed = vec![false; pieces.list.len()];
    for piece in (0..pieces.placement_count()).map(|number| pieces.placement(number).piece) {
        // A single copy says nothing of where later ones will go.
        contacts[piece].is_scattered = is_placed[piece] && surveys[piece].role == Role::Sought;
        is_placed[piece] = true;
    }
    for number in pairs.iter().flat_map(|pair| [pair.larger, pair.smaller]) {
        contacts[pieces.placement(number).piece].is_scattered = false;
    }

    let pairs = without_many_copies(pairs, pieces);
    for of_pair in
        touching.examine(pairs, |larger, smaller, faces| drapes_of_pair(larger, smaller, faces, &surveys))
    {
        for DrapedTriangles { piece, triangles } in of_pair {
            contacts[piece].draped.extend(triangles);
        }
    }
    contacts
}

/// A tile and its road may be repeated all over a scene, and would give the same triangles each time.
fn without_many_copies(mut pairs: Vec<Pair>, pieces: &ScenePieces) -> Vec<Pair> {
    let mut copies_of_pieces: HashMap<[usize; 2], HashSet<u32>> = HashMap::new();
    pairs.retain(|pair| {
        let both = [pair.larger, pair.smaller].map(|number| pieces.placement(number).piece);
        let copies = copies_of_pieces.entry(both).or_default();
        if copies.len() < MAX_COPIES {
            copies.insert(pair.larger);
        }
        copies.contains(&pair.larger)
    });
    pairs
}

/// Houses and trees only stand on the ground, and there may be millions.
fn role(terrain: &Terrain) -> Role {
    if terrain.ground.is_some() {
        Role::Sought
    } else if (terrain.relief.lies_flat() || terrain.is_low) && terrain.layings.contains(&Laying::Lies) {
        Role::Partner
    } else {
        Role::Ignored
    }
}

struct DrapedTriangles {
    piece: usize,
    triangles: Vec<u32>,
}

fn drapes_of_pair(
    larger: &Placed,
    smaller: &Placed,
    faces: &Indexed,
    surveys: &[Survey],
) -> Option<[DrapedTriangles; 2]> {
    let gap = larger.gap.max(smaller.gap);
    let mut draped =
        [larger, smaller].map(|placed| DrapedTriangles { piece: placed.piece, triangles: Vec::new() });
    let [of_larger, of_smaller] = &mut draped;
    for face in larger.faces_near(smaller, gap) {
        faces.index.search(&face, Some(smaller.placement), drape_search(gap), |overlap| {
            let other = faces.numbers[overlap.other.index as usize];
            if are_draped([
                surveys[larger.piece].laying_of(face.index),
                surveys[smaller.piece].laying_of(other),
            ]) {
                of_larger.triangles.push(face.index);
                of_smaller.triangles.push(other);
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
