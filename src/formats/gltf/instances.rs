//! Places the meshes. Transforms are composed in `f64` and rounded once, relative to the scene's origin.

use super::accessor::Accessor;
use super::data::Data;
use super::limits;
use super::meshes::Anchor;
use super::nodes::{Placement, compose};
use super::schema::{Attributes, Document, Node};
use crate::formats::report::{Checked, Within, label};
use crate::scene::{Instance, MAX_INSTANCES, WorldBounds, strays};
use glam::{DAffine3, DVec3, DVec4, Vec3, Vec4};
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
    let first =
        node.extensions.instancing.as_ref().and_then(|instancing| instancing.attributes.values().next());
    first.and_then(|index| document.accessors.get(index.0)).map_or(1, |accessor| accessor.count.0)
}

/// The instances of one node.
struct Group<'a> {
    placement: &'a Placement,
    anchor: &'a Anchor,
    count: usize,
    /// Boxed, as most nodes have none.
    instancing: Option<Box<Instancing<'a>>>,
}

/// The attributes of `EXT_mesh_gpu_instancing`.
struct Instancing<'a> {
    translations: Option<Accessor<'a>>,
    rotations: Option<Accessor<'a>>,
    scales: Option<Accessor<'a>>,
}

impl<'a> Instancing<'a> {
    fn new(data: &'a Data, attributes: &Attributes, count: usize) -> Checked<Self> {
        let read = |name: &str, width: usize| {
            let accessor = attributes.get(name).map(|&index| data.accessor(index)?.shaped(count, &[width]));
            accessor.transpose().within(|| format!("instance {name}"))
        };
        Ok(Self {
            translations: read("TRANSLATION", 3)?,
            rotations: read("ROTATION", 4)?,
            scales: read("SCALE", 3)?,
        })
    }

    #[inline]
    fn node_from_instance(&self, index: usize) -> DAffine3 {
        let translation = self.translations.map_or(DVec3::ZERO, |all| Vec3::from(all.get(index)).as_dvec3());
        let rotation = self.rotations.map_or(DVec4::W, |all| Vec4::from(all.get(index)).as_dvec4());
        let scale = self.scales.map_or(DVec3::ONE, |all| Vec3::from(all.get(index)).as_dvec3());
        compose(translation, rotation, scale)
    }
}

impl<'a> Group<'a> {
    fn new(data: &'a Data, placement: &'a Placement, anchor: &'a Anchor) -> Checked<Self> {
        let node = &data.document.nodes[placement.node];
        let count = count(data.document, node);
        let instancing = match &node.extensions.instancing {
            Some(source) => Some(Box::new(Instancing::new(data, &source.attributes, count)?)),
            None => None,
        };
        Ok(Self { placement, anchor, count, instancing })
    }

    fn indices(&self) -> impl IndexedParallelIterator<Item = usize> {
        (0..self.count).into_par_iter().with_min_len(BATCH)
    }

    #[inline]
    fn world_from_mesh(&self, index: usize) -> DAffine3 {
        // A skinned mesh follows its joints, not its node.
        let mut transform =
            if self.anchor.skinned { DAffine3::IDENTITY } else { self.placement.world_from_node };
        if let Some(instancing) = &self.instancing {
            transform *= instancing.node_from_instance(index);
        }
        transform.translation = transform.transform_point3(self.anchor.shift);
        transform
    }

    /// The box of one instance. Refuses one that is out of range.
    #[inline]
    fn instance_bounds(&self, index: usize) -> Checked<WorldBounds> {
        let transform = self.world_from_mesh(index);
        let bounds = WorldBounds::placed(&self.anchor.bounds, &transform);
        // The stretch counts too, so that a huge scale on a tiny mesh does not pass.
        let stretch = transform.matrix3.abs() * DVec3::ONE;
        let largest = bounds.center().abs() + bounds.size() / 2.0 + stretch;
        if largest.cmple(DVec3::splat(limits::MAX_COORDINATE.into())).all() {
            return Ok(bounds);
        }
        let whose = if self.instancing.is_some() { format!("instance {index}'s") } else { "its".into() };
        Err(format!("{whose} transform is NaN, infinite or reaches past {:e}", limits::MAX_COORDINATE))
    }

    fn add_instances(&self, instances: &mut Vec<Instance>, origin: DVec3) {
        let instance = |index| {
            let mut transform = self.world_from_mesh(index);
            transform.translation -= origin;
            Instance { scene_from_mesh: transform.as_affine3(), mesh: self.anchor.mesh }
        };
        if self.count < BATCH {
            instances.extend((0..self.count).map(instance));
        } else {
            instances.par_extend(self.indices().map(instance));
        }
    }
}

fn try_union(boxes: impl ParallelIterator<Item = Checked<WorldBounds>>) -> Checked<WorldBounds> {
    boxes.try_reduce(|| WorldBounds::EMPTY, |first, second| Ok(first.union(second)))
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
    let mut groups = Vec::new();
    for placement in placements {
        if let Some(anchor) = &anchors[placement.shape] {
            groups.push(Group::new(data, placement, anchor).within(|| part(placement))?);
        }
    }

    let group_bounds = |group: &Group| {
        try_union(group.indices().map(|index| group.instance_bounds(index))).within(|| part(group.placement))
    };
    let all = try_union(groups.par_iter().map(group_bounds))?;
    let boxes = || {
        groups
            .par_iter()
            .flat_map(|group| group.indices().flat_map_iter(|index| group.instance_bounds(index)))
    };
    let middle = strays::middle(all, boxes);
    let origin = if middle.length() > NEAR_ZERO { middle.round() } else { DVec3::ZERO };

    let mut instances = Vec::with_capacity(groups.iter().map(|group| group.count).sum());
    for group in &groups {
        group.add_instances(&mut instances, origin);
    }
    Ok((instances, origin))
}
