//! Converts the scene's cameras.

use super::data::Data;
use super::{Checked, Within, label, limits, name_of, schema, warn_once};
use crate::scene::{Camera, Projection};
use glam::{DAffine3, DMat3, DQuat};
use std::collections::BTreeMap;

/// The cameras in the order of their nodes. One that cannot see is left out, with a warning.
pub fn convert(data: &Data, nodes: &BTreeMap<usize, DAffine3>) -> Checked<Vec<Camera>> {
    limits::check_count(nodes.len() as u64, limits::CAMERAS, "cameras")?;
    let (mut cameras, mut blind) = (Vec::new(), Vec::new());
    for (&index, world_from_node) in nodes {
        let node = &data.document.nodes[index];
        let part = || label("node", index, &node.name);
        let Some(number) = node.camera else { continue };
        let camera = number.pick(&data.document.cameras, "camera").within(part)?;
        let eye = world_from_node.translation;
        let in_range = eye.abs().max_element() <= limits::COORDINATE.into();
        let (Some(projection), Some(rotation), true) =
            (projection(camera), rotation(world_from_node), in_range)
        else {
            blind.push(format!("{}: its camera's lens or transform is unusable, so it is left out", part()));
            continue;
        };
        let mut names = [&node.name, &camera.name].map(name_of).into_iter().filter(|name| !name.is_empty());
        let name = names.next().unwrap_or_else(|| format!("camera{}", number.0));
        let alias = names.find(|other| *other != name);
        cameras.push(Camera { name, alias, eye, rotation, projection });
    }
    warn_once(data.path, blind);
    Ok(cameras)
}

fn projection(camera: &schema::Camera) -> Option<Projection> {
    if let Some(lens) = &camera.perspective {
        let fov = lens.yfov.to_degrees();
        return (fov > 1e-6 && fov < 180.0).then_some(Projection::Perspective { fov });
    }
    let half_height = camera.orthographic.as_ref()?.ymag.abs();
    (1e-12..=limits::COORDINATE.into())
        .contains(&half_height)
        .then_some(Projection::Orthographic { half_height })
}

/// A camera keeps its node's direction and up, whatever scale, shear or mirror the node has.
fn rotation(world_from_node: &DAffine3) -> Option<DQuat> {
    let back = world_from_node.matrix3.z_axis.try_normalize()?;
    let right = world_from_node.matrix3.y_axis.cross(back).try_normalize()?;
    DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)).normalize().into()
}
