//! Decals between instances: a road on the ground, a poster on a wall.

use super::contest::{Contact, Contest, Contestant, NEAR_GAP, coplanar_search};
use super::layers::assign_layers;
use super::patches::{PatchSize, Patches};
use crate::geometry::cluster::CLUSTER_TRIANGLES;
use crate::geometry::overlap::{Face, MeshFaces, Placed, Role, TouchingInstances};
use crate::geometry::triangle::{area, perimeter};
use crate::scene::Instance;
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
    triangle: u32,
    area_scale: f32,
    length_scale: f32,
}

struct Touch {
    sides: [Side; 2],
    contact: Contact,
}

/// The instances that need a layer, in order, with their layers.
pub(in crate::geometry) fn layer_instances(
    instances: &[Instance],
    meshes: &[MeshFaces],
    is_planar: impl Fn(usize) -> bool,
) -> Vec<(u32, u8)> {
    let touching = TouchingInstances {
        instances,
        meshes,
        roles: roles(instances, meshes, &is_planar),
        gaps: meshes.iter().map(|mesh| NEAR_GAP * mesh.bounds.half_size().length()).collect(),
    };
    let planes: Vec<_> =
        (0..meshes.len()).map(|mesh| is_planar(mesh).then(|| only_plane(&meshes[mesh])).flatten()).collect();
    let touches = touching.examine(&touching.pairs(), |larger, smaller| {
        let misses_plane = planes[larger.mesh].is_some_and(|plane| !may_touch_plane(larger, plane, smaller));
        if misses_plane { None } else { first_touch(larger, smaller, meshes) }
    });
    if touches.is_empty() {
        return Vec::new();
    }

    let mesh_of = |instance: u32| instances[instance as usize].mesh as usize;
    let contests = judge(&touches, meshes, mesh_of);
    // A winner must also be above the decals that the loser has of its own.
    let top_layer =
        |mesh: &MeshFaces| mesh.triangles.iter().map(|triangle| triangle.flags.decal_layer()).max();
    let top_layers: Vec<u8> = meshes.par_iter().map(|mesh| top_layer(mesh).unwrap_or(0)).collect();
    let layers =
        assign_layers(instances.len(), contests, MAX_INSTANCE_LAYER, |loser| top_layers[mesh_of(loser)]);
    (0..).zip(layers).filter(|&(_, layer)| layer > 0).collect()
}

/// Which meshes are sought: the cheapest first, up to [`MAX_COPIED_TRIANGLES`].
fn roles(instances: &[Instance], meshes: &[MeshFaces], is_planar: impl Fn(usize) -> bool) -> Vec<Role> {
    let mut uses = vec![0usize; meshes.len()];
    for instance in instances {
        uses[instance.mesh as usize] += 1;
    }
    let cost = |&mesh: &usize| {
        let triangle_count = meshes[mesh].triangles.len();
        let is_plain_decal = is_planar(mesh) && triangle_count <= CLUSTER_TRIANGLES;
        if is_plain_decal { 0 } else { uses[mesh].saturating_sub(1) * triangle_count }
    };
    let mut cheapest_first: Vec<usize> = (0..meshes.len()).collect();
    cheapest_first.sort_by_key(cost);
    let mut roles = vec![Role::Partner; meshes.len()];
    let mut spent = 0;
    for mesh in cheapest_first {
        spent += cost(&mesh);
        if spent <= MAX_COPIED_TRIANGLES {
            roles[mesh] = Role::Sought;
        }
    }
    roles
}

/// If all faces lie in one plane and look one way, the largest of them.
fn only_plane(mesh: &MeshFaces) -> Option<u32> {
    let faces = || {
        mesh.triangles
            .iter()
            .zip(0..)
            .filter_map(|(triangle, index)| Face::new(index, triangle, mesh.vertices, None))
    };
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
fn may_touch_plane(flat: &Placed, triangle: u32, other: &Placed) -> bool {
    let Some(face) = flat.index.face(triangle, Some(flat.placement)) else { return false };
    let search = coplanar_search(&face, other.bounds.half_size().length());
    other.index.may_touch_plane(&face, other.placement, search)
}

/// An instance has only one layer, so one pair of faces decides.
fn first_touch(larger: &Placed, smaller: &Placed, meshes: &[MeshFaces]) -> Option<Touch> {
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
        smaller.index.search(face, Some(smaller.placement), coplanar_search(face, size), |overlap| {
            let Some(contact) = Contact::between(face, &overlap) else { return ControlFlow::Continue(()) };
            touch = Some(Touch {
                sides: [side(larger, face, meshes), side(smaller, &overlap.other, meshes)],
                contact,
            });
            ControlFlow::Break(())
        });
        touch
    })
}

fn side(placed: &Placed, face: &Face, meshes: &[MeshFaces]) -> Side {
    let mesh = &meshes[placed.mesh];
    let in_mesh = mesh.triangles[face.index as usize].positions(mesh.vertices);
    Side {
        instance: placed.instance,
        triangle: face.index,
        area_scale: face.area / area(in_mesh),
        length_scale: perimeter(face.corners) / perimeter(in_mesh),
    }
}

fn judge(touches: &[Touch], meshes: &[MeshFaces], mesh_of: impl Fn(u32) -> usize + Sync) -> Vec<Contest> {
    let mut is_touched = vec![false; meshes.len()];
    for side in touches.iter().flat_map(|touch| &touch.sides) {
        is_touched[mesh_of(side.instance)] = true;
    }
    let patches_of = |(mesh, is_touched): (&MeshFaces, bool)| {
        is_touched.then(|| Patches::of(mesh.vertices, mesh.triangles))
    };
    let patches: Vec<_> = meshes.par_iter().zip(is_touched).map(patches_of).collect();

    let contestant = |side: Side| {
        let mesh = mesh_of(side.instance);
        let in_mesh = patches[mesh].as_ref()?.size_at(side.triangle);
        Some(Contestant {
            number: side.instance,
            size: PatchSize {
                area: in_mesh.area * side.area_scale,
                perimeter: in_mesh.perimeter * side.length_scale,
            },
            flags: meshes[mesh].triangles[side.triangle as usize].flags,
        })
    };
    let contest = |touch: &Touch| {
        let [first, second] = touch.sides;
        Some(Contest::between(&contestant(first)?, &contestant(second)?, touch.contact))
    };
    touches.par_iter().filter_map(contest).collect()
}
