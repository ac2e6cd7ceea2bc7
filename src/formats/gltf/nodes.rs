//! Walks the node hierarchy in `f64`, without recursion.

use super::limits;
use super::schema::{Document, Int, Node};
use crate::formats::report::{Checked, Within, label};
use glam::{DAffine3, DQuat, DVec3, DVec4};
use std::collections::{BTreeMap, HashMap};

/// A mesh in one pose.
pub struct Shape<'a> {
    pub mesh: usize,
    pub skin: Option<Int>,
    /// Those that its node gives to the morph targets, in place of the mesh's.
    own_weights: Option<&'a [f32]>,
}

impl<'a> Shape<'a> {
    /// The weights of its morph targets.
    pub fn weights(&self, document: &'a Document) -> &'a [f32] {
        self.own_weights.unwrap_or(&document.meshes[self.mesh].weights)
    }
}

/// A node that draws a shape: once, or once for each of its instances.
pub struct Placement {
    pub node: usize,
    /// An index into [`Walk::shapes`].
    pub shape: u32,
    /// An index into [`Walk::parents`].
    parent: u32,
}

/// What the default scene holds.
#[derive(Default)]
pub struct Walk<'a> {
    pub shapes: Vec<Shape<'a>>,
    pub placements: Vec<Placement>,
    /// The transform of the scene, and of each node with children, once for each path to it.
    parents: Vec<DAffine3>,
    /// The transform of each node that has a camera.
    pub cameras: BTreeMap<usize, DAffine3>,
    /// Each node that has a light, with its transform, once for each path to it.
    pub lights: Vec<(usize, DAffine3)>,
    /// The transform of every node, if the file has skins.
    pub joints: Vec<DAffine3>,
}

impl Walk<'_> {
    /// The walk is serial, so it leaves this to whoever needs it. It may not be finite.
    pub fn world_from_node(&self, document: &Document, placement: &Placement) -> DAffine3 {
        self.parents[placement.parent as usize] * parent_from_node(&document.nodes[placement.node])
    }
}

/// The children of one parent that the walk has still to visit.
struct Siblings<'a> {
    nodes: &'a [Int],
    /// An index into [`Walk::parents`].
    parent: u32,
    is_parent_visible: bool,
}

pub fn walk(document: &Document) -> Checked<Walk<'_>> {
    let nodes = &document.nodes;
    let (order, parentless) = parents_first(nodes)?;
    let first_scene = (!document.scenes.is_empty()).then_some(Int(0));
    let roots = match document.scene.or(first_scene) {
        Some(scene) => scene.pick(&document.scenes, "scene")?.nodes.clone(),
        None => order[..parentless].iter().map(|&index| Int(index as u32)).collect(),
    };
    check_visits(nodes, &roots, &order)?;

    let world_from_root = world_from_root(document);
    let mut walk = Walk { parents: vec![world_from_root], ..Walk::default() };
    let mut shapes = Shapes::new(document);
    let mut stack = vec![Siblings { nodes: &roots, parent: 0, is_parent_visible: true }];
    while let Some(siblings) = stack.last_mut() {
        let Some(index) = siblings.nodes.split_off_first().map(|index| index.get()) else {
            stack.pop();
            continue;
        };
        let node = &nodes[index];
        let part = || label("node", index, &node.name);
        let parent = siblings.parent;
        let is_visible = siblings.is_parent_visible && node.is_visible();
        let world_from_node = |walk: &Walk| {
            let transform = walk.parents[parent as usize] * parent_from_node(node);
            if transform.is_finite() {
                Ok(transform)
            } else {
                Err("its transform is not finite".into()).within(part)
            }
        };
        if node.camera.is_some() {
            let transform = world_from_node(&walk)?;
            walk.cameras.entry(index).or_insert(transform);
        }
        if node.extensions.punctual.light.is_some() && is_visible {
            walk.lights.push((index, world_from_node(&walk)?));
        }
        if let Some(mesh) = node.mesh.filter(|_| is_visible) {
            mesh.pick(&document.meshes, "mesh").within(part)?;
            walk.placements.push(Placement { node: index, shape: shapes.of(index, node, mesh), parent });
        }
        if !node.children.is_empty() {
            let parent = walk.parents.len() as u32;
            walk.parents.push(world_from_node(&walk)?);
            stack.push(Siblings { nodes: &node.children, parent, is_parent_visible: is_visible });
        }
    }
    walk.shapes = shapes.list;
    if !document.skins.is_empty() {
        walk.joints = all_transforms(nodes, &order, world_from_root);
    }
    Ok(walk)
}

/// What makes two nodes draw the same shape: mesh, skin, and the bits of their own morph weights.
type ShapeKey<'a> = (Int, Option<Int>, Option<&'a [u32]>);

/// Numbers the shapes in the order in which they are met.
struct Shapes<'a> {
    list: Vec<Shape<'a>>,
    /// For the many nodes that have no pose of their own.
    by_mesh: Vec<Option<u32>>,
    by_key: HashMap<ShapeKey<'a>, u32>,
    /// This spares hashing a node's weights on each path to it.
    by_node: HashMap<usize, u32>,
}

impl<'a> Shapes<'a> {
    fn new(document: &Document) -> Self {
        let by_mesh = vec![None; document.meshes.len()];
        Self { list: Vec::new(), by_mesh, by_key: HashMap::new(), by_node: HashMap::new() }
    }

    /// The shape that `node` draws, whose number is `index`.
    fn of(&mut self, index: usize, node: &'a Node, mesh: Int) -> u32 {
        let own_weights = node.weights.as_deref();
        let add = || {
            self.list.push(Shape { mesh: mesh.get(), skin: node.skin, own_weights });
            self.list.len() as u32 - 1
        };
        if node.skin.is_none() && own_weights.is_none() {
            return *self.by_mesh[mesh.get()].get_or_insert_with(add);
        }
        let key = (mesh, node.skin, own_weights.map(bytemuck::cast_slice));
        *self.by_node.entry(index).or_insert_with(|| *self.by_key.entry(key).or_insert_with(add))
    }
}

/// `CESIUM_RTC` gives a centre with Z up, as on the globe, and the file has Y up.
fn world_from_root(document: &Document) -> DAffine3 {
    let [x, y, z] = document.extensions.relative_to.as_ref().map_or([0.0; 3], |offset| offset.center);
    DAffine3::from_translation(DVec3::new(x, z, -y))
}

/// The transform of every node, since joints need not be part of the scene. `order` has parents first.
fn all_transforms(nodes: &[Node], order: &[usize], world_from_root: DAffine3) -> Vec<DAffine3> {
    let mut transforms = vec![world_from_root; nodes.len()];
    for &index in order {
        transforms[index] *= parent_from_node(&nodes[index]);
        for child in &nodes[index].children {
            transforms[child.get()] = transforms[index];
        }
    }
    transforms
}

/// Sorts the nodes so that parents come before children, and counts those without a parent, which lead.
fn parents_first(nodes: &[Node]) -> Checked<(Vec<usize>, usize)> {
    let mut parents = vec![0_usize; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for child in &node.children {
            child.pick(nodes, "child node").within(|| label("node", index, &node.name))?;
            parents[child.get()] += 1;
        }
    }
    let mut order: Vec<usize> = (0..nodes.len()).filter(|&index| parents[index] == 0).collect();
    let parentless = order.len();
    let mut done = 0;
    while let Some(&index) = order.get(done) {
        for child in &nodes[index].children {
            parents[child.get()] -= 1;
            if parents[child.get()] == 0 {
                order.push(child.get());
            }
        }
        done += 1;
    }
    match parents.iter().position(|&left| left > 0) {
        Some(index) => {
            Err(format!("{} is in or under a cycle of nodes", label("node", index, &nodes[index].name)))
        }
        None => Ok((order, parentless)),
    }
}

/// Counts the paths from the roots. A few nodes that share children can have billions.
fn check_visits(nodes: &[Node], roots: &[Int], order: &[usize]) -> Checked<()> {
    let mut paths = vec![0_u64; nodes.len()];
    for root in roots {
        root.pick(nodes, "node").within(|| "the scene")?;
        paths[root.get()] += 1;
    }
    for &index in order {
        for child in &nodes[index].children {
            paths[child.get()] = paths[child.get()].saturating_add(paths[index]);
        }
    }
    limits::check_count(limits::total(paths), limits::MAX_NODE_VISITS, "paths to nodes")
}

fn parent_from_node(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => affine(matrix),
        None => compose(
            node.translation.into(),
            node.rotation.map_or(DVec4::W, DVec4::from),
            node.scale.map_or(DVec3::ONE, DVec3::from),
        ),
    }
}

/// A column-major 4x4 matrix without its last row.
pub fn affine(matrix: &[f64; 16]) -> DAffine3 {
    let column = |index: usize| DVec3::from_slice(&matrix[index * 4..]);
    DAffine3::from_cols(column(0), column(1), column(2), column(3))
}

/// Scales, rotates, then moves. Rounded and quantised quaternions are not quite of unit length.
#[inline]
pub fn compose(translation: DVec3, rotation: DVec4, scale: DVec3) -> DAffine3 {
    let rotation = if rotation == DVec4::ZERO { DVec4::W } else { rotation * rotation.length_recip() };
    DAffine3::from_scale_rotation_translation(scale, DQuat::from_vec4(rotation), translation)
}
