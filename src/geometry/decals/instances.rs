//! Decals between instances: a road on the ground, a poster on a wall.

use super::contest::{Contact, Contest, Contestant, NEAR_GAP, coplanar_search};
use super::layers::assign_layers;
use super::patches::{PatchSize, Patches};
use crate::geometry::cluster::CLUSTER_TRIANGLES;
use crate::geometry::in_turn::map_in_turn;
use crate::geometry::overlap::{Face, Indexed, Placed, Role, TouchingInstances};
use crate::geometry::pieces::ScenePieces;
use crate::geometry::terrain::Relief;
use crate::geometry::triangle::{area, perimeter};
use glam::Vec3;
use rayon::prelude::*;
use std::ops::ControlFlow;

const MAX_INSTANCE_LAYER: u8 = 15;
/// Small planar meshes, and meshes with one instance, are compared with all that they touch. So are the others,
/// while their copies have at most this many triangles. Comparing every house of a city with its neighbours
/// would take many times as long as the rest of loading.
const MAX_COPIED_TRIANGLES: usize = 500_000;
/// Two instances are compared by this many of the largest faces where they touch.
const MAX_FACES_OF_PAIR: usize = 2048;

/// A triangle of an instance, and how much the instance stretches it.
#[derive(Clone, Copy)]
struct Side {
    instance: u32,
    piece: usize,
    /// Its number in its mesh.
    triangle: u32,
    area_scale: f32,
    length_scale: f32,
}

struct Touch {
    sides: [Side; 2],
    contact: Contact,
}

/// The instances that need a layer, in order, with their layers. `top_layers` has the highest within each piece.
pub(in crate::geometry) fn layer_instances(pieces: &ScenePieces, top_layers: &[u8]) -> Vec<(u32, u8)> {
    if pieces.instances.len() < 2 {
        return Vec::new();
    }
    let all_pieces = || (0..pieces.list.len()).into_par_iter();
    let is_planar: Vec<bool> = all_pieces().map(|piece| is_planar(pieces, piece)).collect();
    let touching = TouchingInstances {
        pieces,
        roles: roles(pieces, &is_planar),
        gaps: pieces.list.iter().map(|piece| NEAR_GAP * piece.bounds.half_size().length()).collect(),
    };
    let planes: Vec<_> =
        all_pieces().map(|piece| is_planar[piece].then(|| only_plane(pieces, piece))?).collect();
    let touches = touching.examine(touching.pairs(), |larger, smaller, faces| {
        let misses_plane =
            planes[larger.piece].is_some_and(|plane| !may_touch_plane(larger, plane, smaller, faces));
        if misses_plane { None } else { first_touch(larger, smaller, faces) }
    });
    if touches.is_empty() {
        return Vec::new();
    }

    // A winner must also be above the decals that the loser has of its own.
    let top_layer = |instance: u32| {
        let own_pieces = pieces.of_meshes[pieces.instances[instance as usize].mesh as usize].clone();
        own_pieces.map(|piece| top_layers[piece as usize]).max().unwrap_or(0)
    };
    let layers =
        assign_layers(pieces.instances.len(), judge(&touches, pieces), MAX_INSTANCE_LAYER, top_layer);
    (0..).zip(layers).filter(|&(_, layer)| layer > 0).collect()
}

fn is_planar(pieces: &ScenePieces, piece: usize) -> bool {
    let source = pieces.source_of(piece);
    let numbers = pieces.list[piece].numbers(source);
    Relief::of(numbers.iter().map(|&number| source.positions(number))).is_planar()
}

/// Which pieces are sought: the cheapest first, up to [`MAX_COPIED_TRIANGLES`].
fn roles(pieces: &ScenePieces, is_planar: &[bool]) -> Vec<Role> {
    let mut uses = vec![0usize; pieces.of_meshes.len()];
    for instance in pieces.instances {
        uses[instance.mesh as usize] += 1;
    }
    let cost = |&index: &usize| {
        let piece = &pieces.list[index];
        let is_plain_decal = is_planar[index] && piece.triangle_count <= CLUSTER_TRIANGLES;
        if is_plain_decal { 0 } else { uses[piece.mesh as usize].saturating_sub(1) * piece.triangle_count }
    };
    let mut cheapest_first: Vec<usize> = (0..pieces.list.len()).collect();
    cheapest_first.sort_by_key(cost);
    let mut roles = vec![Role::Partner; pieces.list.len()];
    let mut spent = 0;
    for piece in cheapest_first {
        spent += cost(&piece);
        if spent <= MAX_COPIED_TRIANGLES {
            roles[piece] = Role::Sought;
        }
    }
    roles
}

/// If all faces lie in one plane and look one way, the number of the largest.
fn only_plane(pieces: &ScenePieces, piece: usize) -> Option<u32> {
    let source = pieces.source_of(piece);
    let numbers = pieces.list[piece].numbers(source);
    let face = |&number: &u32| Face::new(number, source.flags(number), source.positions(number), None);
    let faces = || numbers.iter().filter_map(face);
    let largest = faces().max_by(|a, b| a.area.total_cmp(&b.area))?;
    let is_in_plane = |face: Face| {
        let height = |corner: &Vec3| largest.normal.dot(corner - largest.corners[0]).abs();
        let is_alike =
            face.normal.dot(largest.normal) > 0.0 && face.is_double_sided() == largest.is_double_sided();
        is_alike && face.corners.iter().all(|corner| height(corner) <= largest.plane_rounding())
    };
    faces().all(is_in_plane).then_some(largest.index)
}

/// One test that settles most houses on flat ground, however many triangles that has.
fn may_touch_plane(flat: &Placed, triangle: u32, other: &Placed, others: &Indexed) -> bool {
    let Some(face) = flat.face(triangle) else { return false };
    let search = coplanar_search(&face, other.bounds.half_size().length());
    others.index.may_touch_plane(&face, other.placement, search)
}

/// An instance has only one layer, so one pair of faces decides.
fn first_touch(larger: &Placed, smaller: &Placed, of_smaller: &Indexed) -> Option<Touch> {
    let mut faces = larger.faces_near(smaller, smaller.gap);
    let larger_first = |a: &Face, b: &Face| b.area.total_cmp(&a.area);
    if faces.len() > MAX_FACES_OF_PAIR {
        faces.select_nth_unstable_by(MAX_FACES_OF_PAIR, larger_first);
        faces.truncate(MAX_FACES_OF_PAIR);
    }
    faces.sort_unstable_by(larger_first);

    let size = smaller.bounds.half_size().length();
    faces.iter().find_map(|face| {
        let mut touch = None;
        of_smaller.index.search(face, Some(smaller.placement), coplanar_search(face, size), |overlap| {
            let Some(contact) = Contact::between(face, &overlap) else { return ControlFlow::Continue(()) };
            let other = Face { index: of_smaller.numbers[overlap.other.index as usize], ..overlap.other };
            touch = Some(Touch { sides: [side(larger, face), side(smaller, &other)], contact });
            ControlFlow::Break(())
        });
        touch
    })
}

fn side(placed: &Placed, face: &Face) -> Side {
    let in_mesh = placed.source.positions(face.index);
    Side {
        instance: placed.instance,
        piece: placed.piece,
        triangle: face.index,
        area_scale: face.area / area(in_mesh),
        length_scale: perimeter(face.corners) / perimeter(in_mesh),
    }
}

fn judge(touches: &[Touch], pieces: &ScenePieces) -> Vec<Contest> {
    let mut touched: Vec<(usize, u32)> =
        touches.iter().flat_map(|touch| touch.sides).map(|side| (side.piece, side.triangle)).collect();
    touched.par_sort_unstable();
    touched.dedup();
    let of_pieces: Vec<_> = touched.chunk_by(|(a, _), (b, _)| a == b).collect();
    let sizes = map_in_turn(of_pieces.len(), |index| patch_sizes(of_pieces[index], pieces)).concat();

    let contestant = |side: Side| {
        let in_mesh = sizes[touched.partition_point(|&other| other < (side.piece, side.triangle))];
        Contestant {
            number: side.instance,
            size: PatchSize {
                area: in_mesh.area * side.area_scale,
                perimeter: in_mesh.perimeter * side.length_scale,
            },
            flags: pieces.source_of(side.piece).flags(side.triangle),
        }
    };
    let contest = |touch: &Touch| {
        let [first, second] = touch.sides.map(contestant);
        Contest::between(&first, &second, touch.contact)
    };
    touches.par_iter().map(contest).collect()
}

/// Of the patches that some triangles are in. Each is named by a piece, the same for all, and its number in the mesh.
fn patch_sizes(triangles: &[(usize, u32)], pieces: &ScenePieces) -> Vec<PatchSize> {
    let (piece, _) = triangles[0];
    let (mesh, numbers) = pieces.flatten_positions(piece);
    let patches = Patches::of(&mesh.vertices, &mesh.triangles);
    let index_of = |number: u32| numbers.partition_point(|&other| other < number) as u32;
    triangles.iter().map(|&(_, number)| patches.size_at(index_of(number))).collect()
}
