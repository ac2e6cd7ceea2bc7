//! Places the meshes. Transforms are composed in `f64` and rounded once, relative to the scene's origin.

use super::concat::defaults;
use super::data::Data;
use super::limits;
use super::meshes::Anchor;
use super::nodes::{Placement, Walk, compose};
use super::schema::{Attributes, Document, Node, Semantic};
use super::selection::Selection;
use crate::formats::origin::origin_near;
use crate::formats::report::{Checked, Within, label};
use crate::scene::batches::BATCH;
use crate::scene::{Instance, MAX_INSTANCES, WorldBounds, strays};
use bytemuck::Zeroable;
use glam::{Affine3, DAffine3, DVec3, DVec4, Vec3, Vec4};
use rayon::prelude::*;

/// Refuses too many instances before any is read.
pub fn check_count(document: &Document, placements: &[Placement]) -> Checked<()> {
    let count_of = |placement: &Placement| count(document, &document.nodes[placement.node]) as u64;
    let total = placements.par_iter().with_min_len(BATCH).map(count_of).sum();
    limits::check_count(total, MAX_INSTANCES as u64, "instances")?;
    let bytes_each = size_of::<Instance>() + size_of::<(Vec3, Vec4, Vec3)>();
    limits::check_available(total * bytes_each as u64, "the instances")
}

fn count(document: &Document, node: &Node) -> usize {
    let Some(instancing) = &node.extensions.instancing else { return 1 };
    let attributes = instancing.attributes.iter();
    let chosen = attributes.min_by_key(|&(name, _)| name == Semantic::Other);
    let accessor = chosen.and_then(|(_, index)| document.accessors.get(index.get()));
    accessor.map_or(1, |accessor| accessor.count.get())
}

/// The attributes of `EXT_mesh_gpu_instancing`. One that the node lacks is empty.
struct Instancing {
    translations: Vec<Vec3>,
    rotations: Vec<Vec4>,
    scales: Vec<Vec3>,
}

impl Instancing {
    fn new(data: &Data, attributes: &Attributes, count: usize) -> Checked<Self> {
        Ok(Self {
            translations: read_attribute(data, attributes, Semantic::Translation, count)?,
            rotations: read_attribute(data, attributes, Semantic::Rotation, count)?,
            scales: read_attribute(data, attributes, Semantic::Scale, count)?,
        })
    }

    #[inline]
    fn node_from_instance(&self, index: usize) -> DAffine3 {
        let translation = self.translations.get(index).map_or(DVec3::ZERO, |it| it.as_dvec3());
        let rotation = self.rotations.get(index).map_or(DVec4::W, |it| it.as_dvec4());
        let scale = self.scales.get(index).map_or(DVec3::ONE, |it| it.as_dvec3());
        compose(translation, rotation, scale)
    }
}

fn read_attribute<T, const N: usize>(
    data: &Data,
    attributes: &Attributes,
    name: Semantic,
    count: usize,
) -> Checked<Vec<T>>
where
    T: From<[f32; N]> + Zeroable + Send,
{
    let Some(index) = attributes.get(name) else { return Ok(Vec::new()) };
    let read = || data.accessor(index)?.shaped(count, &[N])?.floats(&Selection::Run(0..count));
    read().within(|| format!("instance {name}"))
}

/// What has been read for one placement.
#[derive(Default)]
struct Copies {
    /// Zero if its shape has no triangles.
    count: usize,
    /// Boxed, as most nodes have none.
    instancing: Option<Box<Instancing>>,
}

impl Copies {
    fn new(data: &Data, node: &Node) -> Checked<Self> {
        let count = count(data.document, node);
        let instancing = match &node.extensions.instancing {
            Some(source) => Some(Box::new(Instancing::new(data, &source.attributes, count)?)),
            None => None,
        };
        Ok(Self { count, instancing })
    }
}

/// The instances of one node.
#[derive(Clone, Copy)]
struct Group<'a> {
    world_from_node: DAffine3,
    anchor: &'a Anchor,
    copies: &'a Copies,
}

impl Group<'_> {
    fn indices(&self) -> impl IndexedParallelIterator<Item = usize> + use<> {
        (0..self.copies.count).into_par_iter().with_min_len(BATCH)
    }

    #[inline]
    fn world_from_mesh(&self, index: usize) -> DAffine3 {
        // A skinned mesh follows its joints, not its node.
        let mut transform = if self.anchor.skinned { DAffine3::IDENTITY } else { self.world_from_node };
        if let Some(instancing) = &self.copies.instancing {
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
        let whose =
            if self.copies.instancing.is_some() { format!("instance {index}'s") } else { "its".into() };
        Err(format!("{whose} transform is NaN, infinite or reaches past {:e}", limits::MAX_COORDINATE))
    }

    #[inline]
    fn instance(&self, index: usize, origin: DVec3) -> Instance {
        let mut transform = self.world_from_mesh(index);
        transform.translation -= origin;
        Instance { scene_from_mesh: transform.as_affine3(), mesh: self.anchor.mesh }
    }
}

/// A group for each placement that has triangles. Transforms are computed whenever they are needed, which is
/// cheaper than keeping them.
struct Groups<'a> {
    document: &'a Document,
    walk: &'a Walk<'a>,
    anchors: &'a [Option<Anchor>],
    /// One for each placement.
    copies: Vec<Copies>,
}

impl<'a> Groups<'a> {
    fn new(data: &'a Data, walk: &'a Walk, anchors: &'a [Option<Anchor>]) -> Checked<Self> {
        let document = data.document;
        let mut copies: Vec<Copies> = defaults(walk.placements.len());
        copies.par_iter_mut().zip(&walk.placements).try_for_each(|(copies, placement)| {
            if anchors[placement.shape as usize].is_some() {
                *copies = Copies::new(data, &document.nodes[placement.node])
                    .within(|| part(document, placement))?;
            }
            Checked::Ok(())
        })?;
        Ok(Self { document, walk, anchors, copies })
    }

    fn get(&self, number: usize) -> Option<Group<'_>> {
        let placement = &self.walk.placements[number];
        Some(Group {
            anchor: self.anchors[placement.shape as usize].as_ref()?,
            world_from_node: self.walk.world_from_node(self.document, placement),
            copies: &self.copies[number],
        })
    }

    /// Zero, or the middle of the instances if that is far from zero.
    fn origin(&self) -> Checked<DVec3> {
        let numbers = || (0..self.copies.len()).into_par_iter();
        let group_bounds = |number: usize| {
            let Some(group) = self.get(number) else { return Ok(WorldBounds::EMPTY) };
            let bounds = try_union(group.indices().map(|index| group.instance_bounds(index)));
            bounds.within(|| part(self.document, &self.walk.placements[number]))
        };
        let all = try_union(numbers().map(group_bounds))?;
        let boxes = || {
            let groups = numbers().filter_map(|number| self.get(number));
            groups.flat_map(|group| group.indices().flat_map_iter(move |index| group.instance_bounds(index)))
        };
        Ok(origin_near(strays::middle(all, boxes)))
    }

    fn instances(&self, origin: DVec3) -> Vec<Instance> {
        // Where each group's instances begin.
        let mut starts = Vec::with_capacity(self.copies.len());
        let mut total = 0;
        for copies in &self.copies {
            starts.push(total);
            total += copies.count;
        }
        let blank = Instance { scene_from_mesh: Affine3::IDENTITY, mesh: 0 };
        let mut instances: Vec<Instance> = rayon::iter::repeat_n(blank, total).with_min_len(BATCH).collect();
        instances.par_chunks_mut(BATCH).enumerate().for_each(|(batch_number, batch)| {
            let first = batch_number * BATCH;
            let end = first + batch.len();
            let first_group = starts.partition_point(|&start| start <= first) - 1;
            for number in (first_group..starts.len()).take_while(|&number| starts[number] < end) {
                let Some(group) = self.get(number) else { continue };
                let start = starts[number];
                for place in start.max(first)..end.min(start + group.copies.count) {
                    batch[place - first] = group.instance(place - start, origin);
                }
            }
        });
        instances
    }
}

fn part(document: &Document, placement: &Placement) -> String {
    label("node", placement.node, &document.nodes[placement.node].name)
}

fn try_union(boxes: impl ParallelIterator<Item = Checked<WorldBounds>>) -> Checked<WorldBounds> {
    boxes.try_reduce(|| WorldBounds::EMPTY, |first, second| Ok(first.union(second)))
}

/// The instances in the scene's order, and their origin. `anchors` has one entry for each shape.
pub fn place(data: &Data, walk: &Walk, anchors: &[Option<Anchor>]) -> Checked<(Vec<Instance>, DVec3)> {
    let groups = Groups::new(data, walk, anchors)?;
    let origin = groups.origin()?;
    Ok((groups.instances(origin), origin))
}
