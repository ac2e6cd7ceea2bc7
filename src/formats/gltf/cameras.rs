//! Converts the scene's cameras.

use super::data::Data;
use super::{limits, schema};
use crate::formats::report::{Checked, Within, label, name_of, warn_once};
use crate::scene::{Camera, Projection};
use glam::{DAffine3, DMat3, DQuat, DVec2};
use std::collections::BTreeMap;

/// In degrees.
const MIN_FOV: f64 = 1e-6;
/// In metres.
const MIN_HALF_HEIGHT: f64 = 1e-12;

/// The cameras in the order of their nodes. One that cannot see is left out, with a warning.
pub fn convert(data: &Data, nodes: &BTreeMap<usize, DAffine3>) -> Checked<Vec<Camera>> {
    limits::check_count(nodes.len() as u64, limits::MAX_CAMERAS, "cameras")?;
    let mut cameras = Vec::new();
    let mut warnings = Vec::new();
    for (&index, world_from_node) in nodes {
        let node = &data.document.nodes[index];
        let part = || label("node", index, &node.name);
        let Some(number) = node.camera else { continue };
        let camera = number.pick(&data.document.cameras, "camera").within(part)?;
        let eye = world_from_node.translation;
        let shift = DVec2::from(camera.extensions.snowcity.shift);
        let is_near = eye.abs().max_element() <= limits::MAX_COORDINATE.into();
        let in_range = is_near && shift.abs().max_element() <= Camera::MAX_SHIFT;
        let view = projection(camera).zip(rotation(world_from_node)).filter(|_| in_range);
        let Some((projection, rotation)) = view else {
            warnings
                .push(format!("{}: its camera's lens or transform is unusable, so it is left out", part()));
            continue;
        };
        let mut names = [&node.name, &camera.name].map(name_of).into_iter().filter(|name| !name.is_empty());
        let name = names.next().unwrap_or_else(|| format!("camera{}", number.0));
        let alias = names.find(|other| *other != name);
        cameras.push(Camera { name, alias, eye, rotation, projection, shift });
    }
    warn_once(data.path, warnings);
    Ok(cameras)
}

fn projection(camera: &schema::Camera) -> Option<Projection> {
    if let Some(lens) = &camera.perspective {
        let fov = lens.yfov.to_degrees();
        return (fov > MIN_FOV && fov < 180.0).then_some(Projection::Perspective { fov });
    }
    let half_height = camera.orthographic.as_ref()?.ymag.abs();
    (MIN_HALF_HEIGHT..=limits::MAX_COORDINATE.into())
        .contains(&half_height)
        .then_some(Projection::Orthographic { half_height })
}

/// A camera keeps its node's direction and up, whatever scale, shear or mirror the node has.
fn rotation(world_from_node: &DAffine3) -> Option<DQuat> {
    let back = world_from_node.matrix3.z_axis.try_normalize()?;
    let right = world_from_node.matrix3.y_axis.cross(back).try_normalize()?;
    DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)).normalize().into()
}
