//! Decals within one mesh.

use super::contest::{Contact, Contest, Contestant, coplanar_search};
use super::layers::assign_layers;
use super::patches::Patches;
use crate::geometry::indexed_mesh::IndexedMesh;
use crate::geometry::overlap::FaceIndex;
use crate::geometry::topology::{Parts, islands};
use crate::geometry::triangle::TriangleFlags;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::ops::ControlFlow;

/// A triangle in a heap of copies is compared with this many.
const MAX_CONTACTS_OF_TRIANGLE: usize = 8;
/// Fewer triangles than this are not worth a second thread.
const MIN_PARALLEL_TRIANGLES: usize = 1024;

struct Touch {
    triangles: [u32; 2],
    contact: Contact,
}

/// Sets the decal layer in the flags of each triangle.
pub(in crate::geometry) fn layer_triangles(mesh: &mut IndexedMesh, parts: &Parts) {
    // One seamless surface has no decals, and most terrain is one.
    if islands(mesh).iter().all(|&island| island == 0) {
        return;
    }
    let touches = find_touches(mesh);
    if touches.is_empty() {
        return;
    }
    let involved = triangles_of_touching_parts(&touches, parts);
    let triangles: Vec<_> = involved.iter().map(|&index| mesh.triangles[index as usize]).collect();
    let patches = Patches::of(&mesh.vertices, &triangles);
    let contestant = |index_in_mesh: u32| {
        let index = involved.partition_point(|&other| other < index_in_mesh);
        Contestant {
            number: patches.patch_of[index],
            size: patches.size_at(index as u32),
            flags: triangles[index].flags,
        }
    };
    let contest = |touch: &Touch| {
        let [first, second] = touch.triangles.map(contestant);
        (first.number != second.number).then(|| Contest::between(&first, &second, touch.contact))
    };
    let contests = touches.iter().filter_map(contest).collect();
    let layers = assign_layers(triangles.len(), contests, TriangleFlags::MAX_DECAL_LAYER, |_| 0);
    for (&index, &patch) in involved.iter().zip(&patches.patch_of) {
        let flags = &mut mesh.triangles[index as usize].flags;
        *flags = flags.with_decal_layer(layers[patch as usize]);
    }
}

/// In order. In a tile of a town, these are a few houses among hundreds.
fn triangles_of_touching_parts(touches: &[Touch], parts: &Parts) -> Vec<u32> {
    let touching = touches.iter().flat_map(|touch| touch.triangles);
    let touching: FxHashSet<u32> = touching.map(|index| parts.part_of[index as usize]).collect();
    let all = parts.part_of.iter().zip(0..);
    all.filter(|(part, _)| touching.contains(part)).map(|(_, index)| index).collect()
}

fn find_touches(mesh: &IndexedMesh) -> Vec<Touch> {
    let index = FaceIndex::new(&mesh.vertices, &mesh.triangles);
    let triangles = index.neighbours_in_turn().into_par_iter().with_min_len(MIN_PARALLEL_TRIANGLES);
    triangles.flat_map_iter(|triangle| touches_of(triangle, &index)).collect()
}

/// Each pair is found from its smaller face, which has fewer others to look through.
fn touches_of(triangle: u32, index: &FaceIndex) -> Vec<Touch> {
    let mut touches = Vec::new();
    let Some(face) = index.face(triangle, None) else { return touches };
    index.search(&face, None, coplanar_search(&face, f32::MAX), |overlap| {
        let other = &overlap.other;
        let other_is_larger = (other.area, other.index) > (face.area, face.index);
        if other_is_larger && let Some(contact) = Contact::between(&face, &overlap) {
            touches.push(Touch { triangles: [face.index, other.index], contact });
        }
        if touches.len() < MAX_CONTACTS_OF_TRIANGLE {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    touches
}
