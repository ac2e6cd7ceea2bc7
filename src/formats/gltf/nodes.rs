//! Walks the node hierarchy in `f64`, without recursion.

use super::schema::{Document, Int, Node};
use super::{Checked, Within, label, limits};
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
    /// The transform of every node, if the file has skins.
    pub joints: Vec<DAffine3>,
}

pub fn walk(document: &Document) -> Checked<Walk<'_>> {
    let nodes = &document.nodes;
    let (order, parentless) = parents_first(nodes)?;
    let roots = match document.scene.or((!document.scenes.is_empty()).then_some(Int(0))) {
        Some(scene) => scene.pick(&document.scenes, "scene")?.nodes.clone(),
        None => order[..parentless].iter().copied().map(Int).collect(),
    };
    check_visits(nodes, &roots, &order)?;

    // The centre is given with Z up, as on the globe, and the file has Y up.
    let center = document.extensions.relative_to.as_ref().map_or([0.0; 3], |offset| offset.center);
    let world_from_root = DAffine3::from_translation(DVec3::new(center[0], center[2], -center[1]));

    let mut walk = Walk::default();
    let (mut known_shapes, mut shape_of_node) = (HashMap::new(), vec![None; nodes.len()]);
    let mut stack: Vec<_> = roots.iter().rev().map(|root| (root.0, world_from_root, true)).collect();
    while let Some((index, world_from_parent, visible)) = stack.pop() {
        let node = &nodes[index];
        let part = || label("node", index, &node.name);
        let world_from_node = world_from_parent * parent_from_node(node);
        if !world_from_node.is_finite() {
            return Err("its transform is not finite".into()).within(part);
        }
        let visible = visible && node.extensions.visibility.as_ref().and_then(|of| of.visible) != Some(false);
        stack.extend(node.children.iter().rev().map(|child| (child.0, world_from_node, visible)));
        if node.camera.is_some() {
            walk.cameras.entry(index).or_insert(world_from_node);
        }
        if let Some(mesh) = node.mesh.filter(|_| visible) {
            let defaults = &mesh.pick(&document.meshes, "mesh").within(part)?.weights;
            let shape = *shape_of_node[index].get_or_insert_with(|| {
                let own_pose = node.weights.as_deref().map(bytemuck::cast_slice::<f32, u32>);
                *known_shapes.entry((mesh, node.skin, own_pose)).or_insert_with(|| {
                    let weights = node.weights.as_ref().unwrap_or(defaults);
                    walk.shapes.push(Shape { mesh: mesh.0, skin: node.skin, weights });
                    walk.shapes.len() - 1
                })
            });
            walk.placements.push(Placement { node: index, shape, world_from_node });
        }
    }

    if !document.skins.is_empty() {
        // Joints need not be part of the scene.
        walk.joints = vec![world_from_root; nodes.len()];
        for index in order {
            walk.joints[index] *= parent_from_node(&nodes[index]);
            for child in &nodes[index].children {
                walk.joints[child.0] = walk.joints[index];
            }
        }
    }
    Ok(walk)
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
    let (parentless, mut done) = (order.len(), 0);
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
    limits::check_count(limits::total(paths), limits::NODE_VISITS, "paths to nodes")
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
