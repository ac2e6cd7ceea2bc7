//! Decals within one mesh.

use super::contest::{Contact, Contest, Contestant, coplanar_search};
use super::layers::assign_layers;
use super::patches::Patches;
use crate::geometry::indexed_mesh::IndexedMesh;
use crate::geometry::overlap::FaceIndex;
use crate::geometry::topology::islands;
use crate::geometry::triangle::TriangleFlags;
use rayon::prelude::*;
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
pub(in crate::geometry) fn layer_triangles(mesh: &mut IndexedMesh) {
    // One seamless surface has no decals, and most terrain is one.
    if islands(mesh).iter().all(|&island| island == 0) {
        return;
    }
    let touches = find_touches(mesh);
    if touches.is_empty() {
        return;
    }
    let patches = Patches::of(&mesh.vertices, &mesh.triangles);
    let contestant = |triangle: u32| Contestant {
        number: patches.patch_of[triangle as usize],
        size: patches.size_at(triangle),
        flags: mesh.triangles[triangle as usize].flags,
    };
    let contest = |touch: &Touch| {
        let [first, second] = touch.triangles.map(contestant);
        (first.number != second.number).then(|| Contest::between(&first, &second, touch.contact))
    };
    let contests = touches.iter().filter_map(contest).collect();
    let layers = assign_layers(mesh.triangles.len(), contests, TriangleFlags::MAX_DECAL_LAYER, |_| 0);
    for (triangle, &patch) in mesh.triangles.iter_mut().zip(&patches.patch_of) {
        triangle.flags = triangle.flags.with_decal_layer(layers[patch as usize]);
    }
}

fn find_touches(mesh: &IndexedMesh) -> Vec<Touch> {
    let index = FaceIndex::new(&mesh.vertices, &mesh.triangles);
    let triangles = (0..mesh.triangles.len() as u32).into_par_iter().with_min_len(MIN_PARALLEL_TRIANGLES);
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
