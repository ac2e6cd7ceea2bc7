//! Finds the instances whose boxes touch.

use super::box_tree::{BoxTree, boxes_meet};
use super::face::{Face, ROUNDING};
use super::face_index::FaceIndex;
use crate::geometry::triangle::Triangle;
use crate::geometry::vertex::Vertex;
use crate::scene::{Bounds, Instance};
use glam::{Affine3, Mat3, Vec3};
use rayon::prelude::*;
use std::ops::ControlFlow;

/// An instance in a heap is paired with this many others.
const MAX_PAIRS_OF_INSTANCE: usize = 32;

/// A mesh at full detail.
#[derive(Clone, Copy)]
pub(in crate::geometry) struct MeshFaces<'a> {
    pub vertices: &'a [Vertex],
    pub triangles: &'a [Triangle],
    pub bounds: Bounds,
}

/// What part the instances of a mesh take in a search. A pair needs at least one that is sought.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::geometry) enum Role {
    Ignored,
    Partner,
    Sought,
}

pub(in crate::geometry) struct TouchingInstances<'a> {
    pub instances: &'a [Instance],
    pub meshes: &'a [MeshFaces<'a>],
    /// For each mesh.
    pub roles: Vec<Role>,
    /// For each mesh, how far off its faces another may be, in its own units.
    pub gaps: Vec<f32>,
}

/// Two instances, by the size of their boxes.
#[derive(Clone, Copy)]
pub(in crate::geometry) struct Pair {
    pub larger: u32,
    pub smaller: u32,
}

/// One instance of a pair.
pub(in crate::geometry) struct Placed<'a> {
    pub instance: u32,
    pub mesh: usize,
    pub placement: &'a Affine3,
    pub bounds: Bounds,
    /// Its mesh's gap, in the scene's units, and its rounding.
    pub gap: f32,
    pub index: &'a FaceIndex<'a>,
}

impl Placed<'_> {
    /// Its faces that may come within `gap` of the other.
    pub fn faces_near(&self, other: &Self, gap: f32) -> Vec<Face> {
        let region = other.bounds.grown(gap);
        let mut faces = Vec::new();
        self.index.faces_in(&region, self.placement, |face| faces.push(face));
        faces
    }
}

impl TouchingInstances<'_> {
    /// What `examine` finds in each pair, which it gets as the larger and the smaller.
    pub fn examine<T: Send>(
        &self,
        pairs: &[Pair],
        examine: impl Fn(&Placed, &Placed) -> Option<T> + Sync,
    ) -> Vec<T> {
        let indices = self.index_meshes_of(pairs);
        let placed = |number: u32| {
            let instance = &self.instances[number as usize];
            let mesh = instance.mesh as usize;
            let Extent { bounds, gap, .. } = self.extent(number);
            Some(Placed {
                instance: number,
                mesh,
                placement: &instance.scene_from_mesh,
                bounds,
                gap,
                index: indices[mesh].as_ref()?,
            })
        };
        pairs.par_iter().filter_map(|pair| examine(&placed(pair.larger)?, &placed(pair.smaller)?)).collect()
    }

    /// Only sought instances go into a tree, so a million houses on one ground cost a test each.
    pub fn pairs(&self) -> Vec<Pair> {
        if !self.roles.contains(&Role::Sought) {
            return Vec::new();
        }
        let numbers = || {
            (0..self.instances.len() as u32)
                .into_par_iter()
                .filter(|&number| self.role(number) != Role::Ignored)
        };
        let sought = numbers().filter(|&number| self.role(number) == Role::Sought);
        let sought: Vec<Extent> = sought.map(|number| self.extent(number)).collect();
        let centers = sought.iter().map(|extent| extent.bounds.center()).zip(0..).collect();
        let tree = BoxTree::new(centers, |index| sought[index as usize].reach());
        let add_pairs = |mut pairs, number| {
            self.add_pairs_of(number, &sought, &tree, &mut pairs);
            pairs
        };
        numbers().fold(Vec::new, add_pairs).collect::<Vec<_>>().concat()
    }

    fn add_pairs_of(&self, number: u32, sought: &[Extent], tree: &BoxTree, pairs: &mut Vec<Pair>) {
        let own = self.extent(number);
        let reach = own.reach();
        let is_sought = self.role(number) == Role::Sought;
        let max_length = pairs.len() + MAX_PAIRS_OF_INSTANCE;
        let _ = tree.search(
            |node| boxes_meet(node, &reach),
            |index| {
                let other = &sought[index as usize];
                if !boxes_meet(&reach, &other.reach()) || !share_an_area(&own.bounds, &other.bounds) {
                    return ControlFlow::Continue(());
                }
                if other.is_larger_than(&own) {
                    pairs.push(Pair { larger: other.instance, smaller: number });
                } else if !is_sought {
                    // Otherwise the smaller one finds this one too, and reports the pair.
                    pairs.push(Pair { larger: number, smaller: other.instance });
                }
                if pairs.len() < max_length { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
    }

    fn index_meshes_of(&self, pairs: &[Pair]) -> Vec<Option<FaceIndex<'_>>> {
        let mut is_needed = vec![false; self.meshes.len()];
        for number in pairs.iter().flat_map(|pair| [pair.larger, pair.smaller]) {
            is_needed[self.instances[number as usize].mesh as usize] = true;
        }
        let meshes = self.meshes.par_iter().zip(is_needed);
        meshes
            .map(|(mesh, is_needed)| is_needed.then(|| FaceIndex::new(mesh.vertices, mesh.triangles)))
            .collect()
    }

    fn role(&self, number: u32) -> Role {
        let mesh = self.instances[number as usize].mesh as usize;
        if self.meshes[mesh].triangles.is_empty() { Role::Ignored } else { self.roles[mesh] }
    }

    fn extent(&self, number: u32) -> Extent {
        let Instance { scene_from_mesh, mesh } = &self.instances[number as usize];
        let Mat3 { x_axis, y_axis, z_axis } = scene_from_mesh.matrix3;
        let squared_scale = x_axis.length_squared().max(y_axis.length_squared()).max(z_axis.length_squared());
        let bounds = self.meshes[*mesh as usize].bounds.transformed(scene_from_mesh);
        let gap = self.gaps[*mesh as usize] * squared_scale.sqrt() + rounding(&bounds);
        Extent { instance: number, bounds, gap }
    }
}

/// Where an instance is.
struct Extent {
    instance: u32,
    bounds: Bounds,
    gap: f32,
}

impl Extent {
    fn reach(&self) -> Bounds {
        self.bounds.grown(self.gap)
    }

    fn is_larger_than(&self, other: &Self) -> bool {
        let size = |extent: &Self| (extent.bounds.max - extent.bounds.min).length_squared();
        (size(self), self.instance) > (size(other), other.instance)
    }
}

fn rounding(bounds: &Bounds) -> f32 {
    bounds.min.abs().max(bounds.max.abs()).max_element() * ROUNDING
}

/// False for flat tiles that lie side by side: their boxes share only a line.
fn share_an_area(a: &Bounds, b: &Bounds) -> bool {
    let shared = a.max.min(b.max) - a.min.max(b.min);
    let is_long = shared.cmpgt(Vec3::splat(rounding(a).min(rounding(b))));
    is_long.bitmask().count_ones() >= 2
}
