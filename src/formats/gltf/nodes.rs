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
    /// The weights of its morph targets.
    pub weights: &'a [f32],
}

/// A node that draws a shape: once, or once for each of its instances.
pub struct Placement {
    pub node: usize,
    /// An index into [`Walk::shapes`].
    pub shape: usize,
    pub world_from_node: DAffine3,
}

/// What the default scene holds.
#[derive(Default)]
pub struct Walk<'a> {
    pub shapes: Vec<Shape<'a>>,
    pub placements: Vec<Placement>,
    /// The transform of each node that has a camera.
    pub cameras: BTreeMap<usize, DAffine3>,
    /// Each node that has a light, with its transform, once for each path to it.
    pub lights: Vec<(usize, DAffine3)>,
    /// The transform of every node, if the file has skins.
    pub joints: Vec<DAffine3>,
}

/// A node that the walk has still to visit.
struct Visit {
    node: usize,
    world_from_parent: DAffine3,
    is_parent_visible: bool,
}

/// What makes two nodes draw the same shape: mesh, skin, and the bits of their own morph weights.
type ShapeKey<'a> = (Int, Option<Int>, Option<&'a [u32]>);

pub fn walk(document: &Document) -> Checked<Walk<'_>> {
    let nodes = &document.nodes;
    let (order, parentless) = parents_first(nodes)?;
    let first_scene = (!document.scenes.is_empty()).then_some(Int(0));
    let roots = match document.scene.or(first_scene) {
        Some(scene) => scene.pick(&document.scenes, "scene")?.nodes.clone(),
        None => order[..parentless].iter().copied().map(Int).collect(),
    };
    check_visits(nodes, &roots, &order)?;

    let world_from_root = world_from_root(document);
    let mut walk = Walk::default();
    let mut known_shapes = HashMap::new();
    // This spares hashing a node's weights on each path to it.
    let mut shape_of_node = vec![None; nodes.len()];
    let mut stack = Vec::new();
    push_visits(&mut stack, &roots, world_from_root, true);
    while let Some(Visit { node: index, world_from_parent, is_parent_visible }) = stack.pop() {
        let node = &nodes[index];
        let part = || label("node", index, &node.name);
        let world_from_node = world_from_parent * parent_from_node(node);
        if !world_from_node.is_finite() {
            return Err("its transform is not finite".into()).within(part);
        }
        let is_visible = is_parent_visible && node.is_visible();
        push_visits(&mut stack, &node.children, world_from_node, is_visible);
        if node.camera.is_some() {
            walk.cameras.entry(index).or_insert(world_from_node);
        }
        if node.extensions.punctual.light.is_some() && is_visible {
            walk.lights.push((index, world_from_node));
        }
        if let Some(mesh) = node.mesh.filter(|_| is_visible) {
            let default_weights = &mesh.pick(&document.meshes, "mesh").within(part)?.weights;
            let weights = node.weights.as_ref().unwrap_or(default_weights);
            let key: ShapeKey = (mesh, node.skin, node.weights.as_deref().map(bytemuck::cast_slice));
            let add_shape = || {
                walk.shapes.push(Shape { mesh: mesh.0, skin: node.skin, weights });
                walk.shapes.len() - 1
            };
            let shape = *shape_of_node[index]
                .get_or_insert_with(|| *known_shapes.entry(key).or_insert_with(add_shape));
            walk.placements.push(Placement { node: index, shape, world_from_node });
        }
    }
    if !document.skins.is_empty() {
        walk.joints = all_transforms(nodes, &order, world_from_root);
    }
    Ok(walk)
}

/// Pushes `nodes` so that the first is popped first.
fn push_visits(stack: &mut Vec<Visit>, nodes: &[Int], world_from_parent: DAffine3, is_parent_visible: bool) {
    stack.extend(nodes.iter().rev().map(|node| Visit { node: node.0, world_from_parent, is_parent_visible }));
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
            transforms[child.0] = transforms[index];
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
            parents[child.0] += 1;
        }
    }
    let mut order: Vec<usize> = (0..nodes.len()).filter(|&index| parents[index] == 0).collect();
    let parentless = order.len();
    let mut done = 0;
    while let Some(&index) = order.get(done) {
        for child in &nodes[index].children {
            parents[child.0] -= 1;
            if parents[child.0] == 0 {
                order.push(child.0);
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
        paths[root.0] += 1;
    }
    for &index in order {
        for child in &nodes[index].children {
            paths[child.0] = paths[child.0].saturating_add(paths[index]);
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
