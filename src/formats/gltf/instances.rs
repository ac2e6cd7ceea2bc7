//! Places the meshes. Transforms are composed in `f64` and rounded once, relative to the scene's origin.

use super::accessor::Accessor;
use super::data::Data;
use super::meshes::Anchor;
use super::nodes::{Placement, compose};
use super::schema::{Document, Node};
use super::{Checked, Within, label, limits};
use crate::scene::{Instance, MAX_INSTANCES};
use glam::{Affine3, DAffine3, DVec3, DVec4};
use rayon::prelude::*;

/// A scene whose middle is within this many metres of zero keeps zero as its origin.
const NEAR_ZERO: f64 = 1000.0;

/// Instances that are worth handing to another thread.
const BATCH: usize = 4096;

/// Refuses too many instances before any is read.
pub fn check_count(document: &Document, placements: &[Placement]) -> Checked<()> {
    let counts = placements.iter().map(|placement| count(document, &document.nodes[placement.node]) as u64);
    let total = limits::total(counts);
    limits::check_count(total, MAX_INSTANCES as u64, "instances")?;
    limits::check_bytes(total * size_of::<Instance>() as u64, u64::MAX, "the instances")
}

fn count(document: &Document, node: &Node) -> usize {
    let first = node.extensions.instancing.as_ref().and_then(|of| of.attributes.values().next());
    first.and_then(|index| document.accessors.get(index.0)).map_or(1, |accessor| accessor.count.0)
}

/// The instances of one node.
struct Group<'a> {
    placement: &'a Placement,
    anchor: &'a Anchor,
    count: usize,
    /// Translation, rotation and scale, where the node has `EXT_mesh_gpu_instancing`.
    attributes: Option<Box<[Option<Accessor<'a>>; 3]>>,
}

impl<'a> Group<'a> {
    fn new(data: &'a Data, placement: &'a Placement, anchor: &'a Anchor) -> Checked<Self> {
        let node = &data.document.nodes[placement.node];
        let count = count(data.document, node);
        let mut group = Self { placement, anchor, count, attributes: None };
        if let Some(instancing) = &node.extensions.instancing {
            let read = |name: &str, width: usize| {
                let accessor = |&index| data.accessor(index)?.shaped(count, &[width]);
                instancing
                    .attributes
                    .get(name)
                    .map(accessor)
                    .transpose()
                    .within(|| format!("instance {name}"))
            };
            group.attributes =
                Some(Box::new([read("TRANSLATION", 3)?, read("ROTATION", 4)?, read("SCALE", 3)?]));
        }
        Ok(group)
    }

    #[inline]
    fn world_from_mesh(&self, index: usize) -> DAffine3 {
        // A skinned mesh follows its joints, not its node.
        let mut transform =
            if self.anchor.skinned { DAffine3::IDENTITY } else { self.placement.world_from_node };
        if let Some([translation, rotation, scale]) = self.attributes.as_deref() {
            transform *= compose(
                translation.map_or(DVec3::ZERO, |all| all.get(index).map(f64::from).into()),
                rotation.map_or(DVec4::W, |all| all.get(index).map(f64::from).into()),
                scale.map_or(DVec3::ONE, |all| all.get(index).map(f64::from).into()),
            );
        }
        transform.translation = transform.transform_point3(self.anchor.shift);
        transform
    }

    /// The lowest and highest corner of a box around the instances. Refuses those that are out of range.
    fn bounds(&self) -> Checked<[DVec3; 2]> {
        let (center, half_size) =
            (self.anchor.bounds.center().as_dvec3(), self.anchor.bounds.half_size().as_dvec3());
        let bounds = |index| {
            let transform = self.world_from_mesh(index);
            let (middle, stretch) = (transform.transform_point3(center), transform.matrix3.abs());
            let reach = stretch * half_size;
            let largest = middle.abs() + reach + stretch * DVec3::ONE;
            if largest.cmple(DVec3::splat(limits::COORDINATE.into())).all() {
                return Ok([middle - reach, middle + reach]);
            }
            let which = self.attributes.as_ref().map_or("its".into(), |_| format!("instance {index}'s"));
            Err(format!("{which} transform is NaN, infinite or reaches past {:e}", limits::COORDINATE))
        };
        (0..self.count).into_par_iter().with_min_len(BATCH).map(bounds).try_reduce(|| NOWHERE, union)
    }
}

const NOWHERE: [DVec3; 2] = [DVec3::INFINITY, DVec3::NEG_INFINITY];

fn union(a: [DVec3; 2], b: [DVec3; 2]) -> Checked<[DVec3; 2]> {
    Ok([a[0].min(b[0]), a[1].max(b[1])])
}

/// The instances in the scene's order, and their origin. `anchors` has one entry for each shape.
///
/// Each transform is computed twice, for the bounds and then for good, which is cheaper than keeping it.
pub fn place(
    data: &Data,
    placements: &[Placement],
    anchors: &[Option<Anchor>],
) -> Checked<(Vec<Instance>, DVec3)> {
    let part =
        |placement: &Placement| label("node", placement.node, &data.document.nodes[placement.node].name);
    let groups = placements
        .iter()
        .filter_map(|at| Some(Group::new(data, at, anchors[at.shape].as_ref()?).within(|| part(at))))
        .collect::<Checked<Vec<_>>>()?;

    let bounds = groups.par_iter().map(|group| group.bounds().within(|| part(group.placement)));
    let [low, high] = bounds.try_reduce(|| NOWHERE, union)?;
    let middle = (low + high) / 2.0;
    let origin = if middle.length() > NEAR_ZERO { middle.round() } else { DVec3::ZERO };

    let mut instances = Vec::with_capacity(groups.iter().map(|group| group.count).sum());
    for group in &groups {
        let instance = |index| {
            let mut transform = group.world_from_mesh(index);
            transform.translation -= origin;
            let scene_from_mesh: Affine3 = transform.as_affine3();
            Instance { scene_from_mesh, mesh: group.anchor.mesh }
        };
        if group.count < BATCH {
            instances.extend((0..group.count).map(instance));
        } else {
            instances.par_extend((0..group.count).into_par_iter().with_min_len(BATCH).map(instance));
        }
    }
    Ok((instances, origin))
}
