//! Converts the scene's `KHR_lights_punctual` lights to lamps.

use super::data::Data;
use super::limits;
use super::schema::{Cone, Light};
use crate::formats::report::{Checked, label, warn_once};
use crate::scene::{Fault, Lamp, MAX_LAMPS, Spot};
use glam::{DAffine3, Vec3};
use std::f64::consts::FRAC_PI_4;

/// These are glTF's, in candela and radians.
const DEFAULT_INTENSITY: f32 = 1.0;
const DEFAULT_OUTER_ANGLE: f64 = FRAC_PI_4;

/// A lamp for each of `nodes`. A model is of use without its lights, so a bad one gets only a warning.
pub fn convert(data: &Data, nodes: &[(usize, DAffine3)]) -> Checked<Vec<Lamp>> {
    limits::check_count(nodes.len() as u64, MAX_LAMPS as u64, "lights")?;
    let lights = &data.document.extensions.punctual.lights;
    let mut lamps = Vec::new();
    let mut suns = Vec::new();
    let mut failures = Vec::new();
    for (index, world_from_node) in nodes {
        let node = &data.document.nodes[*index];
        let Some(number) = node.extensions.punctual.light else { continue };
        let light = number.pick(lights, "light");
        if light.as_ref().is_ok_and(|light| light.kind == "directional") {
            suns.push(*index);
            continue;
        }
        match light.and_then(|light| lamp(light, world_from_node)) {
            Ok(lamp) => lamps.push(lamp),
            Err(cause) => failures.push((*index, cause)),
        }
    }

    let left_out = |index: usize, cause: &str| {
        format!("{}: its light is left out: {cause}", label("node", index, &data.document.nodes[index].name))
    };
    warn_once(
        data.path,
        suns.iter().map(|&index| left_out(index, "it is directional; set `light.sun` instead")),
    );
    warn_once(data.path, failures.iter().map(|(index, cause)| left_out(*index, cause)));
    Ok(lamps)
}

/// A node's scale changes neither the intensity nor the cone.
fn lamp(light: &Light, world_from_node: &DAffine3) -> Checked<Lamp> {
    let ours = &light.extensions.snowcity;
    let spot = match light.kind.as_str() {
        "point" => None,
        "spot" => Some(spot(ours.spot.as_ref().unwrap_or(&light.spot), world_from_node)),
        _ => return Err("its type is not point, spot or directional".into()),
    };
    let lamp = Lamp {
        position: world_from_node.translation,
        intensity: light.intensity.unwrap_or(DEFAULT_INTENSITY),
        color: light.color.map_or(Vec3::ONE, Vec3::from),
        spot,
        radius: ours.radius,
        night_only: ours.night_only,
    };
    lamp.check().map_err(|Fault { key, problem }| format!("its {key} {problem}"))?;
    Ok(lamp)
}

/// A spot shines along its node's -Z.
fn spot(cone: &Cone, world_from_node: &DAffine3) -> Spot {
    let direction = -world_from_node.matrix3.z_axis.normalize_or_zero();
    let outer = cone.outer_cone_angle.unwrap_or(DEFAULT_OUTER_ANGLE);
    // Exporters round, so the inner angle of a sharp cone may pass its outer one.
    let inner = cone.inner_cone_angle.unwrap_or(0.0).min(outer).max(0.0);
    Spot {
        direction: direction.as_vec3(),
        angle: outer.to_degrees() as f32,
        inner_angle: inner.to_degrees() as f32,
    }
}
